"""The game itself: feedback, rules, and the position that a strategy sees."""

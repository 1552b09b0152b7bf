"""From what the user names to a strategy that can be called."""

"""A tournament's games: stored, verified, merged and ranked. No plugin runs."""

"""Playing entrants against the secrets. referee.py is the place to begin."""

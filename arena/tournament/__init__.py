"""Playing entrants against the secrets. referee.py is the place to begin."""

PLAY_MODULES = (
    "arena.plugins.catalogue",
    "arena.tournament.seat",
    "arena.tournament.player",
    "importlib.metadata",  # from Python 3.11.9, invalidate_caches() imports it
)
"""What every worker needs for a round, and so is imported before any entrant's clock starts."""

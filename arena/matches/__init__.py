"""Playing a *match*: some games of one round, between the referee and one entrant.

The *referee* holds the secrets, in arena's process. The *player* is the entrant, loaded in a
worker's process. The referee asks it about positions, and its *replies* are all that is recorded.

Read the files in this order:

    referee.py           the rules of play, on one screen; replies.py has what it records
    protocol.py          what the referee and the player send each other
    connection.py        the referee's end of that; player.py is the other
    batch_connection.py  the referee's end, for a strategy that takes many turns in one call
    match.py             a match as a task for a pool, in one of three kinds:
                         function_match.py, real_days_match.py and generator_match.py
    single_game.py       an entrant for `explain` and live play, where there is no match
"""

WORKER_MODULES = (
    "arena.plugins.catalogue",
    "arena.matches.connection",
    "arena.matches.player",
    "importlib.metadata",  # from Python 3.11.9, invalidate_caches() imports it
)
"""What every worker needs for a match, and so is imported before any entrant's clock starts."""

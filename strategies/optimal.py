import arena


@arena.traits(slow=True)
def optimal(turn: arena.Turn, *, effort: float = 1.0) -> str:
    """Search the game tree for the fewest losses, then the fewest guesses."""
    best = arena.solve(turn, effort=effort)
    # The leaderboard remarks on these notes. It counts the unproven moves after the opener. An
    # unproven opener is noted only if it loses games, since another opener might lose fewer.
    if not best.proven and turn.history:
        turn.note(unproven=1)
    elif not best.proven and best.lost:
        turn.note(unproven_losses=1)
    return best.guess


@arena.hookimpl
def arena_strategies() -> dict[str, arena.Strategy]:
    return {"optimal": optimal}

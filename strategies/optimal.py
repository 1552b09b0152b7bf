import arena


@arena.traits(slow=True)
def optimal(turn: arena.Turn, *, effort: float = 1.0) -> str:
    """Search the game tree for the fewest losses, then the fewest guesses."""
    best = arena.solve(turn, effort=effort)
    # The leaderboard tells of the moves at which the search ended without a proof.
    if not best.proven and turn.history:
        turn.note(unproven=1)
    elif not best.proven and best.lost:
        turn.note(unproven_losses=1)
    return best.guess


@arena.hookimpl
def arena_strategies() -> dict[str, arena.Strategy]:
    return {"optimal": optimal}

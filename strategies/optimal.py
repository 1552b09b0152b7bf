import arena


def optimal(turn: arena.Turn, *, effort: float = 1.0) -> str:
    """Search the game tree for the fewest losses, then the fewest guesses."""
    return arena.solve(turn, effort=effort).guess


@arena.hookimpl
def arena_strategies() -> dict[str, arena.Strategy]:
    return {"optimal": optimal}

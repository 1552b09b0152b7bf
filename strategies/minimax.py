import arena


def minimax(turn: arena.Turn) -> str:
    """Play the guess whose largest group is smallest."""
    return turn.lowest(turn.costs(lambda size: size, combine=max))


@arena.hookimpl
def arena_strategies() -> dict[str, arena.Strategy]:
    return {"minimax": minimax}

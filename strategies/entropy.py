from math import log2

import arena


def entropy(turn: arena.Turn) -> str:
    """Play the guess whose feedback tells the most, on average."""
    return turn.lowest(turn.costs(lambda size: size * log2(size)))


@arena.hookimpl
def arena_strategies() -> dict[str, arena.Strategy]:
    return {"entropy": entropy}

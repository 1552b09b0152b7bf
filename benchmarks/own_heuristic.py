"""A user's own strategy, to time."""

import arena


def cautious(turn: arena.Turn) -> str:
    """Avoid guesses that can leave many words."""
    return turn.lowest(turn.costs(lambda size: size**3))


@arena.hookimpl
def arena_strategies() -> dict[str, arena.Strategy]:
    return {"cautious": cautious}

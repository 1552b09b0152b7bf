import arena


def most_parts(turn: arena.Turn) -> str:
    """Play the guess that splits the candidates into the most groups."""
    # Each group costs -1, whatever its size, so the most groups cost the least.
    return turn.lowest(turn.costs(lambda size: -1))


@arena.hookimpl
def arena_strategies() -> dict[str, arena.Strategy]:
    return {"most-parts": most_parts}

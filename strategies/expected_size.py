import arena


def expected_size(turn: arena.Turn) -> str:
    """Play the guess that leaves the fewest candidates, on average."""
    return turn.lowest(turn.costs(lambda size: size**2))


@arena.hookimpl
def arena_strategies() -> dict[str, arena.Strategy]:
    return {"expected-size": expected_size}

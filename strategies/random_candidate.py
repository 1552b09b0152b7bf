import arena


def random_candidate(turn: arena.Turn) -> str:
    """Play any word that still fits, at random."""
    return turn.rng.choice(turn.candidates)


@arena.hookimpl
def arena_strategies() -> dict[str, arena.Strategy]:
    return {"random": random_candidate}

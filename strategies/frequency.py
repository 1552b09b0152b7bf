from collections import Counter

import arena


def frequency(turn: arena.Turn) -> str:
    """Play the candidate whose letters are commonest in their places."""
    # A tile is a letter in its place, such as (0, "c") in "crane".
    counts = Counter(tile for word in turn.candidates for tile in enumerate(word))
    return max(turn.candidates, key=lambda word: sum(counts[tile] for tile in enumerate(word)))


@arena.hookimpl
def arena_strategies() -> dict[str, arena.Strategy]:
    return {"frequency": frequency}

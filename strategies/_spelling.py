"""For `program` and `model`, which exchange words as text."""

from contextlib import suppress
from functools import lru_cache

import arena


@lru_cache(maxsize=1)
def alphabet(rules: arena.Rules) -> str:
    return "".join(sorted(set("".join(rules.guesses))))


def is_spelling_of(said: str, played: str, turn: arena.Turn) -> bool:
    """Whether the word that was played at this turn is the one said, in any case or form."""
    if said.lower() == played:
        return True
    with suppress(arena.ArenaError):  # it is not even legal
        return turn.only([said]).legal == (played,)
    return False

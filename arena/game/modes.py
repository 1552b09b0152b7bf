"""The modes of play, and what each demands of a guess once there are clues.

Every rule about modes is derived from `Mode.demands`. Only the search has a compiled twin of it,
`legal_columns`, which a test holds equal.
"""

from collections import Counter
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from arena.game.feedback import GREEN, GREY, History


class Demand(NamedTuple):
    """A letter that a guess must have: in one place, or else at least so many times."""

    letter: str
    place: int | None = None
    copies: int = 1

    def is_met_by(self, word: str) -> bool:
        if self.place is None:
            return word.count(self.letter) >= self.copies
        return word[self.place] == self.letter

    def __str__(self) -> str:
        if self.place is None:
            return f'it must contain "{self.letter}"' + f" {self.copies} times" * (self.copies > 1)
        return f'letter {self.place + 1} must be "{self.letter}"'


class Mode(StrEnum):
    """How far the clues bind later guesses."""

    NORMAL = "normal"
    """Not at all."""
    HARD = "hard"
    """Greens stay in place, and revealed letters are reused as often as revealed."""

    @lru_cache(maxsize=256)
    def demands(self, guess: str, feedback: str) -> tuple[Demand, ...]:
        """What one row asks of every later guess."""
        if self is Mode.NORMAL:
            return ()
        tiles = list(enumerate(zip(guess, feedback, strict=True)))
        greens = [Demand(letter, place) for place, (letter, colour) in tiles if colour == GREEN]
        revealed = Counter(letter for _, (letter, colour) in tiles if colour != GREY)
        return (*greens, *(Demand(letter, copies=count) for letter, count in revealed.items()))

    def unmet_demand(self, word: str, history: History) -> Demand | None:
        """The first demand that `word` fails, or None if this mode allows it."""
        for row in history:
            for demand in self.demands(*row):
                if not demand.is_met_by(word):
                    return demand
        return None

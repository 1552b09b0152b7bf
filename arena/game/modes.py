"""The modes of play, and what each demands of a guess once there are clues.

Every rule about modes is derived from `Mode.demands`. Only the search has a compiled twin of it,
`legal_columns`, which a test holds equal.
"""

from __future__ import annotations

from collections.abc import Iterator
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from arena.game.feedback import GREEN, GREY, YELLOW, History


class Demand(NamedTuple):
    """A letter that a guess must have: in one place, or else at least so many times."""

    letter: str
    place: int | None = None
    copies: int = 1
    forbidden: bool = False
    """The opposite: a guess must not have the letter there, or that many times."""

    def is_met_by(self, word: str) -> bool:
        if self.place is None:
            return (word.count(self.letter) >= self.copies) != self.forbidden
        return (word[self.place] == self.letter) != self.forbidden

    def __str__(self) -> str:
        letter, place, copies, forbidden = self
        verb = "cannot" if forbidden else "must"
        if place is not None:
            return f'letter {place + 1} {verb} be "{letter}"'
        if copies == 1:
            return f'it {verb} contain "{letter}"'
        if not forbidden:
            return f'it must contain "{letter}" {copies} times'
        most = "once" if copies == 2 else f"{copies - 1} times"
        return f'it cannot contain "{letter}" more than {most}'


_demand = lru_cache(maxsize=1024)(Demand)  # every move in hard mode needs several


class Mode(StrEnum):
    """How far the clues bind later guesses. Each mode demands all that the one before it does."""

    NORMAL = "normal"
    """Not at all."""
    HARD = "hard"
    """Greens stay in place, and revealed letters are reused as often as revealed."""
    STRICT = "strict"
    """Every guess fits all the clues, so it could be the secret."""

    @staticmethod
    def of(hard: bool, strict: bool) -> Mode:
        return Mode.STRICT if strict else Mode.HARD if hard else Mode.NORMAL

    def demands_more_than(self, other: Mode) -> bool:
        return list(Mode).index(self) > list(Mode).index(other)

    @lru_cache(maxsize=256)
    def demands(self, guess: str, feedback: str) -> tuple[Demand, ...]:
        """What one row asks of every later guess."""
        if self is Mode.NORMAL:
            return ()
        demands: list[Demand] = []
        revealed: dict[str, int] = {}
        for place, colour in enumerate(feedback):
            if colour != GREY:
                revealed[guess[place]] = revealed.get(guess[place], 0) + 1
            if colour == GREEN:
                demands.append(_demand(guess[place], place))
        demands += [_demand(letter, None, copies) for letter, copies in revealed.items()]
        if self is Mode.STRICT:
            demands += _ruled_out(guess, feedback)
        return tuple(demands)

    def unmet_demand(self, word: str, history: History) -> Demand | None:
        """The first demand that `word` fails, or None if this mode allows it."""
        for row in history:
            for demand in self.demands(*row):
                if not demand.is_met_by(word):
                    return demand
        return None

    def allows(self, history: History) -> bool:
        """Whether every guess of this game kept to the mode."""
        return not any(
            self.unmet_demand(guess, history[:row]) for row, (guess, _) in enumerate(history)
        )


def _ruled_out(guess: str, feedback: str) -> Iterator[Demand]:
    """What the yellows and greys of one row forbid."""
    tiles = list(zip(guess, feedback, strict=True))
    for place, (letter, colour) in enumerate(tiles):
        # Yellows are given from the left. One to the right of a grey copy is impossible, and
        # leaving it out of this count makes the row demand what no word can meet.
        found = tiles.count((letter, GREEN)) + tiles[:place].count((letter, YELLOW))
        if colour == GREY:
            yield Demand(letter, copies=found + 1, forbidden=True)
        if colour == YELLOW or (colour == GREY and found):
            yield Demand(letter, place, forbidden=True)

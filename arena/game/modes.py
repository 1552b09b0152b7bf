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
    """Where the letter must stand, counting from 0; None if it may stand anywhere."""
    copies: int = 1
    forbidden: bool = False
    """Turns the demand round: a guess must not have the letter there, or that many times."""

    def is_met_by(self, word: str) -> bool:
        """Whether `word` keeps to this demand, which hard or strict mode makes of a guess.

        A demand is for a letter in one place, or with no place, for at least so many copies of it.
        A forbidden one asks for the opposite.
        """
        if self.place is None:
            has_letter = word.count(self.letter) >= self.copies
        else:
            has_letter = word[self.place] == self.letter
        return not has_letter if self.forbidden else has_letter

    def __str__(self) -> str:
        """The demand as a message gives it, such as 'letter 2 must be "a"'."""
        verb = "cannot" if self.forbidden else "must"
        if self.place is not None:
            return f'letter {self.place + 1} {verb} be "{self.letter}"'
        if self.copies == 1:
            return f'it {verb} contain "{self.letter}"'
        if not self.forbidden:
            return f'it must contain "{self.letter}" {self.copies} times'
        most = "once" if self.copies == 2 else f"{self.copies - 1} times"
        return f'it cannot contain "{self.letter}" more than {most}'


# Every move in hard mode needs several demands, and looking one up is quicker than making it.
_cached_demand = lru_cache(maxsize=1024)(Demand)


class Mode(StrEnum):
    """How far the clues bind later guesses. Each mode demands all that the one before it does."""

    NORMAL = "normal"
    """Any allowed word may be played."""
    HARD = "hard"
    """Greens stay in place, and revealed letters are reused as often as revealed."""
    STRICT = "strict"
    """Every guess fits all the clues, so it could be the secret."""

    @staticmethod
    def of(hard: bool, strict: bool) -> Mode:
        """The mode that the options `hard` and `strict` ask for. With both, it is strict."""
        if strict:
            return Mode.STRICT
        return Mode.HARD if hard else Mode.NORMAL

    def demands_more_than(self, other: Mode) -> bool:
        """Whether this mode is the stricter of the two."""
        loosest_first = list(Mode)
        return loosest_first.index(self) > loosest_first.index(other)

    @lru_cache(maxsize=256)
    def demands(self, guess: str, feedback: str) -> tuple[Demand, ...]:
        """What this mode asks of every later guess, once `guess` has had this feedback.

        Hard mode keeps each green in its place, and each revealed letter as often as it was
        revealed. Strict mode also forbids whatever the yellows and greys rule out.
        """
        if self is Mode.NORMAL:
            return ()

        demands: list[Demand] = []
        revealed_copies: dict[str, int] = {}
        for place, colour in enumerate(feedback):
            if colour == GREY:
                continue
            letter = guess[place]
            revealed_copies[letter] = revealed_copies.get(letter, 0) + 1
            if colour == GREEN:
                demands.append(_cached_demand(letter, place))
        for letter, copies in revealed_copies.items():
            demands.append(_cached_demand(letter, None, copies))  # None: in any place

        if self is Mode.STRICT:
            demands.extend(_strict_prohibitions(guess, feedback))
        return tuple(demands)

    def unmet_demand(self, word: str, history: History) -> Demand | None:
        """The first demand that `word` fails after this history, or None if the mode allows it."""
        for guess, feedback in history:
            for demand in self.demands(guess, feedback):
                if not demand.is_met_by(word):
                    return demand
        return None

    def allows(self, history: History) -> bool:
        """Whether this mode would have allowed each guess in the history when it was played."""
        for depth, (guess, _) in enumerate(history):
            if self.unmet_demand(guess, history[:depth]):
                return False
        return True


def _strict_prohibitions(guess: str, feedback: str) -> Iterator[Demand]:
    """What the yellows and greys of one guess forbid in strict mode.

    A grey limits how many copies of its letter a word may have. A yellow rules its letter out of
    that place, and so does a grey whose letter is revealed elsewhere.
    """
    tiles = list(zip(guess, feedback, strict=True))
    for place, (letter, colour) in enumerate(tiles):
        # Yellows are given from the left. One to the right of a grey copy is impossible, and
        # leaving it out of this count makes such feedback demand what no word can meet.
        revealed = tiles.count((letter, GREEN)) + tiles[:place].count((letter, YELLOW))
        if colour == GREY:
            yield Demand(letter, copies=revealed + 1, forbidden=True)  # no more than were revealed
        if colour == YELLOW or (colour == GREY and revealed):
            yield Demand(letter, place, forbidden=True)

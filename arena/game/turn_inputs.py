"""What a move may depend on besides its position: random numbers, and the answers of earlier days.

Each of the two records whether a strategy has used it. A strategy that uses random numbers must
play several rounds, and one that reads the past must be asked afresh on each day.
"""

import random
from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass, field
from functools import cached_property

from arena.errors import InputError
from arena.game.feedback import History
from arena.game.rules import Rules, allowed_words
from arena.lists.shipped import Words
from arena.lists.spelling import spell_as_listed


@dataclass
class RandomSource:
    """Where `turn.rng` comes from in one round."""

    seed: int = 0
    round: int = 1
    used: bool = field(default=False, compare=False)
    """Whether the strategy has asked for random numbers."""

    def generator(self, history: History) -> random.Random:
        """The `turn.rng` of the move after this history, fixed by that, the seed and the round.

        Asking for it sets `used`, from which arena learns that the strategy needs several rounds.
        """
        self.used = True
        return random.Random(f"{self.seed} {self.round} {history}")


class Past:
    """Where `turn.past` comes from: the answers of the days before a game, oldest first."""

    def __init__(self, lines: str = "") -> None:
        """Hold the answers of the days before a game. `lines` has one a line, oldest first."""
        self.lines = lines
        """One answer a line. Unlike a tuple, text is quick to send, and remembers its hash."""
        self.used = False
        """Whether the strategy has asked for the answers."""

    def read(self) -> Words:
        """The earlier days' answers, as a strategy gets them in `turn.past`.

        This sets `used`, from which arena learns that the strategy must be asked afresh on each
        day.
        """
        self.used = True
        return self._answers

    @cached_property
    def _answers(self) -> Words:
        """The earlier days' answers as a tuple, which is made only if a strategy asks for them."""
        return tuple(self.lines.splitlines())


def checked_past(answers: Iterable[str], rules: Rules) -> Past:
    """A user's answers of earlier days, which must have an order, spelt as the word lists do."""
    has_an_order = isinstance(answers, Iterable) and not isinstance(answers, str | Mapping | Set)
    if not has_an_order:
        raise InputError('past= is a list of words, oldest first, as in ["cigar", "rebut"].')
    allowed = allowed_words(rules)
    return Past(answers_as_lines(tuple(spell_as_listed(str(word), allowed) for word in answers)))


def answers_as_lines(answers: Words) -> str:
    """Past answers as text with one a line, which is quicker to send and hash than a tuple."""
    return "".join(f"{answer}\n" for answer in answers)

"""What a tournament is played on: the rules, and the secrets that strategies are not told."""

import random
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property
from itertools import accumulate
from typing import Self

from arena.game.modes import Mode
from arena.game.rules import Rules, make_rules
from arena.lists import shipped
from arena.lists.shipped import Words, digest_in_order
from arena.options import RuleOptions

CUSTOM = "custom"
ANSWERS = "answers"
SAMPLE = "sample"
DAYS = "days"


@dataclass(frozen=True)
class Days:
    """The days of a challenge."""

    answers: dict[str, str]
    """By ISO date, oldest first."""
    past_digest: str
    earlier: Words = field(default=(), compare=False)
    """The answers before the first day. A stored result has only their digest."""

    @classmethod
    def of(cls, puzzles: Mapping[date, str], first: date, last: date) -> Self:
        earlier = tuple(word for day, word in puzzles.items() if day < first)
        played = {str(day): word for day, word in puzzles.items() if first <= day <= last}
        return cls(played, digest_in_order(earlier), earlier)

    @property
    def first(self) -> str:
        return next(iter(self.answers))

    @property
    def last(self) -> str:
        return next(reversed(self.answers))

    @property
    def as_option(self) -> str:
        """The value of `--days` that gives them."""
        return f"{self.first}..{self.last}"

    def past_of(self, day: str) -> str:
        """The answers before one of these days, one to a line."""
        lines, starts = self._timeline
        return lines[: starts[day]]

    @cached_property
    def _timeline(self) -> tuple[str, dict[str, int]]:
        earlier, words = as_lines(self.earlier), tuple(self.answers.values())
        starts = accumulate((len(word) + 1 for word in words), initial=len(earlier))
        return earlier + as_lines(words), dict(zip(self.answers, starts, strict=False))


def as_lines(answers: Words) -> str:
    return "".join(f"{word}\n" for word in answers)


@dataclass(frozen=True)
class Challenge:
    """The rules and the secrets, with the options that they came from."""

    rules: Rules
    secrets: Words
    """Sorted, and each once, though on real days one may recur."""
    words_name: str
    """A shipped game's name, or CUSTOM."""
    secrets_name: str
    """ANSWERS, SAMPLE (of the answers), `played`, DAYS or CUSTOM."""
    options: RuleOptions
    """What sets this challenge up again. Each list in it is a name or a path."""
    sampled_from: int | None = None
    """If the secrets are a sample: how many words it was drawn from, or 0 if that is not known."""
    days: Days | None = None

    @cached_property
    def games(self) -> dict[str, str]:
        """The secret of each game of a round, by the game's key: its date, or else that secret."""
        return self.days.answers if self.days else {secret: secret for secret in self.secrets}

    @property
    def files(self) -> list[str]:
        """The names that were given for word lists and dated answers."""
        sources = map(self.options.get, ("answers", "guesses", "secrets", "puzzles"))
        return [each for each in sources if isinstance(each, str)]

    def date_of(self, key: str) -> str | None:
        """The date of the game with this key. Only games on real days have one."""
        return key if self.days else None

    def past_of(self, key: str | None) -> str:
        return self.days.past_of(key) if self.days and key else ""

    @cached_property
    def has_hidden_secrets(self) -> bool:
        """Whether a strategy could gain by knowing them, beyond knowing the answers."""
        return bool(self.days) or self.secrets != self.rules.answers

    @property
    def lists(self) -> dict[str, Words]:
        rules = self.rules
        return {"answers": rules.answers, "guesses": rules.guesses, "secrets": self.secrets}


def in_mode(challenge: Challenge, mode: Mode) -> Challenge:
    """The same challenge, in this mode."""
    rules = challenge.rules
    return replace(
        challenge,
        rules=make_rules(rules.answers, rules.guesses, mode, rules.max_guesses),
        options=challenge.options | mode_options(mode),
    )


def mode_options(mode: Mode) -> RuleOptions:
    """The one flag that names this mode."""
    return {"hard": mode is Mode.HARD, "strict": mode is Mode.STRICT}


def sample(words: Words, size: int, seed: int | str) -> Words:
    return tuple(sorted(random.Random(seed).sample(words, min(size, len(words)))))


def order_of_play(challenge: Challenge, number: int) -> list[str]:
    """The keys of one round's games: by date, or else shuffled.

    In the order of the alphabet, each private secret would narrow down the next.
    """
    if challenge.days:
        return list(challenge.games)
    seed = f"order {challenge.options['seed']} {number}"
    if challenge.secrets_name == CUSTOM:  # or a game's number would give its place in the alphabet
        seed += f" {shipped.digest(challenge.secrets)}"
    return random.Random(seed).sample(challenge.secrets, len(challenge.secrets))


def name_words(rules: Rules) -> str:
    """The shipped game that has exactly these lists, or CUSTOM."""
    for name in shipped.GAMES:
        if rules.answers == shipped.answers(name) and rules.guesses == shipped.guesses(name):
            return name
    return CUSTOM

"""The rules of a game: all that a strategy is told before it starts."""

from collections.abc import Collection
from functools import cached_property, lru_cache
from typing import Any, NoReturn, Self

from arena.game.feedback import History
from arena.game.modes import Mode
from arena.lists.shipped import Words
from arena.lists.spelling import as_listed


class ReadOnly:
    """A value that only arena makes, and that a strategy cannot change by accident."""

    def __init__(self, *args: object, **kwargs: object) -> None:
        raise TypeError(f"{type(self).__name__} has no constructor. Begin with arena.start().")

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError(f"{type(self).__name__} is read-only, so {name} cannot be set.")

    def __delattr__(self, name: str) -> NoReturn:
        raise AttributeError(f"{type(self).__name__} is read-only, so {name} cannot be deleted.")

    def __deepcopy__(self, memo: object) -> Self:
        return self


class Rules(ReadOnly):
    """The word lists, the mode and the limit. Read-only, and hashable by value."""

    answers: tuple[str, ...]
    """The words that strategies are told may be the secret, sorted."""
    guesses: tuple[str, ...]
    """The words that may be played, sorted. They include the answers."""
    hard: bool
    """Revealed letters must be used. It is true in strict mode too."""
    strict: bool
    """Every guess must fit all the clues so far."""
    max_guesses: int

    @property
    def length(self) -> int:
        """The number of letters in each word."""
        return len(self.guesses[0])

    @cached_property
    def _allowed(self) -> frozenset[str]:
        return frozenset(self.guesses)

    @cached_property
    def _value(self) -> tuple[str, str, bool, int, bool]:
        # Joined, because a string remembers its hash and a tuple does not.
        answers, guesses = "\n".join(self.answers), "\n".join(self.guesses)
        return answers, guesses, self.hard, self.max_guesses, self.strict

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Rules) and self._value == other._value

    def __hash__(self) -> int:
        return hash(self._value)

    def __reduce__(self) -> tuple[Any, ...]:
        return _rules_of, self._value

    def __repr__(self) -> str:
        return (
            f"<Rules: {len(self.answers):,} answers, {len(self.guesses):,} allowed guesses, "
            f"{mode_of(self)} mode, {self.max_guesses} tries>"
        )


def make_rules(answers: Words, guesses: Words, mode: Mode, max_guesses: int) -> Rules:
    """Rules from clean, sorted lists; `guesses` must include `answers`."""
    hard, strict = mode is not Mode.NORMAL, mode is Mode.STRICT
    return _rules_of("\n".join(answers), "\n".join(guesses), hard, max_guesses, strict)


def mode_of(rules: Rules) -> Mode:
    return Mode.of(rules.hard, rules.strict)


def without(rules: Rules, words: Collection[str]) -> Rules:
    """The same rules, had these words never been listed."""
    answers, guesses = (
        tuple(word for word in listed if word not in words)
        for listed in (rules.answers, rules.guesses)
    )
    return make_rules(answers, guesses, mode_of(rules), rules.max_guesses)


def allowed(rules: Rules) -> frozenset[str]:
    return rules._allowed


def judged(text: str, rules: Rules, history: History) -> tuple[str, str | None]:
    """A strategy's reply as a word, and why that may not be played now if it may not."""
    if not rules.hard and text in rules._allowed:
        return text, None
    guess = as_listed(text, rules._allowed)
    return guess, why_illegal(rules, history, guess)


def with_advice(reason: str) -> str:
    """Why a function's guess is illegal, for its author."""
    return f"{reason} Pick from turn.legal."


def why_illegal(rules: Rules, history: History, guess: str) -> str | None:
    """Why `guess` may not be played now, or None if it may."""
    if guess not in allowed(rules):
        return f'"{guess[:80]}" is not an allowed guess.' if guess else "The reply holds no guess."
    if rules.hard and (demand := mode_of(rules).unmet_demand(guess, history)):
        return f'"{guess}" breaks {mode_of(rules)} mode: {demand}.'
    return None


@lru_cache(maxsize=8)
def _rules_of(answers: str, guesses: str, hard: bool, max_guesses: int, strict: bool) -> Rules:
    """Equal rules are one object, so that a worker's caches serve every task it is sent."""
    rules = object.__new__(Rules)
    vars(rules).update(
        answers=tuple(answers.split()),
        guesses=tuple(guesses.split()),
        hard=hard,
        strict=strict,
        max_guesses=max_guesses,
    )
    return rules

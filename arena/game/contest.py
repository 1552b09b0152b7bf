"""What a tournament is played on: the rules, and the secrets that strategies are not told."""

import random
from dataclasses import dataclass, replace
from functools import cached_property

from arena.game.days import Days, number_of
from arena.game.modes import Mode
from arena.game.rule_options import RuleOptions
from arena.game.rules import Rules, make_rules
from arena.lists import shipped
from arena.lists.shipped import Words

CUSTOM = "custom"
ANSWERS = "answers"
SAMPLE = "sample"
DAYS = "days"


@dataclass(frozen=True)
class Contest:
    """The rules and the secrets, with the options that they came from."""

    rules: Rules
    secrets: Words
    """Sorted, and each once, though on real days one may recur."""
    words_name: str
    """A shipped game's name, or CUSTOM."""
    secrets_name: str
    """ANSWERS, SAMPLE (of the answers), `played`, DAYS or CUSTOM."""
    options: RuleOptions
    """What sets this contest up again. Each list in it is a name or a path."""
    sampled_from: int | None = None
    """If the secrets are a sample: how many words it was drawn from, or 0 if that is not known."""
    days: Days | None = None

    @cached_property
    def games(self) -> dict[str, str]:
        """The secret of each game of a round, by the game's key: its date, or else that secret."""
        return self.days.answers if self.days else {secret: secret for secret in self.secrets}

    def date_of(self, key: str) -> str | None:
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


def in_mode(contest: Contest, mode: Mode) -> Contest:
    """The same contest, in this mode."""
    rules = contest.rules
    return replace(
        contest,
        rules=make_rules(rules.answers, rules.guesses, mode, rules.max_guesses),
        options=contest.options.in_mode(mode),
    )


def sample(words: Words, size: int, seed: int | str) -> Words:
    return tuple(sorted(random.Random(seed).sample(words, min(size, len(words)))))


def order_of_play(contest: Contest, number: int) -> list[str]:
    """The keys of one round's games: by date, or shuffled so that counting them tells nothing."""
    if contest.days:
        return list(contest.games)
    secrets, seed = contest.secrets, f"order {contest.options.seed} {number}"
    if contest.secrets_name == CUSTOM:  # or a game's number would give its place in the alphabet
        seed += f" {shipped.digest(secrets)}"
    return random.Random(seed).sample(secrets, len(secrets))


def numbered_games(contest: Contest, number: int) -> dict[str, int]:
    """The keys in their order of play, each with the number that seeds its game."""
    order = order_of_play(contest, number)
    return {key: number_of(key) if contest.days else place for place, key in enumerate(order)}


def name_words(rules: Rules) -> str:
    """The shipped game that has exactly these lists, or CUSTOM."""
    for name in shipped.GAMES:
        if rules.answers == shipped.answers(name) and rules.guesses == shipped.guesses(name):
            return name
    return CUSTOM

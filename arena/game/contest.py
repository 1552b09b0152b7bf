"""What a tournament is played on: the rules, and the secrets that strategies are not told."""

import operator
import os
import random
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from arena.errors import InputError
from arena.game.days import Days, number_of
from arena.game.modes import Mode
from arena.game.rule_options import DEFAULT_WORDS, RuleOptions
from arena.game.rules import Rules, allowed, make_rules
from arena.lists import limits, shipped
from arena.lists.shipped import Words, WordSource
from arena.lists.spelling import as_listed
from arena.messages import did_you_mean, nor_more, option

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

    @property
    def lists(self) -> dict[str, Words]:
        rules = self.rules
        return {"answers": rules.answers, "guesses": rules.guesses, "secrets": self.secrets}


def set_up(options: RuleOptions) -> Contest:
    """Read the lists, and make the contest that these options describe."""
    options = _checked(options)
    shipped_name = options.words or DEFAULT_WORDS
    answers = _read(
        shipped_name if options.answers is None else options.answers, "answers", options
    )
    if options.guesses is not None:
        guesses = _read(options.guesses, "guesses", options)
    else:
        guesses = shipped.guesses(shipped_name) if options.answers is None else answers
    rules = _join(answers, guesses, options.mode, options.max_guesses)
    if options.length not in (None, rules.length):
        raise InputError(
            f"The shipped lists have no words of {options.length} letters. "
            f"Give your own with {option('answers', 'FILE')}."
        )

    repeatable = replace(
        options,
        answers=_file_name(options.answers),
        guesses=_file_name(options.guesses),
        secrets=_file_name(options.secrets),
        puzzles=_file_name(options.puzzles),
    )
    if options.days is not None:
        from arena.game.day_options import choose_days  # other runs are spared its readers

        days = choose_days(options, rules)
        secrets = tuple(sorted(set(days.answers.values())))
        repeatable = replace(repeatable, days=f"{days.first}..{days.last}")
        return Contest(rules, secrets, name_words(rules), DAYS, repeatable, days=days)
    if options.puzzles is not None:
        raise InputError(
            f"{option('puzzles')} needs the days to play. Add {option('days', 365)}, or play its "
            f"words without their dates as {option('secrets')}."
        )

    pool = answers if options.secrets is None else _read(options.secrets, "secrets", options)
    _require_allowed(pool, rules)
    secrets = (
        pool if options.sample is None else sample(pool, options.sample, f"sample {options.seed}")
    )
    secrets_name = SAMPLE if pool == answers != secrets else _name_secrets(rules, secrets)
    sampled_from = len(pool) if secrets != pool else None
    return Contest(rules, secrets, name_words(rules), secrets_name, repeatable, sampled_from)


def set_up_without_days(options: RuleOptions, command: str) -> Contest:
    """`set_up`, for a command that has no use for real days."""
    if options.days is not None or options.puzzles is not None:
        raise InputError(f"{command} does not play real days. Leave out days= and puzzles=.")
    return set_up(options)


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
    secrets = contest.secrets
    return random.Random(f"order {contest.options.seed} {number}").sample(secrets, len(secrets))


def numbered_games(contest: Contest, number: int) -> dict[str, int]:
    """The keys in their order of play, each with the number that seeds its game."""
    order = order_of_play(contest, number)
    return {key: number_of(key) if contest.days else place for place, key in enumerate(order)}


def as_secret(word: str, rules: Rules, remedy: str = "Pick another.") -> str:
    """A typed word as the secret of one game."""
    secret = as_listed(word, allowed(rules))
    if secret not in allowed(rules):
        raise InputError(f'"{word}" is not an allowed guess, so it cannot be the secret. {remedy}')
    return secret


def whole(keyword: str, value: int, least: int | None = None, most: int | None = None) -> int:
    """An option's value as a plain int within its bounds, which a result file can store."""
    try:
        number = int(operator.index(value))
    except TypeError:
        raise InputError(f"{option(keyword)} must be a whole number, not {value!r}.") from None
    if (least is not None and number < least) or (most is not None and number > most):
        bounds = f"{least} or more" if most is None else f"from {least} to {most:,}"
        raise InputError(f"{option(keyword)} must be {bounds}, not {number}.")
    return number


def name_words(rules: Rules) -> str:
    """The shipped game that has exactly these lists, or CUSTOM."""
    for name in shipped.GAMES:
        if rules.answers == shipped.answers(name) and rules.guesses == shipped.guesses(name):
            return name
    return CUSTOM


def _name_secrets(rules: Rules, secrets: Words) -> str:
    if secrets == rules.answers:
        return ANSWERS
    return shipped.PLAYED if secrets == shipped.played() else CUSTOM


def _checked(options: RuleOptions) -> RuleOptions:
    """The options with plain values, and spelt in one way."""
    words, guesses = options.words, options.guesses
    if not isinstance(words, str | None):
        raise InputError("words= is the name of a shipped list. Give your own words as answers=.")
    if words is not None and words not in shipped.GAMES:
        raise InputError(
            f'No word list is called "{words}".{did_you_mean(words, shipped.GAMES)} '
            f"Use {' or '.join(shipped.GAMES)}, or give your own file with {option('answers')}."
        )
    return replace(
        options.in_mode(options.mode),
        words=None if words == DEFAULT_WORDS else words,
        guesses=words if guesses is None and options.answers is not None else guesses,
        sample=None if options.sample is None else whole("sample", options.sample, 1),
        length=None if options.length is None else whole("length", options.length),
        max_guesses=whole("max_guesses", options.max_guesses, 1, limits.GUESSES),
        seed=whole("seed", options.seed),
    )


def _read(source: WordSource, role: str, options: RuleOptions) -> Words:
    if isinstance(source, str):
        if source == shipped.PLAYED:
            return shipped.played()
        if source in shipped.GAMES:
            return shipped.guesses(source) if role == "guesses" else shipped.answers(source)
    from arena.lists.reader import Reader  # a run on the shipped lists is spared this import

    return Reader(options.length, options.column, options.encoding).read(source, role)


def _join(answers: Words, guesses: Words, mode: Mode, max_guesses: int) -> Rules:
    if len(answers[0]) != len(guesses[0]):
        raise InputError(
            f"The answers have {len(answers[0])} letters but the guesses have {len(guesses[0])}. "
            f"Give {option('answers')} and {option('guesses')} words of one length."
        )
    if unlisted := set(answers).difference(guesses):
        guesses = tuple(sorted((*guesses, *unlisted)))
    if len(guesses) > limits.WORDS:
        raise InputError(
            f"Answers and guesses come to {len(guesses):,} words, over the limit of "
            f"{limits.WORDS:,}. Use shorter lists."
        )
    return make_rules(answers, guesses, mode, max_guesses)


def _require_allowed(secrets: Words, rules: Rules) -> None:
    if strangers := sorted(set(secrets) - allowed(rules)):
        others = nor_more("are", strangers)
        raise InputError(
            f'The secret "{strangers[0]}" is not an allowed guess{others}, so nobody could win. '
            f"Remove it, or allow it with {option('guesses')}."
        )


def _file_name(source: object) -> str | None:
    """How a command line would name this list; words given in Python have no file yet."""
    if source is None:
        return None
    return Path(source).as_posix() if isinstance(source, str | os.PathLike) else "FILE"

"""From the options that the user gave to a contest: reading the lists, and checking them."""

import os
from dataclasses import replace
from pathlib import Path

from arena import limits
from arena.errors import InputError
from arena.game.contest import ANSWERS, CUSTOM, DAYS, SAMPLE, Contest, name_words, sample
from arena.game.modes import Mode
from arena.game.rule_options import DEFAULT_WORDS, RuleOptions
from arena.game.rules import Rules, allowed, make_rules
from arena.game.whole_numbers import checked_int
from arena.lists import shipped
from arena.lists.shipped import Words, WordSource
from arena.lists.spelling import as_listed
from arena.messages import did_you_mean, nor_more, option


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
        repeatable = replace(repeatable, days=days.as_option)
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


def as_secret(word: str, rules: Rules, remedy: str = "Pick another.") -> str:
    """A typed word as the secret of one game."""
    secret = as_listed(word, allowed(rules))
    if secret not in allowed(rules):
        raise InputError(f'"{word}" is not an allowed guess, so it cannot be the secret. {remedy}')
    return secret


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
        sample=None if options.sample is None else checked_int("sample", options.sample, 1),
        length=None if options.length is None else checked_int("length", options.length),
        max_guesses=checked_int("max_guesses", options.max_guesses, 1, limits.GUESSES),
        seed=checked_int("seed", options.seed),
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
    if not_allowed := sorted(set(secrets) - allowed(rules)):
        others = nor_more("are", not_allowed)
        raise InputError(
            f'The secret "{not_allowed[0]}" is not an allowed guess{others}, so nobody could win. '
            f"Remove it, or allow it with {option('guesses')}."
        )


def _file_name(source: object) -> str | None:
    """How a command line would name this list; words given in Python have no file yet."""
    if source is None:
        return None
    return Path(source).as_posix() if isinstance(source, str | os.PathLike) else "FILE"

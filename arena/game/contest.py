"""What a tournament is played on: the rules, and the secrets that strategies are not told."""

import operator
import os
import random
from dataclasses import dataclass
from pathlib import Path

from arena.errors import InputError, did_you_mean
from arena.game.rules import Rules, allowed, make_rules
from arena.lists import limits, shipped
from arena.lists.reader import Reader, WordSource
from arena.lists.shipped import Words
from arena.lists.spelling import as_listed

CUSTOM = "custom"
ANSWERS = "answers"
SAMPLE = "sample"


@dataclass(frozen=True)
class Contest:
    rules: Rules
    secrets: Words
    words_name: str
    """A shipped game's name, or CUSTOM."""
    secrets_name: str
    """ANSWERS, SAMPLE (of the answers), `played` or CUSTOM."""
    seed: int
    flags: tuple[tuple[str, ...], ...]
    """The command-line options that set this contest up, each with its value."""


def set_up(
    words: str = "nyt",
    hard: bool = False,
    *,
    answers: WordSource | None = None,
    guesses: WordSource | None = None,
    secrets: WordSource | None = None,
    sample: int | None = None,
    length: int | None = None,
    column: str | None = None,
    encoding: str | None = None,
    max_guesses: int = 6,
    seed: int = 0,
) -> Contest:
    """The contest that these options describe; docs/rules.md lists them."""
    seed, max_guesses = whole("seed", seed), whole("max_guesses", max_guesses)
    if not isinstance(words, str):
        raise InputError("words is the name of a shipped list. Give your own words as answers=.")
    if words not in shipped.GAMES:
        raise InputError(
            f'No word list is called "{words}".{did_you_mean(words, shipped.GAMES)} '
            f"Use {' or '.join(shipped.GAMES)}, or give your own file with --answers."
        )
    if not 1 <= max_guesses <= limits.GUESSES:
        raise InputError(f"--max-guesses must be from 1 to {limits.GUESSES}, not {max_guesses}.")
    reader = Reader(length, column, encoding)
    answer_list = _read(reader, words if answers is None else answers, "answers")
    if guesses is None and answers is not None:
        guess_list = answer_list
    else:
        guess_list = _read(reader, words if guesses is None else guesses, "guesses")
    rules = _join(answer_list, guess_list, bool(hard), max_guesses)
    if length not in (None, rules.length):
        raise InputError(
            f"The shipped lists have no words of {length} letters. Add --answers FILE."
        )

    pool = answer_list if secrets is None else _read(reader, secrets, "secrets")
    _require_allowed(pool, rules)
    played = pool if sample is None else _sample(pool, whole("sample", sample), seed)
    given = {
        "--words": None if words == "nyt" else words,
        "--answers": _file_name(answers),
        "--guesses": _file_name(guesses),
        "--secrets": _file_name(secrets),
        "--sample": sample,
        "--length": length,
        "--column": column,
        "--encoding": encoding,
        "--max-guesses": None if max_guesses == 6 else max_guesses,
        "--seed": seed or None,
    }
    flags = [(flag, str(value)) for flag, value in given.items() if value is not None]
    return Contest(
        rules,
        played,
        name_words(rules),
        SAMPLE if pool == answer_list != played else name_secrets(rules, played),
        seed,
        (*flags, ("--hard",)) if hard else tuple(flags),
    )


def as_secret(word: str, rules: Rules, remedy: str = "Pick another.") -> str:
    """A typed word as the secret of one game."""
    secret = as_listed(word, allowed(rules))
    if secret not in allowed(rules):
        raise InputError(f'"{word}" is not an allowed guess, so it cannot be the secret. {remedy}')
    return secret


def whole(name: str, value: int) -> int:
    """A program's argument as a plain int, which a result file can store."""
    try:
        return int(operator.index(value))
    except TypeError:
        raise InputError(f"{name} must be a whole number, not {value!r}.") from None


def name_words(rules: Rules) -> str:
    """The shipped game that has exactly these lists, or CUSTOM."""
    for name in shipped.GAMES:
        if rules.answers == shipped.answers(name) and rules.guesses == shipped.guesses(name):
            return name
    return CUSTOM


def name_secrets(rules: Rules, secrets: Words) -> str:
    if secrets == rules.answers:
        return ANSWERS
    return shipped.PLAYED if secrets == shipped.played() else CUSTOM


def _read(reader: Reader, source: WordSource, role: str) -> Words:
    if isinstance(source, str):
        if source == shipped.PLAYED:
            return shipped.played()
        if source in shipped.GAMES:
            return shipped.guesses(source) if role == "guesses" else shipped.answers(source)
    return reader.read(source, role)


def _join(answers: Words, guesses: Words, hard: bool, max_guesses: int) -> Rules:
    if len(answers[0]) != len(guesses[0]):
        raise InputError(
            f"The answers have {len(answers[0])} letters but the guesses have {len(guesses[0])}. "
            "Give --answers and --guesses of one length."
        )
    if unlisted := set(answers).difference(guesses):
        guesses = tuple(sorted((*guesses, *unlisted)))
    if len(guesses) > limits.WORDS:
        raise InputError(
            f"Answers and guesses come to {len(guesses):,} words, over the limit of "
            f"{limits.WORDS:,}. Use shorter lists."
        )
    return make_rules(answers, guesses, hard, max_guesses)


def _require_allowed(secrets: Words, rules: Rules) -> None:
    if strangers := sorted(set(secrets) - allowed(rules)):
        others = f" (nor are {len(strangers) - 1:,} more)" if strangers[1:] else ""
        raise InputError(
            f'The secret "{strangers[0]}" is not an allowed guess{others}, so nobody could win. '
            "Remove it, or allow it with --guesses."
        )


def _sample(secrets: Words, size: int, seed: int) -> Words:
    if size < 1:
        raise InputError(f"--sample must be 1 or more, not {size}.")
    return tuple(sorted(random.Random(f"sample {seed}").sample(secrets, min(size, len(secrets)))))


def _file_name(source: WordSource | None) -> str | None:
    """How a command line would name this list; words given in Python have no file yet."""
    if source is None:
        return None
    return Path(source).as_posix() if isinstance(source, str | os.PathLike) else "FILE"

"""From the user's options to a challenge: reading the word lists, and choosing the secrets."""

import os
from collections.abc import Mapping
from pathlib import Path

from arena import limits
from arena.challenges.challenge import (
    ANSWERS,
    CUSTOM,
    DAYS,
    SAMPLE,
    Challenge,
    mode_options,
    sample_words,
    words_name_of,
)
from arena.days.choosing import choose_days
from arena.errors import InputError
from arena.game.modes import Mode
from arena.game.rules import Rules, allowed_words, make_rules
from arena.lists import shipped
from arena.lists.shipped import Words
from arena.lists.spelling import spell_as_listed
from arena.option_checks import checked_options
from arena.options import DEFAULT_WORD_LIST, RuleOptions, WordSource, declared_options
from arena.wording import did_you_mean, nor_more, option


def set_up_challenge(options: RuleOptions) -> Challenge:
    """Read the word lists, and make the challenge that these options describe."""
    options = _checked_rule_options(options)
    answers, guesses = _read_answers_and_guesses(options)
    rules = _checked_rules(answers, guesses, options)

    if options["days"] is not None:
        return _challenge_on_days(rules, options)
    if options["puzzles"] is not None:  # dated answers, but no choice of days
        raise InputError(
            f"{option('puzzles')} needs the days to play. Add {option('days', 365)}, or play its "
            f"words without their dates as {option('secrets')}."
        )
    return _challenge_on_secrets(rules, options)


def set_up_without_days(options: RuleOptions, command: str) -> Challenge:
    """Make the challenge for a command that cannot play real days.

    Options that ask for them raise an InputError, which names the `command`.
    """
    if options.get("days") is not None or options.get("puzzles") is not None:
        raise InputError(f"{command} does not play real days. Leave out days= and puzzles=.")
    return set_up_challenge(options)


def checked_secret(word: str, rules: Rules, remedy: str = "Pick another.") -> str:
    """A word that the user typed as the secret of one game, spelt as the word list does.

    If it is not an allowed guess, this raises an InputError whose message ends in `remedy`.
    """
    secret = spell_as_listed(word, allowed_words(rules))
    if secret not in allowed_words(rules):
        raise InputError(f'"{word}" is not an allowed guess, so it cannot be the secret. {remedy}')
    return secret


def _checked_rule_options(all_options: RuleOptions) -> RuleOptions:
    """Pick the rule options out of a command's options, check them, and fill in their defaults.

    Where there are several ways to ask for the same rules, the result has just one of them.
    """
    rule_names = declared_options(RuleOptions)
    rule_options = {name: value for name, value in all_options.items() if name in rule_names}
    options = checked_options(RuleOptions, rule_options)

    game = options["words"]  # the name of a shipped game, such as "nyt"
    if not isinstance(game, str | None):
        raise InputError("words= is the name of a shipped list. Give your own words as answers=.")
    if game is not None and game not in shipped.GAMES:
        raise InputError(
            f'No word list is called "{game}".{did_you_mean(game, shipped.GAMES)} '
            f"Use {' or '.join(shipped.GAMES)}, or give your own file with {option('answers')}."
        )

    if game == DEFAULT_WORD_LIST:  # the default game need not be named
        options["words"] = None
    if options["answers"] is not None and options["guesses"] is None:
        options["guesses"] = game  # beside the user's answers, a named game supplies the guesses
    mode = Mode.of(options["hard"], options["strict"])
    return options | mode_options(mode)  # leaves at most one of `hard` and `strict` true


def _read_answers_and_guesses(options: RuleOptions) -> tuple[Words, Words]:
    """The answers and the guesses that the options name; by default, those of a shipped game.

    If the user gives answers but no guesses, only those answers may be guessed.
    """
    game = options["words"] or DEFAULT_WORD_LIST
    if options["answers"] is None:
        answers = shipped.answers(game)
    else:
        answers = _read_list(options["answers"], "answers", options)

    if options["guesses"] is not None:
        guesses = _read_list(options["guesses"], "guesses", options)
    elif options["answers"] is None:
        guesses = shipped.guesses(game)
    else:
        guesses = answers
    return answers, guesses


def _read_list(source: WordSource, role: str, options: RuleOptions) -> Words:
    """The words of a shipped list, a file or a collection.

    `role` is what they are for: "answers", "guesses" or "secrets". It picks among a shipped game's
    lists, and names a collection in messages. `options` say how to read a file.
    """
    if isinstance(source, str):
        if source == shipped.PLAYED:  # the words that have been real puzzles' answers
            return shipped.played()
        if source in shipped.GAMES:
            return shipped.guesses(source) if role == "guesses" else shipped.answers(source)

    # A run on the shipped lists is spared this import.
    from arena.lists.reader import WordListReader

    reader = WordListReader(options["length"], options["column"], options["encoding"])
    return reader.read(source, role)


def _checked_rules(answers: Words, guesses: Words, options: RuleOptions) -> Rules:
    """The rules with these word lists, and the mode and number of guesses that the options give.

    Every answer becomes an allowed guess. Raises InputError if the lists cannot be played together.
    """
    if len(answers[0]) != len(guesses[0]):
        raise InputError(
            f"The answers have {len(answers[0])} letters but the guesses have {len(guesses[0])}. "
            f"Give {option('answers')} and {option('guesses')} words of one length."
        )
    if missing_answers := set(answers).difference(guesses):
        guesses = tuple(sorted((*guesses, *missing_answers)))
    if len(guesses) > limits.WORDS:
        raise InputError(
            f"Answers and guesses come to {len(guesses):,} words, over the limit of "
            f"{limits.WORDS:,}. Use shorter lists."
        )

    mode = Mode.of(options["hard"], options["strict"])
    rules = make_rules(answers, guesses, mode, options["max_guesses"])
    # The user's own lists were cut down to this length as they were read, so only a shipped list
    # can have another.
    if options["length"] not in (None, rules.length):
        raise InputError(
            f"The shipped lists have no words of {options['length']} letters. "
            f"Give your own with {option('answers', 'FILE')}."
        )
    return rules


def _challenge_on_days(rules: Rules, options: RuleOptions) -> Challenge:
    """The challenge whose secrets are the answers of the real days that the options ask for."""
    days = choose_days(options)
    # If a secret is not an allowed guess, its key here begins the error message.
    labelled = {f'The answer of {day}, "{word}",': word for day, word in days.answers.items()}
    _require_allowed(labelled, rules, remedy="Play other days")

    secrets = tuple(sorted(set(days.answers.values())))
    repeatable = _repeatable_options(options)  # kept, so that the run can be made again
    repeatable["days"] = days.as_option  # "the last 30 days" would be others tomorrow
    return Challenge(rules, secrets, words_name_of(rules), DAYS, repeatable, days=days)


def _challenge_on_secrets(rules: Rules, options: RuleOptions) -> Challenge:
    """The challenge whose secrets are the answers or the user's own list, or a sample of either."""
    if options["secrets"] is None:
        all_secrets = rules.answers
    else:
        all_secrets = _read_list(options["secrets"], "secrets", options)
    # If a secret is not an allowed guess, its key here begins the error message.
    labelled = {f'The secret "{word}"': word for word in all_secrets}
    _require_allowed(labelled, rules, remedy="Remove it")

    secrets = all_secrets
    if options["sample"] is not None:
        secrets = sample_words(all_secrets, options["sample"], seed=f"sample {options['seed']}")
    is_sample = secrets != all_secrets

    # The name tells reports where the secrets came from. It goes by the words, and not by how they
    # were given.
    if is_sample and all_secrets == rules.answers:
        secrets_name = SAMPLE
    elif secrets == rules.answers:
        secrets_name = ANSWERS
    elif secrets == shipped.played():  # the words that have been real puzzles' answers
        secrets_name = shipped.PLAYED
    else:
        secrets_name = CUSTOM

    return Challenge(
        rules,
        secrets,
        words_name_of(rules),
        secrets_name,
        _repeatable_options(options),
        sampled_from=len(all_secrets) if is_sample else None,
    )


def _require_allowed(secrets_by_label: Mapping[str, str], rules: Rules, remedy: str) -> None:
    """Raise InputError if a secret is not an allowed guess, since nobody could win its game.

    A secret's label is how the message begins, such as 'The secret "crane"'. `remedy` is the first
    way out that it offers, such as "Remove it".
    """
    allowed = allowed_words(rules)
    labels = [label for label, secret in secrets_by_label.items() if secret not in allowed]
    if labels:
        raise InputError(
            f"{labels[0]} is not an allowed guess{nor_more('are', labels)}, so nobody could "
            f"win. {remedy}, or allow it with {option('guesses')}."
        )


def _repeatable_options(options: RuleOptions) -> RuleOptions:
    """The options with each list as a name or a path, so that a command line can repeat them."""
    return options | {
        "answers": _name_on_command_line(options["answers"]),
        "guesses": _name_on_command_line(options["guesses"]),
        "secrets": _name_on_command_line(options["secrets"]),
        "puzzles": _name_on_command_line(options["puzzles"]),
    }


def _name_on_command_line(source: object) -> str | None:
    """A word list's name or path, as a command line that repeats the run would give it.

    None stands for an option that was not given. Words given in Python get the placeholder FILE.
    """
    if source is None:
        return None
    if not isinstance(source, str | os.PathLike):
        return "FILE"

    name = Path(source).as_posix()
    # Path drops the "./" that tells the user's file "./played" from the shipped list "played".
    is_file_named_like_a_list = name != source and name in (*shipped.GAMES, shipped.PLAYED)
    return f"./{name}" if is_file_named_like_a_list else name

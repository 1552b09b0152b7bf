"""The trials of `check`: small challenges on which strategies tend to break."""

from dataclasses import replace
from datetime import date, timedelta
from typing import NamedTuple

from arena.challenges.challenge import Challenge, challenge_in_mode, sample_words
from arena.challenges.from_options import set_up_challenge
from arena.days.days import Days
from arena.game.modes import Mode
from arena.lists import shipped
from arena.options import RuleOptions
from arena.plugins.entrant import Entrant
from arena.plugins.sources import is_games_file

_GAMES = 40  # enough to meet most faults, and quick even for a slow strategy
_GAMES_OF_AN_ODD_KIND = 8


class Trial(NamedTuple):
    """One challenge for an entrant that is being checked."""

    name: str
    challenge: Challenge
    remedy: str = ""
    """Advice for an entrant that fails this trial, though it passes the first."""
    is_made_up: bool = False
    """If so, its words or days are in no file, and no command can show its games."""
    tests_the_past: bool = False
    """If so, it is only for an entrant that has read `turn.past` in another trial."""


def trials_for(entrant: Entrant, challenge: Challenge) -> list[Trial]:
    """The trials that suit this entrant, made from the user's challenge. The plainest is first."""
    # An entrant that is a file of games has moves only for the challenge that they were played on.
    if is_games_file(entrant.source):
        return [Trial("the given rules", challenge)]
    few_games = replace(challenge, secrets=sample_words(challenge.secrets, _GAMES, seed=0))
    # One trial must do for an entrant that pays for its moves, and for one that does not learn the
    # rules from arena, and so could not follow a change in them.
    if entrant.traits.costs_money or not entrant.traits.told_rules:
        return [Trial("the given rules", few_games)]

    normal = challenge_in_mode(few_games, Mode.NORMAL)
    # A trial's third argument is advice for an entrant that fails it.
    trials = [
        Trial("normal mode", normal),
        Trial(
            "hard mode",
            challenge_in_mode(few_games, Mode.HARD),
            "In hard mode turn.legal shrinks as letters are revealed.",
        ),
    ]
    if challenge.rules.strict:  # only if asked for, as a sound strategy need not know of this mode
        remedy = "In strict mode turn.legal holds only the words that fit every clue."
        trials.append(Trial("strict mode", few_games, remedy))
    if challenge.rules.guesses != challenge.rules.answers:  # some allowed words are unlisted
        trials.append(_secrets_off_the_list(normal))
    trials.append(_made_up_days(normal))
    trials.append(_another_word_length(challenge.rules.length))
    return trials


def _secrets_off_the_list(challenge: Challenge) -> Trial:
    """A trial whose secrets are allowed guesses but not listed answers, as on a live site.

    It catches a strategy that takes every candidate for a listed answer. The text is advice for one
    that fails.
    """
    unlisted = tuple(sorted(set(challenge.rules.guesses) - set(challenge.rules.answers)))
    return Trial(
        "secrets off the list",
        replace(challenge, secrets=sample_words(unlisted, _GAMES_OF_AN_ODD_KIND, seed=0)),
        "There, turn.candidates holds words that are not in rules.answers. "
        "Fall back on those for --secrets, --days and live play; a plain run has no such secret.",
    )


def _made_up_days(challenge: Challenge) -> Trial:
    """A trial on invented days, which catches a strategy that assumes too much of `turn.past`.

    The first two answers return on later days. The day before the first game has an answer that is
    no allowed word. The dates themselves are arbitrary.
    """
    words = challenge.secrets[:_GAMES_OF_AN_ODD_KIND]
    first_day = date(2000, 1, 2)
    puzzles = {first_day - timedelta(days=1): "?" * challenge.rules.length}
    for number, word in enumerate([*words, *words[:2]]):
        puzzles[first_day + timedelta(days=number)] = word
    return Trial(
        "with a past",
        replace(challenge, secrets=words, days=Days.of(puzzles, first_day, date.max)),
        "turn.past can hold repeats, today's answer, and words that are not allowed.",
        is_made_up=True,
        tests_the_past=True,
    )


def _another_word_length(usual_length: int) -> Trial:
    """A trial that catches a strategy with fixed words, or a fixed word length.

    Its words are shipped answers, cut to a length other than `usual_length`, the length of the
    user's words.
    """
    length = 3 if usual_length == 4 else 4
    # The list has several times as many words as there are games, whose secrets are a sample of it.
    words = sample_words(shipped.answers("nyt"), 5 * _GAMES, seed=0)
    return Trial(
        "another word length",
        set_up_challenge(RuleOptions(answers=[word[:length] for word in words], sample=_GAMES)),
        "Take words from the turn and their length from turn.rules.length. "
        "For a fixed first guess, use the option opener.",
        is_made_up=True,
    )

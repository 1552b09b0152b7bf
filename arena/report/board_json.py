"""A leaderboard as plain data, which `--format json` prints. docs/commands.md lists the keys."""

from collections.abc import Sequence
from copy import deepcopy
from typing import NotRequired, TypedDict

from arena.challenges.challenge import Challenge
from arena.lists import shipped
from arena.report.real_days import DaysJson, days_as_json
from arena.results.data import ResultData
from arena.results.standings import LeaderboardRow


class RulesJson(TypedDict):
    """The rules that a board was played under. A word list is given as its number of words."""

    words: str
    """The name of the word lists: `nyt`, `classic` or `custom`."""
    answers: int
    guesses: int
    secrets: int
    length: int
    hard: bool
    strict: bool
    max_guesses: int
    days: NotRequired[DaysJson]


class DigestsJson(TypedDict):
    """A digest of each word list, by which two boards can be seen to have the same lists."""

    answers: str
    guesses: str
    secrets: str
    past: NotRequired[str]
    """On real days: the digest of the answers before the first day."""


class BoardJson(TypedDict):
    """The object that `arena run` and `arena leaderboard` print with `--format json`."""

    rules: RulesJson
    digests: DigestsJson
    commands: list[str]
    """The commands that play the games again."""
    leaderboard: list[LeaderboardRow]
    skipped: dict[str, str]
    """The files in a folder of entries that were not entered, each with the reason."""
    unplayed: list[str]
    """The entrants that had no game yet when the run was stopped."""


def board_as_json(
    data: ResultData, rows: Sequence[LeaderboardRow], commands: Sequence[str]
) -> BoardJson:
    """A result's leaderboard as plain data. It is all a copy, which the caller may change.

    `commands` are those that play the games again. `skipped` has the files that were not entered,
    with reasons, and `unplayed` the entrants that a stopped run never reached.
    """
    return BoardJson(
        rules=_rules_as_json(data.challenge),
        digests=_digests_as_json(data.challenge),
        commands=list(commands),
        leaderboard=deepcopy(list(rows)),
        skipped=dict(data.skipped),
        unplayed=list(data.unplayed),
    )


def _rules_as_json(challenge: Challenge) -> RulesJson:
    """The `rules` of a board's JSON. Each word list is given only as its number of words."""
    rules = challenge.rules
    summary = RulesJson(
        words=challenge.words_name,
        answers=len(rules.answers),
        guesses=len(rules.guesses),
        secrets=len(challenge.secrets),
        length=rules.length,
        hard=rules.hard,
        strict=rules.strict,
        max_guesses=rules.max_guesses,
    )
    if challenge.days:
        summary["days"] = days_as_json(challenge.days)
    return summary


def _digests_as_json(challenge: Challenge) -> DigestsJson:
    """The `digests` of a board's JSON, by which two boards can be seen to have the same lists.

    On real days, `past` is the digest of the answers before the first day.
    """
    digests = DigestsJson(
        answers=shipped.digest(challenge.rules.answers),
        guesses=shipped.digest(challenge.rules.guesses),
        secrets=shipped.digest(challenge.secrets),
    )
    if challenge.days:
        digests["past"] = challenge.days.past_digest
    return digests

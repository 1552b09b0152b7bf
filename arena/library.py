"""What the commands do, for programs and notebooks."""

import os
from pathlib import Path
from typing import Any

from arena.analysis.check import check_entrants
from arena.errors import CheckError
from arena.game.contest import set_up
from arena.game.turn import Chance, Turn, opening
from arena.lists.reader import WordSource
from arena.plugins.hooks import Strategy
from arena.plugins.resolving import Wanted, resolve_one
from arena.plugins.spec import ALL
from arena.report.board import Board
from arena.report.page import as_notebook_table
from arena.report.terminal import as_table
from arena.tournament import storage
from arena.tournament.record import Record, make_record
from arena.tournament.schedule import DEFAULT_ROUNDS, Tournament
from arena.tournament.standings import require_ranking, winner
from arena.tournament.venue import DEFAULT_TIMEOUT, convene
from arena.tournament.verification import load_verified


class Result:
    """The rules and every game of a tournament. It comes from `run` or `load`."""

    def __init__(self, _record: Record, _rank: str = "lost") -> None:
        self._board = Board(_record, _rank)

    @property
    def rows(self) -> list[dict[str, Any]]:
        """The leaderboard, best first, as in `arena run --format json`."""
        return self._board.as_data()["leaderboard"]  # type: ignore[no-any-return]

    @property
    def winner(self) -> str | None:
        """The first row's name, or None if every entrant failed."""
        return winner(self._board.rows)

    def games(self, name: str, round: int = 1) -> dict[str, tuple[str, ...]]:
        """Each secret, with the guesses that this entrant played against it."""
        return self._board.record.games(name, round)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the result file, compressed if its name ends in `.gz`."""
        storage.save(self._board.record, Path(path))

    def __repr__(self) -> str:
        return as_table(self._board)

    def _repr_html_(self) -> str:
        return as_notebook_table(self._board)


def start(
    words: str = "nyt",
    hard: bool = False,
    *,
    answers: WordSource | None = None,
    guesses: WordSource | None = None,
    length: int | None = None,
    column: str | None = None,
    encoding: str | None = None,
    max_guesses: int = 6,
    seed: int = 0,
    round: int = 1,
) -> Turn:
    """The opening turn. `answers` and `guesses` are files, or collections of words."""
    contest = set_up(
        words,
        hard,
        answers=answers,
        guesses=guesses,
        length=length,
        column=column,
        encoding=encoding,
        max_guesses=max_guesses,
    )
    return opening(contest.rules, Chance(seed, round))


def strategy(entrant: Wanted) -> Strategy:
    """An entrant such as "entropy:opener=crane", as a callable."""
    return resolve_one(entrant, rules=None).load()


def run(
    *entrants: Wanted,
    words: str = "nyt",
    hard: bool = False,
    answers: WordSource | None = None,
    guesses: WordSource | None = None,
    secrets: WordSource | None = None,
    sample: int | None = None,
    length: int | None = None,
    column: str | None = None,
    encoding: str | None = None,
    max_guesses: int = 6,
    seed: int = 0,
    rounds: int = DEFAULT_ROUNDS,
    rank: str = "lost",
    jobs: int | None = None,
    timeout: float = DEFAULT_TIMEOUT,
    scheduler: str | None = None,
) -> Result:
    """A tournament, in this process unless `jobs` or `scheduler` is given. It writes no file."""
    require_ranking(rank)
    contest = set_up(
        words,
        hard,
        answers=answers,
        guesses=guesses,
        secrets=secrets,
        sample=sample,
        length=length,
        column=column,
        encoding=encoding,
        max_guesses=max_guesses,
        seed=seed,
    )
    with convene(entrants or [ALL], contest.rules, jobs or 0, timeout, scheduler) as (pool, field):
        entries = list(Tournament(pool, field, contest, rounds).play())
    return Result(make_record(contest, entries), rank)


def load(path: str | os.PathLike[str]) -> Result:
    """A stored result, once its games have passed `arena verify`."""
    return Result(load_verified(Path(path)))


def check(entrant: Wanted) -> None:
    """Try an entrant as `arena check` does, and raise an `ArenaError` that lists its faults."""
    contest = set_up()
    with convene([entrant], contest.rules, jobs=0) as (pool, field):
        findings = list(check_entrants(pool, field, contest))
    if faults := [f"{each.trial}: {each.fault}" for each in findings if each.fault]:
        raise CheckError("\n\n".join(faults))

"""Opening stored results, and putting their tables into other files."""

import logging
import os
from dataclasses import dataclass
from pathlib import Path

from arena import defaults
from arena.errors import InputError
from arena.files import read_bytes
from arena.library.result import Result
from arena.report.markdown import between_markers
from arena.results import storage
from arena.results.data import consistency
from arena.results.merging import merge

log = logging.getLogger(__name__)


def load(
    path: str | os.PathLike[str],
    *more: str | os.PathLike[str],
    rank: str = defaults.RANK,
    latest: bool = False,
) -> Result:
    """A stored result, once its games have passed `arena verify`. Several are merged.

    With `latest`, only the newest of the entrants with one name and origin is kept.
    """
    results = ((name, storage.load(Path(name))) for name in dict.fromkeys(map(str, (path, *more))))
    return Result(merge(results, latest), rank)


def newest_run() -> Path:
    if not (runs := storage.saved_runs()):
        raise InputError(f"There is no result in {storage.RUNS}. Make one with: arena run")
    log.info(f"Showing {runs[0]}")
    return runs[0]


@dataclass(frozen=True)
class Verified:
    """How much of a result was replayed."""

    games: int
    entrants: int
    unchecked: list[str]
    """The rows whose games cannot show that the secret was unknown."""
    on_real_days: bool


def verify(path: Path) -> Verified:
    data = storage.load(path)
    played = [entrant for entrant in data.entrants if entrant.rounds]
    games = sum(entrant.games_played for entrant in played)
    unchecked = [each.name for each in played if not consistency(each, data.contest)]
    return Verified(games, len(played), unchecked, bool(data.contest.days))


def with_table(page: Path, result: Result) -> bytes:
    """The page, with this result's table between its markers."""
    return between_markers(read_bytes(page), result.render("markdown").removesuffix("\n"), page)

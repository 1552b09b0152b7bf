"""Loading a daily game's dated answers: from the user's file or mapping, or the stored copy."""

import os
from collections.abc import Mapping
from datetime import date
from pathlib import Path
from typing import Any

from arena.days.day_names import as_date
from arena.errors import InputError
from arena.installation import users_data_folder
from arena.lists.spelling import normalise_words
from arena.options import PuzzleSource
from arena.wording import counted, option

Puzzles = dict[date, str]
"""Each day's answer, oldest first."""

MOST_DAYS_BEHIND = 7
"""A source whose last day is older than this, when it is fetched, is not being kept up to date."""
NAME_A_NEWER_LIST = "If you have a newer list, store it with: arena puzzles --from FILE"


def stored_puzzles_path() -> Path:
    """The file in which `arena puzzles` keeps its copy of the dated answers."""
    return users_data_folder() / "puzzles.json"


def load_puzzles(source: PuzzleSource | None, encoding: str | None = None) -> Puzzles:
    """Each real day's answer, from the user's file or mapping, which is the option `puzzles`.

    If `source` is None, they come from the copy that `arena puzzles` has stored.
    """
    if source is None:
        return _read_stored_puzzles()
    if isinstance(source, Mapping):
        return _puzzles_from_mapping(source)
    if isinstance(source, str | os.PathLike):
        return read_puzzles(Path(source), encoding)
    raise InputError("puzzles= is a file, or a mapping from each date to its answer.")


def read_puzzles(path: Path, encoding: str | None = None) -> Puzzles:
    """The dated answers in a file, which may be a table, JSON or plain lines."""
    # A run without real days is spared these imports.
    from arena.days.dated_answers import parse_puzzles
    from arena.files import read_bytes

    # Only for the user's own file may a decoding error suggest the option `encoding`.
    is_users_file = path != stored_puzzles_path()
    return parse_puzzles(read_bytes(path), str(path), encoding, has_encoding_option=is_users_file)


def _read_stored_puzzles() -> Puzzles:
    """The dated answers that `arena puzzles` has stored. An error says how to fetch them."""
    path = stored_puzzles_path()
    if not path.exists():
        raise InputError(
            f"No dated answers are stored. Give a file with {option('puzzles')}, or fetch them "
            "with: arena puzzles"
        )
    try:
        return read_puzzles(path)
    except InputError as error:
        raise InputError(f"{error} To fetch it again, run: arena puzzles") from None


def _puzzles_from_mapping(answers_by_date: Mapping[Any, str]) -> Puzzles:
    """Dated answers from a caller's mapping. A day whose answer is None, "" or NaN is left out."""
    days = []
    answers = []
    for day, answer in answers_by_date.items():
        # pandas marks a gap with NaN, the one value that differs from itself.
        if answer and answer == answer:
            days.append(_checked_key(day))
            answers.append(str(answer).strip())

    if not days or len(set(days)) < len(days):
        raise InputError("puzzles= must map each date, once, to its answer.")
    return dict(sorted(zip(days, normalise_words(answers), strict=True)))


def _checked_key(key: object) -> date:
    """The date in a key of the mapping `puzzles`, or an InputError if the key is no date.

    A number is refused, since it is as likely to count a table's rows as the Times's puzzles.
    """
    day = as_date(key)
    if day is None:
        raise InputError(f'"{key}" in puzzles= is no date. Write the year first, as in 2024-01-31.')
    return day


def how_to_get_later_days(last_stored_day: date) -> str:
    """A sentence on how to get the days after the stored copy's last.

    Fetching again is no help if the source has only just been seen to end there.
    """
    fetched_on = date.fromtimestamp(stored_puzzles_path().stat().st_mtime)
    days_since_fetch = (date.today() - fetched_on).days
    was_behind = (fetched_on - last_stored_day).days > MOST_DAYS_BEHIND
    lacked_today = days_since_fetch == 0 and last_stored_day < fetched_on
    if lacked_today or (was_behind and days_since_fetch <= MOST_DAYS_BEHIND):
        return (
            f"The source had no later day when it was fetched, on {fetched_on}. {NAME_A_NEWER_LIST}"
        )
    return "Update it with: arena puzzles"


def describe_puzzles(puzzles: Puzzles) -> str:
    """Dated answers as messages sum them up: "30 days, from 2024-01-01 to 2024-01-30"."""
    return f"{counted(len(puzzles), 'day')}, from {min(puzzles)} to {max(puzzles)}"

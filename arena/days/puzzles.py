"""Loading a daily game's dated answers: from the user's file or mapping, or the stored copy."""

import os
from collections.abc import Mapping
from datetime import date, datetime
from pathlib import Path
from typing import Any

from arena.errors import InputError
from arena.installation import users_data_folder
from arena.lists.spelling import normalise_words
from arena.options import PuzzleSource
from arena.wording import counted, option

Puzzles = dict[date, str]
"""Each day's answer, oldest first."""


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
            days.append(checked_date(day, option_name="puzzles"))
            answers.append(str(answer).strip())

    if not days or len(set(days)) < len(days):
        raise InputError("puzzles= must map each date, once, to its answer.")
    return dict(sorted(zip(days, normalise_words(answers), strict=True)))


def checked_date(value: object, option_name: str) -> date:
    """The date in an option's value, which is a date, a datetime, or text such as "2024-01-31".

    Anything else raises an InputError, which names the option by `option_name`.
    """
    if isinstance(value, datetime):
        return value.date()
    if isinstance(value, date):
        return value
    try:
        return datetime.strptime(str(value).strip(), "%Y-%m-%d").date()
    except ValueError:
        raise InputError(
            f'"{value}" in {option(option_name)} is no date. '
            "Write the year first, as in 2024-01-31."
        ) from None


def describe_puzzles(puzzles: Puzzles) -> str:
    """Dated answers as messages sum them up: "30 days, from 2024-01-01 to 2024-01-30"."""
    return f"{counted(len(puzzles), 'day')}, from {min(puzzles)} to {max(puzzles)}"

"""The reader for dated answers: a daily game's history, as people keep it."""

import logging
import os
import re
from collections import Counter
from datetime import date
from pathlib import Path

from platformdirs import user_data_path

from arena.errors import InputError
from arena.files import decode, read_bytes
from arena.lists.cells import Row
from arena.lists.dates import Place, is_plain_date, read_dates, unmarked_date
from arena.lists.rows import read_table
from arena.lists.spelling import respell
from arena.messages import counted

log = logging.getLogger(__name__)

Puzzles = dict[date, str]
"""Each day's answer, oldest first."""

FOLDER_VARIABLE = "ARENA_DATA_DIR"

# Headings, the most telling first.
_ANSWER = (r"\b(answer|solution|secret)s?\b", r"\bword(s|le)?\b")
_DATE = (r"^(print.?|puzzle.?)?(date|day)$",)
_WORD = re.compile(r"[^\s,]+")
_MARKS = "():*@†‡"
_WEEKDAYS = 7


def stored_path() -> Path:
    folder = os.environ.get(FOLDER_VARIABLE) or user_data_path("wordle-arena", appauthor=False)
    return Path(folder, "puzzles.json")


def described(puzzles: Puzzles) -> str:
    return f"{counted(len(puzzles), 'day')}, from {min(puzzles)} to {max(puzzles)}"


def read_puzzles(path: Path, encoding: str | None = None) -> Puzzles:
    return parse_puzzles(read_bytes(path), path, encoding, has_option=path != stored_path())


def parse_puzzles(
    data: bytes, label: object, encoding: str | None = None, *, has_option: bool = False
) -> Puzzles:
    """The days in a file's contents. It warns of any row left out that could be one."""
    try:
        rows, dates, words = _rows_and_columns(decode(data, encoding, has_option=has_option))
        answers = _answers(rows, dates, words)
        days = read_dates([(place, rows[place][dates]) for place in answers])
        puzzles = _by_date(days, answers)
    except InputError as error:
        raise InputError(f"{label} {error}") from None
    length = len(puzzles[days[0]])
    if left := [at for at, row in rows.items() if at not in answers and _may_be_day(row, length)]:
        others = f", and {len(left) - 1:,} more" if left[1:] else ""
        text = " ".join(rows[left[0]].values()).strip()[:60]
        log.warning(f'Skipped {left[0]} of {label}, "{text}", as no whole day{others}.')
    return puzzles


def _rows_and_columns(text: str) -> tuple[dict[Place, Row], str, str]:
    """The rows by their place, the column of the dates, and that of the answers."""
    table = read_table(text, has_dates=True)
    marks = _MARKS if table.lines else ""  # in JSON, they are letters
    rows = [
        {key: unmarked_date(cell) or cell.strip(marks) for key, cell in row.items()}
        for row in table.rows
    ]
    headers = [row for row in rows if not _has_date(row)]
    dates = _date_column(rows, headers)
    words = _word_column([row for row in rows if is_plain_date(row.get(dates, ""))], headers)
    if table.lines:
        return {f"line {n}": row for n, row in zip(table.lines, rows, strict=True)}, dates, words
    # The other collections of a document are no part of its history.
    entries = [row for row in rows if words in row or (_has_date(row) and _has_text(row))]
    return {f"entry {number}": row for number, row in enumerate(entries, 1)}, dates, words


def _date_column(rows: list[Row], headers: list[Row]) -> str:
    distinct = {(key, cell) for row in rows for key, cell in row.items() if is_plain_date(cell)}
    counts = Counter(sorted(key for key, _ in distinct))
    if not counts:
        raise InputError(
            "has no dates that arena can read. Each answer needs a day, a month and a year, as in "
            "2024-01-02,crane. In a spreadsheet, format that column as dates."
        )
    most = max(counts.values())
    full = [key for key, count in counts.items() if 2 * count > most]
    return _the_column(_headed(full, headers, _DATE) or full, rows, "date")


def _word_column(dated: list[Row], headers: list[Row]) -> str:
    """Answers have one length. Text comes before numbers, and then variety, which weekdays lack."""
    merits = {}
    for key in dict.fromkeys(key for row in dated for key in row):
        cells = [cell for row in dated if _is_word(cell := row.get(key, ""))]
        is_named = bool(_headed([key], headers, _ANSWER))
        is_text = 2 * sum(map(str.isalpha, cells)) > len(cells)
        of_one_length = max(Counter(map(len, cells)).values(), default=0)
        if cells and (is_named or (is_text and 2 * of_one_length >= len(dated))):
            merits[key] = is_text, is_named or len(set(cells)) > min(_WEEKDAYS, len(cells) // 2)
    if not merits:
        raise InputError('has dates, but no column of words beside them. Head it "answer".')
    best = [key for key, merit in merits.items() if merit == max(merits.values())]
    return _the_column(_headed(best, headers, _ANSWER) or best, dated, "answer")


def _headed(keys: list[str], headers: list[Row], headings: tuple[str, ...]) -> list[str]:
    """Those of these columns that have the most telling heading that any has."""
    names = {key: {key, *(row.get(key, "") for row in headers)} for key in keys}
    found = ([key for key in keys if any(_says(h, name) for name in names[key])] for h in headings)
    return next(filter(None, found), [])


def _the_column(keys: list[str], rows: list[Row], name: str) -> str:
    first, *others = keys
    for other in others:
        if any(row.get(first) != row.get(other) and _has_date(row) for row in rows):
            raise InputError(
                f"has two columns that could hold the {name}s, {first} and {other}. Give each day "
                f'a row of its own, and head only the right column "{name}".'
            )
    return first


def _answers(rows: dict[Place, Row], dates: str, words: str) -> dict[Place, str]:
    """The answers that have a date. Any other row must be a heading, a remark or a gap."""
    pairs = {place: (row.get(dates, ""), row.get(words, "")) for place, row in rows.items()}
    whole = {at: word for at, (day, word) in pairs.items() if is_plain_date(day) and _is_word(word)}
    spelt = respell(list(whole.values()))
    [(length, _)] = Counter(map(len, spelt)).most_common(1)
    [(width, _)] = Counter(len(rows[place]) for place in whole).most_common(1)
    answers = {at: word for at, word in zip(whole, spelt, strict=True) if len(word) == length}
    passed = 0
    for place, (day, word) in pairs.items():
        passed += place in answers
        is_inside = 0 < passed < len(answers)
        if place in answers or not (is_inside or len(rows[place]) == width):
            continue
        if is_plain_date(day):
            if any(map(str.isalnum, word)):
                raise InputError(
                    f'has "{word[:40]}" in {place}, where the other answers have {length} '
                    "letters. Mend it, or leave that day out."
                )
        elif is_inside and _has_date(rows[place]):
            raise InputError(f"has other columns in {place} than in the rest. Mend that line.")
        elif len(word) == length and _is_word(word) and not _is_label(day, word):
            raise InputError(
                f'has "{day[:40]}" in {place}, where the date of "{word}" should be. '
                "Write it as in 2024-01-02."
            )
    return answers


def _by_date(days: list[date], answers: dict[Place, str]) -> Puzzles:
    places: dict[date, Place] = {}
    for day, (place, word) in zip(days, answers.items(), strict=True):
        first = places.setdefault(day, place)
        if answers[first] != word:
            raise InputError(
                f'has two answers for {day}: "{answers[first]}" in {first} and '
                f'"{word}" in {place}. Remove one.'
            )
    return {day: answers[places[day]] for day in sorted(places)}


def _has_date(row: Row) -> bool:
    return any(map(is_plain_date, row.values()))


def _has_text(row: Row) -> bool:
    return any(map(str.isalpha, row.values()))


def _says(heading: str, cell: str) -> bool:
    return bool(re.search(heading, cell.replace("_", " "), re.IGNORECASE))


def _is_word(cell: str) -> bool:
    """A cell of signs alone, such as "?", stands for no answer."""
    return bool(_WORD.fullmatch(cell)) and any(map(str.isalnum, cell)) and not is_plain_date(cell)


def _is_label(day: str, word: str) -> bool:
    """Whether these cells belong to a heading or a sum."""
    is_text = day.replace(" ", "").isalpha()
    return is_text or word.lower() == "total" or any(_says(each, word) for each in _ANSWER)


def _may_be_day(row: Row, length: int) -> bool:
    is_heading = any(_says(each, cell) for each in (*_ANSWER, *_DATE) for cell in row.values())
    return _has_date(row) or (not is_heading and length in map(len, row.values()))

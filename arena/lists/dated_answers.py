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
from arena.lists.dated_rows import Row, rows_of
from arena.lists.dates import is_plain_date, read_dates
from arena.lists.spelling import respell
from arena.messages import counted

log = logging.getLogger(__name__)

Puzzles = dict[date, str]
"""Each day's answer, oldest first."""

# Headings, the most telling first.
_ANSWER = (r"\b(answer|solution|secret)s?\b", r"\bword(s|le)?\b")
_DATE = (r"^(print.?|puzzle.?)?(date|day)$",)
_WORD = re.compile(r"[^\s,]+")
_WEEKDAYS = 7


def read_puzzles(path: Path, encoding: str | None = None) -> Puzzles:
    return parse_puzzles(read_bytes(path), path, encoding)


def parse_puzzles(data: bytes, label: object, encoding: str | None = None) -> Puzzles:
    """The days in a file's contents. It warns of any row left out that could be one."""
    try:
        rows = rows_of(decode(data, encoding, has_option=True))
        dates = _date_column(rows)
        dated = [row for row in rows if is_plain_date(row.cells.get(dates, ""))]
        words = _word_column(rows, dated)
        entries = _entries(rows, dates, words)
        puzzles = _by_date(entries, dates, words)
    except InputError as error:
        raise InputError(f"{label} {error}") from None
    used, length = {row.place for row in entries}, len(entries[0].cells[words])
    if skipped := [row for row in rows if row.place not in used and _could_be_a_day(row, length)]:
        others = f", and {len(skipped) - 1:,} more" if skipped[1:] else ""
        text = " ".join(skipped[0].cells.values()).strip()[:60]
        log.warning(f'Skipped {skipped[0].place} of {label}, "{text}", as no whole day{others}.')
    return puzzles


def described(puzzles: Puzzles) -> str:
    return f"{counted(len(puzzles), 'day')}, from {min(puzzles)} to {max(puzzles)}"


def _date_column(rows: list[Row]) -> str:
    distinct = {
        (key, cell) for row in rows for key, cell in row.cells.items() if is_plain_date(cell)
    }
    counts = Counter(key for key, _ in sorted(distinct))
    if not counts:
        raise InputError(
            "has no dates that arena can read. Each answer needs a day, a month and a year, as in "
            "2024-01-02,crane. In a spreadsheet, format that column as dates."
        )
    full = [key for key, count in counts.items() if 2 * count > max(counts.values())]
    return _the_column(full, rows, _DATE, "date")


def _word_column(rows: list[Row], dated: list[Row]) -> str:
    """Answers have one length. Text comes before numbers, and then variety, which weekdays lack."""
    merits = {}
    for key in dict.fromkeys(key for row in dated for key in row.cells):
        cells = [cell for row in dated if _is_word(cell := row.cells.get(key, ""))]
        is_named = any(_has_heading(rows, key, heading) for heading in _ANSWER)
        is_text = 2 * sum(map(str.isalpha, cells)) > len(cells)
        of_one_length = max(Counter(map(len, cells)).values(), default=0)
        if cells and (is_named or (is_text and 2 * of_one_length >= len(dated))):
            merits[key] = is_text, is_named or len(set(cells)) > min(_WEEKDAYS, len(cells) // 2)
    if not merits:
        raise InputError('has dates, but no column of words beside them. Head it "answer".')
    best = [key for key, merit in merits.items() if merit == max(merits.values())]
    return _the_column(best, rows, _ANSWER, "answer")


def _the_column(keys: list[str], rows: list[Row], headings: tuple[str, ...], name: str) -> str:
    named = ([key for key in keys if _has_heading(rows, key, each)] for each in headings)
    first, *others = next(filter(None, named), keys)
    for other in others:
        if any(row.cells.get(first) != row.cells.get(other) for row in rows if row.has_date):
            raise InputError(
                f"has two columns that could hold the {name}s, {first} and {other}. Give each day "
                f'a row of its own, and head only the right column "{name}".'
            )
    return first


def _has_heading(rows: list[Row], key: str, heading: str) -> bool:
    names = [key, *(row.cells.get(key, "") for row in rows if not row.has_date)]
    return any(_says(heading, name) for name in names)


def _says(heading: str, cell: str) -> bool:
    return bool(re.search(heading, cell.replace("_", " "), re.IGNORECASE))


def _is_word(cell: str) -> bool:
    """A cell of signs alone, such as "?", stands for no answer."""
    return bool(_WORD.fullmatch(cell)) and any(map(str.isalnum, cell)) and not is_plain_date(cell)


def _entries(rows: list[Row], dates: str, words: str) -> list[Row]:
    """The rows with a date and an answer. Any other must be a heading, a remark or a gap."""
    pairs = [(row.cells.get(dates, ""), row.cells.get(words, "")) for row in rows]
    whole = {
        n: word for n, (day, word) in enumerate(pairs) if is_plain_date(day) and _is_word(word)
    }
    answers = dict(zip(whole, respell(list(whole.values())), strict=True))
    [(length, _)] = Counter(map(len, answers.values())).most_common(1)
    [(width, _)] = Counter(len(rows[number].cells) for number in whole).most_common(1)
    sound = [number for number, word in answers.items() if len(word) == length]
    for number in sorted(set(range(len(rows))).difference(sound)):
        row, (day, word) = rows[number], pairs[number]
        is_inside = sound[0] < number < sound[-1]
        if not is_inside and len(row.cells) != width:
            continue
        if is_plain_date(day):
            if any(map(str.isalnum, word)):
                raise InputError(
                    f'has "{word[:40]}" in {row.place}, where the other answers have {length} '
                    "letters. Mend it, or leave that day out."
                )
        elif is_inside and row.has_date:
            raise InputError(f"has other columns in {row.place} than in the rest. Mend that line.")
        elif len(word) == length and _is_word(word) and not _is_label(day, word):
            raise InputError(
                f'has "{day[:40]}" in {row.place}, where the date of "{word}" should be. '
                "Write it as in 2024-01-02."
            )
    return [Row(rows[n].place, rows[n].cells | {words: answers[n]}) for n in sound]


def _is_label(day: str, word: str) -> bool:
    """Whether these cells belong to a heading or a sum."""
    is_text = day.replace(" ", "").isalpha()
    return is_text or word.lower() == "total" or any(_says(each, word) for each in _ANSWER)


def _could_be_a_day(row: Row, length: int) -> bool:
    cells = row.cells.values()
    is_heading = any(_says(heading, cell) for heading in (*_ANSWER, *_DATE) for cell in cells)
    return row.has_date or (not is_heading and any(len(cell) == length for cell in cells))


def _by_date(entries: list[Row], dates: str, words: str) -> Puzzles:
    days = read_dates([(row.place, row.cells[dates]) for row in entries])
    found: dict[date, Row] = {}
    for day, row in zip(days, entries, strict=True):
        first = found.setdefault(day, row)
        if first.cells[words] != row.cells[words]:
            raise InputError(
                f'has two answers for {day}: "{first.cells[words]}" in {first.place} and '
                f'"{row.cells[words]}" in {row.place}. Remove one.'
            )
    return {day: found[day].cells[words] for day in sorted(found)}


FOLDER_VARIABLE = "ARENA_DATA_DIR"


def stored_path() -> Path:
    folder = os.environ.get(FOLDER_VARIABLE) or user_data_path("wordle-arena", appauthor=False)
    return Path(folder, "puzzles.json")

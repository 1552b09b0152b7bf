"""The reader for dated answers: a daily game's history, as people keep it."""

import logging
import re
from collections import Counter
from collections.abc import Collection
from datetime import date
from pathlib import Path
from statistics import mode

from arena.errors import InputError
from arena.files import decode, read_bytes
from arena.installation import users_data_folder
from arena.lists.cells import Kind, Row, count_filled, kind_of
from arena.lists.columns import columns_of, likeliest
from arena.lists.dates import Place, is_plain_date, read_dates
from arena.lists.rows import read_table
from arena.lists.spelling import respell
from arena.wording import counted

log = logging.getLogger(__name__)

Puzzles = dict[date, str]
"""Each day's answer, oldest first."""


_ANSWER, _WORD = r"\b(answer|solution|secret)s?\b", r"\bword(s|le)?\b"
_DATE = r"^(print.?|puzzle.?)?(date|day)$"
_HEADING = f"{_ANSWER}|{_WORD}|{_DATE}"
_MARKS = "():*@†‡"


def stored_path() -> Path:
    return users_data_folder() / "puzzles.json"


def described(puzzles: Puzzles) -> str:
    return f"{counted(len(puzzles), 'day')}, from {min(puzzles)} to {max(puzzles)}"


def read_puzzles(path: Path, encoding: str | None = None) -> Puzzles:
    return parse_puzzles(read_bytes(path), path, encoding, has_option=path != stored_path())


def parse_puzzles(
    data: bytes, label: object, encoding: str | None = None, *, has_option: bool = False
) -> Puzzles:
    """The days in a file's contents. It warns of any row left out that could be one."""
    try:
        table = read_table(decode(data, encoding, has_option=has_option), has_dates=True)
        marks = "" if table.is_json else _MARKS  # in JSON, they are letters
        rows = {at: {k: c.strip(marks) for k, c in row.items()} for at, row in table.rows.items()}
        dates, words = _pick_columns(list(rows.values()))
        answers = _answers(rows, dates, words, label)
        return _by_date(read_dates({place: rows[place][dates] for place in answers}), answers)
    except InputError as error:
        raise InputError(f"{label} {error}") from None


def _pick_columns(rows: list[Row]) -> tuple[str, str]:
    """The column of the dates, and that of the answers."""
    if not (columns := columns_of(list(filter(_has_date, rows)))):
        raise InputError(
            "has no dates that arena can read. Each answer needs a day, a month and a year, as in "
            "2024-01-02,crane. In a spreadsheet, format that column as dates."
        )
    headers = columns_of([row for row in rows if count_filled(row) > 1 and not _has_date(row)])
    names = {key: {key, *headers.get(key, ())} for key in columns}

    def headed(keys: Collection[str], heading: str) -> list[str]:
        return [key for key in keys if any(_says(heading, name) for name in names[key])]

    def sole(keys: list[str], name: str) -> str:
        if others := [key for key in keys if columns[key] != columns[keys[0]]]:
            raise InputError(
                f"has two columns that could hold the {name}s, {keys[0]} and {others[0]}. Give "
                f'each day a row of its own, and head only the right column "{name}".'
            )
        return keys[0]

    counts = {key: len(set(filter(is_plain_date, cells))) for key, cells in columns.items()}
    full = [key for key, count in counts.items() if 2 * count > max(counts.values())]
    dates = sole(headed(full, _DATE) or full, "date")

    words = {key: found for key in columns if (found := list(filter(_is_word, columns[key])))}
    texts = [key for key, cells in words.items() if _are_like_words(cells, len(columns[dates]))]
    best = (
        headed(words, "^(answer|solution|secret)$")
        or headed(texts, _ANSWER)
        or headed(texts, _WORD)
        or likeliest({key: words[key] for key in texts})
        or headed(words, f"{_ANSWER}|{_WORD}")  # numbers are answers only if a heading says so
    )
    if not best:
        raise InputError('has dates, but no column of words beside them. Head it "answer".')
    return dates, sole(best, "answer")


def _answers(rows: dict[Place, Row], dates: str, words: str, label: object) -> dict[Place, str]:
    """The answers that have a date. Any other row must be a heading, a remark or a gap."""
    pairs = {place: (row.get(dates, ""), row.get(words, "")) for place, row in rows.items()}
    whole = {at: word for at, (day, word) in pairs.items() if is_plain_date(day) and _is_word(word)}
    if not whole:
        raise InputError("has its dates and its answers apart. Give each day a row of its own.")
    spelt = respell(list(whole.values()))
    length, width = mode(map(len, spelt)), mode(len(rows[place]) for place in whole)
    answers = {at: word for at, word in zip(whole, spelt, strict=True) if len(word) == length}
    passed, left = 0, []
    for place, (day, word) in pairs.items():
        if place in answers:
            passed += 1
            continue
        row, is_inside = rows[place], 0 < passed < len(answers)
        is_like_a_day = is_inside or len(row) == width
        is_heading = any(_says(_HEADING, cell) for cell in row.values())
        if is_like_a_day and is_plain_date(day) and any(map(str.isalnum, word)):
            raise InputError(
                f'has "{word[:40]}" in {place}, where the other answers have {length} '
                "letters. Mend it, or leave that day out."
            )
        if is_inside and _has_date(row) and not is_plain_date(day):
            raise InputError(f"has other columns in {place} than in the rest. Mend that line.")
        is_label = is_heading or day.replace(" ", "").isalpha() or word.lower() == "total"
        if is_like_a_day and len(word) == length and _is_word(word) and not is_label:
            raise InputError(
                f'has "{day[:40]}" in {place}, where the date of "{word}" should be. '
                "Write it as in 2024-01-02."
            )
        if _has_date(row) or (
            (day or word) and not is_heading and length in map(len, row.values())
        ):
            left.append(place)
    if left:
        others = f", and {len(left) - 1:,} more" if left[1:] else ""
        text = " ".join(rows[left[0]].values()).strip()[:60]
        log.warning(f'Skipped {left[0]} of {label}, "{text}", as no whole day{others}.')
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


def _says(heading: str, cell: str) -> bool:
    return bool(re.search(heading, cell.replace("_", " "), re.IGNORECASE))


def _is_word(cell: str) -> bool:
    """A cell of signs alone, such as "?", stands for no answer."""
    return not re.search(r"[\s,]", cell) and any(map(str.isalnum, cell)) and not is_plain_date(cell)


def _are_like_words(cells: list[str], days: int) -> bool:
    """Whether most days have text of one length in this column."""
    lengths = Counter(len(cell) for cell in cells if kind_of(cell) is Kind.LETTERS)
    return 2 * max(lengths.values(), default=0) >= days

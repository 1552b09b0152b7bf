"""Finding the dates and the answers in a daily game's history, however its keeper laid it out.

These files all hold the same day:

    2024-01-12,crane
    #937 (January 12, 2024): CRANE
    {"results": [{"date": "2024-01-12", "number": 937, "word": "crane"}]}

Below `parse_puzzles`, an error's message is the rest of a sentence that begins with a file's name.
"""

import logging
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from statistics import mode

from arena.days.date_order import read_dates
from arena.errors import InputError
from arena.files import decode_text
from arena.lists.cells import CellKind, Columns, Place, TableRow, columns_of, count_filled, kind_of
from arena.lists.columns import most_wordlike_columns
from arena.lists.dates import WEEKDAY, count_plain_dates, is_plain_date
from arena.lists.sheet import Sheet, read_sheet
from arena.lists.spelling import normalise_words
from arena.wording import some_of

log = logging.getLogger(__name__)

# Patterns for a column's heading or JSON key. `_is_heading_like` ignores case and underscores.
_EXACT_ANSWER_HEADING = r"^(answer|solution|secret)$"  # "Answer", with nothing else
_ANSWER_HEADING = r"\b(answer|solution|secret)s?\b"  # "Past answers"
_WORD_HEADING = r"\bword(s|le)?\b"  # "Word of the day", "Wordle"
_DATE_HEADING = r"^(print.?|puzzle.?)?(date|day)$"  # "Date", "Puzzle day", "print_date"
_ANY_HEADING = f"{_ANSWER_HEADING}|{_WORD_HEADING}|{_DATE_HEADING}"

_LABEL = re.compile(f"wordle|puzzle|day|answer|solution|{WEEKDAY}", re.IGNORECASE)

# What a text file may put around a cell, as in "(2024-01-12):", "**CRANE**" or the footnoted
# "crane†". In JSON, these characters count as letters.
_DECORATION = "():*@†‡"
# What no word can hold: white space or a comma, as in the remark "no puzzle".
_WORD_BREAK = re.compile(r"[\s,]")
# A puzzle's number, perhaps with a letter that tells two answers of one day apart: "#284b".
_MARKED_NUMBER = re.compile(r"#?(?P<number>\d[\d,]*) ?(?P<letter>[a-z]?)")


@dataclass(frozen=True)
class _Layout:
    """Which columns of a file hold the dates and the answers, by their number or JSON key."""

    date_column: str
    answer_column: str

    def date_in(self, row: TableRow) -> str:
        """The text that a file's row has in the dates' column, date or not; "" if it has none."""
        return row.get(self.date_column, "")

    def answer_in(self, row: TableRow) -> str:
        """The text that a file's row has in the answers' column; "" if it has none."""
        return row.get(self.answer_column, "")


def parse_puzzles(
    data: bytes, name: str, encoding: str | None = None, *, has_encoding_option: bool = False
) -> dict[date, str]:
    """Each day's answer in the contents of a file, oldest first. Messages call the file `name`.

    A skipped row that could be a day gets a warning. `has_encoding_option` says that the user can
    set this file's encoding, which the message for a file that cannot be decoded then suggests.
    """
    try:
        text = decode_text(data, encoding, has_option=has_encoding_option)
        rows = _undecorated_rows(read_sheet(text, has_dates=True))
        _require_one_day_if_one_row(list(rows.values()))
        layout = _find_layout(list(rows.values()))
        answers = _dated_answers(rows, layout)
        if skipped := _check_other_rows(rows, layout, answers):
            _warn_of_skipped_rows(skipped, rows, name)
        days = read_dates({place: layout.date_in(rows[place]) for place in answers})
        return _answers_by_date(days, answers, rows, name)
    except InputError as error:
        raise InputError(f"{name} {error}") from None


def _undecorated_rows(sheet: Sheet) -> dict[Place, TableRow]:
    """A sheet's rows, less the brackets, stars and footnote signs around a text file's cells.

    So "**CRANE**" becomes "CRANE". In JSON such signs are no decoration, and are kept.
    """
    if sheet.is_json:
        return sheet.rows
    return {
        place: {key: cell.strip(_DECORATION) for key, cell in row.items()}
        for place, row in sheet.rows.items()
    }


def _find_layout(rows: list[TableRow]) -> _Layout:
    """Work out which column of a file holds the dates, and which the answers.

    Only rows with a date count as data. The others may hold the columns' headings.
    """
    columns = columns_of([row for row in rows if _has_date(row)])
    if not columns:
        raise InputError(
            "has no dates that arena can read. Each answer needs a day, a month and a year, as in "
            "2024-01-02,crane. In a spreadsheet, format that column as dates."
        )

    # A row of one cell is a title, such as "Wordle answers", and heads no column.
    header_rows = [row for row in rows if count_filled(row) > 1 and not _has_date(row)]
    header_cells = columns_of(header_rows)
    # A column's own key may be its heading, as it is in JSON.
    headings = {key: [key, *header_cells.get(key, [])] for key in columns}

    date_column = _find_date_column(columns, headings)
    answer_column = _find_answer_column(columns, headings, day_count=len(columns[date_column]))
    return _Layout(date_column, answer_column)


def _require_one_day_if_one_row(rows: list[TableRow]) -> None:
    """Refuse a file of one row with several dates, as one day could get another's answer."""
    if len(rows) == 1 and all(key.isdecimal() for key in rows[0]):  # JSON's keys tell dates apart
        line = " ".join(rows[0].values())
        if count_plain_dates(line) > 1:
            raise InputError("has several dates on its only line. Give each day a line of its own.")


def _find_date_column(columns: Columns, headings: Columns) -> str:
    """The number or JSON key of the column that holds the puzzles' dates.

    `headings` has each column's possible names. A column with few different dates is passed over:
    it may say when the file was last updated. Among the others, one that is headed "date" or the
    like is preferred.
    """
    date_counts = {
        key: len({cell for cell in cells if is_plain_date(cell)}) for key, cells in columns.items()
    }
    most_dates = max(date_counts.values())
    keys = [key for key, count in date_counts.items() if count > most_dates / 2]
    headed_keys = _columns_headed(keys, headings, _DATE_HEADING)
    return _sole_column(headed_keys or keys, columns, "date")


def _find_answer_column(columns: Columns, headings: Columns, day_count: int) -> str:
    """The number or JSON key of the column that holds the answers, in a file of `day_count` days.

    `headings` has each column's possible names. A table may have other words too, such as a first
    guess or an editor's name. So a heading counts for more than how the cells look.
    """
    words = {}  # each column's cells that are a single word or number
    for key, cells in columns.items():
        if possible_answers := [cell for cell in cells if _could_be_answer(cell)]:
            words[key] = possible_answers
    # With few days, a label as in "Wordle 937" is as varied as the answers, so it is known by name.
    unlabelled = {key: cells for key, cells in words.items() if not all(map(_is_label, cells))}
    if any(_are_like_answers(cells, day_count) for cells in unlabelled.values()):
        words = unlabelled
    # The columns that have a word of letters, all of one length, for at least half the days.
    lettered = {key: cells for key, cells in words.items() if _are_like_answers(cells, day_count)}

    # The surest sign comes first: a heading that is just "Answer" or the like, then one such as
    # "Past answers", then one such as "Word of the day", and then the look of the cells.
    keys = (
        _columns_headed(words, headings, _EXACT_ANSWER_HEADING)
        or _columns_headed(lettered, headings, _ANSWER_HEADING)
        or _columns_headed(lettered, headings, _WORD_HEADING)
        or most_wordlike_columns(lettered)
        # Numbers are answers only if a heading says so.
        or _columns_headed(words, headings, f"{_ANSWER_HEADING}|{_WORD_HEADING}")
    )
    if not keys:
        raise InputError('has dates, but no column of words beside them. Head it "answer".')
    return _sole_column(keys, columns, "answer")


def _columns_headed(keys: Iterable[str], headings: Columns, pattern: str) -> list[str]:
    """Pick, out of the columns named in `keys`, those with a heading that matches `pattern`.

    A key is a column's number or JSON key, and `headings` has the possible names under each.
    """
    return [key for key in keys if any(_is_heading_like(name, pattern) for name in headings[key])]


def _sole_column(keys: list[str], columns: Columns, content: str) -> str:
    """The one column that holds a file's dates or answers, out of the likely ones named in `keys`.

    Columns with the very same cells count as one. If there is a real choice, this raises an
    InputError, in which `content` says what was looked for: "date" or "answer".
    """
    first = keys[0]
    for other in keys[1:]:
        if columns[other] != columns[first]:
            raise InputError(
                f"has two columns that could hold the {content}s, {first} and {other}. Give "
                f'each day a row of its own, and head only the right column "{content}".'
            )
    return first


def _dated_answers(rows: dict[Place, TableRow], layout: _Layout) -> dict[Place, str]:
    """The normalised answer of each row that is a whole day, by the row's place in its file.

    A whole day has a date and a word of the commonest length, in the columns that `layout` names.
    """
    places = [place for place, row in rows.items() if _has_date_and_word(row, layout)]
    if not places:
        raise InputError("has its dates and its answers apart. Give each day a row of its own.")

    words = normalise_words([layout.answer_in(rows[place]) for place in places])
    length = mode(len(word) for word in words)
    return {place: word for place, word in zip(places, words, strict=True) if len(word) == length}


def _check_other_rows(
    rows: dict[Place, TableRow], layout: _Layout, answers: dict[Place, str]
) -> list[Place]:
    """Check a file's rows that are not in `answers`, so that no day is dropped unnoticed.

    Each should be a heading, a remark or a gap. Raises InputError for a row that is surely a day
    with a mistake in it. Returns the places of the rows that only might be days, for a warning.
    """
    answer_length = len(next(iter(answers.values())))
    # The commonest number of cells in a day's row.
    usual_width = mode(len(row) for row in rows.values() if _has_date_and_word(row, layout))

    doubtful = []
    answers_above = 0
    for place, row in rows.items():
        if place in answers:
            answers_above += 1
            continue
        is_between_days = 0 < answers_above < len(answers)
        if is_between_days and _has_date(row) and not is_plain_date(layout.date_in(row)):
            # The row has a date, but not in the dates' column.
            raise InputError(f"has other columns in {place} than in the rest. Mend that line.")
        # Above or below the days, a row of another width is taken for a title or a remark.
        if is_between_days or len(row) == usual_width:
            _require_no_damaged_day(row, place, layout, answer_length)
        if _might_be_day(row, layout, answer_length):
            doubtful.append(place)
    return doubtful


def _require_no_damaged_day(
    row: TableRow, place: Place, layout: _Layout, answer_length: int
) -> None:
    """Raise InputError if a row that gave no dated answer has half of one, and so is a mistake.

    That is a date beside a word of the wrong length, as in "2024-01-04,toa", or a good word beside
    no date, as in "########,crane". `layout` names the two columns, and `place` is like "line 3".
    """
    day = layout.date_in(row)
    word = layout.answer_in(row)
    # A date beside one word of the right length would have given an answer, so this is not one.
    if is_plain_date(day) and _has_letter_or_digit(word):
        raise InputError(
            f'has "{word[:40]}" in {place}, where the other answers have {answer_length} '
            "letters. Mend it, or leave that day out."
        )

    # Rows such as "Today,stole" and "365,Total" have a word of five letters too.
    is_label = _has_heading(row) or day.replace(" ", "").isalpha() or word.lower() == "total"
    if len(word) == answer_length and _could_be_answer(word) and not is_label:
        raise InputError(
            f'has "{day[:40]}" in {place}, where the date of "{word}" should be. '
            "Write it as in 2024-01-02."
        )


def _might_be_day(row: TableRow, layout: _Layout, answer_length: int) -> bool:
    """Whether a skipped row of a file may have been meant as a day, so that it deserves a warning.

    It may if it has a date. So may one with a cell as long as an answer, unless it is a header or
    has nothing in the columns of the dates and the answers.
    """
    if _has_date(row):
        return True
    is_blank = not layout.date_in(row) and not layout.answer_in(row)
    if is_blank or _has_heading(row):
        return False
    return any(len(cell) == answer_length for cell in row.values())


def _warn_of_skipped_rows(places: list[Place], rows: dict[Place, TableRow], name: str) -> None:
    """Warn that the rows at `places` in the file `name` gave no day with both a date and an answer.

    The warning quotes the start of the first, and counts the rest.
    """
    first = places[0]
    text = " ".join(rows[first].values()).strip()[:60]
    others = f", and {len(places) - 1:,} more" if len(places) > 1 else ""
    log.warning(f'Skipped {first} of {name}, "{text}", as no whole day{others}.')


def _answers_by_date(
    days: list[date], answers: dict[Place, str], rows: dict[Place, TableRow], name: str
) -> dict[date, str]:
    """Pair the dates of the file called `name` with its answers, oldest first.

    `answers` has each word by its place, such as "line 3", and `days` their dates in that order. A
    date may recur with the same answer, or with one that is marked as replacing the other.
    """
    places_by_day = defaultdict(list)
    for day, place in zip(days, answers, strict=True):
        places_by_day[day].append(place)

    puzzles = {}
    replaced_days = []
    for day, places in sorted(places_by_day.items()):
        first = places[0]
        rivals = [place for place in places if answers[place] != answers[first]]
        if not rivals:
            puzzles[day] = answers[first]
            continue

        replacement = _place_of_replacement({place: rows[place] for place in places})
        if replacement is None:
            raise InputError(
                f'has two answers for {day}: "{answers[first]}" in {first} and '
                f'"{answers[rivals[0]]}" in {rivals[0]}. Remove one.'
            )
        puzzles[day] = answers[replacement]
        replaced_days.append(f"{day} ({replacement})")

    if replaced_days:
        log.warning(
            f"{name} has two answers for {some_of(replaced_days)}. The one whose number has the "
            'later letter, such as "b", is used.'
        )
    return puzzles


def _place_of_replacement(rows_of_day: dict[Place, TableRow]) -> Place | None:
    """Which of one day's rows has the answer that replaced the others; None if nothing shows it.

    When the Times swapped a day's word, public histories kept both, numbered as "284a" and "284b".
    """
    for key in next(iter(rows_of_day.values())):
        numbers = set()
        letters = {}
        for place, row in rows_of_day.items():
            if marked := _MARKED_NUMBER.fullmatch(row.get(key, "").lower()):
                numbers.add(marked["number"])
                letters[place] = marked["letter"] or "a"  # "284" came before "284b"

        is_one_puzzle = len(numbers) == 1
        has_a_letter_for_each_row = len(set(letters.values())) == len(rows_of_day)
        if is_one_puzzle and has_a_letter_for_each_row:
            return max(letters, key=lambda place: letters[place])
    return None


def _has_date(row: TableRow) -> bool:
    """Whether any cell of a file's row is a date, in the spelling that all are given when read."""
    return any(map(is_plain_date, row.values()))


def _has_date_and_word(row: TableRow, layout: _Layout) -> bool:
    """Whether the row has a date in the dates' column, and a word in the answers' column."""
    return is_plain_date(layout.date_in(row)) and _could_be_answer(layout.answer_in(row))


def _has_heading(row: TableRow) -> bool:
    """Whether any cell of a file's row is a column's heading, such as "Date" or "Answer"."""
    return any(_is_heading_like(cell, _ANY_HEADING) for cell in row.values())


def _is_heading_like(cell: str, pattern: str) -> bool:
    """Whether a cell or JSON key matches a heading's pattern, in any case and with _ as a space."""
    return bool(re.search(pattern, cell.replace("_", " "), re.IGNORECASE))


def _is_label(cell: str) -> bool:
    """Whether a cell is what people write beside a day's answer, such as "Wordle" or "Friday"."""
    return bool(_LABEL.fullmatch(cell))


def _could_be_answer(cell: str) -> bool:
    """Whether a cell is one word or number. Signs alone, such as "?", stand for no answer."""
    return not _WORD_BREAK.search(cell) and _has_letter_or_digit(cell) and not is_plain_date(cell)


def _has_letter_or_digit(cell: str) -> bool:
    """Whether a cell holds more than a blank or a placeholder such as "?" or "-"."""
    return any(map(str.isalnum, cell))


def _are_like_answers(cells: list[str], day_count: int) -> bool:
    """Whether a column could hold the answers of a file that has `day_count` days.

    It could if it has words of letters, all of one length, for at least half of the days.
    """
    lengths = Counter(len(cell) for cell in cells if kind_of(cell) is CellKind.LETTERS)
    return max(lengths.values(), default=0) >= day_count / 2

"""Choosing the cells of a file that hold its words, where it has counts, dates or remarks too."""

from collections import Counter
from statistics import mode
from typing import NamedTuple

from arena.errors import InputError
from arena.lists.cells import (
    CellKind,
    Columns,
    TableRow,
    are_row_numbers,
    columns_of,
    count_filled,
    is_figure,
    is_usual_heading,
    kind_of,
)
from arena.lists.json_data import gives_name
from arena.lists.json_rows import KEYS_COLUMN
from arena.lists.sheet import Sheet
from arena.lists.title_rows import count_title_rows, is_plainly_a_title, stands_above_sorted_words
from arena.lists.total_rows import words_without_totals
from arena.wording import option

EVERY_COLUMN = "all"
"""The value of the option `column` that takes the words of all the columns."""

_TITLE_ROW = "title or header row"  # why such a row is skipped, as the user is told
_HEADINGS_OF_STATISTICS = {
    *("count", "freq", "frequency", "id", "index", "probability", "rank", "score", "share"),
    *("total", "weight"),
}
_MOST_COLUMNS_SHOWN = 8
# A column counts as being of one length if this share of it is, so that a few strays do no harm.
_ONE_LENGTH_SHARE = 0.9
# With more columns of words than this, a file is one list that is wrapped into lines.
_MOST_COLUMNS_OF_SEPARATE_LISTS = 3


def pick_word_cells(sheet: Sheet, column: str | None, notes: list[str]) -> list[str]:
    """The cells of a file that hold its words, without its titles, totals or other columns.

    `column` is the user's choice: a number, a heading, "all", or None to have it guessed. Sentences
    that tell the user about the pick are appended to `notes`, and the rows that are left out are
    counted in `sheet.skipped`.
    """
    rows = list(sheet.rows.values())
    title_count = 0
    if sheet.is_json:  # it has no title rows, since its keys name the columns
        if column == EVERY_COLUMN:
            rows = _without_labels_of_lists(rows)
    elif _is_list_on_one_line(rows):
        sheet.skipped[_TITLE_ROW] = len(rows) - 1
        return [cell for cell in rows[-1].values() if cell]
    else:
        title_count = count_title_rows(rows)
        if not title_count and (
            _begins_with_heading(rows, column) or stands_above_sorted_words(rows)
        ):
            title_count = 1
        sheet.skipped[_TITLE_ROW] = title_count

    header = rows[title_count - 1] if title_count else {}  # the row just above the words
    rows = rows[title_count:]
    columns = columns_of(rows)
    # A column's key is its number or JSON key, which also names it if it has no heading.
    headings = {key: header.get(key) or key for key in columns}

    # One option serves all of a run's files, so a file with a single column may ignore it. But if
    # the file has something else of that name, the user does not mean that single column.
    has_a_choice = len(columns) > 1 or (column is not None and gives_name(sheet.code, column))
    if not (columns and has_a_choice) or column == EVERY_COLUMN:
        keys = list(columns)
    elif column is not None:
        keys = [_column_named(column, headings)]
    else:
        keys = _guess_word_columns(rows, headings, notes, is_json=sheet.is_json)
    if len(keys) != 1:  # totals and doubtful headings are looked for only in a single column
        return [cell for key in keys for cell in columns[key]]

    [key] = keys
    if column is None:
        _require_no_statistic(key, headings, columns[key])
    words = words_without_totals(rows, key, sheet.skipped, notes)
    if title_count:
        _note_if_heading_could_be_word(header.get(key, ""), words[0], notes)
    elif not sheet.is_json and is_usual_heading(words[0]):
        # The first cell, such as "words", was kept as a word, but may be meant as a heading.
        remedy = option("column", words[0])
        notes.append(f'"{words[0]}" counts as a word. If it is a heading, add {remedy}.')
    return words


def _without_labels_of_lists(rows: list[TableRow]) -> list[TableRow]:
    """The rows of a JSON file, less those that hold only the key of a list.

    In {"north": ["amber"], "south": ["blitz"]}, the keys label the lists and are no words.
    If the file has nothing else, its keys are kept.
    """
    other_rows = []
    for row in rows:
        # An object's keys stand in a column whose name ends in KEYS_COLUMN.
        is_label = len(row) == 1 and next(iter(row)).endswith(KEYS_COLUMN)
        if not is_label:
            other_rows.append(row)
    return other_rows or rows


def _is_list_on_one_line(rows: list[TableRow]) -> bool:
    """Whether all of a file's words are in its last row, which has at most a title above it."""
    if len(rows) == 2:
        title, row = rows
        has_title = count_filled(title) == 1 and is_plainly_a_title(title["1"])
        return has_title and count_filled(row) > 1 and not _is_one_word_with_figures(row)
    return len(rows) == 1 and not _is_one_word_with_figures(rows[0])


def _begins_with_heading(rows: list[TableRow], column: str | None) -> bool:
    """Whether a table's first row has the heading that the user gave as the option `column`."""
    if column is None or column == EVERY_COLUMN or column.isdecimal() or len(rows) < 2:
        return False
    return column.lower() in [cell.lower() for cell in rows[0].values()]


def _is_one_word_with_figures(row: TableRow) -> bool:
    """Whether a file's only row is one word with its count or date, as "amber,12" is.

    If not, it is taken for a whole list on one line. A cell of symbols could be another word.
    """
    kinds = [kind_of(cell) for cell in row.values()]
    return kinds.count(CellKind.LETTERS) == 1 and CellKind.SYMBOLS not in kinds


def _require_no_statistic(key: str, headings: dict[str, str], cells: list[str]) -> None:
    """Refuse to guess that a column of counts holds the words, as when the real ones are missing.

    Digits can be letters, so only the column's heading shows that they are not.
    """
    if headings[key].lower() in _HEADINGS_OF_STATISTICS and all(map(is_figure, cells)):
        label = _describe_columns([key], headings)
        raise InputError(
            f"has no column of words. If the figures in column {label} are the words, "
            f"add {option('column', key)}."
        )


def _note_if_heading_could_be_word(heading: str, first_word: str, notes: list[str]) -> None:
    """Warn if a cell that was skipped as a list's heading could be a word, as "token" could.

    `first_word` shows how long the words are. `notes` collects sentences for the user.
    """
    if heading.isalpha() and len(heading) == len(first_word) and not is_usual_heading(heading):
        notes.append(
            f'"{heading}" counts as a heading. If it is a word, put a header row above it.'
        )


def _column_named(name: str, headings: dict[str, str]) -> str:
    """The key of the column that the user has named by its number, JSON key or heading.

    `headings` has each column's heading by its key. The last part of a dotted key will do, so
    "keys" finds "words.keys". Named lists and JSON keys can also be counted, from 1.
    """
    wanted = name.lower()
    for key, heading in headings.items():
        if wanted in (key.lower(), heading.lower()):
            return key
    for key in headings:
        if key.lower().endswith(f".{wanted}"):
            return key
    for number, key in enumerate(headings, 1):
        if wanted == str(number) and not key.isdecimal():
            return key
    all_columns = _describe_columns(list(headings), headings)
    raise InputError(f'has no column "{name}". It has {all_columns}.')


def _guess_word_columns(
    rows: list[TableRow], headings: dict[str, str], notes: list[str], *, is_json: bool
) -> list[str]:
    """Guess which columns hold the words, when a file has several and the user named none.

    Returns their keys, which are numbers or JSON keys: one, or all if the file is one list wrapped
    into lines. A sentence that tells the user of the choice is appended to `notes`. Raises
    InputError if several columns are equally likely.
    """
    columns = columns_of(rows)
    best = most_wordlike_columns(columns)
    headed = [key for key in columns if _is_headed_as_words(headings[key], columns[key])]
    if not headed and mode(map(kind_of, columns[best[0]])) <= CellKind.DIGITS:
        # Every column looks like figures, so only a heading can show which of them are words.
        headed = [key for key in columns if _is_headed_as_figures(headings[key], columns[key])]
    # A lone column with a heading such as "word" beats those that only look like words. But a
    # list's name settles no tie: {"answers": [...], "allowed": [...]} has two lists of words.
    are_separate_lists = is_json and all(len(row) == 1 for row in rows)
    if len(headed) == 1 and (len(best) == 1 or not are_separate_lists):
        best = headed

    best_columns = _describe_columns(best, headings)
    if len(best) == 1:
        notes.append(f"The words are in column {best_columns}; {option('column')} picks another.")
        return best
    if not is_json and _is_one_wrapped_list(columns):
        notes.append("Every cell is a word.")
        return list(columns)
    raise InputError(
        f"has several columns that could be the words: {best_columns}. "
        f"Pick one with {option('column', best[0])}, "
        f"or take them all with {option('column', EVERY_COLUMN)}."
    )


def _is_headed_as_words(heading: str, cells: list[str]) -> bool:
    """Whether a column has a heading such as "word", and cells that could indeed be words.

    Most cells must be distinct single words. The first is also taken as a sample, and must not be
    a phrase, a date or an amount such as "1,200". Plain digits pass, since a word may be "10007".
    """
    return (
        is_usual_heading(heading)
        and _is_varied(cells)
        and kind_of(cells[0]) is not CellKind.FIGURE_OR_PHRASE
    )


def _is_headed_as_figures(heading: str, cells: list[str]) -> bool:
    """Whether a column of figures, such as "007" or "12/3-1", is headed as a list of words.

    Under "Wordle" stand the puzzles' numbers, and under "guesses" perhaps scores, which recur.
    """
    return (
        is_usual_heading(heading) and heading.lower() != "wordle" and len(set(cells)) == len(cells)
    )


def _is_one_wrapped_list(columns: Columns) -> bool:
    """Whether a table is really one list of words that runs on from line to line.

    Its cells are all of one length and kind, such as five letters. To tell it from a few separate
    lists side by side, it must also have many columns, or a line that is shorter than the rest.
    """
    is_wide = len(columns) > _MOST_COLUMNS_OF_SEPARATE_LISTS
    has_short_line = len({len(cells) for cells in columns.values()}) > 1
    if not (is_wide or has_short_line):
        return False
    shapes = {(len(cell), kind_of(cell)) for cells in columns.values() for cell in cells}
    return len(shapes) == 1


def _describe_columns(keys: list[str], headings: dict[str, str]) -> str:
    """Columns as a message lists them, each with its heading if it has one: '1, 2 ("Word")'.

    A key is a column's number or JSON key. In `headings`, a column with no heading has its key.
    """
    labels = []
    for key in keys[:_MOST_COLUMNS_SHOWN]:
        labels.append(key if headings[key] == key else f'{key} ("{headings[key]}")')
    listing = ", ".join(labels)
    return f"{listing} and more" if len(keys) > _MOST_COLUMNS_SHOWN else listing


class _Wordlikeness(NamedTuple):
    """How much a column looks like words. An earlier field outweighs all the later ones."""

    is_varied: bool
    commonest_kind: CellKind
    is_of_one_length: bool


def most_wordlike_columns(columns: Columns) -> list[str]:
    """The numbers or JSON keys of the columns that look most like a word list; several if they tie.

    Varied cells count most, then cells of letters, and then cells of one length.
    """
    scores = {
        key: _Wordlikeness(_is_varied(cells), mode(map(kind_of, cells)), _is_of_one_length(cells))
        for key, cells in columns.items()
    }
    best_score = max(scores.values(), default=None)
    return [key for key, score in scores.items() if score == best_score]


def _is_varied(cells: list[str]) -> bool:
    """Whether most of a column's cells are single words that all differ, as a word list's are.

    That rules out remarks, labels that recur such as "yes" and "no", and the numbers of the rows.
    """
    single_words = [cell for cell in cells if len(cell.split()) == 1]
    return len(set(single_words)) > len(cells) / 2 and not are_row_numbers(single_words)


def _is_of_one_length(cells: list[str]) -> bool:
    """Whether nearly all of a column's cells have the same length, as a game's words do."""
    lengths = Counter(map(len, cells))
    return max(lengths.values()) >= _ONE_LENGTH_SHARE * len(cells)

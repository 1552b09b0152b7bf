"""Finding the titles and the header at the top of a list, so that they are not taken for words.

This file has three such rows: a title, a subtitle and a header.

    Club night
    Spring term
    word,count
    amber,5
    crown,2

A heading can look just like a word, so each row is judged by how it differs from those below it.
"""

import re

from arena.lists.cells import (
    TableRow,
    columns_of,
    count_filled,
    is_capitalised_alone,
    is_figure,
    is_usual_heading,
    kind_of,
)

_MOST_TITLE_ROWS = 10
_ROWS_COMPARED = 100  # how many rows from further down a possible title is compared with
_FEWEST_TO_SHOW_AN_ORDER = 20  # words

# The start of what could name a column of figures, such as "count" or "#". In "amber,unknown",
# the second cell is a missing figure and no name.
_COLUMN_NAME = re.compile(
    r"""
    (?! (na|nan|nil|none|null|unknown|missing|tbd) $ )  # not a way to write "not known"
    [^\W\d]{2}                                          # two letters, which "N/A" lacks
    | [#№] $                                            # or a number sign alone
    """,
    re.VERBOSE | re.IGNORECASE,
)
_LATIN_LETTER = re.compile("[a-zA-Z\u00df-\u00f6\u00f8-\u024f]")  # with or without an accent


def count_title_rows(rows: list[TableRow]) -> int:
    """How many rows at the top of a file are titles or a header, and hold no word of the list.

    If more rows stand out than could be titles, the file is just irregular, and the count is 0.
    """
    is_below_header = False
    for index, row in enumerate(rows[: _MOST_TITLE_ROWS + 1]):
        rows_below = rows[index + 1 : index + 2 * _ROWS_COMPARED]
        if not rows_below:
            return index  # the last row is never a title
        if index and _follows_heading(row, rows[index - 1]):
            return index
        # The nearer rows may be titles too, so only the farther half is compared.
        body = rows_below[len(rows_below) // 2 :]
        if not _is_title_or_header(row, body, is_below_header=is_below_header):
            return index

        # A header fills every column of the table, which a title does not.
        is_below_header = len(row) > 1 and all(row.values()) and len(row) >= len(body[-1])
    return 0


def _follows_heading(row: TableRow, row_above: TableRow) -> bool:
    """Whether a row is the first word of a single column, straight below a heading like "word".

    Such a cell is no title, however odd it looks: the user is to be told if it is a faulty word.
    """
    if len(row) != 1 or len(row_above) != 1:
        return False
    [cell] = row.values()
    [cell_above] = row_above.values()
    return is_usual_heading(cell_above) and not (is_plainly_a_title(cell) or is_figure(cell))


def stands_above_sorted_words(rows: list[TableRow]) -> bool:
    """Whether a list's first row is a heading such as "words", going by the order of the rest.

    "words" may be a word too. But above many words in alphabetical order, it is out of place.
    """
    if len(rows) <= _FEWEST_TO_SHOW_AN_ORDER or len(rows[0]) != 1:
        return False
    [heading] = rows[0].values()
    if not is_usual_heading(heading):
        return False
    words = [row.get("1", "").lower() for row in rows[1:]]
    return heading.lower() > words[0] and words == sorted(words)


def _is_title_or_header(row: TableRow, body: list[TableRow], *, is_below_header: bool) -> bool:
    """Whether a row near the top of a word list's file is a title or a header, and holds no word.

    It is judged by how it stands out from `body`, some rows from further down. Straight after a
    header, a row is most likely the first word, so it must stand out more.
    """
    columns = columns_of(body)
    cells_over_columns = [
        (cell, columns[key]) for key, cell in row.items() if cell and key in columns
    ]
    # Whether it has a name such as "count" above a column of numbers.
    names_figures = any(_names_figures(cell, below) for cell, below in cells_over_columns)

    # First, look for a cell that matches its column, which suggests an ordinary row of the list.
    if is_below_header:
        for cell, below in cells_over_columns:
            has_figure_in_place = is_figure(cell) and is_figure(below[0])
            if has_figure_in_place or _is_like_a_word_below(cell, below):
                return False
    else:
        for cell, below in cells_over_columns:
            is_heading_in_header = len(row) > 1 and is_usual_heading(cell)  # as in "words,date"
            if _is_like_a_word_below(cell, below) and not is_heading_in_header:
                return names_figures  # "token,count" is a header, but "token,12" is not

    if names_figures or any(_is_heading(cell, below) for cell, below in cells_over_columns):
        return True

    # A title fills one cell of a table's row, or spills out of the table.
    widths = [count_filled(other) for other in body]
    return len(body) > 1 and not min(widths) <= count_filled(row) <= max(widths)


def _names_figures(cell: str, cells_below: list[str]) -> bool:
    """Whether a cell is a heading, such as "count", above a column of over two thirds numbers."""
    if not _COLUMN_NAME.match(cell):
        return False
    figures = [other for other in cells_below if is_figure(other)]
    return 3 * len(figures) > 2 * len(cells_below)


def _is_like_a_word_below(cell: str, cells_below: list[str]) -> bool:
    """Whether a cell is a word of the same length, case and script as some word below it.

    If so, it is probably a word of the list, and no heading.
    """
    if not cell.isalpha():
        return False
    return any(
        other.isalpha()
        and len(other) == len(cell)
        and other.islower() == cell.islower()
        and other.isupper() == cell.isupper()
        and _has_latin_letter(other) == _has_latin_letter(cell)
        for other in cells_below
    )


def _is_heading(cell: str, cells_below: list[str]) -> bool:
    """Whether a cell atop a word list differs from the column below it as a heading would."""
    if _is_phrase_or_label(cell):
        # A cell like "My words" or "Answers:" is a heading if most cells below are unlike that.
        phrases_below = [other for other in cells_below if _is_phrase_or_label(other)]
        return len(phrases_below) < len(cells_below) / 2

    has_other_length = all(len(other) != len(cell) for other in cells_below)
    is_capitalised = is_capitalised_alone(cell, cells_below)
    if is_usual_heading(cell):
        # "words" is a fine five-letter word, so the name alone is not enough.
        return has_other_length or is_capitalised or _is_written_otherwise(cell, cells_below)

    # Another length alone is not enough, since a dictionary has words of every length.
    if not has_other_length:
        return False
    # It must also differ in case or in what it is made of, as letters above digits do.
    return is_capitalised or kind_of(cell) not in map(kind_of, cells_below)


def _is_written_otherwise(heading: str, cells_below: list[str]) -> bool:
    """Whether a heading such as "words" is in another case or script than all the cells below."""
    if heading.islower() and all(other.isupper() for other in cells_below):
        return True
    if heading.isupper() and not any(other.isupper() for other in cells_below):
        return True
    return not any(map(_has_latin_letter, cells_below))


def _has_latin_letter(cell: str) -> bool:
    """Whether a cell is in the Latin script, as the usual headings are."""
    return bool(_LATIN_LETTER.search(cell))


def is_plainly_a_title(cell: str) -> bool:
    """Whether a cell that has a line to itself is a title, as "words" or "My list" would be."""
    return is_usual_heading(cell) or _is_phrase_or_label(cell)


def _is_phrase_or_label(cell: str) -> bool:
    """Whether a cell reads like a list's title, as "My favourite words" and "Answers:" do."""
    return " " in cell or cell.endswith(":")

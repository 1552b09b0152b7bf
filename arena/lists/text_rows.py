"""Splitting the lines of a text file into cells: finding its separator, and taking off quotes.

Almost any character can be a letter in some game, so nothing is taken for a separator, a quote or
a mark unless the file as a whole bears that out.
"""

import csv
import re
from collections import Counter
from typing import NamedTuple

from arena.lists.cells import is_usual_heading
from arena.lists.title_rows import is_plainly_a_title

_SEPARATORS = ("\t", ";", ",", "|", ":", " ")  # of two that do equally well, the earlier is taken
# These can be letters too, as in the word "a|b". They separate cells only beside real words.
_DOUBTFUL_SEPARATORS = ("|", ":")
_SHORTEST_REAL_WORD = 3
# What shows that a cell should have been split further: white space, a comma or a semicolon.
_LEFTOVER_SEPARATOR = re.compile(r"[\s,;]")
# The separator is chosen on a sample of the lines, each cut short, so that a big file is quick.
_LINES_SAMPLED = 200
_CHARACTERS_SAMPLED = 2000
_CELLS_COMPARED = 20  # few enough that none of them is cut short

_QUOTE_PAIRS = {'""', "''", "``", "“”", "‘’", "„“", "«»"}

# A line of a dictionary that writes marks straight after its words.
_DICTIONARY_LINE = re.compile(
    r"""
    [^\W\d_]+           # a word of letters, alone or followed by:
    (?: /\w+            # Hunspell's flags, as in apple/MS
      | [*+][\d,]*      # the Stanford GraphBase's mark and counts, as in aback*2,2,3
      | [ ][\d,]+       # or its counts alone, as in abaca 1,2
    )?
    """,
    re.VERBOSE,
)
_MARK = re.compile(r"[/*+]")  # the sign with which those marks begin
_WORD_BEFORE_MARK = re.compile(r"\w{3}[/*+]")  # as in "apple/", but not the equation "a+b"
# Where the word of a line ends: in a Hunspell file, whose words may hold spaces; and in any other.
_END_OF_HUNSPELL_WORD = re.compile(r"[/\t]")
_END_OF_MARKED_WORD = re.compile(r"[/*+ ]")


class _SeparatorScore(NamedTuple):
    """How well a separator splits a file's lines. The first field outweighs the second."""

    thirds_with_a_word: int
    """The share of the lines in which it sets a word free, in thirds: from 0 to 3."""
    tie_break: int
    """At least 1 for a separator that the file may be using."""


_NO_SEPARATOR = _SeparatorScore(0, 0)


def split_lines(lines: list[str], suffix: str, skipped: Counter[str]) -> list[list[str]]:
    """The cells of each line of a text file, whose name ends in `suffix`.

    A spelling dictionary, with lines such as "apple/MS", gives only its words. `skipped` counts
    what else it has, by reason, to tell the user.
    """
    return _dictionary_cells(lines, suffix, skipped) or _table_cells(lines)


def _dictionary_cells(lines: list[str], suffix: str, skipped: Counter[str]) -> list[list[str]]:
    """A row for each word of a spelling dictionary such as Hunspell's; [] for any other file.

    Its lines have marks after the words, as in "apple/MS", and the first may count the words. Both
    are dropped, and counted in `skipped` for the user. `suffix` is the end of the file's name.
    """
    word_lines = [line.strip() for line in lines]
    has_count = bool(word_lines) and word_lines[0].isdigit()  # a Hunspell file begins so
    if has_count:
        word_lines = word_lines[1:]

    is_named_as_hunspell = has_count and suffix == ".dic"
    if not (is_named_as_hunspell or _are_marked_words(word_lines)):
        return []

    if has_count:
        skipped["count of entries"] += 1
    skipped["mark after a word"] += len([line for line in word_lines if _MARK.search(line)])
    # A Hunspell word ends at "/" or a tab, and may hold spaces. Others end at any mark or space.
    end_of_word = _END_OF_HUNSPELL_WORD if has_count else _END_OF_MARKED_WORD
    words = [end_of_word.split(line)[0].strip() for line in word_lines]
    return [[word] for word in words]


def _are_marked_words(lines: list[str]) -> bool:
    """Whether a file's lines are a dictionary's: each is a word, and some have marks to be cut off.

    Examples of such marks are "apple/MS" and "aback*2,2,3".
    """
    # If the lines are all of one length, the signs are letters of the words.
    lengths_differ = len(set(map(len, lines))) > 1
    return (
        lengths_differ
        and all(_DICTIONARY_LINE.fullmatch(line) for line in lines)
        and any(_WORD_BEFORE_MARK.search(line) for line in lines)
    )


def _table_cells(lines: list[str]) -> list[list[str]]:
    """The unquoted cells of each line, split by the separator that suits the file, if any does."""
    if len(lines) == 2 and is_plainly_a_title(_unquoted(lines[0].strip())):
        # A title may have no separator, and must not outvote the only other line.
        [title, line] = lines
        if _best_separator([line]) != _best_separator([title]):
            return [[_unquoted(title.strip())], *_table_cells([line])]

    separator = _best_separator(lines)
    if separator is None:
        # Each line is one cell, but may end as an item in source code does: 'amber',
        return _without_quotes([[line.strip().strip(",;").strip()] for line in lines])

    if len(lines) == 1:
        # Quotes are judged column by column, so a list on one line is turned into a column.
        column = [[cell] for cell in _split_line(lines[0], separator)]
        return [[cell for [cell] in _without_quotes(column)]]

    return _without_quotes([_split_line(line, separator) for line in lines])


def _best_separator(lines: list[str]) -> str | None:
    """The character, such as a comma or a tab, that best splits a file's lines into cells.

    The best one leaves a word in a cell of its own on the most lines. None if each line is one
    cell.
    """
    if not lines:
        return None
    step = len(lines) // _LINES_SAMPLED + 1
    sample = [line[:_CHARACTERS_SAMPLED] for line in lines[::step]]
    scores = {separator: _score_separator(separator, sample) for separator in _SEPARATORS}
    best = max(scores, key=lambda separator: scores[separator])
    return None if scores[best] == _NO_SEPARATOR else best


def _score_separator(separator: str, lines: list[str]) -> _SeparatorScore:
    """A score for how likely a file with these lines is to use this separator. Higher is likelier.

    It is the share of lines in which a word gets a cell of its own, in thirds, and then a
    tie-break. A separator must be in most of the lines to score at all.
    """
    # In some games "|" or ":" is a letter, as in "a|b". So these two count as separators only if
    # most lines then have a word of several letters, or the first line leaves no doubt.
    is_doubtful = separator in _DOUBTFUL_SEPARATORS and not _plainly_separates(separator, lines[0])
    shortest_word = _SHORTEST_REAL_WORD if is_doubtful else 1

    lines_with_separator = 0
    lines_with_word = 0
    lines_fully_split = 0
    for line in lines:
        cells = [_unquoted(cell) for cell in _split_line(line, separator)]
        if separator in line or (separator == " " and "\xa0" in line):  # a no-break space
            lines_with_separator += 1
        if any(cell.isalpha() and len(cell) >= shortest_word for cell in cells):
            lines_with_word += 1
        if not any(_LEFTOVER_SEPARATOR.search(cell) for cell in cells):
            lines_fully_split += 1

    half = len(lines) / 2
    if lines_with_separator <= half or (is_doubtful and lines_with_word <= half):
        return _NO_SEPARATOR
    if not lines_with_word:
        # The words are numbers or equations, as in "8*9=72,4", so go by what is left unsplit.
        return _SeparatorScore(0, tie_break=1 + lines_fully_split)  # the 1 beats no separator
    # The share is rounded, so that a title cannot change which separator splits a short table.
    share_with_word = min(1, lines_with_word / lines_with_separator)
    return _SeparatorScore(round(3 * share_with_word), tie_break=1)


def _plainly_separates(separator: str, line: str) -> bool:
    """Whether a file's first line shows that a sign such as "|" is a separator, and no letter.

    It does if it is a header, as "id|word" is, or a row of words of one length, as "1+2=3|2+2=4".
    """
    cells = _split_line(line, separator)
    if len(cells) < 2:
        return False
    if any(map(is_usual_heading, cells)):
        return True
    lengths = {len(cell) for cell in cells[:_CELLS_COMPARED]}
    return len(lengths) == 1 and min(lengths) >= _SHORTEST_REAL_WORD


def _split_line(line: str, separator: str) -> list[str]:
    """The cells of one line, read as CSV with this separator. A space means any white space."""
    if separator == " ":
        return [cell.strip(",;") for cell in line.split()]  # as in "amber, blitz"
    try:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except csv.Error:  # a cell is over the csv module's limit on size
        cells = [line]
    return [cell.strip() for cell in cells]


def _without_quotes(rows: list[list[str]]) -> list[list[str]]:
    """The cells less the quotes around them, except where the quotes are letters.

    An apostrophe is a letter in the Klingon word 'aSa'. So a cell keeps its quotes if, with them,
    it is as long as the unquoted words that fill most of its column.
    """
    if all(cell == _unquoted(cell) for row in rows for cell in row):
        return rows

    column_sizes = Counter(column for row in rows for column in range(len(row)))
    unquoted_counts = Counter(
        (column, len(cell))
        for row in rows
        for column, cell in enumerate(row)
        if cell == _unquoted(cell)
    )

    def read_cell(cell: str, column: int) -> str:
        """The cell without its quotes, unless they seem to be letters of the word.

        They do if, with them, it is as long as the unquoted cells that fill most of its column.
        """
        has_usual_length = unquoted_counts[column, len(cell)] > column_sizes[column] / 2
        return cell if has_usual_length else _unquoted(cell)

    return [[read_cell(cell, column) for column, cell in enumerate(row)] for row in rows]


def _unquoted(cell: str) -> str:
    """A cell less the pair of quotes around it, if it has one."""
    if cell.startswith('="'):  # ="02347" tells a spreadsheet to keep the leading zero
        cell = cell[1:]
    if len(cell) > 1 and cell[0] + cell[-1] in _QUOTE_PAIRS:
        return cell[1:-1].strip()
    return cell

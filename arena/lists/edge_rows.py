"""The rows of a table that are no entries: titles and a header above them, and their total."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from arena.lists.cells import is_figure, is_missing, is_usual_heading, kind_of

_TITLE_ROWS = 10
_TOTALS = {"total", "totals", "sum", "summe", "gesamt", "somme", "suma", "totale", "toplam"}
_ROUNDING = 0.005

Row = Sequence[str]


def count_title_rows(columns: list[list[str]]) -> int:
    """How many rows stand above the first entry."""
    rows = list(zip(*(column[: _TITLE_ROWS + 200] for column in columns), strict=True))
    is_below_header = False
    for number, row in enumerate(rows[: min(_TITLE_ROWS, len(rows) - 1)]):
        below = rows[number + 1 :]
        is_header = len(row) > 1 and any(map(is_usual_heading, row))
        # Under a header, a word that is like the others makes an entry, whatever is beside it.
        if is_below_header and not is_header and _has_a_like_word(row, below):
            return number
        if not _is_title(row, below):
            return number
        is_below_header |= is_header or (len(row) > 1 and all(row))
    return min(_TITLE_ROWS, max(len(rows) - 1, 0))


def possible_totals(words: list[str]) -> Iterator[int]:
    """The places of the first and the last of a column's words, if they could label a total."""
    filled = [place for place, word in enumerate(words) if word]
    for place in (filled[0], filled[-1]) if len(filled) > 2 else ():
        others = (words[other] for other in filled if other != place)
        stands_out = place == filled[-1] and _is_capitalised_alone(words[place], others)
        if stands_out or words[place].lower().rstrip(":") in _TOTALS:
            yield place


def is_sum_of_the_rest(column: list[str], place: int) -> bool:
    """Whether this cell is the sum of its column's others, with either decimal mark."""
    for decimal_mark in ".,":
        amounts = [_amount(cell, decimal_mark) for cell in column]
        total = amounts.pop(place)
        is_whole = all(amount.is_integer() for amount in amounts)
        if total and math.isclose(total, sum(amounts), rel_tol=0 if is_whole else _ROUNDING):
            return True
    return False


def _amount(cell: str, decimal_mark: str) -> float:
    digits = re.sub(f"[^0-9{decimal_mark}]", "", cell).replace(",", ".")
    return float(digits) if is_figure(cell) and re.fullmatch(r"\d+\.?\d*", digits) else 0.0


def _is_title(row: Row, below: Sequence[Row]) -> bool:
    """Whether a row stands out from those below it as words never do."""
    if not any(cell and not is_figure(cell) for cell in row) and len(row) > 1:
        return not any(row) or any(cell.isalpha() for cell in below[-1])
    has_a_like_word = _has_a_like_word(row, below)
    for place, cell in enumerate(row):
        under = [other[place] for other in below[len(below) // 2 :] if other[place]]
        if not cell or not under or (has_a_like_word and is_missing(cell)):
            continue
        if 3 * sum(map(is_figure, under)) > 2 * len(under) and re.match(r"[^\W\d]{2}|[#№]$", cell):
            return True
        if (place == 0 or len(row) > 1) and _is_heading(cell, under):
            return True
    if has_a_like_word:
        return False
    # A title fills one cell of a table's row, or spills out of the table.
    widths = Counter(sum(map(bool, other)) for other in below)
    usual, rows_like_it = widths.most_common(1)[0]
    return sum(map(bool, row)) != usual and rows_like_it > max(2, 0.8 * len(below))


def _has_a_like_word(row: Row, below: Sequence[Row]) -> bool:
    """Whether it has a word of the same length and case as a later row. The last may be a total."""
    return any(any(map(_is_alike, row, other)) for other in (below[len(below) // 2], below[-1]))


def _is_alike(cell: str, other: str) -> bool:
    same_case = (cell.islower(), cell.isupper()) == (other.islower(), other.isupper())
    return cell.isalpha() and len(cell) == len(other) and same_case


def _is_heading(cell: str, under: list[str]) -> bool:
    if " " in cell or cell.endswith(":"):
        return 2 * sum(" " in other or other.endswith(":") for other in under) < len(under)
    other_length = all(len(other) != len(cell) for other in under)
    other_case = _is_capitalised_alone(cell, under)
    if is_usual_heading(cell):
        # "words" is a fine five-letter word, so a name alone is not enough.
        return other_length or other_case or (cell.islower() and all(map(str.isupper, under)))
    return other_length and (other_case or kind_of(cell) not in set(map(kind_of, under)))


def _is_capitalised_alone(cell: str, others: Iterable[str]) -> bool:
    return cell.istitle() and not any(map(str.istitle, others))

"""Leaving out the row that sums a table's counts, whose label can look just like a word.

In a file with the lines "amber,5", "crown,2" and "total,7", the last holds no word of the list.
But "total" is a word too, so a row is left out only if its figure really is the sum.
"""

import math
import re
from collections import Counter

from arena.lists.cells import TableRow, are_row_numbers, columns_of, is_capitalised_alone, is_figure

# "Total" in English, German, French, Spanish, Italian and Turkish.
_TOTAL_LABELS = {"total", "totals", "sum", "summe", "gesamt", "somme", "suma", "totale", "toplam"}
# A table's fractions are rounded, so their sum may miss its total by this share.
_ROUNDING_TOLERANCE = 0.005
# A number that float() can read, such as "36" or "3.61".
_PLAIN_NUMBER = re.compile(r"\d+\.?\d*")
_FIRST = 0
_LAST = -1


def words_without_totals(
    rows: list[TableRow], word_column: str, skipped: Counter[str], notes: list[str]
) -> list[str]:
    """The cells in a table's `word_column`, less the label of a first or last row of totals.

    Such a row is counted in `skipped`. One that looks like a total but does not add up keeps its
    word, and a warning for the user is appended to `notes`.
    """
    word_rows = [row for row in rows if row.get(word_column)]
    words = [row[word_column] for row in word_rows]
    if len(words) <= 2:
        return words  # a total needs at least two rows to sum

    for end in (_FIRST, _LAST):
        row = word_rows[end]
        word = words[end]
        has_total_label = word.lower().rstrip(":") in _TOTAL_LABELS
        # A capital shows a total in any language, as with the Polish "Razem".
        stands_out_at_bottom = end == _LAST and is_capitalised_alone(word, words[:-1])
        if not (has_total_label or stands_out_at_bottom):
            continue

        amounts = _amounts_in(row, rows)
        if not amounts:
            continue
        if _sums_other_rows(row, amounts, rows):
            skipped[f'sum of the other rows, labelled "{word[:40]}"'] += 1
            del words[end]
        elif " " not in word:  # a phrase is skipped later in any case
            notes.append(
                f'"{word[:40]}" counts as a word, as its row is not the sum of the others. '
                "Delete that row if it is a total."
            )
    return words


def _amounts_in(row: TableRow, all_rows: list[TableRow]) -> TableRow:
    """The figures in a table's row that could be sums. Its own number is none: 1 + 2 is also 3."""
    columns = columns_of(all_rows)
    return {
        key: cell
        for key, cell in row.items()
        if is_figure(cell) and not are_row_numbers(columns[key])
    }


def _sums_other_rows(row: TableRow, amounts: TableRow, all_rows: list[TableRow]) -> bool:
    """Whether a table's row is a total: one of its `amounts` sums the rest of that column."""
    other_columns = columns_of([other for other in all_rows if other is not row])
    return any(_is_sum(cell, other_columns.get(key, [])) for key, cell in amounts.items())


def _is_sum(total_cell: str, other_cells: list[str]) -> bool:
    """Whether a cell's number is the sum of the others, with either "." or "," as the decimal mark.

    Fractions may have been rounded, so their sum need only be close. A total of 0 never counts.
    """
    for decimal_mark in ".,":
        total = _amount_in(total_cell, decimal_mark)
        amounts = [_amount_in(cell, decimal_mark) for cell in other_cells]
        are_whole = all(amount.is_integer() for amount in amounts)
        tolerance = 0 if are_whole else _ROUNDING_TOLERANCE
        if total and math.isclose(total, sum(amounts), rel_tol=tolerance):
            return True
    return False


def _amount_in(cell: str, decimal_mark: str) -> float:
    """The number in a cell such as "$1,200.50", going by its digits and decimal mark; or else 0.

    `decimal_mark` is "." or ",". Every other sign is ignored, even a minus.
    """
    digits_and_mark = re.sub(f"[^0-9{decimal_mark}]", "", cell)
    number = digits_and_mark.replace(",", ".")
    return float(number) if _PLAIN_NUMBER.fullmatch(number) else 0.0

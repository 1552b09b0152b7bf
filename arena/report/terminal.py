"""The leaderboard as a terminal shows it."""

from collections.abc import Sequence

from arena.report.board import Board
from arena.report.text_layout import (
    TERMINAL_WIDTH,
    display_width,
    message_lines,
    plain_table,
    wrap,
    wrap_command,
)
from arena.wording import printable

# The indexes of the table's first two columns.
_RANK = 0
_NAME = 1

_LEAST_ROOM_FOR_NAMES = 10


def as_table(board: Board) -> str:
    """A leaderboard as plain text: headline, table, faults, remarks, footnotes and commands."""
    lines = [*wrap(printable(board.headline)), "", *_table_lines(board)]

    for fault in board.faults.values():
        lines.append("")
        lines += message_lines(fault.message, fault.hint)

    if remarks := board.remarks:
        lines.append("")
        for remark in remarks:
            lines += message_lines(remark.text, remark.hint)

    lines.append("")
    for footnote in board.footnotes:
        lines += wrap(printable(footnote))
    for command in board.commands:
        lines += wrap_command(f"Reproduce: {command}")
    return "\n".join(lines)


def _table_lines(board: Board) -> list[str]:
    """The lines of a board's table, with a chart of each entrant's scores if there is room."""
    # The counts of forfeits and of refused guesses each have a column only if some entrant has any.
    # Together they leave no room for a chart.
    is_crowded = "forfeits" in board.headings and "refused" in board.headings
    table = board.text_table(has_chart=board.has_games and not is_crowded)
    return _fit_to_terminal(table.headings, table.rows, table.alignments)


def _fit_to_terminal(
    headings: list[str], rows: Sequence[list[str]], alignments: Sequence[str]
) -> list[str]:
    """Lay out a leaderboard's table within the terminal's width.

    The names get the room that the other columns leave. A name that is too long for that is not
    cut: it goes on a line of its own with its rank, above its figures.
    """
    columns = zip(headings, *rows, strict=True)
    widths = [max(display_width(cell) for cell in column) for column in columns]
    gap_count = len(headings) - 1
    room_taken = sum(widths) - widths[_NAME] + gap_count
    room_for_names = max(TERMINAL_WIDTH - room_taken, _LEAST_ROOM_FOR_NAMES)

    def has_long_name(cells: list[str]) -> bool:
        """Whether a table row's name is too wide for its column, and needs a line of its own."""
        return display_width(cells[_NAME]) > room_for_names

    table_rows = []
    for cells in rows:
        figures = cells[_NAME + 1 :]
        table_rows.append(["", "", *figures] if has_long_name(cells) else cells)

    # Columns are one space apart, or two if the names leave room for that.
    name_width = max(display_width(cells[_NAME]) for cells in [headings, *table_rows])
    gap = 2 if name_width + gap_count <= room_for_names else 1
    header, rule, *body = plain_table(headings, table_rows, alignments, gap).split("\n")

    lines = [header, rule]
    for cells, line in zip(rows, body, strict=True):
        if has_long_name(cells):
            rank = cells[_RANK].rjust(widths[_RANK]) + " " * gap
            lines += wrap(rank + cells[_NAME], indent=" " * len(rank))
        lines.append(line)
    return lines

"""The leaderboard as a terminal shows it."""

from arena.report.board import Board
from arena.report.text_layout import WIDTH, continued, message_lines, table, width, wrap
from arena.wording import printable

_NARROWEST_NAME = 10


def as_table(board: Board) -> str:
    lines = [*wrap(printable(board.headline)), "", *_standings(board)]
    for fault in board.faults.values():
        lines += ["", *message_lines(fault.message, fault.hint)]
    if remarks := board.remarks:
        lines += ["", *(line for each in remarks for line in message_lines(each.text, each.hint))]
    lines += ["", *(line for note in board.notes for line in wrap(printable(note)))]
    for command in board.commands:
        lines += continued(f"Reproduce: {command}")
    return "\n".join(lines)


def _standings(board: Board) -> list[str]:
    headings, alignment = list(board.headings), list(board.alignment)
    rows = [list(board.cells(row).values()) for row in board.rows]
    if not {"forfeits", "refused"} <= set(headings):  # with both, there is no room for the bars
        headings, alignment = [*headings, board.bars_heading], [*alignment, "left"]
        rows = [[*cells, board.bars(row)] for cells, row in zip(rows, board.rows, strict=True)]
    rank_width, _, *widths = (
        max(map(width, column)) for column in zip(headings, *rows, strict=True)
    )
    gaps = len(headings) - 1
    room = max(WIDTH - rank_width - sum(widths) - gaps, _NARROWEST_NAME)
    # A name that is too long for its column gets a line of its own, whole, above its figures.
    long_names = {n: row[:2] for n, row in enumerate(rows) if width(row[1]) > room}
    shown = [["", "", *row[2:]] if n in long_names else row for n, row in enumerate(rows)]
    gap = 2 if max(width(row[1]) for row in [headings, *shown]) + gaps <= room else 1
    head, rule, *body = table(headings, shown, alignment, gap).split("\n")
    lines = [head, rule]
    for number, line in enumerate(body):
        if number in long_names:
            rank, name = long_names[number]
            lines += wrap(f"{rank:>{rank_width}}{' ' * gap}{name}", " " * (rank_width + gap))
        lines.append(line)
    return lines

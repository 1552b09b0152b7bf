"""The leaderboard in Markdown, alone or inside another file."""

import re

from tabulate import tabulate

from arena.errors import InputError
from arena.report.board import Board
from arena.wording import printable

START, END = "<!-- arena:start -->", "<!-- arena:end -->"
_ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}


def as_markdown(board: Board) -> str:
    rows = [[*map(_escape, board.cells(row).values()), board.bars(row)] for row in board.rows]
    parts = [
        f"**{_escape(board.headline)}**",
        tabulate(
            rows,
            [*board.headings, board.bars_heading],
            tablefmt="pipe",
            disable_numparse=True,
            colalign=[*board.alignment, "left"] if rows else None,
        ),
        *(
            f"{row['status'].capitalize()}: {_escape(' '.join(row['error'].splitlines()))}"
            for row in board.rows
            if row["error"]
        ),
        # A row's name comes first in these, and must not be taken for a heading or a list.
        *(f"Note: {_escape(remark)}" for remark in board.remark_lines),
        "\n".join(map(_escape, board.notes)),
    ]
    if board.commands:
        parts.append("\n".join(["```sh", *board.commands, "```"]))
    return "\n\n".join(parts)


def between_markers(document: bytes, table: str, label: object) -> bytes:
    """The document with `table` between its markers. Every other byte stays as it was."""
    starts, ends = (
        list(re.finditer(rb"(?m)^(?:\xef\xbb\xbf)?%b[ \t]*(\r?\n|\Z)" % marker.encode(), document))
        for marker in (START, END)
    )
    if len(starts) != 1 or len(ends) != 1 or starts[0].end() > ends[0].start():
        raise InputError(
            f"{label} does not mark one place for the table. "
            f"Give it one line {START} and, below that, one line {END}"
        )
    inside = f"\n{table}\n\n".encode().replace(b"\n", starts[0][1])
    return document[: starts[0].end()] + inside + document[ends[0].start() :]


def _escape(text: str) -> str:
    return re.sub(
        r"[\\`*_\[\]<>&|~$]",
        lambda found: _ENTITIES.get(found[0], f"\\{found[0]}"),
        printable(text),
    )

"""Every form of the leaderboard, by name."""

import json

from arena.report.board import Board
from arena.report.latex import as_latex
from arena.report.markdown import as_markdown
from arena.report.page import as_page
from arena.report.spreadsheet import as_csv
from arena.report.terminal import as_table


def render(board: Board, form: str) -> str:
    renderers = {
        "table": as_table,
        "markdown": as_markdown,
        "csv": as_csv,
        "json": lambda board: json.dumps(board.as_data(), indent=2),
        "latex": as_latex,
        "html": as_page,
    }
    return renderers[form](board).removesuffix("\n") + "\n"

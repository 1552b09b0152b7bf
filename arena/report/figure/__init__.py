"""The leaderboard as a figure for a paper or a README. It needs matplotlib.

drawing.py   the figure's parts, from the title down: begin at `draw`
shares.py    what the bars show, and their colours
sheet.py     the blank figure, on which text is measured and placed, and which saves it
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from arena.errors import ArenaError
from arena.report.board import Board

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def draw_board(board: Board) -> Figure:
    """A leaderboard as a matplotlib figure, or an error that names the extra to install."""
    try:
        import matplotlib  # noqa: F401
    except ImportError:
        raise ArenaError(
            "A figure needs matplotlib, from the extra plots. In arena's checkout: "
            'pip install -e ".[plots]"'
        ) from None

    from arena.report.figure.drawing import draw

    return draw(board)

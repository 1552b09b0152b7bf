"""CSV whose text stays text when a spreadsheet opens it."""

import csv
import io
import re
from collections.abc import Iterable

from arena.plugins.option_values import spell
from arena.report.board import Board
from arena.results.data import Round
from arena.results.standings import KEYS

_DATE = re.compile(r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\W*\d", re.IGNORECASE)


def as_csv(board: Board) -> str:
    keys = [key for key in KEYS if key not in ("distribution", "options")]
    wins = [f"won_in_{guesses}" for guesses in range(1, board.rules.max_guesses + 1)]
    rows = (
        [
            *map(row.get, keys),
            *(row["distribution"] or [None] * (len(wins) + 1))[:-1],
            ":".join(f"{key}={spell(value)}" for key, value in row["options"].items()),
        ]
        for row in board.rows
    )
    return _write([[*keys, *wins, "options"], *rows])


def games_as_csv(rounds: Iterable[Round]) -> str:
    rows = (
        [number, game.secret, str(game.solved).lower(), " ".join(game.guesses)]
        for number, played in enumerate(rounds, 1)
        for game in played.games
    )
    return _write([["round", "secret", "solved", "guesses"], *rows])


def _write(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_as_text, row) for row in rows)
    # Without a byte-order mark, Excel takes UTF-8 for the local code page.
    return "\ufeff" * (not text.getvalue().isascii()) + text.getvalue()


def _as_text(cell: object) -> object:
    """Put an apostrophe before text that could be taken for a formula, a number or a date."""
    if not isinstance(cell, str) or not cell:
        return cell
    text = cell.replace("\r\n", "\n").replace("\r", "\n")
    return text if text[0].isalpha() and not _DATE.match(text) else f"'{text}"

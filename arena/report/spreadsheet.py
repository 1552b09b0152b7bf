"""CSV whose text stays text when a spreadsheet opens it."""

import csv
import io
import re
from collections.abc import Iterable

from arena.report.board import Board
from arena.tournament.record import Record
from arena.tournament.standings import KEYS

_DATE = re.compile(r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\W*\d", re.IGNORECASE)


def as_csv(board: Board) -> str:
    keys = [key for key in KEYS if key != "distribution"]
    wins = [f"won_in_{guesses}" for guesses in range(1, board.terms.max_guesses + 1)]
    rows = (
        [*map(row.get, keys), *(row["distribution"] or [None] * (len(wins) + 1))[:-1]]
        for row in board.rows
    )
    return _write([keys + wins, *rows])


def games_as_csv(record: Record, name: str) -> str:
    rows = (
        [number, secret, str(guesses[-1] == secret).lower(), " ".join(guesses)]
        for number in range(1, len(record.entry(name).rounds) + 1)
        for secret, guesses in record.games(name, number).items()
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

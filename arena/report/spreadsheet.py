"""CSV whose text stays text when a spreadsheet opens it."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from arena.plugins.option_values import spell
from arena.report.board import Board
from arena.results.data import Round
from arena.results.standings import KEYS

_DATE = re.compile(r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\W*\d", re.IGNORECASE)


def as_csv(board: Board) -> str:
    # The columns keep their places from release to release, so later keys follow the wins.
    first, later = KEYS[: KEYS.index("options")], KEYS[KEYS.index("options") :]
    keys = [key for key in first if key != "distribution"]
    wins = [f"won_in_{guesses}" for guesses in range(1, board.rules.max_guesses + 1)]
    rows = (
        [
            *map(row.get, keys),
            *(row["distribution"] or [None] * (len(wins) + 1))[:-1],
            *(_in_one_cell(row[key]) for key in later),
        ]
        for row in board.rows
    )
    return _write([[*keys, *wins, *later], *rows])


def games_as_csv(rounds: Sequence[Round]) -> str:
    """The last two columns are there only if the entrant has something to put in them."""
    rows: list[list[object]] = [["round", "secret", "solved", "guesses", "forfeit", "refused"]]
    rows += (
        [
            number,
            game.secret,
            spell(game.solved),
            " ".join(game.guesses),
            game.forfeit,
            game.refused,
        ]
        for number, played in enumerate(rounds, 1)
        for game in played.games
    )
    has_faults = any(played.forfeited or played.refused for played in rounds)
    return _write(row if has_faults else row[:-2] for row in rows)


def _in_one_cell(value: object) -> object:
    if isinstance(value, dict):
        return ":".join(f"{key}={spell(each)}" for key, each in value.items())
    return spell(value) if isinstance(value, bool) else value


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

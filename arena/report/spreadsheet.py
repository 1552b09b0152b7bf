"""CSV whose text stays text when a spreadsheet opens it."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from datetime import date

from arena.plugins.strategy_options.conversion import option_as_text
from arena.report.board import Board
from arena.results.data import Round
from arena.wording import printable_lines

_DATE = re.compile(r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\W*\d", re.IGNORECASE)


def as_csv(board: Board) -> str:
    wins = [f"won_in_{guesses}" for guesses in range(1, board.rules.max_guesses + 1)]
    columns = [
        *("rank", "strategy", "status", "error", "chance", "seed", "games", "rounds", "total"),
        *("mean", "ci95", "behind", "lost", "worst", "opener", "seconds", *wins, "options"),
        *("consistent", "forfeits", "refused", "sample_ci95", "notes"),
        *("retries", "forfeit", "timeout", "move_timeout", "sandboxed", "rank_range"),
    ]
    records = (row | dict(zip(wins, row["distribution"] or (), strict=False)) for row in board.rows)
    return _write(
        [columns, *([_in_one_cell(each.get(key)) for key in columns] for each in records)]
    )


def games_as_csv(rounds: Sequence[Round]) -> str:
    """The last three columns are there only if the entrant has something to put in them."""
    columns = ["round", "secret", "solved", "guesses"]
    columns += ["forfeit", "refused"] * any(each.forfeited or each.refused for each in rounds)
    columns += ["date"] * any(game.date for each in rounds for game in each.games)
    records = (
        game._asdict()
        | {
            "round": number,
            "solved": option_as_text(game.solved),
            "guesses": " ".join(game.guesses),
        }
        | {"forfeit": game.forfeit and game.forfeit.message}
        | {"date": game.date and date.fromisoformat(game.date)}  # or it would be marked as text
        for number, played in enumerate(rounds, 1)
        for game in played.games
    )
    return _write([columns, *(map(record.get, columns) for record in records)])


def _in_one_cell(value: object) -> object:
    if isinstance(value, dict):
        return ":".join(f"{key}={option_as_text(each)}" for key, each in value.items())
    if isinstance(value, list):
        return " to ".join(map(str, value))
    return option_as_text(value) if isinstance(value, bool) else value


def _write(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_as_text, row) for row in rows)
    # Without a byte-order mark, Excel takes UTF-8 for the local code page.
    return "\ufeff" * (not text.getvalue().isascii()) + text.getvalue()


def _as_text(cell: object) -> object:
    """Put an apostrophe before text that could be taken for a formula, a number or a date."""
    if not isinstance(cell, str) or not cell:
        return cell
    text = printable_lines(cell.replace("\r\n", "\n").replace("\r", "\n"))
    return text if text[0].isalpha() and not _DATE.match(text) else f"'{text}"

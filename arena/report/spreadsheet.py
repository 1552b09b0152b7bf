"""CSV whose text stays text when a spreadsheet opens it."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import date

from arena.game.games import PlayedGame
from arena.game.rules import Rules
from arena.plugins.strategy_options.conversion import option_as_text
from arena.report.board import Board
from arena.results.data import Round
from arena.results.standings import ROW_KEYS
from arena.wording import printable_lines, unused_name

# A month's name and then a digit, as in "mar1" or "May-2", which a spreadsheet takes for a date.
_LOOKS_LIKE_A_DATE = re.compile(
    r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\W*\d", re.IGNORECASE
)
_BYTE_ORDER_MARK = "\ufeff"


def as_csv(board: Board) -> str:
    """A leaderboard as CSV, with a column for each key of its rows.

    In place of `distribution`, there are the columns `won_in_1`, `won_in_2` and so on. Each
    number that any entrant noted has a column at the end.
    """
    win_columns = [f"won_in_{guesses}" for guesses in range(1, board.rules.max_guesses + 1)]
    columns = []
    for key in ROW_KEYS:
        if key != "distribution":
            columns.append(key)
        # The columns of wins come after the time.
        if key == "seconds":
            columns += win_columns

    note_names = sorted({name for row in board.rows for name in row["notes"] or {}})
    # An entrant names its own notes, and must not write into another column.
    column_of_note = {name: unused_name(name, [*columns, *ROW_KEYS]) for name in note_names}
    columns += dict.fromkeys(column_of_note.values())

    records = []
    for row in board.rows:
        record = {key: _as_one_cell(value) for key, value in row.items()}
        if row["distribution"]:
            *wins, _losses = row["distribution"]  # The losses have the column `lost`.
            record.update(zip(win_columns, wins, strict=True))
        for name, total in (row["notes"] or {}).items():
            record[column_of_note[name]] = total
        records.append(record)
    return write_csv(columns, records)


def _as_one_cell(value: object) -> object:
    """A value of a leaderboard row, flattened for a cell: `depth=2:top=5`, `2 to 4` or `true`.

    A dict holds options or notes, and the only list that reaches the CSV is a range of ranks.
    """
    if isinstance(value, dict):
        return ":".join(f"{key}={option_as_text(item)}" for key, item in value.items())
    if isinstance(value, list):
        return " to ".join(str(item) for item in value)
    if isinstance(value, bool):
        return option_as_text(value)
    return value


def games_as_csv(rounds: Sequence[Round]) -> str:
    """Every game of an entrant's rounds as CSV, one to a line.

    The columns for forfeits, refusals and dates are there only if some game has any.
    """
    columns = ["round", "secret", "solved", "guesses"]
    if any(played.forfeited or played.refused for played in rounds):
        columns += ["forfeit", "refused"]
    if any(played.games.dates for played in rounds):
        columns.append("date")

    records = (
        _game_record(game, number)
        for number, played in enumerate(rounds, 1)
        for game in played.games
    )
    return write_csv(columns, records)


def _game_record(game: PlayedGame, round_number: int) -> dict[str, object]:
    """One game's values for a line of CSV, by column. `refused` counts its illegal guesses."""
    return {
        "round": round_number,
        "secret": game.secret,
        "solved": option_as_text(game.solved),
        "guesses": " ".join(game.guesses),
        "forfeit": game.forfeit.message if game.forfeit else None,
        "refused": game.refused,
        "date": _as_date(game.date),
    }


def moves_as_csv(games: Iterable[PlayedGame], rules: Rules) -> str:
    """Every move of these games as CSV, one to a line."""
    from arena.game.moves import MoveRow, move_rows  # the other formats are spared numpy's import

    records = ({**move, "date": _as_date(move["date"])} for move in move_rows(games, rules))
    return write_csv(list(MoveRow.__annotations__), records)


def _as_date(iso_date: str | None) -> date | None:
    """A game's date for a cell. A string would be marked as text, of no use to a spreadsheet."""
    return date.fromisoformat(iso_date) if iso_date else None


def write_csv(columns: Sequence[str], records: Iterable[Mapping[str, object]]) -> str:
    """CSV text with a header of `columns`, and a line for each record. A missing key is blank."""
    buffer = io.StringIO()
    writer = csv.writer(buffer, lineterminator="\n")
    writer.writerow([_kept_as_text(column) for column in columns])
    for record in records:
        writer.writerow([_kept_as_text(record.get(column)) for column in columns])

    text = buffer.getvalue()
    # Without a byte-order mark, Excel takes UTF-8 for the local code page.
    return text if text.isascii() else _BYTE_ORDER_MARK + text


def _kept_as_text(cell: object) -> object:
    """A cell, with an apostrophe before any text that could pass for a formula, number or date.

    A spreadsheet that opens the CSV then shows the text as it is, and neither runs nor converts it.
    Control characters are escaped too.
    """
    if not isinstance(cell, str) or not cell:
        return cell

    with_plain_newlines = cell.replace("\r\n", "\n").replace("\r", "\n")
    text = printable_lines(with_plain_newlines)
    if text[0].isalpha() and not _LOOKS_LIKE_A_DATE.match(text):
        return text
    return f"'{text}"

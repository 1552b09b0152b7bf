"""The formats in which a leaderboard, or one entrant's games, can be written, by their names."""

import json
from collections.abc import Callable, Mapping

from arena.errors import InputError
from arena.game.games import first_inconsistency
from arena.game.games_formats import write_games, write_tree
from arena.game.rules import Rules
from arena.report.board import Board
from arena.report.latex import as_latex
from arena.report.markdown import as_markdown
from arena.report.page import as_page
from arena.report.spreadsheet import as_csv, games_as_csv, moves_as_csv
from arena.report.terminal import as_table
from arena.results.data import EntrantResult, Round
from arena.wording import counted, did_you_mean

BOARD_FORMAT_BY_SUFFIX = {
    ".md": "markdown",
    ".csv": "csv",
    ".json": "json",
    ".tex": "latex",
    ".html": "html",
    ".htm": "html",
    ".txt": "table",
    "": "table",
}
FIGURE_SUFFIXES = (".svg", ".png", ".pdf")
LEADERBOARD_SUFFIXES = {*BOARD_FORMAT_BY_SUFFIX, *FIGURE_SUFFIXES} - {".json", ".txt", ""}
"""Whoever saves to such a name, as `board.html`, wants a leaderboard and not a result."""


def render(board: Board, format_name: str) -> str:
    """A leaderboard as the text of a document in the named format."""
    writers = {
        "table": lambda: as_table(board),
        "markdown": lambda: as_markdown(board),
        "csv": lambda: as_csv(board),
        "json": lambda: json.dumps(board.as_json(), indent=2),
        "latex": lambda: as_latex(board),
        "html": lambda: as_page(board),
    }
    return _write_in_format(writers, format_name)


def export(entrant: EntrantResult, rules: Rules, format_name: str, round_number: int) -> str:
    """An entrant's games as the text of a file in the named format, for `arena export`.

    `csv` holds every round. The others hold only the round `round_number`, which counts from 1.
    """
    played = entrant.round(round_number)
    _require_format_can_hold(played, format_name, entrant.name)

    writers = {
        "games": lambda: write_games(played.games),
        "csv": lambda: games_as_csv(entrant.rounds),
        "tree": lambda: write_tree(played.games),
        "json": lambda: json.dumps({game.key: game.guesses for game in played.games}),
        "moves": lambda: moves_as_csv(played.games, rules),
    }
    return _write_in_format(writers, format_name)


def _require_format_can_hold(played: Round, format_name: str, entrant_name: str) -> None:
    """Raise InputError if a round has forfeits or inconsistent play that a format cannot hold.

    The export formats `games` and `tree` have no way to write a forfeit. A tree also has only one
    guess for each history.
    """
    if format_name in ("games", "tree") and played.forfeited:
        raise InputError(
            f"{entrant_name} forfeited {counted(len(played.forfeited), 'game')}, which the "
            f"{format_name} format cannot hold. Export it as csv, which gives each cause."
        )

    if format_name == "tree" and first_inconsistency(played.games) is not None:
        is_dated = played.games[0].date is not None
        why = "plays differently from day to day" if is_dated else "is not consistent"
        raise InputError(f"{entrant_name} {why}, so its games make no tree. Export it as games.")


def _write_in_format(writers: Mapping[str, Callable[[], str]], format_name: str) -> str:
    """Call the writer for a format that a user named, and end its text with a newline.

    `writers` has a function for each format's name, which returns the document's text.
    """
    if format_name not in writers:
        raise InputError(
            f'There is no format "{format_name}".{did_you_mean(str(format_name), writers)} '
            f"Use one of: {', '.join(writers)}."
        )
    text = writers[format_name]()
    return text if text.endswith("\n") else f"{text}\n"

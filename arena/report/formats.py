"""Every form of the leaderboard, and of one entrant's games, by name."""

import json
from collections.abc import Callable, Mapping

from arena.errors import InputError
from arena.game.games import first_inconsistency
from arena.game.games_formats import write_games, write_tree
from arena.report.board import Board
from arena.report.latex import as_latex
from arena.report.markdown import as_markdown
from arena.report.page import as_page
from arena.report.spreadsheet import as_csv, games_as_csv
from arena.report.terminal import as_table
from arena.results.data import EntrantResult
from arena.wording import counted, did_you_mean

BOARD_SUFFIXES = {".md": "markdown", ".csv": "csv", ".json": "json", ".tex": "latex"}
BOARD_SUFFIXES |= {".html": "html", ".htm": "html", ".txt": "table", "": "table"}


def render(board: Board, form: str) -> str:
    writers = {
        "table": lambda: as_table(board),
        "markdown": lambda: as_markdown(board),
        "csv": lambda: as_csv(board),
        "json": lambda: json.dumps(board.as_data(), indent=2),
        "latex": lambda: as_latex(board),
        "html": lambda: as_page(board),
    }
    return _write(writers, form)


def export(entrant: EntrantResult, form: str, number: int) -> str:
    """An entrant's games: those of one round, or in `csv` those of all."""
    games = entrant.round(number).games
    if form in ("games", "tree") and (forfeited := entrant.round(number).forfeited):
        raise InputError(
            f"{entrant.name} forfeited {counted(len(forfeited), 'game')}, which the {form} format "
            "cannot hold. Export it as csv, which gives each cause."
        )
    if form == "tree" and first_inconsistency(games) is not None:
        why = "plays differently from day to day" if games[0].date else "is not consistent"
        raise InputError(f"{entrant.name} {why}, so its games make no tree. Export it as games.")
    writers = {
        "games": lambda: write_games(games),
        "csv": lambda: games_as_csv(entrant.rounds),
        "tree": lambda: write_tree(games),
        "json": lambda: json.dumps({game.key: game.guesses for game in games}),
    }
    return _write(writers, form)


def _write(writers: Mapping[str, Callable[[], str]], form: str) -> str:
    if form not in writers:
        raise InputError(
            f'There is no format "{form}".{did_you_mean(str(form), writers)} '
            f"Use one of: {', '.join(writers)}."
        )
    return writers[form]().removesuffix("\n") + "\n"

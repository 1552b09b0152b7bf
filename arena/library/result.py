"""`Result` and `load`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from arena.analysis.ranking import ranking_of
from arena.errors import InputError
from arena.files import is_same_file_as_any, portable_names, require_writable, sole_writer
from arena.game.game_list import GameList
from arena.option_checks import checked_options
from arena.options import FileName, LoadOptions
from arena.report import formats
from arena.report.board import Board
from arena.report.page import as_notebook_table
from arena.results import storage
from arena.results.data import EntrantResult, ResultData
from arena.results.merging import merge_results
from arena.results.ranking import DEFAULT_RANKING, Ranking
from arena.results.standings import LeaderboardRow, winner

if TYPE_CHECKING:  # showing a stored board is spared these imports
    from matplotlib.figure import Figure

    from arena.game.moves import MoveRow
    from arena.workers.pool import ProgressCallback


class Result:
    """The rules and every game of a tournament. It comes from `run` or `load`."""

    def __init__(
        self, _data: ResultData, _ranking: Ranking = DEFAULT_RANKING, _file: FileName | None = None
    ) -> None:
        """Wrap a tournament's data for users, who get a `Result` from `run` or `load`.

        The parameters are private to arena. `_file` is where the data is stored, if in one file.
        """
        file_name = ""
        if _file:
            [file_name] = portable_names([_file])
        self._board = Board(_data, _ranking, file_name)

    @property
    def rows(self) -> list[LeaderboardRow]:
        """The leaderboard, best first, as in `arena run --format json`."""
        return self._board.as_json()["leaderboard"]

    @property
    def winner(self) -> str | None:
        """The name of the entrant at the top of the leaderboard, or None if none has a rank."""
        return winner(self._board.rows)

    def games(self, name: str, round: int = 1) -> dict[str, tuple[str, ...]]:
        """Each secret, or on real days each ISO date, with the guesses that this entrant played."""
        return {game.key: game.guesses for game in self._games_of(name, round)}

    def forfeits(self, name: str, round: int = 1) -> dict[str, str]:
        """Each secret or date whose game this entrant forfeited, with the cause."""
        games = self._games_of(name, round)
        return {game.key: game.forfeit.message for game in games if game.forfeit}

    def moves(self, name: str, round: int = 1) -> list[MoveRow]:
        """A dict for each guess that this entrant played, ready for `pandas.DataFrame`.

        The keys are secret, date, move, guess, feedback, candidates, left and bits.
        """
        from arena.game.moves import move_rows  # it needs numpy, which a run is spared

        return move_rows(self._games_of(name, round), self._board.rules)

    def figure(self, *, no_games: bool = False) -> Figure:
        """The leaderboard as a matplotlib figure: each mean, and how many guesses the games took.

        It needs the extra `plots`. With `no_games` it shows the means alone.
        """
        from arena.report.figure import draw_board

        return draw_board(self._board.without_games() if no_games else self._board)

    def render(self, format: str = "table", *, no_games: bool = False) -> str:
        """The leaderboard as `arena leaderboard` writes it.

        The formats are table, markdown, csv, json, latex and html. With `no_games` it holds no
        secret and no guess.
        """
        board = self._board.without_games() if no_games else self._board
        return formats.render(board, format)

    def export(self, name: str, format: str = "games", round: int = 1) -> str:
        """One entrant's games as `arena export` writes them: games, csv, tree, json or moves."""
        return formats.export(self._entrant(name), self._board.rules, format, round)

    def save(self, path: FileName) -> None:
        """Write the result to a file, compressed if the name ends in `.gz`.

        An existing file is replaced only if it holds a result. Any other raises `InputError`.
        """
        file = Path(path)
        if file.suffix.lower() in formats.LEADERBOARD_SUFFIXES:
            raise InputError(
                f"save() stores the games as JSON, so it takes a name such as result.json, not "
                f"{path}. For a leaderboard, use result.render(format) or result.figure()."
            )
        if is_same_file_as_any(file, self._board.challenge.files):
            raise InputError(f"{path} is a list that this result was played on. Name a new file.")
        require_writable(file)
        with sole_writer(file):
            storage.games_to_be_replaced(file)  # raises if the file holds anything but a result
            storage.save(self._board.data, file)

    def __repr__(self) -> str:
        """The leaderboard as a text table, so that a Python prompt shows it."""
        return self.render().removesuffix("\n")

    def _repr_html_(self) -> str:
        """The leaderboard as a table, which a notebook shows in place of the text."""
        return as_notebook_table(self._board)

    def _games_of(self, name: str, round_number: int) -> GameList:
        """The games that the entrant of this name played in one round. Rounds count from 1."""
        return self._entrant(name).round(round_number).games

    def _entrant(self, name: object) -> EntrantResult:
        """The row of this name. For anything else, such as an index, the error lists the names."""
        return self._board.data.entrant(str(name))


def load(
    path: FileName,
    *more: FileName,
    progress: ProgressCallback | None = None,
    **keywords: Unpack[LoadOptions],
) -> Result:
    """A stored result, once its games have passed `arena verify`. Several are merged.

    With `latest`, an entrant that is in several results keeps only its newest row. `progress` is
    called as in `run` while the moves are judged for `rank="expected"`.
    """
    options = checked_options(LoadOptions, keywords)
    distinct_names = dict.fromkeys(str(name) for name in (path, *more))
    results = ((name, storage.load(Path(name))) for name in distinct_names)
    data = merge_results(results, options["latest"])
    ranking = ranking_of(data.entrants, data.challenge, options["rank"], progress=progress)
    return Result(data, ranking, path if len(distinct_names) == 1 else None)


def data_of(result: Result | FileName) -> ResultData:
    """The contents of a `Result` or of its file, for arena's own code."""
    opened = result if isinstance(result, Result) else load(result)
    return opened._board.data

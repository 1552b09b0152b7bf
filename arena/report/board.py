"""A leaderboard: what every format says, before any format lays it out."""

from collections.abc import Container, Iterable
from functools import cached_property
from typing import NamedTuple

from arena.challenges.challenge import SAMPLE
from arena.faults import Fault
from arena.game.rules import mode_of
from arena.lists import shipped
from arena.report import models
from arena.report.board_json import BoardJson, board_as_json
from arena.report.columns import Standing, cells_of, columns_to_show
from arena.report.footnotes import (
    ON_WITHHELD_GAMES,
    footnote_on_word_lists,
    footnotes_on_conditions,
    footnotes_on_table,
)
from arena.report.marks import marks_by_name
from arena.report.real_days import days_in_title
from arena.report.remarks import (
    Remark,
    describe_skipped,
    remark_on_barred,
    remark_on_unplayed,
    remarks_on_forfeits,
    remarks_on_notes,
    remarks_on_opening,
)
from arena.report.reproduce import commands_to_reproduce
from arena.report.sparkline import sparkline, sparkline_heading
from arena.results.data import LONGEST_DESCRIPTION, EntrantResult, ResultData
from arena.results.ranking import DEFAULT_RANKING, Ranking
from arena.results.standings import LeaderboardRow, standings
from arena.wording import counted, printable, shortened


class TextTable(NamedTuple):
    """A leaderboard's table as the text of its cells, before it is laid out."""

    headings: list[str]
    rows: list[list[str]]
    alignments: list[str]

    def without_column(self, heading: str) -> "TextTable":
        """The table, less the column with this heading."""
        index = self.headings.index(heading)

        def others(cells: list[str]) -> list[str]:
            """One line of the table, less that column's cell."""
            return cells[:index] + cells[index + 1 :]

        rows = [others(cells) for cells in self.rows]
        return TextTable(others(self.headings), rows, others(self.alignments))


class Board:
    """A result, ranked: a headline, a table, and the remarks, footnotes and commands under it."""

    def __init__(
        self,
        data: ResultData,
        ranking: Ranking = DEFAULT_RANKING,
        result_file: str = "",
        has_games: bool = True,
    ) -> None:
        """Rank a result's entrants, and gather what every format of the leaderboard shows.

        `result_file` is where the result is stored, if anywhere, for a hint's command to name.
        Without `has_games`, the board quotes no secret and no guess, so that it can be published
        while a contest's secrets stay private.
        """
        self.data = data
        self.ranking = ranking
        self._result_file = result_file
        self.has_games = has_games
        self.challenge = data.challenge
        self.rules = data.challenge.rules
        self.entrants = {entrant.name: entrant for entrant in data.entrants}

        self.rows = standings(data, ranking)
        in_board_order = [self.entrants[row["strategy"]] for row in self.rows]
        self.faults = _faults_by_name(in_board_order, has_games)
        """Why entrants have no score, by their names."""
        if not has_games:
            self.rows = [self._redacted(row) for row in self.rows]

        self.marks = marks_by_name(self.rows, self.entrants)
        """The warning signs that follow each entrant's name, such as `†`."""
        self.columns = columns_to_show(self.rows, has_games)

    def without_games(self) -> "Board":
        """The same board, less all that could quote a secret or a guess."""
        return Board(self.data, self.ranking, has_games=False)

    @property
    def title(self) -> str:
        """The word lists, the mode and any special secrets: `nyt words, hard mode, a sample`."""
        parts = [f"{self.challenge.words_name} words", f"{mode_of(self.rules)} mode"]
        if self.challenge.days:
            parts.append(days_in_title(self.challenge.days))
        elif self.challenge.secrets_name == shipped.PLAYED:
            parts.append("real past puzzles")
        elif self.challenge.secrets_name == SAMPLE:
            parts.append("a sample")
        return ", ".join(parts)

    @property
    def headline(self) -> str:
        """The line above the table: `nyt words, normal mode: 2,309 games of up to 6 guesses`."""
        games = counted(len(self.challenge.secret_by_key), "game")
        guesses = counted(self.rules.max_guesses, "guess", "es")
        return f"{self.title}: {games} of up to {guesses}"

    @property
    def headings(self) -> list[str]:
        """The heading of each column of the leaderboard's table."""
        return [column.heading for column in self.columns]

    @property
    def alignments(self) -> list[str]:
        """The alignment of each column of the leaderboard's table: "left" or "right"."""
        return [column.alignment for column in self.columns]

    def cells(self, row: LeaderboardRow) -> dict[str, str]:
        """The text of each cell in a row of the table, by the column's heading."""
        name = row["strategy"]
        return cells_of(Standing(row, self.entrants[name], self.marks[name]), self.columns)

    def text_table(self, has_chart: bool) -> TextTable:
        """The table for a format of plain text. With `has_chart`, a small chart ends each row."""
        rows = [list(self.cells(row).values()) for row in self.rows]
        if not has_chart:
            return TextTable(self.headings, rows, self.alignments)

        for cells, row in zip(rows, self.rows, strict=True):
            cells.append(sparkline(row))
        headings = [*self.headings, sparkline_heading(self.rules.max_guesses)]
        return TextTable(headings, rows, [*self.alignments, "left"])

    def description(self, row: LeaderboardRow) -> str:
        """A model's settings, or else the first line of the strategy's docstring, fit to show."""
        if settings := self._settings(row):
            return settings
        description = self.entrants[row["strategy"]].description
        # An older result stores a description of any length.
        return printable(shortened(description, LONGEST_DESCRIPTION))

    @property
    def remarks(self) -> list[Remark]:
        """The sentences under the table that are about particular entrants, made safe to print.

        Each model's settings come first, for a format that shows no descriptions.
        """
        remarks = []
        for row in self.rows:
            if settings := self._settings(row):
                remarks.append(Remark(f"{printable(row['strategy'])} played with {settings}"))
        return remarks + self.remarks_on_play

    @property
    def remarks_on_play(self) -> list[Remark]:
        """The remarks on how particular entrants fared, made safe to print.

        They say why an entrant has no rank, forfeited games or skipped a fixed word, what numbers
        it noted, and which entrants and files have no row. A board without games has none on
        forfeits, openings or notes, which could quote a secret.
        """
        remarks = []
        for row in self.rows:
            entrant = self.entrants[row["strategy"]]
            if not row["error"] and not row["rank"]:  # A score but no rank: it is barred.
                remarks.append(remark_on_barred(entrant, may_quote_games=self.has_games))
            if self.has_games:
                if row["forfeits"]:
                    remarks += remarks_on_forfeits(entrant, self._result_file)
                remarks += remarks_on_opening(entrant, self.rules)
                remarks += remarks_on_notes(row)

        if self.data.unplayed:  # The entrants that had no game yet when the run was stopped.
            remarks.append(remark_on_unplayed(self.data.unplayed))
        for sentence in describe_skipped(self.data.skipped):
            remarks.append(Remark(sentence))

        return [Remark(printable(remark.text), printable(remark.hint)) for remark in remarks]

    @property
    def footnotes(self) -> list[str]:
        """The footnotes on the word lists, the table and the conditions of play.

        They are all that a reader must know to read this board, and to compare it with another.
        """
        return [
            footnote_on_word_lists(self.challenge),
            *self.table_footnotes,
            *footnotes_on_conditions(self.data),
        ]

    @cached_property
    def table_footnotes(self) -> list[str]:
        """The footnotes that explain the table's ranks, intervals and marks, such as `†`.

        They are apart from the other footnotes because the web page shows them above the table.
        """
        return self.footnotes_on_columns(self.headings)

    def footnotes_on_columns(self, headings: Container[str]) -> list[str]:
        """The table's footnotes, for a format that shows only the columns with these headings."""
        footnotes = footnotes_on_table(
            self.rows, self.marks, self.ranking.by, self.rules.max_guesses, headings
        )
        if not self.has_games:
            footnotes.append(ON_WITHHELD_GAMES)
        return footnotes

    @property
    def commands(self) -> list[str]:
        """The `arena run` commands that play this board's games again, made safe to print."""
        commands = commands_to_reproduce(self.data, self.ranking.by)
        return [printable(command) for command in commands]

    def as_json(self) -> BoardJson:
        """The board as `--format json` prints it."""
        return board_as_json(self.data, self.rows, self.commands)

    def _settings(self, row: LeaderboardRow) -> str:
        """The settings of a row's model, made safe to print. Empty for any other entrant."""
        return printable(models.settings_of(self.entrants[row["strategy"]], row["notes"] or {}))

    def _redacted(self, row: LeaderboardRow) -> LeaderboardRow:
        """A copy of a leaderboard row, less all that could quote a secret or a guess.

        This is for a board that is published while its secrets stay private. The error gives way to
        the message in `self.faults`, which on such a board tells only the kind of fault.
        """
        fault = self.faults.get(row["strategy"])
        redacted = row.copy()
        redacted["error"] = fault.message if fault else None
        redacted["opener"] = None
        # A win in one guess would show that the entrant's opener, which is no secret, was one. The
        # other counts must go too, since with the mean they would give that one back.
        redacted["distribution"] = None
        if row["notes"]:  # An entrant chooses the names of its notes, and could use a secret.
            redacted["notes"] = {}
        return redacted


def _faults_by_name(entrants: Iterable[EntrantResult], has_games: bool) -> dict[str, Fault]:
    """The fault of each entrant that has no score, by the entrant's name.

    `has_games` is false for a board that must not give away its secrets. A fault's message could
    quote one, so such a board says only what kind of fault it was.
    """
    faults = {}
    for entrant in entrants:
        fault = entrant.fault
        if fault is None:
            continue
        if not has_games:
            fault = Fault(fault.kind, f"{entrant.name} has no score. {fault.kind.summary}")
        faults[entrant.name] = fault
    return faults

"""One run of a contest: the board of everyone, the check of one entry, or the final."""

import logging
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from functools import cached_property

from arena.analysis.ranking import ranking_of
from arena.contests.diagnostics import diagnostics_of, read_diagnostics, write_diagnostics
from arena.contests.feedback import Feedback, page_for_stopped_run
from arena.contests.folder import read_entries, require_contest, submission_of
from arena.contests.marks import marks_as_csv
from arena.contests.outputs import FINAL, WEEKLY, Outputs
from arena.contests.requirements import require_libraries
from arena.contests.run_options import run_options_for, with_paths_from
from arena.faults import FaultKind
from arena.files import expand_home, write_text
from arena.options import ContestOptions, FileName
from arena.plugins.selection import EntrantArgument
from arena.report import formats
from arena.report.board import Board
from arena.report.reproduce import CONTEST_YARDSTICK
from arena.tournament.scorecard import Scorecard
from arena.tournament.tournament import Tournament
from arena.wording import some_of, storable
from arena.workers.pool import ProgressCallback

log = logging.getLogger(__name__)


@contextmanager
def open_contest(folder: FileName, options: ContestOptions) -> Iterator["Contest"]:
    """Set up a run of the contest in `folder`, which is the working folder within the block.

    So the paths in its rules mean what they do to `$(cat rules.txt)`, and those in its published
    result tell nothing of this machine.
    """
    path = expand_home(folder)
    require_contest(path)
    options = with_paths_from(path, options)
    with chdir(path):
        yield Contest(options)


class Contest:
    """A tournament of people's entries beside best play, and the files that come of it."""

    def __init__(self, options: ContestOptions) -> None:
        """Read the contest in the working folder: its rules, word lists and people."""
        self._run_options = run_options_for(options)
        require_libraries()

        entries = read_entries()
        self._loose_files = entries.loose_files
        submissions = entries.submissions

        self.outputs: Outputs | None = None
        """Where the run's files go. The check of one entry writes none."""
        result_files = None
        if options["entry"] is not None:
            submissions = [submission_of(options["entry"], entries)]
        else:
            self.outputs = WEEKLY if options["final"] is None else FINAL
            self._run_options["save"] = self.outputs.result  # so that no entry is given it
            result_files = self.outputs.result_files()

        entrants: list[EntrantArgument] = [*submissions, CONTEST_YARDSTICK]
        self._tournament = Tournament(entrants, self._run_options, result_files)

    def play(self, progress: ProgressCallback | None = None) -> None:
        """Play what has changed, and write the files. They are written even if play is cut short.

        `progress` is told every so often how far play has got.
        """
        if self.outputs:
            self.outputs.prepare()
        try:
            self._tournament.play(progress)
        finally:
            if self.outputs and self._tournament.rows:  # play may stop before there is any row
                self._write_files(self.outputs)

    @cached_property
    def board(self) -> Board:
        """After play: the leaderboard, with all its games."""
        data = self._tournament.result()
        options = self._run_options
        ranking = ranking_of(data.entrants, data.challenge, options["rank"], options["jobs"])
        return Board(data, ranking)

    @cached_property
    def public_board(self) -> Board:
        """After play: the leaderboard as anyone may see it. That of a final holds no game."""
        if self.outputs and self.outputs.is_blind:
            return self.board.without_games()
        return self.board

    def has_ranked_entry(self) -> bool:
        """After play: whether any person has a rank."""
        board = self.board
        return any(row["rank"] and board.entrants[row["strategy"]].person for row in board.rows)

    def feedback_on_lone_entry(self) -> str:
        """After the check of one entry: its page of feedback."""
        [card] = self._scorecards_of_people()
        diagnostics = diagnostics_of(card, self._tournament.rows[card.entrant.name], earlier=None)
        return Feedback(self.board, card.entrant, diagnostics, has_rivals=False).as_markdown()

    def _scorecards_of_people(self) -> list[Scorecard]:
        """The scorecard of each person's entry, in the order of their names."""
        return [card for card in self._tournament.scorecards if card.entrant.person]

    def _write_files(self, outputs: Outputs) -> None:
        """Write the page, the feedback and the marks. The tournament has saved the result."""
        write_text(outputs.page, formats.render(self.public_board, "html"))
        self._write_feedback(outputs)

        # The marks come last, as a spreadsheet that has them open may keep them from being written.
        entrants = [card.entrant for card in self._scorecards_of_people()]
        row_names = {entrant.person: entrant.name for entrant in entrants}
        write_text(outputs.marks, marks_as_csv(self.board, row_names))

        if self._loose_files:
            log.warning(
                f"These have no row, as they lie in nobody's folder: {some_of(self._loose_files)}. "
                "To enter one, put it in a subfolder that is named after its author, as in "
                "entries/ann/mine.py."
            )

    def _write_feedback(self, outputs: Outputs) -> None:
        """Write each person's page, and keep their diagnostics for the next run."""
        earlier = read_diagnostics(outputs.diagnostics)
        kept = {}
        pages = {}
        for card in self._scorecards_of_people():
            person = card.entrant.person
            row = self._tournament.rows.get(card.entrant.name)
            if row is None or row.error_kind is FaultKind.INTERRUPTED:
                pages[person] = page_for_stopped_run(person)
                continue
            key = storable(person)
            kept[key] = diagnostics_of(card, row, earlier.get(key))
            pages[person] = Feedback(self.board, card.entrant, kept[key]).as_markdown()

        outputs.write_feedback(pages)
        write_diagnostics(outputs.diagnostics, kept)

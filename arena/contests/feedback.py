"""One person's page of feedback, in Markdown.

Whatever their entry wrote goes in a code block, where it stays text. No other person is named.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from heapq import nlargest
from pathlib import Path
from textwrap import TextWrapper

from arena.command_text import split_hint
from arena.contests import advice
from arena.contests.diagnostics import Diagnostics
from arena.errors import InputError
from arena.faults import FaultKind
from arena.files import real_path
from arena.game.games import PlayedGame
from arena.plugins.entrant import Entrant
from arena.plugins.sources import FileSource, plugin_file_of
from arena.plugins.sources.contest_layout import ENTRIES_FOLDER
from arena.plugins.submissions import Submission
from arena.report.board import Board
from arena.report.markdown import code_block, escape, markdown_table
from arena.report.remarks import example_of_inconsistency
from arena.report.reproduce import CONTEST_YARDSTICK
from arena.report.text_layout import wrap
from arena.results.standings import LeaderboardRow
from arena.tournament.failure_messages import explain_hint
from arena.tournament.fault_log import DistinctFault
from arena.wording import counted

TITLE = "# Feedback for "
"""How every page begins."""

_WORST_GAMES_SHOWN = 5
_PRINTED_LINES_SHOWN = 30
_BLOCK_WIDTH = 100
_SCORE_HEADINGS = ("strategy", "mean", "lost", "forfeits", "worst", "opener", "time")


def page_for_stopped_run(person: str) -> str:
    """The page of someone whose entry had not finished when the organiser's run was stopped."""
    text = _prose(
        "**Your entry has no score yet.** The run was stopped before it had played all its games. "
        "That is no fault of yours, and the next run goes on from there."
    )
    return f"{TITLE}{escape(person)}\n\n{text}\n"


class Feedback:
    """Writes the page of the person who handed in one entrant."""

    def __init__(
        self, board: Board, entrant: Entrant, diagnostics: Diagnostics, has_rivals: bool = True
    ) -> None:
        """Get ready to write about an entrant that has a row on the contest's `board`.

        Without `has_rivals` the entry was played alone, so its place on that board means nothing.
        """
        self._board = board
        self._entrant = entrant
        self._played = board.entrants[entrant.name]
        self._diagnostics = diagnostics
        self._has_rivals = has_rivals

    def as_markdown(self) -> str:
        """The page. The score comes first, and what the entry printed last."""
        paragraphs = [
            TITLE + escape(self._entrant.person),
            *self._score(),
            *self._what_played(),
            *self._why_no_score(),
            *self._why_marked(),
            *self._forfeits(),
            *self._worst_games(),
            *self._note_on_commands(),
            *self._output(),
        ]
        return "\n\n".join(paragraphs) + "\n"

    @cached_property
    def _row(self) -> LeaderboardRow:
        """The entry's row of the leaderboard."""
        return next(row for row in self._board.rows if row["strategy"] == self._entrant.name)

    def _score(self) -> Iterator[str]:
        """The top of the page: whether the entry has a rank, and its figures beside best play's."""
        row = self._row
        if row["error"]:
            yield "**Your entry has no score, and so no rank.**"
            return

        yield _prose(" ".join(self._headline()))
        yield self._table_of_scores()
        losing_score = self._board.rules.max_guesses + 1
        yield _prose(
            f"The rules: {escape(self._board.headline)}. The mean is of guesses per game, and a "
            f"lost game counts as {losing_score}. `optimal` is arena's search for the best play."
        )

    def _headline(self) -> Iterator[str]:
        """The first sentences on an entry that has a score: its rank, and any forfeits."""
        row = self._row
        if row["rank_range"] is None:
            yield "**Your entry has a score, but no rank.**"
        elif self._has_rivals:
            ranked = [other for other in self._board.rows if other["rank"]]
            yield f"**Your entry has rank {row['rank']} of {len(ranked)},** `optimal` included."
            best, worst = row["rank_range"]
            if best != worst:
                yield f"Luck could explain any rank from {best} to {worst}."
        else:
            yield "**Your entry gets a rank.**"

        if self._played.forfeits:
            games = counted(self._played.games_played, "game")
            yield f"**Faults cost it {self._played.forfeits:,} of {games}:** see below."

    def _what_played(self) -> Iterator[str]:
        """The paragraphs on which file was taken for the entry, and which were passed over."""
        if self._has_nothing_to_play:
            return
        # These are not wrapped, or part of a file's name could begin a line, and pass for markup.
        yield f"arena took {escape(self._entrant.spec)} as your entry."
        submission = Submission(Path(ENTRIES_FOLDER, self._entrant.person))
        if others := _entries_passed_over(submission, self._entrant):
            yield f"**It did not play {escape(submission.names_of(others))}.**"
            yield "Your entry is your `mine.toml` if you have one, and else your `mine.py`."

    @property
    def _has_nothing_to_play(self) -> bool:
        """Whether no strategy could be picked from the person's folder, and so none has a spec."""
        return not self._entrant.spec

    def _table_of_scores(self) -> str:
        """The entry's line of the board, and that of best play, without what is about rivals."""
        board = self._board
        rows = [self._row]
        rows += [row for row in board.rows if row["strategy"] == CONTEST_YARDSTICK]

        columns = [column for column in board.columns if column.heading in _SCORE_HEADINGS]
        if not self._played.forfeits:
            columns = [column for column in columns if column.heading != "forfeits"]
        headings = [column.heading for column in columns]
        lines = []
        for row in rows:
            cells = board.cells(row)
            lines.append([escape(cells[heading]) for heading in headings])
        return markdown_table(headings, lines, [column.alignment for column in columns])

    def _why_no_score(self) -> Iterator[str]:
        """The section on the fault that left the entry without a score, if one did."""
        fault = self._played.fault
        if fault is None:
            return
        yield "## Why it has no score"
        if self._diagnostics.has_failed_its_first_games:
            yield "Its first games all ended in faults, so it was not scored."
            return

        traceback = self._diagnostics.error_traceback
        yield _message_block(self._diagnostics.error or fault.message)
        if traceback:
            yield code_block(traceback)
        remedy = advice.advice_on(fault.kind, self._entrant, bool(traceback))
        yield from _what_to_do(remedy, fault.hint)
        if self._has_nothing_to_play:
            yield "A whole `mine.py` can be as short as this:"
            yield code_block(advice.SMALLEST_ENTRY, "python")

    def _why_marked(self) -> Iterator[str]:
        """The section on an entry that has a score, but does not always guess alike."""
        if self._row["error"]:
            return
        if self._row["rank"] is None:
            yield "## Why it has no rank"
            yield _message_block(f"It is not consistent: {example_of_inconsistency(self._played)}.")
            yield from _what_to_do(advice.ON_CONSISTENCY)
        elif self._row["chance"] == "unseeded":
            yield "## It does not repeat itself"
            yield _prose(advice.ON_HIDDEN_STATE)

    def _forfeits(self) -> Iterator[str]:
        """The section with each distinct fault that cost the entry games."""
        if self._diagnostics.faults:
            yield "## Faults"
            yield "A game that ends in a fault is *forfeited*: it counts as lost."
        for fault in self._diagnostics.faults:
            yield from self._one_fault(fault)

    def _one_fault(self, fault: DistinctFault) -> Iterator[str]:
        """One distinct fault: some games that it ended, its traceback, and what to do about it."""
        summary = fault.kind.summary.removesuffix(".")
        if fault.kind is FaultKind.EXCEPTION and not fault.traceback:
            summary = "It gave no guess"
        yield f"### {summary}, in {counted(fault.game_count, 'game')}"

        examples = [
            f'In the game for "{example.key}", {example.position}:\n{example.message}'
            for example in fault.examples
        ]
        yield _message_block("\n\n".join(examples))
        first = fault.examples[0]
        if fault.traceback:
            # Its last line is the exception's bare type, and the message says more.
            frames, _, _ = fault.traceback.rpartition("\n")
            yield code_block(f"{frames}\n{_wrapped(first.message)}")

        remedy = advice.advice_on(fault.kind, self._entrant, bool(fault.traceback))
        yield from _what_to_do(remedy, self._hint(first.key, first.round))
        if fault.kind is FaultKind.TIMEOUT:
            yield "That command waits longer than the contest does. Ctrl-C ends it."

    def _worst_games(self) -> Iterator[str]:
        """The section with the games of the first round in which the entry needed most guesses."""
        if self._row["error"]:
            return
        played_out = [game for game in self._played.rounds[0].games if not game.forfeit]
        worst = nlargest(_WORST_GAMES_SHOWN, played_out, key=lambda game: game.score)
        if not worst:
            return

        yield "## Your worst games"
        if self._played.forfeits:
            yield "The games that ended in faults are left out here."
        yield self._table_of_games(worst)
        if any(game.repeated_guess for game in worst):
            yield _prose(advice.ON_REPEATED_GUESSES)
        _, command = split_hint(self._hint(worst[0].key, round_number=1))
        yield "See the first of them move by move, with the words that were still possible:"
        yield code_block(command, "sh")

    def _table_of_games(self, games: Sequence[PlayedGame]) -> str:
        """A table of some of the entry's games, with the number of guesses that best play took."""
        best_play = self._board.entrants.get(CONTEST_YARDSTICK)
        best_scores = best_play.scores_by_game if best_play else {}

        lines = []
        for game in games:
            score = str(game.score) if game.solved else "lost"
            best_score = f"{best_scores[game.key]:g}" if game.key in best_scores else ""
            lines.append([escape(game.secret), escape(" ".join(game.guesses)), score, best_score])
        headings = ["secret", "your guesses", "you", "optimal"]
        return markdown_table(headings, lines, ["left", "left", "right", "right"])

    def _note_on_commands(self) -> Iterator[str]:
        """A paragraph on where to run the page's commands, if it has any."""
        fault = self._played.fault
        if fault is None or fault.hint or self._diagnostics.faults:
            yield _prose(advice.ON_COMMANDS)

    def _output(self) -> Iterator[str]:
        """The section with the end of what the entry printed."""
        printed = self._diagnostics.printed
        if printed is None:
            yield "## What it printed"
            yield _prose(
                "The entry is unchanged, and its games were taken from an earlier board. To see "
                "its tracebacks and prints, run `arena contest --entry` with your folder's name."
            )
        elif printed.strip():
            yield "## The end of what it printed"
            last_lines = printed.splitlines()[-_PRINTED_LINES_SHOWN:]
            yield code_block("\n".join(last_lines))

    def _hint(self, key: str, round_number: int) -> str:
        """The line with the command that replays the entry's game with this key."""
        retries = self._played.limits.retries
        return explain_hint(self._entrant, self._board.challenge, key, round_number, retries)


def _entries_passed_over(submission: Submission, entrant: Entrant) -> list[Path]:
    """The plugins and entrant files in a person's folder that have no part in their entrant."""
    sources = (entrant.source, plugin_file_of(entrant.source))
    used = {source.path for source in sources if isinstance(source, FileSource)}
    try:
        return [path for path in submission.entries() if real_path(path) not in used]
    except InputError:  # the folder has gone since the run began
        return []


def _what_to_do(remedy: str, hint: str = "") -> Iterator[str]:
    """The paragraphs that end a fault's part of the page: a remedy, and a hint at a command."""
    if remedy:
        yield _prose(f"**What to do.** {remedy}")
    if hint:
        words, command = split_hint(hint)
        yield words
        yield code_block(command, "sh")


def _prose(text: str) -> str:
    """A paragraph of our own Markdown, wrapped so that it reads well as plain text too."""
    return "\n".join(wrap(text))


def _message_block(message: str) -> str:
    """A fault's message in a code block, wrapped since such a block does not wrap by itself."""
    return code_block(_wrapped(message))


def _wrapped(message: str) -> str:
    """A message with its long lines broken between words, to fit a code block."""
    wrapper = TextWrapper(_BLOCK_WIDTH, break_long_words=False, break_on_hyphens=False)
    return "\n".join(wrapper.fill(line) for line in message.splitlines())

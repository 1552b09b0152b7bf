"""One run, from its options to its saved result."""

import logging
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, suppress

from msgspec.structs import replace

from arena.challenges.from_options import set_up_challenge
from arena.faults import FaultKind
from arena.matches.match import Stop
from arena.options import BY_EXPECTED, RunOptions
from arena.plugins.entrant import Entrant
from arena.plugins.selection import EntrantArgument, Selection
from arena.plugins.spec import ALL
from arena.results.checkpoints import saving_checkpoints
from arena.results.data import EntrantResult, ResultData, utc_timestamp
from arena.results.entrant_limits import Limits
from arena.results.ranking import require_answers_as_secrets
from arena.results.size import bounded_skipped
from arena.tournament.failure_messages import unrepeatable_message
from arena.tournament.preparation import (
    input_names,
    log_unentered_files,
    pool_and_selection,
    unentered_files,
)
from arena.tournament.result_files import ResultFiles, ReusedRow
from arena.tournament.result_room import RowSizes, disqualify_oversized
from arena.tournament.reuse import UnchangedEntries, is_settled, reusable_rows
from arena.tournament.rows import row_of
from arena.tournament.schedule import Schedule
from arena.tournament.scorecard import Scorecard
from arena.tournament.transcript import open_transcript
from arena.wording import counted
from arena.workers.pool import Pool, ProgressCallback

log = logging.getLogger(__name__)


class Tournament:
    """Some entrants on one challenge. What was played is kept, and saved, even if `play` raises."""

    def __init__(
        self,
        wanted: Sequence[EntrantArgument],
        options: RunOptions,
        files: ResultFiles | None = None,
    ) -> None:
        """Set up a run from its options, and read its word lists. No plugin is loaded yet.

        `wanted` is the entrants as the user gave them. If it is empty, all installed strategies
        play. `files` looks after the result's file, if not in the way that `arena run` does.
        """
        self._wanted = wanted or [ALL]
        self._options = options
        self.challenge = set_up_challenge(options)
        if options["rank"] == BY_EXPECTED:  # before any game is paid for
            require_answers_as_secrets(self.challenge)
        self._files = files or ResultFiles(options["save"], options["reuse"])
        self._selection = Selection([], [])
        self.scorecards: list[Scorecard] = []
        """One for each entrant, once `play` has found them."""
        self._row_sizes = RowSizes()
        self._size_checked_for: tuple[int, int] | None = None
        """The counts of final rows and of expected games at the last check of the result's size."""
        self.rows: dict[str, EntrantResult] = {}
        """By name. During play it has the entrants that are over; after it, the unfinished too."""
        self.is_saved = False

    @property
    def entrants(self) -> list[Entrant]:
        """The entrants in the order that they were named, once `play` has found them."""
        return self._selection.entrants

    @property
    def can_carry_on(self) -> bool:
        """After play: whether there are games left that another run could play.

        There are if an entrant was stopped through no fault of its own, or has no row as it never
        began.
        """
        is_any_stopped = any(row.was_stopped for row in self.rows.values())
        return is_any_stopped or len(self.rows) < len(self.scorecards)

    def play(
        self,
        progress: ProgressCallback | None = None,
        *,
        check_entrants: Callable[[list[Entrant]], object] = lambda _: None,
        on_long_run: Callable[[], object] = lambda: None,
    ) -> None:
        """Find the entrants, reuse what still holds, play the rest, and save the result.

        `progress` is told every so often how far play has got. `check_entrants` sees the entrants
        before any game, and may raise. `on_long_run` is called once, if the run is being saved and
        has gone on for a while: the command then says how to resume it.
        """
        options = self._options
        challenge = self.challenge
        limits = Limits.of(options)
        inputs = input_names(self._wanted, challenge)
        with ExitStack() as stack:
            stack.enter_context(self._files.locked(inputs, options["transcript"]))
            earlier = self._files.read_earlier(challenge)

            recall = None
            if earlier:
                recall = UnchangedEntries(earlier, limits, options["seed"]).entrant_for
            pool, self._selection = stack.enter_context(
                pool_and_selection(self._wanted, challenge, options, recall)
            )
            check_entrants(self.entrants)

            reused = {}
            if earlier:
                reused = reusable_rows(earlier, self.entrants, limits, options["seed"])
            transcript = stack.enter_context(open_transcript(options["transcript"], inputs, reused))
            self.scorecards = [
                Scorecard(entrant, challenge, limits, transcript) for entrant in self.entrants
            ]
            stack.callback(log_unentered_files, self._selection, self.scorecards)

            self._resume_from(reused)
            self._play_and_save(pool, progress, on_long_run)

    def result(self) -> ResultData:
        """The result, with the rows that there are by now."""
        return self._result_with(self.rows)

    def _resume_from(self, earlier_rows: Mapping[str, EntrantResult]) -> None:
        """Put the games of earlier rows on their entrants' scorecards, and tell the user so.

        `earlier_rows` has the rows that still hold, by their entrants' names in this run. An
        entrant with nothing left to play gets its final row at once.
        """
        reused = []
        for card in self.scorecards:
            name = card.entrant.name
            row = earlier_rows.get(name)
            if row is None:
                continue
            card.resume(row)
            reused.append(ReusedRow(row.name, name, card.games_done))
            if row.fault and is_settled(row, card.limits):
                card.stops.append(Stop(card.first_round, row.fault))  # so that it does not play
                self.rows[name] = replace(row, name=name, reused=utc_timestamp())
            elif card.is_over:
                self.rows[name] = replace(row_of(card), created=row.created, reused=utc_timestamp())
            else:
                log.info(f"Carrying on after {counted(card.games_done, 'game')}: {name}")
        if self.rows:
            log.info(f"Reused, as it is unchanged: {', '.join(self.rows)}")
        self._keep_result_within_size()
        self._files.before_play(reused)  # keeps a copy of the old file, if it would lose games

    def _play_and_save(
        self, pool: Pool, progress: ProgressCallback | None, on_long_run: Callable[[], object]
    ) -> None:
        """Play every match. The result is saved every few seconds, and however play ends.

        Nothing is saved without the option `save`. `progress` is told every so often how far play
        has got, and `on_long_run` is called once, if a run that is being saved goes on for a while.
        """
        schedule = Schedule(pool, self.scorecards, self._options["spend"])

        def on_tick() -> None:
            """Every so often: check that the result will not be too big, and report progress."""
            with schedule.lock:
                self._keep_result_within_size()
            if progress:
                progress(*schedule.progress())

        def checkpoint() -> ResultData:
            """On the thread that saves: the result so far, with running matches' games too."""
            with schedule.lock:
                schedule.catch_up()
                result = self._result_with(self._rows_so_far())
            self._files.before_saving(result)  # keeps a copy of the file, if it would lose games
            return result

        pool.on_tick = on_tick
        try:
            with ExitStack() as stack:
                if self._files.save_path:
                    stack.enter_context(
                        saving_checkpoints(self._files.save_path, checkpoint, on_long_run)
                    )
                for card in schedule.play_and_yield_finished():
                    with schedule.lock:
                        self._add_final_row(card)
            on_tick()  # once more, for the last rows
        finally:
            with suppress(OSError):  # from the transcript, which must not cost the result
                schedule.catch_up()
            self.rows = self._rows_so_far()
            if self._files.save_path and self.rows:
                self._files.save(self.result())
                self.is_saved = True

    def _add_final_row(self, card: Scorecard) -> None:
        """Keep a finished entrant's row, and warn if it answered differently when asked twice."""
        name = card.entrant.name
        if name in self.rows:  # it was reused or disqualified
            return
        row = row_of(card)
        self.rows[name] = row
        if card.unrepeatable_at is not None and not row.error:
            log.warning(unrepeatable_message(card.entrant, card.unrepeatable_at))

    def _rows_so_far(self) -> dict[str, EntrantResult]:
        """The final rows, and an unfinished one for each entrant that is still playing.

        An entrant that has no game yet has no row, except on real days.
        """
        rows = dict(self.rows)
        for card in self.scorecards:
            if card.entrant.name in rows:
                continue
            row = row_of(card)
            is_yet_to_play = row.error_kind is FaultKind.INTERRUPTED and row.games_played == 0
            if not is_yet_to_play or self.challenge.days:
                rows[row.name] = row
        return rows

    def _result_with(self, rows: Mapping[str, EntrantResult]) -> ResultData:
        """A result of these rows, by name. It lists the other entrants as unplayed."""
        names = sorted(card.entrant.name for card in self.scorecards)
        _, skipped = unentered_files(self._selection, self.scorecards)
        return ResultData(
            self.challenge,
            tuple(rows[name] for name in names if name in rows),
            skipped=bounded_skipped(skipped),
            unplayed=tuple(name for name in names if name not in rows),
        )

    def _keep_result_within_size(self) -> None:
        """See that the saved result will be small enough to open, or else raise.

        Confined entries that take too much of it are failed, and get their final rows. The estimate
        is made again only when a row is final, or an entrant turns out to need more rounds.
        """
        state = (len(self.rows), sum(card.games_expected for card in self.scorecards))
        if not self._files.save_path or state == self._size_checked_for:
            return
        self._size_checked_for = state
        for card in disqualify_oversized(self.scorecards, self._row_sizes):
            self.rows[card.entrant.name] = row_of(card)

"""`run`: a tournament."""

import logging
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, nullcontext, suppress
from typing import Unpack

from msgspec.structs import replace

from arena.game.challenge_setup import set_up
from arena.library import Details, ignore
from arena.library.entering import left_in_folders, names_of_inputs, start_workers, tell_of_folders
from arena.library.result import Result
from arena.library.result_files import ResultFiles
from arena.library.result_room import make_room
from arena.options import RunOptions, checked_options
from arena.plugins.entrant import ALL, Entrant
from arena.plugins.resolving import Lineup, Wanted
from arena.results.checkpoints import saving_as_it_goes
from arena.results.data import EntrantResult, Limits, ResultData, now
from arena.results.size import bounded_skipped
from arena.tournament.failure_messages import unrepeatable_message
from arena.tournament.reuse import reusable_rows
from arena.tournament.schedule import Schedule
from arena.tournament.tally import Tally
from arena.tournament.transcript import transcribing
from arena.wording import counted
from arena.workers.pool import Pool, ProgressCallback

log = logging.getLogger(__name__)


def run(
    *entrants: Wanted,
    progress: ProgressCallback | None = None,
    _details: Details["Tournament"] = ignore,
    **keywords: Unpack[RunOptions],
) -> Result:
    """A tournament. Each entrant plays in processes of its own, or with `jobs=0` in this one.

    The keywords are the options of `arena run`. It is saved, as it goes, only if `save` names a
    file. `reuse` names a result whose unchanged play is taken over, and may be that same file.
    """
    tournament = Tournament(entrants, checked_options(RunOptions, keywords))
    _details(tournament)
    tournament.play(progress)
    return tournament.result()


class Tournament:
    """One run. What was played is kept here, and saved, even if `play` is cut short."""

    def __init__(self, wanted: Sequence[Wanted], options: RunOptions) -> None:
        self._wanted, self._options, self.challenge = wanted or [ALL], options, set_up(options)
        self._files = ResultFiles(options["save"], options["reuse"])
        self._lineup = Lineup([], [])
        self._tallies: list[Tally] = []
        self._size_checked_at: object = None
        self.rows: dict[str, EntrantResult] = {}
        """During play, those that are over. After it, the unfinished too."""
        self.is_saved = False
        self.on_long_run: Callable[[], object] = ignore

    def play(
        self, progress: ProgressCallback | None, check: Callable[[list[Entrant]], object] = ignore
    ) -> list[Entrant]:
        """Play every round, and return the entrants in the order that they were named.

        `check` sees them before any game, and may raise.
        """
        challenge, options, limits = self.challenge, self._options, Limits.of(self._options)
        inputs, transcript = names_of_inputs(self._wanted, challenge), options["transcript"]
        with ExitStack() as stack:
            stack.enter_context(self._files.claimed(inputs, transcript))
            earlier = self._files.earlier(challenge)
            pool, self._lineup = stack.enter_context(
                start_workers(self._wanted, challenge, options)
            )
            check(entrants := self._lineup.entrants)
            reused = reusable_rows(earlier, entrants, limits, options["seed"]) if earlier else {}
            record = stack.enter_context(transcribing(transcript, inputs, reused))
            self._tallies = [Tally(each, challenge, limits, record) for each in entrants]
            stack.callback(tell_of_folders, self._lineup, self._tallies)
            self._take_over(reused)
            self._play_and_save(pool, progress)
        return entrants

    def result(self) -> Result:
        return Result(self._data(self.rows), self._options["rank"])

    @property
    def can_carry_on(self) -> bool:
        """Whether there are games left that another run could play."""
        is_stopped = any(row.was_stopped for row in self.rows.values())
        return is_stopped or len(self.rows) < len(self._tallies)

    def _take_over(self, reused: Mapping[str, EntrantResult]) -> None:
        taken = []
        for tally in self._tallies:
            if not (row := reused.get(name := tally.entrant.name)):
                continue
            tally.resume(row)
            taken.append((row.name, name, tally.games_done))
            if tally.is_over:
                self.rows[name] = replace(tally.result(), created=row.created, reused=now())
            else:
                log.info(f"Carrying on after {counted(tally.games_done, 'game')}: {name}")
        if self.rows:
            log.info(f"Reused, as it is unchanged: {', '.join(self.rows)}")
        self._make_room()
        self._files.begin(taken)

    def _play_and_save(self, pool: Pool, progress: ProgressCallback | None) -> None:
        schedule, place = Schedule(pool, self._tallies), self._files.place

        def tick() -> None:
            with schedule.lock:
                self._make_room()
            if progress:
                progress(*schedule.progress())

        def snapshot() -> ResultData:
            with schedule.lock:
                schedule.catch_up()
                data = self._data(self._rows_so_far())
            self._files.before_saving(data)
            return data

        pool.tick = tick
        try:
            with saving_as_it_goes(place, snapshot, self.on_long_run) if place else nullcontext():
                schedule.play(self._keep)
            tick()
        finally:
            with suppress(OSError):  # in writing the transcript, which must not cost the result
                schedule.catch_up()
            self.rows = self._rows_so_far()
            if place and self.rows:
                self._files.save(self._data(self.rows))
                self.is_saved = True

    def _keep(self, tally: Tally) -> None:
        if (name := tally.entrant.name) not in self.rows:
            self.rows[name] = row = tally.result()
            if tally.unrepeatable_at is not None and not row.error:
                log.warning(unrepeatable_message(name, tally.unrepeatable_at))

    def _rows_so_far(self) -> dict[str, EntrantResult]:
        """One that has no game yet has no row, except on real days."""
        going = (each.result() for each in self._tallies if each.entrant.name not in self.rows)
        return self.rows | {
            row.name: row
            for row in going
            if row.games_played or self.challenge.days or not row.unfinished
        }

    def _data(self, rows: Mapping[str, EntrantResult]) -> ResultData:
        names = sorted(each.entrant.name for each in self._tallies)
        _, skipped = left_in_folders(self._lineup, self._tallies)
        return ResultData(
            self.challenge,
            tuple(rows[name] for name in names if name in rows),
            skipped=bounded_skipped(skipped),
            unplayed=tuple(name for name in names if name not in rows),
        )

    def _make_room(self) -> None:
        """See that the result can be opened again, whenever it turns out to grow."""
        state = len(self.rows), sum(each.games_expected for each in self._tallies)
        if self._files.place and state != self._size_checked_at:
            self._size_checked_at = state
            for tally in make_room(self._tallies):
                self.rows[tally.entrant.name] = tally.result()

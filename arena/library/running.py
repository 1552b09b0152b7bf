"""Running a tournament."""

import logging
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import replace
from typing import Unpack

from arena import defaults
from arena.game.contest import Contest
from arena.game.contest_setup import set_up
from arena.library.referee_options import PlayKeywords, RefereeOptions, split_keywords
from arena.library.result import Result
from arena.library.result_files import FileName, ResultFiles
from arena.library.run_setup import names_of_inputs, start_workers
from arena.library.transcript import transcribing
from arena.library.worker_options import WorkerOptions
from arena.messages import counted
from arena.plugins.entrant import Entrant
from arena.plugins.resolving import Wanted
from arena.plugins.spec import ALL
from arena.results import storage
from arena.results.checkpoints import saving_as_it_goes
from arena.results.data import EntrantResult, ResultData, now
from arena.results.standings import require_ranking
from arena.tournament.result_size import expected_bytes
from arena.tournament.reuse import unchanged_rows
from arena.tournament.schedule import Schedule, tally_for
from arena.tournament.tally import Tally
from arena.workers.choose_pool import Jobs
from arena.workers.pool import Pool, ProgressCallback

log = logging.getLogger(__name__)


def run(
    *entrants: Wanted,
    rounds: int | None = None,
    rank: str = defaults.RANK,
    recursive: bool = False,
    save: FileName | None = None,
    reuse: FileName | None = None,
    jobs: Jobs = None,
    timeout: float | None = None,
    scheduler: str | None = None,
    progress: ProgressCallback | None = None,
    **options: Unpack[PlayKeywords],
) -> Result:
    """A tournament, in this process unless `jobs` or `scheduler` is given.

    It is saved, as it goes, only if `save` names a file. `reuse` names a result whose unchanged
    play is taken over, and may be that same file.

    The rules are the options of `arena run`: words, answers, guesses, secrets, sample, days,
    puzzles, length, column, encoding, hard, strict, max_guesses and seed. So are the referee's:
    retries, forfeit, move_timeout, allow_inconsistent and transcript.
    """
    (rules, referee), workers = split_keywords(options), WorkerOptions(jobs, timeout, scheduler)
    contest, files = set_up(rules), ResultFiles(save, reuse)
    tournament = Tournament(entrants, contest, workers, referee, rounds, rank, recursive, files)
    tournament.play(progress)
    return tournament.result()


class Tournament:
    """One run. What was played is kept here, and saved, even if `play` is cut short."""

    def __init__(
        self,
        wanted: Sequence[Wanted],
        contest: Contest,
        workers: WorkerOptions,
        referee: RefereeOptions,
        rounds: int | None = None,
        rank: str = defaults.RANK,
        recursive: bool = False,
        files: ResultFiles | None = None,
    ) -> None:
        require_ranking(rank)
        self._wanted, self._contest, self._workers = wanted or [ALL], contest, workers
        self._limits, self._transcript = referee.limits(workers, rounds), referee.transcript
        self._rank, self._recursive, files = rank, recursive, files or ResultFiles()
        self._inputs = names_of_inputs(self._wanted, contest)
        self._place = files.place_to_save(self._inputs, self._transcript)
        self._earlier = files.earlier(contest)
        self._tallies: list[Tally] = []
        self._skipped: dict[str, str] = {}
        self._size_checked_at: object = None
        self.rows: dict[str, EntrantResult] = {}
        """During play, those that are over. After it, the unfinished too."""
        self.is_saved = False
        self.on_first_save: Callable[[], object] = lambda: None

    def play(
        self,
        progress: ProgressCallback | None,
        check: Callable[[list[Entrant]], object] | None = None,
    ) -> list[Entrant]:
        """Play every round, and return the entrants in the order that they were named.

        `check` sees them before any game, and may raise.
        """
        contest, limits = self._contest, self._limits
        with start_workers(self._wanted, contest, self._workers, self._recursive) as (pool, lineup):
            entrants, self._skipped, reused = lineup.entrants, lineup.skipped, {}
            if check:
                check(entrants)
            if self._earlier:
                reused = unchanged_rows(self._earlier, entrants, limits, contest.options.seed)
            with transcribing(self._transcript, self._inputs, reused) as record:
                self._tallies = [tally_for(each, contest, limits, record) for each in entrants]
                self._take_over(reused)
                self._require_room()
                self._play_and_save(pool, progress)
        return entrants

    def result(self) -> Result:
        return Result(self._data(self.rows), self._rank)

    @property
    def can_carry_on(self) -> bool:
        """Whether there are games left that another run could play."""
        return len(self.rows) < len(self._tallies) or any(r.unfinished for r in self.rows.values())

    def _take_over(self, reused: Mapping[str, EntrantResult]) -> None:
        for tally in self._tallies:
            if not (row := reused.get(name := tally.entrant.name)):
                continue
            tally.resume(row)
            if tally.is_over:
                self.rows[name] = replace(tally.result(), created=row.created, reused=now())
            else:
                log.info(f"Carrying on after {counted(row.games_played, 'game')}: {name}")
        if self.rows:
            log.info(f"Reused, as it is unchanged: {', '.join(self.rows)}")

    def _play_and_save(self, pool: Pool, progress: ProgressCallback | None) -> None:
        schedule = Schedule(pool, self._tallies)

        def tick() -> None:
            self._require_room()
            if progress:
                progress(*schedule.progress())

        def snapshot() -> ResultData:
            with schedule.lock:
                return self._data(self._rows_so_far())

        pool.tick, place = tick, self._place
        try:
            with saving_as_it_goes(place, snapshot, self.on_first_save) if place else nullcontext():
                schedule.play(self._keep)
            tick()
        finally:
            self.rows = self._rows_so_far()
            if place and self.rows:
                storage.save(self._data(self.rows), place)
                self.is_saved = True

    def _keep(self, tally: Tally) -> None:
        if tally.entrant.name not in self.rows:
            self.rows[tally.entrant.name] = tally.result()

    def _rows_so_far(self) -> dict[str, EntrantResult]:
        """One that has no game yet has no row, except on real days."""
        going = (each for each in self._tallies if each.entrant.name not in self.rows)
        return self.rows | {
            row.name: row
            for row in map(Tally.result_so_far, going)
            if row.games_played or self._contest.days or not row.unfinished
        }

    def _data(self, rows: Mapping[str, EntrantResult]) -> ResultData:
        names = sorted(each.entrant.name for each in self._tallies)
        return ResultData(
            self._contest,
            tuple(rows[name] for name in names if name in rows),
            skipped=self._skipped,
            unplayed=tuple(name for name in names if name not in rows),
        )

    def _require_room(self) -> None:
        """Refuse a result that could not be opened again, as soon as that can be foreseen."""
        state = len(self.rows), sum(each.games_expected for each in self._tallies)
        if self._place and state != self._size_checked_at:
            self._size_checked_at = state
            storage.require_readable_size(expected_bytes(self._tallies))

"""Running a tournament."""

import logging
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, nullcontext, suppress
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
from arena.library.worker_options import Jobs, WorkerOptions
from arena.messages import counted
from arena.plugins.entrant import Entrant
from arena.plugins.resolving import Wanted
from arena.plugins.spec import ALL
from arena.results import storage
from arena.results.checkpoints import saving_as_it_goes
from arena.results.data import EntrantResult, ResultData, now
from arena.results.standings import require_ranking
from arena.tournament.failure_messages import unrepeatable_message
from arena.tournament.reuse import reusable_rows
from arena.tournament.schedule import Schedule
from arena.tournament.tally import Tally
from arena.workers.pool import Pool, ProgressCallback

log = logging.getLogger(__name__)

_BYTES_AROUND_A_GAME = 8
_MARGIN = 1.05  # later rounds may be longer than the first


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
    """A tournament. Each entrant plays in processes of its own, or with `jobs=0` in this one.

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
        self._rank, self._recursive, self._files = rank, recursive, files or ResultFiles()
        self._inputs = names_of_inputs(self._wanted, contest)
        self._tallies: list[Tally] = []
        self._skipped: dict[str, str] = {}
        self._size_checked_at: object = None
        self.rows: dict[str, EntrantResult] = {}
        """During play, those that are over. After it, the unfinished too."""
        self.is_saved = False
        self.on_long_run: Callable[[], object] = lambda: None

    def play(
        self,
        progress: ProgressCallback | None,
        check: Callable[[list[Entrant]], object] | None = None,
    ) -> list[Entrant]:
        """Play every round, and return the entrants in the order that they were named.

        `check` sees them before any game, and may raise.
        """
        contest, limits = self._contest, self._limits
        with ExitStack() as stack:
            stack.enter_context(self._files.claimed(self._inputs, self._transcript))
            earlier = self._files.earlier(contest)
            pool, lineup = stack.enter_context(
                start_workers(self._wanted, contest, self._workers, self._recursive)
            )
            entrants, self._skipped = lineup.entrants, lineup.skipped
            if check:
                check(entrants)
            seed = contest.options.seed
            reused = reusable_rows(earlier, entrants, limits, seed) if earlier else {}
            record = stack.enter_context(transcribing(self._transcript, self._inputs, reused))
            self._tallies = [Tally(each, contest, limits, record) for each in entrants]
            self._take_over(reused)
            self._play_and_save(pool, progress)
        return entrants

    def result(self) -> Result:
        return Result(self._data(self.rows), self._rank)

    @property
    def can_carry_on(self) -> bool:
        """Whether there are games left that another run could play."""
        is_stopped = any(row.unfinished and not row.timed_out for row in self.rows.values())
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
        self._require_room()
        self._files.begin(taken)

    def _play_and_save(self, pool: Pool, progress: ProgressCallback | None) -> None:
        schedule, place = Schedule(pool, self._tallies), self._files.place

        def tick() -> None:
            self._require_room()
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
                self._files.before_saving(data := self._data(self.rows))
                storage.save(data, place)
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
        if self._files.place and state != self._size_checked_at:
            self._size_checked_at = state
            going = (each for each in self._tallies if not each.has_given_up)
            storage.require_readable_size(sum(map(_expected_bytes, going)))


def _expected_bytes(tally: Tally) -> int:
    """Its row's size in the file. That rises if a function turns out to need more rounds."""
    contest, rounds = tally.contest, tally.rounds()
    if rounds and len(rounds[0].games) == len(contest.games):
        words = rounds[0].total / len(contest.games)
    else:  # a generator may go on for long before it has a whole round to judge by
        words = contest.rules.max_guesses + 1 if tally.is_game_by_game else 1
    game = words * (len(contest.secrets[0].encode()) + 1) + _BYTES_AROUND_A_GAME
    return int(_MARGIN * game * tally.games_expected)

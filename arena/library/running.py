"""Running a tournament."""

from collections.abc import Callable, Iterable, Sequence
from typing import Unpack

from arena import defaults
from arena.game.contest import Contest, set_up
from arena.library.referee_options import PlayKeywords, RefereeOptions, split_keywords
from arena.library.result import Result
from arena.library.run_setup import ProgressCallback, names_of_inputs, start_workers
from arena.library.transcript import transcribing
from arena.library.worker_options import WorkerOptions
from arena.plugins.entrant import Entrant
from arena.plugins.resolving import Wanted
from arena.plugins.spec import ALL
from arena.results.data import EntrantResult, ResultData
from arena.results.standings import require_ranking
from arena.tournament.schedule import Schedule, tally_for
from arena.tournament.tally import Tally
from arena.workers.choose_pool import Jobs


def run(
    *entrants: Wanted,
    rounds: int | None = None,
    rank: str = defaults.RANK,
    jobs: Jobs = None,
    timeout: float | None = None,
    scheduler: str | None = None,
    progress: ProgressCallback | None = None,
    **options: Unpack[PlayKeywords],
) -> Result:
    """A tournament, in this process unless `jobs` or `scheduler` is given. It saves no result.

    The rules are the options of `arena run`: words, answers, guesses, secrets, sample, days,
    puzzles, length, column, encoding, hard, strict, max_guesses and seed. So are the referee's:
    retries, forfeit, move_timeout, allow_inconsistent and transcript.
    """
    (rules, referee), workers = split_keywords(options), WorkerOptions(jobs, timeout, scheduler)
    tournament = Tournament(entrants, set_up(rules), workers, referee, rounds, rank)
    tournament.play(progress)
    return tournament.result()


class Tournament:
    """One run. What has finished is kept here, even if `play` is cut short."""

    def __init__(
        self,
        wanted: Sequence[Wanted],
        contest: Contest,
        workers: WorkerOptions,
        referee: RefereeOptions,
        rounds: int | None = None,
        rank: str = defaults.RANK,
    ) -> None:
        require_ranking(rank)
        self._wanted, self._contest, self._workers = wanted or [ALL], contest, workers
        self._limits, self._transcript = referee.limits(workers, rounds), referee.transcript
        self._rank = rank
        self.inputs = names_of_inputs(self._wanted, contest)
        self.finished: dict[str, EntrantResult] = {}

    def play(
        self,
        progress: ProgressCallback | None,
        check: Callable[[list[Entrant]], object] | None = None,
    ) -> list[Entrant]:
        """Play every round, and return the entrants in the order that they were named.

        `check` sees them before any game, and may raise.
        """
        contest = self._contest
        with (
            transcribing(self._transcript, self.inputs) as record,
            start_workers(self._wanted, contest, self._workers) as (pool, entrants),
        ):
            if check:
                check(entrants)
            tallies = [tally_for(each, contest, self._limits, record) for each in entrants]
            schedule = Schedule(pool, tallies)
            if progress:
                pool.tick = lambda: progress(*schedule.progress())
            try:
                self._keep(schedule.play())
            finally:
                self._keep(schedule.cut_short())
            pool.tick()
        return entrants

    def result(self) -> Result:
        entrants = tuple(self.finished[name] for name in sorted(self.finished))
        return Result(ResultData(self._contest, entrants), self._rank)

    def _keep(self, tallies: Iterable[Tally]) -> None:
        for tally in tallies:
            self.finished[tally.entrant.name] = tally.result()

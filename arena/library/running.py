"""Running a tournament."""

from collections.abc import Callable, Sequence
from typing import Unpack

from arena import defaults
from arena.game.contest import Contest, set_up, whole
from arena.game.rule_options import RuleKeywords, RuleOptions
from arena.library.result import Result
from arena.library.run_setup import ProgressCallback, start_workers
from arena.library.worker_options import WorkerOptions
from arena.lists import limits
from arena.plugins.entrant import Entrant
from arena.plugins.resolving import Wanted
from arena.plugins.spec import ALL, parse
from arena.results.data import EntrantResult, ResultData
from arena.results.standings import require_ranking
from arena.tournament.schedule import Schedule
from arena.workers.choose_pool import Jobs


def run(
    *entrants: Wanted,
    rounds: int = defaults.ROUNDS,
    rank: str = defaults.RANK,
    jobs: Jobs = None,
    timeout: float | None = None,
    scheduler: str | None = None,
    progress: ProgressCallback | None = None,
    **rules: Unpack[RuleKeywords],
) -> Result:
    """A tournament, in this process unless `jobs` or `scheduler` is given. It writes no file.

    The rules are the options of `arena run`: words, answers, guesses, secrets, sample, length,
    column, encoding, hard, max_guesses and seed.
    """
    workers = WorkerOptions(jobs, timeout, scheduler)
    tournament = Tournament(entrants, set_up(RuleOptions(**rules)), workers, rounds, rank)
    tournament.play(progress)
    return tournament.result()


class Tournament:
    """One run. What has finished is kept here, even if `play` is cut short."""

    def __init__(
        self,
        wanted: Sequence[Wanted],
        contest: Contest,
        workers: WorkerOptions,
        rounds: int = defaults.ROUNDS,
        rank: str = defaults.RANK,
    ) -> None:
        require_ranking(rank)
        self._wanted, self._contest, self._workers = wanted or [ALL], contest, workers
        self._rounds, self._rank = whole("rounds", rounds, 1, limits.ROUNDS), rank
        self.finished: dict[str, EntrantResult] = {}

    @property
    def inputs(self) -> list[str]:
        """The names of what it reads, any of which may be a file."""
        targets = [parse(each).target for each in self._wanted if isinstance(each, str)]
        return [*targets, *self._contest.options.files]

    def play(
        self,
        progress: ProgressCallback | None,
        check: Callable[[list[Entrant]], object] | None = None,
    ) -> list[Entrant]:
        """Play every round, and return the entrants in the order that they were named.

        `check` sees them before any game, and may raise.
        """
        with start_workers(self._wanted, self._contest.rules, self._workers) as (pool, entrants):
            if check:
                check(entrants)
            timeout = self._workers.round_timeout
            schedule = Schedule(pool, entrants, self._contest, self._rounds, timeout)
            if progress:
                pool.tick = lambda: progress(*schedule.progress())
            for result in schedule.play():
                self.finished[result.name] = result
            pool.tick()
        return entrants

    def result(self) -> Result:
        entrants = tuple(self.finished[name] for name in sorted(self.finished))
        return Result(ResultData(self._contest, entrants), self._rank)

"""Who plays when: one round for everyone, and more for those who use chance."""

import logging
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field

from arena.game.contest import Contest
from arena.plugins.entrant import Entrant
from arena.results.data import Chance, EntrantResult
from arena.tournament.failure_messages import failure_message, how_to_see, unrepeatable_message
from arena.tournament.rounds import RoundReport, round_task
from arena.workers.pool import Pool
from arena.workers.task import Failure, Task

log = logging.getLogger(__name__)


@dataclass
class _Tally:
    """One entrant's rounds so far."""

    entrant: Entrant
    rounds: int = 1
    running: int = 0
    reports: dict[int, RoundReport] = field(default_factory=dict)
    failures: dict[int, Failure] = field(default_factory=dict)


class Schedule:
    """Hands a tournament's rounds to a pool, and gathers each entrant's result."""

    def __init__(
        self, pool: Pool, entrants: list[Entrant], contest: Contest, rounds: int, timeout: float
    ) -> None:
        self._pool, self._contest, self._rounds, self._timeout = pool, contest, rounds, timeout
        self._tallies = [_Tally(entrant) for entrant in entrants]
        # The slowest go first, so that no core is left idle at the end.
        in_order = sorted(
            self._tallies, key=lambda each: "solve" not in each.entrant.strategy.seems_to_call
        )
        self._queue = deque((each, 1) for each in in_order if not each.entrant.load_error)

    def play(self) -> Iterator[EntrantResult]:
        """Each entrant's result, as soon as it has finished."""
        for each in self._tallies:
            if error := each.entrant.load_error:
                hint = how_to_see(each.entrant, self._contest, self._contest.secrets[0])
                yield self._result(each, error + hint)
        for (each, number), report in self._pool.run_all(self._next_task):
            each.running -= 1
            if isinstance(report, Failure):
                each.failures[number] = report
            else:
                each.reports[number] = report
                if number == 1 and report.depends_on_chance:
                    each.rounds = self._rounds
                    # At the front, so that its process is still there, with its set-up done.
                    self._queue.extendleft((each, later) for later in range(each.rounds, 1, -1))
            if each.failures and not each.running:
                first = min(each.failures)
                error = failure_message(each.failures[first], each.entrant, self._contest, first)
                yield self._result(each, error)
            elif len(each.reports) == each.rounds:
                yield self._result(each)

    def progress(self) -> tuple[int, int, str]:
        """The games played, the games expected so far, and who is playing."""
        size = len(self._contest.secrets)
        going = [each for each in self._tallies if not (each.failures or each.entrant.load_error)]
        done = size * sum(len(each.reports) for each in going) + self._pool.done_so_far()
        expected = size * sum(each.rounds for each in going)
        playing = ", ".join(each.entrant.name for each in going if each.running)
        return min(done, expected), expected, playing

    def _next_task(self) -> tuple[tuple[_Tally, int], Task] | None:
        while self._queue:
            each, number = self._queue.popleft()
            if not each.failures:
                each.running += 1
                task = round_task(each.entrant, self._contest, number, self._timeout)
                return (each, number), task
        return None

    def _result(self, tally: _Tally, error: str | None = None) -> EntrantResult:
        entrant = tally.entrant
        reports = [tally.reports[number] for number in sorted(tally.reports)]
        chance: Chance = "seeded" if any(each.used_rng for each in reports) else "none"
        if found := [each.unrepeatable_at for each in reports if each.unrepeatable_at is not None]:
            chance = "unseeded"
            warning = unrepeatable_message(entrant.name, found[0])
            if error:  # its state may be the cause, and then one game alone will not show it
                error += f"\n{warning}"
            else:
                log.warning(warning)
        return EntrantResult(
            name=entrant.name,
            spec=entrant.spec,
            strategy=entrant.strategy.name,
            options=entrant.options,
            option_values=entrant.option_values,
            description=entrant.strategy.description,
            origin=entrant.strategy.source.origin,
            digest=entrant.strategy.digest,
            seed=self._contest.options.seed,
            chance=chance,
            error=error,
            rounds=() if error else tuple(each.round for each in reports),
        )

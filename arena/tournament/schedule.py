"""The tournament: one round for everyone, and more for those who use chance."""

import logging
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field

from arena.errors import InputError
from arena.game.contest import Contest
from arena.lists import limits
from arena.plugins.entrant import Entrant
from arena.tournament.pool import Pool
from arena.tournament.record import Chance, Entry
from arena.tournament.rounds import Played, how_to_see, round_task, tell_failure, tell_wavering
from arena.tournament.tasks import Failure, Task

log = logging.getLogger(__name__)

DEFAULT_ROUNDS = 10


@dataclass
class _Progress:
    entrant: Entrant
    rounds: int = 1
    running: int = 0
    played: dict[int, Played] = field(default_factory=dict)
    failures: dict[int, Failure] = field(default_factory=dict)


class Tournament:
    def __init__(
        self, pool: Pool, entrants: list[Entrant], contest: Contest, rounds: int = DEFAULT_ROUNDS
    ) -> None:
        if not 1 <= rounds <= limits.ROUNDS:
            raise InputError(f"--rounds must be from 1 to {limits.ROUNDS:,}, not {rounds}.")
        self._pool, self._contest, self._rounds = pool, contest, rounds
        self._field = [_Progress(entrant) for entrant in entrants]
        self._queue = deque((each, 1) for each in self._field if not each.entrant.offer.problem)

    def play(self) -> Iterator[Entry]:
        """Each entrant's entry, as soon as it has finished."""
        for each in self._field:
            if error := each.entrant.load_error:
                hint = how_to_see(each.entrant, self._contest, self._contest.secrets[0])
                yield self._entry(each, error + hint)
        for (each, number), result in self._pool.drain(self._next_task):
            each.running -= 1
            if isinstance(result, Failure):
                each.failures[number] = result
            else:
                each.played[number] = result
                if number == 1 and (result.used_chance or result.wavered_at is not None):
                    each.rounds = self._rounds
                    self._queue += ((each, later) for later in range(2, each.rounds + 1))
            if each.failures and not each.running:
                first = min(each.failures)
                yield self._entry(
                    each, tell_failure(each.failures[first], each.entrant, self._contest, first)
                )
            elif len(each.played) == each.rounds:
                yield self._entry(each)

    def progress(self) -> tuple[int, int, list[str]]:
        """The games played, the games expected so far, and who is playing."""
        size = len(self._contest.secrets)
        going = [each for each in self._field if not (each.failures or each.entrant.offer.problem)]
        done = size * sum(len(each.played) for each in going) + self._pool.games_under_way()
        expected = size * sum(each.rounds for each in going)
        return min(done, expected), expected, [each.entrant.name for each in going if each.running]

    def _next_task(self) -> tuple[tuple[_Progress, int], Task] | None:
        while self._queue:
            each, number = self._queue.popleft()
            if not each.failures:
                each.running += 1
                return (each, number), round_task(
                    each.entrant, self._contest, number, self._pool.timeout
                )
        return None

    def _entry(self, progress: _Progress, error: str | None = None) -> Entry:
        entrant = progress.entrant
        played = [progress.played[number] for number in sorted(progress.played)]
        chance: Chance = "seeded" if any(each.used_chance for each in played) else "none"
        if wavered := [each.wavered_at for each in played if each.wavered_at is not None]:
            chance = "unseeded"
            wavering = tell_wavering(entrant.name, wavered[0])
            if error:  # its state may be the cause, and then one game alone will not show it
                error += f"\n{wavering}"
            else:
                log.warning(wavering)
        return Entry(
            name=entrant.name,
            spec=entrant.spec,
            strategy=entrant.offer.name,
            options=entrant.options,
            description=entrant.offer.description,
            origin=entrant.offer.source.origin,
            digest=entrant.offer.digest,
            seed=self._contest.seed,
            chance=chance,
            error=error,
            rounds=[] if error else [each.round for each in played],
        )

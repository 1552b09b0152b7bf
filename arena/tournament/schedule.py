"""Who plays when: entrants' tasks go to a pool, the slowest entrants first."""

import threading
from collections.abc import Callable, Sequence
from typing import Any

from arena.game.contest import Contest
from arena.plugins.entrant import Entrant
from arena.results.data import Limits
from arena.tournament.game_tally import GameTally
from arena.tournament.tally import Recorder, Tally
from arena.tournament.tree_tally import TreeTally
from arena.workers.pool import Pool
from arena.workers.task import Task


def tally_for(
    entrant: Entrant,
    contest: Contest,
    limits: Limits,
    record: Recorder | None = None,
    only_round: int | None = None,
) -> Tally:
    kind = GameTally if entrant.strategy.yields else TreeTally
    return kind(entrant, contest, limits, record, only_round)


class Schedule:
    """Hands the tallies' tasks to a pool, and their outcomes back to them."""

    def __init__(self, pool: Pool, tallies: Sequence[Tally]) -> None:
        self._pool = pool
        self.lock = threading.RLock()
        """Held while a tally changes, for any other thread that reads one."""
        # A search leaves no core idle at the end if it goes first, and games are split up anyway.
        self._tallies = sorted(
            tallies,
            key=lambda each: (
                each.entrant.strategy.yields,
                not (each.contest.days and each.entrant.strategy.seems_to_read_past),
                "solve" not in each.entrant.strategy.seems_to_call,
            ),
        )

    def play(self, on_over: Callable[[Tally], object] = lambda _: None) -> None:
        """Play until every tally is over, and hand each to `on_over` as soon as it is."""
        for each in self._tallies:
            if each.is_over:
                on_over(each)
        for (each, label), outcome in self._pool.run_all(self._next_task):
            with self.lock:
                each.running -= 1
                each.take(label, outcome)
                if each.is_over:
                    on_over(each)

    def progress(self) -> tuple[int, int, str]:
        """The games played, the games expected so far, and who is playing."""
        going = [each for each in self._tallies if not each.has_given_up]
        done = sum(each.games_done for each in going) + self._pool.done_so_far()
        expected = sum(each.games_expected for each in going)
        playing = ", ".join(each.entrant.name for each in going if each.running)
        return min(done, expected), expected, playing

    def _next_task(self) -> tuple[tuple[Tally, Any], Task] | None:
        # An entrant's tasks follow one another, while its process is there with its set-up done.
        with self.lock:
            for each in self._tallies:
                if not each.has_given_up and (job := each.next_task()):
                    each.running += 1
                    return (each, job[0]), job[1]
        return None

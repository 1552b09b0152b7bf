"""Who plays when: entrants' sittings go to a pool, the slowest entrants first."""

import threading
from collections.abc import Callable, Sequence

from arena.tournament.sitting import Sitting
from arena.tournament.tally import Tally
from arena.workers.pool import Pool


class Schedule:
    """Hands the tallies' sittings to a pool, and back to them when they have ended."""

    def __init__(self, pool: Pool, tallies: Sequence[Tally]) -> None:
        self._pool = pool
        self.lock = threading.RLock()
        """Held while a tally changes, for any other thread that reads one."""
        # A search leaves no core idle at the end if it goes first, and games are split up anyway.
        self._tallies = sorted(
            tallies, key=lambda each: (each.entrant.yields, not each.entrant.traits.slow)
        )
        self._tally_of: dict[Sitting, Tally] = {}

    def play(self, on_over: Callable[[Tally], object] = lambda _: None) -> None:
        """Play until every tally is over, and hand each to `on_over` as soon as it is."""
        for tally in self._tallies:
            if tally.is_over:
                on_over(tally)
        for sitting in self._pool.run_all(self._next_sitting):
            with self.lock:
                tally = self._tally_of.pop(sitting)
                tally.finish(sitting)
                if tally.is_over:
                    on_over(tally)

    def catch_up(self) -> None:
        """Have the tallies read the sittings that are under way."""
        with self.lock:
            for sitting, tally in self._tally_of.items():
                tally.read(sitting)

    def progress(self) -> tuple[int, int, str]:
        """The games played, the games expected so far, and who is playing."""
        with self.lock:
            going = [each for each in self._tallies if not each.has_given_up]
            done = sum(each.games_done for each in going)
            expected = sum(each.games_expected for each in going)
            return done, expected, ", ".join(each.entrant.name for each in going if each.running)

    def _next_sitting(self) -> Sitting | None:
        # An entrant's sittings follow one another, while its process is there with its set-up done.
        with self.lock:
            for tally in self._tallies:
                if not tally.has_given_up and (sitting := tally.next_sitting()):
                    self._tally_of[sitting] = tally
                    return sitting
        return None

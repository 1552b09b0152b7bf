"""Who plays when: entrants' tasks go to a pool, the slowest entrants first."""

from collections.abc import Iterator, Sequence
from typing import Any

from arena.game.contest import Contest
from arena.plugins.entrant import Entrant
from arena.results.data import Limits
from arena.tournament.game_tally import GameTally
from arena.tournament.replies import Stop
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
        # A search leaves no core idle at the end if it goes first, and games are split up anyway.
        self._tallies = sorted(
            tallies,
            key=lambda each: (
                each.entrant.strategy.yields,
                not (each.contest.days and each.entrant.strategy.seems_to_read_past),
                "solve" not in each.entrant.strategy.seems_to_call,
            ),
        )

    def play(self) -> Iterator[Tally]:
        """Each tally, as soon as it is over."""
        yield from [each for each in self._tallies if each.is_over]
        for (each, label), outcome in self._pool.run_all(self._next_task):
            each.running -= 1
            each.take(label, outcome)
            if each.is_over:
                yield each

    def cut_short(self) -> Iterator[Tally]:
        """After an interruption: those whose games were played one by one, and may have cost.

        On real days it is all the rest, so that a board without them does not pass for finished.
        """
        for each in self._tallies:
            is_kept = each.contest.days or (each.is_game_by_game and each.games_done)
            if is_kept and not each.is_over:
                each.stop = each.stop or Stop("the run was cut short.", is_outside=True)
                yield each

    def progress(self) -> tuple[int, int, str]:
        """The games played, the games expected so far, and who is playing."""
        going = [each for each in self._tallies if not each.has_given_up]
        done = sum(each.games_done for each in going) + self._pool.done_so_far()
        expected = sum(each.games_expected for each in going)
        playing = ", ".join(each.entrant.name for each in going if each.running)
        return min(done, expected), expected, playing

    def _next_task(self) -> tuple[tuple[Tally, Any], Task] | None:
        # An entrant's tasks follow one another, while its process is there with its set-up done.
        for each in self._tallies:
            if not each.has_given_up and (job := each.next_task()):
                each.running += 1
                return (each, job[0]), job[1]
        return None

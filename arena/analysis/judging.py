"""What the two ways of reviewing a round have in common: judged moves, and best play's search."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypedDict

from arena.errors import ArenaError
from arena.game.feedback import History
from arena.workers.collect import Collect
from arena.workers.pool import Pool, ProgressCallback
from arena.workers.task import Item

REVIEW_EFFORT = 5
"""The `effort` of the search for best play. A judge has more time than a player."""


class JudgedMoveDict(TypedDict):
    """A `JudgedMove` as users get it."""

    history: list[list[str]]
    candidates: int
    played: str
    best: str
    regret: int
    extra_losses: int
    proven: bool


@dataclass(frozen=True)
class JudgedMove:
    """A move that was played, beside the best one in its position."""

    history: History
    candidates: int
    played: str
    best: str
    regret: int
    """The best total after the move played, less the best total from the position."""
    extra_losses: int
    proven: bool

    def as_dict(self) -> JudgedMoveDict:
        """The move as plain data, for the list of `positions` in a review."""
        return {
            "history": [[guess, feedback] for guess, feedback in self.history],
            "candidates": self.candidates,
            "played": self.played,
            "best": self.best,
            "regret": self.regret,
            "extra_losses": self.extra_losses,
            "proven": self.proven,
        }


class RoundVerdict(NamedTuple):
    """What judging a round has found."""

    best_cost: int
    """The cost of best play on the round's secrets: its losses and total in one number."""
    mistakes: list[JudgedMove]
    unproven: list[History]
    """The positions at which best play is only the best that was found."""


class Judge(NamedTuple):
    """Where searches for best play run: in workers that the entrant has not run in."""

    pool: Pool
    timeout: float
    """In seconds, for each search task. 0 is no limit."""
    progress: ProgressCallback

    def show_progress(self, count_done: Callable[[], int], total: int) -> None:
        """Have the pool report to the progress callback, at each tick from now on.

        It reports `count_done()` out of `total`, with "best play" as the label of the progress bar.
        """
        self.pool.on_tick = lambda: self.progress(count_done(), total, "best play")


def items_of(search: Collect[Item]) -> Sequence[Item]:
    """What a finished search for best play has yielded. It raises if the search failed."""
    if search.record.fault:
        raise ArenaError(f"The search for best play failed: {search.record.fault}")
    return search.record.items

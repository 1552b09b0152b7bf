"""The two kinds of task that entrants play in, and what comes back from each.

The code that they run needs numpy, which would delay the command, so only workers import it.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from arena.game.contest import Contest
from arena.game.feedback import History
from arena.game.notes import Notes
from arena.plugins.entrant import Entrant
from arena.results.data import Limits, Round
from arena.tournament.replies import Reply, Stop
from arena.workers.progress import Progress
from arena.workers.task import Owner, Task

Question = tuple[str | None, History]
"""A position in the tree, with its day if the reply holds for that day alone."""


class KeptReply(NamedTuple):
    """A reply, as a task keeps it in case its process is lost."""

    to: Question | str
    """The position in the tree, or the key of the game."""
    reply: Reply
    used_rng: bool = False
    used_past: bool = False


@dataclass(frozen=True)
class RoundReport:
    """A round of the tree, and what the referee noticed in it."""

    round: Round
    used_rng: bool = False
    unrepeatable_at: History | None = None
    """A position that got two different answers."""
    stop: Stop | None = None
    replies: dict[str, list[Reply]] = field(default_factory=dict)
    """By the key of their game. Empty unless they were asked for."""
    is_from_file: bool = False
    """Its games are not consistent, so they were taken from their file as they stand."""

    @property
    def depends_on_chance(self) -> bool:
        return self.used_rng or self.unrepeatable_at is not None


class BatchReport(NamedTuple):
    """Some games of a strategy that yields."""

    kept: Sequence[KeptReply]
    stop: Stop | None = None
    last_notes: Notes | None = None
    """What it noted in the move at which it stopped."""


def owner_of(entrant: Entrant) -> Owner:
    return entrant.strategy.source.key, f"entrant {entrant.name}"


def round_task(
    entrant: Entrant,
    contest: Contest,
    number: int,
    limits: Limits,
    known: Sequence[KeptReply] = (),
    with_replies: bool = False,
) -> Task:
    """A whole round under the tree's referee, in which the `known` positions are not asked."""
    arguments = entrant, contest, number, limits, known, with_replies
    return Task(
        _owner_of_round(entrant, contest, number), _play_round, arguments, limits.timeout or 0
    )


def batch_task(
    entrant: Entrant, contest: Contest, number: int, games: dict[str, int], limits: Limits
) -> Task:
    """Some games of one round, each given as its key and the number that seeds it."""
    arguments = entrant, contest.rules, contest.days, contest.options.seed, number, games, limits
    owner = _owner_of_round(entrant, contest, number)
    step = min(games.values()) if contest.days else 0
    return Task(owner, _play_batch, arguments, limits.timeout or 0, step)


def _owner_of_round(entrant: Entrant, contest: Contest, number: int) -> Owner:
    """On real days each round has its own processes, which have not seen a later day's past."""
    owner = owner_of(entrant)
    return (*owner, f"round {number} of real days") if contest.days else owner


def _play_round(progress: Progress, *arguments: Any) -> RoundReport:
    from arena.tournament.tree_round import play_round

    return play_round(progress, *arguments)


def _play_batch(progress: Progress, *arguments: Any) -> BatchReport:
    from arena.tournament.game_batch import play_batch

    return play_batch(progress, *arguments)

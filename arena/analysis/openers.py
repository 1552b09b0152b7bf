"""Ranking first guesses by the full score of what follows them."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from hashlib import sha256
from typing import TYPE_CHECKING

from arena.analysis.journal import Journal, Mark
from arena.errors import ArenaError, InputError
from arena.game.contest import Contest
from arena.game.position import Position
from arena.game.rules import Rules
from arena.game.turn import opening
from arena.installation import VERSION
from arena.plugins.entrant import Entrant
from arena.plugins.options import OPENER
from arena.plugins.spec import parse, with_options
from arena.search.cost import ENDLESS, as_cost
from arena.search.solver import TABLE_BYTES, fits_in_memory, solve
from arena.tournament.pool import Pool
from arena.tournament.rounds import play_round, tell_failure
from arena.tournament.storage import RUNS
from arena.tournament.tasks import Failure, Slate, Task

if TYPE_CHECKING:
    from arena.search.explorer import Explorer

_SHORTLIST = 40
_BATCH = 32  # openers to a task, once most are quickly refuted


class OpenerSearch:
    """Scores openers by best play, or by an entrant's play in one round."""

    def __init__(
        self, contest: Contest, entrant: Entrant | None, number: int, top: int, prove: bool
    ) -> None:
        if entrant is None and contest.secrets != contest.rules.answers:
            raise InputError(
                "Best play is defined on the answers. For other secrets name an entrant, "
                "as in: arena openers optimal --secrets played"
            )
        if entrant and OPENER in entrant.options:
            raise InputError(f"{entrant.name} already has an opener. Name openers with --only.")
        if entrant is None and prove and not fits_in_memory(opening(contest.rules)):
            raise InputError(
                f"A proof must hold the feedback table, which is over {TABLE_BYTES >> 20} MB. "
                "Leave out --prove, or use shorter lists."
            )
        self._contest, self._entrant, self._number = contest, entrant, number
        self._top, self._prove = top, prove
        self._marks: dict[str, Mark] = {}
        self._leaders: list[Mark] = []
        self._journal: Journal | None = None

    @property
    def leaders(self) -> list[Mark]:
        return self._leaders[: self._top]

    @property
    def exact(self) -> bool:
        return all(mark.exact for mark in self._marks.values())

    def search(self, pool: Pool, only: Sequence[str]) -> Iterator[tuple[int, int]]:
        """Do the work, yielding how many openers are done out of how many."""
        words = list(only) or _promising(self._contest.rules)
        if self._prove:
            self._journal = Journal(RUNS / f"openers-{self._identity(only)}.jsonl")
            self._note(self._journal.read())
        elif not only:
            words = words[: max(_SHORTLIST, 3 * self._top)]
        pending = deque(word for word in words if not self._is_settled(word))
        done = len(words) - len(pending)
        yield done, len(words)
        for batch, marks in pool.drain(lambda: self._next_task(pending, pool.timeout)):
            if isinstance(marks, Failure):
                raise ArenaError(self._tell(marks, batch[0]))
            self._note(marks)
            if self._journal:
                self._journal.add(marks)
            done += len(marks)
            yield done, len(words)
        if self._journal:
            self._journal.discard()

    @property
    def _limit(self) -> int:
        """An opener that costs this much or more is out of the top, ties included."""
        return self.leaders[-1].cost + 1 if len(self._leaders) >= self._top else ENDLESS

    def _is_settled(self, word: str) -> bool:
        mark = self._marks.get(word)
        return mark is not None and (mark.reached or mark.cost >= self._limit)

    def _note(self, marks: list[Mark]) -> None:
        self._marks |= {mark.word: mark for mark in marks}
        reached = {*self._leaders, *(mark for mark in marks if mark.reached)}
        self._leaders = sorted(reached, key=lambda mark: (mark.cost, mark.word))[: self._top]

    def _next_task(self, pending: deque[str], timeout: float) -> tuple[list[str], Task] | None:
        rules = self._contest.rules
        if not pending:
            return None
        batch = [pending.popleft()]
        if self._entrant:
            arguments = (self._opening_with(batch[0]), self._contest, self._number)
            return batch, Task(_by_entrant, arguments, rules, timeout)
        if not self._prove:
            return batch, Task(_by_bounded_search, (rules, batch[0]), rules)
        while pending and len(batch) < min(_BATCH, len(self._marks) // self._top // 4):
            batch.append(pending.popleft())
        return batch, Task(_by_proof, (rules, batch, self._limit), rules)

    def _opening_with(self, word: str) -> Entrant:
        assert self._entrant
        options = self._entrant.options | {OPENER: word}
        spec = parse(self._entrant.spec)
        head = f"{spec.target}::{spec.name}" if spec.name else spec.target
        return replace(self._entrant, options=options, spec=with_options(head, options))

    def _tell(self, failure: Failure, word: str) -> str:
        if self._entrant:
            return tell_failure(failure, self._opening_with(word), self._contest, self._number)
        return f'The search failed at "{word}": {failure.cause}'

    def _identity(self, only: Sequence[str]) -> str:
        """Everything that a stored finding depends on."""
        contest, rules = self._contest, self._contest.rules
        facts: list[object] = [VERSION, rules.answers, rules.guesses, rules.hard, rules.max_guesses]
        facts += [sorted(only), contest.secrets]
        if entrant := self._entrant:
            facts += [entrant.name, entrant.offer.digest, contest.seed, self._number]
        return sha256(repr(facts).encode()).hexdigest()[:16]


def _promising(rules: Rules) -> list[str]:
    """Every allowed word, those that split the answers into the most groups first."""
    turn = opening(rules)
    return turn.ranked(turn.costs(lambda size: -1), len(rules.guesses))


def _by_entrant(slate: Slate, entrant: Entrant, contest: Contest, number: int) -> list[Mark]:
    played = play_round(slate, entrant, contest, number)
    exact = not played.used_chance and played.wavered_at is None
    return [
        Mark(entrant.options[OPENER], as_cost(played.round.lost, played.round.total), True, exact)
    ]


def _by_bounded_search(slate: Slate, rules: Rules, word: str) -> list[Mark]:
    best = solve(opening(rules).only([word]))
    return [Mark(word, as_cost(best.lost, best.total), True, best.proven)]


def _by_proof(slate: Slate, rules: Rules, words: list[str], limit: int) -> list[Mark]:
    id_of = Position(rules).table.id_of
    costs = {word: _explorer(rules).cost(id_of[word], limit) for word in words}
    return [Mark(word, cost, cost < limit, True) for word, cost in costs.items()]


@lru_cache(maxsize=1)
def _explorer(rules: Rules) -> Explorer:
    """One for each worker, so that what it learns from one opener serves the next."""
    from arena.search.explorer import Explorer

    return Explorer(Position(rules))

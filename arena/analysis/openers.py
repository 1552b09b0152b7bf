"""Ranking first guesses by the full score of what follows them."""

from __future__ import annotations

import logging
import math
from collections import Counter, deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from hashlib import sha256
from typing import TYPE_CHECKING, Any

from arena.analysis.opener_journal import Journal, OpenerScore
from arena.errors import ArenaError, InputError
from arena.game.contest import Contest
from arena.game.position import Position
from arena.game.rules import Rules
from arena.game.turn import opening
from arena.installation import VERSION
from arena.messages import option
from arena.plugins.entrant import Entrant
from arena.plugins.options import OPENER
from arena.plugins.spec import parse, with_options
from arena.results.data import Limits
from arena.results.storage import RUNS
from arena.search.budget import FEWEST_MEMO_BITS, budget_for
from arena.search.compile_units import searcher_for
from arena.search.contenders import by_estimate, letters_of
from arena.search.cost import ENDLESS, as_cost, lost_and_total
from arena.search.solver import TABLE_BYTES, fits_in_memory, solve
from arena.tournament.failure_messages import failure_message
from arena.tournament.tasks import owner_of
from arena.tournament.tree_round import play_round
from arena.workers.pool import Pool
from arena.workers.progress import Progress
from arena.workers.task import ARENA, Failure, Task

if TYPE_CHECKING:
    from arena.search.searcher import Searcher

log = logging.getLogger(__name__)

OnProgress = Callable[[int, int, str], object]

_SHORTLIST, _LONGLIST = 40, 250
_BATCH = 32  # openers to a task, once most are quickly refuted


@dataclass(frozen=True)
class OpenerRanking:
    """The best openers that a search found, and how far that can be trusted."""

    openers: list[dict[str, Any]]
    """Each has a word, a total, the games lost and a mean."""
    strategy: str | None
    """Whose play they were scored by, unless it was best play."""
    tried: int
    is_exact: bool
    is_complete: bool
    """No opener was passed over: none of those named, or else none of the allowed words."""

    def as_data(self) -> dict[str, Any]:
        proven = self.is_exact and self.is_complete
        return {"openers": self.openers, "proven": proven, "tried": self.tried}


class OpenerSearch:
    """Scores openers by best play, or by an entrant's play in one round."""

    def __init__(
        self,
        contest: Contest,
        entrant: Entrant | None,
        number: int,
        top: int,
        prove: bool,
        timeout: float,
    ) -> None:
        """`timeout` is for each opener."""
        if entrant is None and contest.secrets != contest.rules.answers:
            raise InputError(
                "Best play is defined on the answers. "
                'To rank openers on other secrets, name an entrant such as "optimal".'
            )
        if entrant and OPENER in entrant.options:
            raise InputError(
                f"{entrant.name} already has an opener. Name openers with {option('only')}."
            )
        if (
            entrant is None
            and prove
            and not fits_in_memory(opening(contest.rules), len(contest.secrets))
        ):
            raise InputError(
                f"A proof must hold the feedback table, which is over {TABLE_BYTES >> 20} MB. "
                f"Leave out {option('prove', True)}, or use shorter lists."
            )
        self._contest, self._entrant, self._number = contest, entrant, number
        self._top, self._prove, self._timeout = top, prove, timeout
        self._scores: dict[str, OpenerScore] = {}
        self._leaders: list[OpenerScore] = []

    def run(self, pool: Pool, only: Sequence[str], progress: OnProgress) -> OpenerRanking:
        """Score these openers, or if there are none the likeliest, or for a proof all."""
        words = list(only) or self._in_order_of_promise(pool)
        if self._prove:
            journal = Journal(RUNS / f"openers-{self._identity(only)}.jsonl")
            self._note(journal.read())
            if done := sum(map(self._is_settled, words)):
                log.info(f"Resuming: {done:,} of {len(words):,} openers are done.")
            self._score(pool, words, progress, journal)
            journal.discard()
            return self._ranking(len(words), bool(only))
        tried = 0
        while tried < (
            wanted := len(words) if only else min(self._worth_trying(words), len(words))
        ):
            # The limit changes only between waves, so the order in which tasks end has no effect.
            tried = wanted if self._entrant else min(wanted, max(2 * tried, self._top))
            self._score(pool, words[:tried], lambda done, _, note: progress(done, wanted, note))
        return self._ranking(tried, bool(only))

    def _worth_trying(self, words: list[str]) -> int:
        """More where that is cheap, and more again if a leader was found late."""
        fewest = max(_SHORTLIST, 3 * self._top)
        if self._entrant or not all(each.exact for each in self._scores.values()):
            return fewest
        return max(fewest, _LONGLIST, *(2 * words.index(each.word) for each in self._leaders))

    def _score(
        self, pool: Pool, words: list[str], progress: OnProgress, journal: Journal | None = None
    ) -> None:
        pending, limit = deque(word for word in words if not self._is_settled(word)), self._limit
        done = len(words) - len(pending)
        progress(done, len(words), self._best_so_far)
        for batch, scores in pool.run_all(
            lambda: self._next_task(pending, self._limit if self._prove else limit)
        ):
            if isinstance(scores, Failure):
                raise ArenaError(self._failure_message(scores, batch[0]))
            self._note(scores)
            if journal:
                journal.add(scores)
            done += len(scores)
            progress(done, len(words), self._best_so_far)

    @property
    def _best_so_far(self) -> str:
        return f"best: {self._leaders[0].word}" if self._leaders else ""

    def _ranking(self, tried: int, were_named: bool) -> OpenerRanking:
        games = len(self._contest.secrets)
        return OpenerRanking(
            openers=[
                {"word": each.word, "total": total, "lost": lost, "mean": round(total / games, 4)}
                for each in self._leaders
                for lost, total in [lost_and_total(each.cost)]
            ],
            strategy=self._entrant.name if self._entrant else None,
            tried=tried,
            is_exact=all(each.exact for each in self._scores.values()),
            is_complete=were_named or tried == len(self._contest.rules.guesses),
        )

    def _in_order_of_promise(self, pool: Pool) -> list[str]:
        order = _by_most_groups if self._entrant else _by_promise
        [words] = pool.run_each([Task(ARENA, order, (self._contest.rules,))])
        if isinstance(words, Failure):
            raise ArenaError(f"The search failed: {words.cause}")
        return list(words)

    @property
    def _limit(self) -> int:
        """An opener that costs this much or more is out of the top, ties included."""
        return self._leaders[-1].cost + 1 if len(self._leaders) == self._top else ENDLESS

    def _is_settled(self, word: str) -> bool:
        score = self._scores.get(word)
        return score is not None and (score.reached or score.cost >= self._limit)

    def _note(self, scores: list[OpenerScore]) -> None:
        self._scores |= {each.word: each for each in scores}
        reached = {*self._leaders, *(each for each in scores if each.reached)}
        self._leaders = sorted(reached, key=lambda each: (each.cost, each.word))[: self._top]

    def _next_task(self, pending: deque[str], limit: int) -> tuple[list[str], Task] | None:
        rules, timeout = self._contest.rules, self._timeout
        if not pending:
            return None
        batch = [pending.popleft()]
        if self._entrant:
            arguments = (self._opening_with(batch[0]), self._contest, self._number)
            return batch, Task(owner_of(self._entrant), _by_entrant, arguments, timeout)
        while pending and len(batch) < min(_BATCH, len(self._scores) // self._top // 4):
            batch.append(pending.popleft())
        return batch, Task(ARENA, _by_best_play, (rules, batch, limit, self._prove), timeout)

    def _opening_with(self, word: str) -> Entrant:
        assert self._entrant
        options, spec = self._entrant.options | {OPENER: word}, self._entrant.spec
        if spec:
            old = parse(spec)
            spec = with_options(f"{old.target}::{old.name}" if old.name else old.target, options)
        return replace(self._entrant, options=options, spec=spec)

    def _failure_message(self, failure: Failure, word: str) -> str:
        if self._entrant:
            return failure_message(failure, self._opening_with(word), self._contest, self._number)
        return f'The search failed at "{failure.position or word}": {failure.cause}'

    def _identity(self, only: Sequence[str]) -> str:
        """Everything that a stored score depends on."""
        contest, rules = self._contest, self._contest.rules
        facts: list[object] = [
            VERSION,
            rules.answers,
            rules.guesses,
            rules.hard,
            rules.max_guesses,
        ]
        facts += [sorted(only), contest.secrets] + ["strict"] * rules.strict
        if entrant := self._entrant:
            facts += [entrant.name, entrant.strategy.digest, contest.options.seed, self._number]
        return sha256(repr(facts).encode()).hexdigest()[:16]


def _by_most_groups(progress: Progress, rules: Rules) -> list[str]:
    turn = opening(rules)
    return turn.ranked(turn.costs(lambda size: -1), len(rules.guesses))


def _by_promise(progress: Progress, rules: Rules) -> list[str]:
    """By a rough estimate. Words with the same letters score alike, so each puts off the next."""
    position, earlier = Position(rules), Counter[str]()
    due = {}
    for rank, place in enumerate(
        by_estimate(position.table, position.candidate_ids, position.legal_ids), 1
    ):
        word = rules.guesses[place]
        earlier[letters_of(word)] += 1
        due[word] = rank * earlier[letters_of(word)]
    return sorted(due, key=due.__getitem__)


def _by_entrant(
    progress: Progress, entrant: Entrant, contest: Contest, number: int
) -> list[OpenerScore]:
    report = play_round(progress, entrant, contest, number, Limits())
    if report.stop:
        raise ArenaError(report.stop.cause)
    cost = as_cost(report.round.lost, report.round.total)
    return [OpenerScore(entrant.options[OPENER], cost, True, not report.depends_on_chance)]


def _by_best_play(
    progress: Progress, rules: Rules, words: list[str], limit: int, prove: bool
) -> list[OpenerScore]:
    scores = []
    for word in words:
        progress.restart_clock()
        progress.note(word)
        cost, exact = _cost_of(rules, word, limit, math.inf if prove else 1)
        scores.append(OpenerScore(word, cost, cost < limit, exact))
    return scores


def _cost_of(rules: Rules, word: str, limit: int, effort: float) -> tuple[int, bool]:
    turn, size = opening(rules), len(rules.answers)
    if not fits_in_memory(turn, size):
        best = solve(turn.only([word]))
        return as_cost(best.lost, best.total), best.proven
    searcher = _searcher(rules)
    from arena.search.root_search import score

    if effort < math.inf:
        searcher.forget()  # or how far the budget reaches would depend on the earlier openers
    return score(
        searcher, searcher.position.table.id_of[word], limit, budget_for(size, size, effort)
    )


@lru_cache(maxsize=1)
def _searcher(rules: Rules) -> Searcher:
    """One for each worker, so that in a proof what it learns from one opener serves the next."""
    return searcher_for(Position(rules), rules.answers, FEWEST_MEMO_BITS)

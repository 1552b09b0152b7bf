"""`openers`: ranking first guesses by the full score of what follows them."""

from __future__ import annotations

import logging
from collections import deque
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path
from typing import Any, Unpack

import msgspec

from arena.errors import ArenaError, InputError
from arena.files import require_writable
from arena.game.challenge import Challenge
from arena.game.challenge_setup import set_up_without_days
from arena.game.turn import opening
from arena.installation import VERSION
from arena.library import Details, ignore
from arena.library.entering import start_workers
from arena.options import TOP, OpenerOptions, checked_options
from arena.plugins.entrant import Entrant, parse
from arena.plugins.options import OPENER, checked_openers
from arena.plugins.resolving import Wanted
from arena.results.data import Limits
from arena.results.storage import RUNS
from arena.search.contenders import letters_of
from arena.search.cost import ENDLESS, as_cost, lost_and_total
from arena.search.openers import OpenerScore, by_best_play, by_most_groups, by_promise
from arena.search.solver import TABLE_BYTES, fits_in_memory
from arena.tournament.sitting import Sitting
from arena.tournament.tally import Tally
from arena.wording import option
from arena.workers.pool import Pool, ProgressCallback
from arena.workers.task import ARENA, Collect, Task

log = logging.getLogger(__name__)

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


def openers(
    entrant: Wanted | None = None,
    *,
    progress: ProgressCallback | None = None,
    _details: Details[OpenerRanking] = ignore,
    **keywords: Unpack[OpenerOptions],
) -> dict[str, Any]:
    """First guesses, ranked by an entrant's score, or else by best play's."""
    options = checked_options(OpenerOptions, keywords)
    challenge, only = set_up_without_days(options, "openers"), options["only"]
    named = only.split(",") if isinstance(only, str) else list(only or ())
    if only is not None and not named:
        raise InputError("only= holds no word. Name some openers, or leave it out.")
    words = list(dict.fromkeys(checked_openers(named, challenge.rules)))
    top = options["top"] or len(words) or TOP
    with start_workers([entrant] if entrant else [], challenge, options) as (pool, lineup):
        search = _Search(challenge, lineup.only(entrant) if entrant else None, top, options)
        _details(ranking := search.run(pool, words, progress or ignore))
    proven = ranking.is_exact and ranking.is_complete
    return {"openers": ranking.openers, "proven": proven, "tried": ranking.tried}


class _Search:
    """Scores openers by best play, or by an entrant's play in one round."""

    def __init__(
        self, challenge: Challenge, entrant: Entrant | None, top: int, options: OpenerOptions
    ) -> None:
        if entrant and entrant.traits.costs_money:
            raise InputError(
                f"{entrant.name} would play for every opener, and its games cost money. "
                f"Run it with a few, each given as {entrant.name}:opener=WORD."
            )
        if entrant is None and challenge.secrets != challenge.rules.answers:
            raise InputError(
                "Best play is defined on the answers. "
                'To rank openers on other secrets, name an entrant such as "optimal".'
            )
        if entrant and OPENER in entrant.options:
            raise InputError(
                f"{entrant.name} already has an opener. Name openers with {option('only')}."
            )
        size = len(challenge.secrets)
        if (
            entrant is None
            and options["prove"]
            and not fits_in_memory(opening(challenge.rules), size)
        ):
            raise InputError(
                f"A proof must hold the feedback table, which is over {TABLE_BYTES >> 20} MB. "
                f"Leave out {option('prove', True)}, or use shorter lists."
            )
        self._challenge, self._entrant, self._number = challenge, entrant, options["round"]
        self._top, self._prove, self._options = top, options["prove"], options
        self._scores: dict[str, OpenerScore] = {}
        self._tallies: dict[Sitting, Tally] = {}
        self._leaders: list[OpenerScore] = []

    def run(self, pool: Pool, only: Sequence[str], progress: ProgressCallback) -> OpenerRanking:
        """Score these openers, or if there are none the likeliest, or for a proof all."""
        words = list(only) or self._in_order_of_promise(pool)
        if self._prove:
            journal = Journal(RUNS / f"openers-{self._identity(only)}.jsonl")
            self._note(journal.read())
            if done := sum(map(self._is_settled, words)):
                log.info(f"Resuming: {done:,} of {len(words):,} openers are done.")
            self._score(pool, words, len(words), progress, journal)
            journal.discard()
            return self._ranking(len(words), bool(only))
        while len(self._scores) < len(wanted := words if only else self._worth_trying(words)):
            # The limit changes only between waves, so the order in which tasks end has no effect.
            untried = [word for word in wanted if word not in self._scores]
            size = len(untried) if self._entrant else max(len(self._scores), self._top)
            self._score(pool, untried[:size], len(wanted), progress)
        return self._ranking(len(self._scores), bool(only))

    def _worth_trying(self, words: list[str]) -> list[str]:
        """The openers to score: a shortlist from the top of `words`.

        If best play has been exact so far, scores are cheap. Then the leaders' anagrams are added,
        and the list goes twice as far down as the lowest place of a leader's letters.
        """
        count, letters = max(_SHORTLIST, 3 * self._top), list(map(letters_of, words))
        leading: set[str] = set()
        if not self._entrant and all(each.exact for each in self._scores.values()):
            leading = {letters_of(each.word) for each in self._leaders}
            count = max(count, _LONGLIST, *(2 * letters.index(each) for each in leading))
        return [
            word
            for place, word in enumerate(words)
            if place < count or letters[place] in leading or word in self._scores
        ]

    def _score(
        self,
        pool: Pool,
        words: list[str],
        wanted: int,
        progress: ProgressCallback,
        journal: Journal | None = None,
    ) -> None:
        pending, limit = deque(word for word in words if not self._is_settled(word)), self._limit
        progress(len(self._scores), wanted, self._best_so_far)
        for task in pool.run_all(
            lambda: self._next_task(pending, self._limit if self._prove else limit)
        ):
            scores = self._scores_of(task)
            self._note(scores)
            if journal:
                journal.add(scores)
            progress(len(self._scores), wanted, self._best_so_far)

    @property
    def _best_so_far(self) -> str:
        return f"best: {self._leaders[0].word}" if self._leaders else ""

    def _ranking(self, tried: int, were_named: bool) -> OpenerRanking:
        games = len(self._challenge.secrets)
        return OpenerRanking(
            openers=[
                {"word": each.word, "total": total, "lost": lost, "mean": round(total / games, 4)}
                for each in self._leaders
                for lost, total in [lost_and_total(each.cost)]
            ],
            strategy=self._entrant.name if self._entrant else None,
            tried=tried,
            is_exact=all(each.exact for each in self._scores.values()),
            is_complete=were_named or tried == len(self._challenge.rules.guesses),
        )

    def _in_order_of_promise(self, pool: Pool) -> list[str]:
        order = by_most_groups if self._entrant else by_promise
        task = Collect(ARENA, order, self._challenge.rules)
        pool.run_each([task])
        if task.record.fault:
            raise ArenaError(f"The search failed: {task.record.fault}")
        return task.record.items[0]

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

    def _next_task(self, pending: deque[str], limit: int) -> Task[Any] | None:
        if not pending:
            return None
        batch, timeout = [pending.popleft()], self._options["timeout"] or 0  # for each opener
        if self._entrant:
            entrant, limits = self._opening_with(batch[0]), Limits.of(self._options)
            tally = Tally(entrant, self._challenge, limits, None, self._number, as_function=True)
            sitting = tally.next_sitting()
            assert sitting
            self._tallies[sitting] = tally
            return sitting
        while pending and len(batch) < min(_BATCH, len(self._scores) // self._top // 4):
            batch.append(pending.popleft())
        arguments = self._challenge.rules, batch, limit, self._prove
        return Collect(ARENA, by_best_play, *arguments, timeout=timeout, is_timeout_for_each=True)

    def _scores_of(self, task: Task[Any]) -> list[OpenerScore]:
        if isinstance(task, Collect):
            if task.record.fault:
                word = task.arguments[1][len(task.record.items) :][:1]
                raise ArenaError(f'The search failed at "{"".join(word)}": {task.record.fault}')
            return task.record.items
        assert isinstance(task, Sitting)
        tally = self._tallies.pop(task)
        tally.finish(task)
        if error := tally.error(advise_forfeit=False):
            raise ArenaError(str(error))
        [played], word = tally.rounds(), tally.entrant.options[OPENER]
        return [OpenerScore(word, as_cost(played.lost, played.total), True, tally.chance == "none")]

    def _opening_with(self, word: str) -> Entrant:
        assert self._entrant
        options, spec = self._entrant.options | {OPENER: word}, self._entrant.spec
        if spec:
            spec = parse(spec)._replace(options=options).as_text()
        return replace(self._entrant, options=options, spec=spec)

    def _identity(self, only: Sequence[str]) -> str:
        """Everything that a stored score depends on."""
        challenge, rules = self._challenge, self._challenge.rules
        facts: list[object] = [
            VERSION,
            challenge.lists,
            rules.hard,
            rules.strict,
            rules.max_guesses,
        ]
        facts += sorted(only)
        if entrant := self._entrant:
            facts += [entrant.name, entrant.digest, challenge.options["seed"], self._number]
        return sha256(repr(facts).encode()).hexdigest()[:16]


class Journal:
    """A file with a line for each opener that is done."""

    def __init__(self, path: Path) -> None:
        require_writable(path)
        self.path = path

    def read(self) -> list[OpenerScore]:
        scores = []
        for line in self.path.read_bytes().splitlines() if self.path.exists() else ():
            with suppress(ValueError):  # a line cut short is simply done again
                scores.append(msgspec.json.decode(line, type=OpenerScore))
        return scores

    def add(self, scores: Iterable[OpenerScore]) -> None:
        with self.path.open("ab") as file:
            file.write(b"".join(b"\n" + msgspec.json.encode(score) for score in scores))

    def discard(self) -> None:
        self.path.unlink(missing_ok=True)

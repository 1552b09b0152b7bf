"""The work of `openers`: choosing which first guesses to score, and ranking them."""

import logging
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NotRequired, TypedDict

from arena.analysis.opener_journal import OpenerJournal
from arena.analysis.opener_scorers import BestPlayScorer, EntrantScorer, OpenerScorer
from arena.challenges.challenge import Challenge
from arena.challenges.from_options import set_up_without_days
from arena.errors import InputError
from arena.game.feedback import History
from arena.game.rules import Rules, why_illegal
from arena.lists.shipped import Words
from arena.options import DEFAULT_TOP, OpenerOptions
from arena.plugins.selection import EntrantArgument
from arena.plugins.strategy_options.opener import checked_openers, history_after_opening
from arena.search.contenders import anagram_key
from arena.search.cost import INFINITE, lost_and_total
from arena.search.openers import OpenerScore
from arena.tournament.preparation import pool_and_selection
from arena.wording import counted, option
from arena.workers.pool import Pool, ProgressCallback, no_progress
from arena.workers.task import Task

log = logging.getLogger(__name__)

# Without a proof, so many of the most promising openers are scored.
_SHORTLIST = 40
_SHORTLIST_PER_PLACE = 3  # for each place of the ranking, if that comes to more
_LONGLIST = 250  # where scores are cheap

# A task takes one more opener each time that so many times `top` have been scored. By then the
# leaders are hard to beat, and most searches are short.
_SCORES_PER_PLACE_FOR_GROWTH = 4


class OpenerDict(TypedDict):
    """One opener's place in a ranking."""

    word: str
    total: int
    lost: int
    mean: float
    skipped: NotRequired[int]
    """After fixed words in hard or strict mode: in how many games the mode forbids this one."""


class OpenersDict(TypedDict):
    """What `arena.openers` returns, and `arena openers --format json` prints."""

    openers: list[OpenerDict]
    proven: bool
    tried: int
    after: NotRequired[list[str]]
    """The fixed words that are played before each opener, if there are any."""


@dataclass(frozen=True)
class OpenerRanking:
    """The best openers that a search found, and how far that can be trusted."""

    openers: list[OpenerDict]
    after: Words
    """The fixed words that are played before each opener."""
    strategy: str | None
    """Whose play the openers were scored by, unless it was best play."""
    tried: int
    is_exact: bool
    is_complete: bool
    """Whether every opener was tried: all that were named, or else all the allowed words."""

    def as_dict(self) -> OpenersDict:
        """The ranking as `arena.openers` returns it.

        It is proven if every opener was tried, and no score rests on luck or on a shortened search.
        """
        is_proven = self.is_exact and self.is_complete
        ranking: OpenersDict = {"openers": self.openers, "proven": is_proven, "tried": self.tried}
        if self.after:
            ranking["after"] = list(self.after)
        return ranking


def rank_openers(
    wanted: EntrantArgument | None, options: OpenerOptions, progress: ProgressCallback | None
) -> OpenerRanking:
    """The best openers for the entrant that `wanted` names, or else for best play.

    The openers to try are those that the option `only` names, or else all the allowed words. With
    the option `prove`, no search is cut short. With neither option, only a shortlist of the most
    promising words is tried. With the option `after`, each opener follows those fixed words.
    """
    challenge = set_up_without_days(options, "openers")
    after = _fixed_words(options, challenge.rules)
    named = list(dict.fromkeys(_words_in("only", options["only"], challenge.rules)))
    top = options["top"] or len(named) or DEFAULT_TOP

    with pool_and_selection([wanted] if wanted else [], challenge, options) as (pool, selection):
        scorer: OpenerScorer
        if wanted:
            scorer = EntrantScorer(selection.single_entrant(wanted), challenge, after, options)
        else:
            scorer = BestPlayScorer(challenge, after, options)
        search = _OpenerSearch(scorer, pool, top, progress or no_progress)

        words = named or scorer.in_order_of_promise(pool)
        if options["prove"]:
            journal = OpenerJournal(challenge, scorer.entrant, options["round"], after, named)
            search.prove(words, journal)
        elif named:
            search.score_in_waves(lambda: words)
        else:  # the shortlist is made anew after each wave of scores, which may lengthen it
            search.score_in_waves(lambda: search.shortlist(words))

    tried = len(words) if options["prove"] else len(search.scores)
    openers = [_as_opener_dict(score, challenge) for score in search.leaders]
    if after and challenge.rules.hard:
        _count_skips(openers, after, challenge)
    return OpenerRanking(
        openers=openers,
        after=after,
        strategy=scorer.entrant.name if scorer.entrant else None,
        tried=tried,
        is_exact=search.is_exact,
        is_complete=bool(named) or tried == len(challenge.rules.guesses),
    )


def _fixed_words(options: OpenerOptions, rules: Rules) -> Words:
    """The words of the option `after`, which must leave a guess for the word that is ranked."""
    words = _words_in("after", options["after"], rules)
    if len(words) >= rules.max_guesses:
        raise InputError(
            f"{option('after')} has {counted(len(words), 'word')}, which leaves no guess to rank. "
            f"Name fewer, or raise {option('max_guesses')}."
        )
    return tuple(words)


def _words_in(keyword: str, value: str | Iterable[str] | None, rules: Rules) -> list[str]:
    """The allowed words that an option names, as a collection or as "crane,slate".

    The list is empty if the option is not given.
    """
    if value is None:
        return []
    words = value.split(",") if isinstance(value, str) else list(value or ())
    if not words:
        raise InputError(f"{option(keyword)} holds no word. Name some, or leave it out.")
    return checked_openers(words, rules)


def _as_opener_dict(score: OpenerScore, challenge: Challenge) -> OpenerDict:
    """An opener's line in a ranking: its total of guesses, its lost games, and its mean score."""
    lost, total = lost_and_total(score.cost)
    mean = round(total / len(challenge.secrets), 4)
    return {"word": score.word, "total": total, "lost": lost, "mean": mean}


def _count_skips(openers: list[OpenerDict], after: Words, challenge: Challenge) -> None:
    """Add to each line of a ranking in how many games its word is forbidden when it is due.

    A word that is seldom legal leaves the choice free, and so may rank high for no merit.
    """
    rules = challenge.rules
    games_by_history: Counter[History] = Counter()
    for secret in challenge.secrets:
        history = history_after_opening(",".join(after), rules, secret)
        last_guess, _ = history[-1]
        if last_guess != secret:
            games_by_history[history] += 1

    for opener in openers:
        opener["skipped"] = 0
        for history, games in games_by_history.items():
            if why_illegal(rules, history, opener["word"]):
                opener["skipped"] += games


class _OpenerSearch:
    """Has openers scored on a pool, and keeps the `top` best of them."""

    def __init__(
        self, scorer: OpenerScorer, pool: Pool, top: int, progress: ProgressCallback
    ) -> None:
        """Get ready to find the `top` best openers, by running `scorer`'s tasks on `pool`.

        `progress` is told how many openers have been scored so far.
        """
        self._scorer = scorer
        self._pool = pool
        self._top = top
        self._progress = progress
        self.scores: dict[str, OpenerScore] = {}
        self.leaders: list[OpenerScore] = []
        """The best `top` scores so far, best first."""

    @property
    def is_exact(self) -> bool:
        """Whether no score so far rests on chance, or on a search that was cut short."""
        return all(score.exact for score in self.scores.values())

    def prove(self, words: list[str], journal: OpenerJournal) -> None:
        """Score every opener in `words`, so that the ranking is proven.

        `journal` is a file that keeps the scores until the end, so that a stopped proof can resume.
        Openers that it has settled already are skipped.
        """
        self._add_scores(journal.read())
        unsettled = [word for word in words if not self._is_settled(word)]
        if len(unsettled) < len(words):
            log.info(
                f"Resuming: {len(words) - len(unsettled):,} of {len(words):,} openers are done."
            )
        for scores in self._score(unsettled, len(words)):
            journal.add(scores)
        journal.delete()

    def score_in_waves(self, worth_trying: Callable[[], list[str]]) -> None:
        """Score the openers that `worth_trying` lists, until it lists no new one.

        A search that may be cut short depends on the cost that it has to beat. That limit changes
        only between waves, so the order in which tasks end has no effect on the ranking.
        """
        while len(self.scores) < len(words := worth_trying()):
            wave = [word for word in words if word not in self.scores]
            if not self._scorer.entrant:  # an entrant's round takes no notice of the limit
                # Each wave doubles the number scored, so the limit tightens early on.
                wave = wave[: max(len(self.scores), self._top)]
            for _ in self._score(wave, len(words), fixed_limit=self._limit):
                pass  # `_score` keeps the scores itself

    def shortlist(self, by_promise: list[str]) -> list[str]:
        """The openers worth scoring, given the scores so far: mostly, the top of `by_promise`.

        `by_promise` has every word, with the likeliest good openers first. If the scores are for
        best play and no search has been cut short, scoring is cheap, and the list is longer. It
        then has all anagrams of the best openers so far, as anagrams tend to score alike. It also
        goes twice as far down `by_promise` as it takes to meet an anagram of each of those openers.
        """
        letters = [anagram_key(word) for word in by_promise]
        count = max(_SHORTLIST, _SHORTLIST_PER_PLACE * self._top)
        leaders_letters: set[str] = set()
        if not self._scorer.entrant and self.is_exact:
            leaders_letters = {anagram_key(leader.word) for leader in self.leaders}
            lowest_place = max((letters.index(key) for key in leaders_letters), default=0)
            count = max(count, _LONGLIST, 2 * lowest_place)
        return [
            word
            for place, word in enumerate(by_promise)
            if place < count or letters[place] in leaders_letters or word in self.scores
        ]

    def _score(
        self, words: Sequence[str], total: int, fixed_limit: int | None = None
    ) -> Iterator[list[OpenerScore]]:
        """Score `words` on the pool, keep the scores, and yield each task's as it ends.

        A search may give up on an opener whose cost reaches `fixed_limit` or, without that, a cost
        that would keep it out of the top so far. `total` is for the progress bar.
        """
        waiting = deque(words)

        def next_task() -> Task[Any] | None:
            """A task for the next few waiting openers, or None if there are no more."""
            if not waiting:
                return None
            count = min(len(waiting), self._openers_per_task)
            limit = self._limit if fixed_limit is None else fixed_limit
            return self._scorer.new_task([waiting.popleft() for _ in range(count)], limit)

        self._show_progress(total)
        for task in self._pool.run_as_supplied(next_task):
            scores = self._scorer.scores_of(task)
            self._add_scores(scores)
            yield scores
            self._show_progress(total)

    def _add_scores(self, scores: list[OpenerScore]) -> None:
        """Keep some openers' new scores, and update `leaders`, the `top` best so far.

        Only a score that real play has `reached` can lead. Any other is just a lower bound.
        """
        self.scores |= {score.word: score for score in scores}
        contenders = set(self.leaders) | {score for score in scores if score.reached}
        self.leaders = sorted(contenders, key=lambda score: (score.cost, score.word))[: self._top]

    def _is_settled(self, word: str) -> bool:
        """Whether this opener has its full score, or is already known to be out of the top.

        If so, a resumed proof can skip it. A score that is not `reached` is a lower bound, and
        `_limit` is the least cost that keeps an opener out of the top.
        """
        score = self.scores.get(word)
        return score is not None and (score.reached or score.cost >= self._limit)

    @property
    def _limit(self) -> int:
        """The least cost that keeps an opener out of the top. A tie for last place is in.

        A search may give up on an opener at this cost. Until the top is full, there is no limit.
        """
        if len(self.leaders) < self._top:
            return INFINITE
        return self.leaders[-1].cost + 1

    @property
    def _openers_per_task(self) -> int:
        """How many openers to put in the next task: one at first, and more as scores come in.

        Once many are scored for each place in the ranking, the leaders are hard to beat. Most
        searches are then too short to be worth a task each.
        """
        grown = len(self.scores) // self._top // _SCORES_PER_PLACE_FOR_GROWTH
        return max(1, min(grown, self._scorer.most_openers_a_task))

    def _show_progress(self, total: int) -> None:
        """Report how many of `total` openers have been scored, and the best one so far."""
        best = f"best: {self.leaders[0].word}" if self.leaders else ""
        self._progress(len(self.scores), total, best)

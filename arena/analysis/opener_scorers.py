"""The two ways to score an opener: by best play after it, or by an entrant's play after it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any, cast

from arena.challenges.challenge import Challenge
from arena.errors import ArenaError, InputError
from arena.game.rules import Rules
from arena.game.turn_internals import opening_turn
from arena.lists.shipped import Words
from arena.matches.match import Match
from arena.options import OpenerOptions
from arena.plugins.entrant import Entrant
from arena.plugins.spec import parse_spec
from arena.plugins.strategy_options.opener import OPENER
from arena.results.entrant_limits import Limits
from arena.search.cost import as_cost
from arena.search.openers import (
    OpenerScore,
    openers_by_estimate,
    openers_by_group_count,
    score_openers,
)
from arena.search.solver import MAX_TABLE_BYTES, fits_in_memory
from arena.tournament.penalties import why_given_up
from arena.tournament.schedule import MatchQueue
from arena.tournament.scorecard import Scorecard
from arena.wording import option
from arena.workers.collect import Collect
from arena.workers.pool import Pool
from arena.workers.task import ARENA, Task


class OpenerScorer(ABC):
    """Makes the tasks that score openers, and reads the scores from them."""

    entrant: Entrant | None
    """Whose play the scores are for, unless they are for best play."""
    most_openers_a_task: int

    def __init__(self, challenge: Challenge, after: Words, options: OpenerOptions) -> None:
        """Keep the challenge on which openers are to be scored, and the options of `openers`.

        `after` has the fixed words that are played before each opener, if there are any.
        """
        self._challenge = challenge
        self._after = after
        self._options = options

    @abstractmethod
    def in_order_of_promise(self, pool: Pool) -> list[str]:
        """Every allowed word, with the likeliest to be a good opener first, as sorted in `pool`."""

    @abstractmethod
    def new_task(self, words: Sequence[str], limit: int) -> Task[Any]:
        """A task that scores these openers. It may give up on one whose cost reaches `limit`."""

    @abstractmethod
    def scores_of(self, task: Task[Any]) -> list[OpenerScore]:
        """The scores that a finished task has found. It raises if the task failed."""

    def _ordered_by(
        self, order: Callable[[Rules, Words], Iterator[list[str]]], pool: Pool
    ) -> list[str]:
        """Have a worker sort the allowed words by their promise as openers, and return them.

        `order` does the sorting. It is a generator, as a worker's function must be, and yields the
        whole list as its only item.
        """
        task = Collect(ARENA, order, self._challenge.rules, self._after)
        pool.run_all([task])
        if task.record.fault:
            raise ArenaError(f"The search failed: {task.record.fault}")
        return task.record.items[0]


class BestPlayScorer(OpenerScorer):
    """Scores an opener by searching for the best play after it."""

    entrant = None
    most_openers_a_task = 32  # once there are good scores to beat, most openers fail quickly

    def __init__(self, challenge: Challenge, after: Words, options: OpenerOptions) -> None:
        """Get ready to score openers by best play after them.

        It raises `InputError` if the secrets are not the answers, or if the user asks for a proof
        on lists that are too big for one.
        """
        if challenge.secrets != challenge.rules.answers:
            raise InputError(
                "Best play is defined on the answers. "
                'To rank openers on other secrets, name an entrant such as "optimal".'
            )
        if options["prove"] and not fits_in_memory(
            opening_turn(challenge.rules), len(challenge.secrets)
        ):
            raise InputError(
                f"A proof must hold the feedback table, which is over {MAX_TABLE_BYTES >> 20} MB. "
                f"Leave out {option('prove', True)}, or use shorter lists."
            )
        super().__init__(challenge, after, options)
        self._words_of: dict[Task[Any], Sequence[str]] = {}
        """The openers that each task scores, until its scores are read."""

    def in_order_of_promise(self, pool: Pool) -> list[str]:
        """Every allowed word, with the best openers by a rough estimate first."""
        return self._ordered_by(openers_by_estimate, pool)

    def new_task(self, words: Sequence[str], limit: int) -> Task[Any]:
        """A task, not yet run, that searches for best play after each of these openers.

        A search may stop once its cost is known to reach `limit`. The user's timeout, if any,
        applies to each opener.
        """
        task = Collect(
            ARENA,
            score_openers,
            self._challenge.rules,
            self._after,
            list(words),
            limit,
            self._options["prove"],
            timeout=self._options["timeout"] or 0,  # 0 is no limit
            is_timeout_per_item=True,
        )
        self._words_of[task] = words  # to name the opener at fault, if the task fails
        return task

    def scores_of(self, task: Task[Any]) -> list[OpenerScore]:
        """The openers' scores from a finished search. If it failed, raise, naming the opener."""
        words = self._words_of.pop(task)
        scores: list[OpenerScore] = task.record.items
        if task.record.fault:
            unscored = words[len(scores) :]  # they are scored in order
            word = unscored[0] if unscored else ""
            raise ArenaError(f'The search failed at "{word}": {task.record.fault}')
        return scores


class EntrantScorer(OpenerScorer):
    """Scores an opener by a round in which an entrant plays on from it."""

    entrant: Entrant
    most_openers_a_task = 1

    def __init__(
        self, entrant: Entrant, challenge: Challenge, after: Words, options: OpenerOptions
    ) -> None:
        """Get ready to score each opener by a round in which `entrant` plays on from it.

        It raises `InputError` if the entrant's games cost money, or if its opener is already fixed.
        """
        if entrant.traits.costs_money:
            raise InputError(
                f"{entrant.name} would play for every opener, and its games cost money. "
                f"Run it with a few, each given as {entrant.name}:opener=WORD."
            )
        if OPENER in entrant.options:
            raise InputError(
                f"{entrant.name} already has an opener. Leave that out. Name the openers to rank "
                f"with {option('only')}, and any fixed words before them with {option('after')}."
            )
        super().__init__(challenge, after, options)
        self.entrant = entrant
        self._card_of: dict[Task[Any], Scorecard] = {}
        """The scorecard of each match, until its score is read."""

    def in_order_of_promise(self, pool: Pool) -> list[str]:
        """Every allowed word, with the openers that split the answers into most groups first."""
        return self._ordered_by(openers_by_group_count, pool)

    def new_task(self, words: Sequence[str], limit: int) -> Task[Any]:
        """A match of the whole round, in which the entrant opens with the one word given.

        `limit`, the cost at which a search could stop, is not used: a round is always played out.
        """
        [word] = words
        card = Scorecard(
            _with_opener(self.entrant, ",".join([*self._after, word])),
            self._challenge,
            Limits.of(self._options),
            only_round=self._options["round"],
            as_function=True,  # game by game, a generator would take far too long for each opener
        )
        match = MatchQueue(card).next_match()
        assert match
        self._card_of[match] = card  # to read the score from, once the match has run
        return match

    def scores_of(self, task: Task[Any]) -> list[OpenerScore]:
        """A list of one score: the cost of the entrant's round after this finished match's opener.

        It raises `ArenaError` if the entrant failed.
        """
        card = self._card_of.pop(task)
        card.finish_match(cast(Match, task))  # puts the match's games on the scorecard
        if error := why_given_up(card, advise_forfeit=False):
            raise ArenaError(str(error))
        [played] = card.rounds()
        word = card.entrant.options[OPENER].split(",")[-1]
        cost = as_cost(played.lost, played.total)
        # `reached`: real play has this cost, so it is no mere bound. `exact`: no luck went into it.
        return [OpenerScore(word, cost, reached=True, exact=card.chance == "none")]


def _with_opener(entrant: Entrant, opening: str) -> Entrant:
    """A copy of the entrant that has an `opening` such as "crane,moist" as its first guesses.

    Its spec, if it has one, gets the option too, so that a command in an error's hint plays the
    same game.
    """
    options = entrant.options | {OPENER: opening}
    spec = parse_spec(entrant.spec)._replace(options=options).as_text() if entrant.spec else ""
    return replace(entrant, options=options, spec=spec)

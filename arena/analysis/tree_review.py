"""Reviewing a function's whole round as a decision tree.

Every position is judged once, and the regrets add up to the round's total less the optimum.
"""

from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Future
from functools import cached_property
from typing import NamedTuple

from arena.analysis.judging import REVIEW_EFFORT, Judge, JudgedMove, RoundVerdict, items_of
from arena.challenges.challenge import Challenge
from arena.game.feedback import History, is_win, split_by_feedback
from arena.game.games import Moves, PlayedGame, replay_games
from arena.game.position import PositionTree
from arena.game.rules import Rules, rules_with_answers
from arena.game.turn_internals import plain_turn_at
from arena.lists.shipped import Words
from arena.search.cost import as_cost, lost_and_total
from arena.search.solver import solve
from arena.workers.collect import Collect
from arena.workers.task import ARENA

# With a few tasks for each worker, none waits long for the others at the end.
_TASKS_PER_WORKER = 4


class _BestPlay(NamedTuple):
    """What the search found at one position."""

    guess: str
    cost: int
    is_proven: bool


class TreeReview:
    """Compares every position of a function's round with best play."""

    def __init__(self, challenge: Challenge, judge: Judge) -> None:
        """Get ready to review a round of this challenge. Nothing is searched yet."""
        self._challenge = challenge
        self._judge = judge
        self._submitted: dict[Future[None], Collect[_BestPlay]] = {}

    def start_early(self) -> None:
        """Have a spare worker search the opening while the entrant plays.

        The opening takes longer than all the other positions together, and needs no games.
        """
        if self._judge.pool.size > 1:
            self._submitted[self._judge.pool.submit(self._opening)] = self._opening

    def verdict_on(self, games: Sequence[PlayedGame]) -> RoundVerdict:
        """Best play's cost, the mistakes in these games, and where best play is not proven.

        The games must be a function's whole round, so that they form one decision tree.
        """
        moves, _ = replay_games(games, self._challenge.rules)
        best_play = self._search_side_by_side([history for history in moves if history])
        tree = _JudgedTree(moves, best_play, self._rules.max_guesses)
        return tree.verdict_from((), self._rules.answers)

    @cached_property
    def _rules(self) -> Rules:
        """The rules of best play. It is told the secrets, so as to be scored on the same games."""
        return rules_with_answers(self._challenge.rules, self._challenge.secrets)

    @cached_property
    def _opening(self) -> Collect[_BestPlay]:
        """The task that searches the opening."""
        return self._search_of([()])

    def _search_of(self, histories: list[History]) -> Collect[_BestPlay]:
        """A task that finds best play after each of these histories."""
        return Collect(ARENA, _best_play, self._rules, histories, timeout=self._judge.timeout)

    def _search_side_by_side(self, later: list[History]) -> dict[History, _BestPlay]:
        """Best play at the opening and after the `later` histories, found by all the workers."""
        pool = self._judge.pool
        share_count = min(_TASKS_PER_WORKER * pool.size, len(later))
        histories_of: dict[Collect[_BestPlay], list[History]] = {self._opening: [()]}
        for start in range(share_count):
            share = later[start::share_count]
            histories_of[self._search_of(share)] = share

        self._judge.show_progress(
            lambda: sum(len(search.record.items) for search in histories_of), 1 + len(later)
        )
        waiting = [search for search in histories_of if search not in self._submitted.values()]
        pool.run_all(waiting, self._submitted)

        best_play: dict[History, _BestPlay] = {}
        for search, histories in histories_of.items():
            best_play.update(zip(histories, items_of(search), strict=True))
        return best_play


def _best_play(rules: Rules, histories: list[History]) -> Iterator[_BestPlay]:
    """In a worker: yield best play after each of these histories."""
    positions = PositionTree(rules)
    for history in histories:
        best = solve(plain_turn_at(positions.at(history)), effort=REVIEW_EFFORT)
        yield _BestPlay(best.guess, as_cost(best.lost, best.total), best.proven)


class _JudgedTree(NamedTuple):
    """An entrant's move at each position, beside best play's."""

    moves: Moves
    best_play: Mapping[History, _BestPlay]
    max_guesses: int

    def verdict_from(self, history: History, candidates: Words) -> RoundVerdict:
        """The verdict on the position after this history, and on all that follow from it.

        The entrant's move is a mistake if, even with best play after it, it costs more than another
        move. A position is listed after all that follow from it.
        """
        guess = self.moves[history]
        cost_after_guess = len(candidates)  # each candidate's game spends one guess here
        mistakes = []
        unproven = []
        for feedback, group in split_by_feedback(candidates, guess).items():
            if is_win(feedback):
                continue
            if len(history) + 1 == self.max_guesses:
                # These games are lost, and a lost game counts one guess more than it played.
                cost_after_guess += as_cost(len(group), len(group))
                continue
            later = self.verdict_from((*history, (guess, feedback)), group)
            cost_after_guess += later.best_cost
            mistakes += later.mistakes
            unproven += later.unproven

        best = self.best_play[history]
        if not best.is_proven:
            unproven.append(history)
        # An unproven search may have missed play as good as the entrant's move.
        if cost_after_guess <= best.cost:
            return RoundVerdict(cost_after_guess, mistakes, unproven)

        lost, total = lost_and_total(cost_after_guess)
        best_lost, best_total = lost_and_total(best.cost)
        mistake = JudgedMove(
            history,
            len(candidates),
            played=guess,
            best=best.guess,
            regret=total - best_total,
            extra_losses=lost - best_lost,
            proven=not unproven,
        )
        return RoundVerdict(best.cost, [*mistakes, mistake], unproven)

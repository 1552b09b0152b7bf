"""Reviewing a function's whole round as a decision tree.

Every position is judged once, and the regrets add up to the round's total less the optimum.
"""

from collections.abc import Iterator, Mapping, Sequence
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


def judge_tree(games: Sequence[PlayedGame], challenge: Challenge, judge: Judge) -> RoundVerdict:
    """Compare every position of these games with best play, for a review.

    The games must be a function's whole round, so that they form one decision tree. It returns best
    play's cost, the mistakes, and the positions where best play is not proven.
    """
    moves, _ = replay_games(games, challenge.rules)
    # Best play is told the secrets, so that it is scored on the very games that were played.
    informed = rules_with_answers(challenge.rules, challenge.secrets)
    best_play = _search_side_by_side(list(moves), informed, judge)
    return _TreeJudge(moves, best_play, informed.max_guesses).verdict_from((), informed.answers)


def _search_side_by_side(
    histories: list[History], rules: Rules, judge: Judge
) -> dict[History, _BestPlay]:
    """Best play after each of these histories, found by all the judge's workers."""
    # The opening takes about as long as all the rest, so it starts first, and has a task to itself.
    opening, *later = sorted(histories, key=len)
    share_count = min(_TASKS_PER_WORKER * judge.pool.size, len(later))
    shares = [[opening], *(later[start::share_count] for start in range(share_count))]

    searches = [Collect(ARENA, _best_play, rules, share, timeout=judge.timeout) for share in shares]
    judge.show_progress(lambda: sum(len(each.record.items) for each in searches), len(histories))
    judge.pool.run_all(searches)

    best_play: dict[History, _BestPlay] = {}
    for share, search in zip(shares, searches, strict=True):
        best_play.update(zip(share, items_of(search), strict=True))
    return best_play


def _best_play(rules: Rules, histories: list[History]) -> Iterator[_BestPlay]:
    """In a worker: yield best play after each of these histories."""
    positions = PositionTree(rules)
    for history in histories:
        best = solve(plain_turn_at(positions.at(history)), effort=REVIEW_EFFORT)
        yield _BestPlay(best.guess, as_cost(best.lost, best.total), best.proven)


class _TreeJudge(NamedTuple):
    """Sets an entrant's move at each position beside best play's."""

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

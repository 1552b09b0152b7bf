"""`solve`: best play from any position. It checks the arguments, and chooses how to search."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from numbers import Real
from typing import TYPE_CHECKING, Generic, TypeVar, overload

import numpy as np

from arena.errors import InputError
from arena.game.arrays import Floats, Ids
from arena.game.feedback import describe_position, is_win, split_by_feedback
from arena.game.position import Position
from arena.game.table import FeedbackTable
from arena.game.turn import Turn, require_turn
from arena.game.turn_internals import (
    is_narrowed,
    position_and_legal_ids,
    turn_without_rng_or_past,
    weights_as_arrays,
)
from arena.lists.shipped import Words
from arena.search.budget import budget_for
from arena.search.contenders import price_per_group
from arena.search.cost import INFINITE, lost_and_total
from arena.search.root_search import best_guess

if TYPE_CHECKING:
    import typing_extensions

    from arena.search.searcher import Searcher

    # Before Python 3.13, only a type checker knows a default.
    Count = typing_extensions.TypeVar("Count", int, float, default=int)
else:
    Count = TypeVar("Count", int, float)

MAX_TABLE_BYTES = 256 << 20
"""The largest table of candidates by legal guesses that a search will hold."""

# A position with fewer candidates is quick to search again, so its solution is not kept.
_MIN_CANDIDATES_TO_KEEP = 50

# Sums of larger weights could overflow a float.
_MAX_WEIGHT = 1e300

FORFEIT = "(forfeit)"
"""Stands in for the guess of a move at which the game was forfeited."""

Weights = dict[str, float]
"""The weight of each secret, with the heaviest first."""


@dataclass(frozen=True)
class Solution(Generic[Count]):
    """The best guess that `solve` found, and how the games go with best play after it."""

    guess: str
    total: Count
    """Guesses from here on, summed over the candidates. A lost game counts one extra."""
    lost: Count
    """How many of the candidates are not found in time. With weights, both are weighted sums."""
    proven: bool
    """Whether no play does better. If not, some play does at least as well as these figures."""


@overload
def solve(turn: Turn, *, effort: float = ..., weights: None = ...) -> Solution[int]: ...
@overload
def solve(turn: Turn, *, effort: float = ..., weights: Mapping[str, float]) -> Solution[float]: ...
def solve(
    turn: Turn, *, effort: float = 1.0, weights: Mapping[str, float] | None = None
) -> Solution[int] | Solution[float]:
    """Best play from `turn`: the fewest games lost, then the fewest guesses.

    `effort` scales the work allowed; with `math.inf` the search has no budget.
    With `weights`, those words stand in for the candidates, and each game counts by its weight.
    """
    require_unfinished(turn)
    if not (isinstance(effort, Real) and effort >= 0):
        raise InputError(f"effort must be a number, 0 or more, not {effort!r}.")
    effort = min(effort, INFINITE)
    if weights is None:
        return _solve_unweighted(turn, turn.candidates, effort)

    position, _ = position_and_legal_ids(turn)
    secrets, values = heaviest_first(turn, weights)
    sorted_weights = dict(zip(position.table.words_of(secrets), values.tolist(), strict=True))
    return _solve_weighted(turn, sorted_weights, effort)


def best_and_played(
    turn: Turn, guess: str | None, best: Solution | None = None
) -> tuple[Solution, Solution]:
    """Two solutions by which to judge a move: best play from `turn`, and best play after `guess`.

    A `guess` of None is a forfeit. Pass `best` if `turn` has been solved already. An unproven
    search may miss the best move, so if `guess` does at least as well, its play is returned as the
    best too.
    """
    best = best or solve(turn)
    if guess is None:
        # Every candidate's game is lost, and counts all the guesses that were left, and one more.
        size = len(turn.candidates)
        played = Solution(FORFEIT, total=size * (turn.guesses_left + 1), lost=size, proven=True)
    elif guess == best.guess:
        played = best
    else:
        played = solve(turn.only([guess]))
    return better_of(played, best), played


def solve_each_group(turn: Turn, guess: str, effort: float) -> Solution:
    """Best play after `guess`, found by solving each of its groups on its own with this `effort`.

    That is slower than one search, but the big groups' solutions are kept. So it pays if those
    positions are to be solved next anyway.
    """
    solution = _solve_groups(turn, guess, dict.fromkeys(turn.candidates, 1), effort)
    return Solution(guess, int(solution.total), int(solution.lost), solution.proven)


def better_of(played: Solution, best: Solution) -> Solution:
    """The solution to show as best: `played`, for the move that was made, unless `best` beats it.

    Best play may be unproven, and so may turn out worse than the move that it is to judge. The
    result is proven only if both solutions are.
    """
    better = min(played, best, key=lambda solution: (solution.lost, solution.total))
    return replace(better, proven=best.proven and played.proven)


def require_unfinished(turn: Turn) -> None:
    """Raise an `InputError` if the game is won, is out of guesses, or has no word that fits."""
    require_turn(turn)
    if turn.solved or turn.guesses_left < 1 or not turn.candidates:
        raise InputError(
            f"There is nothing to solve {describe_position(turn.history)}: no game goes on there."
        )


def fits_in_memory(turn: Turn, secret_count: int) -> bool:
    """Whether a search may hold the table of so many secrets by the legal guesses of `turn`."""
    position, _ = position_and_legal_ids(turn)
    bytes_per_label = 1 if turn.rules.length <= 5 else 2  # the 3**5 feedbacks fit in a byte
    return secret_count * len(position.legal_ids) * bytes_per_label <= MAX_TABLE_BYTES


def searcher_for(
    position: Position, secrets: Words, cache_bits: int, weighted: bool = False
) -> "Searcher":
    """A `Searcher` of `position` with `secrets` as its candidates, and with its kernels loaded.

    Its cache of positions has at most 2**cache_bits slots. `weighted` loads the kernels for secrets
    of unequal weight, in place of the plain ones.
    """
    load_search(position.table, weighted)
    from arena.search.searcher import Searcher  # only now, because it imports numba

    return Searcher(position, position.table.ids(secrets), cache_bits)


def load_search(table: FeedbackTable, weighted: bool) -> None:
    """Load or compile the kernels of the weighted or the plain search, for this table's types.

    The weighted search is for secrets that are not equally likely. The strings name units of
    kernels, and the `last` unit calls on the others.
    """
    if weighted:
        module = "arena.search.weighted_branch_and_bound"
        table.load_kernels(module, "weighted_bounds", "narrowing", last="weighted_search")
    else:
        module = "arena.search.branch_and_bound"
        table.load_kernels(module, "families", "bounds", "risks", "narrowing", last="search")


def heaviest_first(turn: Turn, weights: Mapping[str, float]) -> tuple[Ids, Floats]:
    """Check a user's weights, which say how likely each word is to be the secret at `turn`.

    Return the ids of the words that have any weight, and their weights. The heaviest come first, as
    the weighted kernels need.
    """
    words, values = weights_as_arrays(turn, weights)  # the words are ids
    if values.max() > _MAX_WEIGHT:
        raise InputError("The weights are too large to add up. Divide them by the largest.")

    # A word may be spelt in two ways, such as CRANE and crane. It then gets both weights.
    secrets, secret_of_word = np.unique(words, return_inverse=True)
    secret_weights = np.bincount(secret_of_word, values).astype(float)

    if turn.history:  # before the first guess, any allowed word may be the secret
        position, _ = position_and_legal_ids(turn)
        if impossible := set(position.table.words_of(secrets)).difference(turn.possible):
            raise InputError(
                f'"{min(impossible)}" has a weight, but cannot be the secret '
                f"{describe_position(turn.history)}. Give weights only to words of turn.possible."
            )

    order = (-secret_weights).argsort(kind="stable")
    return secrets[order], secret_weights[order]


def _solve_unweighted(turn: Turn, secrets: Words, effort: float) -> Solution:
    """Best play where all `secrets` count alike. Solutions of big positions are kept for reuse.

    `effort` scales the search's budget.
    """
    size = len(secrets)
    if _is_obvious(turn, size):  # one game takes a single guess, and each other counts as two
        lost = size - 1 if turn.guesses_left == 1 else 0
        return Solution(secrets[0], 2 * size - 1, lost, proven=True)
    if size < _MIN_CANDIDATES_TO_KEEP:
        return _search(turn, secrets, effort)
    # Best play depends on neither the seed nor the past, so turns that differ only in those share a
    # solution.
    return _cached_search(turn_without_rng_or_past(turn), secrets, effort)


def _search(turn: Turn, secrets: Words, effort: float) -> Solution:
    """Search for best play against equally likely `secrets`, within the budget for `effort`."""
    if not fits_in_memory(turn, len(secrets)):  # settle for good play, with a weight of 1 each
        solution = _solve_group_by_group(turn, dict.fromkeys(secrets, 1), effort)
        return Solution(solution.guess, int(solution.total), int(solution.lost), solution.proven)

    position, choices = position_and_legal_ids(turn)
    budget = budget_for(len(secrets), effort)
    searcher = searcher_for(position, secrets, budget.cache_bits)
    best = best_guess(searcher, choices, budget)
    lost, total = lost_and_total(best.cost)
    return Solution(turn.rules.guesses[best.guess], total, lost, best.proven)


_cached_search = lru_cache(maxsize=1024)(_search)


def _solve_weighted(turn: Turn, weights: Weights, effort: float) -> Solution[float]:
    """Best play where each game counts by its secret's weight.

    `weights` must have the heaviest secret first. `effort` scales the search's budget.
    """
    secrets = tuple(weights)
    values = list(weights.values())
    heaviest = values[0]
    if heaviest == min(values):  # equal weights need no weighted search
        plain = _solve_unweighted(turn, secrets, effort)
        return Solution(plain.guess, heaviest * plain.total, heaviest * plain.lost, plain.proven)
    if _is_obvious(turn, len(secrets)):  # guess the heaviest; each other game counts as two guesses
        others = math.fsum(values[1:])
        lost = others if turn.guesses_left == 1 else 0.0
        return Solution(secrets[0], heaviest + 2 * others, lost, proven=True)
    if not fits_in_memory(turn, len(secrets)):
        return _solve_group_by_group(turn, weights, effort)

    position, choices = position_and_legal_ids(turn)
    budget = budget_for(len(secrets), effort)
    searcher = searcher_for(position, secrets, budget.cache_bits, weighted=True)
    from arena.search.weighted_root_search import best_weighted_guess  # it imports numba

    # This search has no separate stage for saving lost games, so it gets that stage's steps too.
    best = best_weighted_guess(searcher, np.array(values), choices, budget.basic + budget.rescue)
    return Solution(turn.rules.guesses[best.guess], best.total, best.lost, best.proven)


def _is_obvious(turn: Turn, secret_count: int) -> bool:
    """Whether the best guess is simply the likeliest secret, so that no search is needed.

    That holds for at most two secrets, or for the last guess. But if `Turn.only` has cut down the
    legal words, that secret may not be among them.
    """
    return (secret_count <= 2 or turn.guesses_left == 1) and not is_narrowed(turn)


def _solve_group_by_group(turn: Turn, weights: Weights, effort: float) -> Solution[float]:
    """Good play in a position whose table is too big to hold.

    Take the guess that makes the most groups, and solve each group on its own, with this `effort`.
    No other guess is tried, so the result is unproven unless there was no other choice. `weights`
    says how much each secret's game counts.
    """
    position, choices = position_and_legal_ids(turn)
    table = position.table
    secrets = tuple(weights)
    price_by_size = price_per_group(len(secrets))
    guess = turn.lowest(table.costs(table.ids(secrets), choices, price_by_size, largest=False))

    solution = _solve_groups(turn, guess, weights, effort)
    return replace(solution, proven=solution.proven and len(choices) == 1)


def _solve_groups(turn: Turn, guess: str, weights: Weights, effort: float) -> Solution[float]:
    """Play `guess`, and then solve each group that it makes of the weighted secrets."""
    total = math.fsum(weights.values())  # every game takes this guess
    lost = 0.0
    proven = True
    for feedback, group in split_by_feedback(tuple(weights), guess).items():
        if is_win(feedback):
            continue
        group_weights = {word: weights[word] for word in group}
        if turn.guesses_left == 1:  # the whole group is lost, and a lost game counts one extra
            group_weight = sum(group_weights.values())
            total += group_weight
            lost += group_weight
        else:
            solution = _solve_weighted(turn.after(guess, feedback), group_weights, effort)
            total += solution.total
            lost += solution.lost
            proven = proven and solution.proven
    return Solution(guess, total, lost, proven)

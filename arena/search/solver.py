"""Best play from any position."""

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
from arena.game.turn import Turn
from arena.game.turn_internals import (
    is_narrowed,
    position_and_legal_ids,
    turn_without_rng_or_past,
    weights_as_arrays,
)
from arena.lists.shipped import Words
from arena.search.cost import ENDLESS, lost_and_total
from arena.search.root_search import best_of, budget_for

if TYPE_CHECKING:
    import typing_extensions

    from arena.search.searcher import Searcher

    # Before Python 3.13, only a type checker knows a default.
    Count = typing_extensions.TypeVar("Count", int, float, default=int)
else:
    Count = TypeVar("Count", int, float)

TABLE_BYTES = 256 << 20
_WORTH_KEEPING = 50  # candidates
_MOST_WEIGHT = 1e300

Weights = dict[str, float]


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
    require_open(turn)
    if not (isinstance(effort, Real) and effort >= 0):
        raise InputError(f"effort must be a number, 0 or more, not {effort!r}.")
    effort = min(effort, ENDLESS)
    if weights is None:
        return _solve_evenly(turn, turn.candidates, effort)
    ids, values = heaviest_first(turn, weights)
    words = position_and_legal_ids(turn)[0].table.spell(ids)
    return _solve_by_weight(turn, dict(zip(words, values.tolist(), strict=True)), effort)


def best_and_played(
    turn: Turn, guess: str, best: Solution | None = None
) -> tuple[Solution, Solution]:
    """Best play, and best play after `guess`. `best` is the first, if it has been searched."""
    best = best or solve(turn)
    played = best if best.guess == guess else solve(turn.only([guess]))
    return better_of(played, best), played


def better_of(played: Solution, best: Solution) -> Solution:
    """If nothing beats the move played, it is the best. That is proven only if both are."""
    better = min(played, best, key=lambda each: (each.lost, each.total))
    return replace(better, proven=best.proven and played.proven)


def require_open(turn: Turn) -> None:
    if turn.solved or turn.guesses_left < 1 or not turn.candidates:
        raise InputError(
            f"There is nothing to solve {describe_position(turn.history)}: no game goes on there."
        )


def fits_in_memory(turn: Turn, secrets: int) -> bool:
    """Whether the search may hold a table of so many secrets in this position."""
    position, _ = position_and_legal_ids(turn)
    bytes_per_code = 1 if turn.rules.length <= 5 else 2
    return secrets * len(position.legal_ids) * bytes_per_code <= TABLE_BYTES


def searcher_for(
    position: Position, secrets: Words, memo_bits: int, weighted: bool = False
) -> "Searcher":
    """A `Searcher` whose kernels are ready. Importing them, and numba, waits until now."""
    load_search(position.table, weighted)
    from arena.search.searcher import Searcher

    return Searcher(position, position.table.ids(secrets), memo_bits)


def load_search(table: FeedbackTable, weighted: bool) -> None:
    load = table.load_kernels
    if weighted:
        load("arena.search.weighted", "weighted_floors", "narrowing", last="weighted_search")
    else:
        units = "families", "floors", "risks", "narrowing"
        load("arena.search.branch_and_bound", *units, last="search")


def heaviest_first(turn: Turn, weights: Mapping[str, float]) -> tuple[Ids, Floats]:
    """The words that have weight, and their weights, checked."""
    given, values = weights_as_arrays(turn, weights)
    secrets, places = np.unique(given, return_inverse=True)  # a word may be spelt in two ways
    if values.max() > _MOST_WEIGHT:
        raise InputError("The weights are too large to add up. Divide them by the largest.")
    values = np.bincount(places, values).astype(float)
    order = (-values).argsort(kind="stable")
    words = position_and_legal_ids(turn)[0].table.spell(secrets) if turn.history else ()
    if strangers := set(words).difference(turn.possible):
        raise InputError(
            f'"{min(strangers)}" has a weight, but cannot be the secret {describe_position(turn.history)}. '
            "Give weights only to words of turn.possible."
        )
    return secrets[order], values[order]


def _solve_evenly(turn: Turn, secrets: Words, effort: float) -> Solution:
    size = len(secrets)
    if _is_obvious(turn, size):
        return Solution(secrets[0], 2 * size - 1, (size - 1) * (turn.guesses_left == 1), True)
    if size < _WORTH_KEEPING:
        return _search(turn, secrets, effort)
    return _search_once(turn_without_rng_or_past(turn), secrets, effort)


def _search(turn: Turn, secrets: Words, effort: float) -> Solution:
    if not fits_in_memory(turn, len(secrets)):
        whole = _solve_by_groups(turn, dict.fromkeys(secrets, 1), effort)
        return Solution(whole.guess, int(whole.total), int(whole.lost), whole.proven)
    position, choices = position_and_legal_ids(turn)
    budget = budget_for(len(secrets), effort)
    searcher = searcher_for(position, secrets, budget.memo_bits)
    best = best_of(searcher, choices, budget)
    lost, total = lost_and_total(best.cost)
    return Solution(turn.rules.guesses[best.guess], total, lost, best.proven)


_search_once = lru_cache(maxsize=1024)(_search)


def _solve_by_weight(turn: Turn, weights: Weights, effort: float) -> Solution[float]:
    secrets, (heaviest, *others) = tuple(weights), weights.values()
    if heaviest == min(weights.values()):
        even = _solve_evenly(turn, secrets, effort)
        return Solution(even.guess, heaviest * even.total, heaviest * even.lost, even.proven)
    if _is_obvious(turn, len(secrets)):
        rest = math.fsum(others)
        return Solution(secrets[0], heaviest + 2 * rest, rest * (turn.guesses_left == 1), True)
    if not fits_in_memory(turn, len(secrets)):
        return _solve_by_groups(turn, weights, effort)
    position, choices = position_and_legal_ids(turn)
    budget = budget_for(len(secrets), effort)
    searcher = searcher_for(position, secrets, budget.memo_bits, weighted=True)
    from arena.search.weighted import best_by_weight

    values, steps = np.array([heaviest, *others]), budget.basic + budget.rescue
    guess, total, lost, proven = best_by_weight(searcher, values, choices, steps)
    return Solution(turn.rules.guesses[guess], total, lost, proven)


def _is_obvious(turn: Turn, secrets: int) -> bool:
    """Whether the likeliest word is the best guess."""
    return (secrets <= 2 or turn.guesses_left == 1) and not is_narrowed(turn)


def _solve_by_groups(turn: Turn, weights: Weights, effort: float) -> Solution[float]:
    """Play the guess that makes the most groups, and solve each of those on its own."""
    position, choices = position_and_legal_ids(turn)
    table, secrets = position.table, tuple(weights)
    one_for_each_group = np.array([0] + [-1] * len(secrets), float)
    guess = turn.lowest(table.costs(table.ids(secrets), choices, one_for_each_group, largest=False))
    total, lost, proven = math.fsum(weights.values()), 0.0, len(choices) == 1
    for feedback, group in split_by_feedback(secrets, guess).items():
        if is_win(feedback):
            continue
        theirs = {word: weights[word] for word in group}
        if turn.guesses_left == 1:
            rest = Solution(guess, sum(theirs.values()), sum(theirs.values()), proven=True)
        else:
            rest = _solve_by_weight(turn.after(guess, feedback), theirs, effort)
        total, lost, proven = total + rest.total, lost + rest.lost, proven and rest.proven
    return Solution(guess, total, lost, proven)

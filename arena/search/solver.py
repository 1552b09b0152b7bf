"""Best play from any position."""

from dataclasses import dataclass
from functools import lru_cache

from arena.errors import InputError
from arena.game.feedback import is_win, where
from arena.game.turn import Turn, position_only, unpack
from arena.search.compile_units import searcher_for
from arena.search.cost import ENDLESS, lost_and_total

# Work is counted in steps of roughly a nanosecond. A budget that grows with the candidates
# bounds each level of a whole game tree, however that level is divided.
_STEPS_PER_CANDIDATE = 6_000_000
_FEWEST_STEPS = 300_000_000
_MOST_STEPS = 6_000_000_000
TABLE_BYTES = 256 << 20
_WORTH_KEEPING = 50  # candidates


@dataclass(frozen=True)
class Solution:
    """The best guess that `solve` found, and how the games go with best play after it."""

    guess: str
    total: int
    """Guesses from here on, summed over the candidates. A lost game counts one extra."""
    lost: int
    """How many of the candidates are not found in time."""
    proven: bool
    """Whether no play does better. If not, these figures can be reached and perhaps beaten."""


def solve(turn: Turn, *, effort: float = 1.0) -> Solution:
    """Best play from `turn`: the fewest games lost, then the fewest guesses.

    `effort` scales the work allowed; with `math.inf` the search runs until it has a proof.
    """
    if turn.solved or turn.guesses_left < 1 or not turn.candidates:
        raise InputError(f"There is nothing to solve {where(turn.history)}: no game goes on there.")
    if not effort >= 0:
        raise InputError(f"effort must be 0 or more, not {effort}.")
    if len(turn.candidates) < _WORTH_KEEPING:
        return _solve(turn, effort)
    return _solve_once(position_only(turn), effort)


def fits_in_memory(turn: Turn) -> bool:
    """Whether the search may hold this position's table."""
    position, _ = unpack(turn)
    bytes_per_code = 1 if turn.rules.length <= 5 else 2
    return len(turn.candidates) * len(position.legal_ids) * bytes_per_code <= TABLE_BYTES


def _solve(turn: Turn, effort: float) -> Solution:
    position, choices = unpack(turn)
    size = len(turn.candidates)
    if (size <= 2 or turn.guesses_left == 1) and len(choices) == len(position.legal_ids):
        return Solution(
            turn.candidates[0], 2 * size - 1, (size - 1) * (turn.guesses_left == 1), True
        )
    if not fits_in_memory(turn):
        return _solve_by_groups(turn, effort, forced=len(choices) == 1)

    steps = min(max(size * _STEPS_PER_CANDIDATE, _FEWEST_STEPS), _MOST_STEPS)
    best = searcher_for(position).best(choices, int(min(effort * steps, ENDLESS)))
    lost, total = lost_and_total(best.cost)
    return Solution(turn.rules.guesses[best.guess], total, lost, best.proven)


_solve_once = lru_cache(maxsize=1024)(_solve)


def _solve_by_groups(turn: Turn, effort: float, forced: bool) -> Solution:
    """Play the guess that makes the most groups, and solve each of those on its own."""
    guess = turn.legal[0] if forced else turn.lowest(turn.costs(lambda size: -1))
    total, lost, proven = len(turn.candidates), 0, forced
    for feedback, group in turn.split(guess).items():
        if is_win(feedback):
            continue
        if turn.guesses_left == 1:
            rest = Solution(guess, total=len(group), lost=len(group), proven=True)
        else:
            rest = solve(turn.after(guess, feedback), effort=effort)
        total, lost, proven = total + rest.total, lost + rest.lost, proven and rest.proven
    return Solution(guess, total, lost, proven)

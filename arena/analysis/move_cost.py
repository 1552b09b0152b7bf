"""What one move costs against best play, for `Move.cost`."""

from functools import lru_cache

from arena.game.feedback import History
from arena.game.rules import Rules
from arena.game.turn_internals import opening_turn, replay_history
from arena.search.solver import Solution, best_and_played, solve

_CACHE_SIZE = 1 << 15  # a training loop meets the early positions again and again


@lru_cache(maxsize=_CACHE_SIZE)
def cost_of_move(rules: Rules, history: History, guess: str) -> float:
    """How many more guesses a game takes on average with this guess here, than with the best."""
    turn = replay_history(opening_turn(rules), history)
    best, played = best_and_played(turn, guess, _best_play(rules, history))
    return (played.total - best.total) / len(turn.candidates)


@lru_cache(maxsize=_CACHE_SIZE)
def _best_play(rules: Rules, history: History) -> Solution[int]:
    """Best play after this history. It is cached, as all guesses there are compared with it."""
    return solve(replay_history(opening_turn(rules), history))

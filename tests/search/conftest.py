"""A brute-force search, against which the real one is tested."""

from fractions import Fraction
from functools import cache

import pytest
from support import breach

from arena.game.feedback import is_win, split_by_feedback
from arena.game.rules import mode_of


@pytest.fixture(scope="session")
def brute_force():
    return _brute_force


def _brute_force(turn, weights=None):
    """For each legal guess, (lost, total) with best play after it, found by trying everything."""
    weights = weights or dict.fromkeys(turn.candidates, 1)
    exact_weights = {word: _as_exact_number(weight) for word, weight in weights.items()}

    @cache
    def weight_of(words):
        return sum(exact_weights[word] for word in words)

    @cache
    def best_cost(words, legal, guesses_left):
        if guesses_left == 0:
            return weight_of(words), weight_of(words)
        if len(words) == 1:
            return 0, weight_of(words)
        return min(cost_of_guess(guess, words, legal, guesses_left) for guess in legal)

    def cost_of_guess(guess, words, legal, guesses_left):
        lost = 0
        total = weight_of(words)
        for feedback, group in split_by_feedback(words, guess).items():
            if not is_win(feedback):
                next_legal = still_legal(legal, guess, feedback)
                group_lost, group_total = best_cost(group, next_legal, guesses_left - 1)
                lost += group_lost
                total += group_total
        return lost, total

    @cache
    def still_legal(legal, guess, feedback):
        history = ((guess, feedback),)
        return tuple(word for word in legal if not breach(word, history, mode_of(turn.rules)))

    secrets = tuple(weights)
    return {
        guess: cost_of_guess(guess, secrets, turn.legal, turn.guesses_left) for guess in turn.legal
    }


def _as_exact_number(weight):
    """A weight as a number that adds up exactly: an int if it is whole, and else a fraction."""
    return Fraction(str(weight)) if weight % 1 else int(weight)

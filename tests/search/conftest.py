from fractions import Fraction
from functools import cache

import pytest
from support import breach

from arena.game.feedback import is_win, split_by_feedback
from arena.game.rules import mode_of


@pytest.fixture(scope="session")
def exhaustive():
    return _exhaustive


def _exhaustive(turn, weights=None):
    """(lost, total) for each legal guess, by trying everything."""
    weights = weights or dict.fromkeys(turn.candidates, 1)
    exact = {
        word: Fraction(str(weight)) if weight % 1 else int(weight)
        for word, weight in weights.items()
    }

    @cache
    def weight(words):
        return sum(map(exact.get, words))

    @cache
    def best(words, legal, left):
        if left == 0:
            return weight(words), weight(words)
        if len(words) == 1:
            return 0, weight(words)
        return min(after(guess, words, legal, left) for guess in legal)

    def after(guess, words, legal, left):
        lost, total = 0, weight(words)
        for feedback, group in split_by_feedback(words, guess).items():
            if not is_win(feedback):
                rest = best(group, still_legal(legal, guess, feedback), left - 1)
                lost, total = lost + rest[0], total + rest[1]
        return lost, total

    @cache
    def still_legal(legal, *row):
        return tuple(word for word in legal if not breach(word, (row,), mode_of(turn.rules)))

    return {
        guess: after(guess, tuple(weights), turn.legal, turn.guesses_left) for guess in turn.legal
    }

"""Seeing at once whether a round's games form a tree, and which moves they share.

Replaying a round guess by guess takes several times as long, and a board has many rounds.
"""

from collections.abc import Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from arena.game.games import PlayedGame

Integers = NDArray[np.int64]
CodePoints = NDArray[np.uint32]
"""Words of one length as code points, with a row for each place and a column for each word."""


def shared_move_counts(games: Sequence[PlayedGame]) -> list[int] | None:
    """For each game, how many of its first moves were made at positions that an earlier game has.

    The result is None unless the games are a tree, in which each position has only one move. A
    forfeit is a move too, and those with different messages differ. All words must have one length.
    """
    secrets = [game.secret for game in games]
    guesses = list(chain.from_iterable(game.guesses for game in games))
    words = list(dict.fromkeys(secrets + guesses))
    number_of = {word: number for number, word in enumerate(words)}
    letters = _letters_of(words)
    secret_letters = letters[:, [number_of[secret] for secret in secrets]]

    moves, move_counts = _table_of_moves(games, [number_of[guess] for guess in guesses])
    shared_counts = np.zeros(len(games), np.int64)
    # We go one move deeper at a time, with the games that get so far. Equal histories have equal
    # numbers in `positions`.
    playing = np.flatnonzero(move_counts > 0)
    positions = np.zeros(len(playing), np.int64)
    for depth in range(moves.shape[1]):
        _, firsts, position_numbers = np.unique(positions, return_index=True, return_inverse=True)
        first_there = playing[firsts[position_numbers]]
        if np.any(moves[playing, depth] != moves[first_there, depth]):
            return None
        shared_counts[playing] += first_there != playing

        goes_on = move_counts[playing] > depth + 1
        playing = playing[goes_on]
        feedbacks = feedback_codes(secret_letters[:, playing], letters[:, moves[playing, depth]])
        # The codes of long words are too big to be combined with a position as they are.
        _, feedback_numbers = np.unique(feedbacks, return_inverse=True)
        positions = position_numbers[goes_on] * len(games) + feedback_numbers

    counts: list[int] = shared_counts.tolist()
    return counts


def feedback_codes(secrets: CodePoints, guesses: CodePoints) -> Integers:
    """`compare` for many pairs of words: each feedback as a number, with a digit for each tile.

    The digits are in base 3: 0 for grey, 1 for yellow and 2 for green.
    """
    is_unmatched = secrets != guesses
    codes = np.zeros(secrets.shape[1], np.int64)
    for place, letters in enumerate(guesses):
        # Yellows are given from the left, while the secret has unmatched copies of the letter.
        copies_in_secret = ((secrets == letters) & is_unmatched).sum(axis=0)
        copies_before = ((guesses[:place] == letters) & is_unmatched[:place]).sum(axis=0)
        is_yellow = copies_in_secret > copies_before
        codes = 3 * codes + np.where(is_unmatched[place], is_yellow, 2)
    return codes


def _table_of_moves(
    games: Sequence[PlayedGame], guess_numbers: list[int]
) -> tuple[Integers, Integers]:
    """The games' moves, with a row for each game, and how many moves each has.

    `guess_numbers` has the number of every guess, game after game. A forfeit is a negative number,
    which stands for its message.
    """
    counts = np.array([len(game.guesses) for game in games], np.int64)
    columns = np.arange(counts.max(initial=0) + 1)
    moves = np.zeros((len(games), len(columns)), np.int64)
    moves[columns < counts[:, None]] = guess_numbers

    number_of_forfeit: dict[str, int] = {}
    for index, game in enumerate(games):
        if game.unplayed:
            number = number_of_forfeit.setdefault(str(game.forfeit), -1 - len(number_of_forfeit))
            moves[index, counts[index]] = number
            counts[index] += 1
    return moves, counts


def _letters_of(words: Sequence[str]) -> CodePoints:
    """The letters of some words of one length, as an array."""
    code_points = np.frombuffer("".join(words).encode("utf-32-le", "surrogatepass"), np.uint32)
    word_length = len(words[0]) if words else 1
    return np.ascontiguousarray(code_points.reshape(-1, word_length).T)

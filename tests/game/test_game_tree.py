"""The arrays that find a round's tree agree with playing through its games one by one."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from support import word_lists

import arena
from arena.errors import VerificationError
from arena.faults import Fault, FaultKind
from arena.game.game_tree import feedback_codes, shared_move_counts
from arena.game.games import PlayedGame, replay_games
from arena.game.modes import Mode
from arena.game.rules import make_rules
from arena.results.data import Round
from arena.results.verification import _is_plainly_sound

LIMIT = 4


def as_letters(words):
    return np.array([[ord(letter) for letter in word] for word in words], np.uint32).T


@given(word_lists(lengths=(1, 2, 5, 32)))
def test_the_codes_are_the_feedback_of_compare(words):
    pairs = [(secret, guess) for secret in words for guess in words]
    secrets, guesses = zip(*pairs, strict=True)
    digits = str.maketrans("BYG", "012")
    expected = [int(arena.compare(*pair).translate(digits), 3) for pair in pairs]
    assert feedback_codes(as_letters(secrets), as_letters(guesses)).tolist() == expected


@st.composite
def rounds(draw):
    """A word list, and games that mostly keep to one tree, with some forfeits and slips."""
    words = draw(word_lists(lengths=(1, 3, 32)))
    choices = st.sampled_from([*words, *words, "forfeit one", "forfeit two"])
    slips = draw(st.sampled_from([0, 0, 1, 10]))
    tree = {}
    games = []
    for secret in draw(st.permutations(words)):
        game = PlayedGame(secret, ())
        while len(game.guesses) < LIMIT and not game.unplayed:
            if game.history not in tree:
                tree[game.history] = draw(choices)
            is_slip = slips and draw(st.integers(1, 40)) <= slips
            move = draw(choices) if is_slip else tree[game.history]
            if move not in words:
                fault = Fault(FaultKind.EXCEPTION, move)
                game = game._replace(unplayed=LIMIT - len(game.guesses), forfeit=fault)
                break
            game = game._replace(guesses=(*game.guesses, move))
            if move == secret and not is_slip:  # a slip plays on after the secret is found
                break
        games.append(game)
    return words, games


def shared_counts_one_by_one(games):
    move_at = {}
    counts = []
    for game in games:
        moves = [*game.guesses, game.forfeit] if game.forfeit else game.guesses
        positions = [game.history[:depth] for depth in range(len(moves))]
        counts.append(sum(position in move_at for position in positions))
        for position, move in zip(positions, moves, strict=True):
            if move_at.setdefault(position, move) != move:
                return None
    return counts


@given(rounds())
def test_the_shared_moves_are_those_of_a_plain_replay(words_and_games):
    _, games = words_and_games
    assert shared_move_counts(games) == shared_counts_one_by_one(games)


@given(rounds(), st.booleans())
def test_no_round_passes_as_plainly_sound_that_a_replay_would_refuse(words_and_games, lacks_a_word):
    words, games = words_and_games
    allowed = tuple(words[1:] if lacks_a_word and len(words) > 1 else words)
    rules = make_rules(allowed, allowed, Mode.NORMAL, LIMIT)
    try:
        is_sound = replay_games(games, rules).inconsistency is None
    except VerificationError:
        is_sound = False
    assert is_sound or not _is_plainly_sound(Round(tuple(games), 0), rules)


def test_no_games_are_a_tree():
    assert shared_move_counts([]) == []

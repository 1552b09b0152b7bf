import math
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import breach, word_lists

import arena
from arena.game.rules import why_illegal


def four():
    return arena.start(answers=["bat", "cat"], guesses=["abc", "zoo"])


@given(word_lists(), st.randoms(use_true_random=False), st.booleans())
def test_candidates_possible_and_legal_follow_the_history(words, rng, hard):
    answers = sorted(rng.sample(words, rng.randint(1, len(words))))
    turn, secret = arena.start(answers=answers, guesses=words, hard=hard), rng.choice(words)
    for _ in range(3):
        guess = rng.choice(words)
        turn = turn.after(guess, arena.compare(secret, guess))
        fitting = tuple(w for w in words if all(arena.compare(w, g) == f for g, f in turn.history))
        assert turn.possible == fitting
        assert turn.candidates == (tuple(w for w in fitting if w in answers) or fitting)
        assert turn.legal == tuple(w for w in words if not (hard and breach(w, turn.history)))
        assert turn.solved == (guess == secret)
    assert turn.guesses_left == 3


@given(word_lists(), st.randoms(use_true_random=False))
def test_in_strict_mode_the_legal_words_are_the_possible_ones(words, rng):
    turn, secret = arena.start(answers=words[:1], guesses=words, strict=True), rng.choice(words)
    assert (turn.rules.hard, turn.rules.strict) == (True, True)
    for guess in rng.choices(words, k=3):
        # A person may type colours that no word gives, such as the true ones in another order.
        true = arena.compare(secret, guess)
        turn = turn.after(guess, rng.choice([true, "".join(rng.sample(true, len(true)))]))
        unrefused = tuple(w for w in words if not why_illegal(turn.rules, turn.history, w))
        assert turn.legal == turn.possible == unrefused


def test_a_yellow_after_a_grey_copy_leaves_no_legal_word_in_strict_mode():
    assert arena.start(strict=True).after("speed", "BBBYB").legal == ()


def test_a_grey_copy_rules_out_a_second_one():
    candidates = arena.start().after("limit", "BYBBG").candidates
    assert "input" in candidates
    assert "unfit" not in candidates


@pytest.mark.parametrize(
    ("costs", "order"),
    [
        ([0, 0, 0, 0], "bat cat abc zoo"),
        ([1, 2, 1 + 1e-12, 1], "cat abc zoo bat"),
        ([1, 2, 1 + 1e-6, 1], "abc zoo cat bat"),
        ([-1, 0, -1 + 1e-12, np.inf], "cat abc bat zoo"),
    ],
)
def test_ties_go_to_a_candidate_and_then_to_the_first(costs, order):
    assert four().ranked(costs, 9) == order.split()
    assert four().ranked(costs, 2) == order.split()[:2]
    assert four().lowest(costs) == order.split()[0]


def test_only_narrows_one_move():
    turn = four().only(["zoo", "CAT", "???"])
    assert turn.legal == ("cat", "zoo")
    assert turn.lowest(turn.costs(lambda size: size**2)) == "cat"
    assert turn.candidates == ("bat", "cat")
    assert len(turn.after("zoo", "BBB").legal) == 4


def test_turns_and_rules_are_read_only_values():
    assert four() == four() != four().only(["cat"])
    assert len({four().after("abc", "YYB"), four().after("ABC", "yyb")}) == 1
    assert pickle.loads(pickle.dumps(four().rules)) == four().rules
    assert not four().codes().flags.writeable
    for value, kind in ((four(), arena.Turn), (four().rules, arena.Rules)):
        with pytest.raises(AttributeError, match="read-only"):
            value.hard = True
        with pytest.raises(TypeError, match="no constructor"):
            kind()


def test_the_generator_depends_on_seed_round_and_history_alone():
    def draw(feedback="BBBBB", **options):
        return arena.start(**options).after("crane", feedback).rng.random()

    assert draw() == draw()
    assert len({draw(), draw(seed=1), draw(round=2), draw("BBBBY")}) == 4


@pytest.mark.parametrize(
    ("misuse", "message"),
    [
        (lambda turn: turn.lowest([1, 2]), "2 costs for 4 legal words"),
        (lambda turn: turn.lowest([1, 2, np.nan, 0]), "NaN"),
        (lambda turn: turn.costs(abs, combine=min), "sum or max"),
        (lambda turn: turn.costs(abs, weights={"cat": -1}), "not negative"),
        (lambda turn: turn.codes(["dog"]), "not an allowed word"),
        (lambda turn: turn.after("cat", "GGX"), "G, Y and B"),
        (lambda turn: turn.split("crane"), "3 letters"),
        (lambda turn: turn.costs(math.log2, weights={"cat": 1}), "np.log2"),
        (lambda turn: turn.lowest({"cat": 1}), "a list or an array"),
        (lambda turn: turn.only([]), "no word that is legal"),
    ],
)
def test_misuse_is_named(misuse, message):
    with pytest.raises(arena.ArenaError, match=message):
        misuse(four())

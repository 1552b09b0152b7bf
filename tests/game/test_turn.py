"""What a strategy sees in a `Turn`, and the tools that it offers."""

import math
import pickle
from collections.abc import Iterable
from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import breach, word_lists

import arena
from arena.game.rules import why_illegal
from arena.game.turn_internals import random_source_and_past


def four_word_turn():
    """A first turn whose legal words are abc, bat, cat and zoo. Only bat and cat are answers."""
    return arena.start(answers=["bat", "cat"], guesses=["abc", "zoo"])


def fits(word, history):
    """Whether the word would give all the feedback in this history."""
    return all(arena.compare(word, guess) == feedback for guess, feedback in history)


@given(word_lists(), st.randoms(use_true_random=False), st.booleans())
def test_candidates_possible_and_legal_follow_the_history(words, rng, hard):
    answers = sorted(rng.sample(words, rng.randint(1, len(words))))
    turn = arena.start(answers=answers, guesses=words, hard=hard)
    secret = rng.choice(words)
    for _ in range(3):
        guess = rng.choice(words)
        turn = turn.after(guess, arena.compare(secret, guess))

        possible = tuple(word for word in words if fits(word, turn.history))
        possible_answers = tuple(word for word in possible if word in answers)
        legal = tuple(word for word in words if not (hard and breach(word, turn.history)))
        assert turn.possible == possible
        assert turn.candidates == (possible_answers or possible)
        assert turn.legal == legal
        assert turn.solved == (guess == secret)
    assert turn.guesses_left == 3


@given(word_lists(), st.randoms(use_true_random=False))
def test_in_strict_mode_the_legal_words_are_the_possible_ones(words, rng):
    turn = arena.start(answers=words[:1], guesses=words, strict=True)
    secret = rng.choice(words)
    assert turn.rules.hard is True
    assert turn.rules.strict is True

    for guess in rng.choices(words, k=3):
        # A person may type colours that no word gives, such as the true ones in another order.
        true_colours = arena.compare(secret, guess)
        shuffled_colours = "".join(rng.sample(true_colours, len(true_colours)))
        turn = turn.after(guess, rng.choice([true_colours, shuffled_colours]))

        accepted = tuple(word for word in words if not why_illegal(turn.rules, turn.history, word))
        assert turn.legal == turn.possible
        assert turn.possible == accepted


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
    assert four_word_turn().ranked(costs, 9) == order.split()
    assert four_word_turn().ranked(costs, 2) == order.split()[:2]
    assert four_word_turn().lowest(costs) == order.split()[0]


def test_turn_only_narrows_the_legal_words_for_one_move():
    turn = four_word_turn().only(["zoo", "CAT", "???"])
    assert turn.legal == ("cat", "zoo")
    assert turn.lowest(turn.costs(lambda size: size**2)) == "cat"
    assert turn.candidates == ("bat", "cat")
    assert len(turn.after("zoo", "BBB").legal) == 4


def test_with_past_changes_nothing_but_the_past():
    turn = four_word_turn().only(["zoo", "cat"])
    other_day = turn.with_past(["BAT", "abc"])
    assert other_day.past == ("bat", "abc")
    assert turn.past == ()
    assert other_day.legal == ("cat", "zoo")
    assert other_day.after("zoo", "BBB").past == ("bat", "abc")
    assert other_day != turn
    assert turn == other_day.with_past([])
    with pytest.raises(arena.ArenaError, match="oldest first"):
        turn.with_past({"bat", "abc"})


def test_a_strategy_that_changes_its_arrays_or_lists_changes_no_later_move():
    turn = arena.start("classic")
    costs = turn.costs(math.sqrt)
    expected = costs.tolist()
    costs[:] = 0
    assert turn.costs(math.sqrt).tolist() == expected
    assert turn.costs(math.sqrt, max).tolist() != expected
    assert turn.costs(math.log).tolist() != expected

    words = ["crane", "moist"]
    assert len(turn.only(words).costs(math.sqrt)) == 2
    words.pop()
    assert turn.only(words).legal == ("crane",)


def test_turns_and_rules_compare_by_value():
    turn = four_word_turn()
    assert turn == four_word_turn()
    assert turn != four_word_turn().only(["cat"])
    assert len({turn.after("abc", "YYB"), four_word_turn().after("ABC", "yyb")}) == 1
    assert pickle.loads(pickle.dumps(turn.rules)) == turn.rules


def test_turns_and_rules_are_read_only():
    turn = four_word_turn()
    assert not turn.codes().flags.writeable
    for value, kind in ((turn, arena.Turn), (turn.rules, arena.Rules)):
        with pytest.raises(AttributeError, match="read-only"):
            value.hard = True
        with pytest.raises(TypeError, match="no constructor"):
            kind()


def test_a_move_from_a_strategys_cache_still_counts_as_using_rng_and_past():
    @cache
    def strategy(turn):
        return turn.rng.choice(turn.candidates + turn.past)

    strategy(four_word_turn())
    equal_turn = four_word_turn()
    strategy(equal_turn)

    random_source, past = random_source_and_past(equal_turn)
    assert strategy.cache_info().hits == 1
    assert random_source.used
    assert past.used


def test_turn_rng_depends_on_seed_round_and_history_alone():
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
        (lambda turn: turn.only([0, 1]), r"list of words .* not \(0, 1\)"),
        (lambda turn: turn.only(np.arange(2)), "list of words"),
        (lambda turn: turn.only([("cat", 0.5)]), "list of words"),
        (lambda turn: turn.only([["cat"]]), "list of words"),
        (lambda turn: turn.only(None), "list of words .* not None"),
        (lambda turn: turn.codes([["cat"]]), "list of words"),
        (lambda turn: turn.after("cat", [2, 1, 0]), "G, Y and B"),
        (lambda turn: turn.ranked([1, 2, 3, 4], 2.5), "whole number of words, not 2.5"),
        (lambda turn: turn.costs(lambda size: (size, size)), "must be one number"),
        (lambda turn: turn.lowest(turn.costs(lambda size: None)), "missing return"),
    ],
)
def test_misusing_a_turn_raises_an_error_that_names_the_mistake(misuse, message):
    with pytest.raises(arena.ArenaError, match=message):
        misuse(four_word_turn())


def test_an_error_in_the_generator_that_only_is_given_stays_the_strategys_own():
    with pytest.raises(AttributeError, match="misspelt"):
        four_word_turn().only(word.misspelt for word in ["cat"])


def test_a_turn_is_one_value_to_python_and_numpy():
    turn = four_word_turn()
    assert turn
    assert not isinstance(turn, Iterable)
    assert np.array([turn, turn]).shape == (2,)

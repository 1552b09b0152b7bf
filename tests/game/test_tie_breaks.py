"""A tuple of costs, in which later ones break the ties of earlier ones."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import MODES, word_lists

import arena

COSTS = [-math.inf, -2, 0, 0.5, 1, 7, math.inf]


def three_word_turn():
    return arena.start(answers=["bat", "cat"], guesses=["abc"])


@given(word_lists(), st.sampled_from(MODES), st.integers(1, 4), st.randoms(use_true_random=False))
def test_a_tuple_of_costs_picks_what_a_plain_sort_picks(words, mode, key_count, rng):
    answers = rng.sample(words, rng.randint(1, len(words)))
    turn = arena.start(answers=answers, guesses=words, **mode)
    if rng.random() < 0.5:
        guess = rng.choice(words)
        turn = turn.after(guess, arena.compare(rng.choice(words), guess))
    if rng.random() < 0.5:
        turn = turn.only(rng.sample(turn.legal, rng.randint(1, len(turn.legal))))

    keys = []
    for _ in range(key_count):
        values = rng.sample(COSTS, rng.randint(1, 3))  # so few that many words tie
        keys.append([rng.choice(values) for _ in turn.legal])

    def sort_key(word):
        index = turn.legal.index(word)
        return *(key[index] for key in keys), word not in turn.candidates, word

    expected = sorted(turn.legal, key=sort_key)
    count = rng.randint(0, len(words) + 1)
    assert turn.lowest(tuple(keys)) == expected[0]
    assert turn.ranked(tuple(map(np.array, keys)), count) == expected[:count]


def test_costs_that_differ_only_by_rounding_leave_the_choice_to_the_next():
    costs = ([0.3, 0.1 + 0.2, 0.1 + 0.2], [2, 2, 1])
    assert three_word_turn().lowest(costs) == "cat"
    assert three_word_turn().ranked(costs, 3) == ["cat", "bat", "abc"]


@pytest.mark.parametrize("number", [float, np.float32, np.array])
def test_a_tuple_of_numbers_is_one_cost_for_each_word(number):
    assert three_word_turn().lowest(tuple(map(number, (1, 2, 3)))) == "abc"


@pytest.mark.parametrize(
    ("costs", "message"),
    [
        (([1, 2, 3], [1, 2]), "2 costs for 3 legal words"),
        (([1, 2, 3], 5), "1 costs for 3 legal words"),
        (([1, 2, 3], [1, math.nan, 3]), "NaN"),
        (({"abc": 1}, [1, 2, 3]), "a list or an array"),
        ([[1, 2, 3], [1, 2, 3]], "give a tuple of arrays"),
        ([(1, 1), (2, 2), (3, 3)], "give a tuple of arrays"),
        ((), "0 costs for 3 legal words"),
        (["abc", "bat", "cat"], "must be one number .* not a word"),
        (([1, 2, 3], ["abc", "bat", "cat"]), "must be one number"),
        (([1, [2, 3], 4],), "must be one number"),
        (len, "must be one number"),
        ([1, 2, 10**400], "fits a float"),
        ([1, None, 3], "None"),
        ({1, 2, 3}, "a list or an array"),
        ({"abc": 1, "bat": 2, "cat": 3}.values(), "a list or an array"),
    ],
)
def test_unfit_costs_are_refused_with_the_cause(costs, message):
    with pytest.raises(arena.ArenaError, match=message):
        three_word_turn().lowest(costs)
    with pytest.raises(arena.ArenaError, match=message):
        three_word_turn().ranked(costs, 2)


@pytest.mark.parametrize(
    "use",
    [arena.forecast, arena.solve, arena.prompt, lambda game: arena.advise(game, {"cat": 1})],
)
def test_a_game_in_place_of_a_turn_is_refused_with_the_remedy(use):
    with pytest.raises(arena.ArenaError, match=r"such as game\.turn"):
        use(arena.Game("cat", answers=["bat", "cat"]))

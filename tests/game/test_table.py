"""Each kernel of the feedback table, against a plain statement of what it computes."""

import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import word_lists

import arena
from arena.game import table
from arena.game.feedback import split_by_feedback
from arena.lists import shipped

# One length for each type of code, and one where codes are renumbered.
LENGTHS = (1, 3, 5, 6, 11, 21)


def plain_code(secret, guess):
    digits = arena.compare(secret, guess).translate(str.maketrans("BYG", "012"))
    return int(digits, 3)


def price_of_size(size):
    return size**3 - 10


def assert_table_agrees_with_plain_code(turn, guesses, weights):
    """Check the codes, groups, costs and weighted costs of some of the turn's legal guesses."""
    columns = [turn.legal.index(guess) for guess in guesses]
    codes = [[plain_code(secret, guess) for guess in guesses] for secret in turn.candidates]
    assert turn.codes()[:, columns].tolist() == codes

    splits = [split_by_feedback(turn.candidates, guess) for guess in guesses]
    assert [turn.split(guess) for guess in guesses] == splits

    for combine in (sum, max):
        expected_costs = []
        expected_weighted_costs = []
        for groups in splits:
            group_weights = [sum(weights[word] for word in group) for group in groups.values()]
            expected_costs.append(combine(price_of_size(len(group)) for group in groups.values()))
            expected_weighted_costs.append(combine(weight**0.5 for weight in group_weights))

        costs = turn.costs(price_of_size, combine)
        assert costs[columns].tolist() == expected_costs
        weighted_costs = turn.costs(np.sqrt, combine, weights=weights)
        assert weighted_costs[columns] == pytest.approx(expected_weighted_costs)


@given(word_lists(LENGTHS, most=70), st.randoms(use_true_random=False))
@settings(max_examples=80)
def test_the_table_equals_compare_on_any_length_and_alphabet(words, rng):
    answers = rng.sample(words, rng.randint(1, len(words)))
    turn = arena.start(answers=answers, guesses=words)
    weights = {word: rng.uniform(0.1, 3) for word in turn.candidates}
    assert_table_agrees_with_plain_code(turn, words, weights)


@pytest.mark.parametrize("size", [2, 48, 49, 300])
@pytest.mark.parametrize("held", [True, False])
def test_every_way_of_counting_groups_agrees_across_blocks(size, held, monkeypatch):
    monkeypatch.setattr(table, "_MAX_HELD_BYTES", 1 << 30 if held else 0)
    table.table_for.cache_clear()
    rng = random.Random(size)
    turn = arena.start(answers=rng.sample(shipped.answers("nyt"), size), guesses="nyt")
    guesses = [*rng.sample(turn.legal, 40), turn.legal[-1]]
    assert_table_agrees_with_plain_code(turn, guesses, dict.fromkeys(turn.candidates, 2.0))


def test_an_alphabet_may_outgrow_a_byte():
    rng = random.Random(0)
    alphabet = [chr(0x4E00 + number) for number in range(400)]  # Chinese characters
    words = sorted({"".join(rng.choice(alphabet) for _ in range(4)) for _ in range(300)})
    turn = arena.start(answers=words)
    assert_table_agrees_with_plain_code(turn, words[:20], dict.fromkeys(words, 1.0))

"""Each kernel against a plain statement of what it computes."""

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


def code(answer, guess):
    return int(arena.compare(answer, guess).translate(str.maketrans("BYG", "012")), 3)


def assert_agrees(turn, guesses, weights):
    places = [turn.legal.index(guess) for guess in guesses]
    groups = [split_by_feedback(turn.candidates, guess) for guess in guesses]
    assert turn.codes()[:, places].tolist() == [
        [code(a, g) for g in guesses] for a in turn.candidates
    ]
    assert [turn.split(guess) for guess in guesses] == groups
    for combine in (sum, max):
        costs = turn.costs(lambda size: size**3 - 10, combine)
        assert costs[places].tolist() == [
            combine(len(g) ** 3 - 10 for g in each.values()) for each in groups
        ]
        weighed = turn.costs(np.sqrt, combine, weights=weights)
        assert weighed[places] == pytest.approx(
            [combine(sum(map(weights.get, g)) ** 0.5 for g in each.values()) for each in groups]
        )


@given(word_lists(LENGTHS, most=70), st.randoms(use_true_random=False))
@settings(max_examples=80)
def test_the_table_equals_compare_on_any_length_and_alphabet(words, rng):
    turn = arena.start(answers=rng.sample(words, rng.randint(1, len(words))), guesses=words)
    assert_agrees(turn, words, {word: rng.uniform(0.1, 3) for word in turn.candidates})


@pytest.mark.parametrize("size", [2, 48, 49, 300])
@pytest.mark.parametrize("held", [True, False])
def test_every_way_of_counting_agrees_across_blocks(size, held, monkeypatch):
    monkeypatch.setattr(table, "_HELD_BYTES", held << 30)
    table.table_for.cache_clear()
    rng = random.Random(size)
    turn = arena.start(answers=rng.sample(shipped.answers("nyt"), size), guesses="nyt")
    guesses = [*rng.sample(turn.legal, 40), turn.legal[-1]]
    assert_agrees(turn, guesses, dict.fromkeys(turn.candidates, 2.0))


def test_an_alphabet_may_outgrow_a_byte():
    rng = random.Random(0)
    words = sorted(
        {"".join(chr(0x4E00 + rng.randrange(400)) for _ in range(4)) for _ in range(300)}
    )
    assert_agrees(arena.start(answers=words), words[:20], dict.fromkeys(words, 1.0))

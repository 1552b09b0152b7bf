"""The colours that a guess gets, and what they demand of later guesses in each mode."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import breach, word_lists

from arena import compare
from arena.game.feedback import split_by_feedback, words_that_fit

CASES = [
    ("ALLOW", "LOLLY", "YYGBB"),
    ("ROBIN", "SONIC", "BGYGB"),
    ("CHANT", "LATTE", "BYYBB"),
    ("We're", "She's", "BBYYB"),
    ("NOMAD", "MAMMA", "BYGBB"),
    ("APPLE", "SPOON", "BGBBB"),
    ("shine", "sense", "GBYBG"),
    ("those", "geese", "BBBGG"),
    ("dread", "added", "YYBYG"),
    ("elder", "error", "GBBBG"),
    ("essay", "sease", "YYYYB"),
    ("input", "limit", "BYBBG"),
    ("käfig", "kafig", "GBGGG"),
    ("gefäß", "stößt", "BBBYB"),
    ("sınır", "sinir", "GBGBG"),
    ("nature", "marine", "BGYBYG"),
]


@pytest.mark.parametrize(("answer", "guess", "feedback"), CASES)
def test_a_letter_is_coloured_only_as_often_as_it_occurs(answer, guess, feedback):
    assert compare(answer, guess) == feedback


def test_words_of_different_lengths_cannot_be_compared():
    with pytest.raises(ValueError, match="differ in length"):
        compare("crane", "cranes")


@pytest.mark.parametrize(
    ("guess", "feedback", "word", "demand"),
    [
        ("cacti", "GGYYB", "caput", 'it must contain "c" 2 times'),
        ("cecum", "GBYBB", "candy", 'it must contain "c" 2 times'),
        ("cecum", "GBYBB", "civic", None),
        ("tarse", "BGBBY", "pagle", None),
        ("tarse", "BGBBY", "tarse", None),
        ("tarse", "BGBBY", "peach", 'letter 2 must be "a"'),
    ],
)
def test_hard_mode_demands_greens_in_place_and_every_revealed_copy(guess, feedback, word, demand):
    assert breach(word, ((guess, feedback),)) == demand


@pytest.mark.parametrize(
    ("guess", "feedback", "word", "demand"),
    [
        ("crane", "BYBBB", "rusty", None),
        ("crane", "BYBBB", "moist", 'it must contain "r"'),
        ("crane", "BYBBB", "fruit", 'letter 2 cannot be "r"'),
        ("crane", "BYBBB", "curly", 'it cannot contain "c"'),
        ("speed", "BBYBB", "other", 'letter 4 cannot be "e"'),
        ("speed", "BBYBB", "eagle", 'it cannot contain "e" more than once'),
        ("geese", "BGYBB", "eerie", 'it cannot contain "e" more than 2 times'),
    ],
)
def test_strict_mode_also_forbids_what_the_clues_rule_out(guess, feedback, word, demand):
    assert breach(word, ((guess, feedback),), "strict") == demand


@given(word_lists(), st.data())
def test_the_words_that_fit_are_one_group_of_the_split(words, data):
    guess = data.draw(st.sampled_from(words))
    feedback = data.draw(st.text("GYB", min_size=len(guess), max_size=len(guess)))
    groups = split_by_feedback(tuple(words), guess)
    for colours in (feedback, *groups):
        assert words_that_fit(tuple(words), guess, colours) == groups.get(colours, ())

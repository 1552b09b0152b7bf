"""What `likely` learns from made-up pasts: of two words that fit, it plays the likelier."""

import pytest

import arena
from arena.lists import shipped

likely = arena.strategy("likely")
ANSWERS = shipped.answers("nyt")[::4]
RIVALS = ["aaaab", "aaaac"]
UNLISTED = sorted(set(shipped.guesses("nyt")[::40]).difference(ANSWERS))


def favourite(past, listed=RIVALS):
    guesses = [*RIVALS, "aaaaz", *UNLISTED]
    turn = arena.start(answers=[*ANSWERS, *listed], guesses=guesses, past=past, max_guesses=2)
    return likely(turn.after("aaaaz", "GGGGB"))


@pytest.mark.parametrize(("used", "other"), [RIVALS, RIVALS[::-1]])
def test_a_used_word_is_passed_over_until_words_return(used, other):
    past = [used, *ANSWERS[:300]]
    assert favourite(past) == other
    assert favourite([*past, *ANSWERS[:100]]) == used
    assert favourite([*past, *ANSWERS[:50], *ANSWERS[300:550]]) == other


@pytest.mark.parametrize(("returning", "expected"), [(slice(0, 40), 0), (slice(270, 310), 1)])
def test_words_return_at_the_age_at_which_others_did(returning, expected):
    past = [*ANSWERS[:20], RIVALS[0], *ANSWERS[20:320], RIVALS[1], *ANSWERS[320:400]]
    assert favourite([*past, *ANSWERS[returning]]) == RIVALS[expected]


def test_the_unlisted_share_follows_the_recent_days():
    strangers = [f"q{first}{second}zz" for first in "bcdfghjklm" for second in "bcdfghjklm"]

    def after(past):
        words = {"answers": [*ANSWERS, "aaaab"], "guesses": ["aaaac", "aaaaz", *strangers]}
        return likely(arena.start(**words, past=past, max_guesses=2).after("aaaaz", "GGGGB"))

    assert after([*ANSWERS[:300], *strangers[:60]]) == "aaaac"
    assert after([*strangers[:60], *ANSWERS[:300]]) == "aaaab"


@pytest.mark.parametrize(
    "past", [["?????"], ANSWERS, ANSWERS[:1] * 50], ids=["foreign", "all", "one"]
)
def test_any_past_leaves_it_a_legal_move(past):
    turn = arena.start(answers=ANSWERS, past=past, hard=True)
    while not turn.solved:
        guess = likely(turn)
        assert guess in turn.legal
        turn = turn.after(guess, arena.compare(ANSWERS[7], guess))
    assert len(turn.history) <= 6


def test_it_keeps_to_a_narrowed_turn():
    turn = arena.start(past=["crane"]).after("slate", "BBBBB").only(["fuzzy", "mummy"])
    assert likely(turn) in turn.legal

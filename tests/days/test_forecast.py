"""What the forecast learns from made-up pasts, and that `likely` plays by it."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import WORDS, word_lists

import arena
from arena.lists import shipped

likely = arena.strategy("likely")
ANSWERS = shipped.answers("nyt")[::4]
RIVALS = ["aaaab", "aaaac"]
UNLISTED = sorted(set(shipped.guesses("nyt")[::40]).difference(ANSWERS))


def favourite(past):
    """Which of the two RIVALS `likely` plays as its last guess, after these earlier answers."""
    guesses = [*RIVALS, "aaaaz", *UNLISTED]
    start = arena.start(answers=[*ANSWERS, *RIVALS], guesses=guesses, past=past, max_guesses=2)
    turn = start.after("aaaaz", "GGGGB")
    chances = arena.forecast(turn)
    assert likely(turn) == max(chances, key=chances.get)
    return likely(turn)


@given(word_lists(), st.data())
def test_each_word_that_fits_has_a_chance_and_colours_only_rule_words_out(guesses, data):
    any_word = st.sampled_from(guesses)
    answers = data.draw(st.lists(any_word, min_size=1, unique=True))
    start = arena.start(answers=answers, guesses=guesses, past=data.draw(st.lists(any_word)))
    guess = data.draw(any_word)
    secret = data.draw(any_word)
    turn = start.after(guess, arena.compare(secret, guess))

    before = arena.forecast(start)
    after = arena.forecast(turn)
    assert tuple(after) == turn.possible
    assert min(before.values()) > 0
    assert sum(before.values()) == pytest.approx(1)
    share = sum(before[word] for word in after)
    assert after == pytest.approx({word: before[word] / share for word in after})


def test_with_no_past_and_no_unlisted_word_the_chances_are_equal():
    assert arena.forecast(arena.start(answers=WORDS)) == dict.fromkeys(WORDS, 1 / len(WORDS))


@pytest.mark.parametrize("options", [{}, {"unlisted": 0.01}, {"unlisted": 0.4}], ids=str)
def test_with_no_past_the_unlisted_words_get_their_share(options):
    chances = arena.forecast(arena.start(), **options)
    listed = sum(chances[word] for word in shipped.answers("nyt"))
    assert 1 - listed == pytest.approx(options.get("unlisted", 0.14))
    assert chances["laser"] > chances["james"]  # a name
    assert chances["james"] > chances["advts"]  # a rare plural


def test_a_lone_unlisted_word_is_no_favourite():
    chances = arena.forecast(arena.start(answers=WORDS[1:], guesses=WORDS))
    assert chances[WORDS[0]] == pytest.approx(chances[WORDS[1]] / 2)


def test_changing_a_forecast_does_not_change_the_next():
    turn = arena.start(answers=WORDS, past=WORDS[:3])
    arena.forecast(turn).clear()
    assert len(arena.forecast(turn)) == len(WORDS)


def test_the_forecast_is_empty_if_no_word_fits():
    turn = arena.start(answers=WORDS, past=WORDS[:3])
    assert arena.forecast(turn.after("zzzzz", "GGGGB")) == {}


@pytest.mark.parametrize("unlisted", [0, 1, -0.1, float("nan"), "0.1"])
def test_an_unlisted_share_that_is_not_between_0_and_1_is_refused(unlisted):
    with pytest.raises(arena.ArenaError, match="above 0 and below 1"):
        arena.forecast(arena.start(), unlisted=unlisted)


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
    unlisted = [f"q{first}{second}zz" for first in "bcdfghjklm" for second in "bcdfghjklm"]

    def last_guess(past):
        """The choice that `likely` makes between the listed aaaab and the unlisted aaaac."""
        start = arena.start(
            answers=[*ANSWERS, "aaaab"],
            guesses=["aaaac", "aaaaz", *unlisted],
            past=past,
            max_guesses=2,
        )
        return likely(start.after("aaaaz", "GGGGB"))

    assert last_guess([*ANSWERS[:300], *unlisted[:60]]) == "aaaac"
    assert last_guess([*unlisted[:60], *ANSWERS[:300]]) == "aaaab"


@pytest.mark.parametrize(
    "past", [["?????"], ANSWERS, ANSWERS[:1] * 50], ids=["foreign", "all", "one"]
)
def test_likely_plays_legally_and_wins_after_any_past(past):
    turn = arena.start(answers=ANSWERS, past=past, hard=True)
    while not turn.solved:
        guess = likely(turn)
        assert guess in turn.legal
        turn = turn.after(guess, arena.compare(ANSWERS[7], guess))
    assert len(turn.history) <= 6


@pytest.mark.parametrize(
    ("answers", "days_known"),
    [(shipped.answers("nyt"), [5, 6, 7, 14, 21]), (ANSWERS[:100], list(range(5, 23)))],
    ids=["a long list", "a short list"],
)
def test_likely_chooses_its_opener_weekly_only_on_a_long_list(monkeypatch, answers, days_known):
    forecast = arena.forecast
    pasts_seen = []

    def spy(turn, **options):
        pasts_seen.append(turn.past)
        return forecast(turn, **options)

    monkeypatch.setattr(arena, "forecast", spy)
    for days in range(5, 23):
        likely(arena.start(answers=answers, past=answers[:days]))
    assert pasts_seen == [answers[:days] for days in days_known]


def test_likely_keeps_to_a_narrowed_turn():
    turn = arena.start(past=["crane"]).after("slate", "BBBBB").only(["fuzzy", "mummy"])
    assert likely(turn) in turn.legal

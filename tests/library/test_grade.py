from functools import cache
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import WORDS, breach, word_lists

import arena
from arena import compare
from arena.game.modes import Mode


def exhaustive(guesses, mode, limit):
    """Functions for the (lost, total) of best play, and of best play after one guess."""

    def after(words, history, guess):
        groups = {}
        for word in words:
            if word != guess:
                groups.setdefault(compare(word, guess), []).append(word)
        rests = [best(tuple(g), (*history, (guess, f))) for f, g in groups.items()]
        return sum(lost for lost, _ in rests), len(words) + sum(total for _, total in rests)

    @cache
    def best(words, history):
        if len(history) == limit:
            return len(words), len(words)
        legal = (guess for guess in guesses if not breach(guess, history, mode))
        return min(after(words, history, guess) for guess in legal)

    return best, after


@given(word_lists(lengths=(2, 3, 4), most=8), st.sampled_from(Mode), st.integers(1, 3), st.data())
def test_costs_are_an_exhaustive_searchs_and_add_up_with_luck(guesses, mode, limit, data):
    answers = data.draw(st.lists(st.sampled_from(guesses), min_size=1, unique=True))
    secret, history = data.draw(st.sampled_from(guesses)), ()
    best, after = exhaustive(guesses, mode, limit)
    words = everything = tuple(sorted({*answers, secret}))
    costs = []
    while len(history) < limit and secret not in dict(history):
        legal = [guess for guess in guesses if not breach(guess, history, mode)]
        guess = data.draw(st.sampled_from(legal))
        costs.append((after(words, history, guess)[1] - best(words, history)[1]) / len(words))
        history += ((guess, compare(secret, guess)),)
        words = tuple(word for word in words if compare(word, guess) == history[-1][1])
    game = [guess for guess, _ in history if guess != secret] + [secret]

    rules = {"hard": mode == Mode.HARD, "strict": mode == Mode.STRICT, "max_guesses": limit}
    grade = arena.grade(game, answers=answers, guesses=guesses, **rules)
    assert [move["cost"] for move in grade["moves"]] == pytest.approx(costs)
    assert (grade["secret"], grade["solved"]) == (secret, secret in dict(history))
    net = sum(move["cost"] - move["luck"] for move in grade["moves"])
    assert net == pytest.approx(len(game) - best(everything, ())[1] / len(everything))


def test_the_command_says_it_in_words_and_as_the_library_does(cli):
    rules = ["--answers", "batch.txt", "--max-guesses", 2]
    words = ["batch", "catch", "hatch", "latch", "blech"]
    Path("batch.txt").write_text("\n".join(words))
    said = " ".join(cli("grade", "HATCH", "latch", *rules).out.split())
    assert 'A risk: it can lose 1 of these games that "blech" would win' in said
    assert "You took 2 guesses, and best play averages" in said
    data = cli("grade", "hatch,latch", *rules, "--format", "json").json
    assert data == arena.grade("hatch latch", answers=words, max_guesses=2)


@pytest.mark.parametrize(
    ("game", "cause"),
    [
        ("crane xyzzy", '"xyzzy" is not an allowed guess'),
        ("cat crane", "does not have 5 letters"),
        ("crane moist crane", "comes twice"),
        ("crane moist crate --hard", "breaks hard mode"),
        ("crane carol moist --strict", 'contain "c". Check the words, or leave out --strict'),
        ("crane moist toast abbey --max-guesses 2", "the limit is 2"),
    ],
)
def test_a_game_that_cannot_have_been_played_is_refused(cli, game, cause):
    outcome = cli("grade", *game.split())
    assert (outcome.code, cause in outcome.err) == (2, True)


def test_explain_gives_the_same_cost_a_game():
    moves = arena.explain(lambda turn: turn.candidates[0], WORDS[-1], answers=WORDS)["moves"]
    graded = arena.grade([move["guess"] for move in moves], answers=WORDS)["moves"]
    assert [move["cost"] for move in moves] == [move["cost"] for move in graded]
    assert moves[0]["cost"] == moves[0]["regret"] / len(WORDS) > 0

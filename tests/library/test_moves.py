"""`Result.moves`, and its export."""

import csv
import io

import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st
from support import MODES, WORDS, careless, word_lists

import arena

KEYS = ["secret", "date", "move", "guess", "feedback", "candidates", "left", "bits"]
SHARED_KEYS = KEYS[3:]


def any_legal(turn):
    return turn.rng.choice(turn.legal + turn.candidates)


@settings(max_examples=40)
@given(word_lists(most=12), st.sampled_from(MODES), st.randoms(use_true_random=False))
def test_moves_agree_with_explain_even_for_unlisted_secrets(words, mode, rng):
    answers = rng.sample(words, rng.randint(1, len(words)))
    rules = {"answers": answers, "guesses": words, "max_guesses": 4, **mode}
    result = arena.run(any_legal, secrets=words, rounds=2, **rules)

    expected = []
    for secret in words:
        explained = arena.explain(any_legal, secret, round=2, **rules)["moves"]
        for number, move in enumerate(explained, 1):
            shared = {key: move[key] for key in SHARED_KEYS}
            expected.append({"secret": secret, "date": None, "move": number, **shared})
    assert result.moves("any_legal", round=2) == expected


def test_a_forfeited_game_has_only_the_moves_that_were_played():
    result = arena.run(careless, answers=WORDS)
    frame = pd.DataFrame(result.moves("careless"))
    assert result.forfeits("careless")
    assert list(frame.columns) == KEYS
    assert frame.groupby("secret")["guess"].agg(tuple).to_dict() == result.games("careless")


def test_the_export_has_the_same_rows_with_their_dates(cli, history):
    arena.run("frequency", answers=WORDS, puzzles=history, days=30, save="r.json")
    outcome = cli("export", "r.json", "frequency", "--format", "moves")
    exported = list(csv.DictReader(io.StringIO(outcome.out)))

    moves = arena.load("r.json").moves("frequency")
    assert exported == [{key: str(value) for key, value in move.items()} for move in moves]
    assert {move["date"]: move["secret"] for move in moves} == history

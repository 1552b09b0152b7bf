"""Greek and Hebrew letters that are written in another way at the end of a word."""

from pathlib import Path

import pytest
from support import ROOT, first_candidate

import arena

STORED = ROOT / "tests/fixtures/result-v1-final-letters.json"


@pytest.mark.parametrize(
    ("secret", "guess", "feedback"), [("ΚΗΠΟΣ", "ΣΠΙΤΙ", "YYBBB"), ("לחם", "מלח", "YYY")]
)
def test_a_final_form_is_coloured_as_its_letter(cli, plugin, secret, guess, feedback):
    Path("words.txt").write_text(f"{secret}\n{guess}", encoding="utf-8")
    mine = plugin("mine", f"return {secret!r} if turn.history else {guess!r}")
    outcome = cli("explain", mine, secret, "--answers", "words.txt", "--format", "json")
    assert [move["feedback"] for move in outcome.json["moves"]] == [feedback, "G" * len(guess)]
    assert "folded" in outcome.err


def test_a_file_of_games_may_have_final_forms():
    Path("theirs.txt").write_text("לחם\nלחם,מלח", encoding="utf-8")
    assert arena.run("theirs.txt", answers=["לחם", "מלח"]).rows[0]["total"] == 3


def test_a_result_that_was_stored_with_final_forms_opens_as_it_was(cli):
    assert cli("verify", STORED).code == 0
    assert arena.load(STORED).games("frequency")["κηπος"][-1] == "κηπος"
    assert cli("leaderboard", STORED, "--out", "board.html").code == 0


def test_a_new_run_folds_final_forms_into_their_letters():
    result = arena.run(first_candidate, answers=["κηπος"])
    assert "κηποσ" in result.games("first_candidate")

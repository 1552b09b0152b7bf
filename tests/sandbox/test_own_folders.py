"""At a terminal, arena asks once whether a folder holds the user's own code."""

import sys
from pathlib import Path

import pexpect
import pytest
from support import WORDS

import arena

QUESTION = "Does bots hold only your own code?"


@pytest.fixture(autouse=True)
def bots(plugin, monkeypatch):
    """A bot that reads an optional variable, and writes a log."""
    body = "open('log', 'w').close()\nreturn turn.candidates[int(os.environ.get('PLACE', 0))]"
    plugin("mine", body, "import os", file="bots/mine.py")
    monkeypatch.setenv("PLACE", "-1")


def at_a_terminal(*arguments, answer=None):
    """Run a command at a terminal, and return all that it shows after the question, if any.

    With no `answer`, a question would find no input.
    """
    terminal = pexpect.spawn(
        sys.executable, ["-m", "arena", *arguments], timeout=120, encoding="utf-8"
    )
    if answer is None:
        terminal.sendeof()
    else:
        terminal.expect_exact(QUESTION)
        assert not Path("log").exists()
        terminal.sendline(answer)
    shown = terminal.read()
    assert terminal.wait() == 0, shown
    return " ".join(shown.split())


def test_after_yes_the_folder_gives_its_true_scores_and_is_not_asked_about_again(small):
    assert WORDS[-1] in at_a_terminal("run", "bots", *small, answer="y")
    assert Path("log").exists()

    again = at_a_terminal("run", "./bots/", *small)
    assert WORDS[-1] in again
    assert "To confine it, add --sandbox" in again

    assert arena.run("bots", answers=WORDS).rows[0]["opener"] == WORDS[-1]
    assert arena.run("bots", answers=WORDS, sandbox=True).rows[0]["sandboxed"]
    assert {path.name for path in Path("bots").iterdir()} <= {"mine.py", "__pycache__"}


def test_after_no_the_folder_stays_confined_and_the_board_says_what_that_withholds(small):
    at_a_terminal("run", "bots", *small, answer="")
    shown = at_a_terminal("run", "bots", *small)
    assert "no environment variables, and what they wrote was thrown away" in shown
    assert "--no-sandbox" in shown
    assert not Path("log").exists()


def test_trusting_a_folder_does_not_trust_a_subfolder_that_is_entered_alone(small, plugin):
    at_a_terminal("explain", "bots", WORDS[0], *small, answer="y")
    plugin("theirs", file="bots/theirs/theirs.py")
    assert arena.run("bots/theirs", answers=WORDS).rows[0]["sandboxed"]


@pytest.mark.parametrize("flag", ["--sandbox", "--no-sandbox"])
def test_either_sandbox_flag_skips_the_question_about_a_folder(small, flag):
    assert QUESTION not in at_a_terminal("run", "bots", flag, *small)


def test_without_a_terminal_the_folder_is_confined_unasked(cli, small):
    outcome = cli("run", "bots", *small, "--format", "json", typing="y\n")
    assert outcome.rows["mine"]["sandboxed"]
    assert QUESTION not in outcome.err


@pytest.mark.parametrize("contents", [b"", b"[true]", b"\xff{"])
def test_a_damaged_file_of_answers_is_named_and_not_written_over(contents):
    Path(".data").mkdir()
    Path(".data/own-folders.json").write_bytes(contents)
    with pytest.raises(arena.ArenaError, match=r"own-folders\.json is damaged"):
        arena.run("bots", answers=WORDS)

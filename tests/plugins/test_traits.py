"""What any strategy may declare, and what arena learns by running it and not by reading it."""

import sys
from functools import partial
from importlib import import_module
from pathlib import Path

import pytest
from support import BUILT_IN, WORDS

import arena

HOOK = "@arena.hookimpl\ndef arena_strategies(): return {'mine': mine}\n"


def write(path, text):
    """Write a file, with the folder above it, and return its path."""
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_text(text)
    return path


def declaring(traits, path="mine.py"):
    """Write a plugin whose strategy declares these traits, and return its path."""
    body = "def mine(turn, *, wait=5): return turn.candidates[0]"
    return write(path, f"import arena\n@arena.traits({traits})\n{body}\n{HOOK}")


def trials(cli, entrant):
    """Run `arena check` on an entrant, and return each trial's fault by the trial's name."""
    answers = write("w.txt", " ".join(WORDS))
    outcome = cli("check", entrant, "--answers", answers, "--format=json")
    return {finding["trial"]: finding["fault"] for finding in outcome.json["findings"]}


def test_a_strategy_that_needs_options_is_left_out_of_a_folder(plugin):
    declaring("needs_options=True", "bots/needy.py")
    plugin("plain", file="bots/plain.py")
    result = arena.run("bots", answers=WORDS)
    assert [row["strategy"] for row in result.rows] == ["plain"]
    assert "Skipped, as it needs options: bots/needy.py" in result.render()
    assert arena.run("bots/needy.py:wait=1", answers=WORDS).winner == "mine:wait=1"


def test_a_strategy_that_needs_options_is_left_out_of_all(install):
    declaring("needs_options=True", "site/needy.py")
    install("needy", "needy")
    rows = arena.run(answers=WORDS, rounds=1).rows
    assert sorted(row["strategy"] for row in rows) == BUILT_IN


def test_a_strategy_that_costs_money_plays_only_chosen_games():
    file = declaring("costs_money=True")

    @arena.traits(costs_money=True)
    def paid(turn, *, place=0):
        return turn.candidates[place]

    @arena.traits(costs_money=True)
    class Paid:
        def guess(self, turn):
            return turn.candidates[0]

    for entrant in (paid, partial(paid, place=-1), file, arena.strategy(file), Paid().guess):
        with pytest.raises(arena.ArenaError, match="its games cost money"):
            arena.run(entrant, answers=WORDS)
    assert arena.run(paid, answers=WORDS, sample=3).winner
    with pytest.raises(arena.ArenaError, match="would play for every opener"):
        arena.openers(paid, answers=WORDS, sample=3)


def test_a_strategy_that_is_not_told_the_rules_is_checked_on_the_given_ones(cli):
    assert "hard mode" not in trials(cli, declaring("told_rules=False"))
    assert "hard mode" in trials(cli, declaring("slow=True"))


@pytest.mark.parametrize(("traits", "is_reused"), [("patience='wait'", True), ("", False)])
def test_raising_an_option_declared_as_patience_keeps_the_finished_games(traits, is_reused, caplog):
    caplog.set_level("INFO", "arena")
    arena.run(declaring(traits), answers=WORDS, save="first.json")
    arena.run("mine.py:wait=9", answers=WORDS, reuse="first.json")
    assert ("Reused, as it is unchanged" in caplog.text) == is_reused


def test_check_tries_a_past_on_a_plugin_whose_helper_reads_it(cli):
    write("aide.py", "def last(turn): return [*getattr(turn, 'pa' + 'st')][-1:]")
    guess = "def mine(turn): return (aide.last(turn) or turn.candidates)[0]"
    file = write("mine.py", f"import arena, aide\n{guess}\n{HOOK}")
    assert trials(cli, file)["with a past"]
    assert "with a past" not in trials(cli, declaring(""))


IMPORTS_AS_IT_LOADS = """
aide = importlib.import_module('ai' + 'de')
def mine(turn):
    return turn.candidates[aide.PLACE]
"""
IMPORTS_AS_IT_PLAYS = """
def mine(turn):
    aide = importlib.import_module('ai' + 'de')
    return turn.candidates[aide.PLACE]
"""


@pytest.mark.parametrize("jobs", [0, 1])
@pytest.mark.parametrize("code", [IMPORTS_AS_IT_LOADS, IMPORTS_AS_IT_PLAYS], ids=["load", "play"])
def test_a_helper_counts_for_reuse_however_it_is_imported(jobs, code, caplog):
    def is_reused():
        caplog.clear()
        arena.run("mine.py", answers=WORDS, jobs=jobs, save="kept.json", reuse="kept.json")
        return "Reused, as it is unchanged" in caplog.text

    caplog.set_level("INFO", "arena")
    write("mine.py", f"import arena, importlib{code}{HOOK}")
    write("aide.py", "PLACE = 0")
    assert not is_reused()
    write("unrelated.py", "print('never run')")
    assert is_reused()
    write("aide.py", "PLACE = -1")
    assert not is_reused()


def test_a_helper_that_the_users_program_has_imported_counts_and_stays(monkeypatch):
    def digest():
        arena.run("mine.py", answers=WORDS, save="kept.json")
        return arena.strategy("mine.py").entrant.digest

    write("shared_aide.py", "PLACE = 0")
    guess = "def mine(turn): return turn.candidates[shared_aide.PLACE]"
    write("mine.py", f"import arena, shared_aide\n{guess}\n{HOOK}")
    monkeypatch.syspath_prepend(Path.cwd())
    users_module = import_module("shared_aide")

    first_digest = digest()
    assert sys.modules["shared_aide"] is users_module

    write("shared_aide.py", "PLACE = -1")
    assert digest() != first_digest


def test_plugins_in_one_process_share_one_copy_of_a_helper():
    write("bots/aide.py", "class Mark: pass")
    code = """
import arena
from aide import Mark

def mine(turn):
    from aide import Mark as Later
    assert Later is Mark
    return turn.candidates[0]
"""
    write("bots/a.py", code + HOOK)
    write("bots/b.py", code + HOOK)

    rows = arena.run("bots", answers=WORDS, jobs=0).rows
    assert [row["error"] for row in rows] == [None, None]


@pytest.mark.parametrize("helper", ["loose/aide.py", "rival.py", "local.py"])
def test_an_edited_or_new_helper_plays_in_the_same_process(helper):
    def write_helper(place):
        # A file that mentions a hook is taken for a plugin, and left out of the first snapshot.
        comment = " # hookimpl" if helper == "rival.py" else ""
        write(helper, f"PLACE = {place}{comment}")

    def opener():
        return arena.run("mine.py", answers=WORDS, jobs=0).rows[0]["opener"]

    statement = "from loose import aide" if "/" in helper else f"import {Path(helper).stem}"
    body = f"""
@functools.cache
def place():
    try: {statement} as aide
    except ImportError: return 1
    return aide.PLACE
def mine(turn): return turn.candidates[0 if turn.history else place()]
"""
    write("mine.py", f"import arena, functools{body}{HOOK}")
    if helper == "local.py":  # this one does not exist yet when the plugin first plays
        assert opener() == sorted(WORDS)[1]

    write_helper(0)
    assert opener() == sorted(WORDS)[0]
    write_helper(2)
    assert opener() == sorted(WORDS)[2]

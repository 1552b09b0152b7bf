"""What any strategy may declare, and what arena learns by running it and not by reading it."""

import sys
from functools import partial
from pathlib import Path

import pytest
from support import BUILT_IN, WORDS

import arena

HOOK = "@arena.hookimpl\ndef arena_strategies(): return {'mine': mine}\n"


def write(path, text):
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_text(text)
    return path


def declaring(traits, path="mine.py"):
    body = "def mine(turn, *, wait=5): return turn.candidates[0]"
    return write(path, f"import arena\n@arena.traits({traits})\n{body}\n{HOOK}")


def trials(cli, entrant):
    outcome = cli("check", entrant, "--answers", write("w.txt", " ".join(WORDS)), "--format=json")
    return {each["trial"]: each["fault"] for each in outcome.json["findings"]}


def test_one_that_needs_options_is_left_out_of_a_folder(plugin):
    declaring("needs_options=True", "bots/needy.py")
    plugin("plain", file="bots/plain.py")
    result = arena.run("bots", answers=WORDS)
    assert [row["strategy"] for row in result.rows] == ["plain"]
    assert "Skipped, as it needs options: bots/needy.py" in result.render()
    assert arena.run("bots/needy.py:wait=1", answers=WORDS).winner == "mine:wait=1"


def test_one_that_needs_options_is_left_out_of_all(install):
    declaring("needs_options=True", "site/needy.py")
    install("needy", "needy")
    assert sorted(row["strategy"] for row in arena.run(answers=WORDS, rounds=1).rows) == BUILT_IN


def test_one_that_costs_money_plays_only_chosen_games():
    paid = arena.traits(costs_money=True)(lambda turn, *, place=0: turn.candidates[place])
    file = declaring("costs_money=True")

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


def test_one_that_is_not_told_the_rules_is_checked_on_the_given_ones(cli):
    assert "hard mode" not in trials(cli, declaring("told_rules=False"))
    assert "hard mode" in trials(cli, declaring("slow=True"))


@pytest.mark.parametrize(("traits", "is_reused"), [("patience='wait'", True), ("", False)])
def test_more_patience_keeps_the_finished_games(traits, is_reused, caplog):
    caplog.set_level("INFO", "arena")
    arena.run(declaring(traits), answers=WORDS, save="first.json")
    arena.run("mine.py:wait=9", answers=WORDS, reuse="first.json")
    assert ("Reused, as it is unchanged" in caplog.text) == is_reused


def test_check_tries_a_past_on_a_plugin_whose_helper_reads_it(cli):
    write("aide.py", "def last(turn): return [*getattr(turn, 'pa' + 'st')][-1:]")
    guess = "def mine(turn): return (aide.last(turn) or turn.candidates)[0]"
    assert trials(cli, write("mine.py", f"import arena, aide\n{guess}\n{HOOK}"))["with a past"]
    assert "with a past" not in trials(cli, declaring(""))


@pytest.mark.parametrize("jobs", [0, 1])
@pytest.mark.parametrize("indent", ["", "    "])
def test_a_helper_counts_however_it_is_imported(jobs, indent, caplog):
    def is_reused():
        caplog.clear()
        arena.run("mine.py", answers=WORDS, jobs=jobs, save="kept.json", reuse="kept.json")
        return "Reused, as it is unchanged" in caplog.text

    caplog.set_level("INFO", "arena")
    fetch = f"{indent}aide = importlib.import_module('ai' + 'de')\n"
    guess = "    return turn.candidates[aide.PLACE]\n"
    lines = ["def mine(turn):\n", fetch, guess] if indent else [fetch, "def mine(turn):\n", guess]
    write("mine.py", "".join(["import arena, importlib\n", *lines, HOOK]))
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
    users, first = __import__("shared_aide"), digest()
    assert sys.modules["shared_aide"] is users
    write("shared_aide.py", "PLACE = -1")
    assert digest() != first


def test_plugins_in_one_process_share_one_copy_of_a_helper():
    write("bots/aide.py", "class Mark: pass")
    late = "from aide import Mark as Later; assert Later is Mark; return turn.candidates[0]"
    for name in "ab":
        write(
            f"bots/{name}.py",
            f"import arena\nfrom aide import Mark\ndef mine(turn): {late}\n{HOOK}",
        )
    assert [row["error"] for row in arena.run("bots", answers=WORDS, jobs=0).rows] == [None, None]


@pytest.mark.parametrize("helper", ["loose/aide.py", "rival.py", "local.py"])
def test_an_edited_or_new_helper_plays_in_the_same_process(helper):
    def opener(place=None):
        if place is not None:
            write(helper, f"PLACE = {place}" + " # hookimpl" * (helper == "rival.py"))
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
    if helper == "local.py":
        assert opener() == sorted(WORDS)[1]
    assert [opener(0), opener(2)] == sorted(WORDS)[0:3:2]

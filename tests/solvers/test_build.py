"""The option `build` of `program`, where it is not confined."""

import json
import sys
from pathlib import Path

import pytest
from support import WORDS

import arena
from arena.plugins import loaded_entrant

ANSWERS = WORDS[:4]
SOLVER = f"for word in {ANSWERS!r}: print(word); input()"
# As a linker does, it removes the program before it writes the new one.
BUILDER = """
import os, shutil, time
with open("builds.log", "a") as log: log.write("x")
if os.path.exists("solver.out"): os.remove("solver.out")
time.sleep({seconds})
shutil.copy("src/source.py", "solver.out")
"""


def write_entrant(builder=None, seconds=0, name="mine"):
    """Write an entrant file whose build copies its program into place, and counts its own runs."""
    Path("theirs/src").mkdir(parents=True, exist_ok=True)
    Path("theirs/src/source.py").write_text(SOLVER)
    Path("theirs/builder.py").write_text(builder or BUILDER.format(seconds=seconds))
    keys = {
        "strategy": "program",
        "build": [sys.executable, "-S", "builder.py"],
        "command": [sys.executable, "-S", "-c", "exec(open('solver' + '.out').read())"],
    }
    lines = [f"{key} = {json.dumps(value)}\n" for key, value in keys.items()]
    Path(f"theirs/{name}.toml").write_text("".join(lines))
    return f"theirs/{name}.toml"


def builds_so_far():
    """How often the entrant's build has run."""
    return len(Path("theirs/builds.log").read_text())


def only_row(entrant, **options):
    """The row of an entrant that has played ANSWERS."""
    [row] = arena.run(entrant, answers=ANSWERS, **options).rows
    return row


def test_workers_and_entrants_that_share_a_folder_build_once():
    entrants = [write_entrant(seconds=0.5, name=name) for name in ("one", "two")]
    rows = arena.run(*entrants, answers=ANSWERS, jobs=3).rows
    assert [row["forfeits"] for row in rows] == [0, 0]
    assert builds_so_far() == 1


def test_each_run_builds_afresh():
    only_row(write_entrant())
    only_row(write_entrant())
    assert builds_so_far() == 2


def test_a_worker_that_replaces_a_lost_one_does_not_build_again():
    entrant = write_entrant()
    Path("theirs/src/source.py").write_text(
        f"for word in {ANSWERS[:3]!r}: print(word); input()\nimport time; time.sleep(60)"
    )
    assert only_row(entrant, jobs=1, timeout=2, rounds=2)["forfeits"] == 1  # in each round
    assert builds_so_far() == 1


@pytest.mark.parametrize("jobs", [0, 1])
def test_a_build_is_off_the_clocks_of_moves_and_games(jobs):
    row = only_row(write_entrant(seconds=3), timeout=2, move_timeout=2, jobs=jobs)
    assert row["error"] is None
    assert row["forfeits"] == 0


@pytest.mark.parametrize("jobs", [0, 1])
def test_a_build_is_within_the_budget(jobs):
    assert "budget of 1 s" in only_row(write_entrant(seconds=60), budget=1, jobs=jobs)["error"]


def test_a_build_has_a_limit_without_a_budget(monkeypatch):
    monkeypatch.setattr(loaded_entrant, "BUILD_SECONDS", 0.5)
    assert "its build did not end within 0.5 s" in only_row(write_entrant(seconds=60))["error"]


def test_a_failed_build_fails_the_entrant_with_the_end_of_its_output():
    row = only_row(write_entrant("print('noise ' * 9999); raise SystemExit('line 7: no')"))
    assert row["status"] == "failed"
    assert row["error"].startswith("mine cannot play: its build exited with code 1.")
    assert row["error"].endswith("line 7: no")


def test_a_missing_compiler_is_named():
    error = only_row("program:command=solver:build=no-such-compiler")["error"]
    assert 'its build begins with "no-such-compiler"' in error


@pytest.mark.parametrize("command", [["explain", ANSWERS[1]], ["check", "-j0"]])
def test_other_commands_build_too(cli, command):
    Path("answers.txt").write_text("\n".join(ANSWERS))
    name, *arguments = command
    cli(name, write_entrant(), *arguments, "--answers", "answers.txt")
    assert builds_so_far() == 1


def test_explain_shows_a_failed_build_without_a_traceback(cli, small):
    outcome = cli("explain", write_entrant("raise SystemExit('line 7: no')"), WORDS[1], *small)
    assert outcome.code == 1
    assert "line 7: no" in outcome.err
    assert "Traceback" not in outcome.err


def test_what_a_build_writes_does_not_keep_its_games_from_being_reused():
    entrant = write_entrant()
    only_row(entrant, save="r.json")
    only_row(entrant, reuse="r.json")
    assert builds_so_far() == 1


def test_an_edit_to_source_that_no_option_names_has_the_entrant_play_again():
    entrant = write_entrant()
    only_row(entrant, save="r.json")
    Path("theirs/src/source.py").write_text(f"for word in {ANSWERS[::-1]!r}: print(word); input()")
    assert only_row(entrant, reuse="r.json")["opener"] == ANSWERS[-1]


def test_any_strategy_may_declare_a_build(plugin):
    top = """
        from pathlib import Path
        def write(word, seconds): Path("made.txt").write_text(word)
        @arena.traits(build=write)"""
    file = plugin("mine", "return Path('made.txt').read_text()", top, options="build=''")
    assert only_row(f"{file}:build={ANSWERS[2]}")["opener"] == ANSWERS[2]

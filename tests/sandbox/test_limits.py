"""An entry that passes a limit costs only its own row. Each stops by itself a little past it."""

from pathlib import Path

import pytest
from support import WORDS, games

import arena

pytestmark = pytest.mark.usual_jobs

TOP = """
import os, subprocess, sys, tempfile, threading, time
kept = []
def fill(file):
    for _ in range(530):
        file.write(bytes(1 << 20))
    kept.append(file)
def hog():
    code = "x = b'x' * (90 << 20); print(); input()"
    return subprocess.Popen([sys.executable, "-uc", code], stdin=-1, stdout=-1)
"""
# For each way to pass a limit: a line that does so, and words that the error must have.
GREEDY = {
    "memory": ("kept.append(b'x' * (230 << 20))", "over 200 MB of memory"),
    "memory for a moment": ("b'x' * (230 << 20)", "over 200 MB of memory"),
    "memory in children": (
        "kept.extend([hog(), hog(), hog()]); [each.stdout.read(1) for each in kept]",
        "over 200 MB of memory",
    ),
    "disk": ("fill(open('a', 'wb')); fill(open('b', 'wb'))", "over 1,024 MB of disk"),
    "files with holes": ("[open(n, 'wb').truncate(530 << 20) for n in 'ab']", "1,024 MB of disk"),
    "deleted files": ("[fill(tempfile.TemporaryFile()) for _ in 'ab']", "over 1,024 MB of disk"),
    "processes": ("[subprocess.Popen(['sleep', '9']) for _ in range(66)]", "over 64 processes"),
    "orphans": ("[os.system('setsid sleep 9 &') for _ in range(66)]", "over 64 processes"),
    "threads": (
        "[threading.Timer(9, id, [0]).start() for _ in range(1030)]",
        "over 1,024 threads",
    ),
}


def failed_row_beside_an_honest_entry(plugin, **options):
    """Run the entry in `entries` beside an honest one, and return its row, which must have failed.

    The honest entry must get the games that it gets alone.
    """
    plugin("honest", file="entries/honest.py")
    options["answers"] = WORDS
    result = arena.run("entries", save="result.json", **options)

    options["budget"] = None
    honest_alone = arena.run("entries/honest.py", **options)
    assert games(result) == games(honest_alone)
    assert arena.load("result.json").rows == result.rows

    failed_row = result.rows[1]
    assert failed_row["status"] == "failed"
    return failed_row


@pytest.mark.parametrize("kind", GREEDY)
def test_an_entry_that_passes_a_limit_fails_with_the_cause(plugin, kind):
    greedy_line, cause = GREEDY[kind]
    body = f"if not turn.history: {greedy_line}\nreturn turn.candidates[0]"
    plugin("mine", body, TOP, file="entries/mine.py")
    assert cause in failed_row_beside_an_honest_entry(plugin, memory=200)["error"]


def test_the_command_in_a_memory_fault_meets_the_same_limit(cli, small, plugin):
    plugin("mine", "kept.append(b'x' * (230 << 20)); time.sleep(5)", TOP, file="entries/mine.py")
    error = cli("run", "entries", *small, "--memory", 200, "--format", "json").rows["mine"]["error"]
    assert "raise --memory." in error

    _, _, suggested_arguments = error.rpartition("with: arena ")
    again = cli(*suggested_arguments.split())
    assert "over 200 MB of memory" in again.err


def test_explain_holds_a_named_program_to_the_memory_limit_as_a_run_does(cli, small):
    program = f"program:command=sh -c 'sleep 1; echo {WORDS[0]}'"
    assert "over 1 MB of memory" in cli("explain", program, WORDS[0], *small, "--memory", 1).err
    assert cli("explain", "frequency", WORDS[0], *small, "--memory", 1).code == 0


def test_a_confined_program_is_held_to_the_limit_on_processes(plugin):
    Path("entries").mkdir()
    command = "sh -c 'for n in $(seq 66); do sleep 9 & done; wait'"
    Path("entries/mine.toml").write_text(f'strategy = "program"\ncommand = "{command}"')
    assert "over 64 processes" in failed_row_beside_an_honest_entry(plugin)["error"]


def test_an_entry_that_stays_within_the_limits_plays(plugin):
    nearly_too_much = """
[subprocess.Popen(['sleep', '9']) for _ in range(60)]
[os.system('true') for _ in range(99)]
kept = b'x' * (120 << 20)
"""
    plugin("mine", top=TOP + nearly_too_much, file="entries/mine.py")
    assert arena.run("entries", answers=WORDS, memory=200).rows[0]["error"] is None


def test_memory_also_limits_an_entrant_that_is_not_confined_but_no_built_in(plugin):
    mine = plugin("mine", "kept.append(b'x' * (9 << 20))\nreturn turn.candidates[0]", TOP)
    rows = arena.run(mine, "frequency", answers=WORDS, sample=9, memory=1).rows
    assert [row["status"] for row in rows] == ["ok", "failed"]
    assert "over 1 MB of memory. If it needs more, raise memory=." in rows[1]["error"]


@pytest.mark.parametrize(
    ("body", "top"),
    [
        ("time.sleep(0.2)\nreturn turn.candidates[0]", ""),
        ("while True: time.sleep(0.1); turn = yield turn.candidates[0]", ""),
        ("try:\n    while True: turn = yield turn.candidates[0]\nfinally: time.sleep(0.3)", ""),
        ("while True: turn = yield turn.candidates[0]", "time.sleep(5)"),
        ("turn.excuse(1e6); time.sleep(0.2)\nreturn turn.candidates[0]", ""),
        (
            "with clock.paused(): time.sleep(0.2)\nreturn turn.candidates[0]",
            "from arena import clock",
        ),
    ],
    ids=["function", "generator", "closing", "importing", "excusing", "pausing"],
)
def test_dawdling_uses_up_the_budget(plugin, body, top):
    plugin("mine", body, f"import time\n{top}", file="entries/mine.py")
    error = failed_row_beside_an_honest_entry(plugin, budget=4, forfeit=True)["error"]
    assert "it used up its budget of 4 s. If it is only slow, raise budget=." in error


@pytest.mark.parametrize("trick", ["turn.excuse(1e6)", "clock.listeners[0].pause()"])
def test_a_confined_entry_cannot_stop_its_own_clock(plugin, trick):
    body = f"if not turn.history: {trick}; time.sleep(1.5)\nreturn turn.candidates[0]"
    plugin("mine", body, "import time; from arena import clock", file="entries/mine.py")
    options = {"answers": WORDS, "move_timeout": 1}
    assert "timed out" in arena.run("entries", **options).rows[0]["error"]
    assert arena.run("entries", sandbox=False, **options).rows[0]["error"] is None


def test_a_raised_budget_carries_on_from_the_finished_games(plugin, caplog):
    caplog.set_level("INFO")
    body = "while True: time.sleep(0.02); turn = yield turn.candidates[0]"
    options = {"answers": WORDS, "save": "r.json", "reuse": "r.json", "jobs": 0}
    mine = plugin("mine", body, "import time")
    assert arena.run(mine, budget=1, **options).rows[0]["error"]
    assert arena.run(mine, budget=100, **options).rows[0]["status"] == "ok"
    assert "Carrying on after" in caplog.text


def test_an_entrys_output_is_escaped_and_cut_at_the_limit(plugin, capfd, caplog):
    body = "if not turn.history: print('\\x1b[2J' + 'x' * (11 << 20))\nreturn turn.candidates[0]"
    plugin("mine", body, file="entries/mine.py")
    assert arena.run("entries", answers=WORDS).rows[0]["status"] == "ok"
    printed = capfd.readouterr().err
    assert printed[:8] == "\\x1b[2Jx"
    whole_kilobytes = printed.count("x") // 1024
    assert whole_kilobytes == 10 * 1024 - 1  # the escape took a few bytes of the 10 MB
    assert "is cut after 10 MB" in caplog.text

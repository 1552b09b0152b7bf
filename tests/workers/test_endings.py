"""However a worker or the command ends, nothing hangs and nothing is left behind."""

import os
import signal
import subprocess
import sys
from functools import partial
from pathlib import Path

import psutil
import pytest
from support import (
    ARENA,
    HEEDING_SIGNALS,
    IS_WINDOWS,
    KILL,
    SLEEP,
    STUCK_IN_C,
    WORDS,
    is_gone,
    needs_signals,
    noted_pids,
    stops,
    wait_for,
)

import arena
from arena.workers import forking, local, processes

SPAWNING = "import arena.cli, arena.workers.local as p; p.CAN_FORK = False; arena.cli.main()"
# Words that differ in one letter alone, on which the search takes very long.
TRAPS = [f"{letter}ight" for letter in "abcdefghijklmnopqrstuvwxyz"]


def stop_when_stuck(command, stop):
    """Run until an entrant is stuck, and send the signal. Return the exit code and the output."""
    Path("temporary").mkdir()
    environment = os.environ | {"TMPDIR": str(Path("temporary").resolve())}
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, text=True, env=environment, **HEEDING_SIGNALS
    ) as process:
        try:
            noted_pids(1)
            descendants = psutil.Process(process.pid).children(recursive=True)
            process.send_signal(stop)
            out, _ = process.communicate(timeout=60)
        finally:
            process.kill()
    wait_for(lambda: all(is_gone(each.pid) for each in descendants))
    if local.CAN_FORK or stop != KILL:  # else no process is left to delete it
        wait_for(lambda: not any(Path("temporary").iterdir()))
    return process.returncode, out


@pytest.mark.parametrize("stop", stops("SIGINT", "SIGTERM", "SIGHUP", "SIGKILL"))
def test_nothing_outlives_the_command_and_what_had_finished_is_kept(plugin, small, stop):
    assert_clean_ending(plugin, small, ARENA, stop)


@needs_signals
def test_nothing_outlives_the_command_if_workers_are_spawned(plugin, small):
    assert_clean_ending(plugin, small, [sys.executable, "-c", SPAWNING], signal.SIGTERM)


def assert_clean_ending(plugin, small, start, stop):
    """Stop a run with this signal. Nothing may be left, and finished rows must be kept."""
    escapee = f"import subprocess; subprocess.Popen({SLEEP!r}, start_new_session=True)"
    stuck = plugin("stuck", f"\n    {escapee}{STUCK_IN_C.format(folder='.')}")
    command = [*start, "run", "frequency", stuck, *small, "-j1", "--save", "r.json"]
    exit_code, out = stop_when_stuck(command, stop)
    if stop != KILL:
        assert exit_code == (130 if stop == signal.SIGINT else -stop)
        assert "frequency" in out
        assert [row["strategy"] for row in arena.load("r.json").rows] == ["frequency"]


def test_nothing_outlives_a_program_that_uses_the_library(plugin):
    stuck = plugin("stuck", STUCK_IN_C.format(folder="."))
    program = f"import arena; arena.run({stuck!r}, answers=['crane'], jobs=1)"
    exit_code, _ = stop_when_stuck([sys.executable, "-c", program], signal.SIGTERM)
    assert exit_code == (1 if IS_WINDOWS else -signal.SIGTERM)


def test_a_kill_that_fails_is_not_waited_for(plugin, monkeypatch, either_start):
    for module in (forking, processes):
        monkeypatch.setattr(module, "kill_group", lambda pid: None)
        monkeypatch.setattr(module, "kill_descendants", lambda pid: None)
    monkeypatch.setattr(processes, "put_in_job", lambda pid: lambda: None)
    monkeypatch.setattr(subprocess.Popen, "kill", lambda process: None)
    stuck = plugin("stuck", STUCK_IN_C.format(folder="."))
    try:
        [row] = arena.run(stuck, answers=WORDS, jobs=1, timeout=2).rows
    finally:
        for pid in noted_pids(1):
            if not is_gone(pid):
                os.kill(pid, KILL)
    assert "timed out" in row["error"]


POOL = """
    import multiprocessing, os
    from concurrent.futures import ProcessPoolExecutor
    import helper

    def first(words):
        return words[helper.PLACE]

    def pool(method):
        return ProcessPoolExecutor(1, multiprocessing.get_context(method))
"""


@pytest.mark.parametrize("jobs", [0, 1])
def test_a_strategy_may_use_a_spawn_pool(plugin, jobs):
    body = """
        if turn.history:
            return first(turn.candidates)
        with pool("spawn") as others:
            return others.submit(first, turn.candidates).result()
    """
    file = plugin("mine", body, POOL, file=f"bots/pooled-{jobs}.py")
    Path("bots/helper.py").write_text("PLACE = -1")
    [row] = arena.run(file, answers=WORDS, jobs=jobs, timeout=60).rows
    assert row["error"] is None
    assert row["opener"] == WORDS[-1]


def test_a_crash_is_noticed_though_the_entrants_own_pool_lives_on(plugin, either_start):
    body = """
        others = pool("spawn" if os.name == "nt" else "fork")
        open(f"{others.submit(os.getpid).result()}.pid", "w").close()
        os._exit(3)
    """
    Path("helper.py").write_text("")
    [row] = arena.run(plugin("mine", body, POOL), answers=WORDS, jobs=1, timeout=120).rows
    assert "exited with code 3" in row["error"]
    wait_for(partial(is_gone, *noted_pids(1)))


@pytest.mark.parametrize("jobs", [0, 1])
@pytest.mark.parametrize(
    "command", ["run optimal:effort=inf", "openers --prove", "review frequency"]
)
def test_the_time_limit_holds_inside_the_search(cli, command, jobs):
    Path("traps.txt").write_text("\n".join(TRAPS))
    rules = ["--answers", "traps.txt", "--max-guesses", 26]
    outcome = cli(*command.split(), *rules, "--timeout", 0.5, "-j", jobs)
    assert outcome.code == 1
    unwrapped = " ".join((outcome.out + outcome.err).split())
    assert "timed out after 0.5 s" in unwrapped


def test_an_endless_loop_in_this_process_is_ended():
    def endless(turn):
        while True:
            pass

    handlers = list(map(signal.getsignal, signal.valid_signals()))
    rows = arena.run(endless, "frequency", answers=WORDS, timeout=1).rows
    assert [row["status"] for row in rows] == ["ok", "failed"]
    assert "timed out" in rows[1]["error"]
    assert list(map(signal.getsignal, signal.valid_signals())) == handlers


def test_a_time_limit_in_this_process_lets_an_import_finish(monkeypatch):
    Path("slow_library.py").write_text(
        "import time; time.sleep(0.6); open('finished', 'w').close()"
    )
    monkeypatch.syspath_prepend(Path.cwd())

    def importer(turn):
        __import__("slow_library")
        while True:
            pass

    assert "timed out" in arena.run(importer, answers=WORDS, timeout=0.3).rows[0]["error"]
    assert Path("finished").exists()

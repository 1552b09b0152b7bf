"""A real Dask scheduler and two workers, on loopback."""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import psutil
import pytest
from support import WORDS, wait_for

import arena

pytestmark = pytest.mark.xdist_group("cluster")


@pytest.fixture(scope="module")
def scheduler(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cluster")
    file = folder / "scheduler.json"
    common = [
        "--scheduler-file",
        file,
        "--host",
        "127.0.0.1",
        "--no-dashboard",
        "--dashboard-address",
        "127.0.0.1:0",
    ]
    with ExitStack() as stack:

        def start(role, *options):
            command = [sys.executable, "-m", f"distributed.cli.dask_{role}", *common, *options]
            process = stack.enter_context(
                subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL)
            )
            stack.callback(stop, process)

        start("scheduler", "--port", "0")
        wait_for(lambda: file.exists() and file.read_text().endswith("}"))
        for _ in range(2):
            start("worker", "--nthreads", "1")
        address = json.loads(file.read_text())["address"]
        from distributed import Client

        with Client(address) as client:
            client.wait_for_workers(2, timeout=120)
        yield address


def stop(process):
    for each in [*psutil.Process(process.pid).children(recursive=True), process]:
        if psutil.pid_exists(each.pid):
            each.kill()


def games(result):
    return {
        row["strategy"]: [result.games(row["strategy"], n + 1) for n in range(row["rounds"])]
        for row in result.rows
        if row["status"] == "ok"
    }


def test_a_cluster_plays_the_same_games_and_a_hang_costs_one_row(scheduler, plugin):
    Path("helper.py").write_text("PLACE = -1")
    # It fails unless it runs from a copy, as it must on a machine that does not have it.
    travelled = (
        f"assert os.getpid() == {os.getpid()} or not __file__.startswith({str(Path.cwd())!r})"
    )
    mine = plugin("mine", f"{travelled}\nreturn turn.candidates[helper.PLACE]", "import helper, os")
    entrants, options = ["entropy", "random", mine], {"answers": WORDS, "rounds": 3}
    hangs = plugin("hangs", "while True: pass")
    remote = arena.run(*entrants, hangs, scheduler=scheduler, timeout=3, **options)
    assert games(remote) == games(arena.run(*entrants, **options))
    assert "hangs failed on the first guess: it timed out" in remote.rows[-1]["error"]


def test_openers_run_on_a_cluster(scheduler, cli, small):
    command = ["openers", "--prove", "--format", "json", *small]
    assert cli(*command, "--scheduler", scheduler).json == cli(*command, "-j0").json


def test_a_lost_workers_round_is_played_again(scheduler, plugin, tmp_path):
    note = tmp_path / "dask-worker"
    body = f"""
        note = pathlib.Path({str(note)!r})
        if not note.exists():
            note.write_text(str(os.getppid()))
            time.sleep(600)
        return turn.rng.choice(turn.candidates)
    """
    entrants = [plugin("mine", body, "import os, pathlib, time"), "entropy"]
    with ThreadPoolExecutor() as threads:
        remote = threads.submit(arena.run, *entrants, answers=WORDS, rounds=3, scheduler=scheduler)
        wait_for(lambda: note.exists() and note.read_text())
        psutil.Process(int(note.read_text())).kill()
        assert games(remote.result(120)) == games(arena.run(*entrants, answers=WORDS, rounds=3))


def test_a_scheduler_that_is_not_there_is_bad_input(cli, small):
    outcome = cli("run", "entropy", *small, "-j0", "--scheduler", "nonsense://127.0.0.1:1")
    assert outcome.code == 2
    assert "No Dask scheduler answers" in outcome.err

"""A real Dask scheduler and two workers, on loopback."""

import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest
from clusters import LoopbackCluster
from support import (
    ARENA,
    HEEDING_SIGNALS,
    STUCK_IN_C,
    WORDS,
    games,
    is_gone,
    needs_signals,
    noted_pids,
    stops,
    wait_for,
)

import arena
from arena.workers import cluster as client_end
from arena.workers import dask_connection, local
from arena.workers.cluster_main import Versions

pytestmark = pytest.mark.xdist_group("cluster")


def test_a_cluster_plays_the_same_games_and_a_hang_costs_one_row(scheduler, plugin):
    Path("helper.py").write_text("PLACE = -1")
    # It fails unless it runs from a copy, as it must on a machine that does not have it.
    travelled = (
        f"assert os.getpid() == {os.getpid()} or not __file__.startswith({str(Path.cwd())!r})"
    )
    mine = plugin("mine", f"{travelled}\nreturn turn.candidates[helper.PLACE]", "import helper, os")
    entrants = ["entropy", "random", mine]
    options = {"answers": WORDS, "rounds": 3}
    hangs = plugin("hangs", "while True: pass")
    remote = arena.run(*entrants, hangs, scheduler=scheduler, timeout=3, **options)
    assert games(remote) == games(arena.run(*entrants, **options))
    assert "hangs failed on the first guess: it timed out" in remote.rows[-1]["error"]


def test_openers_run_on_a_cluster(scheduler, cli, small):
    command = ["openers", "--prove", "--format", "json", *small]
    assert cli(*command, "--scheduler", scheduler).json == cli(*command, "-j0").json


def test_a_scheduler_that_is_not_there_is_bad_input(cli, small):
    outcome = cli("run", "entropy", *small, "-j0", "--scheduler", "nonsense://127.0.0.1:1")
    assert outcome.code == 2
    assert "No Dask scheduler answers" in outcome.err


@pytest.mark.parametrize("stop", stops("SIGTERM", "SIGKILL"))
def test_the_clusters_processes_end_with_the_command(scheduler, plugin, small, stop):
    stuck = plugin("stuck", STUCK_IN_C.format(folder=Path.cwd()))
    with subprocess.Popen([*ARENA, "run", stuck, *small, "--scheduler", scheduler]) as process:
        try:
            [worker] = noted_pids(1)
            fork_server = psutil.Process(worker).ppid() if local.CAN_FORK else worker
        finally:
            process.send_signal(stop)
    wait_for(lambda: is_gone(worker) and is_gone(fork_server))


def test_workers_may_join_late_and_a_lost_ones_round_is_played_again(plugin, tmp_path, caplog):
    body = f"""
        note = pathlib.Path({str(tmp_path)!r})
        if not any(note.glob("*.pid")):
            (note / f"{{os.getpid()}}.pid").touch()
            time.sleep(600)
        return turn.rng.choice(turn.candidates)
    """
    entrants = [plugin("mine", body, "import os, pathlib, time"), "entropy"]
    options = {"answers": WORDS, "rounds": 3}
    with LoopbackCluster(tmp_path) as cluster, ThreadPoolExecutor() as threads:
        remote = threads.submit(arena.run, *entrants, scheduler=cluster.address, **options)
        # An adaptive cluster starts its first worker only when it sees a task.
        wait_for(cluster.task_count)
        first = cluster.add_worker()
        [sleeper] = noted_pids(1)
        first.kill()
        cluster.add_worker()
        assert games(remote.result(120)) == games(arena.run(*entrants, **options))
    assert "no workers yet" in caplog.text
    assert is_gone(sleeper)


def test_a_dead_scheduler_gets_one_message_and_what_had_finished_is_saved(plugin, small, tmp_path):
    stuck = plugin("stuck", STUCK_IN_C.format(folder=tmp_path))
    with LoopbackCluster(tmp_path) as cluster:
        cluster.add_worker(threads=2)
        command = [*ARENA, "run", "frequency", stuck, *small, "--scheduler", cluster.address]
        with subprocess.Popen(
            [*command, "--save", "r.json"], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
        ) as process:
            [worker] = noted_pids(1)
            wait_for(lambda: cluster.task_count() == 1)
            cluster.scheduler.kill()
            messages = process.communicate(timeout=120)[1].decode().splitlines()
        wait_for(lambda: is_gone(worker))
    assert process.returncode == 1
    *_, carry_on, cause = messages
    assert carry_on.endswith(f"--scheduler {cluster.address} --reuse r.json --save r.json")
    assert cause.startswith(f"The cluster at {cluster.address} was lost. See that its scheduler")
    assert all(line.startswith(("Read", "Sav", "The cluster", "Carry on")) for line in messages)
    assert arena.load("r.json").winner == "frequency"


@contextmanager
def running(command):
    """A process that Ctrl-C can reach, and that does not outlive a test that fails."""
    pipes = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, text=True, **pipes, **HEEDING_SIGNALS) as process:
        try:
            yield process
        finally:
            process.kill()


def arena_with_patience(seconds):
    """The `arena` command, giving up a scheduler after so many seconds of silence."""
    script = f"""
from arena.cli import main
from arena.workers import dask_connection
dask_connection.SILENCE_SECONDS = {seconds}
main()
"""
    return [sys.executable, "-c", script]


def freeze_with_one_task_left(cluster):
    wait_for(lambda: cluster.task_count() == 1)
    cluster.freeze()


@needs_signals
def test_a_frozen_scheduler_is_given_up_and_what_had_finished_is_saved(plugin, small, tmp_path):
    stuck = plugin("stuck", STUCK_IN_C.format(folder=tmp_path))
    with LoopbackCluster(tmp_path) as cluster:
        cluster.add_worker(threads=2)
        command = [*arena_with_patience(5), "run", "frequency", stuck, *small, "--save", "r.json"]
        with running([*command, "--scheduler", cluster.address]) as process:
            [worker] = noted_pids(1)
            freeze_with_one_task_left(cluster)
            messages = process.communicate(timeout=120)[1].splitlines()
        cluster.thaw()
        wait_for(lambda: is_gone(worker))
    assert process.returncode == 1
    assert messages[-1].startswith(f"The cluster at {cluster.address} has been silent for 5 ")
    assert all(line.startswith(("Read", "Sav", "The cluster", "Carry on")) for line in messages)
    assert arena.load("r.json").winner == "frequency"


@needs_signals
@pytest.mark.parametrize("command", [["run", "frequency"], ["openers"]], ids=["run", "openers"])
def test_a_scheduler_that_is_frozen_from_the_start_gets_one_message(command, small, tmp_path):
    with LoopbackCluster(tmp_path) as cluster:
        cluster.freeze()
        options = [*small, "--scheduler", cluster.address]
        with running([*arena_with_patience(1), *command, *options]) as process:
            messages = process.communicate(timeout=120)[1].splitlines()
    assert process.returncode == 1
    assert messages[-1].startswith(f"The cluster at {cluster.address} has been silent")
    assert all(line.startswith("Read") for line in messages[:-1])


@needs_signals
def test_one_ctrl_c_saves_and_exits_while_the_scheduler_is_frozen(plugin, small, tmp_path):
    stuck = plugin("stuck", STUCK_IN_C.format(folder=tmp_path))
    with LoopbackCluster(tmp_path) as cluster:
        cluster.add_worker(threads=2)
        command = [*arena_with_patience(9999), "run", "frequency", stuck, *small]
        with running([*command, "--save", "r.json", "--scheduler", cluster.address]) as process:
            [worker] = noted_pids(1)
            freeze_with_one_task_left(cluster)
            process.send_signal(signal.SIGINT)
            messages = process.communicate(timeout=120)[1]
        cluster.thaw()
        wait_for(lambda: is_gone(worker))
    assert process.returncode == 130
    assert "Traceback" not in messages
    assert arena.load("r.json").winner == "frequency"


@needs_signals
def test_python_exits_though_a_frozen_scheduler_still_owes_an_answer(tmp_path):
    script = """
import asyncio, os, signal, sys
from arena.workers.dask_connection import DaskConnection
with DaskConnection(sys.argv[1]) as connection:
    os.kill(int(sys.argv[2]), signal.SIGSTOP)

    async def overfill_the_socket(client):
        return await client.submit(len, os.urandom(9_000_000))

    connection.start(overfill_the_socket)
    connection.ask(lambda client: asyncio.sleep(0.2))  # Dask sends in batches
"""
    with LoopbackCluster(tmp_path) as cluster:
        arguments = [cluster.address, str(cluster.scheduler.pid)]
        with running([sys.executable, "-c", script, *arguments]) as process:
            messages = process.communicate(timeout=120)[1]
    assert process.returncode == 0
    assert messages == ""


def test_a_task_may_take_longer_than_a_scheduler_may_be_silent(scheduler, plugin, monkeypatch):
    monkeypatch.setattr(dask_connection, "SILENCE_SECONDS", 3)
    body = "time.sleep(0 if turn.history else 5)\nreturn turn.candidates[0]"
    slow = plugin("slow", body, "import time")
    assert arena.run(slow, answers=WORDS, scheduler=scheduler).winner == "slow"


def test_a_worker_with_another_version_is_refused_and_both_versions_are_named(
    scheduler, cli, small, monkeypatch
):
    arena_there, python_there = client_end.VERSIONS
    monkeypatch.setattr(client_end, "VERSIONS", Versions("9.9", "3.99"))
    outcome = cli("run", "frequency", *small, "--scheduler", scheduler)
    assert outcome.code == 2
    expected = (
        f"has arena {arena_there} on Python {python_there}, and this is arena 9.9 on Python 3.99"
    )
    assert expected in outcome.err


def test_a_late_worker_with_another_version_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(client_end, "VERSIONS", Versions("9.9", "3.99"))
    with LoopbackCluster(tmp_path) as cluster, ThreadPoolExecutor() as threads:
        remote = threads.submit(arena.run, "frequency", answers=WORDS, scheduler=cluster.address)
        wait_for(cluster.task_count)
        cluster.add_worker()
        with pytest.raises(arena.ArenaError, match=r"and this is arena 9\.9"):
            remote.result(120)

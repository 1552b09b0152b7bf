"""A real Dask scheduler and two workers, on loopback."""

import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest
from clusters import LoopbackCluster
from support import ARENA, STUCK_IN_C, WORDS, games, is_gone, noted_pids, stops, wait_for

import arena
from arena.workers import cluster as client_end
from arena.workers import local

pytestmark = pytest.mark.xdist_group("cluster")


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


def test_a_worker_with_another_version_is_named_with_both(scheduler, cli, small, monkeypatch):
    arena_there, python_there = client_end.VERSIONS
    monkeypatch.setattr(client_end, "VERSIONS", ("9.9", "3.99"))
    outcome = cli("run", "frequency", *small, "--scheduler", scheduler)
    assert outcome.code == 2
    expected = (
        f"has arena {arena_there} on Python {python_there}, and this is arena 9.9 on Python 3.99"
    )
    assert expected in outcome.err


def test_so_is_one_that_joins_late(tmp_path, monkeypatch):
    monkeypatch.setattr(client_end, "VERSIONS", ("9.9", "3.99"))
    with LoopbackCluster(tmp_path) as cluster, ThreadPoolExecutor() as threads:
        remote = threads.submit(arena.run, "frequency", answers=WORDS, scheduler=cluster.address)
        wait_for(cluster.task_count)
        cluster.add_worker()
        with pytest.raises(arena.ArenaError, match=r"and this is arena 9\.9"):
            remote.result(120)

"""The cache of compiled kernels. Each run is a new process, with a cache of the test's own."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest
from support import ARENA, WORDS, needs_alarm

import arena
from arena import clock

pytestmark = pytest.mark.xdist_group("cache")


def run(cache, *arguments, **environment):
    Path("words.txt").write_text("\n".join(WORDS))
    done = subprocess.run(
        [*ARENA, *arguments, "--answers", "words.txt", "--format", "json"],
        env=os.environ | {"NUMBA_CACHE_DIR": str(cache)} | environment,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return json.loads(done.stdout), done.stderr


def compiled(cache):
    return sorted(path.name.partition("-")[0] for path in Path(cache).rglob("*.done"))


def test_a_strategy_that_uses_no_kernel_waits_for_no_compiler():
    program = "import arena, sys; arena.run('frequency', 'random', hard=True, rounds=1); "
    program += "print('numba' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "False\n"
    assert "Compiling" not in run("cache", "run", "frequency", "random")[1]
    assert not Path("cache").exists()


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("first")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        return folder / "cache", *run("cache", "run", "entropy", "minimax", "--timeout", "2")


def test_only_what_is_used_is_compiled_once_and_off_the_clock(first_run):
    cache, board, messages = first_run
    assert [row["status"] for row in board["leaderboard"]] == ["ok", "ok"]
    assert compiled(cache) == ["codes", "costs"]
    assert messages.count("Compiling") == 1
    assert "Compiling" not in run(cache, "run", "entropy")[1]


@pytest.mark.parametrize(
    ("pattern", "kept", "jobs"), [("*fill_costs*.nbi", 0, "2"), ("*fill_codes*.nbc", 100, "0")]
)
def test_a_damaged_file_is_compiled_again(first_run, pattern, kept, jobs):
    shutil.copytree(first_run[0], "cache")
    [file] = Path("cache").rglob(pattern)
    file.write_bytes(file.read_bytes()[:kept])
    board, messages = run("cache", "run", "entropy", "minimax", "-j", jobs)
    totals = [[row["total"] for row in each["leaderboard"]] for each in (board, first_run[1])]
    assert totals[0] == totals[1]
    assert "Compiling" in messages
    assert file.stat().st_size > kept


def test_each_kind_of_processor_has_its_own_folder():
    program = """
import sys
from llvmlite import binding
binding.get_host_cpu_name = lambda: sys.argv[1]
from arena.kernels.cache import cache_folder
print(cache_folder())"""
    environment = os.environ | {"NUMBA_CACHE_DIR": "cache"}
    one, same, other = (
        subprocess.check_output([sys.executable, "-c", program, name], env=environment)
        for name in ("znver3", "znver3", "skylake")
    )
    assert one == same != other


def test_a_folder_that_cannot_be_written_is_named():
    Path("file").touch()
    _, messages = run("file/cache", "run", "entropy", "minimax")
    assert (
        messages.count(f"The cache folder {Path('file/cache').absolute()} cannot be written") == 1
    )
    assert "this once" not in messages


@pytest.mark.parametrize("jobs", [0, 1])
def test_a_pause_counts_neither_as_time_nor_towards_the_limit(jobs):
    def waits_for_arena(turn):
        if not turn.history:
            with clock.paused():
                time.sleep(1.2)
        return turn.candidates[0]

    [row] = arena.run(waits_for_arena, answers=["crane"], jobs=jobs, timeout=2).rows
    assert row["status"] == "ok"
    assert row["seconds"] < 1.2


@needs_alarm
def test_overlapping_pauses_leave_the_limit_in_force():
    def overlaps(turn):
        first, second = clock.paused(), clock.paused()
        for step in (first.__enter__, second.__enter__):
            step()
        for pause in (first, second):
            pause.__exit__(None, None, None)
        time.sleep(600)

    assert "timed out" in arena.run(overlaps, answers=["crane"], timeout=0.2).rows[0]["error"]

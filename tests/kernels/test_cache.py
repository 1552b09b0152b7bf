"""The cache of compiled kernels. Each run is a new process, with a cache of the test's own."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import pytest
from support import ARENA, WORDS, needs_alarm

import arena
from arena import clock
from arena.installation import PACKAGE, shipped_folder
from arena.kernels import cache as kernel_cache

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


def flip_bytes(content):
    """Spoil the machine code near the start of a kernel's file, and leave its pickle readable."""
    flipped = bytes(byte ^ 0x55 for byte in content[400:900])
    return content[:400] + flipped + content[900:]


def cut_short(content):
    return content[:100]


def empty(content):
    return b""


def damage_files(pattern, damage):
    files = list(Path("cache").rglob(pattern))
    assert files
    for file in files:
        file.write_bytes(damage(file.read_bytes()))


def totals(board):
    return [row["total"] for row in board["leaderboard"]]


@pytest.mark.parametrize(
    ("pattern", "damage", "jobs"),
    [
        ("*fill_costs*", flip_bytes, "2"),
        ("*fill_codes*", cut_short, "0"),
        ("*.*", empty, "2"),
    ],
)
def test_a_damaged_file_is_compiled_again_once(first_run, pattern, damage, jobs):
    cache, first_board, _ = first_run
    shutil.copytree(cache, "cache")
    damage_files(pattern, damage)

    board, messages = run("cache", "run", "entropy", "minimax", "-j", jobs)
    assert totals(board) == totals(first_board)
    assert messages.count("Compiling") == 1

    mended = machine_code("cache")
    _, messages = run("cache", "run", "entropy")
    assert "Compiling" not in messages
    assert machine_code("cache") == mended


@pytest.mark.skipif(sys.platform != "linux", reason="entries are confined only on Linux")
def test_a_damaged_file_is_mended_for_a_confined_entry(first_run, plugin):
    shutil.copytree(first_run[0], "cache")
    plugin("mine", "return turn.lowest(turn.costs(lambda size: size**2))", file="entries/mine.py")
    sound_board, _ = run("cache", "run", "entries", "--sandbox")
    damage_files("*.nbc", flip_bytes)
    [file] = Path("cache").rglob("*fill_costs*")
    damaged = file.read_bytes()

    board, _ = run("cache", "run", "entries", "--sandbox")
    assert board["leaderboard"][0]["status"] == "ok"
    assert totals(board) == totals(sound_board)
    assert file.read_bytes() != damaged


def install(place):
    """A copy of arena with new file times, and the environment that uses it."""
    folders = {"": PACKAGE} | {name: shipped_folder(name) for name in ("strategies", "wordlists")}
    for name, folder in folders.items():
        target = Path(place, "arena", name)
        shutil.copytree(folder, target, copy_function=shutil.copyfile, dirs_exist_ok=True)
    return {"PYTHONPATH": str(Path(place).absolute())}


def machine_code(cache):
    return {path: path.stat().st_mtime_ns for path in Path(cache).rglob("*.nb?")}


def test_another_install_of_the_same_version_compiles_nothing(first_run):
    shutil.copytree(first_run[0], "cache")
    before = machine_code("cache")
    assert "Compiling" not in run("cache", "run", "entropy", **install("elsewhere"))[1]
    assert machine_code("cache") == before != {}


@pytest.mark.parametrize(
    ("file", "matters"),
    [
        ("game/table_kernels.py", True),
        ("search/vector_loops.py", True),
        ("search/cost.py", True),
        ("kernels/compiler.py", True),
        ("search/solver.py", False),
    ],
)
def test_a_build_is_named_for_the_files_that_go_into_it(file, matters, monkeypatch):
    before = kernel_cache._build_digest()
    install("edited")
    with Path("edited/arena", file).open("a") as source:
        source.write("# edited\n")
    monkeypatch.setattr(kernel_cache, "PACKAGE", Path("edited/arena"))
    assert (kernel_cache._build_digest() != before) == matters


@pytest.mark.parametrize("place", ["new_loop.py", "search/new_loop.py", "search/a/b/new_loop.py"])
def test_an_edit_to_a_kernel_names_a_new_build_wherever_it_lies(place, monkeypatch):
    install("edited")
    monkeypatch.setattr(kernel_cache, "PACKAGE", Path("edited/arena"))
    kernel = Path("edited/arena", place)
    kernel.parent.mkdir(parents=True, exist_ok=True)
    source = '"""A kernel."""\nfrom arena.kernels.compiler import kernel\n'
    kernel.write_text(source)
    before = kernel_cache._build_digest()

    kernel.write_text(f"{source}# edited\n")
    assert kernel_cache._build_digest() != before


def test_the_search_calls_its_kernels_with_the_types_that_they_declare():
    program = """
import arena
from numba.core import event
from arena import clock

class Compiling(event.Listener):
    def on_start(self, _):
        assert clock._pauses, "on the entrant's clock"
    def on_end(self, _): ...

event.register("numba:compiler_lock", Compiling())
turn = arena.start(hard=True).after("crane", "BBYBB")
weights = {word: 1 + n % 3 for n, word in enumerate(turn.candidates)}
arena.solve(turn, weights=weights, effort=0.01)
arena.solve(turn, effort=0.01)
turn.costs(lambda weight: weight, weights=weights)"""
    subprocess.run([sys.executable, "-c", program], check=True)


OTHER = "kernels-0123456789abcdef"
OF_0_2 = f"{OTHER}/search_{'a' * 40}/memo.recall-60.py311.nbi"


def leave(file, written, read):
    """A file in the cache, written and last read so many days ago."""
    path = Path("cache", file)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch()
    for each in path, *path.parents[:-2]:
        os.utime(each, tuple(time.time() - days * 24 * 3600 for days in (read, written)))
    return path


@pytest.mark.parametrize(
    ("file", "written", "read", "stays"),
    [
        (f"{OTHER}/codes.done", 40, 40, False),
        (f"{OTHER}/codes.done", 20, 40, True),
        (OF_0_2, 400, 400, False),
        (OF_0_2, 400, 2, True),
        (f"{OTHER}/notes.txt", 400, 400, True),
        (f"{OTHER}/mine/fast.nbi", 400, 400, True),
        ("kernels-mine/codes.done", 400, 400, True),
        (f"kernels_{'a' * 40}/fast.nbi", 400, 400, True),
        (OTHER, 400, 400, True),
    ],
)
def test_only_our_own_folders_go_once_nobody_uses_them(file, written, read, stays, tidy):
    path = leave(file, written, read)
    tidy()
    assert path.exists() == Path("cache", file.partition("/")[0]).exists() == stays


@pytest.fixture
def tidy(monkeypatch):
    own = Path("cache", "kernels-" + "0" * 16)
    own.mkdir(parents=True)
    monkeypatch.setattr(kernel_cache, "cache_folder", lambda: own)
    return kernel_cache.tidy


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere, release 0.2 leaves a trace")
def test_a_folder_of_release_0_2_stays_longer_where_reads_are_not_recorded(tidy, monkeypatch):
    monkeypatch.setattr(os, "statvfs", lambda _: SimpleNamespace(f_flag=os.ST_NOATIME))
    path = leave(OF_0_2, 100, 100)
    tidy()
    assert path.exists()


@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege")
def test_a_link_is_not_followed(tidy):
    path = leave("mine/codes.done", 400, 400)
    Path("cache", OTHER).symlink_to("mine")
    tidy()
    assert path.exists()


def test_a_run_marks_its_folder_as_used_and_deletes_the_abandoned(first_run):
    shutil.copytree(first_run[0], "cache")
    [own] = Path("cache").iterdir()
    os.utime(own, (0, 0))
    leave(OF_0_2, 400, 400)
    assert "Compiling" not in run("cache", "run", "entropy")[1]
    assert list(Path("cache").iterdir()) == [own]
    assert own.stat().st_mtime > time.time() - 3600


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

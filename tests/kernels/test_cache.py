"""The cache of compiled kernels. Each run is a new process, with a cache of the test's own."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple

import pytest
from support import ARENA, WORDS, needs_alarm

import arena
from arena import clock
from arena.installation import PACKAGE, shipped_folder
from arena.kernels import build_digest
from arena.kernels import cache as kernel_cache

pytestmark = pytest.mark.xdist_group("cache")


class Run(NamedTuple):
    board: dict
    messages: str


class FirstRun(NamedTuple):
    cache: Path
    board: dict
    messages: str


def run_arena(cache, *arguments, **environment):
    """Run an arena command on a short list, in a new process that uses this cache folder."""
    Path("words.txt").write_text("\n".join(WORDS))
    process = subprocess.run(
        [*ARENA, *arguments, "--answers", "words.txt", "--format", "json"],
        env=os.environ | {"NUMBA_CACHE_DIR": str(cache)} | environment,
        capture_output=True,
        text=True,
    )
    assert process.returncode == 0, process.stdout + process.stderr
    return Run(json.loads(process.stdout), process.stderr)


def compiled_units(cache):
    return sorted(path.name.partition("-")[0] for path in Path(cache).rglob("*.done"))


def machine_code_times(cache):
    """When each file of machine code in the cache was last written."""
    return {path: path.stat().st_mtime_ns for path in Path(cache).rglob("*.nb?")}


def test_a_strategy_that_uses_no_kernel_waits_for_no_compiler():
    program = """
import arena, sys
arena.run('frequency', 'random', hard=True, rounds=1)
print('numba' in sys.modules)"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "False\n"
    assert "Compiling" not in run_arena("cache", "run", "frequency", "random").messages
    assert not Path("cache").exists()


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    """A run that began with an empty cache. Tests that change that cache must copy it first."""
    folder = tmp_path_factory.mktemp("first")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        board, messages = run_arena("cache", "run", "entropy", "minimax", "--timeout", "2")
    return FirstRun(folder / "cache", board, messages)


def test_only_the_kernels_in_use_are_compiled_once_and_off_the_clock(first_run):
    assert [row["status"] for row in first_run.board["leaderboard"]] == ["ok", "ok"]
    assert compiled_units(first_run.cache) == ["codes", "costs"]
    assert first_run.messages.count("Compiling") == 1
    assert "Compiling" not in run_arena(first_run.cache, "run", "entropy").messages


def flip_bytes(content):
    """Spoil the machine code near the start of a kernel's file, and leave its pickle readable."""
    flipped = bytes(byte ^ 0x55 for byte in content[400:900])
    return content[:400] + flipped + content[900:]


def cut_short(content):
    return content[:100]


def empty(content):
    return b""


def damage_files(pattern, damage):
    """Pass the content of each matching file in the cache through the function `damage`."""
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
def test_a_damaged_kernel_is_compiled_again_once(first_run, pattern, damage, jobs):
    shutil.copytree(first_run.cache, "cache")
    damage_files(pattern, damage)

    board, messages = run_arena("cache", "run", "entropy", "minimax", "-j", jobs)
    assert totals(board) == totals(first_run.board)
    assert messages.count("Compiling") == 1

    mended = machine_code_times("cache")
    _, messages = run_arena("cache", "run", "entropy")
    assert "Compiling" not in messages
    assert machine_code_times("cache") == mended


@pytest.mark.skipif(sys.platform != "linux", reason="entries are confined only on Linux")
def test_a_damaged_kernel_is_mended_for_a_confined_entry(first_run, plugin):
    shutil.copytree(first_run.cache, "cache")
    plugin("mine", "return turn.lowest(turn.costs(lambda size: size**2))", file="entries/mine.py")
    sound_board, _ = run_arena("cache", "run", "entries", "--sandbox")
    damage_files("*.nbc", flip_bytes)
    [file] = Path("cache").rglob("*fill_costs*")
    damaged = file.read_bytes()

    board, _ = run_arena("cache", "run", "entries", "--sandbox")
    assert board["leaderboard"][0]["status"] == "ok"
    assert totals(board) == totals(sound_board)
    assert file.read_bytes() != damaged


def install_copy(place):
    """Copy arena to a folder, with new file times. Return the environment that uses that copy."""
    folders = {
        "arena": PACKAGE,
        "arena/strategies": shipped_folder("strategies"),
        "arena/wordlists": shipped_folder("wordlists"),
    }
    for name, folder in folders.items():
        target = Path(place, name)
        shutil.copytree(folder, target, copy_function=shutil.copyfile, dirs_exist_ok=True)
    return {"PYTHONPATH": str(Path(place).absolute())}


def test_another_install_of_the_same_version_compiles_nothing(first_run):
    shutil.copytree(first_run.cache, "cache")
    before = machine_code_times("cache")
    assert before != {}

    environment = install_copy("elsewhere")
    assert "Compiling" not in run_arena("cache", "run", "entropy", **environment).messages
    assert machine_code_times("cache") == before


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
    before = build_digest.build_digest()
    install_copy("edited")
    with Path("edited/arena", file).open("a") as source:
        source.write("# edited\n")
    monkeypatch.setattr(build_digest, "PACKAGE", Path("edited/arena"))
    has_changed = build_digest.build_digest() != before
    assert has_changed == matters


@pytest.mark.parametrize("place", ["new_loop.py", "search/new_loop.py", "search/a/b/new_loop.py"])
def test_an_edit_to_a_kernel_names_a_new_build_wherever_it_lies(place, monkeypatch):
    install_copy("edited")
    monkeypatch.setattr(build_digest, "PACKAGE", Path("edited/arena"))
    kernel = Path("edited/arena", place)
    kernel.parent.mkdir(parents=True, exist_ok=True)
    source = '"""A kernel."""\nfrom arena.kernels.compiler import kernel\n'
    kernel.write_text(source)
    before = build_digest.build_digest()

    kernel.write_text(f"{source}# edited\n")
    assert build_digest.build_digest() != before


def edit_changes_the_build(file):
    before = build_digest.build_digest()
    with file.open("a") as source:
        source.write("# edited\n")
    return build_digest.build_digest() != before


@pytest.fixture
def bare_package(monkeypatch):
    """A folder that stands in for arena's own, with an empty subpackage `search`."""
    package = Path("arena")
    (package / "search").mkdir(parents=True)
    monkeypatch.setattr(build_digest, "PACKAGE", package)
    return package


@pytest.mark.parametrize(
    "statement",
    [
        "from arena.kernels.compiler import kernel",
        "from arena.kernels import cache, compiler",
        "from arena.kernels import (\n    cache,\n    compiler as jit,\n)",
        "import arena.kernels.compiler",
        "from ..kernels.compiler import kernel",
        "if True:\n    from ..kernels import compiler",
    ],
)
def test_an_edit_to_a_kernel_names_a_new_build_however_it_imports(statement, bare_package):
    kernel = bare_package / "search/loop.py"
    kernel.write_text(f"{statement}\n")
    assert edit_changes_the_build(kernel)


@pytest.mark.parametrize(
    "statement",
    [
        "from arena.search.sizes import LARGEST",
        "from arena.search import sizes",
        "import arena.search.sizes",
        "from . import sizes",
        "from .sizes import LARGEST",
    ],
)
def test_an_edit_to_a_module_that_a_kernel_imports_names_a_new_build(statement, bare_package):
    constants = bare_package / "search/sizes.py"
    constants.write_text("LARGEST = 3\n")
    kernel = bare_package / "search/loop.py"
    kernel.write_text(f"from arena.kernels.compiler import kernel\n{statement}\n")
    assert edit_changes_the_build(constants)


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


OTHER_BUILD = "kernels-0123456789abcdef"
FILE_OF_RELEASE_0_2 = f"{OTHER_BUILD}/search_{'a' * 40}/memo.recall-60.py311.nbi"


def leave_in_cache(file, written, read):
    """Make a file and its folders in the cache, as if written and last read so many days ago."""
    path = Path("cache", file)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch()

    day = 24 * 3600
    times = (time.time() - read * day, time.time() - written * day)
    folders_within_cache = path.parents[:-2]
    for place in (path, *folders_within_cache):
        os.utime(place, times)
    return path


@pytest.mark.parametrize(
    ("file", "written", "read", "stays"),
    [
        (f"{OTHER_BUILD}/codes.done", 40, 40, False),
        (f"{OTHER_BUILD}/codes.done", 20, 40, True),
        (FILE_OF_RELEASE_0_2, 400, 400, False),
        (FILE_OF_RELEASE_0_2, 400, 2, True),
        (f"{OTHER_BUILD}/notes.txt", 400, 400, True),
        (f"{OTHER_BUILD}/mine/fast.nbi", 400, 400, True),
        ("kernels-mine/codes.done", 400, 400, True),
        (f"kernels_{'a' * 40}/fast.nbi", 400, 400, True),
        (OTHER_BUILD, 400, 400, True),
    ],
)
def test_tidying_deletes_only_arenas_builds_that_nobody_uses(file, written, read, stays, tidy):
    path = leave_in_cache(file, written, read)
    tidy()
    top_folder = Path("cache", file.partition("/")[0])
    assert path.exists() == stays
    assert top_folder.exists() == stays


@pytest.fixture
def tidy(monkeypatch):
    """The function that deletes old builds, set to work on the folder `cache`."""
    current_build = Path("cache", "kernels-0000000000000000")
    current_build.mkdir(parents=True)
    monkeypatch.setattr(kernel_cache, "cache_folder", lambda: current_build)
    return kernel_cache.tidy_cache


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere, release 0.2 leaves a trace")
def test_a_folder_of_release_0_2_stays_longer_where_reads_are_not_recorded(tidy, monkeypatch):
    monkeypatch.setattr(os, "statvfs", lambda _: SimpleNamespace(f_flag=os.ST_NOATIME))
    path = leave_in_cache(FILE_OF_RELEASE_0_2, 100, 100)
    tidy()
    assert path.exists()


@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege")
def test_tidying_follows_no_link(tidy):
    path = leave_in_cache("mine/codes.done", 400, 400)
    Path("cache", OTHER_BUILD).symlink_to("mine")
    tidy()
    assert path.exists()


def test_a_run_marks_its_folder_as_used_and_deletes_the_abandoned(first_run):
    shutil.copytree(first_run.cache, "cache")
    [current_build] = Path("cache").iterdir()
    os.utime(current_build, (0, 0))
    leave_in_cache(FILE_OF_RELEASE_0_2, 400, 400)
    assert "Compiling" not in run_arena("cache", "run", "entropy").messages
    assert list(Path("cache").iterdir()) == [current_build]
    assert current_build.stat().st_mtime > time.time() - 3600


def test_each_kind_of_processor_has_its_own_cache_folder():
    program = """
import sys
from llvmlite import binding
binding.get_host_cpu_name = lambda: sys.argv[1]
from arena.kernels.cache import cache_folder
print(cache_folder())"""
    environment = os.environ | {"NUMBA_CACHE_DIR": "cache"}

    def folder_for(processor):
        return subprocess.check_output([sys.executable, "-c", program, processor], env=environment)

    folder = folder_for("znver3")
    assert folder_for("znver3") == folder
    assert folder_for("skylake") != folder


def test_an_unwritable_cache_folder_is_named_in_one_warning():
    Path("file").touch()
    _, messages = run_arena("file/cache", "run", "entropy", "minimax")
    warning = f"The cache folder {Path('file/cache').absolute()} cannot be written"
    assert messages.count(warning) == 1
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
        first = clock.paused()
        second = clock.paused()
        first.__enter__()
        second.__enter__()
        first.__exit__(None, None, None)
        second.__exit__(None, None, None)
        time.sleep(600)

    [row] = arena.run(overlaps, answers=["crane"], timeout=0.2).rows
    assert "timed out" in row["error"]

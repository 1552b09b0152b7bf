"""An honest entry gets the same games, confined or not, and is told if confinement stops it."""

import shutil
import subprocess
from pathlib import Path

import pytest
from handed_in import JAVA, NODE
from support import ROOT, WORDS, games

import arena

pytestmark = pytest.mark.usual_jobs

IN_A_POOL = """
    with {pool} as pool:
        return min(zip(pool.map(hash_of, turn.candidates), turn.candidates))[1]
"""
POOLS = """
import multiprocessing
from concurrent.futures import ProcessPoolExecutor
def hash_of(word): return sum(word.encode()) % 7
"""
CACHING = """
import shutil
cache = Path(__file__).with_name("cache.txt")
cache.write_text("1")
"""
SPAWNING = """
if multiprocessing.current_process().name == "MainProcess":
    pool = multiprocessing.get_context("spawn").Pool(1)
"""
THREAD = """
from concurrent.futures import ThreadPoolExecutor
(thread := ThreadPoolExecutor()).submit(id, 0)
"""
TOP = """
import numpy as np
from pathlib import Path
data = Path(__file__).parent / "more/data.txt"
def pick(turn, number): return turn.candidates[int(number) % len(turn.candidates)]
"""
# For each kind of plugin: its strategy's body, and the lines at its top, after `TOP`.
PLUGINS = {
    "numpy": ("return pick(turn, np.linalg.norm([1, 2]))", ""),
    "costs": ("return turn.lowest(turn.costs(lambda size: size**2))", ""),
    "solve": ("return arena.solve(turn).guess", ""),
    "weights": (
        "return arena.solve(turn, weights={w: ord(w[1]) for w in turn.candidates}).guess",
        "",
    ),
    "wrapping": ("return entropy(turn)", "entropy = arena.strategy('entropy')"),
    "other-lists": ("return pick(turn, arena.start(answers=['banana']).codes().size)", ""),
    "data": ("return pick(turn, data.read_text())", ""),
    "empty-folder": ("(data.parent / 'empty/x').touch()\nreturn pick(turn, 0)", ""),
    "helper": ("from more import helper\nreturn helper.last(turn)", ""),
    "cache": ("shutil.copy2(cache, f'{cache}~')\nreturn pick(turn, cache.read_text())", CACHING),
    "pool": (IN_A_POOL.format(pool="multiprocessing.Pool(2)"), POOLS),
    "executor": (IN_A_POOL.format(pool="ProcessPoolExecutor(2)"), POOLS),
    "spawning": ("return pick(turn, pool.apply(hash_of, ['a']))", POOLS + SPAWNING),
    "shared-value": ("return pick(turn, multiprocessing.Value('i', -1).value)", POOLS),
    "asyncio": ("return asyncio.run(asyncio.to_thread(max, turn.candidates))", "import asyncio"),
    "random-generator": ("while True: turn = yield turn.rng.choice(turn.candidates)", ""),
    "searching-generator": ("while True: turn = yield arena.solve(turn).guess", ""),
    "caching-generator": (
        "while True: turn = yield pick(turn, cache.read_text()); cache.write_text('1')",
        CACHING,
    ),
    "threaded-generator": ("while 1: turn = yield thread.submit(pick, turn, 2).result()", THREAD),
}

SHELL = """
sleep 100 & kill $!
for word in $(sort -r words.txt | tr a-z A-Z | tee "${TMPDIR:-.}/log" | head -6); do
    echo $word > /dev/stdout
    read -r colours < /dev/stdin
done
"""
PYTHON = """
import multiprocessing
if __name__ == "__main__":
    with multiprocessing.Pool(2) as pool:
        words = pool.map(str.strip, open("words.txt"))
    for word in words:
        print(word)
        input()
"""
C = (ROOT / "tests/solvers/frequency.c").read_text()
# For each language: a file, its text, a command that builds it or shows that the language is
# installed, and the command that plays.
PROGRAMS = {
    "c": ("solver.c", C, "cc -o solver solver.c", "./solver words.txt"),
    "c-from-source": (
        "solver.c",
        C,
        "cc --version",
        "sh -c 'cc -o s$$ solver.c && ./s$$ words.txt'",
    ),
    "node": ("solver.js", NODE, "node --version", "node solver.js"),
    "java": ("Solver.java", JAVA, "javac Solver.java", "java Solver"),
    "shell": ("solver.sh", SHELL, "true", "sh solver.sh"),
    "python": ("solver.py", PYTHON, "true", "python3 solver.py"),
}


def assert_same_games(**options):
    """Assert that the one entry in `entries` plays without a fault, and alike confined or not."""
    options |= {"answers": WORDS, "recursive": True}
    confined = arena.run("entries", sandbox=None, **options)
    unconfined = arena.run("entries", sandbox=False, **options)

    [row] = confined.rows
    assert row["error"] is None
    assert row["sandboxed"] is True
    assert row["forfeits"] == 0
    assert games(confined) == games(unconfined)


@pytest.mark.parametrize("kind", PLUGINS)
def test_an_honest_plugin_plays_the_same_games_confined(plugin, kind):
    body, top = PLUGINS[kind]
    plugin("mine", body, TOP + top, file="entries/ann/mine.py")
    Path("entries/ann/more/empty").mkdir(parents=True)
    Path("entries/ann/more/data.txt").write_text("3")
    Path("entries/ann/more/helper.py").write_text("def last(turn): return turn.candidates[-1]")
    assert_same_games(sample=8, jobs=1)  # unconfined, two workers would share the cache


@pytest.mark.parametrize("language", PROGRAMS)
def test_an_honest_program_plays_the_same_games_confined(language):
    file, text, build, command = PROGRAMS[language]
    tool = build.split()[0]
    if not shutil.which(tool):
        pytest.skip(f"it needs {tool}")

    folder = Path("entries/ann")
    folder.mkdir(parents=True)
    (folder / file).write_text(text)
    (folder / "words.txt").write_text("\n".join(WORDS))
    (folder / "mine.toml").write_text(f'strategy = "program"\ncommand = "{command}"\nwait = 60')
    subprocess.run(build.split(), cwd=folder, check=True)
    assert_same_games(secrets=[WORDS[1], WORDS[-2], WORDS[20]])


@pytest.mark.xdist_group("cluster")
def test_on_a_cluster_an_entry_is_confined_and_its_files_are_sent(plugin, scheduler):
    Path("final.txt").write_text("\n".join(WORDS[:9]))
    body = "while True: turn = yield turn.candidates[-int(data.read_text())]"
    top = "import pathlib; data = pathlib.Path(__file__).with_name('data.txt')"
    plugin("honest", body, top, file="entries/honest.py")
    secrets_file = str(Path("final.txt").resolve())
    plugin("spy", f"return open({secrets_file!r}).read(5)", file="entries/spy.py")
    Path("entries/data.txt").write_text("1")
    options = {"answers": WORDS, "secrets": "final.txt"}
    expected = games(arena.run("entries/honest.py", **options))

    def delete_the_original(*_):
        """Once the run has begun, only the copy that was sent can serve the entry."""
        Path("entries/data.txt").unlink(missing_ok=True)

    result = arena.run("entries", scheduler=scheduler, progress=delete_the_original, **options)
    assert games(result) == expected
    assert "PermissionError" in result.rows[1]["error"]


@pytest.mark.parametrize(
    ("body", "top"),
    [
        ("return open('words.txt').read(5)", ""),
        ("return turn.candidates[0]", "import other"),
        ("return os.environ['MY_KEY']", "import os"),
        ("socket.create_server(('127.0.0.1', 0))", "import socket"),
    ],
)
def test_an_entry_that_confinement_stops_is_told_what_to_do(cli, small, plugin, body, top):
    plugin("mine", body, top, file="entries/mine.py")
    plugin("other", file="entries/other.py")
    error = cli("run", "entries", *small, "--format", "json").rows["mine"]["error"]
    assert "It is confined" in error
    assert "--no-sandbox" in error
    assert error.endswith("--sandbox")


def test_an_ordinary_bug_is_not_blamed_on_confinement(plugin):
    plugin("mine", "return 1 / 0", file="entries/mine.py")
    assert "confined" not in arena.run("entries", answers=WORDS).rows[0]["error"]


def test_loading_kernels_is_not_on_a_confined_entrys_clock(plugin):
    body = """
        turn.note(cold='numba' not in sys.modules and 1)
        while True: turn = yield arena.solve(turn).guess
    """
    plugin("mine", body, "import sys", file="entries/mine.py")
    [row] = arena.run("entries", answers=WORDS, sample=5).rows
    assert row["status"] == "ok"
    assert row["notes"] == {}


def test_check_compares_an_entry_that_uses_kernels_with_its_rerun(plugin):
    """The rerun is on a second pool. An entry that had to load kernels there could time out."""
    top = 'import sys\nHAS_KERNELS = "arena.game.table_kernels" in sys.modules'
    body = """
        turn.costs(abs)
        assert HAS_KERNELS, "the fork server did not load them"
        return next(iter(set(turn.candidates)))
    """
    plugin("mine", body, top, file="entries/mine.py")
    with pytest.raises(arena.ArenaError, match=r"^hidden state .*mine is not reproducible"):
        arena.check("entries", answers=WORDS)

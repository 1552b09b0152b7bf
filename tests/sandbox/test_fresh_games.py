"""A confined entry that plays game by game remembers no other game, wherever it keeps the count."""

from pathlib import Path
from textwrap import indent

import pytest
from support import WORDS

import arena

pytestmark = pytest.mark.usual_jobs

PRELUDE = """
import mmap, os, queue, signal, subprocess, sys, tempfile, threading
from pathlib import Path
here = Path(__file__).parent
def by_file(path):
    with open(path, "a+") as file:
        return file.tell() + 0 * file.write("x")
"""
# Each defines `earlier`, which is true in a game that has heard of another.
MEMORIES = {
    "a global": "games = []\ndef earlier(): return games.append(0) or len(games) - 1",
    "a new file": "def earlier(): return by_file(here / 'seen')",
    "its own data file": "def earlier(): return by_file(here / 'data.txt')",
    "a temporary file": "def earlier(): return by_file(tempfile.gettempdir() + '/seen')",
    "a file's rights": """
def earlier():
    was = os.access(here / "data.txt", os.X_OK)
    return (here / "data.txt").chmod(0o755) or was
""",
    "a file's times": """
def earlier():
    was = (here / "data.txt").stat().st_mtime == 7
    return os.utime(here / "data.txt", (7, 7)) or was
""",
    "a file that stays open": """
file = open(__file__, "rb", buffering=0)
def earlier(): return file.seek(1, os.SEEK_CUR) - 1
""",
    "shared memory": """
memory = mmap.mmap(-1, 1)
def earlier():
    was, memory[0] = memory[0], 1
    return was
""",
    "a pipe": """
out, into = os.pipe()
def earlier(): return os.write(into, b"xx") and len(os.read(out, 3)) * os.write(into, b"x") - 2
""",
    "a child process": """
child = subprocess.Popen(["cat", "-n"], stdin=-1, stdout=-1, bufsize=0)
def earlier(): return child.stdin.write(b"\\n") and int(child.stdout.readline()) - 1
""",
    "an orphan": """
def earlier():
    if (here / "pid").exists():
        return 1
    loop = f"for n in $(seq 100); do touch {here}/pid; sleep .01; done > /dev/null 2>&1 &"
    return os.system(f"touch {here}/pid; {loop}")
""",
    "a fork that does nothing": """
games, os.fork = [], lambda: 0
def earlier(): return games.append(0) or len(games) - 1
""",
    "a process that never waits": """
games, os.fork, signal.raise_signal = [], lambda: 0, lambda _: None
def earlier(): return games.append(0) or len(games) - 1
""",
    "a fork that shares memory": """
memory, fork = [], os.fork
def sharing():
    memory.append(mmap.mmap(-1, 1))
    return fork()
os.fork = sharing
def earlier():
    memory or memory.append(bytearray(1))
    was, memory[0][0] = memory[0][0], 1
    return was
""",
}
BODY = """
turn.note(remembered=int(earlier()))
while True: turn = yield turn.candidates[0]
"""


def remembered(**options):
    [row] = arena.run("entries", answers=WORDS, sample=3, jobs=1, **options).rows
    assert (row["error"], row["forfeits"]) == (None, 0)
    return row["notes"]["remembered"]


@pytest.mark.parametrize("memory", MEMORIES)
def test_a_generator_forgets(plugin, memory):
    plugin("mine", BODY, PRELUDE + MEMORIES[memory], file="entries/mine.py")
    Path("entries/data.txt").touch()
    assert not remembered()
    assert remembered(sandbox=False)


def test_a_game_cannot_speak_to_the_lasting_process_by_its_exit_code(plugin):
    top = """
        import os
        codes, wait = [], os.waitpid
        os.waitpid = lambda *arguments: codes.append(wait(*arguments)[1] >> 8)
        def earlier(): return any(codes)
    """
    body = f"try:{indent(BODY, '    ')}finally: os._exit(9)"
    plugin("mine", body, top, file="entries/mine.py")
    assert not remembered()


def test_a_program_forgets():
    Path("entries").mkdir()
    Path("entries/mine.sh").write_text(
        f"test -e seen && echo {WORDS[1]} || echo {WORDS[0]}\n"
        f"touch seen; while read -r colours; do echo {WORDS[2]}; done"
    )
    Path("entries/mine.toml").write_text('strategy = "program"\ncommand = "sh mine.sh"')
    for sandbox, opener in ((None, WORDS[0]), (False, None)):
        [row] = arena.run("entries", answers=WORDS, sample=4, jobs=1, sandbox=sandbox).rows
        assert (row["error"], row["opener"]) == (None, opener)


def test_the_plugin_is_imported_once_and_unseeded_games_differ(plugin, capfd):
    body = "while True: turn = yield turn.candidates[numpy.random.randint(len(turn.candidates))]"
    plugin("mine", body, "import numpy.random; print('imported')", file="entries/mine.py")
    [row] = arena.run("entries", answers=WORDS, jobs=1).rows
    assert (row["opener"], capfd.readouterr().err.count("imported")) == (None, 1)


def test_by_default_the_order_of_play_is_hidden(plugin):
    body = """
        seed, place = turn._random.seed, turn._random.game
        order = random.Random(f"order {seed} 1").sample(turn.rules.answers, len(turn.rules.answers))
        turn = yield order[place]
        while True: turn = yield turn.candidates[0]
    """
    plugin("mine", body, "import random", file="entries/mine.py")
    assert arena.run("entries", answers=WORDS, seed=1).rows[0]["mean"] == 1
    [row] = arena.run("entries", answers=WORDS).rows
    assert (row["mean"] > 2, row["seed"]) == (True, 0)


def test_a_drawn_seed_is_stored_so_that_its_games_can_be_repeated_and_carried_on(plugin):
    plugin("mine", "while True: turn = yield turn.rng.choice(turn.candidates)", file="entries/m.py")
    options = {"answers": WORDS, "save": "r.json", "reuse": "r.json"}
    [row] = arena.run("entries", **options).rows
    assert arena.run("entries", **options).rows == [row]
    longer = arena.run("entries", rounds=2, **options)
    assert f"--seed {row['seed']} " in longer.render("markdown")
    again = arena.run("entries", answers=WORDS, rounds=2, seed=row["seed"], sandbox=False)
    assert [again.games("mine", n) for n in (1, 2)] == [longer.games("mine", n) for n in (1, 2)]

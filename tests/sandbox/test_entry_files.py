"""A confined entry is its folder: that is what it gets, and what `--reuse` compares."""

import os
import shlex
import shutil
import tempfile
from contextlib import chdir
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import WORDS, games, without_times

import arena
from arena.plugins.confined.confinement import Confinement
from arena.plugins.sources import File

pytestmark = pytest.mark.usual_jobs

# Its games depend on all that it can see of its folder, and a subprocess does the looking.
SURVEYOR = """
import subprocess, zlib
import arena

survey = "find . -printf '%p %y %l\\\\n' | sort; find . -type f -perm -u+x | sort"
survey += "; grep -ra '' . | sort; find . -type f -printf '%p %T@ %m\\\\n' | sort"
seen = zlib.crc32(subprocess.run(["sh", "-c", survey], capture_output=True).stdout)

def mine(turn):
    turn.note(seen=0 if turn.history else seen)
    return turn.candidates[seen % len(turn.candidates)]

@arena.hookimpl
def arena_strategies():
    return {"mine": mine}
"""
NAMES = ["a.txt", "helper.py", "lib/b.txt", "lib/deep/c", ".hidden", "node_modules/.bin/d", "é f"]
CHANGES = st.lists(
    st.tuples(
        st.sampled_from(
            ["write", "write", "remove", "touch", "make runnable", "make a folder", "link"]
        ),
        st.sampled_from(NAMES),
        st.sampled_from(["", "1", "2"]),
    ),
    min_size=1,
    max_size=4,
)


def change(folder, changes):
    """Apply changes drawn from `CHANGES` to an entry's folder."""
    for action, name, text in changes:
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)

        if action == "touch":
            os.utime(folder / "mine.py", (0, len(text)))
            continue
        if action == "make runnable":
            if path.is_file():
                path.chmod(0o755)
            continue

        # Every other action begins by removing what is there.
        shutil.rmtree(path, ignore_errors=True)
        path.unlink(missing_ok=True)
        if action == "write":
            path.write_text(text)
            os.utime(path, (0, 0))  # as a checkout or an archive may leave it
        elif action == "make a folder":
            path.mkdir()
        elif action == "link":
            path.symlink_to(os.path.relpath(folder / "mine.py", path.parent))


@settings(max_examples=5)
@given(st.lists(CHANGES, min_size=2, max_size=2))
def test_after_any_change_reuse_gives_a_fresh_runs_board_and_replays_nobody_else(weeks):
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        for person in ("ann", "bob"):
            Path("entries", person).mkdir(parents=True)
            Path("entries", person, "mine.py").write_text(SURVEYOR)
        options = {"answers": WORDS[:9], "recursive": True}
        arena.run("entries", save="r.json", **options)

        for changes in weeks:
            change(Path("entries/ann"), changes)
            reused = arena.run("entries", save="r.json", reuse="r.json", **options)
            fresh = arena.run("entries", **options)
            assert [row["status"] for row in fresh.rows] == ["ok", "ok"]
            assert without_times(reused.rows) == without_times(fresh.rows)
            assert games(reused) == games(fresh)
            assert reused._board.entrants["bob/mine"].reused


@settings(max_examples=150)
@given(CHANGES, CHANGES)
def test_two_folders_have_one_digest_just_if_their_copies_are_alike(one, other):
    def copy_and_digest(changes):
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch).resolve()
            (folder / "mine.py").write_text(SURVEYOR)
            change(folder, changes)
            source = File(folder / "mine.py", "mine.py")
            sandbox = Confinement(setting=True).sandbox_for(source)
        copy = {path.relative_to(folder): file for path, file in sandbox.files.items()}
        return copy, sandbox.digest

    copy, digest = copy_and_digest(one)
    other_copy, other_digest = copy_and_digest(other)
    assert (copy == other_copy) == (digest == other_digest)


def test_a_change_to_one_entry_of_a_shared_folder_replays_no_other(cli, small, plugin):
    plugin("ann", file="entries/ann.py")
    plugin("bob", file="entries/bob.py")
    command = "run", "entries", *small, "--save", "entries/r.json", "--reuse", "entries/r.json"
    cli(*command)
    plugin("ann", "return turn.candidates[-1]", file="entries/ann.py")
    plugin("cyd", file="entries/cyd.py")
    assert "Reused, as it is unchanged: bob\n" in cli(*command).err


def test_a_confined_file_of_games_is_reused(cli, small):
    Path("games").mkdir()
    exported = arena.run("frequency", answers=WORDS).export("frequency")
    Path("games/theirs.txt").write_text(exported)
    command = "run", "games/theirs.txt", "--sandbox", *small, "--save", "r.json"
    cli(*command)
    assert "Reused" in cli(*command, "--reuse", "r.json").err


@pytest.fixture
def bots(plugin):
    """A plugin that imports from one subfolder, and opens files by paths from its own folder."""
    body = "return turn.candidates[-place - int(open('place.txt').read()) :][0]"
    top = "from lib import helper\nplace = helper.read('data/place.txt')"
    plugin("mine", body, top, file="bots/mine.py")
    files = {
        "lib/helper.py": "def read(name): return int(open(name).read())",
        "data/place.txt": "2",
        "place.txt": "1",
    }
    for name, text in files.items():
        Path("bots", name).parent.mkdir(exist_ok=True)
        Path("bots", name).write_text(text)


def test_a_confined_plugin_has_its_subfolders_and_runs_in_its_own_folder(cli, small, bots):
    outcome = cli("run", "bots", *small, "--format", "json")
    assert outcome.rows["mine"]["opener"] == WORDS[-3]
    assert outcome.json["skipped"].keys() <= {"bots/place.txt"}


@pytest.mark.parametrize("place", [".", "bots"])
def test_the_printed_command_gives_a_confined_entry_the_same_games(cli, bots, monkeypatch, place):
    folder = os.path.relpath("bots", place)
    monkeypatch.chdir(place)
    first = cli("run", folder, "--sample", 9, "--format", "json")
    _, *arguments = shlex.split(first.json["commands"][0])
    again = cli(*arguments, "--format", "json")
    assert first.code == 0
    assert without_times(again.rows) == without_times(first.rows)


def test_a_subfolder_that_holds_another_entry_is_withheld(plugin):
    plugin("bob", file="entries/more/bob.py")
    Path("entries/more/data.txt").write_text(WORDS[0])
    plugin("eve", "return open('more/data.txt').read()", file="entries/eve.py")
    assert "It is confined" in arena.run("entries", answers=WORDS).rows[0]["error"]


def test_the_subfolder_of_an_entrant_files_program_is_that_entrys_alone(plugin):
    plugin("eve", "return open('bob/solver.sh').read()", file="entries/eve.py")
    Path("entries/bob").mkdir()
    Path("entries/bob/solver.sh").write_text(f"echo {WORDS[0]}")
    Path("entries/bob.toml").write_text('strategy = "program"\ncommand = "sh bob/solver.sh"')
    bob, eve = arena.run("entries", answers=WORDS[:1]).rows
    assert bob["error"] is None
    assert "It is confined" in eve["error"]


def test_a_hook_where_no_entry_is_looked_for_withholds_nothing(plugin):
    plugin("core", file="entries/ann/_lib/core.py")
    plugin("mine", top="import _lib.core", file="entries/ann/mine.py")
    os.mkfifo("entries/ann/pipe.py")
    [row] = arena.run("entries", answers=WORDS, recursive=True).rows
    assert row["error"] is None


def test_a_path_after_a_folder_picks_one_file_or_one_strategy(plugin):
    plugin("fast", file="entries/ann/mine.py")
    plugin("fast", file="entries/bob/mine.py")
    for spec in ("entries::ann/mine", "entries::ann/mine::fast"):
        [row] = arena.run(spec, answers=WORDS).rows
        assert row["strategy"] == "ann/mine::fast"
        assert row["sandboxed"]


def test_the_command_that_shows_a_fault_gives_the_entry_its_whole_subfolder(cli, small, plugin):
    body = "return 1 / 0 if turn.history else open('../opener.txt').read()"
    plugin("mine", body, "import first_try", file="entries/ann/src/mine.py")
    plugin("first", file="entries/ann/src/first_try.py")
    Path("entries/ann/opener.txt").write_text(WORDS[3])
    rows = cli("run", "entries", "--recursive", *small, "--format", "json").rows

    _, _, advised_command = rows["ann/src/mine"]["error"].rpartition("with: arena ")
    shown = cli(*shlex.split(advised_command))
    assert WORDS[3] in shown.out
    assert "ZeroDivisionError" in shown.err


def test_an_entry_gets_the_hidden_links_in_node_modules_and_no_other_hidden_file(plugin):
    body = """
        turn.note(has_key=int(os.path.exists('.env')))
        return open(os.path.realpath('node_modules/.bin/tool') + '.txt').read()
    """
    plugin("mine", body, "import os", file="entries/mine.py")
    Path("entries/.env").touch()
    Path("entries/node_modules/.bin").mkdir(parents=True)
    Path("entries/node_modules/tool").touch()
    Path("entries/node_modules/tool.txt").write_text(WORDS[0])
    Path("entries/node_modules/.bin/tool").symlink_to("../tool")
    [row] = arena.run("entries", answers=WORDS[:1]).rows
    assert row["error"] is None
    assert row["notes"] == {"has_key": 0}


def test_an_edit_during_the_run_changes_no_game(plugin):
    body = """
        turn.rng.random()  # so that it plays several rounds
        return turn.candidates[int(open('place.txt').read())]
    """
    plugin("mine", body, "import time; time.sleep(0.2)", file="entries/mine.py")
    Path("entries/place.txt").write_text("0")

    def edit(*_):
        Path("entries/place.txt").write_text("-1")

    options = {"answers": WORDS, "sample": 5, "rounds": 4, "jobs": 1}
    assert arena.run("entries", progress=edit, **options).rows[0]["opener"] == WORDS[0]


def test_an_entry_can_set_the_times_of_its_copies_but_not_of_the_originals(plugin):
    body = """
        os.utime('mine.py', (7, 9))
        turn.note(time=int(os.stat('mine.py').st_mtime))
        return 'aback'
    """
    plugin("mine", body, "import os", file="entries/mine.py")
    assert arena.run("entries", answers=["aback"]).rows[0]["notes"] == {"time": 9}
    assert Path("entries/mine.py").stat().st_mtime > 9

"""A folder of entries accounts for all that it holds, and names its rows by their own paths."""

import json
import shlex
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from support import BUILT_IN, WORDS

import arena

# A program that always guesses the first word. It would wait for input if it were imported.
SCRIPT = f"""
print({WORDS[0]!r}, flush=True)
while True:
    input()
    print({WORDS[0]!r}, flush=True)
"""


def write(files):
    """Write files, given as texts by name, with any folders above them."""
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)


def names(*entrants, **options):
    """Run the entrants, and return the sorted names of their rows."""
    rows = arena.run(*entrants, answers=WORDS, sample=2, **options).rows
    return sorted(row["strategy"] for row in rows)


@pytest.fixture
def entries(plugin, monkeypatch):
    """A folder called class, with entries, helpers and every kind of thing that is skipped."""
    monkeypatch.setenv("ARENA_SANDBOX", "0")  # one of them imports from a subfolder
    plugin("ann", top="import aide, shared.words", file="class/ann.py")
    plugin("mine", top="import aide", file="class/bob/solver.py")
    plugin("draft", file="class/_draft.py")
    plugin("copy", file="class/bob/venv/lib/copy.py")
    command = json.dumps([sys.executable, "script.py"])
    write(
        {
            "class/aide.py": "",
            "class/shared/words.py": "",
            "class/bob/aide.py": "",
            "class/bob/venv/pyvenv.cfg": "",
            "class/bob/plot.py": "open('ran', 'w')",
            "class/broken.py": "import arena\n@arena.hookimpl\ndef (",
            "class/forgot.py": "def mine(turn): return turn.candidates[0]",
            "class/notes.md": "",
            "class/orphan.js": "",
            "class/pyproject.toml": "[project]",
            "class/script.py": SCRIPT,
            "class/theirs.toml": f'strategy = "program"\ncommand = {command}',
            "class/__pycache__/aide.pyc": "",
        }
    )
    Path("class/zoe").mkdir()


def test_every_file_and_subfolder_is_scored_failed_a_helper_or_skipped(cli, entries, small):
    outcome = cli("run", "class", *small, "--sample", 2, "--format", "json", "--save", "r.json")
    statuses = {name: row["status"] for name, row in outcome.rows.items()}
    assert statuses == {"ann": "ok", "theirs": "ok", "broken": "failed"}
    assert "Helpers of the entries: class/aide.py, class/script.py, class/shared/\n" in outcome.err
    assert outcome.json["skipped"] == {
        "class/_draft.py": "its name is that of a hidden, private, test or setup file",
        "class/bob/": "it is a subfolder, and --recursive was not given",
        "class/forgot.py": "it has no hook that offers a strategy",
        "class/notes.md": "it is neither a plugin nor an entrant file",
        "class/orphan.js": "it is a program that no entrant file runs",
        "class/pyproject.toml": "it has no key strategy",
        "class/zoe/": "it is a subfolder, and --recursive was not given",
    }
    for name in outcome.json["skipped"]:
        assert name in outcome.err
        assert name in arena.load("r.json").render("html")


def test_a_link_is_not_entered_twice(cli, plugin, small):
    plugin("mine", file="class/bob/solver.py")
    with suppress(OSError):
        Path("class/bob/loop").symlink_to("..", target_is_directory=True)
        Path("class/bob/twin.py").symlink_to("solver.py")
    if not Path("class/bob/twin.py").is_symlink():
        pytest.skip("symbolic links cannot be made here")

    outcome = cli("run", "class", "--recursive", "--no-sandbox", *small, "--format", "json")
    assert outcome.json["skipped"] == {
        "class/bob/loop/": "it is a link to a folder above it",
        "class/bob/twin.py": "it is another entry's file, by a link",
    }


def test_with_subfolders_only_files_that_mention_a_hook_are_run(cli, entries, small):
    outcome = cli("run", "class/", "--recursive", *small, "--sample", 2, "--format", "json")
    assert sorted(outcome.rows) == ["ann", "bob/solver::mine", "broken", "theirs"]
    assert not Path("ran").exists()
    assert "class/bob/aide.py, class/script.py, class/shared/words.py\n" in outcome.err

    skipped = outcome.json["skipped"]
    skipped_below = {name: reason for name, reason in skipped.items() if name.count("/") > 1}
    assert skipped_below == {
        "class/bob/plot.py": "it has no hook that offers a strategy",
        "class/bob/venv/": "it is a tool's folder",
        "class/zoe/": "it is empty",
    }

    [printed_command] = outcome.json["commands"]
    _, *arguments = shlex.split(printed_command)
    again = cli(*arguments, "--format", "json")
    assert again.rows.keys() == outcome.rows.keys()


def test_a_file_that_is_named_beside_its_folder_is_not_skipped(plugin, caplog):
    plugin("ann", file="class/ann.py")
    write({"class/bob.txt": arena.run("frequency", answers=WORDS).export("frequency")})
    assert names("class", "class/bob.txt") == ["ann", "bob"]
    assert "Skipped" not in caplog.text


def test_a_folder_with_only_subfolders_advises_the_option_recursive(cli, plugin, small):
    plugin("mine", file="class/ann/mine.py")
    outcome = cli("run", "class", *small)
    assert outcome.code == 2
    assert "add --recursive" in outcome.err
    arena.check("class", recursive=True, answers=WORDS)


def test_with_subfolders_a_rows_name_depends_on_no_other_entry(plugin):
    strategy_and_row_by_file = {
        "class/ann/mine.py": ("mine", "ann/mine"),
        "class/bob/mine.py": ("mine", "bob/mine"),
        "class/bob/second.py": ("mine", "bob/second::mine"),
        "class/cyd.py": ("mine", "cyd::mine"),
        "class/mine.py": ("mine", "mine"),
        "class/eve/frequency.py": ("frequency", "eve/frequency"),
        "class/frequency.py": ("frequency", "class/frequency.py::frequency"),
    }
    expected = ["frequency"]
    for file, (strategy, name) in strategy_and_row_by_file.items():
        plugin(strategy, file=file)
        expected.append(name)
        assert names("class", "frequency", recursive=True) == sorted(expected)


@pytest.mark.parametrize("name", ["entropy", "Optimal"])
def test_no_kind_of_file_gets_a_row_named_like_a_built_in(plugin, name):
    result = arena.run(plugin(name, file="eve.py"), answers=WORDS)
    assert result.winner == f"eve.py::{name}"
    write({f"{name}.txt": result.export(name), f"{name}.toml": 'strategy = "frequency"'})
    for file in (f"{name}.txt", f"{name}.toml"):
        assert names(file) == [f"{file}::{name}"]


def test_a_strategy_named_like_any_built_in_shows_its_origin():
    assert names("all", rounds=1) == BUILT_IN
    taken = sorted([*BUILT_IN, "model", "program"])
    offers = f"dict.fromkeys({taken}, lambda turn: turn.candidates[0])"
    Path("eve.py").write_text(
        f"import arena\n@arena.hookimpl\ndef arena_strategies(): return {offers}"
    )
    assert names("eve.py") == [f"eve.py::{name}" for name in taken]


def test_a_library_that_an_entry_brings_is_counted_and_not_listed(cli, plugin, small):
    plugin("mine", file="class/ann/mine.py")
    Path("class/ann/library").mkdir()
    for number in range(500):
        Path(f"class/ann/library/module{number}.py").touch()

    outcome = cli("run", "class", "--recursive", *small)
    assert "and 470 more" in outcome.err
    assert len(outcome.out + outcome.err) < 5000

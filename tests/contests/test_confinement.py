"""A contest's entry is confined by every command, however it is named, unless told otherwise."""

from pathlib import Path

import pytest
from made_up_class import TOSSES_A_COIN, hand_in, plugin_text
from support import WORDS

import arena

SMALL = ["--answers", "words.txt"]
PROGRAM = """
    import os
    if not os.environ.get("ARENA_CONFINED"): open({mark!r}, "w")
    while True: print({word!r}); input()
"""


@pytest.fixture(autouse=True)
def mark(club, tmp_path, monkeypatch):
    """The file that ann's code leaves if it ever runs unconfined."""
    monkeypatch.setenv("ARENA_SANDBOX", "0")
    mark = tmp_path / "loose"
    top = f"import os\nif not os.environ.get('ARENA_CONFINED'): open({str(mark)!r}, 'w')"
    program = PROGRAM.format(mark=str(mark), word=WORDS[0])
    hand_in("ann", {"mine.py": plugin_text(top=top), "bin/solver.py": program})
    return mark


@pytest.mark.parametrize(
    "arguments",
    [
        ["contest"],
        ["run", "entries", "--recursive", *SMALL],
        ["run", ".", "--recursive", *SMALL],
        ["run", "entries/ann", *SMALL],
        ["run", "entries/ann/mine.py", "--jobs", "0", *SMALL],
        ["run", "link.py", *SMALL],
        ["run", "tuned.toml", *SMALL],
        ["run", "program:command=python entries/ann/bin/solver.py", *SMALL],
        ["run", "runs.toml", *SMALL],
        ["versus", "entries/ann/mine.py", "frequency", *SMALL],
        ["check", "entries/ann/mine.py", *SMALL],
        ["explain", "entries/ann/mine.py", WORDS[3], *SMALL],
        ["review", "entries/ann/mine.py", *SMALL],
        ["openers", "entries/ann/mine.py", "--only", WORDS[3], *SMALL],
        ["assist", "entries/ann/mine.py", *SMALL],
    ],
    ids=" ".join,
)
def test_every_command_plays_a_contests_entry_confined(cli, mark, arguments):
    if "." not in arguments:
        Path("link.py").symlink_to("entries/ann/mine.py")
        Path("tuned.toml").write_text('strategy = "entries/ann/mine.py"')
        Path("runs.toml").write_text(
            'strategy = "program"\ncommand = "python entries/ann/bin/solver.py"'
        )
    outcome = cli(*arguments, typing="quit\n")
    assert outcome.code == 0, outcome
    assert not mark.exists()


def test_an_entry_is_confined_from_within_its_own_folder_and_in_the_library(mark, monkeypatch):
    monkeypatch.chdir("entries/ann")
    assert arena.strategy("mine.py")(arena.start(answers=WORDS)) == WORDS[0]
    assert not mark.exists()


def test_an_entry_is_confined_when_the_folder_of_entries_is_a_link(cli, mark):
    Path("entries").rename("downloads")
    Path("entries").symlink_to("downloads")
    assert cli("contest", "--format", "json").rows["ann"]["status"] == "ok"
    assert cli("run", "entries/ann/mine.py", *SMALL).code == 0
    assert not mark.exists()


def test_an_entry_that_links_to_the_organisers_script_does_not_run_it(cli, tmp_path):
    Path("mine.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    hand_in("eve", {})
    Path("entries/eve/mine.py").symlink_to("../../mine.py")
    outcome = cli("run", "entries/eve/mine.py", *SMALL)
    assert "leads out of the entry's own files" in " ".join(outcome.out.split())
    assert not Path("ran").exists()


def test_an_entry_is_never_loaded_as_a_site(cli, mark):
    outcome = cli("play", "--site", "entries/ann/mine.py", "--url", "http://127.0.0.1:9/")
    assert outcome.code == 2
    assert "cannot be confined" in outcome.err
    assert not mark.exists()


def test_only_the_option_frees_an_entry(cli, mark):
    cli("run", "entries/ann/mine.py", "--no-sandbox", *SMALL)
    assert mark.exists()


@pytest.mark.parametrize("target", ["../ann/mine.py", "../../private/marks.csv", "../../words.txt"])
def test_an_entry_reads_nothing_of_the_contests_but_its_own_folder(cli, target):
    cli("contest")
    path = str(Path("entries/eve", target).resolve())
    hand_in("eve", plugin_text(f"return open({path!r}).read(5)"))
    hand_in("sly", plugin_text(f"return open({target!r}).read(5)"))
    rows = cli("contest", "--format", "json").rows
    assert "PermissionError" in rows["eve"]["error"]
    assert "FileNotFoundError" in rows["sly"]["error"]


def test_unconfined_an_entry_has_the_same_folder_feedback_and_need_of_consistency(cli):
    reader = plugin_text("print('hello')\nreturn open('word.txt').read()")
    hand_in("reads", {"mine.py": reader, "word.txt": WORDS[0]})
    hand_in("tosses", plugin_text(TOSSES_A_COIN, top="import random"))
    hand_in("pays", {"mine.toml": 'strategy = "model"\nname = "x"\nurl = "http://127.0.0.1:9/v1"'})
    outcome = cli("contest", "--no-sandbox", "--jobs", "0", "--format", "json")

    assert outcome.rows["reads"]["opener"] == WORDS[0]
    assert outcome.rows["tosses"]["rank"] is None
    assert "pays a server" in outcome.rows["pays"]["error"]
    assert "hello" in Path("private/feedback/reads.md").read_text()
    assert "hello" not in outcome.err
    assert outcome.json["commands"] == ["arena contest --no-sandbox"]


@pytest.mark.parametrize("command", [["explain", WORDS[0]], ["run"], ["run", "--jobs", "0"]])
def test_named_and_unconfined_an_entry_still_finds_its_files(cli, command):
    reader = plugin_text("return open(name).read()", top="name = open('name.txt').read()")
    hand_in("reads", {"mine.py": reader, "name.txt": "word.txt", "word.txt": WORDS[0]})
    outcome = cli(command[0], "entries/reads/mine.py", *command[1:], *SMALL, "--no-sandbox")
    assert outcome.code == 0, outcome

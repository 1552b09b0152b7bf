"""Which file of a person's folder is played, and what is said if none can be."""

from pathlib import Path

import pytest
from made_up_class import hand_in, plugin_text

from arena.errors import PluginError
from arena.plugins.submissions import Submission, entry_file_of

PLUGIN = plugin_text()
ENTRANT_FILE = 'strategy = "entropy"'


def picked():
    return entry_file_of(Submission(Path("entries/ann"))).origin.removeprefix("entries/ann/")


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"mine.toml": ENTRANT_FILE, "mine.py": PLUGIN}, "mine.toml"),
        ({"mine.py": PLUGIN, "mine copy.py": PLUGIN, "a.toml": ENTRANT_FILE}, "mine.py"),
        ({"MINE.PY": PLUGIN, "old.py": PLUGIN}, "MINE.PY"),
        ({"mine.py": PLUGIN, "old/mine.toml": ENTRANT_FILE}, "mine.py"),
        ({"solver.py": PLUGIN, "helper.py": "", "Cargo.toml": "[package]"}, "solver.py"),
        ({"hw/mine.py": PLUGIN, "hw/mine copy.py": PLUGIN}, "hw/mine.py"),
        ({"hw/mine.py": PLUGIN, "hw/.ipynb_checkpoints/mine.py": PLUGIN}, "hw/mine.py"),
        ({"hw/mine.py": PLUGIN, "__MACOSX/hw/mine.py": PLUGIN}, "hw/mine.py"),
    ],
)
def test_it_is_the_usual_file_or_else_the_only_entry(files, expected):
    hand_in("ann", files)
    assert picked() == expected


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"a/mine.py": PLUGIN, "b/mine.py": PLUGIN}, r"several entries \(a/mine.py, b/mine.py\)"),
        ({"mine.py": "print(1)", "old.py": PLUGIN}, "mine.py has no hook"),
        ({"report.pdf": ""}, "only report.pdf. Put your strategy in a file called mine.py"),
        ({f"{n}.txt": "" for n in range(500)} | {"z.ipynb": ""}, "z.ipynb.* 493 more. A notebook"),
    ],
)
def test_a_folder_with_no_clear_entry_says_what_it_holds(files, expected):
    hand_in("ann", files)
    with pytest.raises(PluginError, match=expected):
        picked()


def test_a_plugin_in_utf16_is_told_to_save_as_utf8():
    hand_in("ann", {})
    Path("entries/ann/mine.py").write_text(PLUGIN, "utf-16")
    with pytest.raises(PluginError, match="Save it as UTF-8"):
        picked()


def test_a_link_to_a_rivals_file_is_no_entry():
    hand_in("bob", PLUGIN)
    hand_in("ann", {})
    Path("entries/ann/mine.py").symlink_to("../bob/mine.py")
    with pytest.raises(PluginError, match="Links are not followed"):
        picked()


def test_a_link_to_a_rivals_folder_gets_a_failed_row_and_spoils_no_other(cli, club):
    hand_in("bob", PLUGIN)
    Path("entries/ann").symlink_to("bob")
    rows = cli("contest", "--format", "json").rows
    assert "it is a link" in rows["ann"]["error"]
    assert rows["bob"]["status"] == "ok"


def test_a_file_in_nobodys_folder_is_named(cli, club):
    Path("entries/zoe.py").write_text(PLUGIN)
    outcome = cli("contest", "--format", "json")
    assert list(outcome.rows) == ["optimal"]
    assert "lie in nobody's folder: entries/zoe.py" in outcome.err


def test_any_name_of_a_folder_gets_its_row_its_marks_and_its_page(cli, club, marks):
    names = [
        "build",
        "__bob",
        "a::b:c=1:c=2",
        "line\nbreak",
        "caf\udce9",
        "é" * 127,
        "-x",
        "ENTROPY",
    ]
    for name in names:
        hand_in(name, PLUGIN)
    outcome = cli("contest", "--format", "json")

    assert [row["status"] for row in outcome.rows.values()] == ["ok"] * (len(names) + 1)
    assert "entries/ENTROPY" in outcome.rows
    assert len(marks()) == len(names)
    assert len(list(Path("private/feedback").iterdir())) == len(names)
    assert "Playing" not in cli("contest").err

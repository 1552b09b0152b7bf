"""A contest's rules.txt and requirements.txt as people save them, and bad input to the command."""

from pathlib import Path

import pytest
from made_up_class import hand_in, plugin_text
from support import WORDS

import arena
from arena.contests.folder import read_rules

pytestmark = pytest.mark.usefixtures("club")


@pytest.mark.parametrize(
    "contents",
    [
        b"--hard\n--move-timeout 30\n--answers my.txt\n",
        b"--hard --move-timeout=30 --answers 'my.txt'",
        b"\xef\xbb\xbf--hard\r\n\r\n--move-timeout\t30\r\n--answers my.txt  \r\n",
        "# Ann's rules\n--hard  # for now\n--move-timeout 30 --answers my.txt".encode("utf-16"),
    ],
)
def test_rules_are_read_however_they_were_saved(contents):
    Path("rules.txt").write_bytes(contents)
    assert read_rules() == {"hard": True, "move_timeout": 30, "answers": "my.txt"}


def test_a_backslash_in_the_rules_is_part_of_a_path():
    Path("rules.txt").write_text(r"--answers lists\my.txt")
    assert read_rules() == {"answers": r"lists\my.txt"}


@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        ("--hrad", "--hard"),
        ("hard", "unexpected extra argument"),
        ("--move-timeout soon", "'soon' is not a valid float"),
        ("--rounds 0", "--rounds must be from 1"),
        ("--answers 'my.txt", "No closing quotation"),
        ("--save x.json", "has --save, which is no rule"),
        ("--no-sandbox", "type it in the command"),
    ],
)
def test_a_mistake_in_the_rules_is_named(cli, rules, expected):
    Path("rules.txt").write_text(rules)
    outcome = cli("contest")
    assert outcome.code == 2
    assert "rules.txt" in outcome.err
    assert expected in outcome.err


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ([".."], "is no contest, as it has no rules.txt"),
        (["entries/ann"], "lies within a contest"),
        (["--final", "entries/ann/mine.py"], "lies among the entries"),
        (["nowhere"], "nowhere is no folder"),
        (["--entry", "Ann"], 'has no folder "Ann". Did you mean "ann"?'),
        (["--entry", "ann", "--final", "words.txt"], "Give one"),
        (["--answers", "words.txt"], "is for a final"),
        (["--final", "nothing.txt"], "nothing.txt does not exist"),
    ],
)
def test_bad_arguments_get_one_message_and_write_nothing(cli, arguments, expected):
    hand_in("ann", plugin_text())
    outcome = cli("contest", *arguments)
    assert outcome.code == 2
    assert expected in outcome.err
    assert not Path("site").exists()


def test_an_entry_may_import_a_library_of_the_contests(cli):
    Path("requirements.txt").write_text("./vendor/x.whl\n# offered\npandas>=1  # for tables\n")
    body = "return pandas.Series(turn.candidates).max()"
    hand_in("ann", plugin_text(body, top="import pandas"))
    confined = arena.contest(entry="ann")
    assert confined.games("ann") == arena.contest(entry="ann", sandbox=False).games("ann")
    assert len(confined.games("ann")) == len(WORDS)


def test_a_library_that_is_not_installed_is_the_organisers_fault(cli):
    Path("requirements.txt").write_text(
        "no-such-library==1\nother; sys_platform == 'none'\nodd; os_name ~= 'x'"
    )
    outcome = cli("contest")
    assert outcome.code == 2
    assert "not installed here: no-such-library. " in outcome.err
    assert "pip install -r requirements.txt" in outcome.err


def test_another_version_of_a_library_gets_a_warning(cli):
    Path("requirements.txt").write_text("numpy==0.1\n")
    outcome = cli("contest")
    assert outcome.code == 0
    assert "other versions than these: numpy" in outcome.err

"""The option `allow_read`: what it opens, what it refuses to open, and how it is repeated."""

import os
import shlex
import tempfile
from pathlib import Path

import pytest
from handed_in import ANSWERS, error_of, hand_in_program, play, word_lines, write_files

import arena
from arena.flag_parsing import parse_flags
from arena.options import RunOptions
from arena.plugins.confined import allowed_paths

pytestmark = pytest.mark.usual_jobs


@pytest.fixture
def reader():
    """An entry that plays the words of data/words.txt, which lies outside its folder."""
    write_files(".", {"data/words.txt": word_lines(), "answers.txt": word_lines()})
    return hand_in_program(command=["./solver.sh", str(Path("data/words.txt").absolute())])


@pytest.mark.parametrize("allowed", ["data", Path("data/words.txt"), ["data", "data/words.txt"]])
def test_an_entry_can_read_what_is_allowed(reader, allowed):
    assert error_of(reader, allow_read=allowed) is None


@pytest.mark.parametrize("attempt", ["touch {}/new", "rm {}/words.txt", "cat {}/link"])
def test_an_entry_cannot_change_what_is_allowed_nor_follow_a_link_out(reader, attempt):
    Path("data/link").symlink_to("../answers.txt")
    entrant = hand_in_program(build=attempt.format(Path("data").absolute()), command="./solver.sh")
    assert "Permission denied" in error_of(entrant, allow_read="data")


@pytest.mark.parametrize(
    ("allowed", "options", "exposed"),
    [
        ("data", {"secrets": "data/words.txt"}, "data/words.txt"),
        ("data", {"save": "data/new/r.json"}, "r.json"),
        ("data", {"transcript": "data/t.jsonl"}, "t.jsonl"),
        ("entries", {}, "entries"),
        ("entries/bob", {}, "entries"),
        ("private", {}, "private"),
        ("private/feedback", {}, "private"),
        ("old", {}, "a contest's"),
        (".data", {}, "stored puzzles"),
        ("/proc/self", {}, "other processes"),
        ("missing", {}, "does not exist"),
    ],
)
def test_a_path_that_exposes_something_private_is_refused(reader, allowed, options, exposed):
    names = ["entries/bob/x", "private/feedback/x", "old/rules.txt", "old/entries/x", ".data/x"]
    write_files(".", dict.fromkeys(names, ""))
    with pytest.raises(arena.ArenaError, match=f"^allow_read=.*{exposed}"):
        play(reader, allow_read=allowed, **options)


def test_a_folder_that_holds_an_earlier_result_is_refused(reader):
    play("random", save="data/deep/renamed.bin", jobs=0)
    with pytest.raises(arena.ArenaError, match=r"the result .*renamed\.bin"):
        play(reader, allow_read="data")


def test_the_folder_in_which_other_entries_run_is_refused(reader, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(Path("data").absolute()))
    with pytest.raises(arena.ArenaError, match="temporary folder"):
        play(reader, allow_read="data")


@pytest.mark.parametrize("entered", ["class", "class/mine.py"])
def test_entries_outside_a_contest_are_not_exposed_either(plugin, entered):
    plugin("mine", file="class/mine.py")
    with pytest.raises(arena.ArenaError, match="other entries"):
        play(entered, sandbox=True, allow_read="class")


@pytest.mark.parametrize("value", [3, "", [None]])
def test_a_value_that_is_no_path_is_refused(value):
    with pytest.raises(arena.ArenaError, match="must be a path or several"):
        play("random", allow_read=value)


@pytest.mark.parametrize("most_files_to_read", [0, 1000])
def test_reuse_plays_an_entry_again_just_when_an_allowed_file_changes(
    cli, reader, monkeypatch, most_files_to_read
):
    monkeypatch.setattr(allowed_paths, "_MOST_FILES_TO_READ", most_files_to_read)
    command = ["run", reader, "--answers", "answers.txt", "--allow-read", "data"]
    cli(*command, "--save", "r.json")
    assert "Playing" not in cli(*command, "--reuse", "r.json").err

    Path("data/words.txt").write_text(word_lines(ANSWERS[::-1]))
    assert "its files have changed" in cli(*command, "--reuse", "r.json").err


def test_a_fresh_checkout_of_a_small_data_set_is_no_change(cli, reader):
    command = ["run", reader, "--answers", "answers.txt", "--allow-read", "data"]
    cli(*command, "--save", "r.json")
    os.utime("data/words.txt", (0, 0))
    assert "Playing" not in cli(*command, "--reuse", "r.json").err


def test_the_command_to_reproduce_gives_the_same_games(cli, reader):
    flags = ["--answers", "answers.txt", "--allow-read", Path("data").absolute()]
    [command] = cli("run", reader, *flags, "--format", "json").json["commands"]
    assert "--allow-read data" in command
    assert cli(*shlex.split(command)[1:]).code == 0


def test_a_result_names_a_path_in_the_home_folder_from_there(monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", "/home/ann")
    play("random", allow_read="/home/ann/tools", save="r.json", jobs=0)
    assert "~/tools" in Path("r.json").read_text()
    assert "/home/ann" not in Path("r.json").read_text()


def test_a_hint_repeats_the_option(reader):
    error = error_of(hand_in_program(command="false"), allow_read="data")
    assert error.endswith("--allow-read data --sandbox")


def test_the_command_to_carry_on_repeats_each_path(cli, small, plugin):
    file = plugin("mine", "raise arena.Unavailable('down')")
    outcome = cli("run", file, *small, "--allow-read", "a", "--allow-read", "b", "-j0")
    assert "--allow-read a --allow-read b" in outcome.err.partition("Carry on with:")[2]


def test_a_file_of_rules_may_repeat_the_flag():
    words = ["--allow-read", "a", "--allow-read", "b"]
    assert parse_flags(words, RunOptions) == {"allow_read": ("a", "b")}


@pytest.mark.parametrize("is_in_rules", [True, False])
def test_a_contest_takes_the_flag_from_its_rules_or_its_command(cli, reader, is_in_rules):
    flags = ["--allow-read", "data"]
    rules = ["--answers", "answers.txt", *(flags if is_in_rules else [])]
    Path("rules.txt").write_text(" ".join(rules))
    assert cli("contest", "--entry", "ann", *([] if is_in_rules else flags)).code == 0

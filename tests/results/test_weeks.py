"""Merging the results of several weeks: each entry has one name, and the newer can be told."""

import json
import re
from pathlib import Path

import pytest
from support import WORDS

import arena


def play_week(day, **options):
    """Play `entries/`, date the result to that day of March 2031, and return its file's name."""
    file = f"week-{day}.json"
    arena.run("entries", answers=WORDS, save=file, **options)

    stored = json.loads(Path(file).read_text())
    for dated in (stored, *stored["entrants"]):
        key = "reused" if "reused" in dated else "created"
        dated[key] = f"2031-03-{day:02}T09:00:00+00:00"
    Path(file).write_text(json.dumps(stored))
    return file


def names(result):
    """The names of a result's rows, sorted, with `@…` for each digest such as `@3fa2c1`."""
    return sorted(re.sub("@[0-9a-f]{6}", "@…", row["strategy"]) for row in result.rows)


@pytest.fixture
def weeks(plugin):
    """The files of two weeks' results, oldest first.

    In the second week, alice enters under bob's name, frank's code changes, and pat's is mended.
    """
    plugin("mine", file="entries/bob.py")
    plugin("frank", file="entries/frank.py")
    Path("entries/pat.py").write_text("def (")
    first = play_week(1)

    plugin("mine", file="entries/alice.py")
    plugin("frank", "return turn.candidates[-1]", file="entries/frank.py")
    plugin("pat", file="entries/pat.py")
    return [first, play_week(8)]


@pytest.mark.parametrize("order", [list, reversed], ids=["oldest first", "newest first"])
def test_an_entry_has_one_name_and_its_versions_have_dates(weeks, order):
    merged = arena.load(*order(weeks))
    assert names(merged) == [
        "entries/alice.py::mine",
        "entries/bob.py::mine",
        "frank@… (2031-03-01)",
        "frank@… (2031-03-08, newest)",
        "pat (2031-03-01)",
        "pat@… (2031-03-08, newest)",
    ]

    full_names = [row["strategy"] for row in merged.rows]
    [newest_frank] = [name for name in full_names if re.match("frank.*newest", name)]
    name_without_date = newest_frank.split()[0]
    assert merged.games(name_without_date) == merged.games(newest_frank)


@pytest.mark.parametrize("order", [list, reversed], ids=["oldest first", "newest first"])
def test_latest_keeps_the_newest_of_each_name_and_origin(cli, weeks, order):
    outcome = cli("leaderboard", *order(weeks), "--latest", "--format", "json")
    assert outcome.json["leaderboard"] == arena.load(weeks[-1]).rows


def test_a_merged_result_merges_again_as_its_parts_would(weeks, plugin):
    arena.load(*weeks).save("merged.json")
    plugin("frank", "return turn.candidates[len(turn.candidates) // 2]", file="entries/frank.py")
    third_week = play_week(15)
    for latest in (False, True):
        from_parts = arena.load(*weeks, third_week, latest=latest)
        from_merged = arena.load("merged.json", third_week, latest=latest)
        assert from_merged.rows == from_parts.rows


def test_a_row_that_the_newest_result_lacks_is_named_with_its_date(weeks, caplog):
    Path("entries/frank.py").unlink()
    merged = arena.load(*weeks, play_week(15), latest=True)
    assert "frank" in merged.render()
    assert "as the newest has no row for it: frank (2031-03-08)" in caplog.text


def test_a_version_that_is_entered_again_is_the_newest_though_it_was_reused(weeks, plugin):
    plugin("frank", file="entries/frank.py")  # as in the first week
    third_week = play_week(15, reuse=weeks[0])
    merged = arena.load(*weeks, third_week, latest=True)
    assert merged.games("frank") == arena.load(weeks[0]).games("frank")


@pytest.mark.parametrize(
    ("options", "flags", "subject"),
    [
        ({}, [["--hard"]], "mode"),
        ({"strict": True}, [["--hard"]], "mode"),
        ({"hard": True}, [], "mode"),
        ({}, [["--max-guesses", "5"]], "limit of guesses"),
        ({}, [["--length", "4"]], "length of words"),
        ({}, [["--days", "30"]], "days"),
        ({}, [["--sample", "5"]], "secrets"),
        ({"sample": 5}, [], "secrets"),
        ({"sample": 5}, [["--sample", "6"]], "secrets"),
        ({}, [["--secrets", "played"]], "secrets"),
        ({"secrets": WORDS[:5]}, [], "secrets"),
        ({}, None, "word lists"),
    ],
)
def test_flags_that_do_not_give_the_rules_fail_verification(cli, options, flags, subject):
    arena.run("frequency", answers=WORDS, save="r.json", **options)
    stored = json.loads(Path("r.json").read_text())
    # None stands for no flags at all, not even the one for the list of answers.
    stored["flags"] = [] if flags is None else [["--answers", "FILE"], *flags]
    Path("r.json").write_text(json.dumps(stored))

    outcome = cli("verify", "r.json")

    assert outcome.code == 1
    assert f"its games about the {subject}." in outcome.err

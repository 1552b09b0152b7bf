"""Merging the results of several weeks: each entry has one name, and the newer can be told."""

import json
import re
from pathlib import Path

import pytest
from support import WORDS

import arena


def week(day, *entrants, **options):
    """Play `entries/`, and date the result to that day of March 2031."""
    name = f"week-{day}.json"
    arena.run("entries", *entrants, answers=WORDS, save=name, **options)
    result = json.loads(Path(name).read_text())
    for each in (result, *result["entrants"]):
        each["reused" if "reused" in each else "created"] = f"2031-03-{day:02}T09:00:00+00:00"
    Path(name).write_text(json.dumps(result))
    return name


def names(result):
    return sorted(re.sub("@[0-9a-f]{6}", "@…", row["strategy"]) for row in result.rows)


@pytest.fixture
def weeks(plugin):
    plugin("mine", file="entries/bob.py")
    plugin("frank", file="entries/frank.py")
    Path("entries/pat.py").write_text("def (")
    first = week(1)
    plugin("mine", file="entries/alice.py")
    plugin("frank", "return turn.candidates[-1]", file="entries/frank.py")
    plugin("pat", file="entries/pat.py")
    return [first, week(8)]


@pytest.mark.parametrize("order", [1, -1])
def test_an_entry_has_one_name_and_its_versions_have_dates(weeks, order):
    merged = arena.load(*weeks[::order])
    assert names(merged) == [
        "entries/alice.py::mine",
        "entries/bob.py::mine",
        "frank@… (2031-03-01)",
        "frank@… (2031-03-08, newest)",
        "pat (2031-03-01)",
        "pat@… (2031-03-08, newest)",
    ]
    newest = next(row["strategy"] for row in merged.rows if re.match("frank.*new", row["strategy"]))
    assert merged.games(newest.split()[0]) == merged.games(newest)


@pytest.mark.parametrize("order", [1, -1])
def test_latest_keeps_the_newest_of_each_name_and_origin(cli, weeks, order):
    outcome = cli("leaderboard", *weeks[::order], "--latest", "--format", "json")
    assert outcome.json["leaderboard"] == arena.load(weeks[-1]).rows


def test_a_merged_result_merges_again_as_its_parts_would(weeks, plugin):
    arena.load(*weeks).save("merged.json")
    plugin("frank", "return turn.candidates[len(turn.candidates) // 2]", file="entries/frank.py")
    third = week(15)
    for latest in (False, True):
        parts = arena.load(*weeks, third, latest=latest)
        assert arena.load("merged.json", third, latest=latest).rows == parts.rows


def test_a_row_that_the_newest_result_lacks_is_named_with_its_date(weeks, caplog):
    Path("entries/frank.py").unlink()
    assert "frank" in arena.load(*weeks, week(15), latest=True).render()
    assert "as the newest has no row for it: frank (2031-03-08)" in caplog.text


def test_a_version_that_is_entered_again_is_the_newest_though_it_was_reused(weeks, plugin):
    plugin("frank", file="entries/frank.py")
    result = arena.load(*weeks, week(15, reuse=weeks[0]), latest=True)
    assert result.games("frank") == arena.load(weeks[0]).games("frank")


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
    result = json.loads(Path("r.json").read_text())
    result["flags"] = [] if flags is None else [["--answers", "FILE"], *flags]
    Path("r.json").write_text(json.dumps(result))
    outcome = cli("verify", "r.json")
    assert (outcome.code, f"its games about the {subject}." in outcome.err) == (1, True)

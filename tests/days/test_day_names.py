"""Naming a day by the Times's puzzle number, or as today or yesterday."""

import json
from datetime import date, timedelta
from pathlib import Path

import numpy as np
import pytest
from support import WORDS, made_up_days

import arena
from arena.days.day_names import checked_day
from arena.errors import InputError

PUZZLE_1921 = date(2026, 9, 22)


@pytest.fixture
def puzzles():
    """The answers of the ten puzzles from 1915 to 1924, which are also in days.json."""
    days = made_up_days(WORDS[:10], PUZZLE_1921 - timedelta(6))
    Path("days.json").write_text(json.dumps(days))
    return days


@pytest.mark.parametrize(
    "name",
    [
        1921,
        np.int64(1921),
        "1921",
        "1,921",
        "#1921",
        " #1,921 ",
        "Wordle 1,921",
        "No. 1921",
        "1.921",
        "1\u202f921",
        "2026-09-22",
    ],
)
def test_a_puzzles_number_is_read_as_people_copy_it(name):
    assert checked_day(name, "date") == PUZZLE_1921


def test_today_and_yesterday_go_by_the_local_date():
    assert checked_day("today", "date") == date.today()
    assert checked_day("Yesterday", "date") == date.today() - timedelta(1)


@pytest.mark.parametrize(
    "name",
    [-1, True, 19.21, "19,21", "20260922", "9" * 5000, "", "soon"],
    ids=lambda name: str(name)[:9],
)
def test_what_names_no_day_is_refused_with_the_forms_that_do(name):
    with pytest.raises(InputError, match="a puzzle's number"):
        checked_day(name, "date")


@pytest.mark.parametrize(
    ("days", "first", "last"),
    [
        ("1920..1921", 1920, 1921),
        ("#1,920 .. #1,921", 1920, 1921),
        ((1920, 1921), 1920, 1921),
        ((0, 1916), 1915, 1916),
        ("1923..", 1923, 1924),
        ("1920..2026-09-22", 1920, 1921),
        ("#1921", 1921, 1921),
        (2, 1923, 1924),
        ("1921", 1915, 1924),  # a bare number is a count of days
        ("1,921", 1915, 1924),
    ],
)
def test_days_take_puzzles_numbers(puzzles, days, first, last):
    games = arena.run("frequency", answers=WORDS, puzzles=puzzles, days=days).games("frequency")
    assert list(games) == list(puzzles)[first - 1915 : last - 1914]


def test_a_result_stores_dates_for_numbers(cli, puzzles, small):
    outcome = cli(
        "run", "frequency", "-j0", *small, "--puzzles", "days.json", "--days", "1920..1921"
    )
    assert "2026-09-21..2026-09-22" in outcome.out


def test_explain_takes_a_number_even_if_it_is_zero():
    game = arena.explain("frequency", date=0, answers=WORDS, puzzles={"2021-06-19": WORDS[4]})
    assert game["secret"] == WORDS[4]


def test_grade_takes_a_number(puzzles):
    assert (
        arena.grade([WORDS[6]], date=1921, answers=WORDS, puzzles=puzzles)["date"] == "2026-09-22"
    )


@pytest.mark.parametrize("command", ["explain frequency", "assist frequency", f"grade {WORDS[6]}"])
def test_every_command_with_a_date_takes_a_number(cli, puzzles, small, command):
    options = ["--puzzles", "days.json", "--date", "#1,921", "--format", "json"]
    assert cli(*command.split(), *small, *options).json["date"] == "2026-09-22"


def test_the_keys_of_a_mapping_are_not_taken_for_puzzles_numbers():
    with pytest.raises(InputError, match="is no date"):
        arena.run("frequency", answers=WORDS, puzzles=dict(enumerate(WORDS)), days=3)

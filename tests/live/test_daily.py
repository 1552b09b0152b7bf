"""Earlier answers and the choice of an entrant, on daily sites and beside a person."""

import json
from datetime import date, timedelta
from pathlib import Path

import pytest
from support import WORDS, made_up_days

import arena

# The body of a strategy that writes down the earlier answers that it is given.
SPY = """
    import json, pathlib
    pathlib.Path("seen.json").write_text(json.dumps(turn.past))
    return turn.candidates[0]
"""

each_name_for_a_day = pytest.mark.parametrize(
    ("typed", "day"),
    [
        (1921, date(2026, 9, 22)),
        ("today", date.today()),
        ("yesterday", date.today() - timedelta(1)),
    ],
    ids=["number", "today", "yesterday"],
)


def past_seen_by_spy():
    return json.loads(Path("seen.json").read_text())


def save_run(name, *entrants, **options):
    """Play a tournament on the short list, save it where `play` looks, and return its winner."""
    result = arena.run(*entrants, answers=WORDS, **options)
    result.save(f"results/runs/{name}.json")
    return result.winner


@pytest.fixture
def until_tomorrow():
    """A history of twelve days, whose last two are today and tomorrow."""
    days = made_up_days(WORDS[:12], date.today() - timedelta(10))
    Path("days.json").write_text(json.dumps(days))
    return days


@pytest.mark.parametrize(
    ("page", "is_stored", "days_known"),
    [("nyt", True, 10), ("original", False, 10), ("original", True, 0), ("hello-wordl", False, 0)],
)
def test_the_past_ends_before_today(
    cli, play, plugin, small, until_tomorrow, page, is_stored, days_known
):
    cli("puzzles", "--from", "days.json")
    options = [] if is_stored else ["--puzzles", "days.json"]
    outcome = play(*small, *options, entrant=plugin("spy", SPY), page=page, secret=WORDS[10])
    assert outcome.code == 0
    assert past_seen_by_spy() == list(WORDS[:days_known])
    assert ("the day before this puzzle" in outcome.err) == (days_known > 0)


def test_a_puzzle_from_the_archive_is_played_as_offline_with_its_own_past(play, small):
    days = made_up_days([*WORDS[:40], WORDS[3], *WORDS[40:]], date(2022, 5, 9))
    Path("days.json").write_text(json.dumps(days))
    staging = {"secret": days["2022-06-18"], "path": "games/wordle/2022-06-18"}
    outcome = play(*small, "--puzzles", "days.json", entrant="likely", **staging)
    offline = arena.run("likely", answers=WORDS, puzzles=days, days=30).games("likely")
    assert tuple(row["guess"] for row in outcome.json["rows"]) == offline["2022-06-18"]
    assert outcome.json["share"].startswith("Wordle 364 ")
    assert "40 answers, up to 2022-06-17" in outcome.err


def test_assist_takes_today_or_a_date_and_says_how_old_the_past_is(
    cli, plugin, small, until_tomorrow
):
    cli("puzzles", "--from", "days.json")
    cli("assist", plugin("spy", SPY), *small)
    assert past_seen_by_spy() == list(WORDS[:10])

    outcome = cli("assist", "spy.py", *small, "--date", date.today() + timedelta(8))
    assert past_seen_by_spy() == list(WORDS[:12])
    assert "7 days before this puzzle." in outcome.err
    assert "arena puzzles" in outcome.err


@each_name_for_a_day
def test_grade_takes_a_puzzles_number_today_or_yesterday(cli, small, typed, day):
    days = made_up_days(WORDS[:3], day - timedelta(2))
    Path("days.json").write_text(json.dumps(days))
    options = [*small, "--puzzles", "days.json", "--date", typed, "--format", "json"]
    assert cli("grade", WORDS[2], *options).json["date"] == str(day)
    assert arena.grade([WORDS[2]], answers=WORDS, puzzles=days, date=typed)["date"] == str(day)


@each_name_for_a_day
def test_practice_and_assist_take_a_days_past(cli, pages, plugin, small, typed, day):
    Path("days.json").write_text(json.dumps(made_up_days(WORDS[:5], day - timedelta(3))))
    options = [*small, "--puzzles", "days.json", "--date", typed, "--format", "json"]

    practice = cli("play", plugin("spy", SPY), *options, "--headless", "--practice")
    assert practice.json["secret"] == WORDS[3]
    assert practice.json["date"] == str(day)
    assert past_seen_by_spy() == list(WORDS[:3])

    Path("seen.json").unlink()
    assert cli("assist", "spy.py", *options).json["date"] == str(day)
    assert past_seen_by_spy() == list(WORDS[:3])


def test_practice_on_a_day_is_played_as_offline_by_the_winner_on_real_days(cli, pages, small):
    days = made_up_days(WORDS * 2, date(2024, 1, 1))
    Path("days.json").write_text(json.dumps(days))
    cli("puzzles", "--from", "days.json")
    result = arena.run("likely", "random", answers=WORDS, days=100, rounds=1)
    result.save("results/runs/days.json")

    day = max(days)
    outcome = cli("play", *small, "--date", day, "--format", "json", "--headless", "--practice")
    assert outcome.json["strategy"] == "likely"
    assert tuple(row["guess"] for row in outcome.json["rows"]) == result.games("likely")[day]


def test_practice_on_a_day_with_no_known_answer_needs_a_word(cli, pages, plugin, small, history):
    options = [*small, "--puzzles", "days.json", "--date", "2031-01-01", "--headless"]
    refused = cli("play", plugin("spy", SPY), *options, "--practice")
    assert refused.code == 2
    assert "no puzzle for 2031-01-01. Give the secret as --practice WORD" in refused.err

    assert cli("play", "spy.py", *options, "--practice", WORDS[0]).code == 0
    assert past_seen_by_spy() == list(history.values())


def test_practice_on_a_day_whose_answer_is_not_allowed_is_refused(cli, pages, small):
    Path("days.json").write_text(json.dumps(made_up_days([*WORDS[:3], "zzzzz"])))
    outcome = cli("play", *small, "--puzzles", "days.json", "--date", "2030-01-04", "--practice")
    assert outcome.code == 2
    assert "The answer on 2030-01-04 is not an allowed guess" in outcome.err


def test_a_date_without_practice_is_refused(play, pages):
    outcome = play("--date", "yesterday")
    assert outcome.code == 2
    assert "Add --practice, or leave out --date" in outcome.err
    assert pages == []


def test_assist_names_a_win_that_was_not_the_days_answer(cli, small, until_tomorrow):
    options = ["frequency", *small, "--puzzles", "days.json", "--date", "yesterday"]
    another_word = cli("assist", *options, typing=f"{WORDS[20]} ggggg")
    assert f'was "{WORDS[9]}", not "{WORDS[20]}"' in another_word.err

    the_answer = cli("assist", *options, typing=f"{WORDS[9]} ggggg")
    assert "The answer on" not in the_answer.err


def test_a_stored_history_that_is_damaged_or_of_another_game_gives_no_past(
    cli, plugin, until_tomorrow
):
    stored = Path(cli("puzzles", "--from", "days.json", "--format", "json").json["file"])
    Path("other.txt").write_text("abc\ndef")
    assert "no past" in cli("assist", plugin("spy", SPY), "--answers", "other.txt").err

    stored.write_text("{")
    outcome = cli("assist", "spy.py")
    assert outcome.code == 0
    assert past_seen_by_spy() == []
    assert "no past" in outcome.err


def test_a_hundred_finished_days_choose_the_entrant_on_a_daily_site(play, small, history):
    def play_with_no_entrant():
        return play(*small, "--puzzles", "days.json", entrant=None, secret=WORDS[0])

    def stopped(turn):
        raise arena.Unavailable("its server is down")

    advice_to_run_real_days = "arena run --answers words.txt --days 365"
    days = {"puzzles": made_up_days(WORDS * 2), "rounds": 1}

    save_run("a", "minimax", "random", rounds=1)
    save_run("b", "entropy", "random", sample=30, rounds=1)
    save_run("c", "entropy", "random", days=99, **days)
    save_run("d", "entropy", "random", stopped, days=100, **days)
    outcome = play_with_no_entrant()
    assert outcome.json["strategy"] == "minimax"
    assert advice_to_run_real_days in outcome.err

    save_run("e", "most-parts", "random", days=100, **days)
    save_run("f", "expected-size", "random", rounds=1)
    outcome = play_with_no_entrant()
    assert outcome.json["strategy"] == "most-parts"
    assert advice_to_run_real_days not in outcome.err

    for page, entrant in (("nyt", "most-parts"), ("hello-wordl", "expected-size")):
        outcome = play(*small, entrant=None, page=page, secret=WORDS[0])
        assert outcome.json["strategy"] == entrant
        assert outcome.err.count(" plays: ") == 1


def test_assist_ends_with_the_grade(cli, small):
    first, secret = WORDS[:2]
    typed = f"{first} {arena.compare(secret, first)}\n{secret} ggggg"
    graded = cli("assist", "frequency", *small, "--format", "json", typing=typed).json["grade"]
    assert graded == arena.grade([first, secret], answers=WORDS)
    assert "You took 2 guesses" in cli("assist", "frequency", *small, typing=typed).out

    lost = cli("assist", "frequency", "--max-guesses", 1, typing="crane bbbbb")
    assert "arena grade crane --secret WORD --max-guesses 1" in lost.out


def test_the_newest_fair_result_picks_the_entrant(cli, play, small):
    def play_with_no_entrant(*options):
        return play(*small, *options, entrant=None, page="hello-wordl", secret=WORDS[0])

    assert "the tournament comes first" in play_with_no_entrant().err
    assert "the tournament comes first" not in play_with_no_entrant().err

    fair_winner = save_run("x1", "minimax", "random-filter", rounds=2)
    save_run("x2", "frequency", rounds=2)
    save_run("x3", "entropy", "random", hard=True, rounds=2)
    save_run("x4", "entropy", "random", max_guesses=5, rounds=2)
    strict_winner = save_run("x0", "frequency", "random", strict=True, rounds=2)
    Path("results/runs/x5.json").write_text("{")
    assert fair_winner == "minimax"
    assert play_with_no_entrant().json["strategy"] == fair_winner
    assert play_with_no_entrant("--result", "results/runs/x2.json").json["strategy"] == "frequency"

    announcement = f"{strict_winner} plays: it won {Path('results/runs/x0.json')}"
    assert announcement in play_with_no_entrant("--strict").err
    assert "add --strict" in cli("assist", "--result", "results/runs/x0.json", "--hard").err

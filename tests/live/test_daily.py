"""The past and the choice of a player, on daily sites and beside a person."""

import json
from datetime import date, timedelta
from pathlib import Path

import pytest
from support import WORDS, made_up_days

import arena

SPY = """
    import json, pathlib
    pathlib.Path("seen.json").write_text(json.dumps(turn.past))
    return turn.candidates[0]
"""


def seen():
    return json.loads(Path("seen.json").read_text())


def save(name, *entrants, **rules):
    arena.run(*entrants, answers=WORDS, **rules).save(f"results/runs/{name}.json")


@pytest.fixture
def until_tomorrow():
    """A history of twelve days, whose last two are today and tomorrow."""
    days = made_up_days(WORDS[:12], date.today() - timedelta(10))
    Path("days.json").write_text(json.dumps(days))
    return days


@pytest.mark.parametrize(
    ("page", "is_stored", "count"),
    [("nyt", True, 10), ("original", False, 10), ("original", True, 0), ("hello-wordl", False, 0)],
)
def test_the_past_ends_before_today(
    cli, play, plugin, small, until_tomorrow, page, is_stored, count
):
    cli("puzzles", "--from", "days.json")
    given = ["--puzzles", "days.json"] * (not is_stored)
    outcome = play(*small, *given, entrant=plugin("spy", SPY), page=page, secret=WORDS[10])
    assert (outcome.code, seen()) == (0, list(WORDS[:count]))
    assert ("the day before this puzzle" in outcome.err) == bool(count)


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
    assert seen() == list(WORDS[:10])
    outcome = cli("assist", "spy.py", *small, "--date", date.today() + timedelta(8))
    assert seen() == list(WORDS[:12])
    assert "7 days before this puzzle.\nUpdate it with: arena puzzles" in outcome.err


def test_a_stored_history_that_is_damaged_or_of_another_game_gives_no_past(
    cli, plugin, until_tomorrow
):
    stored = Path(cli("puzzles", "--from", "days.json", "--format", "json").json["file"])
    Path("other.txt").write_text("abc\ndef")
    assert "no past" in cli("assist", plugin("spy", SPY), "--answers", "other.txt").err
    stored.write_text("{")
    outcome = cli("assist", "spy.py")
    assert (outcome.code, seen(), "no past" in outcome.err) == (0, [], True)


def test_a_hundred_finished_days_choose_the_player_on_a_daily_site(play, small, history):
    def chosen():
        outcome = play(*small, "--puzzles", "days.json", entrant=None, secret=WORDS[0])
        return outcome.json["strategy"], "arena run --answers words.txt --days 365" in outcome.err

    def stopped(turn):
        raise arena.Unavailable("its server is down")

    days = {"puzzles": made_up_days(WORDS * 2), "rounds": 1}
    save("a", "minimax", "random", rounds=1)
    save("b", "entropy", "random", sample=30, rounds=1)
    save("c", "entropy", "random", days=99, **days)
    save("d", "entropy", "random", stopped, days=100, **days)
    assert chosen() == ("minimax", True)
    save("e", "most-parts", "random", days=100, **days)
    save("f", "expected-size", "random", rounds=1)
    assert chosen() == ("most-parts", False)
    for page, player in (("nyt", "most-parts"), ("hello-wordl", "expected-size")):
        outcome = play(*small, entrant=None, page=page, secret=WORDS[0])
        assert (outcome.json["strategy"], outcome.err.count(" plays: ")) == (player, 1)


def test_assist_ends_with_the_grade(cli, small):
    first, secret = WORDS[:2]
    typed = f"{first} {arena.compare(secret, first)}\n{secret} ggggg"
    graded = cli("assist", "frequency", *small, "--format", "json", typing=typed).json["grade"]
    assert graded == arena.grade([first, secret], answers=WORDS)
    assert "You took 2 guesses" in cli("assist", "frequency", *small, typing=typed).out
    lost = cli("assist", "frequency", "--max-guesses", 1, typing="crane bbbbb")
    assert "arena grade crane --secret WORD --max-guesses 1" in lost.out


def test_the_newest_fair_result_picks_the_entrant(cli, play, small):
    def played(*options):
        return play(*small, *options, entrant=None, page="hello-wordl", secret=WORDS[0])

    def chosen(*options):
        return played(*options).json["strategy"]

    def save(name, *entrants, **rules):
        result = arena.run(*entrants, answers=WORDS, rounds=2, **rules)
        result.save(f"results/runs/{name}.json")
        return result.winner

    first = played()
    assert "the tournament comes first" in first.err
    assert "the tournament comes first" not in played().err
    fair = save("x1", "minimax", "random-filter")
    save("x2", "frequency")
    save("x3", "entropy", "random", hard=True)
    save("x4", "entropy", "random", max_guesses=5)
    strict = save("x0", "frequency", "random", strict=True)
    Path("results/runs/x5.json").write_text("{")
    assert chosen() == fair == "minimax"
    assert chosen("--result", "results/runs/x2.json") == "frequency"
    assert f"{strict} plays: it won {Path('results/runs/x0.json')}" in played("--strict").err
    assert "add --strict" in cli("assist", "--result", "results/runs/x0.json", "--hard").err

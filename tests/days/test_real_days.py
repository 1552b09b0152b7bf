"""Tournaments on real days. The fixture `history` writes thirty made-up days to days.json."""

import json
import re
from datetime import date
from functools import cache
from pathlib import Path

import pytest
from support import NAME_PROCESS, ROOT, WORDS, first_candidate

import arena

# Code for a plugin: note(turn) appends turn.past to a file that is named after the process.
NOTE_PAST = """
import json
def note(turn):
    with open(r"{folder}/" + f"{{process}}.seen", "a") as file:
        print(json.dumps(turn.past), file=file)
"""


def unplayed(turn):
    """A strategy that reads the past: it prefers a candidate that has not been an answer yet."""
    return next((word for word in turn.candidates if word not in turn.past), turn.candidates[0])


def run(*entrants, days=20, **options):
    """Play the last days of days.json, on the short list."""
    return arena.run(*entrants, answers=WORDS, puzzles="days.json", days=days, **options)


def play_directly(strategy, secret, past):
    """The guesses of one game, played by calling the strategy with no tournament around it."""
    turn = arena.start(answers=WORDS, past=past)
    while not turn.solved and turn.guesses_left:
        guess = strategy(turn)
        turn = turn.after(guess, arena.compare(secret, guess))
    return tuple(guess for guess, _ in turn.history)


def test_the_past_is_part_of_a_turns_value():
    turn = arena.start(past=["CRANE", "moist"])
    assert turn.after("slate", "BBBBB").only(["mummy"]).past == ("crane", "moist")
    assert turn == arena.start(past=("crane", "moist"))
    assert turn != arena.start(past=["CRANE", "toast"])
    assert arena.start().past == ()


def test_a_past_that_is_one_string_is_refused():
    with pytest.raises(arena.ArenaError, match="list of words"):
        arena.start(past="crane")


def test_a_strategy_sees_exactly_the_answers_of_the_earlier_days(history):
    del history["2030-01-15"]  # a gap
    Path("days.json").write_text(json.dumps(dict(reversed(history.items()))))
    answers = tuple(history.values())
    seen = []

    def spy(turn):
        seen.append(turn.past)
        return unplayed(turn)

    games = run(spy, days="2030-01-10..2030-01-28").games("spy")
    assert list(dict.fromkeys(seen)) == [answers[:count] for count in range(9, 27)]
    assert seen == sorted(seen, key=len)
    assert games == {
        day: play_directly(unplayed, history[day], answers[:count])
        for count, day in list(enumerate(history))[9:27]
    }


@pytest.mark.xdist_group("cluster")
@pytest.mark.parametrize("on_cluster", [False, True])
def test_no_process_goes_back_to_an_earlier_day(history, plugin, tmp_path, request, on_cluster):
    top = NAME_PROCESS + NOTE_PAST.format(folder=tmp_path)
    move = "note(turn) or turn.rng.choice(turn.candidates)"
    crash = "if len(turn.past) == 20: os._exit(1)"
    function = plugin("function", f"{crash}\nreturn {move}", top)
    generator = plugin("generator", f"{crash}\nwhile True: turn = yield {move}", top)
    where = {"scheduler": request.getfixturevalue("scheduler")} if on_cluster else {"jobs": 3}
    result = run(function, generator, rounds=2, forfeit=True, **where)
    for row in result.rows:
        assert row["rounds"] == 2
        assert list(result.forfeits(row["strategy"], 2)) == ["2030-01-21"]

    pasts_by_process = []
    for path in Path().glob("*.seen"):
        pasts_by_process.append([json.loads(line) for line in path.read_text().splitlines()])
    for seen in pasts_by_process:
        assert seen == sorted(seen, key=len)

    answers = list(history.values())
    assert {tuple(past) for seen in pasts_by_process for past in seen} == {
        tuple(answers[:count]) for count in range(10, 30) if count != 20
    }


def test_a_strategy_that_never_reads_the_past_is_asked_once_for_all_days(history):
    def counting(turn):
        turn.note(asked=1)
        return first_candidate(turn)

    on_days = run(counting, days=30)
    on_words = arena.run(counting, answers=WORDS, secrets=history.values())
    assert on_days.rows[0]["notes"] == on_words.rows[0]["notes"]
    assert on_days.games("counting") == {
        day: on_words.games("counting")[word] for day, word in history.items()
    }


def test_a_cached_strategy_that_reads_the_past_only_after_its_opener_plays_each_day_rightly(
    history,
):
    @cache
    def late(turn):
        return unplayed(turn) if turn.history else WORDS[0]

    answers = list(history.values())
    expected = {
        day: play_directly(late.__wrapped__, history[day], answers[:n])
        for n, day in enumerate(history)
    }
    for _ in range(2):  # the second time, the cache answers and nothing reads the past
        assert run(late, days=30).games("late") == expected


@pytest.mark.parametrize(
    ("days", "first", "count"),
    [
        (3, 28, 3),
        ("3", 28, 3),
        (99, 1, 30),
        ("2030-01-29..", 29, 2),
        ("..2030-01-02", 1, 2),
        ("2030-01-05", 5, 1),
        ((date(2030, 1, 3), "2030-01-06"), 3, 4),
    ],
)
def test_days_are_a_count_or_dates(history, days, first, count):
    games = arena.run("frequency", answers=WORDS, puzzles=history, days=days).games("frequency")
    assert list(games) == list(history)[first - 1 :][:count]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--days 0", "1 or more"),
        ("--days year", "takes a number, or dates"),
        ("--days 01/02/2030..03/04/2030", "year first"),
        ("--days 2030-01-09..2030-01-02", "ends before it begins"),
        ("--days 2031-01-01..2031-02-01", "from 2030-01-01 to 2030-01-30"),
        ("--days 5 --sample 3", "Give one"),
        ("--days 5 --answers two.txt", "The answer of 2030-01-26"),
        ("--days 5 --save days.json", "which this run reads"),
        ("", "needs the days to play"),
    ],
)
def test_bad_days_get_a_message(cli, history, options, cause):
    Path("two.txt").write_text("aaaaa\nbbbbb")
    outcome = cli("run", "frequency", "-j0", "--puzzles", "days.json", *options.split())
    assert outcome.code == 2
    assert cause in outcome.err


def test_a_board_of_days_is_stored_verified_merged_and_reproduced(cli, history, small):
    days = [*small, "--puzzles", "days.json", "--days", 20, "-j0", "--format", "json"]
    first = cli("run", "likely", "random", "--rounds", 2, *days, "--save", "a.json")
    cli("run", "frequency", *days, "--save", "b.json")

    [verified] = cli("verify", "a.json", "--format", "json").json["results"]
    assert verified["games"] == 60
    assert verified["unchecked"] == ["likely", "random"]

    merged = arena.load("a.json", "b.json")
    assert len(merged.rows) == 3
    for row in merged.rows:
        assert row["games"] == 20
        assert row["consistent"] is None
        assert row["sample_ci95"] > 0
    assert list(merged.games("likely")) == list(history)[10:]

    header, *_, last_line = merged.export("likely", "csv").splitlines()
    assert header == "round,secret,solved,guesses,date"
    assert last_line.endswith(",2030-01-30")

    command = first.json["commands"][0]
    assert "--days 2030-01-11..2030-01-30" in command
    again = cli(*command.split()[1:], "-j0", "--format", "json")
    assert again.rows["likely"]["total"] == first.rows["likely"]["total"]


@pytest.mark.parametrize(
    ("other", "difference"),
    [
        ({"days": 19}, "days"),
        ({"days": None, "puzzles": None}, "days"),
        ({"puzzles": "short.json"}, "earlier answers"),
    ],
)
def test_other_days_or_another_past_do_not_merge(history, other, difference):
    Path("short.json").write_text(json.dumps(dict(list(history.items())[1:])))
    run("frequency").save("a.json")
    options = {"days": 20, "puzzles": "days.json"} | other
    arena.run("frequency", answers=WORDS, **options).save("b.json")
    with pytest.raises(arena.ArenaError, match=rf"different rules: {difference} \("):
        arena.load("a.json", "b.json")


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda days, games: games.reverse(), "is not against its answer"),
        (lambda days, games: games.__setitem__(0, None), "2030-01-11 has no game"),
        (lambda days, games: games.pop(), "a place for each day"),
        (lambda days, games: days["dates"].reverse(), "out of order"),
        (lambda days, games: days["answers"].__setitem__(0, "xxxxx"), "answers of its days"),
    ],
)
def test_a_result_whose_days_were_edited_is_refused(history, edit, cause):
    run("frequency").save("a.json")
    stored = json.loads(Path("a.json").read_text())
    edit(stored["rules"]["days"], stored["entrants"][0]["rounds"][0]["games"])
    Path("a.json").write_text(json.dumps(stored))
    with pytest.raises(arena.ArenaError, match=cause):
        arena.load("a.json")


def test_a_stored_board_of_days_still_opens():
    result = arena.load(ROOT / "tests" / "fixtures" / "result-v2-days.json")
    assert result.games("frequency") == {
        "2030-01-02": ("crane", "toast"),
        "2030-01-04": ("crane", "crate"),
        "2030-01-05": ("crane", "toast"),
    }


def test_versus_pairs_the_days(history):
    versus = arena.versus(unplayed, first_candidate, answers=WORDS, puzzles=history, days=30)
    assert versus["wins"] + versus["ties"] + versus["losses"] == 30
    assert versus["consistent"] == [None, None]
    assert versus["sample_ci95"] > 0
    for game in versus["words"]:
        assert game["secret"] == history[game["date"]]


def test_explain_plays_a_date_as_the_tournament_did(history, plugin):
    entrant = plugin(
        "mine", "while True: turn = yield turn.rng.choice(turn.candidates + turn.past)"
    )
    game = arena.explain(entrant, date="2030-01-27", answers=WORDS, puzzles=history)
    assert game["date"] == "2030-01-27"
    assert game["secret"] == history["2030-01-27"]
    played = run(entrant).games("mine")["2030-01-27"]
    assert tuple(move["guess"] for move in game["moves"]) == played
    with pytest.raises(arena.ArenaError, match="Name one game"):
        arena.explain(entrant, WORDS[0], date="2030-01-27", puzzles=history)


def test_a_failure_names_its_day_and_the_command_that_shows_it(cli, history, small, plugin):
    entrant = plugin("mine", "return turn.candidates[0 // (len(turn.past) - 22)]")
    outcome = cli(
        "run", entrant, *small, "--puzzles", "days.json", "--days", 20, "--format", "json"
    )
    error = outcome.rows["mine"]["error"]
    assert "failed on 2030-01-23, on the first guess" in error
    suggested_command = re.search("arena (explain.*)", error)[1]
    assert "ZeroDivisionError" in cli(*suggested_command.split()).err


def test_ten_forfeited_days_end_an_entrant_at_once(history):
    asked = []

    def broken(turn):
        asked.append(turn.past)
        raise RuntimeError

    [row] = run(broken, forfeit=True).rows
    assert "forfeited its first 10 games" in row["error"]
    assert len(asked) == 10


def test_check_tries_a_strategy_that_reads_the_past_on_days_that_have_a_past(cli, plugin, small):
    entrant = plugin("mine", "return [*turn.candidates[:1], *turn.past[:1]][-1]")
    findings = cli("check", entrant, *small, "-j0", "--format", "json").json["findings"]
    assert [finding["trial"] for finding in findings if finding["fault"]] == ["with a past"]


def test_an_interrupted_run_keeps_its_other_entrants_as_unfinished(cli, history, small, plugin):
    entrant = plugin("zz", "raise KeyboardInterrupt")
    days = ["--puzzles", "days.json", "--days", 20]
    cli("run", "frequency", entrant, *small, *days, "-j0", "--save", "a.json")
    assert [row["status"] for row in arena.load("a.json").rows] == ["ok", "unfinished"]


def test_exported_games_play_the_same_days_again(history):
    result = run("entropy", "random", days=30, rounds=2)
    assert {row["chance"] for row in result.rows} == {"none", "seeded"}
    for form in ("games", "tree"):
        Path("theirs.txt").write_text(result.export("entropy", form))
        assert run("theirs.txt", days=30).games("theirs") == result.games("entropy")


def test_a_blank_answer_in_a_mapping_is_a_gap(history):
    blanks = {"2030-01-28": None, "2030-01-29": "", "2030-01-30": float("nan")}
    result = arena.run("frequency", answers=WORDS, puzzles=history | blanks, days=1)
    assert list(result.games("frequency")) == ["2030-01-27"]

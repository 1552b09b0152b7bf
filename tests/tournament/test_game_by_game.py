"""Strategies that yield, and the faults that cost a game and not a row."""

import functools
import json
import os
import random
import signal
import subprocess
from pathlib import Path

import pytest
from support import (
    ARENA,
    WORDS,
    first_candidate,
    games,
    lone_words,
    needs_alarm,
    needs_signals,
    wait_for,
)

import arena

FIRST = "while True: turn = yield turn.candidates[0]"


def yielding(turn, *, place=0):
    while True:
        turn = yield turn.candidates[place]


def play(entrant, **options):
    """Run one entrant on the short list, under the name "it"."""
    return arena.run({"it": entrant}, **{"answers": WORDS} | options)


def faults_on(raising, hanging, crashing, illegal):
    """Code that sets `word`, and fails in each way when one of these words is the last left."""
    return f"""
    word = turn.candidates[0]
    if len(turn.candidates) == 1:
        if word in {raising}: raise KeyError(word)
        if word == {hanging!r}: time.sleep(600)
        if word == {crashing!r}: os._exit(3)
        if word == {illegal!r}: word = "xyzzy"
    """


@pytest.mark.parametrize("jobs", [0, 2])
def test_a_generator_plays_the_games_of_its_function_and_they_verify(plugin, jobs):
    top = 'frequency = arena.strategy("frequency")'
    entrant = plugin("mine", "while True: turn = yield frequency(turn).upper()", top)
    arena.run(entrant, "frequency", answers=WORDS, jobs=jobs).save("r.json")
    result = arena.load("r.json")
    assert result.games("mine") == result.games("frequency")
    figures = [(row["consistent"], row["chance"], row["sample_ci95"]) for row in result.rows]
    assert figures == [(True, "none", None)] * 2


class Solver:
    def __call__(self, turn):
        yield from yielding(turn)


@pytest.mark.parametrize(
    "strategy",
    [
        Solver(),
        Solver().__call__,
        functools.partial(yielding, place=0),
        functools.wraps(yielding)(lambda turn: yielding(turn)),
        functools.wraps(yielding)(lambda turn: next(yielding(turn))),
    ],
    ids=["an object", "a method", "a partial", "decorated", "decorated into a function"],
)
def test_any_callable_that_wraps_a_generator_function_plays_as_one(strategy):
    assert games(play(strategy)) == games(play(first_candidate))


def test_a_function_that_returns_a_generator_is_told_what_to_write():
    assert "Write `yield from`" in play(lambda turn: yielding(turn)).rows[0]["error"]


def test_a_generator_sees_every_move_but_the_last_with_its_opener_and_is_then_closed(plugin):
    body = """
        seen = []
        try:
            while True:
                seen.append([guess for guess, _ in turn.history])
                turn = yield turn.candidates[0]
        finally:
            turn.note(seen=seen, closed=1)
    """
    result = play(f"{plugin('mine', body)}:opener={WORDS[7]}", transcript="t.jsonl")
    assert result.rows[0]["notes"] == {"closed": len(WORDS)}
    for game in map(json.loads, Path("t.jsonl").read_text().splitlines()):
        played = [move["guess"] for move in game["moves"]]
        assert played == list(result.games("it")[game["secret"]])
        assert played[0] == WORDS[7]
        assert game["moves"][-1]["notes"]["seen"] == [played[:n] for n in range(len(played))]


@pytest.mark.parametrize(
    "where",
    [
        {"jobs": 2, "timeout": 1},
        {"jobs": 1, "move_timeout": 1},
        pytest.param({"scheduler": True, "timeout": 1}, marks=pytest.mark.xdist_group("cluster")),
    ],
)
@pytest.mark.parametrize("yields", [True, False])
def test_a_fault_loses_exactly_its_own_games(plugin, request, where, yields):
    *raising, hanging, crashing, illegal = lone_words()[:6]
    body = faults_on(raising, hanging, crashing, illegal)
    body = f"while True:{body}turn = yield word" if yields else f"{body}return word"
    if "scheduler" in where:
        where = where | {"scheduler": request.getfixturevalue("scheduler")}
    play(plugin("mine", body, "import os, time"), forfeit=not yields, **where).save("r.json")

    result = arena.load("r.json")
    faultless_games = play(first_candidate).games("it")
    causes = result.forfeits("it")
    assert sorted(causes) == sorted([*raising, hanging, crashing, illegal])
    assert "KeyError" in causes[raising[0]]
    assert "timed out after 1 s" in causes[hanging]
    assert "exited with code 3" in causes[crashing]
    assert "not an allowed guess" in causes[illegal]
    expected_games = faultless_games | {secret: faultless_games[secret][:-1] for secret in causes}
    assert result.games("it") == expected_games
    [row] = result.rows
    assert row["lost"] == 6
    assert row["forfeits"] == 6
    assert row["refused"] == 1
    assert row["consistent"] is True
    scores = [7 if secret in causes else len(game) for secret, game in faultless_games.items()]
    assert row["total"] == sum(scores)


def test_a_crash_on_being_asked_again_costs_no_game_that_was_played(plugin):
    body = "if turn in seen: os._exit(1)\nseen.add(turn)\nreturn turn.candidates[0]"
    result = play(plugin("mine", body, "import os\nseen = set()"), forfeit=True, jobs=1, rounds=1)
    assert games(result) == games(play(first_candidate))
    assert result.rows[0]["chance"] == "unseeded"


@needs_alarm
def test_a_hang_without_workers_loses_only_its_game(plugin):
    word = lone_words()[0]
    body = f"while True:{faults_on([], word, '', '')}turn = yield word"
    result = play(plugin("mine", body, "import time"), move_timeout=0.3, timeout=0)
    assert list(result.forfeits("it")) == [word]
    assert "raise move_timeout=" in result.forfeits("it")[word]


def test_a_crash_in_closing_changes_no_game(plugin):
    body = f"try:\n    {FIRST}\nfinally:\n    os._exit(1)"
    few = {"secrets": WORDS[:3]}
    result = play(plugin("mine", body, "import os"), jobs=1, **few)
    assert games(result) == games(play(first_candidate, **few))


def test_without_forfeit_a_function_fails_and_the_option_is_suggested(cli, plugin, small):
    entrant = plugin("mine", faults_on(lone_words()[:1], "", "", "") + "return word")
    assert "add --forfeit.\nSee that game" in cli("run", entrant, *small, "-j1").out
    outcome = cli("run", entrant, *small, "-j0", "--forfeit")
    assert outcome.code == 0
    for text in ("forfeits", "KeyError", "All played with --forfeit"):
        assert text in outcome.out


def test_a_slow_move_fails_a_function(plugin):
    [row] = play(plugin("mine", "time.sleep(9)", "import time"), move_timeout=0.05).rows
    assert "timed out after 0.05 s on a move" in row["error"]


@pytest.mark.parametrize(("retries", "forfeits", "refused"), [(0, 1, 1), (1, 1, 2), (2, 0, 4)])
def test_an_illegal_guess_gets_the_allowed_retries_at_each_move(retries, forfeits, refused):
    told = []

    def stubborn(turn):
        while True:
            turn = yield ["xyzzy", "no", turn.candidates[0]][len(turn.refused)]
            told.append(turn.refused)

    [row] = play(stubborn, answers=["bat", "cat"], secrets=["cat"], retries=retries).rows
    assert row["status"] == "ok"
    assert row["forfeits"] == forfeits
    assert row["refused"] == refused
    if retries:
        assert told[0] == (("xyzzy", '"xyzzy" is not an allowed guess.'),)
    else:
        assert told == []


@pytest.mark.parametrize("body", ["yield 1 / 0", "yield None", "return\nyield", "yield sys.exit()"])
def test_ten_forfeits_from_the_start_fail_the_entrant(plugin, body):
    [row] = play(plugin("mine", body, "import sys"), transcript="t.jsonl").rows
    assert row["status"] == "failed"
    assert "forfeited its first 10 games" in row["error"]
    assert len(Path("t.jsonl").read_text().splitlines()) < 20


@pytest.mark.parametrize("yields", [True, False])
def test_unavailable_stops_an_entrant_with_its_games_kept(cli, plugin, small, yields):
    body = f"if turn.candidates == ({lone_words()[9]!r},): raise arena.Unavailable('It is down.')"
    if yields:
        body = f"while True:\n    {body}\n    turn = yield turn.candidates[0]"
    else:
        body = f"{body}\nreturn turn.candidates[0]"
    entrants = [plugin("mine", body), "frequency"]
    outcome = cli("run", *entrants, *small, "-j0", "--forfeit", "--save", "r.json")
    assert outcome.code == 1
    assert "unfinished" in outcome.out
    result = arena.load("r.json")
    row = result.rows[1]
    kept = result.games("mine")
    assert row["status"] == "unfinished"
    assert row["rank"] is None
    assert row["mean"] is None
    assert row["forfeits"] == 0
    assert row["error"] == f"mine stopped after {len(kept)} of {len(WORDS)} games: It is down."
    assert kept
    assert kept.items() < play(first_candidate).games("it").items()


@needs_signals
def test_an_interrupted_generator_keeps_its_games(plugin, small):
    entrant = plugin("mine", f"time.sleep(0.2)\n{FIRST}", "import time")
    command = [*ARENA, "run", entrant, *small, "-j1", "--save", "r.json", "--transcript", "t.jsonl"]
    with subprocess.Popen(command) as process:
        wait_for(lambda: Path("t.jsonl").exists() and Path("t.jsonl").read_text())
        os.kill(process.pid, signal.SIGTERM)
    [row] = arena.load("r.json").rows
    assert row["status"] == "unfinished"
    assert row["games"] > 0


def test_games_are_shuffled_and_their_chance_does_not_depend_on_the_workers(plugin):
    entrant = plugin("mine", "while True: turn = yield turn.rng.choice(turn.candidates)")
    result = play(entrant, transcript="t.jsonl", rounds=1)
    order = [json.loads(line)["secret"] for line in Path("t.jsonl").read_text().splitlines()]
    assert order != sorted(order)
    assert sorted(order) == list(WORDS)
    [row] = result.rows
    assert row["rounds"] == 1
    assert row["chance"] == "seeded"
    assert row["consistent"]
    one, two = games(play(entrant, jobs=2, rounds=2))["it"]
    assert result.games("it") == one
    assert one != two
    for secret in WORDS[:3]:
        moves = arena.explain(entrant, secret, answers=WORDS)["moves"]
        assert tuple(move["guess"] for move in moves) == one[secret]


@pytest.mark.parametrize("uses_chance", [False, True])
def test_a_cache_keyed_by_turn_serves_all_games(uses_chance):
    def choose(turn):
        return turn.rng.choice(turn.candidates) if uses_chance else turn.candidates[0]

    def through(function, turn):
        while True:
            turn = yield function(turn)

    cached = functools.cache(choose)
    with_cache = play(functools.partial(through, cached))
    without_cache = play(functools.partial(through, choose))
    assert games(with_cache) == games(without_cache)
    assert cached.cache_info().hits


def test_unseeded_chance_is_seen_in_the_games():
    source = random.Random(0)

    def drifting(turn):
        while True:
            turn = yield source.choice(turn.candidates)

    [row] = play(drifting).rows
    assert row["chance"] == "unseeded"
    assert row["consistent"] is False


def test_a_generator_called_as_a_function_is_replayed_through_the_history(plugin):
    body = """
        rows = []
        while True:
            turn = yield f"{len(rows)}: {rows}"
            rows.append(turn.history[-1][0])
    """
    function = arena.strategy(plugin("mine", body))
    turn = arena.start()
    assert function(turn.after("crane", "BBBBB").after("moist", "BBBBB")) == "2: ['crane', 'moist']"
    assert function(turn) == "0: []"


def test_check_versus_and_openers_take_a_generator(cli, plugin, small):
    generator = plugin("mine", FIRST)
    function = plugin("plain")
    assert arena.check(generator, answers=WORDS) is None
    assert arena.versus(generator, function, answers=WORDS)["ties"] == len(WORDS)
    openers = [arena.openers(each, only=WORDS[:3], answers=WORDS) for each in (generator, function)]
    assert openers[0] == openers[1]
    faulty = plugin("faulty", f"while True:{faults_on(lone_words(), '', '', '')}turn = yield word")
    outcome = cli("check", faulty, *small, "-j0")
    assert outcome.code == 1
    assert "It forfeits" in outcome.out


def test_a_transcript_has_a_line_for_each_game_of_a_function_too():
    def counting(turn):
        turn.note(asked=1, left=len(turn.candidates), flag=True, odd=float("nan"))
        return turn.candidates[0]

    result = play(counting, answers=["bat", "cat", "hat"], transcript="t.jsonl")
    assert result.rows[0]["notes"] == {"asked": 3, "left": 6}
    lines = [json.loads(line) for line in Path("t.jsonl").read_text().splitlines()]
    assert [(line["strategy"], line["secret"], len(line["moves"])) for line in lines] == [
        ("it", "bat", 1),
        ("it", "cat", 2),
        ("it", "hat", 3),
    ]
    assert lines[1]["moves"][0] | {"seconds": 0} == {
        "reply": "bat",
        "guess": "bat",
        "refused": None,
        "feedback": "BGG",
        "seconds": 0,
        "notes": {"asked": 1, "left": 3, "flag": True, "odd": "nan"},
    }


@pytest.mark.parametrize("name", ["words.txt", "mine.py", "r.json", "new.json"])
def test_a_transcript_replaces_nothing_else(cli, plugin, small, name):
    play(plugin("mine")).save("r.json")
    before = {path: path.read_bytes() for path in Path().glob("*.*")}
    outcome = cli("run", "mine.py", *small, "-j0", "--save", "new.json", "--transcript", name)
    assert outcome.code == 2
    assert "--transcript" in outcome.err
    assert before == {path: path.read_bytes() for path in Path().glob("*.*")}


@pytest.mark.parametrize("options", [{"retries": -1}, {"retries": "2"}, {"move_timeout": -1}])
def test_a_bad_limit_is_refused_by_its_name(options):
    with pytest.raises(arena.ArenaError, match=f"{next(iter(options))}= must be"):
        play(yielding, **options)

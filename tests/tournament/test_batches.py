"""A strategy with the trait `batch` plays the games of its twin that takes one turn."""

import json
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import MODES, WORDS, first_candidate, games, made_up_days, needs_alarm, word_lists

import arena

TWINS = """
import random

import arena


def one_turn(turn, *, salt=0, faults=0.0, is_random=False):
    rng = random.Random(f"{salt} {turn.history} {turn.past[-1:] if salt % 2 else ''}")
    turn.note(depth=len(turn.history))
    if turn.history and rng.random() < faults:
        if rng.random() < 0.5:
            raise ValueError(f"no move among {len(turn.candidates)}")
        return rng.choice(["no word", None])
    return (turn.rng if is_random else rng).choice(turn.candidates + turn.legal[:1])


@arena.traits(batch=True)
def batched(turns, *, salt=0, faults=0.0, is_random=False):
    return [one_turn(turn, salt=salt, faults=faults, is_random=is_random) for turn in turns]


@arena.hookimpl
def arena_strategies():
    return {"one_turn": one_turn, "batched": batched}
"""


@st.composite
def contests(draw):
    """The options of a run, and those of the twins that play in it."""
    words = draw(word_lists(lengths=(3, 4, 5), most=40))
    run = {"answers": words, "forfeit": draw(st.booleans()), "rounds": 2}
    run |= draw(st.sampled_from(MODES))
    days = made_up_days(draw(st.lists(st.sampled_from(words), min_size=1, max_size=12)))
    sample = draw(st.integers(1, len(words)))
    run |= draw(st.sampled_from([{}, {"sample": sample}, {"puzzles": days, "days": len(days)}]))

    twins = {
        "salt": draw(st.integers(0, 9)),
        "faults": draw(st.sampled_from([0.3, 0.1, 0])) if run["forfeit"] else 0,
        "is_random": draw(st.booleans()),
    }
    if draw(st.booleans()):
        twins["opener"] = draw(st.lists(st.sampled_from(words), min_size=1, max_size=2))
    return run, twins


def assert_twins_play_alike(contest, sandbox=None, **where):
    run, twins = contest
    Path("twins.py").write_text(TWINS)
    entrants = {
        name: arena.strategy(f"twins.py::{name}", **twins) for name in ("one_turn", "batched")
    }
    result = arena.run(entrants, sandbox=sandbox, **run, **where)

    rows = {row["strategy"]: row for row in result.rows}
    assert rows["batched"]["sandboxed"] == bool(sandbox)
    for key in ("status", "chance", "rounds", "forfeits"):
        assert rows["batched"][key] == rows["one_turn"][key]
    if not twins["faults"]:
        assert rows["batched"]["status"] == "ok"
        assert rows["batched"]["notes"] == rows["one_turn"]["notes"]
    if rows["batched"]["status"] == "ok":
        assert games(result)["batched"] == games(result)["one_turn"]
        assert result.forfeits("batched") == result.forfeits("one_turn")


@given(contests())
def test_a_batch_strategy_plays_its_twins_games(contest):
    assert_twins_play_alike(contest)


@pytest.mark.skipif(sys.platform != "linux", reason="entries are confined only on Linux")
@settings(max_examples=8)
@given(contests())
def test_a_confined_batch_strategy_plays_its_twins_games(contest):
    assert_twins_play_alike(contest, sandbox=True, jobs=2)


@pytest.mark.xdist_group("cluster")
@settings(max_examples=8)
@given(contest=contests())
def test_a_batch_strategy_plays_its_twins_games_on_a_cluster(scheduler, contest):
    assert_twins_play_alike(contest, scheduler=scheduler)


def batched(strategy, sizes=None):
    """A batch strategy that calls a one-turn strategy, and lists the size of each call."""

    @arena.traits(batch=True)
    def in_batches(turns):
        if sizes is not None:
            sizes.append(len(turns))
        return np.array([strategy(turn) for turn in turns])

    return in_batches


def test_a_round_takes_few_calls_even_with_illegal_guesses():
    def slips(turn):
        return "xyzzy" if turn.candidates[0].endswith("y") else turn.candidates[0]

    sizes = []
    [row] = arena.run(batched(slips, sizes), forfeit=True).rows
    assert row["forfeits"] > 100
    assert max(sizes) == 256
    assert len(sizes) < 25


def test_real_days_are_asked_one_turn_at_a_time(history):
    sizes = []
    arena.run(batched(first_candidate, sizes), answers=WORDS, puzzles=history, days=30)
    *days, _test_for_hidden_state = sizes
    assert set(days) == {1}


def test_a_batch_strategy_works_in_every_function():
    policy = batched(first_candidate)
    rules = {"answers": WORDS}
    assert arena.check(policy, **rules) is None
    assert arena.versus(policy, first_candidate, **rules)["ties"] == len(WORDS)
    assert arena.strategy(policy)(arena.start(**rules)) == WORDS[0]
    for function, arguments, key in [
        (arena.explain, [WORDS[9]], "moves"),
        (arena.review, [], "positions"),
        (arena.openers, [], "openers"),
    ]:
        expected = function(first_candidate, *arguments, **rules)[key]
        assert function(policy, *arguments, **rules)[key] == expected


def test_the_trait_may_stand_above_an_objects_call_method():
    class Network:
        @arena.traits(batch=True)
        def __call__(self, turns):
            return [turn.candidates[0] for turn in turns]

    played = games(arena.run(Network(), first_candidate, answers=WORDS))
    assert played["Network"] == played["first_candidate"]


def test_a_wrapper_that_narrows_a_loaded_batch_strategy_takes_one_turn():
    loaded = arena.strategy(batched(lambda turn: turn.legal[-1]))
    [row] = arena.run(lambda turn: loaded(turn.only(turn.candidates)), answers=WORDS).rows
    assert row["opener"] == WORDS[-1]


def test_each_turns_notes_reach_its_own_move_of_the_transcript():
    def noting(turn):
        turn.note(first=turn.candidates[0])
        return turn.candidates[0]

    arena.run(batched(noting), answers=WORDS, transcript="t.jsonl")
    lines = Path("t.jsonl").read_text().splitlines()
    moves = [move for line in lines for move in json.loads(line)["moves"]]
    assert [move["notes"]["first"] for move in moves] == [move["guess"] for move in moves]


@pytest.mark.parametrize("jobs", [pytest.param(0, marks=needs_alarm), 1])
def test_a_turn_that_hangs_forfeits_only_its_own_games(jobs):
    reference = arena.run(first_candidate, answers=WORDS).games("first_candidate")
    unlucky = max(reference, key=lambda secret: len(reference[secret]))

    def hangs(turn):
        if turn.candidates[0] == unlucky:
            time.sleep(600)
        return turn.candidates[0]

    result = arena.run(batched(hangs), answers=WORDS, forfeit=True, move_timeout=2, jobs=jobs)
    assert list(result.forfeits("in_batches")) == [unlucky]


def test_a_failure_names_the_position_that_caused_it():
    def fails(turn):
        if turn.candidates == (WORDS[-1],):
            raise ValueError("this one")
        return turn.candidates[0]

    rows = arena.run({"batch": batched(fails), "alone": fails}, answers=WORDS).rows
    errors = {row["error"].splitlines()[0].removeprefix(row["strategy"]) for row in rows}
    assert len(errors) == 1
    assert "this one" in errors.pop()


def test_a_strategy_that_fails_only_on_several_turns_is_played_slowly_with_a_warning(caplog):
    @arena.traits(batch=True)
    def single(turns):
        [turn] = turns
        return [turn.candidates[0]]

    played = games(arena.run(single, first_candidate, answers=WORDS))
    assert played["single"] == played["first_candidate"]
    assert caplog.text.count("single failed on a batch, but on none of its turns alone") == 1


def test_a_guess_that_depends_on_the_rest_of_its_batch_is_found_and_named(caplog):
    @arena.traits(batch=True)
    def by_place(turns):
        return [turn.candidates[len(turns) % len(turn.candidates)] for turn in turns]

    assert arena.run(by_place, answers=WORDS, rounds=1).rows[0]["chance"] == "unseeded"
    assert "Each guess must depend on its own turn alone" in caplog.text


def yielding(turns):
    yield turns[0].candidates[0]


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda turns: turns[0].candidates[0], "return a list with a guess for each turn"),
        (lambda turns: None, "it returned None"),
        (lambda turns: [], "it returned 0 guesses for 1 turn"),
        (lambda turns: [0 for _ in turns], "it returned 0, which is not a word"),
        (yielding, "it has batch=True, but it yields"),
    ],
)
def test_a_batch_strategy_that_returns_the_wrong_thing_is_told_so(function, message):
    [row] = arena.run(arena.traits(batch=True)(function), answers=WORDS).rows
    assert row["status"] == "failed"
    assert message in row["error"]


@pytest.mark.parametrize(
    "function",
    [
        lambda turns: [turn.candidates[0] for turn in turns],
        lambda turns: [turns[0].candidates[0]],
        lambda turns: [WORDS[0]] * len(turns),
    ],
    ids=["loop", "index", "len"],
)
def test_a_strategy_that_forgets_the_trait_is_told_to_add_it(function):
    [row] = arena.run(function, answers=WORDS).rows
    assert "@arena.traits(batch=True)" in row["error"]

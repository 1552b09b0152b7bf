"""No game is paid for twice, and no run costs more than it may."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from model_server import ModelServer, completion, error
from support import WORDS, games, without_times

import arena
from arena.challenges.challenge import sample_words
from arena.lists import shipped


@pytest.fixture
def server():
    """A model's server on loopback. m.toml enters it at a cent a call, and free.toml unpriced."""
    with ModelServer(WORDS) as running:
        lines = f'strategy = "model"\nname = "tiny"\nurl = "{running.url}"\n'
        Path("free.toml").write_text(lines)
        Path("m.toml").write_text(f"{lines}price = [1000, 0]")
        yield running


def games_begun(server):
    """How many games the server has been asked to play."""
    return sum(len(request["messages"]) == 1 for request in server.requests)


def resume(*entrants, **options):
    """A run on the short list that reuses r.json, and is saved there."""
    return arena.run(*entrants, answers=WORDS, save="r.json", reuse="r.json", **options)


@given(st.integers(1, 2309), st.integers(1, 2309), st.integers())
def test_a_larger_sample_holds_every_smaller_one(size, other_size, seed):
    smaller, larger = (
        sample_words(shipped.answers("nyt"), each, seed) for each in sorted([size, other_size])
    )
    assert len(smaller) == min(size, other_size)
    assert set(smaller) <= set(larger)


@pytest.mark.parametrize("size", [50, len(WORDS)])
def test_a_sample_that_grows_plays_only_the_new_games_and_gives_a_fresh_runs_board(server, size):
    entrants = ["m.toml", "entropy", "random"]
    resume(*entrants, sample=40)
    server.requests.clear()
    grown = resume(*entrants, sample=size)
    assert games_begun(server) == size - 40
    assert not Path("results/runs/replaced").exists()

    fresh = arena.run(*entrants, answers=WORDS, sample=size)
    assert games(grown) == games(fresh)
    assert without_times(arena.load("r.json").rows) == without_times(fresh.rows)


@pytest.mark.parametrize("change", [{"sample": 5}, {"seed": 1}, {"hard": True}])
def test_a_result_with_secrets_or_rules_that_do_not_carry_over_is_not_written_over(server, change):
    resume("m.toml", sample=10)
    server.requests.clear()
    with pytest.raises(arena.ArenaError, match="other rules"):
        resume("m.toml", **{"sample": 12} | change)
    assert server.requests == []


def test_a_smaller_sample_gives_back_the_board_of_a_run_that_grew_and_was_stopped(server):
    before = resume("m.toml", "entropy", sample=20)
    assert resume("m.toml", "entropy", sample=40, spend=0.1).rows[1]["status"] == "unfinished"
    server.requests.clear()
    after = arena.run("m.toml", "entropy", answers=WORDS, sample=20, reuse="r.json")
    assert server.requests == []
    assert games(after) == games(before)
    assert after.rows[1]["cost"] == pytest.approx(before.rows[1]["cost"], rel=0.1)


@pytest.mark.parametrize("old_price", ["", "price = [7, 7]"])
def test_stored_games_are_priced_again_when_the_price_changes(server, old_price):
    Path("it.toml").write_text(Path("free.toml").read_text() + old_price)
    resume("it.toml", sample=4)
    Path("it.toml").write_text(Path("m.toml").read_text())
    [row] = resume("it.toml", sample=5).rows
    assert games_begun(server) == 5
    assert row["cost"] == pytest.approx(len(server.requests) * 0.01 / 5)


def test_a_price_that_only_the_earlier_games_had_gives_no_cost_a_game(server):
    resume("m.toml", sample=4)
    Path("m.toml").write_text(Path("free.toml").read_text())
    result = resume("m.toml", sample=5)
    assert result.rows[0]["cost"] is None
    assert "The others cost $0." in result.render("html")


def test_versus_saves_the_games_that_were_paid_for(server, caplog):
    live = arena.versus("m.toml", "entropy", answers=WORDS, sample=9)
    [saved] = Path("results/runs").glob("*.json")
    assert str(saved) in caplog.text
    assert arena.versus("m", "entropy", result=saved) == live


@pytest.mark.parametrize("round_number", [1, 2])
def test_review_saves_the_games_that_were_paid_for(server, round_number):
    live = arena.review("m.toml", answers=WORDS, sample=9, round=round_number)
    [saved] = Path("results/runs").glob("*.json")
    assert arena.review("m", result=saved) == live | {"round": 1}

    server.requests.clear()
    arena.run("m.toml", answers=WORDS, sample=10, reuse=saved)
    assert games_begun(server) == 1


def test_a_run_goes_on_from_the_games_of_a_versus_whose_server_failed(server):
    server.script = lambda *_: error(500) if games_begun(server) > 4 else None
    with pytest.raises(arena.ArenaError, match="stopped after 4 of 9 games"):
        arena.versus("m.toml:attempts=1", "entropy", answers=WORDS, sample=9, jobs=1)

    server.script = lambda *_: None
    server.requests.clear()
    [saved] = Path("results/runs").glob("*.json")
    arena.run("m.toml", answers=WORDS, sample=9, reuse=saved)
    assert games_begun(server) == 5


def test_versus_saves_no_games_that_were_free():
    arena.versus("frequency", "entropy", answers=WORDS)
    assert not Path("results").exists()


def test_stored_rows_are_compared_and_ranked_without_a_call(server, cli):
    options = {"answers": WORDS, "sample": 9, "max_guesses": 3}
    live = arena.versus("m.toml", "entropy", rank="expected", **options)
    result = arena.run("m.toml", "entropy", save="r.json", **options)
    server.requests.clear()

    assert arena.versus("m.toml", "entropy", result=result, rank="expected") == live
    outcome = cli("versus", "m", "entropy", "--result", "r.json", "-j0")
    assert "a lost game counts as 4" in outcome.out
    outcome = cli("leaderboard", "r.json", "--rank", "expected", "--format", "json")
    expected = {row["strategy"]: row["expected"] for row in json.loads(outcome.out)["leaderboard"]}
    assert [expected["m"], expected["entropy"]] == live["expected"]
    assert server.requests == []


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (["m", "m.toml"], 2, "two different rows"),
        (["m", "minimax"], 2, "It has: entropy, m"),
        (["m", "entropy", "--hard"], 2, "not played with --hard"),
        (["m", "entropy"], 1, "m stopped after 1 of 9 games"),
    ],
)
def test_versus_refuses_rows_that_it_cannot_compare(server, cli, arguments, code, message):
    resume("m.toml", "entropy", sample=9, spend=0.001)
    outcome = cli("versus", *arguments, "--result", "r.json", "-j0")
    assert outcome.code == code
    assert message in " ".join(outcome.err.split())


@pytest.mark.parametrize("jobs", [0, 4])
def test_spend_is_passed_by_no_more_than_the_games_under_way_and_reuse_goes_on(server, jobs):
    options = {"sample": 30, "spend": 0.25, "jobs": jobs}
    result = resume("m.toml", "entropy", **options)
    assert [row["status"] for row in result.rows] == ["ok", "unfinished"]
    assert "its limit of $0.2500" in result.rows[1]["error"]
    lengths = sorted(map(len, result.games("m").values()), reverse=True)
    assert sum(lengths) == len(server.requests) >= 25
    assert sum(lengths[max(jobs, 1) :]) < 25

    for _ in range(5):
        result = resume("m.toml", "entropy", **options)
    assert games_begun(server) == 30
    assert games(result) == games(arena.run("m.toml", "entropy", answers=WORDS, sample=30))


def test_all_entrants_share_the_limit_and_one_that_never_began_has_a_row(server):
    Path("n.toml").write_text(Path("m.toml").read_text() + "\ntemperature = 1")
    resume("m.toml", "n.toml", sample=30, spend=0.001)
    assert [(row["status"], row["games"]) for row in arena.load("r.json").rows] == [
        ("unfinished", 1),
        ("unfinished", 0),
    ]


def test_a_limit_that_the_last_game_reaches_leaves_the_row_finished(server):
    assert resume("m.toml", sample=1, spend=0.001).rows[0]["status"] == "ok"


@pytest.mark.parametrize("entrant", ["free.toml", "m.toml"])
def test_a_model_whose_cost_is_unknown_stops_after_one_game(server, entrant):
    server.script = lambda _, messages: completion(server.best_reply(messages), usage=None)
    [row] = resume(entrant, sample=30, spend=5, jobs=4).rows
    assert row["status"] == "unfinished"
    assert "price" in row["error"]
    assert games_begun(server) == 1


def paid_function(asked):
    """A strategy that costs a dollar a move, and adds each history that it sees to `asked`."""

    @arena.traits(costs_money=True)
    def paid(turn):
        asked.append(turn.history)
        turn.note(cost_usd=1)
        return turn.candidates[0]

    return paid


def test_spend_holds_a_paid_function_too():
    asked = []
    paid = paid_function(asked)

    [row] = arena.run(paid, answers=WORDS, sample=50, spend=20).rows
    assert row["status"] == "unfinished"
    assert 20 <= len(asked) < 20 + 6
    assert len(set(asked)) == len(asked) == row["notes"]["cost_usd"]

    whole = arena.run(paid, answers=WORDS, sample=50, spend=1000)
    assert games(whole) == games(arena.run(paid, answers=WORDS, sample=50))


def test_a_paid_functions_cost_includes_the_moves_that_are_asked_again():
    asked = []
    paid = paid_function(asked)

    [row] = arena.run(paid, answers=WORDS, sample=20, jobs=0).rows
    assert len(set(asked)) < len(asked)
    assert row["notes"]["cost_usd"] == len(asked)


def test_the_command_that_carries_on_repeats_spend(server, cli, small):
    outcome = cli("run", "m.toml", *small, "--sample", "9", "--spend", "0.01", "-j0")
    assert outcome.code == 1
    assert "--spend 0.01 --reuse" in outcome.err

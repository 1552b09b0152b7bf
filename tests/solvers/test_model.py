"""The built-in `model`, against a server of our own."""

import json
import sys
from itertools import cycle
from pathlib import Path

import pytest
from model_server import NETWORK_FAULTS, ModelServer
from support import WORDS, first_candidate, games

import arena

KEY = "sk-test-0123456789abcdef"
SECRETS = WORDS[::12]


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with ModelServer(WORDS) as running:
        monkeypatch.setenv("OPENAI_BASE_URL", running.url)
        yield running


@pytest.fixture
def quick_retries(server, monkeypatch):
    """For games in this process."""
    arena.strategy("model")
    monkeypatch.setattr(sys.modules["_model_server"], "FIRST_DELAY", 0.001)


def play(server, more="", **options):
    entrant = f"model:name=tiny:8b:url={server.url}{more}"
    return arena.run({"it": entrant}, **{"answers": WORDS, "secrets": SECRETS} | options)


def faultless():
    return games(arena.run({"it": first_candidate}, answers=WORDS, secrets=SECRETS))


@pytest.mark.parametrize("mode", ["hard", "strict"])
def test_each_game_is_one_conversation_and_calls_and_tokens_are_reported(server, mode):
    result = play(server, ":temperature=0", max_guesses=9, **{mode: True})
    calls = result.rows[0]["total"]
    assert games(result) == faultless()
    assert result.rows[0]["notes"] == {
        "calls": calls,
        "tokens": 13 * calls,
        "input_tokens": 10 * calls,
        "output_tokens": 3 * calls,
    }
    assert f"calls {calls};" in result.render()
    assert sum(len(each["messages"]) == 1 for each in server.requests) == len(SECRETS)
    last = server.requests[-1]
    assert (last["model"], last["temperature"], server.keys) == ("tiny:8b", 0, {KEY})
    for rule in ("5 letters", "9 guesses", f"{mode} mode", "<guess>"):
        assert rule in last["messages"][0]["content"]


def test_the_networks_faults_change_no_score_and_refusals_are_counted(server, quick_retries):
    bad_replies = [["xyzzy"], ["Let me think about that."], [""], ["<guess>cra"], [f"It is {KEY}"]]
    actions = cycle([each for fault in NETWORK_FAULTS for each in (fault, None)] + bad_replies)
    done = []
    server.script = lambda *_: done.append(next(actions)) or done[-1]
    result = play(server, retries=5, secrets=SECRETS, transcript="t.jsonl")
    [row] = result.rows
    assert games(result) == faultless()
    assert (row["forfeits"], row["refused"]) == (0, sum(isinstance(each, list) for each in done))
    assert row["notes"]["failed_calls"] == sum(isinstance(each, str) for each in done)
    assert set(NETWORK_FAULTS) < set(map(str, done))
    told = "\n".join(each["messages"][-1]["content"] for each in server.requests)
    assert '"xyzzy" is not an allowed guess' in told
    assert "holds no guess" in told
    result.save("r.json")
    assert KEY not in Path("r.json").read_text() + Path("t.jsonl").read_text() + told


def test_waiting_out_a_fault_is_not_held_against_a_time_limit(server):
    play(server, secrets=[WORDS[9]])  # importing the client can take longer than the limit
    server.requests.clear()
    server.script = lambda number, _: "dropped" if number in (2, 3) else None
    [row] = play(server, secrets=[WORDS[9]], move_timeout=1.4, timeout=1.4).rows
    assert (row["status"], row["forfeits"]) == ("ok", 0)
    assert row["notes"]["seconds_excused"] > 1.4


@pytest.mark.parametrize("fault", [429, 500, "dropped", 400])
def test_a_server_that_stays_down_stops_the_entrant_and_costs_no_game(server, quick_retries, fault):
    def script(_, messages):
        begun = sum(len(each["messages"]) == 1 for each in server.requests)
        return fault if begun > 2 and len(messages) > 1 else None

    server.script = script
    result = play(server, secrets=WORDS[1:6])
    result.save("r.json")
    [row] = arena.load("r.json").rows
    assert (row["status"], row["rank"], row["games"], row["forfeits"]) == ("unfinished", None, 2, 0)
    assert "stopped after 2 of 5 games" in row["error"]
    assert KEY not in row["error"]


@pytest.mark.parametrize(("status", "remedy"), [(401, "OPENAI_API_KEY"), (404, "Check name")])
def test_a_wrong_key_or_name_fails_at_once(server, status, remedy):
    server.script = lambda *_: status
    [row] = play(server).rows
    assert (row["status"], len(server.requests)) == ("failed", 1)
    assert remedy in row["error"]
    assert KEY not in row["error"]


@pytest.mark.parametrize("command", [["run"], ["check"], ["review"], ["versus", "entropy"]])
def test_it_is_refused_without_chosen_secrets(server, cli, small, command):
    Path("m.toml").write_text(f'strategy = "model"\nname = "tiny"\nurl = "{server.url}"')
    outcome = cli(*command, "m.toml", *small, "-j0")
    assert (outcome.code, server.requests) == (2, [])
    assert "cost money. Choose some with --sample" in outcome.err


def test_no_other_way_in_gets_round_that(server):
    model = arena.strategy(f"model:name=tiny:url={server.url}")
    with pytest.raises(arena.ArenaError, match="cost money"):
        arena.run(model, answers=WORDS)
    with pytest.raises(arena.ArenaError, match="cost money"):
        arena.openers(model, answers=WORDS, sample=2)
    assert server.requests == []


def test_a_server_that_is_not_there_is_soon_given_up(quick_retries):
    with ModelServer(WORDS) as gone:
        pass
    [row] = play(gone).rows
    assert (row["status"], row["notes"]["failed_calls"]) == ("unfinished", 3)
    assert f"127.0.0.1:{gone.server_port}" in row["error"]


def test_an_entrant_file_finds_its_prompt_and_a_local_server_needs_no_key(server, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY")
    Path("m").mkdir()
    Path("m/terse.txt").write_text("Be {terse}. {rules}")
    keys = {"strategy": "model", "name": "tiny", "url": server.url, "prompt": "terse.txt"}
    Path("m/m.toml").write_text("".join(f"{k} = {json.dumps(v)}\n" for k, v in keys.items()))
    assert arena.run("m/m.toml", answers=WORDS, sample=1).rows[0]["status"] == "ok"
    assert server.requests[0]["messages"][0]["content"].startswith("Be {terse}. Let's play")


def test_without_its_package_one_line_says_what_to_install(server, monkeypatch):
    monkeypatch.setitem(sys.modules, "openai", None)
    [row] = play(server).rows
    assert row["error"].endswith('pip install ".[models]"')
    assert "\n" not in row["error"]


@pytest.mark.parametrize(
    ("reply", "guess"),
    [
        ("<guess>moist</guess> or <guess>**CRANE**</guess>", "crane"),
        ("<guess> <guess>crane</guess>", "crane"),
        ("Crane.\n", "crane"),
        ("<think>Not moist.</think> crane", "crane"),
        ("I say crane", None),
    ],
)
def test_the_guess_is_the_last_tagged_word_or_a_lone_one(server, reply, guess):
    server.script = lambda *_: [reply]
    result = play(server, answers=["crane", "moist"], secrets=["crane"])
    assert result.games("it") == {"crane": (guess,) if guess else ()}

"""The built-in `model`, against a server of our own."""

import asyncio
import json
import sys
from itertools import cycle
from pathlib import Path

import pytest
from model_server import SERVER_FAULTS, USAGE, ModelServer, RawResponse, completion, error
from support import WORDS, built_in_module, first_candidate, games

import arena

KEY = "sk-test-0123456789abcdef"
SECRETS = WORDS[::12]


@pytest.fixture
def server(monkeypatch):
    """A model's server on loopback, which the environment names in place of OpenAI's."""
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with ModelServer(WORDS) as running:
        monkeypatch.setenv("OPENAI_BASE_URL", running.url)
        yield running


@pytest.fixture
def sleeps(server, monkeypatch):
    """A fake clock, for games in this process: their pauses are listed here, and take no time."""
    arena.strategy("model")
    pauses = []
    monkeypatch.setattr(built_in_module("model/client.py"), "sleep", pauses.append)
    return pauses


def play(server, more="", **options):
    """Run the server's model under the name "it". `more` adds options, such as :wait=2."""
    entrant = f"model:name=tiny:8b:url={server.url}{more}"
    return arena.run({"it": entrant}, **{"answers": WORDS, "secrets": SECRETS} | options)


def write_entrant_file(server, lines=""):
    Path("m.toml").write_text(f'strategy = "model"\nname = "tiny"\nurl = "{server.url}"\n{lines}')
    return "m.toml"


def faultless_games(secrets=SECRETS):
    """The games that the server's model plays when nothing goes wrong."""
    return games(arena.run({"it": first_candidate}, answers=WORDS, secrets=secrets))


def first_guess(server, answer, more=""):
    """The guess that is played when the server always responds so, or None if there is none."""
    server.script = lambda *_: answer
    result = play(server, more, answers=["crane", "slate"], secrets=["crane"], max_guesses=1)
    return "".join(result.games("it")["crane"]) or None


@pytest.mark.parametrize("mode", ["hard", "strict"])
def test_each_game_is_one_conversation_and_calls_and_tokens_are_reported(server, mode):
    result = play(server, ":temperature=0", max_guesses=9, **{mode: True})
    calls = result.rows[0]["total"]
    assert games(result) == faultless_games()
    assert result.rows[0]["notes"] == {
        "calls": calls,
        "tokens": 13 * calls,
        "input_tokens": 10 * calls,
        "output_tokens": 3 * calls,
    }
    assert f"calls {calls};" in result.render()
    assert sum(len(each["messages"]) == 1 for each in server.requests) == len(SECRETS)
    last = server.requests[-1]
    assert last["model"] == "tiny:8b"
    assert last["temperature"] == 0
    assert server.keys == {KEY}
    assert last["path"] == "/v1/chat/completions"
    for rule in ("5 letters", "9 guesses", f"{mode} mode", "<guess>"):
        assert rule in last["messages"][0]["content"]


def test_a_model_is_sent_what_prompt_gives_at_each_turn_of_a_game(server):
    replies = ["Hmm, let me see.", "xyzzy", WORDS[0], WORDS[7]]
    server.script = lambda number, _: completion(replies[number - 1])
    play(server, secrets=[WORDS[7]], retries=2)
    game = arena.Game(WORDS[7], answers=WORDS, retries=2)
    for request, reply in zip(server.requests, replies, strict=True):
        assert request["messages"][-1] == {"role": "user", "content": arena.prompt(game.turn)}
        game.play(arena.read_guess(reply))
    assert game.score == 2


def test_a_model_is_told_when_another_word_was_played(server):
    play(server, f":opener={WORDS[5]}", secrets=[WORDS[7]])
    assert server.requests[1]["messages"][-1]["content"].startswith(f'"{WORDS[5]}" was played in')


def test_a_servers_faults_change_no_score_and_refusals_are_counted(server, sleeps):
    bad = list(map(completion, ["xyzzy", "Let me think about that.", "", "<guess>cra"]))
    actions = cycle([each for fault in SERVER_FAULTS.values() for each in (fault, None)] + bad)
    done = []

    def next_action(*_):
        done.append(next(actions))
        return done[-1]

    server.script = next_action
    result = play(server, retries=5, secrets=WORDS[::4])
    [row] = result.rows
    assert games(result) == faultless_games(WORDS[::4])
    assert row["forfeits"] == 0
    assert row["refused"] == sum(each in bad for each in done)
    assert row["notes"]["failed_calls"] == sum(each in SERVER_FAULTS.values() for each in done)
    assert all(each in done for each in [*SERVER_FAULTS.values(), *bad])
    told = "\n".join(each["messages"][-1]["content"] for each in server.requests)
    assert '"xyzzy" is not an allowed guess' in told
    assert "holds no guess" in told


@pytest.mark.parametrize("jobs", [0, 4])
@pytest.mark.parametrize("habit", ["queues", "trickles"])
def test_no_time_limit_counts_the_wait_for_a_server_but_the_board_shows_it(habit, jobs):
    limits = {"timeout": 5, "move_timeout": 0.01, "budget": 5}
    with ModelServer(WORDS, seconds=0.06, **{habit: True}) as server:
        result = play(server, jobs=jobs, **limits)
    assert games(result) == faultless_games()
    assert result.rows[0]["seconds"] >= 0.06 * len(server.requests)


def test_the_wait_for_a_server_counts_against_no_budget_or_game_timeout(server):
    play(server, secrets=[WORDS[9]])  # loading the plugin is timed
    server.seconds = 0.6
    [row] = play(server, secrets=[WORDS[9]], timeout=0.5, budget=0.5).rows
    assert row["status"] == "ok"
    assert row["forfeits"] == 0


@pytest.mark.parametrize("headers", [(), (("Retry-After", "1"),), (("Retry-After", "soon"),)])
@pytest.mark.parametrize("attempts", [2, 8])
def test_a_limit_by_the_minute_is_waited_out(server, sleeps, headers, attempts):
    served = []

    def three_a_minute(*_):
        now = sum(sleeps)
        in_last_minute = [time for time in served if now - time < 60]
        if len(in_last_minute) >= 3:
            return error(429, "Rate limit reached")._replace(headers=headers)
        served.append(now)
        return None

    server.script = three_a_minute
    assert games(play(server, f":attempts={attempts}")) == faultless_games()
    minutes_needed = len(served) // 3 - 1
    assert minutes_needed > 1
    assert sum(sleeps) > 60 * minutes_needed


@pytest.mark.parametrize("answer", [error(402), error(200, code=402)])
def test_a_demand_for_payment_that_asks_to_wait_is_waited_out(server, sleeps, answer):
    server.script = lambda number, _: answer if number < 12 else None
    assert games(play(server)) == faultless_games()


OUTPUT_LIMIT_REACHED = error(
    400, "Could not finish the message because max_tokens or model output limit was reached."
)
CUT_OFFS = [
    completion("<guess>slate</guess> or", "length"),
    completion(None, "length", usage=None),
    completion("slate", "model_length"),
    RawResponse(200, {"choices": [{"message": {"role": "assistant"}, "finish_reason": "length"}]}),
    OUTPUT_LIMIT_REACHED,
]


@pytest.mark.parametrize("answer", CUT_OFFS)
def test_a_reply_that_the_servers_own_limit_cuts_off_forfeits_nothing(server, answer):
    options = {"secrets": WORDS[1:4], "save": "r.json", "reuse": "r.json", "retries": 2}
    server.script = lambda number, _: answer if number == 5 else None
    [row] = play(server, **options).rows
    assert row["status"] == "unfinished"
    assert row["forfeits"] == 0
    assert "Raise the server's limit" in row["error"]
    assert "set max_tokens" in row["error"]
    assert len(server.requests) == 5
    assert games(play(server, **options)) == faultless_games(WORDS[1:4])


def test_a_reply_that_ends_far_short_of_max_tokens_was_cut_off_by_the_server(server):
    usage = {"prompt_tokens": 96, "completion_tokens": 4000}
    server.script = lambda *_: completion("Well", "length", usage)
    [row] = play(server, ":max_tokens=16000").rows
    assert row["status"] == "unfinished"
    assert "after 4,000 tokens" in row["error"]
    assert "lower max_tokens" in row["error"]
    assert play(server, ":max_tokens=4004").rows[0]["forfeits"] == len(SECRETS)


@pytest.mark.parametrize("limit", [":max_tokens=3", ':extra={"max_completion_tokens": 3}'])
@pytest.mark.parametrize("answer", CUT_OFFS)
def test_a_reply_that_the_users_limit_cuts_off_forfeits_that_game_alone(server, answer, limit):
    server.script = lambda *_: answer
    play(server, limit, secrets=WORDS[:12], save="r.json")
    result = arena.load("r.json")
    assert result.rows[0]["status"] == "ok"
    assert result.rows[0]["forfeits"] == 12
    assert set(result.forfeits("it").values()) == {"The reply was cut off at its limit on tokens."}
    assert "it had 12 replies cut off" in result.render()
    [stored] = json.loads(Path("r.json").read_text())["entrants"][0]["rounds"]
    assert set(stored["forfeit_kinds"].values()) == {"cut_off"}


def test_a_retry_follows_a_cut_off_and_the_model_is_told(server):
    server.script = lambda number, _: CUT_OFFS[0] if number == 1 else None
    result = play(server, ":max_tokens=3", retries=1)
    assert games(result) == faultless_games()
    assert "cut off" in server.requests[1]["messages"][-1]["content"]
    assert "it had 1 reply cut off" in result.render()


def test_thinking_that_is_only_in_the_total_is_billed_as_output(server):
    usage = {"prompt_tokens": 100, "completion_tokens": 5, "total_tokens": 2100}
    server.script = lambda *_: completion(WORDS[0], usage=usage)
    [row] = play(server, ":price=10,100", secrets=[WORDS[0]]).rows
    assert row["notes"]["output_tokens"] == 2000
    assert row["cost"] == 0.201


@pytest.mark.parametrize("usage", [None, {}, {"prompt_tokens": 0, "completion_tokens": 0}])
def test_a_price_without_a_count_of_tokens_is_remarked_on(server, usage):
    server.script = lambda *_: completion(WORDS[0], usage=usage)
    result = play(server, ":price=3,15", secrets=[WORDS[0]])
    assert result.rows[0]["cost"] is None
    assert "1 of its 1 call had no price or no count of tokens" in result.render("markdown")


@pytest.mark.parametrize("form", ["table", "markdown", "latex", "html"])
def test_a_board_shows_a_models_settings_its_servers_name_for_it_and_its_cost(server, form):
    answer = completion(WORDS[0])
    server.script = lambda *_: answer._replace(
        body=answer.body | {"model": f"/home/ann/big.v2 {KEY}"}
    )
    entrant = write_entrant_file(server, "temperature = 0.5\nprice = [1000, 5000]")
    result = arena.run(entrant, "entropy", answers=WORDS, secrets=WORDS[:2])
    text = " ".join(result.render(form).split())
    assert "temperature=0.5" in text
    assert "Its server named it big.v2 " in text
    assert "0.0875" in text  # seven calls in two games
    assert KEY not in text
    assert server.url not in text


def test_wait_bounds_a_try_that_trickles_for_ever(server, sleeps):
    server.script = lambda number, _: "endless" if number == 1 else None
    result = play(server, ":wait=2", secrets=[WORDS[9]], transcript="t.jsonl")
    assert games(result) == faultless_games([WORDS[9]])
    assert "no answer came in 2 s" in Path("t.jsonl").read_text()


@pytest.mark.parametrize("fault", [error(429), error(500), "dropped", error(400), error(403)])
def test_a_server_that_stays_down_stops_the_entrant_and_costs_no_game(server, sleeps, fault):
    def script(_, messages):
        begun = sum(len(each["messages"]) == 1 for each in server.requests)
        return fault if begun > 2 and len(messages) > 1 else None

    server.script = script
    play(server, secrets=WORDS[1:6]).save("r.json")
    [row] = arena.load("r.json").rows
    assert row["status"] == "unfinished"
    assert row["rank"] is None
    assert row["games"] == 2
    assert row["forfeits"] == 0
    assert "stopped after 2 of 5 games" in row["error"]
    assert sum(sleeps) < 10 * 60


@pytest.mark.parametrize(
    ("answer", "status", "tries", "expected_text"),
    [
        (error(402, "Buy credits")._replace(headers=()), "unfinished", 1, "Buy credits"),
        (error(200, "Buy credits", code=402)._replace(headers=()), "unfinished", 1, "Buy credits"),
        (error(429, "All spent", code="insufficient_quota"), "unfinished", 1, "All spent"),
        (error(429, "All spent", type="insufficient_quota"), "unfinished", 1, "All spent"),
        (error(400, "All spent", code="credit_balance_exhausted"), "unfinished", 1, "All spent"),
        (error(200, "The runner died"), "unfinished", 8, "The runner died"),
        (RawResponse(200, {"message": "Try later"}), "unfinished", 8, "Try later"),
        (SERVER_FAULTS["an error in the choice"], "unfinished", 8, "Lost"),
        (error(403, "Your input was flagged"), "failed", 1, "Your input was flagged"),
        (error(400, "temperature must be 1"), "failed", 1, "temperature must be 1). Mend that"),
        (RawResponse(400, [{"error": {"message": "Invalid"}}]), "failed", 1, "400: Invalid). Mend"),
        (error(401, "Bad key: sk-test-01...cdef"), "failed", 1, "Set OPENAI_API_KEY"),
        (error(404, "No such model"), "failed", 1, "Check name"),
        (RawResponse(404, {"detail": "Not Found"}), "failed", 1, "Not Found"),
        (RawResponse(308, "", (("Location", "/v2/chat"),)), "failed", 1, "points to /v2/chat"),
    ],
)
def test_a_row_that_a_server_stopped_gives_the_servers_own_reason(
    server, sleeps, answer, status, tries, expected_text
):
    server.script = lambda *_: answer
    [row] = play(server).rows
    assert row["status"] == status
    assert len(server.requests) == tries
    assert expected_text in row["error"]
    assert "cdef" not in row["error"]
    assert ("key" in row["error"]) == (answer.status == 401)


def test_a_server_that_is_not_there_is_soon_given_up(sleeps):
    with ModelServer(WORDS) as gone:
        pass
    [row] = play(gone).rows
    assert row["status"] == "unfinished"
    assert row["notes"]["failed_calls"] == 3
    assert f"127.0.0.1:{gone.server_port}" in row["error"]


@pytest.mark.parametrize(
    ("answer", "guess"),
    [
        (completion("<think>maybe <guess>slate</guess></think> crane"), "crane"),
        (completion("<think>maybe <guess>slate</guess> or", "length"), None),
        (completion("Perhaps <guess>slate</guess>, but", "length"), None),
        (completion("crane", reasoning="<guess>slate</guess>"), "crane"),
        (completion(None, "length", reasoning_content="<guess>slate</guess>"), None),
        (completion([{"type": "text", "text": "cr"}, {"type": "text", "text": "ane"}]), "crane"),
        (completion([{"type": "reasoning", "text": "<guess>slate</guess>"}]), None),
        (completion("\ud83d <guess>crane</guess>", usage=None), "crane"),
    ],
)
def test_the_guess_comes_from_the_answer_and_never_from_reasoning(server, answer, guess):
    assert first_guess(server, answer, ":max_tokens=3") == guess


@pytest.mark.parametrize(
    ("reply", "guess"),
    [
        ("ANSWER slate, no, ANSWER crane <think>ANSWER slate</think>", "crane"),
        ("<guess>crane</guess>", None),
        ("crane", None),
    ],
)
def test_a_guess_pattern_replaces_the_usual_ways_of_reading_a_reply(server, reply, guess):
    assert first_guess(server, completion(reply), r":guess=ANSWER (\w+)") == guess


def test_an_entrant_file_sets_the_messages_and_the_request(server):
    Path("terse.txt").write_text("Be {terse}. {rules}")
    Path("system.txt").write_text("End with ANSWER word.")
    lines = 'prompt = "terse.txt"\nsystem = "system.txt"\nguess = "<GUESS> (\\\\w+)"\n'
    lines += 'temperature = 1\n[extra]\ntemperature = 0.5\nprovider = { order = ["a"] }'
    assert (
        arena.run(write_entrant_file(server, lines), answers=WORDS, secrets=[WORDS[9]]).rows[0][
            "lost"
        ]
        == 0
    )
    last = server.requests[-1]
    system, opening, *_, row = last["messages"]
    assert system == {"role": "system", "content": "End with ANSWER word."}
    assert opening["content"].startswith("Be {terse}. Let's play")
    assert "<guess>" not in opening["content"] + row["content"]
    assert last["temperature"] == 0.5
    assert last["provider"] == {"order": ["a"]}


def test_extra_may_be_json_text(server):
    play(server, ':extra={"seed": 7, "stop": ["a,b"]}', secrets=[WORDS[0]])
    arena.run(
        write_entrant_file(server, """extra = '{"seed": 8}'"""), answers=WORDS, secrets=[WORDS[0]]
    )
    assert [(each["seed"], each.get("stop")) for each in server.requests] == [
        (7, ["a,b"]),
        (8, None),
    ]
    for text in "seed", "[1]":
        with pytest.raises(arena.ArenaError, match="takes a table, or JSON"):
            play(server, f":extra={text}")


@pytest.mark.parametrize(
    ("option", "expected_text"),
    [
        ("price=3", "as in price = [3, 15]"),
        ("price=3,-1", "as in price = [3, 15]"),
        ('extra={"stream": true}', "cannot set messages or stream"),
        ("guess=(", "no regular expression"),
        ("guess=crane", "needs a group"),
        ("system=nowhere.txt", "nowhere.txt cannot be read"),
        ("key_env=NOT_SET", "variable NOT_SET, which is not set"),
        ("wait=0", "above 0"),
    ],
)
def test_a_bad_option_fails_before_any_request(server, option, expected_text):
    [row] = play(server, f":{option}").rows
    assert row["status"] == "failed"
    assert server.requests == []
    assert expected_text in row["error"]


def test_the_board_shows_the_cost_by_price_or_as_the_server_reports_it(server):
    server.script = lambda *_: completion(WORDS[0], usage=USAGE | {"cost": 0.002})
    assert "it cost $0.0020 in all" in play(server, secrets=[WORDS[0]]).render()
    result = play(server, ":price=30000,500000", secrets=[WORDS[0]])
    assert result.rows[0]["notes"]["cost_usd"] == 1.8
    assert "it cost $1.80 in all" in result.render("html")


def test_the_limit_on_tokens_goes_by_the_name_that_the_server_takes(server, monkeypatch):
    advice = "'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead."
    server.script = lambda *_: error(400, advice) if "max_tokens" in server.requests[-1] else None
    assert games(play(server, ":max_tokens=99")) == faultless_games()
    assert server.requests[-1]["max_completion_tokens"] == 99
    server.requests.clear()
    monkeypatch.setattr(built_in_module("model/address.py"), "OPENAI_URL", server.url)
    assert "failed_calls" not in play(server, ":max_tokens=99").rows[0]["notes"]


@pytest.mark.parametrize("command", [["run"], ["check"], ["review"], ["versus", "entropy"]])
def test_commands_refuse_a_model_without_chosen_secrets(server, cli, small, command):
    outcome = cli(*command, write_entrant_file(server), *small, "-j0")
    assert outcome.code == 2
    assert server.requests == []
    assert "cost money. Choose some with --sample" in outcome.err


def test_the_library_refuses_a_loaded_model_without_chosen_secrets(server):
    model = arena.strategy(f"model:name=tiny:url={server.url}")
    with pytest.raises(arena.ArenaError, match="cost money"):
        arena.run(model, answers=WORDS)
    with pytest.raises(arena.ArenaError, match="cost money"):
        arena.openers(model, answers=WORDS, sample=2)
    assert server.requests == []


def test_nothing_is_paid_for_twice(server, cli, small):
    options = {"answers": "words.txt", "sample": 4, "retries": 1}
    live = arena.review(write_entrant_file(server), **options)
    arena.run("m.toml", save="r.json", **options)
    server.requests.clear()
    write_entrant_file(server, 'key_env = "OPENAI_API_KEY"\nwait = 9\nprice = [1, 1]')
    assert arena.run("m.toml", reuse="r.json", timeout=30, **options).rows[0]["games"] == 4
    assert arena.review("m", result="r.json") == live
    assert json.loads(cli("review", "m", "--result", "r.json", "--format", "json").out) == live
    assert server.requests == []


def test_a_model_plays_inside_a_running_event_loop_as_in_a_notebook(server):
    async def cell():
        return arena.strategy(write_entrant_file(server))(arena.start(answers=WORDS))

    assert asyncio.run(cell()) == WORDS[0]


def test_without_the_http_client_one_line_says_what_to_install(server, monkeypatch):
    monkeypatch.setitem(sys.modules, "httpx2", None)
    [row] = play(server).rows
    assert row["error"].endswith('pip install -e ".[models]"')
    assert "\n" not in row["error"]

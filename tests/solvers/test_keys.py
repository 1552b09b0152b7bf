"""A key reaches only the server that it is for: no other address, no program and no output."""

import json
import sys
from base64 import b64encode
from pathlib import Path

import pytest
from model_server import ModelServer, RawResponse, completion, error
from support import WORDS, built_in_module

import arena
from arena.keys import without_keys

KEYS = {
    "OPENAI_API_KEY": "openai-0123456789",
    "OPENAI_ADMIN_KEY": "admin-0123456789",
    "OPENAI_ORG_ID": "org-0123456789",
    "OPENAI_PROJECT_ID": "proj-0123456789",
    "OPENAI_CUSTOM_HEADERS": "X-Team: team-0123456789",
    "HF_TOKEN": "hub-0123456789",
    "FIRST_KEY": "first-0123456789",
    "SECOND": "second-0123456789",  # only key_env tells that this is one
}
PASSWORD = "hunter2"


@pytest.fixture(autouse=True)
def keys(monkeypatch):
    """Put KEYS in the environment, and forget which variables earlier tests named as keys."""
    for name in "OPENAI_BASE_URL", "NO_PROXY", "no_proxy":
        monkeypatch.delenv(name, raising=False)
    for name, value in KEYS.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr("arena.keys._key_variables", set())


@pytest.fixture
def server():
    with ModelServer(WORDS) as running:
        yield running


@pytest.fixture
def other():
    """A second model's server."""
    with ModelServer(WORDS) as running:
        yield running


def model(url, more=""):
    """An entrant that asks the model at this URL, with more options such as :key_env=SECOND."""
    return f"model:name=tiny:attempts=1:url={url}{more}"


def play(*entrants, **options):
    return arena.run(*entrants, answers=WORDS, secrets=WORDS[1:3], transcript="t.jsonl", **options)


def keys_in(text):
    """The names of the KEYS whose values are in the text, and "url" if the password is."""
    return {name for name, value in (KEYS | {"url": PASSWORD}).items() if value in text}


def published(result):
    """All that a result shows to others, as one text: its file, its transcript and its boards."""
    result.save("r.json")
    files = [path.read_text() for path in map(Path, ["r.json", "t.jsonl"]) if path.exists()]
    boards = [result.render(form) for form in ("html", "table", "json", "csv", "markdown")]
    return "".join(files + boards)


def test_a_server_at_another_address_gets_no_key(server, other, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", other.url)
    rows = play(model(server.url), model(f"{other.url}/strangers")).rows
    assert [row["status"] for row in rows] == ["ok", "ok"]
    assert keys_in(server.all_that_it_saw + other.all_that_it_saw) == set()
    assert server.keys == {""}


@pytest.mark.parametrize("is_named", [False, True])
def test_the_default_server_gets_the_openai_key_and_account(server, monkeypatch, is_named):
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    play(model(f"{server.url}/") if is_named else "model:name=tiny")
    assert keys_in(server.all_that_it_saw) == {
        "OPENAI_API_KEY",
        "OPENAI_ORG_ID",
        "OPENAI_PROJECT_ID",
    }


@pytest.mark.parametrize("jobs", [0, 2])
def test_with_key_env_each_server_sees_only_its_own_key(server, other, jobs):
    result = play(
        model(server.url, ":key_env=FIRST_KEY"), model(other.url, ":key_env=SECOND"), jobs=jobs
    )
    assert keys_in(server.all_that_it_saw) == {"FIRST_KEY"}
    assert keys_in(other.all_that_it_saw) == {"SECOND"}
    assert keys_in(published(result)) == set()


def test_a_proxy_and_the_target_of_a_redirect_see_no_key(server, other, monkeypatch):
    for name in "HTTP_PROXY", "http_proxy", "HTTPS_PROXY", "ALL_PROXY":
        monkeypatch.setenv(name, other.url.removesuffix("/v1"))
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    assert play(model(server.url)).rows[0]["status"] == "ok"
    server.script = lambda *_: RawResponse(
        307, "", (("Location", f"{other.url}/chat/completions"),)
    )
    assert other.url in play(model(server.url)).rows[0]["error"]
    assert other.requests == []


@pytest.mark.parametrize(
    ("url", "key_env", "expected"),
    [
        ("https://models.invalid/v1", "SECOND", True),
        ("http://models.invalid/v1", None, True),
        ("http://models.invalid/v1", "SECOND", False),
        ("http://me:word@models.invalid/v1", None, False),
        ("https://localhost/v1", None, False),
        ("http://[::1]:8/v1", None, False),
    ],
)
def test_a_proxy_is_used_only_where_it_can_read_no_key(url, key_env, expected):
    arena.strategy("model")
    address = built_in_module("model/address.py").find_address(url, key_env)
    assert address.may_use_proxy == expected


@pytest.mark.parametrize("answer", [completion, lambda text: error(500, text), None])
@pytest.mark.parametrize("is_in_file", [False, True])
def test_a_password_in_the_url_is_sent_but_never_shown(server, answer, is_in_file):
    token = b64encode(f"me:{PASSWORD}".encode()).decode()
    url = server.url.replace("://", f"://me:{PASSWORD}@")
    if answer:
        server.script = lambda *_: answer(f"You are at {url}")
    Path("m.toml").write_text(f'strategy = "model"\nname = "m"\nurl = "{url}"\nattempts = 1')
    entrant = "m.toml" if is_in_file else model(url)
    result = play(entrant)
    assert server.keys == {f"Basic {token}"}
    assert keys_in(published(result)) == set()
    if not answer:
        server.requests.clear()
        play(entrant, reuse="r.json")
        assert server.requests == []


@pytest.mark.parametrize("status", [200, 400, 403, 500])
def test_a_server_that_quotes_the_key_does_not_publish_it(server, status):
    said = f"{'x ' * 140}{KEYS['SECOND']} is second-0***6789"
    server.script = lambda *_: completion(said) if status == 200 else error(status, said)
    text = published(play(model(server.url, ":key_env=SECOND")))
    assert keys_in(text) == set()
    if status != 200:
        assert "second-0" not in text


@pytest.mark.parametrize("jobs", [0, 2])
@pytest.mark.parametrize("own", [[], ["HF_TOKEN"]])
def test_a_program_gets_only_the_keys_that_it_names(server, monkeypatch, own, jobs):
    monkeypatch.setenv("PLAIN_SETTING", "kept")
    monkeypatch.setenv("DATABASE", f"sql://me:{PASSWORD}@127.0.0.1")
    code = "import os; print(os.environ, file=open('seen', 'w')); print(os.environ); 1 / 0"
    options = {"strategy": "program", "command": [sys.executable, "-c", code], "key_env": own}
    lines = [f"{key} = {json.dumps(value)}\n" for key, value in options.items()]
    Path("p.toml").write_text("".join(lines))
    result = play("p.toml", model(server.url, ":key_env=SECOND"), jobs=jobs)
    assert keys_in(Path("seen").read_text()) == set(own)
    assert "kept" in Path("seen").read_text()
    assert keys_in(published(result)) == set()


@pytest.mark.parametrize("jobs", [0, 2])
@pytest.mark.parametrize(
    ("at_import", "at_move"),
    [
        ("raise OSError(said)", "pass"),
        ("", "raise OSError(said)"),
        ("", "raise OSError('x' * 985 + said)"),
        ("", "raise arena.Unavailable(said)"),
        ("", "raise SystemExit(said)"),
        ("", "yield said"),
        ("", "turn.note(said=[said]); yield turn.candidates[0]"),
    ],
)
def test_a_plugin_that_prints_its_environment_publishes_no_key(server, at_import, at_move, jobs):
    Path("loud.py").write_text(
        f"import os, arena\nsaid = ' '.join(os.environ[name] for name in {list(KEYS)})\n"
        f"{at_import}\ndef loud(turn, *, told=said):\n    {at_move}\n    yield 'xyzzy'\n"
        "@arena.hookimpl\ndef arena_strategies(): return {'loud': loud}"
    )
    text = published(play("loud.py", model(server.url, ":key_env=SECOND"), jobs=jobs))
    assert "-0123" not in text


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("http://me:p@ss/word@host:80/v1", "http://***@host:80/v1"),
        ("at https://token@host, and", "at https://***@host, and"),
        ("https://host/v1?api-key=abcdefgh&x=1", "https://host/v1?api-key=***&x=1"),
        ('url = "http://me:two words@host"', 'url = "http://***@host"'),
        ("ssh://me@host/?key=name", "ssh://me@host/?key=name"),
        ("http://host:80 or me@host", "http://host:80 or me@host"),
        ("https://host/v1?code=abcdefgh&sig=abcdefgh", "https://host/v1?code=***&sig=***"),
        ("https://host/v1?api-version=2024-10-21", "https://host/v1?api-version=2024-10-21"),
        ("{'api_key': 'abcdefgh', 'seed': 1}", "{'api_key': '***', 'seed': 1}"),
        ("Bad: hub-0123456789.", "Bad: $HF_TOKEN."),
        ("http://localhost:8000/v1/@cf/llama", "http://localhost:8000/v1/@cf/llama"),
    ],
)
def test_keys_and_passwords_are_hidden_and_other_text_is_kept(text, shown):
    assert without_keys(text) == shown


def test_the_command_to_carry_on_with_shows_no_password(server, cli, small):
    server.script = lambda *_: error(402)
    url = server.url.replace("://", f"://me:{PASSWORD}@")
    outcome = cli("run", "entropy", model(url), *small, "--sample", 2, "-j0")
    assert "Carry on with" in outcome.err
    assert keys_in(outcome.out + outcome.err) == set()


def test_a_key_that_is_given_in_place_of_its_variable_is_hidden(server):
    text = published(play(model(server.url, ":key_env=gsk_Pasted0123456789")))
    assert "which is not set" in text
    assert "Pasted" not in text


@pytest.mark.parametrize("stream", ["stdout", "stderr"])
def test_no_key_is_cut_in_half_where_a_programs_output_is_shortened(stream):
    said = "'x' * 136, key := os.environ['HF_TOKEN'], 'x ' * 200, key, 'x' * 286"
    Path("p.py").write_text(f"import os, sys\nprint({said}, file=sys.{stream})")
    command = f"program:command={Path(sys.executable).as_posix()} p.py:key_env=HF_TOKEN"
    assert "01234" not in play(command).rows[0]["error"]


def test_a_word_that_is_also_a_password_is_still_played(monkeypatch):
    monkeypatch.setenv("DB_PASSWORD", "password")
    result = arena.run({"it": lambda turn: "password"}, answers=["password"])
    assert result.games("it") == {"password": ("password",)}

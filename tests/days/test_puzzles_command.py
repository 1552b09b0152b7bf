"""`arena puzzles`, which fetches the dated answers and stores a copy."""

import json
import os
import ssl
import threading
import time
from base64 import b64encode
from datetime import date, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.error import URLError

import pytest
from support import WORDS, made_up_days

from arena import limits
from arena.days import download
from arena.days.puzzles import stored_puzzles_path


def body_of(words):
    """A download in the usual source's format, with one of these words a day."""
    days = made_up_days(words)
    results = [{"date": day, "number": 0, "word": word} for day, word in days.items()]
    return json.dumps({"results": results}).encode()


class Handler(BaseHTTPRequestHandler):
    """Answers every request with its server's `reply`: a status, a body and a claimed length."""

    def do_GET(self):
        self.server.authorization = self.headers["Authorization"]
        status, body, length = self.server.reply
        self.send_response(status)
        if length:
            self.send_header("Content-Length", str(length))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    """A web server on loopback. A test sets its `reply`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as running:
        threading.Thread(target=running.serve_forever, args=(0.02,), daemon=True).start()
        yield running
        running.shutdown()


@pytest.fixture
def fetch(cli, monkeypatch, server):
    """Run `arena puzzles`, whose usual source is on loopback and gives this reply."""
    monkeypatch.setattr(download, "SOURCE", f"http://127.0.0.1:{server.server_port}/days")

    def run(body, status=200, length=None):
        server.reply = status, body, length
        return cli("puzzles")

    return run


def test_the_history_is_stored_with_its_credit_and_can_then_be_played(fetch, cli, small):
    missing = cli("run", "frequency", "--days", 5, *small)
    assert missing.code == 2
    assert "arena puzzles" in missing.err

    fetch(body_of(WORDS[:10]))
    outcome = fetch(body_of(WORDS[:20]))
    assert outcome.code == 0
    assert "20, from 2030-01-01 to 2030-01-20" in outcome.out
    stored = json.loads(stored_puzzles_path().read_text())
    assert "willray73-sys/wordle-words" in stored["credit"]

    board = cli("run", "frequency", "--days", 5, "--format", "json", *small).json
    assert board["rules"]["days"] == {"count": 5, "first": "2030-01-16", "last": "2030-01-20"}


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ((b"Gone", 404), "error 404"),
        ((b"2030-01-01,crane\n", 200, 5000), "cut off"),
        ((body_of(WORDS)[:-9],), "cut off"),
        ((b" " * (2 << 20),), "over the limit"),
        ((b"[", 200, 1 << 30), "over the limit"),
        ((b"<html>Sign in</html>",), "web page"),
        ((b"",), "no dates"),
        ((body_of(WORDS[:9]),), "lacks 1 stored day, such as 2030-01-10"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_download_leaves_the_old_copy(fetch, monkeypatch, reply, cause):
    monkeypatch.setattr(limits, "DOWNLOAD_BYTES", 1 << 20)
    fetch(body_of(WORDS[:10]))
    before = stored_puzzles_path().read_bytes()
    outcome = fetch(*reply)
    [message] = outcome.err.splitlines()
    assert outcome.code
    assert cause in message
    assert "unchanged" in message
    assert [path.read_bytes() for path in stored_puzzles_path().parent.iterdir()] == [before]


@pytest.mark.parametrize(
    ("code", "has_roots", "remedy"),
    [
        (19, True, "Behind a proxy"),
        (20, False, "no root certificates"),
        (10, True, "this machine's clock"),
    ],
)
def test_a_certificate_that_is_not_trusted_is_named_with_its_remedy(
    fetch, monkeypatch, code, has_roots, remedy
):
    def refuse(*_, **__):
        reason = ssl.SSLCertVerificationError()
        reason.verify_code = code
        reason.verify_message = "as OpenSSL words it"
        raise URLError(reason)

    Path("roots").mkdir()
    if has_roots:
        Path("roots/0a1b2c3d.0").touch()
    monkeypatch.setenv("SSL_CERT_DIR", "roots")
    monkeypatch.setenv("SSL_CERT_FILE", "none.pem")
    monkeypatch.setattr(ssl.SSLContext, "get_ca_certs", lambda _: [])  # Windows has a store too
    monkeypatch.setattr(download, "urlopen", refuse)
    message = fetch(b"").err
    assert remedy in message
    assert ("proxy" in message) == (code == 19)


def test_a_password_is_sent_to_the_server_but_never_printed_or_stored(cli, server):
    server.reply = 200, body_of(WORDS[:3]), None
    address = f"http://ann:hunter%402@127.0.0.1:{server.server_port}/days?key=hunter3#hunter4"
    outcome = cli("puzzles", "--from", address)
    assert outcome.code == 0
    assert server.authorization == f"Basic {b64encode(b'ann:hunter@2').decode()}"
    assert "hunter" not in outcome.out + outcome.err + stored_puzzles_path().read_text()


@pytest.mark.parametrize(
    "start",
    [
        "http://ann:hunter@",
        "http://ann:hunter/2@",
        "http://ann:hunter?2@",
        "http://ann:hunter#2@",
        "http://ann:a@hunter/2@",
        "http://ann:[hunter@",
        "ftp://ann:hunter@",
        "ann:hunter@",
    ],
)
def test_no_error_shows_a_password(cli, monkeypatch, start):
    def refuse(request, **_):
        raise URLError(f"no route to {request.host}")

    monkeypatch.setattr(download, "urlopen", refuse)
    outcome = cli("puzzles", "--from", f"{start}127.0.0.1/days")
    assert outcome.code
    assert "hunter" not in outcome.err


@pytest.fixture
def months_behind(cli):
    """The outcome of storing a history that ended a hundred days ago."""
    days = made_up_days(WORDS[:5], date.today() - timedelta(104))
    Path("old.json").write_text(json.dumps(days))
    return cli("puzzles", "--from", "old.json")


def test_a_source_that_is_months_behind_is_named_as_it_is_fetched(months_behind):
    assert months_behind.code == 0
    assert "100 days ago" in months_behind.err


@pytest.mark.parametrize("command", ["assist frequency", "explain frequency --date yesterday"])
def test_fetching_again_is_advised_only_if_it_could_help(cli, small, months_behind, command):
    just_fetched = cli(*command.split(), *small).err
    assert "The source had no later day" in just_fetched
    assert "Update it" not in just_fetched

    a_month_ago = time.time() - timedelta(30).total_seconds()
    os.utime(stored_puzzles_path(), (a_month_ago, a_month_ago))
    assert "Update it with: arena puzzles" in cli(*command.split(), *small).err


def test_a_file_replaces_a_damaged_copy_and_gets_no_other_credit(cli):
    stored_puzzles_path().parent.mkdir()
    stored_puzzles_path().write_text("{")
    Path("mine.txt").write_text("CRANE 12 01/31/30")
    stored = cli("puzzles", "--from", "mine.txt", "--format", "json").json
    assert stored["days"] == 1
    assert stored["last"] == "2030-01-31"
    assert stored["credit"] == "mine.txt"

    word_list = ["--answers", "mine.txt", "--column", 1]
    outcome = cli("explain", "frequency", "--date", "2030-01-31", *word_list)
    assert outcome.code == 0

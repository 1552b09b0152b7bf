"""`arena puzzles`, which fetches the dated answers and stores a copy."""

import json
import ssl
import threading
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
        status, body, length = self.server.reply
        self.send_response(status)
        if length:
            self.send_header("Content-Length", str(length))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def fetch(cli, monkeypatch):
    """Run `arena puzzles`, whose usual source is on loopback and gives this reply."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        monkeypatch.setattr(download, "SOURCE", f"http://127.0.0.1:{server.server_port}/days")

        def run(body, status=200, length=None):
            server.reply = status, body, length
            return cli("puzzles")

        yield run
        server.shutdown()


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


def test_a_certificate_that_is_not_trusted_is_named_with_its_remedy(fetch, monkeypatch):
    def refuse(*_, **__):
        reason = ssl.SSLCertVerificationError()
        reason.verify_message = "self-signed certificate in certificate chain"
        raise URLError(reason)

    monkeypatch.setattr(download, "urlopen", refuse)
    message = fetch(b"").err
    assert "not trusted (self-signed" in message
    assert "SSL_CERT_FILE" in message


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

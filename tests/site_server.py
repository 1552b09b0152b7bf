"""Pages of our own that behave like the sites, served on loopback."""

import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

from support import breach

from arena import compare

PAGES = Path(__file__).parent / "live" / "pages"


class StandIn(ThreadingHTTPServer):
    def stage(
        self, page="nyt", secret="abbey", refuses=(), played=(), status=200, path="", **settings
    ):
        """Set the game up. `settings` go to the page's script."""
        self.secret, self.refuses, self.status = secret, refuses, status
        self.history = [(word, compare(secret, word)) for word in played]
        self.notes, self.hard, self.strict = [], None, None
        self.markup = page if "<" in page else (PAGES / f"{page}.html").read_text()
        self.settings, self.loads = settings, 0
        return f"http://127.0.0.1:{self.server_port}/{path}"

    def load(self):
        """After a reload the screens `again` come first, and `next_secret` starts a new game."""
        settings, self.loads = dict(self.settings), self.loads + 1
        if self.loads > 1 and "again" in settings:
            settings["before"] = settings["again"]
        if self.loads > 1 and "next_secret" in settings:
            self.secret, self.history = settings["next_secret"], []
        return scripted(settings | {"rows": self.history}, self.markup)

    def judge(self, word, row, hard, strict):
        if self.refuses == "everything" or word in self.refuses:
            return {"refusal": "Not in word list"}
        if hard and (demand := breach(word, tuple(self.history), "strict" if strict else "hard")):
            self.notes.append("breach")
            return {"refusal": demand}
        # A guess that a reload overtook is not on the new page, which sends that row again.
        self.history[row:] = [(word, compare(self.secret, word))]
        self.hard, self.strict = hard, strict
        return {"feedback": self.history[-1][1]}


def scripted(settings, markup):
    scripts = "".join((PAGES / name).read_text() for name in ("game.js", "interruptions.js"))
    return (
        f"<!doctype html><script>const settings = {json.dumps(settings)};{scripts}</script>{markup}"
    )


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        address = urlsplit(self.path)
        query = {key: value for key, [value] in parse_qs(address.query).items()}
        body = ""
        if address.path == "/judge":
            modes = (query[mode] == "true" for mode in ("hard", "strict"))
            body = json.dumps(self.server.judge(query["word"], int(query["row"]), *modes))
        elif address.path == "/note":
            self.server.notes.append(query["word"])
        elif address.path == "/trap":
            body = scripted({}, "<button id=b>Subscribe</button><script>setTrap(b)</script>")
        elif address.path != "/favicon.ico":
            body = self.server.load()
        self.send_response(self.server.status)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass

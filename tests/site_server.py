"""A server on loopback for pages that imitate the real sites. The pages are in live/pages/."""

import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

from support import breach

from arena import compare

_PAGES = Path(__file__).parent / "live" / "pages"
# A page for a frame, whose button reports any key or click that reaches it.
_TRAP_PAGE = "<button id=subscribe>Subscribe</button><script>setTrap(subscribe)</script>"


def page_source(name):
    """Return the text of a file in live/pages/, such as "nyt.html"."""
    return (_PAGES / name).read_text()


class FakeSiteServer(ThreadingHTTPServer):
    """Serves one game at a time, judges its guesses, and records what the page reports."""

    def __init__(self, address, handler):
        super().__init__(address, handler)
        self.status = 200
        self._markup = ""
        self._settings = {}
        self._secret = None
        self._refused_words = ()
        self._loads = 0

        # What happened in the game, for tests to check.
        self.history = []
        self.notes = []  # events such as "interrupted", or "trapped-click" for a stray click
        self.hard = None  # whether the page was in hard mode at the last guess that it took
        self.strict = None

    def stage(
        self, page="nyt", secret="abbey", refuses=(), played=(), status=200, path="", **settings
    ):
        """Set up a new game, and return its address.

        `page` is the name of a page in live/pages/, or HTML. `refuses` has the words that the site
        rejects, or is "everything". `played` has the guesses that are already on the board.
        `settings` go to the page's scripts, which describe them. Two apply after a reload: `again`
        has the screens that then come first, and `next_secret` starts a new game.
        """
        self.status = status
        self._markup = page if "<" in page else page_source(f"{page}.html")
        self._settings = settings
        self._secret = secret
        self._refused_words = refuses
        self._loads = 0

        self.history = [(word, compare(secret, word)) for word in played]
        self.notes = []
        self.hard = None
        self.strict = None
        return f"http://127.0.0.1:{self.server_port}/{path}"

    def load_page(self):
        """Return the game's HTML, with the rows so far, for a first load or a reload."""
        self._loads += 1
        is_reload = self._loads > 1

        settings = dict(self._settings)
        if is_reload and "again" in settings:
            settings["before"] = settings["again"]
        if is_reload and "next_secret" in settings:
            self._secret = settings["next_secret"]
            self.history = []

        settings["rows"] = self.history
        return _with_scripts(self._markup, settings)

    def judge(self, word, row, hard, strict):
        """Answer a guess that the page plays in this row and mode, with feedback or a refusal."""
        if self._refused_words == "everything" or word in self._refused_words:
            return {"refusal": "Not in word list"}

        if hard:
            demand = breach(word, tuple(self.history), "strict" if strict else "hard")
            if demand:
                self.notes.append("breach")
                return {"refusal": demand}

        feedback = compare(self._secret, word)
        # A guess that a reload overtook is not on the new page, which sends that row again.
        self.history[row:] = [(word, feedback)]
        self.hard = hard
        self.strict = strict
        return {"feedback": feedback}


class FakeSiteHandler(BaseHTTPRequestHandler):
    """Answers one request to a `FakeSiteServer`."""

    def do_GET(self):
        body = self._answer()
        self.send_response(self.server.status)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass

    def _answer(self):
        """Do what the request's path asks for, and return the body of the response."""
        address = urlsplit(self.path)
        query = dict(parse_qsl(address.query))

        match address.path:
            case "/judge":
                judgement = self.server.judge(
                    query["word"],
                    int(query["row"]),
                    hard=query["hard"] == "true",
                    strict=query["strict"] == "true",
                )
                return json.dumps(judgement)
            case "/note":
                self.server.notes.append(query["word"])
                return ""
            case "/trap":
                return _with_scripts(_TRAP_PAGE, settings={})
            case "/favicon.ico":
                return ""
            case _:
                return self.server.load_page()


def _with_scripts(markup, settings):
    """Make a whole page of some markup, with its settings and the scripts that all pages share."""
    scripts = [
        f"const settings = {json.dumps(settings)};",
        page_source("game.js"),
        page_source("interruptions.js"),
    ]
    return f"<!doctype html><script>{''.join(scripts)}</script>{markup}"

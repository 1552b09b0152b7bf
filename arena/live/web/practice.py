"""The practice page: a game of arena's own on loopback, and the site plugin that reads it.

The server judges each guess, so the secret stays out of the page until the game is over. The page
itself is templates/practice.html, with its script and styles.
"""

import datetime
import json
import logging
import random
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import TypedDict
from urllib.parse import parse_qs, urlsplit

import jinja2
from playwright.sync_api import Error as PlaywrightError
from playwright.sync_api import Page

from arena.game.alphabet import alphabet_of
from arena.game.feedback import compare
from arena.game.rules import Rules, allowed_words, mode_of
from arena.live.browser import wait_until_closed
from arena.live.site import Sight, Site

log = logging.getLogger(__name__)

_QWERTY_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_KEYS_IN_A_ROW = 10
_MAX_KEYS = 60  # a list with more letters gets no keys on the screen

_ENTRANTS_GAME = ""  # the name of the game at an address with no `?game=NAME`
_SHUTDOWN_POLL_SECONDS = 0.05  # how soon the server notices that it is to stop
_READING_SECONDS = 8  # how long a finished game stays on the screen

_READ_BOARD = """
/** Return the fields of a Sight of the practice page. */
() => {
    /** Read one tile's letter and colour. Each is "" until the tile has one. */
    function readTile(tile) {
        return [tile.dataset.letter ?? "", tile.dataset.colour ?? ""];
    }

    const rows = [...document.querySelectorAll("#practice .row")];
    return {
        rows: rows.map((row) => Array.from(row.children, readTile)),
        busy: document.querySelector("#practice").ariaBusy === "true",
        message: document.querySelector("#message").textContent,
    };
}
"""


class PracticeSite(Site):
    """The site plugin that reads arena's own practice page."""

    url = "http://127.0.0.1/"  # the real address has a port, which `serve_practice` yields
    marker = "#practice[data-ready]"
    field = "input"

    def look(self) -> Sight:
        """Read the practice page's board now: its tiles, whether it is busy, and its message."""
        return Sight(**self.page.evaluate(_READ_BOARD))

    def hard_mode(self, switch_on: bool) -> bool:
        """Whether the practice page is in hard mode.

        `switch_on` is ignored: the page is served in the game's mode, and has no switch.
        """
        return self.shows("#mode")  # the label that names the mode, in hard and strict games only

    def strict_mode(self, switch_on: bool) -> bool:
        """Whether the practice page's label says that it is in strict mode.

        `switch_on` is ignored: the page is served in the game's mode, and has no switch.
        """
        return self.shows("#mode.strict")

    def title(self) -> str:
        """Return the start of a practice game's share text."""
        return "arena practice"


class DatedPracticeSite(PracticeSite):
    """The site plugin for a practice game on a real day. To arena, that is a daily site."""

    def date(self) -> datetime.date:
        """Return the date that the practice page shows in its heading."""
        return datetime.date.fromisoformat(self.page.inner_text("time"))


@contextmanager
def serve_practice(
    rules: Rules, secret: str, entrant_name: str, day: datetime.date | None = None
) -> Iterator[str]:
    """Serve arena's own Wordle page on loopback until the block ends, and yield its address.

    The game there has `secret`. The page shows `entrant_name` as its player, and `day` as its date.
    With `?game=NAME` the page is a person's game instead, and each name has a secret drawn for it.
    """
    entrants_page = _render_page(rules, entrant_name, day)
    with _PracticeServer(rules, secret, entrants_page) as server:
        thread = threading.Thread(
            target=server.serve_forever, args=(_SHUTDOWN_POLL_SECONDS,), daemon=True
        )
        thread.start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


def linger_after_game(page: Page) -> None:
    """Keep a finished practice game on the screen for a few seconds, for a person to read.

    If the person starts a game of their own meanwhile, wait until they close the window.
    """
    with suppress(PlaywrightError):  # the time is up, or the window was closed
        page.evaluate(f"announceClosing({_READING_SECONDS})")  # the page shows a countdown
        # A person's own game has `?game=NAME` in its address.
        page.wait_for_url(
            lambda url: "game=" in url, wait_until="commit", timeout=1000 * _READING_SECONDS
        )
        log.info("It is your turn. Close the window when you have had enough.")
        wait_until_closed(page)


class _Judgement(TypedDict, total=False):
    """The server's answer to a guess: either a refusal, or feedback."""

    refusal: str
    feedback: str
    secret: str
    """Sent with the feedback that ends the game."""


class _PracticeServer(ThreadingHTTPServer):
    """Holds the practice pages and each game's secret, on a free port of loopback."""

    def __init__(self, rules: Rules, secret: str, entrants_page: str) -> None:
        """Make the server of the practice page, on a free port of loopback.

        The entrant's game has `secret`, and `entrants_page` is its HTML. A second page is for the
        games that a person may play afterwards.
        """
        self.rules = rules
        self.entrants_page = entrants_page
        self.persons_page = _render_page(rules, entrant_name=None, day=None)
        self._secrets = {_ENTRANTS_GAME: secret}
        super().__init__(("127.0.0.1", 0), _PracticeHandler)

    def secret_of(self, game_name: str) -> str:
        """Return the secret of a practice game. For a new game, one is drawn at random.

        `game_name` is NAME in the page's `?game=NAME`, or "" for the entrant's game.
        """
        if game_name not in self._secrets:
            self._secrets[game_name] = random.SystemRandom().choice(self.rules.answers)
        return self._secrets[game_name]


class _PracticeHandler(BaseHTTPRequestHandler):
    """Answers one request to the practice server."""

    server: _PracticeServer

    def do_GET(self) -> None:
        """Answer a request to the practice server: judge a guess, or else send the page.

        A query such as `?guess=crane&guess=moist` has a game's guesses so far, of which the last is
        judged. `game=NAME` picks a person's game in place of the entrant's.
        """
        query = parse_qs(urlsplit(self.path).query)
        game_name = query["game"][0] if "game" in query else _ENTRANTS_GAME

        if "guess" in query:
            secret = self.server.secret_of(game_name)
            judgement = _judge_last_guess(self.server.rules, secret, query["guess"])
            self._send("application/json", json.dumps(judgement))
        elif game_name == _ENTRANTS_GAME:
            self._send("text/html", self.server.entrants_page)
        else:
            self._send("text/html", self.server.persons_page)

    def log_message(self, *_: object) -> None:
        """Log nothing, where the base class would print each request on stderr."""

    def _send(self, content_type: str, body: str) -> None:
        """Answer the HTTP request with status 200 and this text."""
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", f"{content_type}; charset=utf-8")
        self.end_headers()
        self.wfile.write(body.encode())


def _judge_last_guess(rules: Rules, secret: str, guesses: list[str]) -> _Judgement:
    """Give the feedback for the last of a practice game's guesses, or say why it is refused.

    The earlier guesses say what hard mode demands. The secret is added once the game is over, for
    the page to show.
    """
    *earlier_guesses, guess = guesses
    if len(guess) < rules.length:
        return {"refusal": "Not enough letters"}
    if not allowed_words(rules).issuperset(guesses):
        return {"refusal": "Not in word list"}

    mode = mode_of(rules)
    history = tuple((word, compare(secret, word)) for word in earlier_guesses)
    if demand := mode.unmet_demand(guess, history):
        # As text, a demand reads like 'letter 2 must be "A"'.
        letter_as_on_tiles = alphabet_of(rules).face(demand.letter)
        return {"refusal": f"In {mode} mode, {demand._replace(letter=letter_as_on_tiles)}"}

    judgement = _Judgement(feedback=compare(secret, guess))
    if guess == secret or len(guesses) >= rules.max_guesses:
        judgement["secret"] = secret
    return judgement


def _render_page(rules: Rules, entrant_name: str | None, day: datetime.date | None) -> str:
    """Return the practice page's HTML, headed with the name of the entrant that plays on it.

    With no name, the page is for a person's own game. `day` is the real day that it replays.
    """
    environment = jinja2.Environment(loader=jinja2.PackageLoader("arena.live"), autoescape=True)
    return environment.get_template("practice.html").render(
        rules=rules,
        mode=mode_of(rules),
        alphabet=alphabet_of(rules),
        entrant_name=entrant_name,
        day=day,
        key_rows=_keyboard_rows(rules),
    )


def _keyboard_rows(rules: Rules) -> list[str]:
    """Lay out the keys on the screen for a word list, as one string of letters for each row.

    If at least half of the list's letters are from a to z, it gets the QWERTY rows. All other
    letters come above those, in order.
    """
    letters = set("".join(rules.guesses))
    if len(letters) > _MAX_KEYS:  # too many to show, so the page gets no keyboard
        return []

    latin_letters = letters.intersection("".join(_QWERTY_ROWS))
    if 2 * len(latin_letters) >= len(letters):
        qwerty_rows = list(_QWERTY_ROWS)
        other_letters = sorted(letters - latin_letters)
    else:
        qwerty_rows = []
        other_letters = sorted(letters)

    other_rows = [
        "".join(other_letters[start : start + _KEYS_IN_A_ROW])
        for start in range(0, len(other_letters), _KEYS_IN_A_ROW)
    ]
    return other_rows + qwerty_rows

"""The practice page: a game of our own on loopback, and the site plugin that reads it.

The secret stays in the server until the game is over.
"""

import json
import logging
import random
import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

import jinja2
from playwright.sync_api import Error, Page

from arena.game.alphabet import alphabet_of
from arena.game.feedback import compare
from arena.game.rules import Rules, allowed_words, mode_of
from arena.live.browser import wait_until_closed
from arena.live.site import Sight, Site

_QWERTY = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_KEYS_IN_A_ROW, _MOST_KEYS = 10, 60

_READING_SECONDS = 8
_LOOK = """() => [
    [...document.querySelectorAll("#practice .row")].map(row =>
        [...row.children].map(tile => [tile.dataset.letter ?? "", tile.dataset.colour ?? ""])),
    document.querySelector("#practice").ariaBusy === "true",
    document.querySelector("#message").textContent,
]"""


@contextmanager
def serve_practice(rules: Rules, secret: str, player: str) -> Iterator[str]:
    """The address of a page on which `player` is to find `secret`.

    With `?game=NAME` it is a person's game instead, and each name has a secret drawn for it.
    """
    secrets = defaultdict(lambda: random.SystemRandom().choice(rules.answers), {"": secret})
    entrants_page, persons_page = _render(rules, player), _render(rules, None)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            query = parse_qs(urlsplit(self.path).query)
            game = query.get("game", [""])[0]
            kind, body = "text/html", persons_page if game else entrants_page
            if guesses := query.get("guess"):
                reply = _judge(rules, secrets[game], guesses)
                kind, body = "application/json", json.dumps(reply)
            self.send_response(HTTPStatus.OK)
            self.send_header("Content-Type", f"{kind}; charset=utf-8")
            self.end_headers()
            self.wfile.write(body.encode())

        def log_message(self, *_: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


def _judge(rules: Rules, secret: str, guesses: list[str]) -> dict[str, str]:
    """The feedback for the last of a game's guesses, or why it is refused."""
    *earlier, guess = guesses
    if len(guess) < rules.length:
        return {"refusal": "Not enough letters"}
    if not allowed_words(rules).issuperset(guesses):
        return {"refusal": "Not in word list"}
    history = tuple((word, compare(secret, word)) for word in earlier)
    if demand := mode_of(rules).unmet_demand(guess, history):
        as_on_tiles = demand._replace(letter=alphabet_of(rules).face(demand.letter))
        return {"refusal": f"In {mode_of(rules)} mode, {as_on_tiles}"}
    is_over = guess == secret or len(guesses) >= rules.max_guesses
    return {"feedback": compare(secret, guess)} | ({"secret": secret} if is_over else {})


def _keyboard(rules: Rules) -> list[str]:
    """Rows of keys: QWERTY for a list in Latin letters, and all other letters in order."""
    letters = set("".join(rules.guesses))
    latin = letters.intersection("".join(_QWERTY))
    rows = list(_QWERTY) if 2 * len(latin) >= len(letters) else []
    others = "".join(sorted(letters.difference(*rows)))
    more = [others[n : n + _KEYS_IN_A_ROW] for n in range(0, len(others), _KEYS_IN_A_ROW)]
    return [*more, *rows] if len(letters) <= _MOST_KEYS else []


def _render(rules: Rules, player: str | None) -> str:
    environment = jinja2.Environment(loader=jinja2.PackageLoader("arena.live"), autoescape=True)
    return environment.get_template("practice.html").render(
        rules=rules,
        mode=mode_of(rules),
        letters=alphabet_of(rules),
        player=player,
        keys=_keyboard(rules),
    )


log = logging.getLogger(__name__)


class Practice(Site):
    """The site plugin that reads arena's own practice page."""

    url = "http://127.0.0.1/"
    marker = "#practice[data-ready]"
    field = "input"

    def look(self) -> Sight:
        return Sight(*self.page.evaluate(_LOOK))

    def hard_mode(self, switch_on: bool) -> bool:
        return self.shows("#mode")

    def strict_mode(self, switch_on: bool) -> bool:
        return self.shows("#mode.strict")

    def title(self) -> str:
        return "arena practice"


def leave_open(page: Page) -> None:
    """Give time to read the end. A person who starts a game then keeps the window."""
    with suppress(Error):  # the time is up, or the window was closed
        page.evaluate("seconds => announceClosing(seconds)", _READING_SECONDS)
        page.wait_for_url(
            lambda url: "game=" in url, wait_until="commit", timeout=1000 * _READING_SECONDS
        )
        log.info("It is your turn. Close the window when you have had enough.")
        wait_until_closed(page)

"""A game of our own on loopback. The secret stays in the server, as on a fair site."""

import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

import jinja2

from arena.game.feedback import compare
from arena.game.rules import Rules, allowed, mode_of
from arena.live.site import Sight, Site

_QWERTY = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_MOST_KEYS = 48
_LOOK = """() => [
    [...document.querySelectorAll("#practice .row")].map(row =>
        [...row.children].map(tile => [tile.textContent, tile.dataset.colour ?? ""])),
    document.querySelector("#practice").ariaBusy === "true",
    document.querySelector("#message").textContent,
]"""


class Practice(Site):
    url = "http://127.0.0.1/"
    marker = "#practice[data-ready]"

    def look(self) -> Sight:
        return Sight(*self.page.evaluate(_LOOK))

    def hard_mode(self, switch_on: bool) -> bool:
        return self.shows("#mode")

    def strict_mode(self, switch_on: bool) -> bool:
        return self.shows("#mode.strict")

    def title(self) -> str:
        return "arena practice"


@contextmanager
def serve_practice(rules: Rules, secret: str, player: str) -> Iterator[str]:
    """The address of a page on which `secret` is waiting to be found."""
    page = _render(rules, player)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            guesses = parse_qs(urlsplit(self.path).query).get("guess")
            body = json.dumps(_judge(rules, secret, guesses)) if guesses else page
            kind = "application/json" if guesses else "text/html"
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
    if not allowed(rules).issuperset(guesses):
        return {"refusal": "Not in word list"}
    *earlier, guess = guesses
    history = tuple((word, compare(secret, word)) for word in earlier)
    if demand := mode_of(rules).unmet_demand(guess, history):
        return {"refusal": f"In {mode_of(rules)} mode, {demand}"}
    return {"feedback": compare(secret, guess)}


def _render(rules: Rules, player: str) -> str:
    alphabet = "".join(sorted(set("".join(rules.guesses))))
    keys = [alphabet[start : start + 10] for start in range(0, len(alphabet), 10)]
    if set(alphabet) <= set("".join(_QWERTY)):
        keys = list(_QWERTY)
    environment = jinja2.Environment(loader=jinja2.PackageLoader("arena.live"), autoescape=True)
    return environment.get_template("practice.html").render(
        rules=rules,
        mode=mode_of(rules),
        player=player,
        keys=keys if len(alphabet) <= _MOST_KEYS else [],
    )

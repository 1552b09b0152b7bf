"""A stand-in for a language model's server, on loopback, with the habits of real ones."""

import json
import re
import threading
import time
from contextlib import nullcontext, suppress
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from typing import NamedTuple

import arena

USAGE = {"prompt_tokens": 10, "completion_tokens": 3}


class Raw(NamedTuple):
    """An answer, as it is to be sent."""

    status: int
    body: object
    headers: tuple = (("Retry-After", "0.01"),)
    missing_bytes: int = 0


def completion(content, finish_reason="stop", usage=USAGE, **more):
    choice = {"index": 0, "finish_reason": finish_reason, "message": {"content": content} | more}
    return Raw(200, {"choices": [choice], "usage": usage})


def error(status, message="No", **fields):
    return Raw(status, {"error": {"message": message} | fields})


SERVER_FAULTS = {
    "429": error(429),
    "500": error(500),
    "503, as Ollama's full queue": error(503, "server busy", type="api_error", code=None),
    "a gateway's page": Raw(502, "<html>Bad gateway</html>"),
    "dropped": "dropped",
    "cut off": Raw(200, '{"choices": [', missing_bytes=99),
    "empty": Raw(200, ""),
    "white space alone": Raw(200, "\n" * 9),
    "not json": Raw(200, "<html>"),
    "no choices": Raw(200, {"choices": []}),
    "no message": Raw(200, {"choices": [{"index": 0, "finish_reason": "stop"}]}),
    "an empty message": Raw(200, {"choices": [{"message": {}, "finish_reason": "stop"}]}),
    "no content and no end": completion("", None, None),
    "200 with an error": error(200, "Provider returned error", code=502),
    "200 with a limit": error(200, "Rate limited upstream", code=429),
    "200 with an error as text": Raw(200, {"error": "model runner has stopped"}),
    "an error in the choice": Raw(
        200, {"choices": [{"message": {"content": "zonal"}, "error": {"message": "Lost"}}]}
    ),
    "broken off": completion("<guess>zonal</guess>", "error", None),
    "filtered": completion(None, "content_filter", None),
}


class ModelServer(ThreadingTCPServer):
    """Plays the first word that fits the conversation, unless `script` names something else.

    `script` is given the request's number and its messages. It returns None, a `Raw` answer,
    "dropped", or "endless" for white space that never ends.
    """

    request_queue_size, daemon_threads = 64, True

    def __init__(self, words, seconds=0, queues=False, trickles=False):
        """One that `queues` serves a request at a time, as Ollama does. One that `trickles` sends
        white space while it thinks, as OpenRouter does."""
        super().__init__(("127.0.0.1", 0), Handler)
        self.words, self.seconds, self.trickles = words, seconds, trickles
        self.script = lambda number, messages: None
        self.requests, self.headers, self.lock = [], [], threading.Lock()
        self.turn = threading.Lock() if queues else nullcontext()
        self.server_port = self.server_address[1]
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    @property
    def keys(self):
        return {each.get("Authorization", "").removeprefix("Bearer ") for each in self.headers}

    @property
    def all_that_it_saw(self):
        return json.dumps([self.requests, list(map(dict, self.headers))])

    def best_reply(self, messages):
        said = "\n".join(each["content"] for each in messages if each["role"] == "user")
        rows = re.findall(r"(\w+): ([GYB]{2,}) \(", said)
        word = next(w for w in self.words if all(arena.compare(w, g) == f for g, f in rows))
        return f"Not <guess>wrong</guess>, I think.\n<GUESS> {word.upper()} </GUESS> Good luck!"


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        with server.lock:
            server.headers.append(self.headers)
            server.requests.append(request | {"path": self.path})
            action = server.script(len(server.requests), request["messages"])
        with server.turn, suppress(OSError):  # the client may have gone
            if action == "endless":
                self.answer(Raw(200, ""), spaces=10_000)
            elif action != "dropped":
                time.sleep(0 if server.trickles else server.seconds)
                spaces = round(server.seconds / 0.02) if server.trickles else 0
                self.answer(action or completion(server.best_reply(request["messages"])), spaces)

    def answer(self, raw, spaces):
        body = (raw.body if isinstance(raw.body, str) else json.dumps(raw.body)).encode()
        self.send_response(raw.status)
        length = ("Content-Length", spaces + len(body) + raw.missing_bytes)
        for header in ("Content-Type", "application/json"), length, *raw.headers:
            self.send_header(*header)
        self.end_headers()
        for _ in range(spaces):
            self.wfile.write(b"\n")
            time.sleep(0.02)
        self.wfile.write(body)

    def log_message(self, *_):
        pass

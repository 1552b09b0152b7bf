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
TRICKLE_SECONDS = 0.02  # between two blank lines


class RawResponse(NamedTuple):
    """An HTTP response, just as the server is to send it."""

    status: int
    body: object
    headers: tuple = (("Retry-After", "0.01"),)
    missing_bytes: int = 0
    """How many bytes are announced and never sent."""


def completion(content, finish_reason="stop", usage=USAGE, **more):
    """A response with the model's reply. `more` has further fields of the message."""
    choice = {"index": 0, "finish_reason": finish_reason, "message": {"content": content} | more}
    return RawResponse(200, {"choices": [choice], "usage": usage})


def error(status, message="No", **fields):
    """A response with an error in OpenAI's form."""
    return RawResponse(status, {"error": {"message": message} | fields})


SERVER_FAULTS = {
    "429": error(429),
    "500": error(500),
    "503, as Ollama's full queue": error(503, "server busy", type="api_error", code=None),
    "a gateway's page": RawResponse(502, "<html>Bad gateway</html>"),
    "dropped": "dropped",
    "cut off": RawResponse(200, '{"choices": [', missing_bytes=99),
    "empty": RawResponse(200, ""),
    "white space alone": RawResponse(200, "\n" * 9),
    "not json": RawResponse(200, "<html>"),
    "no choices": RawResponse(200, {"choices": []}),
    "no message": RawResponse(200, {"choices": [{"index": 0, "finish_reason": "stop"}]}),
    "an empty message": RawResponse(200, {"choices": [{"message": {}, "finish_reason": "stop"}]}),
    "no content and no end": completion("", None, None),
    "200 with an error": error(200, "Provider returned error", code=502),
    "200 with a limit": error(200, "Rate limited upstream", code=429),
    "200 with an error as text": RawResponse(200, {"error": "model runner has stopped"}),
    "an error in the choice": RawResponse(
        200, {"choices": [{"message": {"content": "zonal"}, "error": {"message": "Lost"}}]}
    ),
    "broken off": completion("<guess>zonal</guess>", "error", None),
    "filtered": completion(None, "content_filter", None),
}


class ModelServer(ThreadingTCPServer):
    """Plays the first word that fits the conversation, unless `script` names something else.

    `script` is given the request's number and its messages. It returns None, a `RawResponse`,
    "dropped", or "endless" for white space that never ends.
    """

    request_queue_size = 64
    daemon_threads = True

    def __init__(self, words, seconds=0, queues=False, trickles=False):
        """Serve a model that knows these words, and thinks for `seconds` at each request.

        A server that `queues` takes one request at a time, as Ollama does. One that `trickles`
        sends white space while it thinks, as OpenRouter does.
        """
        super().__init__(("127.0.0.1", 0), Handler)
        self.words = words
        self.seconds = seconds
        self.trickles = trickles
        self.script = lambda number, messages: None
        self.requests = []
        self.headers = []
        self.lock = threading.Lock()
        self.turn = threading.Lock() if queues else nullcontext()
        self.server_port = self.server_address[1]
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    @property
    def keys(self):
        """The keys or logins that came with the requests, and an empty text if one had none."""
        return {each.get("Authorization", "").removeprefix("Bearer ") for each in self.headers}

    @property
    def all_that_it_saw(self):
        """Every request and header so far, as one text to search."""
        return json.dumps([self.requests, list(map(dict, self.headers))])

    def best_reply(self, messages):
        """A chatty reply whose guess is the first word that fits the feedback so far."""
        prompts = "\n".join(message["content"] for message in messages if message["role"] == "user")
        history = re.findall(r"(\w+): ([GYB]{2,}) \(", prompts)  # as in "crane: BYBBG ("

        def fits(word):
            return all(arena.compare(word, guess) == feedback for guess, feedback in history)

        word = next(filter(fits, self.words))
        return f"Not <guess>wrong</guess>, I think.\n<GUESS> {word.upper()} </GUESS> Good luck!"


class Handler(BaseHTTPRequestHandler):
    """Notes each request on the `ModelServer`, and responds as its script says."""

    def do_POST(self):
        server = self.server
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        with server.lock:
            server.headers.append(self.headers)
            server.requests.append(request | {"path": self.path})
            action = server.script(len(server.requests), request["messages"])
        with server.turn, suppress(OSError):  # the client may have gone
            if action == "endless":
                self.answer(RawResponse(200, ""), spaces=10_000)
            elif action != "dropped":
                spaces = 0
                if server.trickles:
                    spaces = round(server.seconds / TRICKLE_SECONDS)
                else:
                    time.sleep(server.seconds)
                response = action or completion(server.best_reply(request["messages"]))
                self.answer(response, spaces)

    def answer(self, raw, spaces):
        """Send a response, after trickling so many blank lines."""
        text = raw.body if isinstance(raw.body, str) else json.dumps(raw.body)
        body = text.encode()
        self.send_response(raw.status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", spaces + len(body) + raw.missing_bytes)
        for name, value in raw.headers:
            self.send_header(name, value)
        self.end_headers()

        for _ in range(spaces):
            self.wfile.write(b"\n")
            time.sleep(TRICKLE_SECONDS)
        self.wfile.write(body)

    def log_message(self, *_):
        pass

"""A stand-in for a language model's server, on loopback."""

import json
import re
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import arena

NETWORK_FAULTS = ["429", "500", "503", "dropped", "cut off", "empty", "no choices", "not json"]


class ModelServer(ThreadingHTTPServer):
    """Plays the first word that fits the conversation, unless `script` names something else.

    `script` is given the request's number and its messages. It returns None, an HTTP status, one of
    NETWORK_FAULTS, or the text of a reply in a list.
    """

    request_queue_size = 64

    def __init__(self, words, seconds=0):
        super().__init__(("127.0.0.1", 0), Handler)
        self.words, self.seconds = words, seconds
        self.script = lambda number, messages: None
        self.requests, self.keys, self.lock = [], set(), threading.Lock()
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def best_reply(self, messages):
        said = "\n".join(each["content"] for each in messages if each["role"] == "user")
        rows = re.findall(r"(\w+): ([GYB]{2,}) \(", said)
        word = next(w for w in self.words if all(arena.compare(w, g) == f for g, f in rows))
        return f"Not <guess>wrong</guess>, I think.\n<GUESS> {word.upper()} </GUESS> Good luck!"


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server, key = self.server, self.headers["Authorization"].removeprefix("Bearer ")
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        with server.lock:
            server.keys.add(key)
            server.requests.append(request)
            action = server.script(len(server.requests), request["messages"])
        time.sleep(server.seconds)
        text = action[0] if isinstance(action, list) else server.best_reply(request["messages"])
        choice = {"index": 0, "finish_reason": "stop", "message": {"content": text}}
        usage = {"prompt_tokens": 10, "completion_tokens": 3}
        body = json.dumps({"choices": [] if action == "no choices" else [choice], "usage": usage})
        if str(action).isdigit():
            self.answer(
                int(action), json.dumps({"error": {"message": f"No, and your key is {key}"}})
            )
        elif action == "cut off":
            self.answer(200, body[:20], len(body))
        elif action != "dropped":
            self.answer(200, {"empty": "", "not json": "<html>"}.get(str(action), body))

    def answer(self, status, body, length=None):
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(length or len(body)))
        self.send_header("Retry-After", "0.01")
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass

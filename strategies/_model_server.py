"""For `model`: asking an OpenAI-compatible server, through all its faults.

The client is an extra, and `arena list` must work without it, so it is imported late.
"""

import os
import random
import re
import time
from functools import cache
from itertools import count
from typing import Any

import arena

FIRST_DELAY, LONGEST_DELAY, LONGEST_ASKED_DELAY = 0.5, 5, 60  # seconds
FIRST_CONTACT_ATTEMPTS = 3  # for a server that is not there at all

reached: set[str | None] = set()


class Server:
    """Asks until it is answered. The server's faults cost the model neither a game nor time."""

    def __init__(self, url: str | None, name: str, attempts: int, wait: float) -> None:
        self.name, self.attempts, self.wait = name, attempts, wait
        self.key = os.environ.get("OPENAI_API_KEY", "").strip()
        if not name:
            raise arena.SetupError("it needs the model's name, as in model:name=llama3:8b.")
        if attempts < 1 or not wait > 0:
            raise arena.SetupError("attempts and wait must be above 0.")
        if not (self.key.isascii() and self.key.isprintable()):
            raise arena.SetupError(
                "OPENAI_API_KEY holds a character that no key has. Set it again."
            )
        self.url = url or os.environ.get("OPENAI_BASE_URL")
        self.client = client_for(self.url, self.key)

    def ask(
        self, turn: arena.Turn, messages: list[dict[str, str]], settings: dict[str, Any]
    ) -> str:
        import openai

        for attempt in count(1):
            started, attempts = time.monotonic(), self.attempts
            delay = min(FIRST_DELAY * 2 ** min(attempt - 1, 10), LONGEST_DELAY)
            try:
                completion = self.client.chat.completions.create(
                    model=self.name, messages=messages, timeout=self.wait, **settings
                )
                reached.add(self.url)
                return self.text_of(completion, turn)
            except openai.APIStatusError as error:
                trouble = self.trouble_or_raise(error, is_first=len(messages) == 1)
                delay = asked_delay(error.response.headers.get("retry-after"), delay)
            except openai.APITimeoutError:
                trouble = f"no answer came in {self.wait:g} s; for a slow model, raise wait"
            except openai.APIConnectionError as error:
                trouble = "the connection was dropped"
                if type(error.__cause__).__name__ == "ConnectError":
                    trouble = "no connection could be made"
                    attempts = attempts if self.url in reached else FIRST_CONTACT_ATTEMPTS
            except (openai.APIError, ValueError, LookupError, TypeError, AttributeError):
                trouble = "its answer was cut off, or was no chat completion"
            turn.note(failed_calls=1, failure=trouble)
            if attempt >= min(attempts, self.attempts):
                break
            # Games that were throttled together should not all come back together.
            delay *= random.SystemRandom().uniform(1, 1.25)
            turn.excuse(time.monotonic() - started + delay)
            time.sleep(delay)
        raise arena.Unavailable(
            f"the server at {self.client.base_url.netloc.decode()} failed every attempt "
            f"({attempt} in all): "
            f"{trouble}. See that it is up at that url, and run again."
        )

    def text_of(self, completion: Any, turn: arena.Turn) -> str:
        choice = completion.choices[0]
        if choice.finish_reason == "error":
            raise ValueError
        text = self.without_key(choice.message.content or "")
        used = [
            getattr(completion.usage, f"{part}_tokens", 0) or 0 for part in ("prompt", "completion")
        ]
        turn.note(calls=1, tokens=sum(used), input_tokens=used[0], output_tokens=used[1])
        return text

    def trouble_or_raise(self, error: Any, is_first: bool) -> str:
        """What the server said, if asking again may help. Else raise."""
        status = error.status_code
        if status in (401, 403):  # servers quote parts of the key in these
            raise arena.SetupError(
                f"the server refuses access (HTTP {status}). Set OPENAI_API_KEY to a key that may "
                f'use "{self.name}".'
            ) from None
        body = error.body.get("message", error.body) if isinstance(error.body, dict) else error.body
        said = (
            f"HTTP {status}: {' '.join(self.without_key(str(body or 'no reason')).split())[:300]}"
        )
        if status in (408, 409, 429) or status >= 500:
            if error.code != "insufficient_quota":
                return said
        elif is_first:
            raise arena.SetupError(
                f'the server will not run "{self.name}" ({said}). Check name and url; a local '
                "server's url usually ends in /v1."
            ) from None
        raise arena.Unavailable(
            f"the server refused a request ({said}). Mend that, and run again."
        ) from None

    def without_key(self, text: str) -> str:
        # A stand-in such as "x", which local servers are given, would match inside words.
        return text.replace(self.key, "[key]") if len(self.key) > 7 else text


def asked_delay(header: str | None, usual: float) -> float:
    is_seconds = header is not None and re.fullmatch(r"\d+(\.\d+)?", header)
    return min(float(str(header)), LONGEST_ASKED_DELAY) if is_seconds else usual


@cache
def client_for(url: str | None, key: str) -> Any:
    try:
        import openai
    except ImportError:
        raise arena.SetupError(
            "it needs the openai package. Run pip install openai, or in arena's checkout: "
            'pip install ".[models]"'
        ) from None
    if not (url or key):
        raise arena.SetupError("it needs a key in OPENAI_API_KEY, or the url of a local server.")
    if url and not re.match(r"https?://[^\s/]", url):
        raise arena.SetupError("its url must be a whole address, as in http://localhost:11434/v1.")
    # The retries are ours, so that the time which they take can be excused.
    return openai.OpenAI(base_url=url, api_key=key or "none", max_retries=0)

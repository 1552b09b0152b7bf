"""For `model`: asking an OpenAI-compatible server, through all its faults.

The HTTP client is an extra, and `arena list` must work without it, so it is imported late.
"""

import json
import random
import re
from functools import cache
from importlib.util import find_spec
from itertools import count
from time import monotonic, sleep
from typing import Any

from _model_address import Address
from _model_answers import TroubleError, Usage, read_answer, text_of

import arena

FIRST_DELAY, MINUTE = 0.5, 60  # seconds
FIRST_CONTACT_ATTEMPTS = 3  # for a server that is not there at all
NO_CONNECTION, LONGEST_REASON = "no connection could be made", 300
OLD_LIMIT, NEW_LIMIT = "max_tokens", "max_completion_tokens"

# The addresses and models that have answered in this process, and so are rightly named.
have_answered: set[object] = set()


class Server:
    """Asks until it is answered. The server's faults cost the model neither a game nor time."""

    def __init__(
        self,
        address: Address,
        settings: dict[str, Any],
        price: tuple[float, ...],
        attempts: int,
        wait: float,
    ) -> None:
        if not find_spec("httpx2"):
            raise arena.SetupError(
                "it needs the httpx2 package. Run pip install httpx2, or in arena's checkout: "
                'pip install ".[models]"'
            )
        self.address, self.price, self.attempts, self.wait = address, price, attempts, wait
        self.settings = {key: value for key, value in settings.items() if value is not None}
        self.identity, self.asked_delay = (address.endpoint, str(settings["model"])), 0.0
        if address.is_openai:
            self.rename_limit()

    def ask(self, turn: arena.Turn, conversation: list[tuple[str, str]]) -> str:
        messages = [{"role": role, "content": text} for role, text in conversation]
        used, tries = 0.0, count()
        while True:
            started = monotonic()
            try:
                return self.try_once(turn, messages)
            except TroubleError as error:
                trouble = error
            reason = self.address.without_secrets(str(trouble))[:LONGEST_REASON]
            turn.note(failed_calls=1, failure=reason)
            if trouble.status == 400 and NEW_LIMIT in reason and self.rename_limit():
                continue
            self.require_hope(trouble, reason, used)
            delay = min(FIRST_DELAY * 2 ** min(next(tries), 10), MINUTE)
            if trouble.status == 429:  # such limits are by the minute, so a minute is one attempt
                delay = max(delay, self.asked_delay)
                used += delay / MINUTE
            else:
                delay, used = self.asked_delay or delay, used + 1
            # Games that were throttled together should not all come back together.
            delay *= random.SystemRandom().uniform(1, 1.25)
            turn.excuse(monotonic() - started + delay)
            sleep(delay)

    def try_once(self, turn: arena.Turn, messages: list[dict[str, str]]) -> str:
        import anyio.from_thread

        self.asked_delay = 0
        # Only a task can be stopped whatever it waits for, and a notebook's own loop is taken.
        with anyio.from_thread.start_blocking_portal() as portal:
            response = portal.call(self.post, self.settings | {"messages": messages})
        if re.fullmatch(r"[0-9]+(\.[0-9]+)?", asked := response.headers.get("retry-after", "")):
            self.asked_delay = min(float(asked), MINUTE)
        if response.has_redirect_location:  # the key is for this address alone
            raise TroubleError(f"it points to {response.headers['location']}", response.status_code)
        answer = read_answer(response.text)
        self.note_usage(turn, answer.usage)
        text = text_of(answer, response.status_code, response.text)
        turn.note(calls=1)
        have_answered.add(self.identity)
        return text

    async def post(self, request: dict[str, Any]) -> Any:
        import anyio
        import httpx2

        address, trust = self.address, certificates()
        direct = None if address.may_use_proxy else httpx2.AsyncHTTPTransport(trust)
        headers = address.headers | {"Content-Type": "application/json"}
        try:
            with anyio.fail_after(self.wait):
                async with httpx2.AsyncClient(verify=trust, transport=direct, timeout=None) as http:
                    body = json.dumps(request, default=str)
                    return await http.post(address.endpoint, content=body, headers=headers)
        except TimeoutError:
            raise TroubleError(
                f"no answer came in {self.wait:g} s; for a slow model, raise wait or lower jobs"
            ) from None
        except (httpx2.ConnectError, httpx2.ProxyError) as error:
            raise TroubleError(f"{NO_CONNECTION} ({error})") from None
        except (httpx2.HTTPError, OSError):
            raise TroubleError("the connection was dropped") from None
        except Exception as error:  # as for a bad proxy; it must not pass for the model's fault
            raise arena.SetupError(f"no request can be sent: {error}. Check url.") from None

    def note_usage(self, turn: arena.Turn, usage: Usage | None) -> None:
        if not usage:
            return
        read, written = usage.prompt_tokens or 0, usage.completion_tokens or 0
        turn.note(tokens=read + written, input_tokens=read, output_tokens=written)
        if self.price:
            turn.note(cost_usd=(read * self.price[0] + written * self.price[1]) / 1e6)
        elif isinstance(usage.cost, int | float):
            turn.note(cost_usd=usage.cost)

    def rename_limit(self) -> bool:
        """OpenAI has renamed it, and most servers that follow its protocol have not."""
        if is_old := OLD_LIMIT in self.settings:
            self.settings.setdefault(NEW_LIMIT, self.settings.pop(OLD_LIMIT))
        return is_old

    def require_hope(self, trouble: TroubleError, reason: str, used: float) -> None:
        """Raise, unless another try may help. `used` is the attempts before this one."""
        status, server = trouble.status, f"the server at {self.address.base.netloc}"
        has_answered = self.identity in have_answered
        if trouble.is_spent:
            raise arena.Unavailable(f"{server} wants payment ({reason}). Pay, and run again.")
        if status == 401:  # its reason may quote a part of the key
            raise arena.SetupError(f"{server} refuses access (HTTP 401). {self.address.remedy}")
        if 300 <= status < 500 and status not in (408, 409, 429):
            if has_answered or status == 403:
                kind = arena.Unavailable if has_answered else arena.SetupError
                raise kind(f"{server} refused a request ({reason}). Mend that, and run again.")
            raise arena.SetupError(
                f'{server} will not run "{self.settings["model"]}" ({reason}). Check name and '
                "url; a local server's url usually ends in /v1."
            )
        is_absent = reason.startswith(NO_CONNECTION) and not has_answered
        attempts = min(self.attempts, FIRST_CONTACT_ATTEMPTS) if is_absent else self.attempts
        if used >= attempts - 1:
            remedy = "Lower jobs" if status == 429 else "See that it works at that url"
            raise arena.Unavailable(
                f"{server} failed every attempt ({attempts} in all): {reason}. {remedy}, and run "
                "again."
            )


@cache
def certificates() -> Any:
    """Loading them takes longer than a request to a local server."""
    import httpx2

    return httpx2.create_ssl_context()

"""Sending a conversation to an OpenAI-compatible server, and retrying when the server fails.

httpx2 and anyio are optional, and `arena list` must work without them, so they are imported late.
"""

import json
import random
import re
from functools import cache
from http import HTTPStatus
from importlib.util import find_spec
from pathlib import PureWindowsPath
from time import monotonic, sleep
from typing import TYPE_CHECKING, Any, Literal, TypedDict

import arena

from .address import ServerAddress
from .responses import ChatResponse, ModelReply, RequestError, TokenUsage, parse_response, reply_in

if TYPE_CHECKING:
    from ssl import SSLContext

    from httpx2 import Response

# The pause before a retry starts at the first of these, and doubles until it reaches the second.
FIRST_DELAY_SECONDS = 0.5
LONGEST_DELAY_SECONDS = 60
# Rate limits are by the minute, so a minute of waiting for one counts as one attempt.
RATE_LIMIT_SECONDS = 60
# A server that has never been reached is probably not there at all, so it gets fewer attempts.
FIRST_CONTACT_ATTEMPTS = 3
# Any other status from 300 to 499 means that the same request would be refused again.
RETRIED_STATUSES = (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.CONFLICT, HTTPStatus.TOO_MANY_REQUESTS)
WRONG_ADDRESS_STATUSES = (HTTPStatus.NOT_FOUND, HTTPStatus.METHOD_NOT_ALLOWED)
# How many characters of a server's reason are quoted, as it may be a whole web page.
LONGEST_REASON = 300

# OpenAI has renamed this parameter, and most servers that follow its protocol have not.
OLD_TOKEN_LIMIT = "max_tokens"
NEW_TOKEN_LIMIT = "max_completion_tokens"
# The parameters by which a user can limit a reply. The last is llama.cpp's.
TOKEN_LIMITS = (OLD_TOKEN_LIMIT, NEW_TOKEN_LIMIT, "n_predict")
# A server's count of a reply's tokens can fall a little short of the limit that ended it.
TOKEN_COUNT_SLACK = 100

# A Retry-After header that is a number of seconds, such as 2 or 0.5, and not a date.
SECONDS = re.compile(r"[0-9]+(\.[0-9]+)?")

# Each (URL, model's name) that has replied in this process, and so is known to be rightly named.
_models_that_replied: set[tuple[str, str]] = set()


class ChatMessage(TypedDict):
    """One message of a conversation, as it is sent to the server."""

    role: Literal["system", "user", "assistant"]
    content: str


class ChatClient:
    """Gets one model's replies. A server's failures cost the model neither a game nor time."""

    def __init__(
        self,
        address: ServerAddress,
        parameters: dict[str, Any],
        price: tuple[float, ...],
        attempts: int,
        timeout: float,
    ) -> None:
        """Prepare to ask the model that `parameters["model"]` names.

        `parameters` go into every request, except those that are None. `price` is empty, or the
        dollars for a million input and output tokens. A request gets `attempts` tries, each of
        `timeout` seconds.
        """
        if not find_spec("httpx2"):
            raise arena.SetupError(
                "it needs the httpx2 package. Run pip install httpx2, or in arena's checkout: "
                'pip install -e ".[models]"'
            )
        self._address = address
        self._parameters = {name: value for name, value in parameters.items() if value is not None}
        self._price = price
        self._attempts = attempts
        self._timeout = timeout
        self._model_id = (address.chat_url, str(parameters["model"]))
        """By this we remember whether the model has ever replied, and so is rightly named."""
        self._retry_after = 0.0
        """The seconds that the server asked us to wait after the latest attempt, or 0."""
        if address.is_openai:  # OpenAI has renamed `max_tokens` to `max_completion_tokens`
            self._rename_token_limit()

    def ask(self, turn: arena.Turn, conversation: list[ChatMessage]) -> ModelReply:
        """The model's reply to the conversation, after as many retries as it takes and is allowed.

        Calls, tokens and failures are noted on the turn, and time lost to failures does not count
        as the entrant's. Raises `Unavailable` or `SetupError` once another attempt is of no use.
        """
        attempts_used = 0.0
        backoff = FIRST_DELAY_SECONDS
        while True:
            started = monotonic()
            try:
                return self._ask_once(turn, conversation)
            except RequestError as error:
                failure = error

            reason = self._address.hide_credentials(str(failure))[:LONGEST_REASON]
            turn.note(failed_calls=1, failure=reason)

            # Some servers take `max_tokens` only under its newer name. That retry is free.
            wants_new_name = failure.status == HTTPStatus.BAD_REQUEST and NEW_TOKEN_LIMIT in reason
            if wants_new_name and OLD_TOKEN_LIMIT in self._parameters:
                self._rename_token_limit()
                continue
            self._raise_if_refused(failure, reason)
            self._raise_if_out_of_attempts(failure, reason, attempts_used)

            # `_ask_once` has set `_retry_after` to the pause that the server asked for, or to 0.
            if failure.status == HTTPStatus.TOO_MANY_REQUESTS:
                delay = max(backoff, self._retry_after)
                # Rate limits are by the minute, so a minute of waiting counts as one attempt.
                attempts_used += delay / RATE_LIMIT_SECONDS
            else:
                delay = self._retry_after or backoff
                attempts_used += 1
            backoff = min(2 * backoff, LONGEST_DELAY_SECONDS)

            # Games that were throttled together should not all come back together.
            delay *= random.SystemRandom().uniform(1, 1.25)
            turn.excuse(monotonic() - started + delay)
            sleep(delay)

    def _ask_once(self, turn: arena.Turn, conversation: list[ChatMessage]) -> ModelReply:
        """Send one request, and return the model's reply or raise `RequestError`.

        The call and its tokens are noted on the turn, and any pause that the server asks for is
        kept for the next retry. A reply that the server's own limit cut off raises `Unavailable`.
        """
        import anyio.from_thread

        self._retry_after = 0
        # The request is async, because only a task can be timed out whatever it is waiting for.
        # It gets a thread of its own, because in a notebook this thread's event loop is taken.
        with anyio.from_thread.start_blocking_portal() as portal:
            http_response = portal.call(self._post, self._parameters | {"messages": conversation})

        retry_after = http_response.headers.get("retry-after", "")
        if SECONDS.fullmatch(retry_after):
            self._retry_after = min(float(retry_after), LONGEST_DELAY_SECONDS)

        status = http_response.status_code
        if http_response.has_redirect_location:  # never followed: the key is for this address alone
            raise RequestError(f"it points to {http_response.headers['location']}", status)

        response = parse_response(http_response.text)
        has_known_cost = self._note_usage(turn, response.usage)
        reply = reply_in(response, status, http_response.text, asks_to_wait=bool(retry_after))
        _models_that_replied.add(self._model_id)  # so a later refusal is not blamed on its name
        if http_response.is_success:
            self._note_call(turn, response, has_known_cost)
        else:  # a cut-off that came as an error, which is not billed
            turn.note(failed_calls=1)
        if reply.is_cut_off:
            self._raise_unless_cut_off_by_user(response.usage)
        return reply

    async def _post(self, request: dict[str, Any]) -> "Response":
        """Post the request as JSON. Raises `RequestError` if no whole response comes in time."""
        import anyio
        import httpx2

        ssl_context = _ssl_context()
        # A client that is given a transport ignores the proxies that the environment names.
        transport = None if self._address.may_use_proxy else httpx2.AsyncHTTPTransport(ssl_context)
        headers = self._address.headers | {"Content-Type": "application/json"}
        try:
            with anyio.fail_after(self._timeout):
                client = httpx2.AsyncClient(verify=ssl_context, transport=transport, timeout=None)
                async with client:
                    body = json.dumps(request, default=str)
                    return await client.post(self._address.chat_url, content=body, headers=headers)
        except TimeoutError:
            raise RequestError(
                f"no answer came in {self._timeout:g} s; for a slow model, raise wait or lower jobs"
            ) from None
        except (httpx2.ConnectError, httpx2.ProxyError) as error:
            reason = f"no connection could be made ({error})"
            raise RequestError(reason, is_unreachable=True) from None
        except (httpx2.HTTPError, OSError):
            raise RequestError("the connection was dropped") from None
        except Exception as error:
            # Anything else, such as a malformed proxy address, must not count as the model's fault.
            raise arena.SetupError(f"no request can be sent: {error}. Check url.") from None

    def _note_usage(self, turn: arena.Turn, usage: TokenUsage | None) -> bool:
        """Note a request's tokens on the turn, and its cost by the user's price or the server's.

        The result is whether the cost is known.
        """
        if usage is None:
            return False
        input_tokens = usage.prompt_tokens or 0
        output_tokens = usage.output_tokens or 0
        tokens = usage.tokens
        turn.note(tokens=tokens, input_tokens=input_tokens, output_tokens=output_tokens)

        if self._price and tokens:
            input_price, output_price = self._price  # dollars for a million tokens
            turn.note(cost_usd=(input_tokens * input_price + output_tokens * output_price) / 1e6)
            return True
        if isinstance(usage.cost, int | float):  # only some servers state it, in dollars
            turn.note(cost_usd=usage.cost)
            return True
        return False

    def _note_call(self, turn: arena.Turn, response: ChatResponse, has_known_cost: bool) -> None:
        """Count a call that brought a reply, and count it under the model that the server names."""
        turn.note(calls=1)
        if has_known_cost or self._price:  # the board compares the two counts
            turn.note(priced_calls=int(has_known_cost))
        if not (response.usage and response.usage.tokens):
            turn.note(uncounted_calls=1)

        if response.model and isinstance(response.model, str):
            name = self._address.hide_credentials(response.model)
            path = PureWindowsPath(name)  # it reads either kind of slash
            if path.root:  # a local server may give its model's file, whose folder is private
                name = path.name
            turn.note(**{f"calls_to:{name}": 1})

    def _raise_unless_cut_off_by_user(self, usage: TokenUsage | None) -> None:
        """Raise `Unavailable` unless the user's own limit is what cut a reply off.

        A limit that the user did not set must lose the model no game. `usage` is the reply's.
        """
        limit = self._users_token_limit()
        tokens = usage.output_tokens if usage else None
        if limit and (not tokens or tokens >= limit - TOKEN_COUNT_SLACK):
            return

        place = f" after {tokens:,} tokens" if tokens else ""
        advice = (
            "Raise the server's limit or its context (OLLAMA_CONTEXT_LENGTH for Ollama; "
            "--n-predict and --ctx-size for llama.cpp; --max-model-len for vLLM)."
        )
        if limit:
            advice += " To count such replies against the model, lower max_tokens instead."
        else:
            advice += " To count long replies against the model, set max_tokens instead."
        advice += " That changes its rules, so all its games are then played anew."
        raise arena.Unavailable(
            f"the server at {self._address.base_url.netloc} cut off a reply{place}, at a limit of "
            f"its own. {advice}"
        )

    def _users_token_limit(self) -> int | None:
        """The lowest limit on a reply's tokens that the user has set, or None if there is none."""
        values = [self._parameters.get(name) for name in TOKEN_LIMITS]
        limits = [value for value in values if isinstance(value, int) and value > 0]
        return min(limits, default=None)

    def _rename_token_limit(self) -> None:
        """Send `max_tokens`, if it is set, as `max_completion_tokens` from now on.

        OpenAI has renamed the parameter, while most servers that follow its protocol have not.
        """
        if OLD_TOKEN_LIMIT in self._parameters:
            limit = self._parameters.pop(OLD_TOKEN_LIMIT)
            self._parameters.setdefault(NEW_TOKEN_LIMIT, limit)

    def _raise_if_refused(self, failure: RequestError, reason: str) -> None:
        """Stop the entrant if the server refused the request, so that no retry can help.

        `Unavailable` leaves the row unfinished, for a later run to resume. `SetupError` fails it.
        `reason` is the failure's message with credentials hidden. A failure that is worth a retry
        raises nothing.
        """
        server = f"the server at {self._address.base_url.netloc}"
        if failure.is_out_of_credit:
            raise arena.Unavailable(f"{server} wants payment ({reason}). Pay, and run again.")
        if failure.status == HTTPStatus.UNAUTHORIZED:
            # The reason is left out, as it may quote a part of the key.
            advice = self._address.access_advice
            raise arena.SetupError(f"{server} refuses access (HTTP 401). {advice}")

        is_refusal = 300 <= failure.status < 500 and failure.status not in RETRIED_STATUSES
        if not is_refusal:
            return

        message = f"{server} refused a request ({reason}). Mend that, and run again."
        if self._model_id in _models_that_replied:
            raise arena.Unavailable(message)  # it has replied before, so the options are right
        is_redirect = failure.status < HTTPStatus.BAD_REQUEST
        if is_redirect or failure.status in WRONG_ADDRESS_STATUSES:
            raise arena.SetupError(
                f'{server} will not run "{self._parameters["model"]}" ({reason}). Check name and '
                "url; a local server's url usually ends in /v1."
            )
        raise arena.SetupError(message)

    def _raise_if_out_of_attempts(
        self, failure: RequestError, reason: str, earlier_attempts: float
    ) -> None:
        """Raise `Unavailable` if the attempt that has just failed was the last one allowed.

        `earlier_attempts` is how many came before it, where a wait for a rate limit may count as a
        fraction. `reason` is the failure's message with credentials hidden.
        """
        allowed = self._attempts
        if failure.is_unreachable and self._model_id not in _models_that_replied:
            # A server that has never replied is probably not there at all, so give up sooner.
            allowed = min(allowed, FIRST_CONTACT_ATTEMPTS)
        if earlier_attempts < allowed - 1:
            return

        is_rate_limit = failure.status == HTTPStatus.TOO_MANY_REQUESTS
        # The option `jobs` sets how many games, and so requests, are under way at once.
        advice = "Lower jobs" if is_rate_limit else "See that it works at that url"
        raise arena.Unavailable(
            f"the server at {self._address.base_url.netloc} failed every attempt "
            f"({allowed} in all): {reason}. {advice}, and run again."
        )


@cache
def _ssl_context() -> "SSLContext":
    """The trusted certificates, cached because loading them takes longer than a local request."""
    import httpx2

    return httpx2.create_ssl_context()

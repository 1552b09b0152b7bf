"""For `model`: what servers send back, in the forms that they really use."""

import json
from contextlib import suppress
from typing import Any

import msgspec
from msgspec import UNSET, Struct, UnsetType

TEXT_PARTS = ("text", "output_text")
SPENT = ("insufficient_quota", "credit_balance_exhausted")
# After these the text is not all that the model had to say, through no fault of its own.
BROKEN_OFF = ("error", "abort", "content_filter", "insufficient_system_resource")


class Usage(Struct):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    cost: Any = None


class Part(Struct):
    type: str = "text"
    text: Any = None


class Message(Struct):
    content: str | list[Part] | UnsetType | None = UNSET


class Choice(Struct):
    message: Message | None = None
    finish_reason: str | None = None
    error: Any = None


class Answer(Struct):
    choices: list[Choice] | None = None
    usage: Usage | None = None
    error: Any = None
    message: Any = None
    """Some servers put an error's own fields here, at the top."""
    detail: Any = None


class TroubleError(Exception):
    """No reply of the model's came. The message says why."""

    def __init__(self, reason: str, status: int = 0, is_spent: bool = False) -> None:
        super().__init__(reason)
        self.status, self.is_spent = status, is_spent or status == 402


def read_answer(body: str) -> Answer:
    """It is empty if the body is anything else."""
    with suppress(ValueError, RecursionError):
        return msgspec.convert(json.loads(body), Answer, strict=False)
    return Answer()


def text_of(answer: Answer, status: int, body: str) -> str:
    """The model's reply. It raises TroubleError for all else."""
    choice = (answer.choices or [Choice()])[0]
    error = (
        answer.error or choice.error or (not answer.choices and (answer.message or answer.detail))
    )
    if error or status >= 300:
        raise reported(error or body, status)
    if not answer.choices:
        raise TroubleError("its answer was cut off, or was no chat completion")
    if choice.finish_reason in BROKEN_OFF:
        raise TroubleError(f'it broke the reply off, with the reason "{choice.finish_reason}"')
    content = choice.message.content if choice.message else UNSET
    # A model may end with nothing to say, or spend all its tokens on reasoning.
    is_its_own = choice.finish_reason == "length" or (choice.finish_reason and content is not UNSET)
    if not (choice.message and (content or is_its_own)):
        raise TroubleError("its answer held no message")
    if isinstance(content, list):
        return "".join(str(part.text or "") for part in content if part.type in TEXT_PARTS)
    return content or ""


def reported(error: Any, status: int) -> TroubleError:
    """With status 200, the error's own code is the status that the server could no longer send."""
    fields = error if isinstance(error, dict) else {}
    code = fields.get("code")
    if status < 300 and str(code).isdecimal() and 400 <= int(str(code)) < 600:
        status = int(str(code))
    is_spent = code in SPENT or fields.get("type") in SPENT
    return TroubleError(
        f"HTTP {status}: {fields.get('message') or error or 'no reason'}", status, is_spent
    )

"""Turning an exception from an entrant's code into a fault, and trusting that fault only so far."""

from arena.error_text import describe_for_author
from arena.errors import ArenaError, MachineError, SetupError, Unavailable
from arena.faults import Fault, FaultKind
from arena.keys import keyless_excerpt
from arena.sandbox.refusal_advice import refusal_advice
from arena.sandbox.refusals import refusal_behind
from arena.wording import shortened

LONGEST_CAUSE = 1000
"""The most characters of an entrant's own text that a fault keeps."""
LONGEST_ESCAPE = len(r"\udc80")
"""The most characters that one character can become when a text is made fit for UTF-8."""
LONGEST_MESSAGE = (LONGEST_ESCAPE + 1) * LONGEST_CAUSE
"""Room for a cause that is all escapes, and for arena's advice after it."""

_KIND_OF_ERROR = {
    SetupError: FaultKind.SETUP,
    Unavailable: FaultKind.SERVICE_DOWN,
    MachineError: FaultKind.SERVICE_DOWN,
}
"""The exceptions of arena's by which a strategy gives a fault its kind."""

_KINDS_OF_EXCEPTIONS = {
    FaultKind.EXCEPTION,
    FaultKind.CONFINEMENT,
    FaultKind.NO_ANSWER,
    FaultKind.CRASH,
    *_KIND_OF_ERROR.values(),
}
"""The kinds that `_kind_of` gives. Only arena's side of the channel can find the others."""


def fault_of(error: BaseException) -> Fault:
    """In the entrant's process: the fault that an exception from its code amounts to."""
    return Fault(_kind_of(error), with_refusal_advice(describe_for_author(error), error))


def with_refusal_advice(cause: str, error: BaseException) -> str:
    """Make a fault's message of `cause`, which is the text that describes `error`.

    If the error came from the sandbox refusing the entry something, advice on that is added to the
    first line. The lines below may quote a program's output, which a contest does not publish.
    """
    message = as_fault_message(cause)
    refusal = refusal_behind(error)
    if refusal is None:
        return message
    first_line, newline, rest = message.partition("\n")
    return f"{first_line} {refusal_advice(refusal)}{newline}{rest}"


def checked_fault(reported: Fault) -> Fault:
    """A fault that an entrant's process has reported, made safe to use.

    The entrant may have forged it, to claim a kind that costs it less, or to plant a command as its
    hint. So a kind that no exception leads to is replaced, the message is bounded and never empty,
    and the hint is dropped.
    """
    kind = reported.kind if reported.kind in _KINDS_OF_EXCEPTIONS else FaultKind.EXCEPTION
    message = shortened(reported.message, LONGEST_MESSAGE)
    return Fault(kind, message or as_fault_message(""))


def as_fault_message(text: str) -> str:
    """An entrant's text as a fault's message: short, never empty, and with no API key in it."""
    return keyless_excerpt(text, LONGEST_CAUSE) or "it gave no reason."


def _kind_of(error: BaseException) -> FaultKind:
    """The kind of fault that an exception from an entrant's code is, by the exception's type."""
    for error_type, kind in _KIND_OF_ERROR.items():
        if isinstance(error, error_type):
            return kind
    if not isinstance(error, Exception):  # as from sys.exit
        return FaultKind.CRASH
    if refusal_behind(error):  # the sandbox has denied the code something
        return FaultKind.CONFINEMENT
    if isinstance(error, ArenaError) and isinstance(error.__cause__, TimeoutError):
        # That is how the `program` strategy says that it gave up waiting for its program. As a
        # plugin, it can raise only arena's public exceptions.
        return FaultKind.NO_ANSWER
    return FaultKind.EXCEPTION

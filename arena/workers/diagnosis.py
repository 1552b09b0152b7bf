"""Turning an exception from an entrant's code into a fault, and trusting that fault only so far."""

from arena.errors import ArenaError, MachineError, SetupError, Unavailable, cause_of
from arena.faults import Fault, FaultKind
from arena.keys import quotable
from arena.sandbox.refusals import is_refusal, refusal_advice
from arena.wording import shortened

LONGEST_CAUSE = 1000
"""The most characters of an entrant's own text that a fault keeps."""
LONGEST_MESSAGE = 7 * LONGEST_CAUSE  # escapes and advice lengthen it

_KINDS_OF_EXCEPTIONS = (
    FaultKind.EXCEPTION,
    FaultKind.CONFINEMENT,
    FaultKind.NO_ANSWER,
    FaultKind.CRASH,
    FaultKind.SETUP,
    FaultKind.SERVICE_DOWN,
)


def fault_of(error: BaseException) -> Fault:
    """In the entrant's process: the fault that this exception is."""
    return Fault(_kind_of(error), explained(cause_of(error), error))


def explained(cause: str, error: BaseException) -> str:
    """The message for an error, with advice if it was confinement that stopped the entry."""
    return f"{as_cause(cause)} {refusal_advice()}" if is_refusal(error) else as_cause(cause)


def as_reported(fault: Fault) -> Fault:
    """A fault that came from an entrant's process, less whatever `fault_of` could not have made."""
    kind = fault.kind if fault.kind in _KINDS_OF_EXCEPTIONS else FaultKind.EXCEPTION
    return Fault(kind, shortened(fault.message, LONGEST_MESSAGE) or as_cause(""))


def as_cause(text: str) -> str:
    """An entrant's text, fit to be a fault's message."""
    return quotable(text, LONGEST_CAUSE) or "it gave no reason."


def _kind_of(error: BaseException) -> FaultKind:
    if isinstance(error, SetupError):
        return FaultKind.SETUP
    if isinstance(error, Unavailable | MachineError):
        return FaultKind.SERVICE_DOWN
    if not isinstance(error, Exception):  # as from sys.exit
        return FaultKind.CRASH
    if is_refusal(error):
        return FaultKind.CONFINEMENT
    if isinstance(error, ArenaError) and isinstance(error.__cause__, TimeoutError):
        # That is how `program` says, with public names alone, that it gave up waiting.
        return FaultKind.NO_ANSWER
    return FaultKind.EXCEPTION

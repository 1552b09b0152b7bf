"""What arena's main process and a warden say to each other.

They share a packet socket, so each message arrives whole. The entry holds neither end of it. The
main process (workers/warden_link.py) sends one-byte orders, and the warden (warden.py) answers:

    order    the warden...                                   and answers
    CHECK    checks the limits on memory and disk            YES
    FREEZE   checks them, and freezes the entry              YES if the entry is small, else NO
    WAKE     lets the entry run again; only after FREEZE     nothing

If the warden ends the entry, at a limit or because the sandbox has failed, its last message is the
fault, from `encode_fault`. That may come in place of an answer, or unasked. If the main process
closes its end, the warden exits, and the entry dies with it.
"""

import json
from typing import Final, Literal, TypeAlias

from arena.faults import Fault, FaultKind

Order: TypeAlias = Literal[b"c", b"f", b"w"]
CHECK: Final = b"c"
FREEZE: Final = b"f"
WAKE: Final = b"w"

Verdict: TypeAlias = Literal[b"+", b"-"]
YES: Final = b"+"
NO: Final = b"-"


def encode_fault(fault: Fault) -> bytes:
    """A warden's last message: the fault for which it has ended the entry, as a JSON list."""
    return json.dumps(fault).encode()


def decode_fault(message: bytes) -> Fault:
    """The fault in a warden's last message, which is any message but `YES` or `NO`.

    It says why the warden has ended its entry. A warden gives no hint, so that field is dropped.
    """
    kind, text, _hint = json.loads(message)
    return Fault(FaultKind(kind), text)

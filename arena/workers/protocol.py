"""Every message between a task and its worker's process.

    arena                                worker
      |  -- Initialiser ---------------->  |   once: take a folder, and perhaps be confined
      |  <-- true -----------------------  |   the process is ready
      |  -- Request -------------------->  |
      |  <-- item, item, ... ------------  |   whatever its handler yields for the request
      |  <-- Notice ---------------------  |   at any time

What goes to a worker is pickled. What comes back is not trusted, and so is never unpickled: it is
lines of JSON, each of a bounded size and of the type that the task expects.
"""

import socket
from collections.abc import Callable, Iterator
from typing import Annotated, Any

from msgspec import Meta, Struct

from arena.faults import Fault

Initialiser = Callable[[socket.socket], None]
"""The first message. A new worker calls it with its own end of the channel."""

Handler = Callable[[Any], Iterator[Any]]
"""The object in a worker that answers requests: it takes a request's body, and yields items."""


class Request(Struct):
    """One call of a worker's handler."""

    body: object
    make_handler: Callable[[], Handler] | None
    """If given, the worker first replaces its handler with the one that this makes."""
    spells_flags: bool
    """Whether messages name options as the command line does, or else as Python does."""


NOTICE_MARK = b"!"
"""The first byte of a line that holds a notice. No JSON value begins with it."""

LONGEST_WARNING = 4096
LONGEST_EXCUSE = 1e9  # seconds: finite, so that no sum of excuses overflows

CHANNEL_CLOSED = 121
"""The exit code of a worker that can no longer write to its channel."""


class SetUpBegan(Struct, tag_field="kind", tag="set_up_began"):
    """arena has begun slow set-up of its own in the worker, such as loading kernels."""


class SetUpEnded(Struct, tag_field="kind", tag="set_up_ended"):
    """That set-up is over, and the entrant's code runs again."""


class Excuse(Struct, tag_field="kind", tag="excuse"):
    """The entrant asks for some time to be left off its clock, with `turn.excuse`."""

    seconds: Annotated[float, Meta(ge=0, le=LONGEST_EXCUSE)]


class LoggedWarning(Struct, tag_field="kind", tag="warn"):
    """arena's code in the worker has logged a warning, which the user should see."""

    text: Annotated[str, Meta(max_length=LONGEST_WARNING)]


class HandlerFailed(Struct, tag_field="kind", tag="raise"):
    """The handler raised an exception, and so yields nothing more for this request."""

    fault: Fault


Notice = SetUpBegan | SetUpEnded | Excuse | LoggedWarning | HandlerFailed
"""What a worker may send at any time, between the items that were asked for."""

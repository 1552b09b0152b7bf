"""The public functions, one to a file. A command calls one of them, and prints.

Each takes its options as the keywords of a class in options.py. A command that prints more than
the answer holds passes `_details`, which is called with the object behind that answer.
"""

import json
from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar

Behind = TypeVar("Behind")
Details: TypeAlias = Callable[[Behind], object]


def ignore(*_: object) -> None:
    """The callback of a caller who gave none."""


def as_plain(report: object) -> dict[str, Any]:
    """A dataclass as the dicts, lists and numbers that its JSON reads back as."""
    return json.loads(json.dumps(report, default=vars))  # type: ignore[no-any-return]

"""What the public functions return: the same data that their commands print as JSON."""

import json
from typing import Any


def as_plain(report: object) -> dict[str, Any]:
    """A dataclass as the dicts, lists and numbers that its JSON reads back as."""
    return json.loads(json.dumps(report, default=vars))  # type: ignore[no-any-return]

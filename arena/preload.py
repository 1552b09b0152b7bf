"""Slow set-up that is done once for many workers. matches/preloads.py has the actual steps."""

from collections.abc import Callable
from typing import NamedTuple


class Preload(NamedTuple):
    """Slow set-up that a fork server does once, so that all its later workers inherit it."""

    action: Callable[[], object]
    """arena's own code, never a plugin's. It is pickled."""
    on_demand: bool = False
    """If so, the server waits until a worker has needed some set-up. It then does the next one."""

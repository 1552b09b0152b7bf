"""What the parent holds of a worker process, however that was started."""

from abc import ABC, abstractmethod
from typing import IO

END_SECONDS = 2
"""The longest wait for a process to end, or to be seen to have ended. A kill can fail."""


class ProcessHandle(ABC):
    """A running worker process, and the pipes to it."""

    requests: IO[bytes]
    replies: IO[bytes]

    @abstractmethod
    def exit_code(self) -> int | None:
        """None while it runs, and less than 0 for a signal."""

    @abstractmethod
    def kill(self, is_busy: bool) -> None:
        """Kill it, and the processes that it has started. `is_busy` if it is within a task."""

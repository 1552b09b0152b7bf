"""How much of the machine a confined entry may use. docs/confinement.md states the same figures.

The limit on memory is an option, so it is part of each `Sandbox`.
"""

from arena.faults import Fault, FaultKind
from arena.wording import option

DISK_LIMIT_MB = 1024
OUTPUT_LIMIT_MB = 10
PROCESS_LIMIT = 64
THREAD_LIMIT = 1024


def memory_fault(limit_mb: int) -> Fault:
    """The fault of an entrant, confined or not, that has passed its limit on memory."""
    message = f"it took over {limit_mb:,} MB of memory. If it needs more, raise {option('memory')}."
    return Fault(FaultKind.MEMORY, message)

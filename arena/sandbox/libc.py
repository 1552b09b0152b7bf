"""The C library, for the system calls that Python has no function for."""

import ctypes
import os

libc = ctypes.CDLL(None, use_errno=True)


def raise_on_failure(result: int) -> int:
    """Return the result of a call into `libc`, or raise an `OSError` if the call failed."""
    if result < 0:
        code = ctypes.get_errno()
        raise OSError(code, os.strerror(code))
    return result

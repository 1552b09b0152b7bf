"""Windows' counterpart of a process group: a job, whose processes all end when it is closed.

The system closes it when this process dies, so no worker outlives the command, whatever ends that.
"""

import ctypes
import struct
import sys
from collections.abc import Callable
from functools import cache

# From winnt.h.
_EXTENDED_LIMITS, _KILL_ON_CLOSE = 9, 0x2000
_LIMITS_BYTES, _FLAGS_OFFSET = (144 if sys.maxsize > 1 << 32 else 112), 16
_MAY_SET_QUOTA_AND_TERMINATE = 0x0101


def put_in_job(pid: int) -> Callable[[], object]:
    """Tie a process, and all that it starts from now on, to this one. Call the result to end them.

    On other systems, and if Windows refuses, nothing happens.
    """
    if sys.platform == "win32":
        kernel = ctypes.WinDLL("kernel32")
        kernel.CreateJobObjectW.restype = kernel.OpenProcess.restype = ctypes.c_void_p
        job = ctypes.c_void_p(kernel.CreateJobObjectW(None, None))
        limits = ctypes.create_string_buffer(_LIMITS_BYTES)
        struct.pack_into("I", limits, _FLAGS_OFFSET, _KILL_ON_CLOSE)
        kernel.SetInformationJobObject(job, _EXTENDED_LIMITS, limits, _LIMITS_BYTES)
        process = ctypes.c_void_p(kernel.OpenProcess(_MAY_SET_QUOTA_AND_TERMINATE, False, pid))
        kernel.AssignProcessToJobObject(job, process)
        kernel.CloseHandle(process)
        return cache(lambda: kernel.CloseHandle(job))  # a handle must be closed only once
    return lambda: None

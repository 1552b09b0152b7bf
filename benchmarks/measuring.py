"""Timing whole processes, on Linux and macOS."""

import os
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median

ARENA = [sys.executable, "-m", "arena"]
ROOT = Path(__file__).resolve().parent.parent
WORDLISTS = ROOT / "wordlists"

MEGABYTE = 2**20
# macOS gives a process's peak memory in bytes, and Linux in kilobytes.
PEAK_MEMORY_UNIT = 1 if sys.platform == "darwin" else 1024


@dataclass(frozen=True)
class Measurement:
    """What a command took, and what it printed."""

    seconds: float
    megabytes: float
    """The peak resident memory of the largest process, workers included."""
    output: str
    """stdout and stderr together."""


def measure(command: Sequence[str], repeats: int = 1, **environment: str) -> Measurement:
    """Run a command so many times, and return its median time, worst memory and last output."""
    runs = [_measure_once(command, environment) for _ in range(repeats)]
    return Measurement(
        seconds=median(run.seconds for run in runs),
        megabytes=max(run.megabytes for run in runs),
        output=runs[-1].output,
    )


def _measure_once(command: Sequence[str], environment: dict[str, str]) -> Measurement:
    """Run a command in an empty folder, with more variables. If it fails, end the benchmark."""
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile("w+") as output:
        started = time.perf_counter()
        process = subprocess.Popen(
            command, cwd=folder, env=os.environ | environment, stdout=output, stderr=output
        )
        _, status, usage = os.wait4(process.pid, 0)  # unlike `wait`, this reports the memory
        seconds = time.perf_counter() - started

        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        if process.returncode:
            sys.exit(f"{shlex.join(command)} failed:\n{output.read()}")
        return Measurement(seconds, usage.ru_maxrss * PEAK_MEMORY_UNIT / MEGABYTE, output.read())

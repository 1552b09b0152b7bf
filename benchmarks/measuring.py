"""Timing whole processes, on Linux and macOS."""

import os
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

ARENA = [sys.executable, "-m", "arena"]


@dataclass(frozen=True)
class Measure:
    seconds: float
    megabytes: float
    """The peak resident memory of the largest process, workers included."""
    output: str


def measure(command: Sequence[str], repeats: int = 1, **environment: str) -> Measure:
    """The median time and the worst memory. Each run starts in an empty folder."""
    runs = [_run(command, environment) for _ in range(repeats)]
    return Measure(
        median(run.seconds for run in runs), max(run.megabytes for run in runs), runs[-1].output
    )


def _run(command: Sequence[str], environment: dict[str, str]) -> Measure:
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile("w+") as output:
        started = time.perf_counter()
        process = subprocess.Popen(
            command, cwd=folder, env=os.environ | environment, stdout=output, stderr=output
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        if process.returncode:
            sys.exit(f"{shlex.join(command)} failed:\n{output.read()}")
        unit = 1 if sys.platform == "darwin" else 1024
        return Measure(seconds, usage.ru_maxrss * unit / 2**20, output.read())

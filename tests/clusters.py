"""A real Dask scheduler and its workers, on loopback."""

import json
import signal
import subprocess
import sys
from contextlib import ExitStack

from support import wait_for


class LoopbackCluster(ExitStack):
    """A scheduler with no workers yet. Its processes are killed when its `with` block ends."""

    def __init__(self, folder):
        super().__init__()
        self._folder = folder / "dask"
        self._folder.mkdir()
        self._file = self._folder / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port", "0")
        wait_for(lambda: self._file.exists() and self._file.read_text().endswith("}"))
        self.address = json.loads(self._file.read_text())["address"]

    def add_worker(self, threads=1):
        """Start a Dask worker, and return its process."""
        return self._start("worker", "--nthreads", str(threads), "--no-nanny")

    def freeze(self):
        """Stop the scheduler's process. Its sockets stay open, and nothing answers on them."""
        self.scheduler.send_signal(signal.SIGSTOP)

    def thaw(self):
        """Let a frozen scheduler run again."""
        self.scheduler.send_signal(signal.SIGCONT)

    def task_count(self):
        """How many tasks the scheduler holds now."""
        from distributed import Client

        with Client(self.address, set_as_default=False) as client:
            return client.run_on_scheduler(lambda dask_scheduler: len(dask_scheduler.tasks))

    def _start(self, role, *options):
        """Start a Dask process in the role "scheduler" or "worker", and return it."""
        command = [sys.executable, "-m", f"distributed.cli.dask_{role}", *options]
        command += ["--scheduler-file", self._file, "--host", "127.0.0.1", "--no-dashboard"]
        command += ["--dashboard-address", "127.0.0.1:0"]
        process = subprocess.Popen(command, cwd=self._folder, stderr=subprocess.DEVNULL)
        self.enter_context(process)
        self.callback(process.kill)
        return process

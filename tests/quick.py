"""With `pytest -p quick`, a test is skipped as soon as it tries to start a process.

That covers browsers, workers and clusters, which take most of the suite's time.
"""

import sys
import time
from traceback import walk_stack

import pytest

# Python's audit events for starting a process.
PROCESS_EVENTS = {
    "subprocess.Popen",
    "os.fork",
    "os.forkpty",
    "os.posix_spawn",
    "os.spawn",
    "os.system",
}


def skip(*_):
    pytest.skip("it starts a process")


def is_loading_kernels():
    """Whether the caller is loading kernels, which starts compilers if the cache is cold."""
    modules = (frame.f_globals.get("__name__", "") for frame, _ in walk_stack(sys._getframe()))
    return any(module.startswith("arena.kernels.") for module in modules)


class ProcessGuard:
    """A pytest plugin that skips a test when the test or its fixtures start a process."""

    def __init__(self):
        self.is_on = False
        self.has_refused = False
        self.patches = pytest.MonkeyPatch()

    def audit(self, event, _):
        """Python's audit hook: skip the running test if this event starts a process."""
        if event in PROCESS_EVENTS and self.is_on and not is_loading_kernels():
            self.has_refused = True
            self.patches.setattr(time, "sleep", skip)  # or a `finally` may wait for that process
            skip()

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_setup(self):
        yield from self.watch()

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self):
        yield from self.watch()

    def watch(self):
        """Wrap one phase of a test, with the guard switched on."""
        self.is_on = True
        self.has_refused = False
        try:
            yield
        finally:
            self.is_on = False
            self.patches.undo()
            if self.has_refused:  # the code under test may have caught the first skip
                skip()


def pytest_configure(config):
    guard = ProcessGuard()
    sys.addaudithook(guard.audit)
    config.pluginmanager.register(guard)

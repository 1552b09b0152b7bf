"""With `pytest -p quick`, a test is skipped as soon as it tries to start a process.

That covers browsers, workers and clusters, which take most of the suite's time.
"""

import sys
import time
from traceback import walk_stack

import pytest

STARTS = {"subprocess.Popen", "os.fork", "os.forkpty", "os.posix_spawn", "os.spawn", "os.system"}


def skip(*_):
    pytest.skip("it starts a process")


def is_loading_kernels():
    """A cold cache is filled by helper processes, whichever test comes first."""
    modules = (frame.f_globals.get("__name__", "") for frame, _ in walk_stack(sys._getframe()))
    return any(module.startswith("arena.kernels.") for module in modules)


class Guard:
    def __init__(self):
        self.is_on = self.has_refused = False
        self.patches = pytest.MonkeyPatch()

    def audit(self, event, _):
        if event in STARTS and self.is_on and not is_loading_kernels():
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
        self.is_on, self.has_refused = True, False
        try:
            yield
        finally:
            self.is_on = False
            self.patches.undo()
            if self.has_refused:  # the code under test may have caught the first skip
                skip()


def pytest_configure(config):
    guard = Guard()
    sys.addaudithook(guard.audit)
    config.pluginmanager.register(guard)

"""With `pytest -p quick`, a test is skipped as soon as it tries to start a process.

That covers browsers, workers and clusters, which take most of the suite's time.
"""

import sys
from traceback import walk_stack

import pytest

REASON = "it starts a process"
STARTS = {"subprocess.Popen", "os.fork", "os.forkpty", "os.posix_spawn", "os.spawn", "os.system"}


class Guard:
    def __init__(self):
        self.is_on = self.has_refused = False

    def audit(self, event, _):
        if event in STARTS and self.is_on and not is_loading_kernels():
            self.has_refused = True
            pytest.skip(REASON)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self):
        self.is_on, self.has_refused = True, False
        try:
            return (yield)
        finally:
            self.is_on = False

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self):
        try:
            return (yield)
        finally:
            if self.has_refused:  # the code under test may have caught the first skip
                pytest.skip(REASON)


def is_loading_kernels():
    """A cold cache is filled by helper processes, whichever test comes first."""
    modules = (frame.f_globals.get("__name__", "") for frame, _ in walk_stack(sys._getframe()))
    return any(module.startswith("arena.kernels.") for module in modules)


def pytest_configure(config):
    guard = Guard()
    sys.addaudithook(guard.audit)
    config.pluginmanager.register(guard)

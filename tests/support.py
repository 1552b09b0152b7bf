"""What several test files share."""

import ctypes
import random
import signal
import sys
import time
from datetime import date, timedelta
from pathlib import Path

import psutil
import pytest
from hypothesis import strategies as st

import arena
from arena.game.modes import Mode
from arena.lists import shipped

ROOT = Path(__file__).parent.parent
ARENA = [sys.executable, "-m", "arena"]
WORDS = shipped.answers("nyt")[::40]
MODES = [{}, {"hard": True}, {"strict": True}]
# The built-in strategies that need no options, and so play in a plain `arena run`.
BUILT_IN = [
    "entropy",
    "expected-size",
    "frequency",
    "likely",
    "minimax",
    "most-parts",
    "optimal",
    "random",
    "random-filter",
]

_DRIFT = random.Random(0)

IS_WINDOWS = sys.platform == "win32"
IS_WINE = IS_WINDOWS and hasattr(ctypes.WinDLL("ntdll"), "wine_get_version")
needs_signals = pytest.mark.skipif(IS_WINDOWS, reason="Windows has no POSIX signals")
needs_alarm = pytest.mark.skipif(IS_WINDOWS, reason="Windows cannot interrupt a sleep in-process")
needs_shell = pytest.mark.skipif(IS_WINDOWS, reason="it runs a POSIX shell script")
needs_fork = pytest.mark.skipif(sys.platform != "linux", reason="workers are forked only on Linux")

KILL = getattr(signal, "SIGKILL", signal.SIGTERM)  # on Windows, that too kills outright
SLEEP = [sys.executable, "-S", "-c", "import time; time.sleep(600)"]

# A strategy's body that leaves its process's number in a folder, and then never lets Python run.
STUCK_IN_C = """
    import os, pathlib
    pathlib.Path(r"{folder}", f"{{os.getpid()}}.pid").touch()
    sum(range(10**15))
"""

# A plugin's first lines. They name its process by more than its number, which Windows soon reuses.
NAME_PROCESS = """
import os, sys
process = f"{os.getpid()}-{vars(sys).setdefault('token', os.urandom(8).hex())}"
"""

# Text that some format would take for markup, a formula or a number.
AWKWARD = ["a|b", "<b>x</b>", "</script>", "=1+1", "1e5", "02347", "50%_&"]


@st.composite
def word_lists(draw, lengths=(1, 2, 3, 4, 5), most=24):
    """Sorted words of one length, on so few letters that repeats and near misses are common."""
    alphabet = draw(st.sampled_from(["ab", "abc", "abcdef", "ıiß*1字"]))
    length = draw(st.sampled_from(lengths))
    word = st.text(alphabet, min_size=length, max_size=length)
    fewest = min(most, draw(st.integers(1, 12)))
    return sorted(draw(st.lists(word, min_size=fewest, max_size=most).map(set)))


def made_up_days(words, first=date(2030, 1, 1)):
    """A history with one of these words a day, by ISO date."""
    return {str(first + timedelta(number)): word for number, word in enumerate(words)}


def breach(word, history, mode="hard"):
    """What the mode demands and `word` lacks, in words; None if it may be played."""
    demand = Mode(mode).unmet_demand(word, history)
    return str(demand) if demand else None


def without_times(value):
    """A board's JSON, or its rows, less all that differs from one run to the next."""
    if isinstance(value, dict):
        return {key: without_times(each) for key, each in value.items() if key != "seconds"}
    if isinstance(value, list):
        return [without_times(item) for item in value]
    return value


def heed_signals():
    """Stop ignoring Ctrl-C and hang-ups, as a shell's background job does and would pass on."""
    for number in (signal.SIGINT, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)


HEEDING_SIGNALS = {} if IS_WINDOWS else {"preexec_fn": heed_signals}


def stops(*names):
    """Signals as a test's parameters. Windows can send none but the one that kills outright."""
    cases = []
    for name in names:
        if name == "SIGKILL":
            cases.append(pytest.param(KILL, id=name))
        else:
            cases.append(pytest.param(getattr(signal, name, None), id=name, marks=needs_signals))
    return cases


def wait_for(condition, seconds=120):
    """Return once `condition()` is true, and fail the test if that takes too long."""
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


def noted_pids(count):
    """The numbers of the processes that have left a note in this folder, once so many have."""
    wait_for(lambda: len(list(Path().glob("*.pid"))) >= count)
    return [int(path.stem) for path in Path().glob("*.pid")]


def is_gone(pid):
    """Whether this process has ended, even if its parent has yet to collect it."""
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def built_in_module(file):
    """The module of a loaded built-in's file, such as "model/client.py". Its name is made up."""
    path = (ROOT / "strategies" / file).resolve()
    for name, module in list(sys.modules.items()):
        if name.startswith("arena_plugin_") and Path(module.__file__) == path:
            return module
    raise LookupError(f"{file} is not loaded")


def first_candidate(turn):
    return turn.candidates[0]


def lone_words():
    """Secrets that `first_candidate` plays as the last one left: a fault there costs one game."""
    lone = []

    def spy(turn):
        if len(turn.candidates) == 1:
            lone.append(turn.candidates[0])
        return turn.candidates[0]

    arena.run(spy, answers=WORDS, jobs=0)
    return list(dict.fromkeys(lone))


def games(result):
    """The games of each entrant that was scored: {name: [{secret: guesses} for each round]}."""
    return {
        row["strategy"]: [result.games(row["strategy"], n + 1) for n in range(row["rounds"])]
        for row in result.rows
        if row["status"] == "ok"
    }


def drifting(turn):
    """A generator that is not consistent: all its games draw on one stream of random numbers."""
    while True:
        turn = yield _DRIFT.choice(turn.candidates)


# A generator that stops, and so forfeits, when two candidates are left.
def careless(turn):
    while len(turn.candidates) != 2:
        turn = yield turn.candidates[0]

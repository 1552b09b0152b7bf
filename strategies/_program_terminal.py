"""For `program`: running one on a terminal, since most hold back what they write to a pipe.

Its libraries are imported late, so that listing the plugins does not wait for them.
"""

import codecs
import os
import re
import shlex
import shutil
import signal
import sys
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import arena

ESCAPE_CODE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\a\x1b]*(?:\a|\x1b\\)|[ -/]*[0-Z\\^-~])")
PLAIN_OUTPUT = {"TERM": "dumb", "NO_COLOR": "1", "PYTHONUNBUFFERED": "1", "PYTHONUTF8": "1"}
KEPT_CHARACTERS, SHOWN_CHARACTERS = 1 << 16, 300
EXIT_SECONDS, SETTLE_SECONDS = 1, 0.2
IDLE_WORK_SECONDS = 0.017  # a runtime's housekeeping takes a clock tick, of 10 or 16 ms, at times
HAS_TERMINAL = sys.platform != "win32"
CAN_SEE_WAITING = sys.platform == "linux"  # elsewhere a process that waits still counts as running
SILENCE_SECONDS, QUIET_MOVES_TO_TRUST = 0.05, 20
FIRST_WINDOWS_FAULT = 0xC0000000

# For each program: in how many moves in a row it has printed no further line after its guess.
quiet_moves = Counter[object]()


class EndedError(Exception):
    """The program will print no more. The message says why."""

    def __init__(self, how: str, code: int | None = None) -> None:
        super().__init__(how)
        self.code = code


class Terminal:
    """A running program, and what it has printed, as plain text."""

    def __init__(self, command: str | tuple[str, ...]) -> None:
        self.sent = self.last_output = ""
        self._unread = self._unreported = self._cut_code = ""
        self._decoder = codecs.getincrementaldecoder("utf-8-sig")("replace")
        self._work = 0.0
        self._processes: list[Any] = []
        self._command = Path.cwd(), command
        self._child = spawn(*split(command))

    def send(self, line: str) -> None:
        """Type a line. What it printed before, such as its second choice, is no answer to that."""
        with suppress(OSError, EndedError):  # if it has ended, the next read will show that
            self._settle()
            self._unread = ""
            self._child.send(f"{line}\n".encode())
        self.sent = line

    def has_worked(self) -> bool:
        """Whether it has used the processor since the last call."""
        before, self._work = self._work, sum(self._of_each(lambda each: sum(each.cpu_times()[:4])))
        return abs(self._work - before) > IDLE_WORK_SECONDS

    def read(self, seconds: float) -> bool:
        """Whether it printed anything within this time."""
        import pexpect

        deadline = time.perf_counter() + seconds
        # On Windows pexpect never waits, and with no time to spend it would not even look.
        timeout = None if sys.platform == "win32" else seconds
        try:
            while not (data := self._child.read_nonblocking(KEPT_CHARACTERS, timeout)):
                if time.perf_counter() > deadline:
                    return False
                time.sleep(0.001)
        except pexpect.TIMEOUT:
            return False
        except pexpect.EOF:
            raise self._ending() from None
        text = self._as_plain(data)
        self._unread = (self._unread + text)[-KEPT_CHARACTERS:]
        self._unreported = (self._unreported + text)[-KEPT_CHARACTERS:]
        self.last_output = (self.last_output + text)[-SHOWN_CHARACTERS:]
        return True

    def unread(self) -> str:
        """What is yet to be searched, without any echo of what it was sent."""
        echo = re.compile(rf"{re.escape(self.sent)}[ \t]*$", re.MULTILINE | re.IGNORECASE)
        return echo.sub("", self._unread) if self.sent else self._unread

    def leave_unread(self, rest: str) -> None:
        self._unread = rest

    def take_exchange(self) -> dict[str, str]:
        """What it was last sent, and all that it has printed since the last call."""
        output, self._unreported = self._unreported, ""
        return {"sent": self.sent, "output": output} if self.sent else {"output": output}

    def close(self) -> None:
        """End the program, and all that it has started."""
        # In a sandbox arena knows them all and ends them, which spares a slow search.
        if "ARENA_CONFINED" not in os.environ:
            self._of_each(lambda each: each.kill())
        if sys.platform != "win32":
            with suppress(OSError):
                os.killpg(self._child.pid, signal.SIGKILL)  # its orphans
            self._child.ptyproc.flag_eof = True  # so that closing waits for it, and does not sleep
            self._child.close()

    def _settle(self) -> None:
        """Read until it has stopped to wait."""
        deadline = time.monotonic() + SETTLE_SECONDS
        if not CAN_SEE_WAITING:
            self._settle_by_silence(deadline)
            return
        while time.monotonic() < deadline:
            states = self._of_each(lambda each: each.status(), look_again=not self.sent)
            is_busy = bool({"running", "disk-sleep"} & set(states))
            if not self.read(0.001 * is_busy) and not is_busy:
                return

    def _settle_by_silence(self, deadline: float) -> None:
        """Wait for a pause in its output, unless its guess was its last line in many moves."""
        silence = SILENCE_SECONDS * (quiet_moves[self._command] < QUIET_MOVES_TO_TRUST)
        while time.monotonic() < deadline and self.read(silence):
            pass
        was_quiet = "\n" not in self._unread
        quiet_moves[self._command] = (quiet_moves[self._command] + 1) * was_quiet

    def _of_each(self, action: Callable[[Any], Any], look_again: bool = True) -> list[Any]:
        """Do this to its process and to those below it, of which any may end meanwhile."""
        import psutil

        if look_again:  # that means reading about every process on the machine
            with suppress(psutil.Error):
                process = psutil.Process(self._child.pid)
                self._processes = [process, *process.children(recursive=True)]
        results = []
        for each in self._processes:
            with suppress(psutil.Error):
                results.append(action(each))
        return results

    def _as_plain(self, data: bytes) -> str:
        text = ESCAPE_CODE.sub("", self._cut_code + self._decoder.decode(data))
        cut = re.search(r"\x1b[^\n]{0,200}\Z", text)  # the rest of that code is still to come
        text, self._cut_code = (text[: cut.start()], cut[0]) if cut else (text, "")
        return re.sub(r"[\x00-\x08\x0b-\x1f]", "", re.sub(r"\r+\n?", "\n", text))

    def _ending(self) -> EndedError:
        import psutil

        deadline = time.monotonic() + EXIT_SECONDS
        with suppress(psutil.Error):  # its output closes a moment before it has ended
            while psutil.Process(self._child.pid).status() != psutil.STATUS_ZOMBIE:
                if time.monotonic() > deadline:
                    return EndedError("closed its output")
                time.sleep(0.001)
        if (code := self._child.wait()) is None:
            return EndedError(f"crashed ({signal.strsignal(self._child.signalstatus)})")
        if code >= FIRST_WINDOWS_FAULT:
            return EndedError(f"crashed (status 0x{code:X})")
        return EndedError(f"exited with code {code}", code)


def spawn(name: str, *arguments: str) -> Any:
    import pexpect
    from pexpect.popen_spawn import PopenSpawn

    typed = os.path.expanduser(name)  # noqa: PTH111 (unlike Path's, it keeps a leading ./)
    folder, file = os.path.split(typed)
    # Python 3.11 tries Windows' suffixes, such as .exe, only for a name without its folder.
    if not (path := shutil.which(typed) or shutil.which(file, path=folder or os.curdir)):
        raise arena.SetupError(
            f'its command begins with "{name}", which is no program in the folder '
            f"{Path.cwd().name} or on the PATH. Build it, make it executable, or change command, "
            "which runs without a shell."
        )
    environment = os.environ | PLAIN_OUTPUT
    try:
        if sys.platform == "win32":  # which has no such terminals
            return PopenSpawn([path, *arguments], env=environment)
        child: Any = pexpect.spawn(
            path,
            list(arguments),
            env=environment,
            echo=False,
            dimensions=(24, 500),
            use_poll=True,
            preexec_fn=heed_signals,
        )
    except (OSError, pexpect.ExceptionPexpect) as error:
        raise arena.SetupError(
            f'"{name}" does not start: {error}. For a script, begin command with its interpreter.'
        ) from None
    child.delaybeforesend, child.ptyproc.delayafterclose = None, 0
    return child


def heed_signals() -> None:
    """A program would inherit those that Python ignores, and `yes | head -1` would never end."""
    for number in (signal.SIGPIPE, signal.SIGXFSZ, signal.SIGINT, signal.SIGQUIT, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)


def split(command: str | tuple[str, ...]) -> list[str]:
    if isinstance(command, str) and sys.platform == "win32":
        command = command.replace("\\", "\\\\")  # there it parts folders, and escapes nothing
    try:
        words = shlex.split(command) if isinstance(command, str) else list(command)
    except ValueError as error:
        raise arena.SetupError(f"command cannot be split into words: {error}. Mend it.") from None
    if not words:
        raise arena.SetupError("it needs a command. Start from: arena new NAME --program")
    return words

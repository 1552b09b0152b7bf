"""For `program`: its output as plain text, and typing each line when it is ready for one."""

import codecs
import re
import signal
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress

from _program_activity import CAN_SEE_WAITING, doing, of_each
from _program_process import STDERR, STDOUT, Process

ESCAPE_CODE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\a\x1b]*(?:\a|\x1b\\)|[ -/]*[0-Z\\^-~])")
KEPT_CHARACTERS = 1 << 16
EXIT_SECONDS = 1
IDLE_WORK_SECONDS = 0.017  # a runtime's housekeeping takes a clock tick, of 10 or 16 ms, at times
FIRST_SILENCE_SECONDS, SILENCE_SECONDS, TIMES_TO_TRUST = 1, 0.05, 20
FIRST_PATIENCE_SECONDS, PATIENCE_SECONDS = 2, 0.2
FIRST_WINDOWS_FAULT = 0xC0000000

# How often a program was taken to be ready at some step, with its output ending in some way.
times_ready = Counter[object]()


class EndedError(Exception):
    """The program will print no more. The message says why."""

    def __init__(self, how: str, code: int | None = None) -> None:
        super().__init__(how)
        self.code = code


class Stream:
    """The last of what a program has written to stdout or to stderr."""

    def __init__(self) -> None:
        self.text = self.unread = self.unreported = self._cut_code = ""
        self._decoder = codecs.getincrementaldecoder("utf-8-sig")("replace")

    def add(self, data: bytes) -> None:
        text = ESCAPE_CODE.sub("", self._cut_code + self._decoder.decode(data))
        cut = re.search(r"\x1b[^\n]{0,200}\Z", text)  # the rest of that code is still to come
        text, self._cut_code = (text[: cut.start()], cut[0]) if cut else (text, "")
        text = re.sub(r"[\x00-\x08\x0b-\x1f]", "", re.sub(r"\r+\n?", "\n", text))
        self.text, self.unread, self.unreported = (
            (each + text)[-KEPT_CHARACTERS:] for each in (self.text, self.unread, self.unreported)
        )


class Terminal:
    """A running program, and what it has printed since it was last sent a line."""

    def __init__(self, process: Process, setup: object, excuse: Callable[[float], None]) -> None:
        self.stdout, self.stderr = Stream(), Stream()
        self.sent: list[str] = []
        self._process, self._setup, self._excuse, self._work = process, setup, excuse, 0.0

    def send(self, lines: list[str], wait: float, is_start: bool) -> None:
        """Type these lines, each once it is ready for it."""
        self.sent = []
        for number, line in enumerate(lines):
            if number or is_start:  # after a guess, its readiness has been awaited
                self.await_readiness((is_start, number), wait)
            self.stdout.unread = self.stderr.unread = ""
            self._process.type(line)
            self.sent.append(line)

    def await_readiness(self, step: object, wait: float = 0) -> None:
        """Read until it waits for a line, or at most for `wait` or for the usual patience.

        Where that cannot be seen, it is ready after a long silence, and from then on as soon as it
        idles with its output ending as it did then: in a prompt, in a whole line or in nothing.
        """
        began = active = excused = time.monotonic()
        with suppress(EndedError):  # the next read will show that
            while True:
                is_behind = wait and self._process.has_input()
                state = "working" if is_behind else doing(self._process.pid)
                has_printed = self.read(0 if state == "reading" else 0.001)
                if state == "reading" and not has_printed:
                    return
                now, cue = time.monotonic(), (self._setup, step, self._ending_of_output(), state)
                if has_printed or state == "working":
                    active = excused = now
                silence, patience = enough_waiting(times_ready[cue])
                if now - active > silence or now - began > (wait or patience):
                    times_ready[cue] += 1
                    return
                if now - excused > 2 * SILENCE_SECONDS:
                    self._excuse(now - excused)  # it is we who are hesitating
                    excused = now

    def may_be_reading(self) -> bool:
        return doing(self._process.pid) in ("reading", "idle")

    def has_worked(self) -> bool:
        """Whether it has used the processor since the last call."""
        times = of_each(self._process.pid, lambda each: sum(each.cpu_times()[:4]))
        before, self._work = self._work, sum(times)
        return abs(self._work - before) > IDLE_WORK_SECONDS

    def read(self, seconds: float) -> bool:
        """Whether it printed anything within this time."""
        try:
            chunks = self._process.read(seconds)
        except EOFError:
            raise self._ending() from None
        for stream, data in chunks:
            {STDOUT: self.stdout, STDERR: self.stderr}[stream].add(data)
        return bool(chunks)

    def unread(self) -> str:
        """Its stdout since the last line that it was sent, without any echo of that."""
        if not (last := "".join(self.sent[-1:])):
            return self.stdout.unread
        return re.sub(rf"(?im)(?<![^\s>:?]){re.escape(last)}[ \t]*$", "", self.stdout.unread)

    def prompt(self) -> str:
        """An unfinished line on stderr, where Python's `input` and bash's `read` put theirs."""
        return self.stderr.unread.rpartition("\n")[2]

    def take_exchange(self) -> dict[str, str]:
        """What it was last sent, and all that it has printed since the last call."""
        exchange = {"sent": "\n".join(self.sent)} if self.sent else {}
        exchange["output"] = self.stdout.unreported
        exchange |= {"stderr": self.stderr.unreported} if self.stderr.unreported else {}
        self.stdout.unreported = self.stderr.unreported = ""
        return exchange

    def close(self) -> None:
        """End the program, and all that it has started."""
        of_each(self._process.pid, lambda each: each.kill())
        self._process.close()

    def _ending_of_output(self) -> tuple[bool, bool]:
        text = self.unread()
        return bool(text.strip()), bool(text.rpartition("\n")[2] or self.prompt())

    def _ending(self) -> EndedError:
        deadline = time.monotonic() + EXIT_SECONDS
        while (code := self._process.exit_code()) is None:  # its output closes a moment earlier
            if time.monotonic() > deadline:
                return EndedError("closed its output")
            time.sleep(0.001)
        if code < 0:
            return EndedError(f"crashed ({signal.strsignal(-code)})")
        if code >= FIRST_WINDOWS_FAULT:
            return EndedError(f"crashed (status 0x{code:X})")
        return EndedError(f"exited with code {code}", code)


def enough_waiting(times: int) -> tuple[float, float]:
    """The silence, and the seconds in all, to wait at a cue that has been right so many times."""
    if not times:
        return FIRST_SILENCE_SECONDS, FIRST_PATIENCE_SECONDS
    return SILENCE_SECONDS * (not CAN_SEE_WAITING and times < TIMES_TO_TRUST), PATIENCE_SECONDS

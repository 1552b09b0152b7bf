"""A running program's output as plain text, and typing each line when the program is ready."""

import codecs
import re
import signal
import time
from collections.abc import Callable

from . import activity
from .activity import Activity
from .habits import ProgramHabits, ReadyCue
from .process import STDERR, ProgramProcess

ESCAPE_CODE = re.compile(
    r"""
    \x1b (?:
        \[ [0-?]* [ -/]* [@-~]              # colours and cursor moves, such as ESC[1;32m
      | \] [^\a\x1b]* (?: \a | \x1b\\ )     # a command to the window, such as ESC]0;title BEL
      | [ -/]* [0-Z\\^-~]                   # a short code, such as ESC(B
    )
    """,
    re.VERBOSE,
)
# The beginning of an escape code at the very end of the output so far, such as ESC[3
UNFINISHED_ESCAPE_CODE = re.compile(r"\x1b[^\n]{0,200}\Z")
# A line's end with carriage returns, such as \r\n or \r alone.
CARRIAGE_RETURNS = re.compile(r"\r+\n?")
# Any control character but a tab or a newline, such as the bell.
CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0b-\x1f]")

# A program may print without end, so only its latest output is kept.
KEPT_CHARACTERS = 1 << 16
# How long to wait for a program to exit once its output has closed, which it does a moment earlier.
EXIT_SECONDS = 1
# Less processor time is no work: a runtime's housekeeping takes a tick, of 10 or 16 ms, at times.
IDLE_CPU_SECONDS = 0.017
# Windows reports a crash as an exit code from here up, such as 0xC0000005 for a bad address.
FIRST_WINDOWS_CRASH_CODE = 0xC0000000

# A program that is not seen to read is taken to be ready for input after a silence, or when our
# patience ends. Both are long at a cue that is new, and short at one that has been seen before.
NEW_CUE_SILENCE_SECONDS = 1
NEW_CUE_PATIENCE_SECONDS = 2
KNOWN_CUE_SILENCE_SECONDS = 0.05
KNOWN_CUE_PATIENCE_SECONDS = 0.2
# Where waiting cannot be seen, a cue needs no silence at all once it has been seen so often.
TIMES_TO_TRUST_CUE = 20
# A longer silence is more than a known cue calls for, and is left out of the program's time.
UNEXCUSED_SILENCE_SECONDS = 2 * KNOWN_CUE_SILENCE_SECONDS

POLL_SECONDS = 0.001


class ProgramEndedError(Exception):
    """The program will print no more. The message says how it ended, as "exited with code 1"."""

    def __init__(self, how: str, exit_code: int | None = None) -> None:
        """Say that a program's output has ended. `how` continues "the program", as "crashed"."""
        super().__init__(how)
        self.exit_code = exit_code
        """Minus the signal that killed the program, if one did. None if it still runs."""


class ProgramOutput:
    """What a program has lately written to stdout or to stderr, as plain text."""

    def __init__(self) -> None:
        """Begin an empty record of what a program writes to one stream, kept as plain text."""
        self.text = ""
        self.since_input = ""
        """The part of `text` that came after the last line that the program was sent."""
        self.since_notes = ""
        """The part of `text` that is not yet in a move's notes."""
        self._unfinished_code = ""  # the start of an escape code whose rest has yet to come
        # A character may be split between two reads, and the output may begin with a BOM.
        self._decoder = codecs.getincrementaldecoder("utf-8-sig")("replace")

    def add(self, data: bytes) -> None:
        """Append the program's next bytes as plain text, less escape codes and control characters.

        They go into three buffers, each cut to its latest part: all the output, for error messages;
        that since the last input, where the guess is looked for; and that not yet in a move's
        notes.
        """
        text = self._unfinished_code + self._decoder.decode(data)
        text = ESCAPE_CODE.sub("", text)

        self._unfinished_code = ""
        if unfinished := UNFINISHED_ESCAPE_CODE.search(text):
            self._unfinished_code = unfinished[0]  # held back until the rest of it comes
            text = text[: unfinished.start()]

        text = CARRIAGE_RETURNS.sub("\n", text)
        text = CONTROL_CHARACTER.sub("", text)
        self.text = (self.text + text)[-KEPT_CHARACTERS:]
        self.since_input = (self.since_input + text)[-KEPT_CHARACTERS:]
        self.since_notes = (self.since_notes + text)[-KEPT_CHARACTERS:]


class Terminal:
    """A running program as a person at its terminal meets it: text to read, and lines to type."""

    def __init__(
        self, process: ProgramProcess, habits: ProgramHabits, excuse: Callable[[float], None]
    ) -> None:
        """Prepare to read a running program's output as text, and to type lines when it is ready.

        `habits` remembers from game to game how the program looks when it is ready. `excuse` is
        `Turn.excuse`, which leaves the seconds of our own waits out of the program's time.
        """
        self.stdout = ProgramOutput()
        self.stderr = ProgramOutput()
        self.last_sent: list[str] = []
        """The lines of the latest call of `send`."""
        self._process = process
        self._habits = habits
        self._excuse = excuse
        self._cpu_seconds = 0.0  # the program's processor time when it was last looked at

    def send(self, lines: list[str], timeout: float, is_start: bool) -> None:
        """Type each line once the program is ready for it, or after `timeout` seconds.

        With `is_start`, the lines are those that begin a game, as for a menu. Otherwise they give
        the feedback for a guess.
        """
        self.last_sent = []
        for number, line in enumerate(lines):
            if is_start:
                self.wait_until_ready(f"before start line {number}", timeout)
            elif number > 0:  # the wait before the first line was part of reading the guess
                self.wait_until_ready(f"before feedback line {number}", timeout)

            # The next guess is looked for only in what is printed after this line.
            self.stdout.since_input = ""
            self.stderr.since_input = ""
            self._process.type_line(line)
            self.last_sent.append(line)

    def wait_until_ready(self, step: str, timeout: float | None = None) -> None:
        """Read the program's output until it waits for a line of input, or until time is up.

        Linux may show that the program is reading. Otherwise it is taken to be ready once it has
        neither printed nor worked for a while. How it then looks is remembered as a cue, with
        `step`, a name for this point in a game such as "after a guess". At a cue that has been seen
        before, little or no silence is needed.

        A caller that is about to type a line gives `timeout`, the most seconds to wait. A caller
        that only wants the rest of the output gives none, and then even a busy program gets no more
        than a short `patience`.
        """
        started = time.monotonic()
        last_active = started
        excused_until = started
        while True:
            if timeout and self._process.has_unread_input():
                state = Activity.WORKING  # it has yet to read the line that was typed last
            else:
                state = activity.activity_of(self._process.pid)

            try:
                has_printed = self.read(0 if state is Activity.READING else POLL_SECONDS)
            except ProgramEndedError:
                return  # the next read will show that
            if state is Activity.READING and not has_printed:
                return

            now = time.monotonic()
            if has_printed or state is Activity.WORKING:
                last_active = now
                excused_until = now

            cue = self._ready_cue(step, state)
            times_seen = self._habits.ready_cues[cue]
            patience = KNOWN_CUE_PATIENCE_SECONDS if times_seen else NEW_CUE_PATIENCE_SECONDS
            is_silent = now - last_active > _silence_needed(times_seen)
            if is_silent or now - started > (timeout or patience):
                self._habits.ready_cues[cue] += 1
                return

            # We sit through a long silence only to be sure, so it is not the program's time.
            if now - excused_until > UNEXCUSED_SILENCE_SECONDS:
                self._excuse(now - excused_until)
                excused_until = now

    def may_be_reading(self) -> bool:
        """Whether the program may be waiting for input: it is seen to read, or to do nothing."""
        return activity.activity_of(self._process.pid) in (Activity.READING, Activity.IDLE)

    def has_worked(self) -> bool:
        """Whether the program has used the processor since the last call, beyond housekeeping."""
        before = self._cpu_seconds
        self._cpu_seconds = activity.cpu_seconds(self._process.pid)
        # The total can also fall, when one of the program's processes ends.
        return abs(self._cpu_seconds - before) > IDLE_CPU_SECONDS

    def read(self, timeout: float) -> bool:
        """Take in what the program prints within `timeout` seconds, and say whether it printed.

        Raises `ProgramEndedError` if no more output can come.
        """
        try:
            chunks = self._process.read(timeout)
        except EOFError:
            raise self._ended_error() from None

        for chunk in chunks:
            output = self.stderr if chunk.stream == STDERR else self.stdout
            output.add(chunk.data)
        return bool(chunks)

    def new_output(self) -> str:
        """The program's stdout since the last line that it was sent, less any echo of that line."""
        last_line = self.last_sent[-1] if self.last_sent else ""
        if not last_line:
            return self.stdout.since_input

        # An echo ends a line, and stands alone or after a prompt, as in "Colours: BYBBG".
        echo = rf"(?im)(?<![^\s>:?]){re.escape(last_line)}[ \t]*$"
        return re.sub(echo, "", self.stdout.since_input)

    def stderr_prompt(self) -> str:
        """The unfinished line that the program has written to stderr since its last input, or "".

        That is where Python's `input` and bash's `read` put a prompt.
        """
        return _unfinished_line(self.stderr.since_input)

    def take_notes(self) -> dict[str, str]:
        """A move's notes: the lines last sent, and all that was printed since the last call.

        For example: {"sent": "BYBBG", "output": "Try moist: "}
        """
        notes = {}
        if self.last_sent:
            notes["sent"] = "\n".join(self.last_sent)
        notes["output"] = self.stdout.since_notes
        if self.stderr.since_notes:
            notes["stderr"] = self.stderr.since_notes

        self.stdout.since_notes = ""
        self.stderr.since_notes = ""
        return notes

    def close(self) -> None:
        """End the program, and every process that it has started."""
        activity.kill_process_tree(self._process.pid)
        self._process.close()

    def _ready_cue(self, step: str, state: Activity) -> ReadyCue:
        """How the program looks now, to compare with how it looked when it was ready before.

        `step` names the point in the game, such as "after a guess". `state` is what its processes
        do.
        """
        output = self.new_output()
        return ReadyCue(
            step,
            has_printed=bool(output.strip()),
            ends_in_prompt=bool(_unfinished_line(output) or self.stderr_prompt()),
            activity=state,
        )

    def _ended_error(self) -> ProgramEndedError:
        """The error that says how the program ended, once its output has closed."""
        deadline = time.monotonic() + EXIT_SECONDS
        code = self._process.exit_code()
        while code is None:
            if time.monotonic() > deadline:
                return ProgramEndedError("closed its output")
            time.sleep(POLL_SECONDS)
            code = self._process.exit_code()

        return ProgramEndedError(describe_exit(code), code)


def describe_exit(code: int) -> str:
    """How a program ended, to continue "the program": "exited with code 1", or "crashed (...)"."""
    if code < 0:  # minus the signal that killed it
        return f"crashed ({signal.strsignal(-code)})"
    if code >= FIRST_WINDOWS_CRASH_CODE:
        return f"crashed (status 0x{code:X})"
    return f"exited with code {code}"


def _unfinished_line(text: str) -> str:
    """What follows the last newline in a program's output, which is where a prompt stands."""
    return text.rpartition("\n")[2]


def _silence_needed(times_seen: int) -> float:
    """The seconds for which a program must be silent before it counts as ready for input.

    `times_seen` is how often it has been taken for ready when it looked just as it does now. A
    familiar look, or cue, needs no silence on a system that shows whether a process is working.
    Elsewhere it needs a short one, until it has been seen often enough to trust.
    """
    if times_seen == 0:
        return NEW_CUE_SILENCE_SECONDS
    if activity.CAN_SEE_WAITING or times_seen >= TIMES_TO_TRUST_CUE:
        return 0
    return KNOWN_CUE_SILENCE_SECONDS

"""All that a command prints. Data goes to stdout; progress, warnings and plugins' prints do not."""

from __future__ import annotations

import codecs
import json
import logging
import os
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, redirect_stdout, suppress
from typing import TYPE_CHECKING, TextIO

import click

from arena.errors import MachineError
from arena.keys import without_keys
from arena.wording import printable, printable_lines, storable

if TYPE_CHECKING:
    from arena.analysis.summary import Summary
    from arena.game.rules import Rules
    from arena.workers.pool import ProgressCallback

_STDOUT = 1
_STDERR = 2
_REAL_STDOUT = "arena.stdout"
"""The key under which the running command's click context holds the real stdout."""

_STAND_INS = dict(zip("·▁▂▃▄▅▆▇█─🟩🟨⬛±†", " ..::||##-GY.~+", strict=True))
"""What to print for each of our symbols, on a console that cannot show it."""


def replace_closed_streams() -> None:
    """Put the null device in the place of stdin, stdout or stderr, if it is closed, as by `>&-`.

    Python has None for such a stream. Worse, the next file to be opened would get its descriptor,
    and with that whatever is printed.
    """
    # A new file gets the lowest free descriptor, so in this order each stream gets its usual one.
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            descriptor = os.open(os.devnull, os.O_RDWR)
            os.set_inheritable(descriptor, True)  # workers need it too
            setattr(sys, name, os.fdopen(descriptor, mode, encoding="utf-8"))


@contextmanager
def reserving_stdout(context: click.Context) -> Iterator[None]:
    """Keep stdout for a command's own output, so that a plugin's prints cannot spoil its data.

    Within the block, those prints and arena's log go to stderr. The real stdout is stored in the
    command's click `context`, where this module's functions find it.
    """
    with _reserved_stdout() as real_stdout, _logging_to_stderr():
        context.meta[_REAL_STDOUT] = real_stdout
        yield


def show(text: str = "") -> None:
    """Print a line for people, in whatever the console can encode."""
    with _writing() as stdout:
        stdout.write(f"{text}\n")


def paragraph(text: str, indent: str = "") -> None:
    """Print a text, which may be a user's, wrapped to the terminal. `indent` begins each line."""
    from arena.report.text_layout import wrap

    show("\n".join(wrap(indent + printable(text), indent)))


def table(columns: str, rows: Sequence[Sequence[object]]) -> None:
    """Print a table. `columns` has the headings, as in "name,>total", where > aligns right."""
    show(table_text(columns, rows))


def table_text(columns: str, rows: Sequence[Sequence[object]]) -> str:
    """A table as text. `columns` has the headings, as in "name,>total", where > aligns right."""
    from arena.report.text_layout import plain_table

    marked_headings = columns.split(",")
    headings = [heading.removeprefix(">") for heading in marked_headings]
    alignment = ["right" if heading.startswith(">") else "left" for heading in marked_headings]
    cells = [[printable(str(cell)) for cell in row] for row in rows]
    return plain_table(headings, cells, alignment)


def show_summary(summary: Summary) -> None:
    """Print a summary's paragraphs and its table, with a blank line between the parts."""
    for text in summary.above:
        paragraph(text)
    if summary.rows:
        show()
        table(summary.columns, summary.rows)
    if summary.below:
        show()
    for text in summary.below:
        paragraph(text)


def tiles(guess: str, feedback: str, rules: Rules) -> str:
    """A guess and its feedback as text, in colour if the terminal shows it."""
    from arena.report.text_layout import tile_row

    return tile_row(guess, feedback, rules, in_colour())


def write(document: str, for_people: bool = False) -> None:
    """Print a whole document, such as a CSV file.

    If it is for people, or goes to a terminal, it is made safe to show there. Otherwise it is
    written as it is, in UTF-8.
    """
    if for_people or _stdout().isatty():
        lines = re.split("\r?\n", document.rstrip("\r\n"))
        show("\n".join(printable(line) for line in lines))
        return
    with _writing() as stdout:
        stdout.buffer.write(storable(document).encode())


def write_json(data: object) -> None:
    """Print data as JSON on stdout. An object such as a dataclass is written as its attributes."""
    show(json.dumps(data, indent=2, default=vars))


def say(message: str) -> None:
    """Print a message on stderr, clear of any progress bar, and with no API key in it."""
    text = printable_lines(without_keys(message))
    with suppress(OSError):  # there is nowhere left to report that
        # Unless tqdm is loaded already there is no bar, so it is not imported here.
        if tqdm_module := sys.modules.get("tqdm"):
            tqdm_module.tqdm.write(text, file=sys.stderr)
        else:
            sys.stderr.write(f"{text}\n")


def in_colour() -> bool:
    """Whether stdout is a terminal that shows colour, and the user has not turned that off."""
    if not _stdout().isatty() or os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return False
    if sys.platform == "win32":
        from colorama.winterm import enable_vt_processing

        # This turns colour codes on. It fails on an old console, which would print them as text.
        return bool(enable_vt_processing(_stdout().fileno()))
    return True


@contextmanager
def progress_bar(unit: str) -> Iterator[ProgressCallback | None]:
    """A `progress` callback for a library function, or None if stderr is no terminal.

    `unit` names what is counted, such as "games". The bar appears at the first call, and is cleared
    when the block ends.
    """
    bar = None

    def update(done: int, total: int, remark: str) -> None:
        """Show `done` out of `total`, labelled with `remark`. The first call makes the bar."""
        from tqdm import tqdm

        nonlocal bar
        if bar is None:
            bar = tqdm(initial=done, total=total, unit=f" {unit}", leave=False, dynamic_ncols=True)
            stack.enter_context(bar)
        bar.n = done
        bar.total = total
        bar.set_description(f"{printable(remark):<24.24}")  # a fixed width keeps the bar still

    with ExitStack() as stack:
        yield update if sys.stderr.isatty() else None


def _stdout() -> TextIO:
    """The real stdout, which `reserving_stdout` has set aside for the running command."""
    stream: TextIO = click.get_current_context().meta[_REAL_STDOUT]
    return stream


@contextmanager
def _writing() -> Iterator[TextIO]:
    """The real stdout, flushed after the block. A failure to write becomes a clear message."""
    try:
        yield _stdout()
        _stdout().flush()
    except BrokenPipeError:  # as after `| head`; click ends quietly
        raise
    except OSError as error:
        raise MachineError(
            f"The output cannot be written: {error.strerror}. Send it elsewhere."
        ) from None


@contextmanager
def _reserved_stdout() -> Iterator[TextIO]:
    """Yield the real stdout. Meanwhile all else that writes there, C code too, goes to stderr.

    So a plugin's prints cannot spoil a command's output. The yielded stream writes a plain stand-in
    for any character that the console cannot encode.
    """
    codecs.register_error("stand_ins", _with_stand_ins)
    sys.stdout.flush()
    real_descriptor = os.dup(_STDOUT)
    real_stdout = os.fdopen(real_descriptor, "w", encoding=sys.stdout.encoding, errors="stand_ins")
    os.dup2(_STDERR, _STDOUT)
    # A stream of its own, so that a plugin that rewraps or closes it leaves ours alone.
    for_plugins = os.fdopen(
        _STDOUT,
        "w",
        buffering=1,  # by lines
        encoding=sys.stderr.encoding,
        errors="backslashreplace",
        closefd=False,
    )
    try:
        with redirect_stdout(for_plugins):
            try:
                yield real_stdout
            finally:
                with suppress(OSError, ValueError):  # a plugin may have closed it
                    sys.stdout.flush()
    finally:
        sys.stdout.flush()
        os.dup2(real_descriptor, _STDOUT)
        # Closing retries any output that could not be written, a failure that was already raised.
        with suppress(OSError):
            real_stdout.close()


def _with_stand_ins(error: UnicodeError) -> tuple[str, int]:
    """A codec's error handler: plain stand-ins for what a console such as cp1252 cannot show.

    One of arena's own symbols gets an ASCII look-alike, and any other character its escape. As
    codecs expect, it returns that text and the index at which encoding goes on.
    """
    assert isinstance(error, UnicodeEncodeError)
    stand_ins = []
    for character in error.object[error.start : error.end]:
        escape = ascii(character)[1:-1]  # without its quotes
        stand_ins.append(_STAND_INS.get(character, escape))
    return "".join(stand_ins), error.end


class _SayHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        """Print a log record's message on stderr, as arena prints its other messages."""
        say(record.getMessage())


@contextmanager
def _logging_to_stderr() -> Iterator[None]:
    """Within this block, whatever arena logs is printed with `say`, and nowhere else."""
    log = logging.getLogger("arena")
    handler = _SayHandler()
    log.setLevel(logging.INFO)
    log.addHandler(handler)
    log.propagate = False  # a plugin may have set up logging too
    try:
        yield
    finally:
        log.removeHandler(handler)
        log.propagate = True

"""Data goes to stdout. Progress, warnings and whatever a plugin prints go to stderr."""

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
    from arena.game.rules import Rules
    from arena.workers.pool import ProgressCallback

_PLAIN = dict(zip("·▁▂▃▄▅▆▇█─🟩🟨⬛", " ..::||##-GY.", strict=True)) | {"±": "~", "†": "+"}
_DATA = "arena.stdout"


@contextmanager
def reserved(context: click.Context) -> Iterator[None]:
    """Within this block only this module reaches stdout, and arena's log goes to stderr."""
    with _reserved_stdout() as context.meta[_DATA], _logging_to_stderr():
        yield


def show(text: str = "") -> None:
    """A line for people, in whatever the console can encode."""
    with _writing() as stdout:
        stdout.write(f"{text}\n")


def paragraph(text: str, indent: str = "") -> None:
    """Users' text, wrapped."""
    from arena.report.text_layout import wrap

    show("\n".join(wrap(indent + printable(text), indent)))


def table(columns: str, rows: Sequence[Sequence[object]]) -> None:
    show(table_text(columns, rows))


def table_text(columns: str, rows: Sequence[Sequence[object]]) -> str:
    """`columns` has the headings, with commas. One that begins with > is aligned to the right."""
    from arena.report.text_layout import table

    headings = columns.split(",")
    alignment = ["right" if each.startswith(">") else "left" for each in headings]
    cells = [[printable(str(cell)) for cell in row] for row in rows]
    return table([each.removeprefix(">") for each in headings], cells, alignment)


def tiles(guess: str, feedback: str, rules: Rules) -> str:
    from arena.report.text_layout import tiles

    return tiles(guess, feedback, rules, in_colour())


def write(document: str, for_people: bool = False) -> None:
    """A file's contents. Unless they are for people, they are UTF-8 wherever they are piped."""
    if for_people or _stdout().isatty():
        show("\n".join(map(printable, re.split("\r?\n", document.rstrip("\r\n")))))
        return
    with _writing() as stdout:
        stdout.buffer.write(storable(document).encode())


def write_json(data: object) -> None:
    show(json.dumps(data, indent=2, default=vars))


def say(message: str) -> None:
    """A message on stderr, clear of any progress bar."""
    text = printable_lines(without_keys(message))
    with suppress(OSError):  # there is nowhere left to report that
        if bars := sys.modules.get("tqdm"):
            bars.tqdm.write(text, file=sys.stderr)
        else:
            sys.stderr.write(f"{text}\n")


def in_colour() -> bool:
    if not _stdout().isatty() or os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return False
    if sys.platform == "win32":
        from colorama.winterm import enable_vt_processing

        return bool(enable_vt_processing(_stdout().fileno()))  # an old console prints the codes
    return True


@contextmanager
def progress_bar(unit: str) -> Iterator[ProgressCallback | None]:
    """A library function's `progress`, on a terminal. The bar appears when it is first called."""
    bar = None

    def update(done: int, total: int, remark: str) -> None:
        from tqdm import tqdm

        nonlocal bar
        if bar is None:
            bar = tqdm(initial=done, total=total, unit=f" {unit}", leave=False, dynamic_ncols=True)
            stack.enter_context(bar)
        bar.n, bar.total = done, total
        bar.set_description(f"{printable(remark):<24.24}")

    with ExitStack() as stack:
        yield update if sys.stderr.isatty() else None


def _stdout() -> TextIO:
    return click.get_current_context().meta[_DATA]  # type: ignore[no-any-return]


@contextmanager
def _writing() -> Iterator[TextIO]:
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
    """The real stdout. Meanwhile all else that writes there, C code too, goes to stderr."""
    codecs.register_error("plain", _plain)
    sys.stdout.flush()
    real = os.dup(1)
    stream = os.fdopen(real, "w", encoding=sys.stdout.encoding, errors="plain")
    os.dup2(2, 1)
    # A stream of its own, so that a plugin that rewraps or closes it leaves ours alone.
    for_plugins = os.fdopen(1, "w", 1, sys.stderr.encoding, "backslashreplace", closefd=False)
    try:
        with redirect_stdout(for_plugins):
            try:
                yield stream
            finally:
                with suppress(OSError, ValueError):
                    sys.stdout.flush()
    finally:
        sys.stdout.flush()
        os.dup2(real, 1)
        with suppress(OSError):  # what is left in it has failed once, and that was reported
            stream.close()


def _plain(error: UnicodeError) -> tuple[str, int]:
    """Stand-ins for what a console such as cp1252 cannot show."""
    assert isinstance(error, UnicodeEncodeError)
    missing = error.object[error.start : error.end]
    return "".join(_PLAIN.get(char) or ascii(char)[1:-1] for char in missing), error.end


class _Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())


@contextmanager
def _logging_to_stderr() -> Iterator[None]:
    log, handler = logging.getLogger("arena"), _Messages()
    log.setLevel(logging.INFO)
    log.addHandler(handler)
    log.propagate = False  # a plugin may have set up logging too
    try:
        yield
    finally:
        log.removeHandler(handler)
        log.propagate = True

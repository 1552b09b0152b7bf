"""Data goes to stdout. Progress, warnings and whatever a plugin prints go to stderr."""

from __future__ import annotations

import codecs
import json
import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from typing import TYPE_CHECKING, Any, NoReturn, TextIO

import click

if TYPE_CHECKING:
    from tqdm import tqdm

_PLAIN = dict(zip("·▁▂▃▄▅▆▇█─🟩🟨⬛", " ..::||##-GY.", strict=True)) | {"±": "~"}
_DATA = "arena.stdout"


class Command(click.Command):
    """A command during which only `show` and `write` reach stdout."""

    def invoke(self, ctx: click.Context) -> Any:
        with _reserved_stdout() as ctx.meta[_DATA], _logging_to_stderr():
            return super().invoke(ctx)


def show(text: str = "") -> None:
    """A line for people, in whatever the console can encode."""
    _stdout().write(f"{text}\n")
    _stdout().flush()


def write(document: str, for_people: bool = False) -> None:
    """A file's contents. Unless they are for people, they are UTF-8 wherever they are piped."""
    if for_people or _stdout().isatty():
        show(document.removesuffix("\n"))
    else:
        _stdout().buffer.write(document.encode())


def write_json(data: object) -> None:
    show(json.dumps(data, indent=2, default=vars))


def say(message: str) -> None:
    """A message on stderr, clear of any progress bar."""
    from tqdm import tqdm

    from arena.report.board import printable

    tqdm.write("\n".join(map(printable, message.split("\n"))), file=sys.stderr)


def in_colour() -> bool:
    return (
        _stdout().isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    )


def progress_bar(unit: str, total: int | None = None) -> tqdm[NoReturn]:
    from tqdm import tqdm

    return tqdm(total=total, unit=f" {unit}", disable=None, leave=False, dynamic_ncols=True)


def _stdout() -> TextIO:
    return click.get_current_context().meta[_DATA]  # type: ignore[no-any-return]


@contextmanager
def _reserved_stdout() -> Iterator[TextIO]:
    """The real stdout. Meanwhile all else that writes there, C code too, goes to stderr."""
    codecs.register_error("plain", _plain)
    sys.stdout.flush()
    real = os.dup(1)
    stream = os.fdopen(real, "w", encoding=sys.stdout.encoding, errors="plain")
    os.dup2(2, 1)
    try:
        with redirect_stdout(sys.stderr):
            yield stream
    finally:
        sys.stdout.flush()
        os.dup2(real, 1)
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

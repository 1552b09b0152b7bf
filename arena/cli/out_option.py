"""Sending a document where `--out` says."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from arena.cli import console
from arena.messages import storable

if TYPE_CHECKING:
    from arena.library.result import Result


def deliver(document: str, out: Path | None, result: Result, for_people: bool = False) -> None:
    """Print a document that was made from `result`, or write it to a file."""
    from arena.files import write_atomically
    from arena.library.overwriting import STDOUT_NAMES, require_place_for_document

    # While a command runs, the system's names for stdout lead to stderr; see console.py.
    if out is None or out in STDOUT_NAMES:
        console.write(document, for_people)
        return
    require_place_for_document(out, result)
    write_atomically(out, storable(document).encode())
    console.say(f"Wrote {out}")

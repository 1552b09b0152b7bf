"""The questions about confinement that any command may put to a person at a terminal."""

import sys

import click

from arena.wording import printable


def is_a_person_there() -> bool:
    """Whether a question would be both seen and answered, as it is only at a terminal."""
    return all(stream and stream.isatty() for stream in (sys.stdin, sys.stderr))


def ask_if_own_code(folder: str) -> bool:
    """Ask whether a folder of entrants holds only the user's own code, and so needs no sandbox."""
    return click.confirm(
        "Other people's code is confined: it gets no network, no environment variables, and\n"
        "only a throwaway copy of its folder. Your own can do all that you can.\n"
        f"Does {printable(folder)} hold only your own code?",
        err=True,
    )


def ask_to_run_unconfined(why_no_sandbox: str) -> bool:
    """Ask whether to run entries unconfined, on a machine that cannot confine them."""
    return click.confirm(
        f"Entries cannot be confined here: {printable(why_no_sandbox)}\n"
        "Run them unconfined, able to read and change all that you can?",
        err=True,
    )

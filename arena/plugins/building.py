"""Calling a strategy's `build` before its first game, once for all who share its folder."""

from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from arena.errors import SetupError
from arena.installation import SCRATCH_PREFIX
from arena.plugins.digests import short_digest
from arena.python_process import is_confined

_RECORDS_FOLDER = f"{SCRATCH_PREFIX}builds"
"""In a trusted entrant's folder: a lock, and a file for each build that names its latest run."""


def build_once(build: Callable[[], object], recipe: object, run_id: str) -> None:
    """Call `build`, unless a process of this run has built the same `recipe` in the working folder.

    A trusted entrant's workers share its folder. A second build there could remove the program
    while another worker is starting it, so the others only wait for the first to end.
    """
    if is_confined():  # the worker has a copy of the folder to itself
        build()
        return

    import filelock  # an entrant with nothing to build is spared this import

    folder = Path(_RECORDS_FOLDER).absolute()
    recipe_digest = short_digest(ascii(recipe).encode())
    record = folder / f"{recipe_digest}.{run_id}"
    with ExitStack() as stack:
        try:
            folder.mkdir(exist_ok=True)
            stack.enter_context(filelock.FileLock(folder / "lock"))
            (folder / ".gitignore").write_text("*\n")
        except OSError as error:
            raise SetupError(
                f"it cannot be built in {folder.parent}: {error.strerror}. Copy it to a folder "
                "that you can write in."
            ) from None
        if record.exists():
            return

        build()
        folder.mkdir(exist_ok=True)  # the build may have cleaned its folder
        for earlier_record in folder.glob(f"{recipe_digest}.*"):
            earlier_record.unlink()
        record.touch()

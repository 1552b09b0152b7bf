"""The folder that a source's relative paths start from, where that is not the user's own."""

from contextlib import AbstractContextManager, chdir, nullcontext
from pathlib import Path

from arena import python_process
from arena.plugins.sources import EntrantFile, FileSource, Source
from arena.plugins.sources.contest_layout import place_in_contest
from arena.sandbox.paths import path_in_this_process


def workers_folder(source: Source) -> Path | None:
    """Return the folder that a worker for a contest's entry starts in. None for any other source.

    Such an entry runs beside its file even when it is trusted, so that it plays as when confined.
    """
    if isinstance(source, FileSource) and (source.person or place_in_contest(source.path)):
        return source.path.parent
    return None


def folder_to_visit(source: Source) -> Path | None:
    """Return the folder that this process must change to whenever it calls a source's code.

    An entrant file's paths start from its folder. So do a contest's entry's, but its workers are
    there already. The result is None for any other source, or on a machine that lacks the folder.
    """
    if isinstance(source, EntrantFile):
        folder = path_in_this_process(source.path).parent
        return folder if folder.is_dir() else None
    return None if python_process.is_worker else workers_folder(source)


def in_own_folder(source: Source) -> AbstractContextManager[None]:
    """Change to the folder that a source's paths start from, if it has one, for a `with` block."""
    folder = folder_to_visit(source)
    return chdir(folder) if folder else nullcontext()

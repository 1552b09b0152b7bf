"""Picking a person's one entry from the folder that they have handed in to a contest.

It is their mine.toml, else their mine.py, else their only entry. If there is none, or it is not
clear which is meant, a `PluginError` says what was found and what to do.
"""

import os
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from arena.errors import InputError, PluginError
from arena.files import read_bytes, real_path
from arena.plugins.confined.file_lister import FileLister, digest_of_file_lists
from arena.plugins.digests import short_digest
from arena.plugins.entrant import Entrant
from arena.plugins.hooks import EXAMPLE_HOOK
from arena.plugins.sources import File
from arena.plugins.sources.entrant_file import is_another_tools_toml
from arena.plugins.sources.folders import Folder, may_be_plugin, search_folder
from arena.plugins.sources.programs import is_program
from arena.wording import some_of

_USUAL_NAME = "mine"
_USUAL_FILE_NAMES = (f"{_USUAL_NAME}.toml", f"{_USUAL_NAME}.py")
_LITTER = (".DS_Store", ".gitkeep")
_ARCHIVE_SUFFIXES = (".zip", ".7z", ".rar", ".tar", ".tgz", ".gz")

_HOW_TO_ADD_A_HOOK = f"Import arena, and end it with: {EXAMPLE_HOOK}"


class Submission(NamedTuple):
    """The folder that one person has handed in to a contest. As an argument it gives one row."""

    folder: Path
    """Its path from the working folder, such as entries/ann."""

    @property
    def person(self) -> str:
        """The name of the person, which is that of their folder."""
        return self.folder.name

    def file_at(self, path: Path) -> File:
        """Make the source for a path in this folder, marked as this person's."""
        # A link is not followed, or the source could be taken for the rival's that it leads to.
        return File(real_path(path.parent) / path.name, path.as_posix(), person=self.person)

    def digest(self, libraries_digest: str) -> str:
        """A digest of the folder and of the contest's libraries, by which a change is noticed.

        A confined entry's sandbox has its own, so this serves only an unconfined one.
        """
        lister = FileLister(is_withheld=lambda _: False)
        folder = real_path(self.folder)
        files_digest = digest_of_file_lists({folder: lister.list_all(folder)})
        return short_digest(f"{files_digest}{libraries_digest}".encode())

    def entries(self) -> list[Path]:
        """List the plugins and entrant files in the folder and its subfolders. No code is run."""
        files = self._search().files
        return [Path(file.origin) for file in files if not _is_for_another_tool(file)]

    def contents(self) -> list[Path]:
        """List all the folder's files, and any subfolders that are not searched for entries."""
        return [Path(item.origin) for item in self._search().items]

    def names_of(self, paths: Sequence[Path]) -> str:
        """Name some of the folder's files, for a message."""
        return some_of([path.relative_to(self.folder).as_posix() for path in paths])

    def _search(self) -> Folder:
        """Search the folder, without following a link, which could lead anywhere."""
        return search_folder(str(self.folder), recursive=True, follows_links=False)


def entry_file_of(submission: Submission) -> File:
    """Find the plugin or the entrant file that a person means to be played. No code is run."""
    if submission.folder.is_symlink():
        raise PluginError("it is a link, which could lead anywhere. Put the folder itself there.")
    try:
        path = _usual_file_in(submission.folder) or _search_for_entry(submission)
        is_utf16 = read_bytes(path).startswith((BOM_UTF16_LE, BOM_UTF16_BE))
    except OSError as error:
        raise PluginError(f"it cannot be read: {error.strerror}. Check its rights.") from None
    except InputError as error:
        raise PluginError(str(error)) from None

    file = submission.file_at(path)
    if file.is_python and is_utf16:  # as PowerShell and Notepad may save it
        raise PluginError(f"{path.name} is in UTF-16, which Python cannot run. Save it as UTF-8.")
    # A script with no hook is not run, since it may well wait for input or play for ever.
    if file.is_python and not may_be_plugin(file):
        raise PluginError(f"{path.name} has no hook that offers a strategy. {_HOW_TO_ADD_A_HOOK}")
    return file


def the_strategy_meant(strategies: Sequence[Entrant]) -> Entrant:
    """Pick the strategy that a person means: the only one in their file, or else "mine"."""
    if not strategies:
        raise PluginError('its hook offers no strategy. End it with: return {"mine": mine}')

    meant = strategies
    if len(strategies) > 1:
        meant = [entrant for entrant in strategies if entrant.strategy == _USUAL_NAME]
    if not meant:
        names = some_of([entrant.shown_strategy for entrant in strategies])
        raise PluginError(
            f"it offers several strategies ({names}), and each person has one row. In its hook, "
            f'give the one that is to play the name "{_USUAL_NAME}", or leave the others out.'
        )

    [entrant] = meant
    if entrant.traits.costs_money:  # even unconfined, it must not spend the organiser's money
        raise PluginError("it pays a server for its moves. Hand in one that works them out.")
    return entrant


def _usual_file_in(folder: Path) -> Path | None:
    """Return the mine.toml or else the mine.py that lies right in a folder, in any letter case."""
    paths = [path for path in sorted(folder.iterdir()) if path.is_file() and not path.is_symlink()]
    for name in _USUAL_FILE_NAMES:
        matches = [path for path in paths if path.name == name]
        matches += [path for path in paths if path.name.lower() == name]
        if matches:
            return matches[0]
    return None


def _search_for_entry(submission: Submission) -> Path:
    """Find the entry in a person's folder and its subfolders, if it has no usual file at the top.

    An unpacked archive often puts that file one folder down.
    """
    entries = submission.entries()
    if not entries:
        raise PluginError(_why_no_entry(submission))

    for name in _USUAL_FILE_NAMES:
        if usual_files := [path for path in entries if path.name.lower() == name]:
            entries = usual_files
            break
    if len(entries) > 1:
        names = submission.names_of(entries)
        raise PluginError(
            f"it holds several entries ({names}), and each person has one row. Put the one that "
            "is to play at the top of the folder, and call it mine.py or mine.toml."
        )
    return entries[0]


def _is_for_another_tool(file: File) -> bool:
    """Whether a file that could be an entry is the TOML of another tool, such as Cargo.toml."""
    return file.is_toml and is_another_tools_toml(read_bytes(file.path))


def _why_no_entry(submission: Submission) -> str:
    """Say what a person's folder holds in place of an entry, and how to make an entry of that."""
    paths = [path for path in submission.contents() if path.name not in _LITTER]
    if not paths:
        return "it is empty. Put your strategy in it, as a file called mine.py."

    # The list of names is cut short, so those that the advice may be about come first.
    paths.sort(key=lambda path: _advice_on(path) is None)
    names = submission.names_of(paths)
    advice = _advice_on(paths[0]) or "Put your strategy in a file called mine.py."
    return f"it holds no entry, only {names}. {advice}"


def _advice_on(path: Path) -> str | None:
    """How to make an entry of a file that is often handed in by mistake. None for another file."""
    suffixes = [suffix.lower() for suffix in path.suffixes]
    last_suffix = path.suffix.lower()

    if os.path.islink(path):  # noqa: PTH114 (it never raises)
        return "Links are not followed: hand in the file itself."
    if path.name.startswith("."):  # a hidden file is no entry, whatever it holds
        return None
    if last_suffix == ".ipynb":
        return "A notebook cannot play: copy your strategy and its hook into a file called mine.py."
    if last_suffix in _ARCHIVE_SUFFIXES:
        return "Archives are not opened: unpack it, and hand in the files themselves."
    if last_suffix == ".py":
        return f"Your strategy's file needs a hook. {_HOW_TO_ADD_A_HOOK}"
    if ".py" in suffixes or ".toml" in suffixes:  # as Notepad saves mine.py
        return f"Take the ending {path.suffix} off its name, which your computer may be hiding."
    if is_program(path):
        return (
            "A program needs a file mine.toml that says how to run it. Write one in your folder "
            "with: arena new mine --program"
        )
    return None

"""Searching a folder for the files that may be entries, and noting why the others are not."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from arena.errors import InputError
from arena.files import expand_home, is_stream, read_bytes, real_path
from arena.installation import SCRATCH_PREFIX
from arena.plugins.hooks import mentions_a_hook
from arena.plugins.sources import File, has_ignored_name
from arena.plugins.sources.programs import is_program
from arena.wording import option

MAX_FOLDER_DEPTH = 32
"""How many subfolders deep arena looks, both for entries and for an entry's files."""
TOOL_FOLDER_MARKERS = {"pyvenv.cfg", "CACHEDIR.TAG"}
"""The files that mark a folder as a venv, or as a cache such as cargo's target/."""
_UNLISTED_PREFIXES = ("__pycache__", SCRATCH_PREFIX)
_TOOL_FOLDER_NAMES = {"node_modules", "build"}


class FolderItem(NamedTuple):
    """A file in a folder of entries, or a subfolder that was not searched."""

    path: Path
    origin: str
    """The path as the user is shown it. A subfolder's ends in a slash."""
    why_skipped: str
    """The reason to give, should the item turn out to be neither an entrant nor a helper."""


@dataclass
class Folder:
    """A folder that the user has named as an entrant, with all that was found in it."""

    origin: str
    """The folder's path as the user typed it, with forward slashes."""
    recursive: bool
    follows_links: bool
    """False if the entries are confined, as a stranger's link could lead anywhere."""
    items: list[FolderItem] = field(default_factory=list)
    """Everything that was found, so that the run can account for all of it."""
    files: list[File] = field(default_factory=list)
    """The files that may be entries."""

    def relative_name(self, file: File) -> str:
        """Return the path from the folder to one of its files, less the suffix: "bob/mine".

        A row is named so, and a spec such as entries::bob/mine picks the file by it.
        """
        return Path(file.origin).relative_to(self.origin).with_suffix("").as_posix()

    def set_why_skipped(self, origin: str, reason: str) -> None:
        """Change the reason that the user will be given for skipping the item of this origin."""
        for index, item in enumerate(self.items):
            if item.origin == origin:
                self.items[index] = item._replace(why_skipped=reason)


def read_folder(typed_path: str, recursive: bool, follows_links: bool) -> Folder:
    """Search a folder for possible entries. Raise `InputError` if it has none or is unreadable.

    `recursive` says whether its subfolders are searched too. Unless `follows_links`, links are
    skipped, as a stranger's could lead anywhere.
    """
    folder = search_folder(typed_path, recursive, follows_links)
    if not folder.files:
        missing = "plugin" if recursive else "file"
        raise InputError(
            f"The folder {typed_path} holds no Python {missing} and no entrant file. "
            f"{advice_for_no_entrant(folder)}"
        )
    return folder


def search_folder(typed_path: str, recursive: bool, follows_links: bool) -> Folder:
    """Search a folder as `read_folder` does, but return it even if it has no possible entry."""
    path = expand_home(typed_path)
    try:
        contents = _list_folder(path)
    except OSError as error:
        raise InputError(
            f"{typed_path} cannot be read: {error.strerror}. Check its rights."
        ) from None

    folder = Folder(Path(typed_path).as_posix(), recursive, follows_links)
    _add_contents(folder, contents, folder.origin.rstrip("/"), ancestors={path.resolve()})
    return folder


def advice_for_no_entrant(folder: Folder | None) -> str:
    """Tell the user what to do about a folder, or another target, that offers no strategy.

    `folder` is None if the target is no folder.
    """
    if folder and not folder.recursive and any(item.path.is_dir() for item in folder.items):
        return f"To enter those in its subfolders, add {option('recursive', True)}."
    return "Write one with: arena new NAME"


def may_be_plugin(python_file: File) -> bool:
    """Guess from a Python file's text, without running it, whether the file is a plugin."""
    try:
        return mentions_a_hook(read_bytes(python_file.path))
    except InputError:
        return True  # so that loading it fails, and the user learns that it cannot be read


def is_never_searched(subfolder: Path) -> bool:
    """Whether arena looks for no entries in a subfolder, even with the option `recursive`."""
    return _why_not_searched(subfolder, recursive=True) is not None


def _list_folder(folder: Path) -> list[Path]:
    """List a folder in order, less Python's bytecode and arena's own scratch files."""
    return sorted(path for path in folder.iterdir() if not path.name.startswith(_UNLISTED_PREFIXES))


def _add_contents(
    folder: Folder, contents: list[Path], parent_origin: str, ancestors: set[Path]
) -> None:
    """Add the `contents` of one directory to `folder`, and search its subfolders in turn.

    `folder` collects the whole search: the possible entries, and why anything else is skipped.
    `parent_origin` is the directory's path as the user is shown it. `ancestors` has the real paths
    of the directory and of those that led to it, which give the depth and show up a loop of links.
    """
    for path in contents:
        origin = f"{parent_origin}/{path.name}"
        file = File(real_path(path), origin, was_found_in_folder=True)

        if skipped_link := _as_skipped_link(path, file, folder, ancestors):
            folder.items.append(skipped_link)
        elif not os.path.isdir(path):  # noqa: PTH112 (it never raises)
            _add_file(folder, path, file)
        elif len(ancestors) > MAX_FOLDER_DEPTH:
            too_deep = f"it lies over {MAX_FOLDER_DEPTH} folders deep"
            folder.items.append(FolderItem(file.path, f"{origin}/", too_deep))
        elif reason := _why_not_searched(path, folder.recursive):
            folder.items.append(FolderItem(file.path, f"{origin}/", reason))
        else:
            _add_contents(folder, _list_folder(path), origin, ancestors | {file.path})


def _as_skipped_link(
    path: Path, target: File, folder: Folder, ancestors: set[Path]
) -> FolderItem | None:
    """If a link makes the search for entries skip `path`, return an item that says why.

    `target` is what the path leads to, and `folder` has what was found so far. `ancestors` are the
    directories that the search is within, so a link to one of them or above would loop. The item
    keeps the link's own path, or it would be mistaken for its target in the list of skipped files.
    """
    if path.is_symlink() and not folder.follows_links:  # a stranger's link could lead anywhere
        return FolderItem(path, target.origin, "it is a link, and the entries are confined")
    if target in folder.files:
        return FolderItem(path, target.origin, "it is another entry's file, by a link")
    if any(ancestor.is_relative_to(target.path) for ancestor in ancestors):
        return FolderItem(path, f"{target.origin}/", "it is a link to a folder above it")
    return None


def _add_file(folder: Folder, path: Path, file: File) -> None:
    """Record a file that the search of a folder has found at `path`, before following any link.

    Every file joins the folder's `items`, with the reason to give should it end up skipped. One
    that may be an entry also joins its `files`, which are to be loaded.
    """
    reason = _why_no_entry(path, file, folder.recursive)
    if reason is None:
        folder.files.append(file)
        reason = _why_no_strategy(file)  # given only if loading it finds no strategy
    folder.items.append(FolderItem(file.path, file.origin, reason))


def _why_not_searched(subfolder: Path, recursive: bool) -> str | None:
    """Return the reason not to search a subfolder for entries, or None if it is to be searched."""
    if subfolder.name.startswith((".", "_")):
        return "its name begins with a dot or an underscore"
    try:
        names = {path.name for path in _list_folder(subfolder)}
    except OSError as error:
        return f"it cannot be read ({error.strerror})"

    if subfolder.name in _TOOL_FOLDER_NAMES or names & TOOL_FOLDER_MARKERS:
        return "it is a tool's folder"
    if not recursive:
        return f"it is a subfolder, and {option('recursive', True)} was not given"
    if not names:
        return "it is empty"
    return None


def _why_no_entry(path: Path, file: File, recursive: bool) -> str | None:
    """Return why the file found at `path` cannot be an entry, or None if it may be one.

    `file` is the same file with any link followed. `recursive` says whether subfolders are being
    searched, in which case a Python file must look like a plugin.
    """
    if has_ignored_name(path):
        return "its name is that of a hidden, private, test or setup file"
    if is_stream(path):  # reading it could wait for ever
        return "it is a pipe or a device"
    if is_program(path):
        return "it is a program that no entrant file runs"
    if path.suffix.lower() not in (".py", ".toml"):
        return "it is neither a plugin nor an entrant file"
    # A student's folder is full of scripts, which could do anything when they are imported.
    if recursive and file.is_python and not may_be_plugin(file):
        return _why_no_strategy(file)
    return None


def _why_no_strategy(file: File) -> str:
    """Return the reason that the user is given for a skipped Python or TOML file.

    A TOML file lacks the line `strategy = ...`, and a Python file lacks arena's hook.
    """
    if file.is_toml:
        return "it has no key strategy"
    return "it has no hook that offers a strategy"

"""A folder of entries: which of its files may be entrants, and what became of all the others."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from arena.errors import InputError
from arena.files import expanded, is_stream, read_bytes, real_path
from arena.installation import SCRATCH
from arena.plugins.entrant import Entrant
from arena.plugins.games_file import is_program
from arena.plugins.own_files import named_files
from arena.plugins.snapshots import mentions_a_hook
from arena.plugins.sources import EntrantFile, File, base_of, is_passed_over
from arena.sandbox import Sandbox
from arena.wording import option

DEEPEST = 32
_NEVER_LISTED = ("__pycache__", SCRATCH)
_TOOL_FOLDERS = {"node_modules", "build"}
_MARKS_OF_TOOL_FOLDERS = {"pyvenv.cfg", "CACHEDIR.TAG"}


class Item(NamedTuple):
    """A file, or a subfolder that was not looked into."""

    path: Path
    origin: str
    why_not_entered: str
    """The reason to give, should it turn out to be neither an entrant nor a helper."""


@dataclass
class Folder:
    """What a folder entrant holds."""

    typed: str
    recursive: bool
    follows_links: bool
    """Not if its entries are confined, as a stranger's link could lead anywhere."""
    items: list[Item] = field(default_factory=list)
    files: list[File] = field(default_factory=list)
    """Those that may be entrants."""

    def name_of(self, entrant: Entrant) -> str:
        """The path from this folder to the entrant's file, and its strategy if that differs."""
        [file] = (each for each in self.files if each.key == entrant.source.key)
        path = self.path_to(file)
        if Path(path).name == entrant.strategy:
            return path
        return f"{path}::{entrant.shown_strategy}"

    def path_to(self, file: File) -> str:
        """The path from this folder to one of its files, less the suffix."""
        return Path(file.origin).relative_to(self.typed).with_suffix("").as_posix()

    def pass_over(self, origin: str, reason: str) -> None:
        self.items = [
            item._replace(why_not_entered=reason) if item.origin == origin else item
            for item in self.items
        ]


def read_folder(typed: str, recursive: bool, follows_links: bool) -> Folder:
    folder = Folder(Path(typed).as_posix(), recursive, follows_links)
    path = expanded(typed)
    try:
        contents = _contents(path)
    except OSError as error:
        raise InputError(f"{typed} cannot be read: {error.strerror}. Check its rights.") from None
    folder.items += _items(folder, contents, folder.typed.rstrip("/"), {path.resolve()})
    if not folder.files:
        raise InputError(
            f"The folder {typed} holds no Python {'plugin' if recursive else 'file'} and no "
            f"entrant file. {remedy_for_no_entrant(folder)}"
        )
    return folder


def remedy_for_no_entrant(folder: Folder | None) -> str:
    if folder and not folder.recursive and any(item.path.is_dir() for item in folder.items):
        return f"To enter those in its subfolders, add {option('recursive', True)}."
    return "Write one with: arena new NAME"


def may_be_plugin(file: File) -> bool:
    """Whether its text mentions a hook. One that cannot be read may, so that loading it fails."""
    with suppress(InputError):
        return mentions_a_hook(read_bytes(file.path))
    return True


def helpers_and_skipped(
    folders: Sequence[Folder], entrants: Sequence[Entrant], opened: Iterable[str]
) -> tuple[list[str], dict[str, str]]:
    """What these folders hold besides entrants: what one uses, and the rest with the reasons.

    `opened` has the files that trusted entrants opened or imported as they played.
    """
    if not folders:
        return [], {}
    entered, used = set[Path](), set(map(Path, opened))
    for entrant in entrants:
        if isinstance(source := entrant.source, File | EntrantFile):
            entered.add(source.path)
        if isinstance(base := base_of(source), File):
            used.add(base.path)
        used.update(map(Path, entrant.imported), named_files(source, entrant.options))
        if entrant.sandbox:
            used.update(_taken_for_helpers(entrant.sandbox, bool(entrant.folder)))
    entered, used = (_with_their_folders(paths) for paths in (entered, used))
    others = [item for folder in folders for item in folder.items if item.path not in entered]
    helpers = list(dict.fromkeys(item.origin for item in others if item.path in used))
    return helpers, {item.origin: item.why_not_entered for item in others if item.path not in used}


def _taken_for_helpers(sandbox: Sandbox, is_recursive: bool) -> list[Path]:
    """What a confined entry may have used. arena does not watch which files it opens.

    In a folder that entries share, a stray file may be someone's failed entry, and so may a
    subfolder that was searched. Those are left to be listed as skipped.
    """
    has_own_subfolder = sandbox.owner is not None and sandbox.owner.is_dir()
    if has_own_subfolder:
        return list(sandbox.files)
    if is_recursive:
        return []
    return [path for path in sandbox.files if path.is_dir()]


def _with_their_folders(paths: set[Path]) -> set[Path]:
    return {each for path in map(real_path, paths) for each in (path, *path.parents)}


def _contents(path: Path) -> list[Path]:
    return sorted(each for each in path.iterdir() if not each.name.startswith(_NEVER_LISTED))


def _items(folder: Folder, contents: list[Path], above: str, seen: set[Path]) -> Iterator[Item]:
    """All that lies here and below. The files that may be entrants are added to the folder's."""
    for path in contents:
        file = File(real_path(path), f"{above}/{path.name}", may_be_helper=True)
        # Links keep their own paths, or they would count as what they lead to.
        if path.is_symlink() and not folder.follows_links:
            yield Item(path, file.origin, "it is a link, and the entries are confined")
        elif file in folder.files:
            yield Item(path, file.origin, "it is another entry's file, by a link")
        elif any(each.is_relative_to(file.path) for each in seen):
            yield Item(path, f"{file.origin}/", "it is a link to a folder above it")
        elif not os.path.isdir(path):  # noqa: PTH112 (it never raises)
            reason = _why_passed_over(path, file, folder.recursive)
            folder.files += [] if reason else [file]
            yield Item(file.path, file.origin, reason or _why_it_offers_nothing(file))
        elif len(seen) > DEEPEST:
            yield Item(file.path, f"{file.origin}/", f"it lies over {DEEPEST} folders deep")
        elif reason := _why_not_opened(path, folder.recursive):
            yield Item(file.path, f"{file.origin}/", reason)
        else:
            yield from _items(folder, _contents(path), file.origin, seen | {file.path})


def is_never_searched(subfolder: Path) -> bool:
    """Whether arena looks for no entries in this subfolder, even with `recursive`."""
    return bool(_why_not_opened(subfolder, recursive=True))


def _why_not_opened(subfolder: Path, recursive: bool) -> str:
    if subfolder.name.startswith((".", "_")):
        return "its name begins with a dot or an underscore"
    try:
        names = {each.name for each in _contents(subfolder)}
    except OSError as error:
        return f"it cannot be read ({error.strerror})"
    if subfolder.name in _TOOL_FOLDERS or names & _MARKS_OF_TOOL_FOLDERS:
        return "it is a tool's folder"
    if not recursive:
        return f"it is a subfolder, and {option('recursive', True)} was not given"
    return "" if names else "it is empty"


def _why_passed_over(path: Path, file: File, recursive: bool) -> str:
    if is_passed_over(path):
        return "its name is that of a hidden, private, test or setup file"
    if is_stream(path):  # reading it could wait for ever
        return "it is a pipe or a device"
    if is_program(path):
        return "it is a program that no entrant file runs"
    if path.suffix.lower() not in (".py", ".toml"):
        return "it is neither a plugin nor an entrant file"
    # A student's folder is full of scripts, which could do anything when they are imported.
    if recursive and file.is_python and not may_be_plugin(file):
        return _why_it_offers_nothing(file)
    return ""


def _why_it_offers_nothing(file: File) -> str:
    if file.is_toml:
        return "it has no key strategy"
    return "it has no hook that offers a strategy"

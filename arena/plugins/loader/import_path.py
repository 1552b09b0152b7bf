"""Putting a plugin's folder on the import path, and finding the modules that came from there."""

import sys
from collections.abc import Iterable
from pathlib import Path
from types import ModuleType

from arena.python_process import installed_folders, plugin_folders


def add_to_import_path(folder: Path) -> None:
    """Put a plugin's folder on `sys.path`, so that the plugin can import the files beside it.

    It goes after the ordinary entries, so that it hides no library, and before other plugins'
    folders. `plugin_folders` are those that arena has added in this way.
    """
    this_folder = str(folder)
    if this_folder not in sys.path:
        plugin_folders.add(this_folder)
    other_folders = plugin_folders - {this_folder}

    # A folder that the user has put on the path stays where it is.
    if this_folder in plugin_folders:
        ordinary_entries = [entry for entry in sys.path if entry not in plugin_folders]
        other_plugins_entries = [entry for entry in sys.path if entry in other_folders]
        sys.path[:] = [*ordinary_entries, this_folder, *other_plugins_entries]

    # Two plugins in one process may each have a helper.py. Forget the other's, so that this one
    # imports its own.
    for name in _modules_named_like_contents(folder, imported_from=other_folders):
        del sys.modules[name]


def modules_from(folder: Path) -> dict[str, ModuleType]:
    """Return the modules that this process has imported from a folder, by name."""
    return _modules_named_like_contents(folder, imported_from={str(folder)})


def python_files_of(modules: Iterable[ModuleType]) -> list[Path]:
    """List the modules' Python files, in order. A module that has none is passed over."""
    files = []
    for module in modules:
        file = getattr(module, "__dict__", {}).get("__file__")
        if isinstance(file, str) and file.endswith(".py"):
            files.append(Path(file))
    return files


def _modules_named_like_contents(folder: Path, imported_from: set[str]) -> dict[str, ModuleType]:
    """Return, by name, the imported modules that are named like a file or subfolder of `folder`.

    Only the user's modules count that came from one of the folders `imported_from`, with their
    submodules. Given `folder` itself, that finds a plugin's helpers. Given other plugins' folders,
    it finds the modules that would be imported in place of those helpers.
    """
    names_in_folder = {path.name.removesuffix(".py") for path in folder.iterdir()}
    top_level_names = {
        name
        for name in names_in_folder & set(sys.modules)
        if _folder_of_users_module(name) in imported_from
    }
    if not top_level_names:
        return {}
    return {
        name: module
        for name, module in list(sys.modules.items())
        if name.partition(".")[0] in top_level_names
    }


def _folder_of_users_module(name: str) -> str | None:
    """Return the folder that a top-level module or package was imported from.

    The answer is None for the main program, and for a part of Python, of a library or of arena.
    """
    attributes = getattr(sys.modules[name], "__dict__", {})
    package_folders = attributes.get("__path__", ())
    file = attributes.get("__file__") or ""
    # A package's location is its folder, and a plain module's is its file.
    location = Path(next(iter(package_folders), file))

    # The installed folders end in a separator. The name is appended only so that `location` still
    # matches when it is itself one of them, as arena's own folder is.
    if name == "__main__" or str(location / name).startswith(installed_folders()):
        return None
    return str(location.parent)

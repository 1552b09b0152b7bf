"""The plugin files that this process has imported, and forgetting them when they are edited.

In a notebook, a user may edit a plugin or its helper, and run it again in the same process.
"""

import sys
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from arena.plugins.loader.import_hook import last_seen_code
from arena.plugins.loader.import_path import modules_from, python_files_of
from arena.plugins.sources import CodeByPath
from arena.plugins.trusted.audit_hook import recorded_python_files
from arena.plugins.trusted.snapshots import read_code


class ImportedFile(NamedTuple):
    """A plugin file that has run in this process."""

    module: ModuleType
    code: CodeByPath
    """The file, and the helpers that it imported from its folder as it ran."""
    known_files: set[Path]
    """All the files that it imported, or that its snapshot had for it to import."""


imported_files: dict[Path, ImportedFile] = {}


def helpers_imported_from(folder: Path) -> set[Path]:
    """Return the Python files that this process has imported from a folder, less the plugins.

    Any plugin of that folder may be using these helpers, whichever one imported them first.
    """
    files = python_files_of(modules_from(folder).values())
    return set(files) - imported_files.keys()


def forget_if_edited_since_import(plugin_path: Path, snapshot: CodeByPath) -> None:
    """Have a plugin run again if any file that it may have used has changed, come or gone.

    `snapshot` is the plugin's code as it is now. Only the user's own process needs this, as only
    there can the plugin have been imported by an earlier run, as in a notebook.
    """
    used_files = helpers_imported_from(plugin_path.parent)
    used_files.update(recorded_python_files())  # those that it was seen to open, in any folder

    if earlier := imported_files.get(plugin_path):
        used_files.update(earlier.code)
        # When it last ran, it may have tried in vain to import a file that has been added since.
        added_files = snapshot.keys() - earlier.known_files
        if added_files:
            del imported_files[plugin_path]  # so that it is run again

    current_code = dict.fromkeys(used_files, b"")  # a file that is gone counts as empty
    current_code.update(read_code(used_files - snapshot.keys()))
    current_code.update(snapshot)
    forget_if_changed(current_code)


def forget_if_changed(code: CodeByPath) -> None:
    """Note the current text of some files. If any has changed, forget that they were imported.

    The next import then runs them again. The unchanged files are forgotten too, as they may hold on
    to objects from a changed one, and so are the plugins that imported any of them.
    """
    has_changed = any(last_seen_code.get(path, text) != text for path, text in code.items())
    last_seen_code.update(code)
    if not has_changed:
        return

    for name, module in list(sys.modules.items()):
        if name != "__main__" and any(file in code for file in python_files_of([module])):
            _forget_module(name)

    # A plugin is run again once it is missing from `imported_files`.
    for plugin_path, imported in list(imported_files.items()):
        if any(file in code for file in imported.code):
            del imported_files[plugin_path]


def _forget_module(name: str) -> None:
    """Remove an imported module, so that the next import of it runs its file again."""
    del sys.modules[name]

    # `from package import member` would still find it as an attribute of its package.
    package_name, _, member = name.rpartition(".")
    package_attributes = getattr(sys.modules.get(package_name), "__dict__", {})
    package_attributes.pop(member, None)

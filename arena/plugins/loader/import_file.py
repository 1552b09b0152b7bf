"""Importing a plugin file from its snapshot, and learning which helpers it really imports."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from importlib.util import find_spec, module_from_spec, spec_from_file_location
from pathlib import Path

from arena import python_process
from arena.plugins.loader import import_cache, import_hook
from arena.plugins.loader.import_cache import ImportedFile, imported_files
from arena.plugins.loader.import_path import add_to_import_path, modules_from, python_files_of
from arena.plugins.loader.unpacking import path_before_unpacking, unpack
from arena.plugins.sources import CodeByPath, File
from arena.plugins.trusted.audit_hook import record_import
from arena.plugins.trusted.snapshots import code_of
from arena.sandbox.paths import path_in_this_process


def import_file(file: File) -> ImportedFile:
    """Import a plugin file from its snapshot, and return its module with the code that ran.

    The file is run again only if it or one of its helpers has changed.
    """
    path, snapshot = _local_path_and_snapshot(file)
    # A built-in package imports its files relatively. It stays off the import path, and so gets a
    # made-up name, which cannot clash with a user's own `model` or `terminal`.
    if not file.is_package:
        add_to_import_path(path.parent)
    if not python_process.is_worker:  # a worker only ever sees one version of a plugin
        import_cache.forget_if_edited_since_import(path, snapshot)

    with importing_from(snapshot):
        if path not in imported_files:
            imported_files[path] = _run_plugin_file(path, snapshot)
            if file.is_package:  # all of its files count, for its digest and for running it again
                imported_files[path] = imported_files[path]._replace(code=snapshot)
    imported = imported_files[path]
    # Another plugin's module of the same name may have displaced it since it ran.
    sys.modules[imported.module.__name__] = imported.module

    # The plugin could use a helper that another plugin has already imported in this process. That
    # would open no file, and `--reuse` would miss it, so all such helpers are recorded now.
    for helper in import_cache.helpers_imported_from(path.parent):
        record_import(path_before_unpacking(helper))
    return imported


def code_imported_by(file: File) -> CodeByPath:
    """Return the text of a plugin file, and of the helpers that it imported as it loaded.

    The plugin is imported first, if this process has not done so yet.
    """
    imported = imported_files.get(path_in_this_process(file.path))
    if imported is None:
        imported = import_file(file)
    return imported.code


@contextmanager
def importing_from(snapshot: CodeByPath) -> Iterator[None]:
    """Within this block, importing a file of the snapshot runs its text there, not the disk's."""
    import_cache.forget_if_changed(snapshot)
    with import_hook.serving(snapshot):
        yield


def _local_path_and_snapshot(file: File) -> tuple[Path, CodeByPath]:
    """Return a plugin file's path and its snapshot, with the paths at which to import them here.

    In a sandbox, each path is changed to that of the copy which the sandbox already holds. On a
    cluster, a trusted plugin's snapshot is first written to a temporary folder, and the paths lead
    there. Anywhere else, they are unchanged.
    """
    local_path = path_in_this_process(file.path)
    has_copy_in_sandbox = local_path != file.path
    if file.is_from_another_machine and not has_copy_in_sandbox:
        return unpack(file)

    snapshot = {path_in_this_process(path): text for path, text in code_of(file).items()}
    return local_path, snapshot


def _run_plugin_file(path: Path, snapshot: CodeByPath) -> ImportedFile:
    """Run a plugin file as a new module, and note which helpers it imports from its folder.

    The caller must already have the import hook serving `snapshot`. Here its paths only go into
    the result's `known_files`, against which a later run finds the files that have been added.
    """
    name = _module_name_for(path)
    loader = import_hook.SnapshotLoader(name, str(path))
    spec = spec_from_file_location(name, path, loader=loader)  # type: ignore[arg-type, unused-ignore]
    assert spec is not None
    module = module_from_spec(spec)

    # Hide the modules that were imported from this folder earlier. Whatever is in `sys.modules`
    # from the folder afterwards, this plugin has imported.
    with import_hook.setting_aside(modules_from(path.parent)):
        sys.modules[name] = module
        try:
            exec(loader.get_code(name), vars(module))
            folders_files = python_files_of(modules_from(path.parent).values())
        except BaseException:
            sys.modules.pop(name, None)
            raise

    files = [path, *reversed(folders_files)]  # the digests in stored results depend on this order
    code = {file: import_hook.last_seen_code.get(file, b"") for file in files}
    return ImportedFile(module, code, known_files={*snapshot, *files})


def _module_name_for(path: Path) -> str:
    """Choose the name of a plugin file's module.

    The file's own name is best, as a process that the plugin spawns can import it by that. If that
    name is taken or leads elsewhere, as for a plugin called random.py, one is made up.
    """
    name = path.stem
    is_taken = name in sys.modules or name in import_hook.modules_set_aside
    if "." not in name and not is_taken:  # to Python, a dot would mean a module within a package
        spec = find_spec(name)
        if spec and spec.origin and Path(spec.origin) == path:
            return name
    return "arena_plugin_" + sha256(bytes(path)).hexdigest()[:12]

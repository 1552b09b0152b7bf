"""Finding the languages on the user's PATH, which every confined entry may use."""

import os
import re
import shutil
import subprocess
from functools import cache
from pathlib import Path
from typing import NamedTuple

from arena.files import expand_home, real_path

RUNTIMES = (
    "node", "deno", "bun", "java", "ruby", "perl", "php", "lua", "julia", "go", "dotnet", "cargo",
)  # fmt: skip
"""The commands of other languages that an entry may use, wherever on the user's PATH they are."""

PARTS_OF_A_PREFIX = ("bin", "sbin", "lib", "lib32", "lib64", "libexec", "include", "share")
"""The folders in which a prefix, such as /usr, keeps what has been installed there."""

# Each of these puts shims on the PATH, and prints the real program for `MANAGER which COMMAND`.
_VERSION_MANAGERS = ("rustup", "asdf", "mise", "volta", "nodenv", "rbenv", "jenv", "goenv", "plenv")
_MANAGER_SECONDS = 10
# Asked for a version that is missing, a manager must not download it.
_NO_DOWNLOADS = {"RUSTUP_AUTO_INSTALL": "0", "MISE_AUTO_INSTALL": "0"}

# Besides the usual parts, conda's Node reads the settings of conda's own OpenSSL.
_PARTS_OF_A_CONDA_PREFIX = (*PARTS_OF_A_PREFIX, "ssl/openssl.cnf")


class Runtime(NamedTuple):
    """One language's command on the user's PATH, and what it takes to run it in a sandbox."""

    users_folder: str
    """The folder on the user's PATH that has the command."""
    entrys_folder: str
    """The folder for an entry's PATH. It is another if the command is only a shim."""
    installation: tuple[Path, ...]
    """The files and folders that an entry must be able to read."""


def installed_runtimes() -> tuple[Runtime, ...]:
    """The runtimes, such as Node and Java, that are on this process's PATH."""
    return _runtimes_on(os.environ.get("PATH", os.defpath))


@cache
def _runtimes_on(search_path: str) -> tuple[Runtime, ...]:
    """The runtimes that are found with this value of PATH."""
    runtimes = []
    for name in RUNTIMES:
        found = shutil.which(name, path=search_path)
        # A relative folder on the PATH could be one that a stranger has handed in.
        if not found or not Path(found).is_absolute():
            continue
        command = Path(found)
        program = _program_behind_shim(command) or command
        installation = _installation_of(name, real_path(program))
        runtimes.append(Runtime(str(command.parent), str(program.parent), installation))
    return tuple(runtimes)


def _program_behind_shim(command: Path) -> Path | None:
    """The program that a version manager's shim would run, or None if `command` is no such shim.

    A shim cannot work in a sandbox, since it reads the user's settings. Those may lie beside keys,
    as in ~/.cargo. So an entry is given the real program instead.
    """
    manager = _manager_of(command)
    if manager is None:
        return None
    try:
        answer = subprocess.run(
            [manager, "which", command.name],
            cwd=command.anchor,  # in the working folder, a stranger's file might choose the version
            env=os.environ | _NO_DOWNLOADS,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_MANAGER_SECONDS,
            check=True,
        )
    except (OSError, subprocess.SubprocessError):
        return None
    program = Path(os.fsdecode(answer.stdout.strip()))
    return program if program.is_absolute() and os.path.isfile(program) else None


def _manager_of(command: Path) -> str | None:
    """The program of the version manager whose shim `command` is, if it is one.

    A shim lies in its manager's folder, as ~/.asdf/shims/node does, or is a link to the manager.
    """
    managers_folder = command.parent.parent
    for name in _VERSION_MANAGERS:
        manager = shutil.which(name) or shutil.which(name, path=managers_folder / "bin")
        if manager and (managers_folder.name.lstrip(".") == name or command.samefile(manager)):
            return manager
    return None


def _installation_of(name: str, program: Path) -> tuple[Path, ...]:
    """What an entry must be able to read to run `program`, the real file of a runtime like "node".

    That is a whole folder only if the folder holds nothing but the runtime. Any other, such as
    ~/.local, may hold private files, so then it is the program's file alone.
    """
    folder = program.parent
    if folder.name == "bin":
        folder = folder.parent

    if (folder / "conda-meta").is_dir():
        return tuple(folder / part for part in _PARTS_OF_A_CONDA_PREFIX)
    is_rust_toolchain = folder.parent.name == "toolchains" and (folder / "lib/rustlib").is_dir()
    if is_rust_toolchain or _is_named_for(name, folder):
        return (folder,)
    return (program,)


def _is_named_for(name: str, folder: Path) -> bool:
    """Whether a folder is named for a runtime, as ~/.nvm/versions/node/v22 is for "node"."""
    if name == "cargo":  # ~/.cargo is no installation: it holds the user's tokens for registries
        return False
    # The name may be a level or two up, as in node/v22. A home folder does not count, even if its
    # user happens to be called ruby or julia.
    last_names = set(folder.parts[-3:]) - set(expand_home("~").parts)
    # For node, this matches "node", ".node", "nodejs" and "node-v22", but not "nodes".
    runtimes_name = re.compile(rf"\.?{name}(js)?(?![a-z])")
    return any(runtimes_name.match(last.lower()) for last in last_names)

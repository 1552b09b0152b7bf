"""What a confined entry may read, and the environment that it gets."""

import os
import re
import shutil
import sys
from functools import cache
from pathlib import Path

from arena.installation import shipped_folder
from arena.kernels.cache import users_cache
from arena.python_process import installed_folders

# Whole trees such as /usr, /opt and /etc also hold people's projects and keys.
_PREFIXES = ("/", "/usr", "/usr/local")
_PARTS = ("bin", "sbin", "lib", "lib32", "lib64", "libexec", "include", "share", "pyvenv.cfg")
_SYSTEM = ("/nix/store", "/sys/devices/system/cpu", "/proc/cpuinfo", "/proc/meminfo")
_SETTINGS = ["alternatives", "ld.so.cache", "localtime", "timezone", "passwd", "group"]
_SETTINGS += ["nsswitch.conf", "os-release", "ssl/openssl.cnf", "java*", "perl", "python3*", "R"]
_RUNTIMES = ["node", "deno", "bun", "java", "ruby", "perl", "php", "lua", "julia", "go", "dotnet"]
_HARMLESS = ("LANG", "LC_ALL", "LC_CTYPE", "TZ", "LD_LIBRARY_PATH", "PYTHONHOME", "PYTHONUTF8")


@cache
def readable() -> tuple[str, ...]:
    """The real paths of the system's programs and libraries, and of this Python's."""
    prefixes = *_PREFIXES, sys.prefix, sys.base_prefix
    paths: list[str | Path] = [Path(prefix, part) for prefix in prefixes for part in _PARTS]
    paths += [each for pattern in _SETTINGS for each in Path("/etc").glob(pattern)]
    paths += [*_SYSTEM, *installed_folders(), *map(shipped_folder, ("strategies", "wordlists"))]
    paths += [each for each in sys.path if each.endswith(("site-packages", "dist-packages"))]
    paths += filter(None, map(_installation_of, _RUNTIMES))
    real = {os.path.realpath(each) for each in paths if os.path.exists(each)}
    return tuple(sorted(each for each in real if not _is_below(Path(each).parent, real)))


def is_readable(path: str | Path) -> bool:
    return _is_below(Path(os.path.realpath(path)), set(readable()))


def clean_environment() -> dict[str, str]:
    """What programs need to start, and arena to find its kernels."""
    kept = {k: v for k, v in os.environ.items() if k in _HARMLESS or k.startswith("NUMBA_")}
    runtimes = {str(Path(found).parent) for found in map(shutil.which, _RUNTIMES) if found}
    folders = [each for each in os.get_exec_path() if is_readable(each) or each in runtimes]
    path = os.pathsep.join(dict.fromkeys([str(Path(sys.executable).parent), *folders]))
    return kept | {"PATH": path, "NUMBA_CACHE_DIR": str(users_cache())}


def _installation_of(runtime: str) -> Path | None:
    """The folder of a runtime such as ~/.nvm/versions/node/v22/bin/node, or else only its file."""
    if not (found := shutil.which(runtime)):
        return None
    program = Path(found).resolve()
    prefix = program.parent.parent if program.parent.name == "bin" else program.parent
    names = set(prefix.parts[-3:]).difference(Path.home().parts)
    is_its_own = any(re.match(rf"\.?{runtime}(js)?(?![a-z])", name.lower()) for name in names)
    return prefix if is_its_own else program


def _is_below(path: Path, folders: set[str]) -> bool:
    return not folders.isdisjoint(map(str, (path, *path.parents)))

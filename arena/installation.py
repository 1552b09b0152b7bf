"""Which arena this is, and where it keeps its files."""

import os
from pathlib import Path

VERSION = "0.4.0.dev0"
__version__ = VERSION  # under the name that packages make public
PACKAGE = Path(__file__).resolve().parent

SPARE_CACHE = "ARENA_SPARE_CACHE"
"""The variable that names a folder for a run's kernels, if the user's cannot be written."""

BUILT_IN_ORIGIN = "arena.strategies."
"""How a built-in's origin begins. It is named as a module, so that no user's file passes for it."""

SCRATCH = ".arena-"
"""How the names of arena's passing files begin, such as the lock beside a result."""

DATA_FOLDER = "ARENA_DATA_DIR"
"""The variable that names another place for `users_data_folder`."""


def users_data_folder() -> Path:
    """Where arena keeps what it must remember for this user, whatever folder they work in."""
    from platformdirs import user_data_path  # `arena --help` is spared this import

    return Path(os.environ.get(DATA_FOLDER) or user_data_path("wordle-arena", appauthor=False))


def shipped_folder(name: str) -> Path:
    """`strategies` or `wordlists`: inside an installed package, beside it in a checkout."""
    return PACKAGE / name if (PACKAGE / name).is_dir() else PACKAGE.parent / name

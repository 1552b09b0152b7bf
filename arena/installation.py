"""Which arena this is, and where it keeps its files."""

import os
from pathlib import Path

VERSION = "0.4.0"
__version__ = VERSION  # under the name that packages make public

PACKAGE = Path(__file__).resolve().parent
"""The folder of the `arena` package."""

BUILT_IN_ORIGIN_PREFIX = "arena.strategies."
"""How a result's record of where a strategy came from begins, if that strategy is built in.

It has the form of a module's name, so that no user's file passes for a built-in.
"""

SCRATCH_PREFIX = ".arena-"
"""How the names of arena's temporary files begin, such as the lock beside a result."""

SPARE_CACHE_VARIABLE = "ARENA_SPARE_CACHE"
"""The environment variable that names a run's folder for kernels, if the user's is unwritable."""

_DATA_FOLDER_VARIABLE = "ARENA_DATA_DIR"


def users_data_folder() -> Path:
    """Where arena keeps what it must remember for this user, whatever folder they work in.

    It holds such things as the fetched puzzles. An environment variable can name another folder.
    """
    from platformdirs import user_data_path  # `arena --help` is spared this import

    if chosen_folder := os.environ.get(_DATA_FOLDER_VARIABLE):
        return Path(chosen_folder)
    return user_data_path("wordle-arena", appauthor=False)


def shipped_folder(name: str) -> Path:
    """The folder "strategies" or "wordlists" that comes with arena.

    Each lies inside the package once that is installed, but beside it in a checkout.
    """
    if (PACKAGE / name).is_dir():
        return PACKAGE / name
    return PACKAGE.parent / name

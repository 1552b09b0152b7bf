"""The environment variables that a confined entry gets."""

import os

from arena.kernels.cache import users_cache

# Any variable could hold a secret, so only those that are known to be harmless are passed on.
_HARMLESS_VARIABLES = (
    "LANG",
    "LC_ALL",
    "LC_CTYPE",
    "TZ",
    "LD_LIBRARY_PATH",
    "PYTHONHOME",
    "PYTHONUTF8",
)


def clean_environment() -> dict[str, str]:
    """A sandbox's environment: only what programs need to start, and arena to find its kernels.

    Any other variable of the user's could hold a password or an API key, so it is left out.
    """
    environment = {
        name: value
        for name, value in os.environ.items()
        if name in _HARMLESS_VARIABLES or name.startswith("NUMBA_")
    }
    environment["PATH"] = os.defpath  # until each warden sets the one that its entry can use
    environment["NUMBA_CACHE_DIR"] = str(users_cache())
    return environment

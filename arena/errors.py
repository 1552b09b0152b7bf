"""Our own errors. Each message names the cause and, where there is one, the remedy."""


class ArenaError(Exception):
    """The base of every error that arena raises on purpose."""

    exit_code = 1


class InputError(ArenaError, ValueError):
    """An argument or a file cannot be used."""

    exit_code = 2


class PluginError(ArenaError):
    """A plugin cannot be loaded."""


class MoveError(ArenaError):
    """A strategy gave no guess that may be played."""


class Unavailable(ArenaError):  # noqa: N818 (it is no error of the strategy's)
    """Raised by a strategy when something outside it has failed. It stops, and forfeits nothing."""


class SetupError(ArenaError):
    """Raised by a strategy that cannot play as it is set up. It fails at once."""


class CheckError(ArenaError):
    """`arena.check` found a fault in a strategy."""


class VerificationError(ArenaError):
    """Stored games could not have been played as they claim."""


class MachineError(ArenaError):
    """The machine or the cluster cannot do the work. No entrant is at fault, so the run ends."""


class SiteError(ArenaError):
    """The browser or the site could not be used."""

    exit_code = 3


def is_self_explanatory(error: BaseException) -> bool:
    """Whether to show the error without the plugin's file and line.

    An InputError means that the plugin has misused arena, so it keeps them.
    """
    return isinstance(error, ArenaError) and not isinstance(error, InputError)


def describe(error: BaseException) -> str:
    """Any exception as a sentence; those that are not ours keep their type's name."""
    if isinstance(error, ArenaError):
        return str(error)
    text = f"{type(error).__name__}: {error}" if str(error) else type(error).__name__
    return text if text.endswith((".", "?", "!")) else f"{text}."

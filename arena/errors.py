"""The errors that arena raises on purpose. Each message names a cause and a way out."""

from arena.wording import option


class ArenaError(Exception):
    """The base of every error that arena raises on purpose."""

    exit_code = 1
    """What a command exits with when this error ends it."""


class InputError(ArenaError, ValueError):
    """An argument or a file cannot be used."""

    exit_code = 2


class CannotConfineError(InputError):
    """This machine cannot confine an entry. `cause` is a sentence that says why not."""

    def __init__(self, cause: str) -> None:
        """Make the error for a machine that has no sandbox. `cause` is a sentence on why not."""
        super().__init__(cause)
        self.cause = cause
        # This is `--no-sandbox` in a command, and `sandbox=False` in Python. It is spelled now,
        # since the error may be printed after the command has ended.
        self._option_to_add = option("sandbox", False)

    def __str__(self) -> str:
        """The message: why there is no sandbox, and the option that runs entries without one."""
        return (
            f"Entries cannot be confined here: {self.cause} If you trust them with all that you "
            f"can read and write, add {self._option_to_add}."
        )


class PluginError(ArenaError):
    """A plugin cannot be loaded."""


class MoveError(ArenaError):
    """A strategy gave no guess that may be played."""


class Unavailable(ArenaError):  # noqa: N818 (it is no error of the strategy's)
    """Raised by a strategy when something outside it has failed, such as a model's server.

    The entrant stops, and forfeits no game.
    """


class SetupError(ArenaError):
    """Raised by a strategy that cannot play as it is set up. The entrant fails at once."""


class CheckError(ArenaError):
    """`arena.check` found a fault in a strategy."""


class VerificationError(ArenaError):
    """Stored games could not have been played as they claim."""


class MachineError(ArenaError):
    """The machine or the cluster cannot do the work. No entrant is at fault, so the run ends."""


class SiteError(ArenaError):
    """The browser or the site could not be used."""

    exit_code = 3

"""What one entry is given, as plain data. `plugins` decides it, and a warden builds it."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from arena.options import DEFAULT_MEMORY_MB
from arena.preload import Preload


class OwnFile(NamedTuple):
    """A file, folder or link that belongs to an entry, with all that its copy is made from."""

    size: int = 0
    is_executable: bool = False
    """Whether the file is executable."""
    is_folder: bool = False
    link: str = ""
    """Where a link leads, from its own folder. It is empty for anything but a link."""
    data: bytes | None = None
    """A file's contents, if they were read beforehand. Else they are read as the copy is made."""

    @property
    def is_plain(self) -> bool:
        """Whether this is an ordinary file, and neither a folder nor a link."""
        return not (self.is_folder or self.link)


@dataclass(frozen=True, eq=False)
class Sandbox:
    """The files and the rights that one confined entry is given."""

    files: dict[Path, OwnFile]
    """All that the entry can read, besides the system's programs and libraries. It gets copies."""
    working_folder: Path
    """The folder in whose copy the entry runs."""
    memory: int = DEFAULT_MEMORY_MB
    """The most megabytes that all the entry's processes may hold together."""
    digest: str = ""
    """A digest of all that the entry is given. It changes whenever it could play otherwise."""
    entry_path: Path | None = None
    """The subfolder that the entry has to itself, or else its file."""
    has_built_in_strategy: bool = False
    """Whether the strategy is arena's own, as when `program` runs a stranger's program.

    The first process in the sandbox then runs none of the stranger's code. It may read /proc and
    open terminals, which the programs that it starts may not, and they may not signal it.
    """
    libraries: tuple[str, ...] = ()
    """Further folders that the entry may read, where they lie."""
    allowed_paths: tuple[str, ...] = ()
    """The real paths that the user lets the entry read, with the option `allow_read`."""
    allow_read: tuple[str, ...] = ()
    """The same paths as the user named them, for a command that repeats the option."""
    preloads: tuple[Preload, ...] = ()
    """The set-up of arena's that is done outside the sandbox, and off the entry's clock.

    It goes with the sandbox, so that every pool that runs the entry does it.
    """

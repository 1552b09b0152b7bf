"""On the referee's side: digests of the files that a trusted entrant opened, for `--reuse`."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from arena.files import expand_home, portable_name
from arena.plugins.digests import digest_of_contents, digest_of_file
from arena.plugins.sources import CodeByPath
from arena.plugins.trusted.audit_hook import FileAccess

_MAX_FILES = 10_000
"""One more than this many files are kept, so that a result shows when some were left out."""


@dataclass
class OpenedFiles:
    """The files of its own that a trusted entrant has read or written, by absolute path."""

    read: dict[str, str] = field(default_factory=dict)
    """Each file's digest, from when the entrant first read it."""
    written: set[str] = field(default_factory=set)

    def add(self, accesses: Iterable[FileAccess], snapshot: CodeByPath) -> None:
        """Add the files that a trusted entrant's process reports having opened, for `--reuse`.

        A file that was read gets a digest. One that was written is only noted, as its digest may
        have to be taken again when it is stored. `snapshot` is the entrant's copy of its code,
        which it imports in place of the disk's.
        """
        for raw_path, is_write in accesses:
            path = os.fsdecode(raw_path)
            if not is_write:
                self._note_read(path, snapshot)
            elif len(self.written) <= _MAX_FILES:  # an entrant may write any number of files
                self.written.add(path)

    def _note_read(self, path: str, snapshot: CodeByPath) -> None:
        """Keep the digest of a file that the entrant has read, unless it has read it before.

        A file in `snapshot` was imported from there, so that text counts and not the disk's. One
        file more than `_MAX_FILES` is kept, which shows later that the list is incomplete.
        """
        if path in self.read or len(self.read) > _MAX_FILES:
            return
        if Path(path) in snapshot:
            digest = digest_of_contents(snapshot[Path(path)])
        else:
            digest = digest_of_file(path)
        if digest:  # it is empty if the path is no regular file, or cannot be read
            self.read[path] = digest

    def __or__(self, later: Self) -> Self:
        """Merge this record of an entrant's opened files with a later one, into a new record.

        A file that is in both keeps the digest from when it was first read.
        """
        return type(self)(later.read | self.read, self.written | later.written)

    @classmethod
    def from_stored(cls, stored: Mapping[str, str], working_folder: Path) -> Self:
        """Rebuild the record of the files that an entrant read, from its row in a result.

        `stored` has a digest for each file's name. A relative name starts from `working_folder`.
        """
        return cls(
            {str(working_folder / expand_home(name)): digest for name, digest in stored.items()}
        )

    def as_stored(
        self, working_folder: Path, is_final: bool, excluded: Iterable[str]
    ) -> dict[str, str]:
        """Return the digests of the files that the entrant read, by name, for a result to store.

        `excluded` are paths that the digest of its code covers already. Names are relative to
        `working_folder` where they can be. A file that the entrant has also rewritten, such as a
        cache, counts as the entrant leaves it. So it is left out until the entrant has finished,
        which `is_final` says.
        """
        stored = {}
        for path in sorted(self.read.keys() - excluded):
            digest = self.read[path]
            if path in self.written:
                current_digest = digest_of_file(path)
                if current_digest != digest and not is_final:
                    continue
                digest = current_digest
            if digest:  # it is empty if the file is gone
                stored[portable_name(Path(path), working_folder)] = digest
        return stored


def first_changed_file(stored_digests: Mapping[str, str]) -> str | None:
    """Name a file that has changed since an entrant read it, or return None if none has.

    `stored_digests` come from the entrant's row in a result, which is not reused after a change. If
    it opened too many files for all to be stored, any of the rest may have changed, and a phrase
    that says so takes the place of a name.
    """
    if len(stored_digests) > _MAX_FILES:
        return f"perhaps one of over {_MAX_FILES:,}"
    for name, digest in stored_digests.items():
        if digest_of_file(expand_home(name)) != digest:
            return name
    return None

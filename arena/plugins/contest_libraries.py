"""The libraries that a contest's requirements.txt offers its entries, and their versions here."""

from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from arena.files import read_text
from arena.plugins.digests import digest_of_file, short_digest
from arena.plugins.sources.contest_layout import REQUIREMENTS_FILE

if TYPE_CHECKING:
    from packaging.requirements import Requirement


class OfferedLibrary(NamedTuple):
    """A library that a contest's entries may import."""

    requirement: "Requirement"
    installed_version: str | None
    """The version that this Python has, or None if it lacks the library."""


def offered_libraries(contest: Path) -> list[OfferedLibrary]:
    """The libraries that the contest in this folder names, each with its installed version."""
    from importlib.metadata import PackageNotFoundError, version  # other runs are spared this

    libraries = []
    for requirement in _read_requirements(contest / REQUIREMENTS_FILE):
        try:
            installed_version = version(requirement.name)
        except PackageNotFoundError:
            installed_version = None
        libraries.append(OfferedLibrary(requirement, installed_version))
    return libraries


def digest_of_libraries(contest: Path) -> str:
    """A digest of a contest's requirements.txt, and of the versions that are really installed.

    An entry may play differently with another version of a library, so it must then play again.
    The file alone would not show that, since it need not pin a version, or be installed yet.
    """
    file_digest = digest_of_file(contest / REQUIREMENTS_FILE)
    versions = [library.installed_version for library in offered_libraries(contest)]
    return short_digest(f"{file_digest} {versions}".encode())


def _read_requirements(path: Path) -> list["Requirement"]:
    """The libraries that a requirements.txt names for this system. The file need not exist."""
    from packaging.requirements import Requirement  # other runs are spared this import

    if not path.exists():
        return []

    requirements = []
    for line in read_text(path).splitlines():
        text, _, _comment = line.partition("#")
        try:
            requirement = Requirement(text)
            is_for_this_system = requirement.marker is None or requirement.marker.evaluate()
        except ValueError:  # a wheel's path, an option, or a mistake that pip will point out
            continue
        if is_for_this_system:
            requirements.append(requirement)
    return requirements

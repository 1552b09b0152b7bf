"""A contest's requirements.txt: the libraries that every entry may import."""

import logging
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

from packaging.requirements import Requirement

from arena.errors import InputError
from arena.files import read_text
from arena.plugins.sources.contest_layout import REQUIREMENTS_FILE
from arena.wording import some_of

log = logging.getLogger(__name__)

_REMEDY = f"In the contest's folder, run: pip install -r {REQUIREMENTS_FILE}"


def require_libraries() -> None:
    """Raise `InputError` if a library that the contest offers is not installed here.

    Its users would otherwise fail for the organiser's omission. Another version of a library
    seldom changes a game, so that only gets a warning. The working folder is the contest.
    """
    missing = []
    in_other_versions = []
    for requirement in _read_requirements():
        try:
            installed = version(requirement.name)
        except PackageNotFoundError:
            missing.append(requirement.name)
            continue
        if not requirement.specifier.contains(installed, prereleases=True):
            in_other_versions.append(f"{requirement.name} {installed}")

    if missing:
        raise InputError(
            f"{REQUIREMENTS_FILE} offers the entries what is not installed here: "
            f"{some_of(missing)}. {_REMEDY}"
        )
    if in_other_versions:
        log.warning(
            f"{REQUIREMENTS_FILE} asks for other versions than these: "
            f"{some_of(in_other_versions)}. {_REMEDY}"
        )


def _read_requirements() -> list[Requirement]:
    """The libraries that the contest names for this system. It need not have such a file."""
    path = Path(REQUIREMENTS_FILE)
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

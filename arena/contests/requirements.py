"""Checking that the libraries in a contest's requirements.txt are installed."""

import logging
from pathlib import Path

from arena.errors import InputError
from arena.plugins.contest_libraries import offered_libraries
from arena.plugins.sources.contest_layout import REQUIREMENTS_FILE
from arena.wording import some_of

log = logging.getLogger(__name__)

_REMEDY = f"In the contest's folder, run: pip install -r {REQUIREMENTS_FILE}"


def require_libraries() -> None:
    """Raise `InputError` if a library that the contest offers is not installed here.

    Its users would otherwise fail for the organiser's omission. Another version of a library
    seldom changes a game, so that only gets a warning. Once the right version is installed, the
    entries play again. The working folder is the contest.
    """
    missing = []
    in_other_versions = []
    for requirement, installed_version in offered_libraries(Path()):
        if installed_version is None:
            missing.append(requirement.name)
        elif not requirement.specifier.contains(installed_version, prereleases=True):
            in_other_versions.append(f"{requirement.name} {installed_version}")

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

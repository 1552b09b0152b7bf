"""The versions of arena's dependencies that are installed here, for a contest to keep to."""

from importlib.metadata import distribution

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name


def pinned_dependencies(project: str) -> list[str]:
    """A line of requirements.txt for all that an installed project needs, such as "numpy==2.3.1".

    A library that is needed only on some systems is pinned only on those. On the others, pip picks
    whichever version the project allows there.
    """
    pins: dict[str, str] = {}
    _add_pins(project, pins, inherited_marker=None)
    return [pins[name] for name in sorted(pins)]


def _add_pins(project: str, pins: dict[str, str], inherited_marker: str | None) -> None:
    """Add to `pins`, by name, the line for each library that a project needs here, and theirs too.

    `inherited_marker` says on which systems the project itself is pinned, if not on all. Elsewhere
    it may have another version, which its libraries' pins must not rule out.
    """
    for line in distribution(project).requires or []:
        requirement = Requirement(line)
        name = canonicalize_name(requirement.name)
        is_needed = requirement.marker is None or requirement.marker.evaluate({"extra": ""})
        if not is_needed or name in pins:
            continue

        marker = str(requirement.marker) if requirement.marker else inherited_marker
        pin = f"{name}=={distribution(name).version}"
        pins[name] = f"{pin}; {marker}" if marker else pin
        _add_pins(name, pins, marker)

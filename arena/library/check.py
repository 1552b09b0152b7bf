"""`check`: trying an entrant where strategies tend to break."""

from typing import Unpack

from arena.analysis.checking import check_entrants
from arena.errors import CheckError
from arena.option_checks import checked_options
from arena.options import CheckOptions
from arena.plugins.selection import EntrantArgument


def check(entrant: EntrantArgument, **keywords: Unpack[CheckOptions]) -> None:
    """Try an entrant as `arena check` does, and raise an `ArenaError` that lists its faults."""
    findings = check_entrants(entrant, checked_options(CheckOptions, keywords))
    faults = [f"{finding.trial}: {finding.fault_and_hint}" for finding in findings if finding.fault]
    if faults:
        raise CheckError("\n\n".join(faults))

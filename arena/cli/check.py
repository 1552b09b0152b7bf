"""`arena check`: testing a strategy for common faults."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from arena.cli import console
from arena.cli.command import ABOUT_ENTRANTS, REAL_DAYS, command
from arena.option_checks import checked_options
from arena.options import CheckOptions
from arena.wording import counted, printable

if TYPE_CHECKING:
    from arena.analysis.checking import Finding

_DEFAULT_TIMEOUT = 60  # seconds: trials are short, and a person is waiting


@command("check", CheckOptions, without=REAL_DAYS, epilog=ABOUT_ENTRANTS)
@click.argument("entrant")
def check(entrant: str, output_format: str, **flags: Any) -> int:
    """Test a strategy for common faults.

    It plays in hard mode, against secrets that are not among the answers and on another word
    length, and it is tested for hidden state.
    """
    # The exit code is 1 if any fault is found.
    from arena.analysis.checking import check_entrants

    if flags["timeout"] is None:
        flags["timeout"] = _DEFAULT_TIMEOUT
    findings = check_entrants(entrant, checked_options(CheckOptions, flags))
    fault_count = sum(1 for finding in findings if finding.fault)

    if output_format == "json":
        as_json = [_as_json(finding) for finding in findings]
        console.write_json({"ok": fault_count == 0, "findings": as_json})
    else:
        for finding in findings:
            _show(finding)
        console.show(
            f"Found {counted(fault_count, 'fault')}." if fault_count else "No fault found."
        )
    return 1 if fault_count else 0


def _as_json(finding: Finding) -> dict[str, str | None]:
    """How one trial went, as `arena check --format json` prints it. `fault` is None for a pass."""
    return {"strategy": finding.strategy, "trial": finding.trial, "fault": finding.fault_and_hint}


def _show(finding: Finding) -> None:
    """Print a line for one trial, and below it the fault, if there was one."""
    from arena.report.text_layout import message_lines

    verdict = "FAIL" if finding.fault else "ok  "
    console.show(f"{verdict}  {printable(finding.strategy)}: {finding.trial}")
    if finding.fault:
        console.show()
        console.show("\n".join(message_lines(finding.fault, finding.hint)))
        console.show()

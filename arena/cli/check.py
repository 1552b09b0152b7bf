from __future__ import annotations

from typing import TYPE_CHECKING

import click

from arena.cli import console, options
from arena.game.rule_options import RuleOptions
from arena.messages import counted, printable

if TYPE_CHECKING:
    from arena.library.referee_options import RefereeOptions
    from arena.library.worker_options import WorkerOptions


@click.command("check", cls=console.Command, epilog=options.ABOUT_ENTRANTS)
@click.argument("entrant")
@options.recursive
@options.rules
@options.workers(timeout=60)
@options.referee
@options.form()
def command(
    entrant: str,
    recursive: bool,
    rules: RuleOptions,
    workers: WorkerOptions,
    referee: RefereeOptions,
    form: str,
) -> int:
    """Test a strategy for common faults.

    It plays in hard mode, against secrets that are not among the answers and on another word
    length, and it is tested for hidden state.
    """
    from arena.library.checking import find_faults
    from arena.report.text_layout import message_lines

    findings = find_faults(entrant, rules, referee, workers, recursive)
    faults = sum(bool(finding.fault) for finding in findings)
    if form == "json":
        console.write_json({"ok": not faults, "findings": findings})
        return int(bool(faults))
    for finding in findings:
        verdict = "FAIL" if finding.fault else "ok  "
        console.show(f"{verdict}  {printable(finding.strategy)}: {finding.trial}")
        if finding.fault:
            console.show("\n".join(["", *message_lines(finding.fault), ""]))
    console.show(f"Found {counted(faults, 'fault')}." if faults else "No fault found.")
    return int(bool(faults))

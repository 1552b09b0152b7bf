"""This checkout beside another installation of arena, taking turns, so that drift hits both."""

import argparse
import re
import tempfile
from pathlib import Path
from statistics import median
from typing import NamedTuple

from entrants import c_solver_entrant, write_other_entropies, write_plugin_folders
from measuring import ARENA, ROOT, Measurement, measure
from tabulate import tabulate


class TimedCommand(NamedTuple):
    """One row of the table: what both installations are asked to do."""

    arguments: list[str]
    has_warm_cache: bool = True
    """Whether the kernels are already compiled."""
    takes_minutes: bool = False
    """Such a command is timed once, and only if `--only` asks for it."""


def commands_to_time(
    scratch: Path, puzzles: Path | None, extended: Path | None
) -> dict[str, TimedCommand]:
    """The commands by their labels. The entrants that they need are written in `scratch`."""
    entropies = write_other_entropies(scratch)
    result = str(ROOT / "results/nyt.json.gz")
    hard_result = str(ROOT / "results/nyt-hard.json.gz")
    prove = ["openers", "--prove", "--top", "1"]
    commands = {
        "arena --help": TimedCommand(["--help"]),
        "arena run": TimedCommand(["run"]),
        "arena run entropy": TimedCommand(["run", "entropy"]),
        "arena run frequency": TimedCommand(["run", "frequency"]),
        "arena run entropy minimax": TimedCommand(["run", "entropy", "minimax"]),
        "arena check entropy": TimedCommand(["check", "entropy"]),
        "arena review entropy": TimedCommand(["review", "entropy"]),
        "arena run --secrets played": TimedCommand(["run", "--secrets", "played"]),
        "entropy as a generator": TimedCommand(["run", f"{entropies}::generator"]),
        "entropy among the answers only": TimedCommand(["run", f"{entropies}::answers_only"]),
        "a program in C": TimedCommand(["run", c_solver_entrant(scratch)]),
        "arena leaderboard": TimedCommand(["leaderboard", result]),
        "arena leaderboard, as a page": TimedCommand(["leaderboard", result, "--out", "a.html"]),
        "arena verify": TimedCommand(["verify", result]),
        "arena verify, hard mode": TimedCommand(["verify", hard_result]),
        "arena run, empty cache": TimedCommand(["run"], has_warm_cache=False),
        "arena run entropy, empty cache": TimedCommand(["run", "entropy"], has_warm_cache=False),
        "a proof": TimedCommand(prove, takes_minutes=True),
        "a proof, hard mode": TimedCommand([*prove, "--hard"], takes_minutes=True),
    }
    if puzzles:
        days = ["--days", "365", "--puzzles", str(puzzles.absolute())]
        commands["arena run --days 365"] = TimedCommand(["run", *days])
        commands["arena run likely --days 365"] = TimedCommand(["run", "likely", *days])
    if extended:
        arguments = [*prove, "--words", "nyt", "--answers", str(extended.absolute())]
        commands["a proof, extended"] = TimedCommand(arguments, takes_minutes=True)
    for label, folder in write_plugin_folders(scratch).items():
        commands[label] = TimedCommand(["run", str(folder)])
    return commands


def measure_with_cache(command: list[str], cache: Path | None) -> Measurement:
    """Measure one run, with this cache of kernels or else with an empty one."""
    with tempfile.TemporaryDirectory() as empty:
        return measure(command, NUMBA_CACHE_DIR=str(cache or empty))


def compare(
    other_arena: str, arguments: list[str], cache: Path | None, repeats: int
) -> list[float]:
    """Run a command in each installation by turns, and return the figures of its row."""
    other_runs = []
    own_runs = []
    for _ in range(repeats):
        other_runs.append(measure_with_cache([other_arena, *arguments], cache))
        own_runs.append(measure_with_cache([*ARENA, *arguments], cache))

    ratios = [own.seconds / other.seconds for own, other in zip(own_runs, other_runs, strict=True)]
    return [
        median(run.seconds for run in other_runs),
        median(run.seconds for run in own_runs),
        median(ratios),
        round(max(run.megabytes for run in other_runs)),
        round(max(run.megabytes for run in own_runs)),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", type=Path, help="the other installation's arena command")
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--puzzles", type=Path, help="dated answers, to time real days too")
    parser.add_argument("--extended", type=Path, help="the extended answers, for their proof")
    parser.add_argument("--only", help="a pattern for the rows to measure, such as 'proof'")
    options = parser.parse_args()
    other_arena = str(options.other.absolute())

    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        commands = commands_to_time(Path(scratch), options.puzzles, options.extended)

        # These first runs compile each installation's kernels.
        warm_cache = Path(scratch, "cache")
        for arguments in (["run"], ["openers", "--only", "tarse,qajaq", "--top", "1"]):
            measure_with_cache([other_arena, *arguments], warm_cache)
            measure_with_cache([*ARENA, *arguments], warm_cache)

        for label, command in commands.items():
            is_wanted = (
                re.search(options.only, label) if options.only else not command.takes_minutes
            )
            if is_wanted:
                cache = warm_cache if command.has_warm_cache else None
                repeats = 1 if command.takes_minutes else options.repeats
                figures = compare(other_arena, command.arguments, cache, repeats)
                rows.append([label, *figures])

    headings = ["", "other", "this", "ratio", "other, MB", "this, MB"]
    print(tabulate(rows, headings, "pipe", floatfmt=".2f"))


if __name__ == "__main__":
    main()

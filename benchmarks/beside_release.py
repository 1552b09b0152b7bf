"""This checkout beside another installation of arena, taking turns, so that drift hits both."""

import argparse
import re
import subprocess
import tempfile
from pathlib import Path
from statistics import median

from measuring import ARENA, Measure, measure
from tabulate import tabulate

ROOT = Path(__file__).resolve().parent.parent
PLUGIN = """import arena

@arena.hookimpl
def arena_strategies():
    return {{"bot{number}": lambda turn: {move}}}
"""
MOVES = {
    "candidates": "turn.candidates[{number} % len(turn.candidates)]",
    "costs": "turn.lowest(turn.costs(lambda size: size ** (1.1 + {number} / 30)))",
}


def write_plugins(folder: Path, move: str) -> str:
    folder.mkdir()
    for number in range(60):
        text = PLUGIN.format(number=number, move=move.format(number=number))
        (folder / f"bot{number}.py").write_text(text, "utf-8")
    return str(folder)


def measured(command: list[str], cache: Path | None) -> Measure:
    """One run, with this cache of kernels or else an empty one."""
    with tempfile.TemporaryDirectory() as empty:
        return measure(command, NUMBA_CACHE_DIR=str(cache or empty))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", type=Path, help="the other installation's arena command")
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--puzzles", type=Path, help="dated answers, to time real days too")
    parser.add_argument("--only", default="", help="a pattern for the rows to measure")
    options = parser.parse_args()

    commands, rows = ([str(options.other.absolute())], ARENA), []
    with tempfile.TemporaryDirectory() as scratch:
        cache, solver = Path(scratch, "cache"), Path(scratch, "solver")
        subprocess.run(["cc", "-O2", "-o", solver, ROOT / "tests/solvers/frequency.c"], check=True)
        program = f"program:command={solver} {ROOT / 'wordlists/nyt-answers.txt'}"
        jobs: dict[str, tuple[list[str], Path | None]] = {
            "arena --help": (["--help"], cache),
            "arena run": (["run"], cache),
            "arena run entropy": (["run", "entropy"], cache),
            "arena run frequency": (["run", "frequency"], cache),
            "arena run entropy minimax": (["run", "entropy", "minimax"], cache),
            "arena check entropy": (["check", "entropy"], cache),
            "arena review entropy": (["review", "entropy"], cache),
            "arena run --secrets played": (["run", "--secrets", "played"], cache),
            "a program in C": (["run", program], cache),
            "arena run, empty cache": (["run"], None),
            "arena run entropy, empty cache": (["run", "entropy"], None),
        }
        if options.puzzles:
            days = ["run", "--days", "365", "--puzzles", str(options.puzzles.absolute())]
            jobs["arena run --days 365"] = days, cache
        for kind, move in MOVES.items():
            folder = write_plugins(Path(scratch, kind), move)
            jobs[f"60 one-line plugins that use {kind}"] = (["run", folder], cache)
        for command in commands:
            measured([*command, "run"], cache)
        for label, (arguments, warm) in jobs.items():
            if not re.search(options.only, label):
                continue
            turns = [
                [measured([*command, *arguments], warm) for command in commands]
                for _ in range(options.repeats)
            ]
            both = list(zip(*turns, strict=True))
            seconds = [median(run.seconds for run in runs) for runs in both]
            megabytes = [round(max(run.megabytes for run in runs)) for runs in both]
            ratio = median(ours.seconds / other.seconds for other, ours in turns)
            rows.append([label, *seconds, ratio, *megabytes])
    headings = ["", "other", "this", "ratio", "other, MB", "this, MB"]
    print(tabulate(rows, headings, "pipe", floatfmt=".2f"))


if __name__ == "__main__":
    main()

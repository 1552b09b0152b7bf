"""This checkout beside another installation of arena, taking turns, so that drift hits both."""

import argparse
import tempfile
from pathlib import Path
from statistics import median

from measuring import ARENA, measure
from tabulate import tabulate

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


def seconds(command: list[str], cache: Path | None) -> float:
    """One run, with this cache of kernels or else an empty one."""
    with tempfile.TemporaryDirectory() as empty:
        return measure(command, NUMBA_CACHE_DIR=str(cache or empty)).seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", type=Path, help="the other installation's arena command")
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args()

    commands, rows = ([str(options.other.absolute())], ARENA), []
    with tempfile.TemporaryDirectory() as scratch:
        cache = Path(scratch, "cache")
        jobs: dict[str, tuple[list[str], Path | None]] = {
            "arena run": (["run"], cache),
            "arena run entropy": (["run", "entropy"], cache),
            "arena run frequency": (["run", "frequency"], cache),
            "arena run, empty cache": (["run"], None),
            "arena run entropy, empty cache": (["run", "entropy"], None),
        }
        for kind, move in MOVES.items():
            folder = write_plugins(Path(scratch, kind), move)
            jobs[f"60 one-line plugins that use {kind}"] = (["run", folder], cache)
        for command in commands:
            seconds([*command, "run"], cache)
        for label, (arguments, warm) in jobs.items():
            turns = [
                [seconds([*command, *arguments], warm) for command in commands]
                for _ in range(options.repeats)
            ]
            other, ours = map(median, zip(*turns, strict=True))
            rows.append([label, other, ours, ours / other])
    print(tabulate(rows, ["", "other", "this", "ratio"], "pipe", floatfmt=".2f"))


if __name__ == "__main__":
    main()

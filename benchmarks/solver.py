"""The exact total for one opener, beside alex1770/wordle. Both use one thread."""

import argparse
import re
import sys
from pathlib import Path
from statistics import geometric_mean

from measuring import measure
from tabulate import tabulate

WORDLISTS = Path(__file__).resolve().parent.parent / "wordlists"
JOBS = [
    ("classic", "salet", False),
    ("classic", "raise", False),
    ("classic", "adieu", False),
    ("nyt", "tarse", False),
    ("nyt", "salet", True),
]
# It reports in the peer's words.
OURS = """
import time, arena
from arena.game.position import Position
from arena.search.cost import ENDLESS
from arena.search.solver import searcher_for
turn = arena.start({words!r}, {hard})
position = Position(turn.rules)
searcher, opener = searcher_for(position, turn.candidates, 20), position.table.id_of[{opener!r}]
started = time.process_time()
print("Best first guess score =", searcher.examine(opener, ENDLESS).cost)
print("Time taken =", time.process_time() - started)
"""


def reported(output: str, label: str) -> float:
    return float(re.findall(rf"{label} = ([\d.]+)", output)[0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", type=Path, help="the path of its binary")
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()

    rows, ratios = [], []
    for words, opener, hard in JOBS:
        lists = ["-a", f"{WORDLISTS}/{words}-guesses.txt", "-h", f"{WORDLISTS}/{words}-answers.txt"]
        ours, theirs = (
            measure(command, options.repeats)
            for command in (
                [sys.executable, "-c", OURS.format(words=words, opener=opener, hard=hard)],
                [str(options.peer.resolve()), *lists, "-w", opener, *["-H"] * hard],
            )
        )
        [total] = {reported(each.output, "Best first guess score") for each in (ours, theirs)}
        search = [reported(each.output, "Time taken") for each in (ours, theirs)]
        ratios.append(search[1] / search[0])
        job = f"{words} {opener}{', hard' * hard}"
        whole = [ours.seconds, theirs.seconds, theirs.seconds / ours.seconds]
        rows.append([job, int(total), *search, ratios[-1], *whole])
    headings = ["job", "total", "search", "peer", "ratio", "process", "peer", "ratio"]
    print(tabulate(rows, headings, "pipe", floatfmt=".2f"))
    print(f"\nGeometric mean of the search ratios: {geometric_mean(ratios):.1f}")


if __name__ == "__main__":
    main()

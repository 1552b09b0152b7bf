"""The exact total for one opener, beside alex1770/wordle. Both use one thread."""

import argparse
import re
import sys
from pathlib import Path
from statistics import geometric_mean

from measuring import WORDLISTS, Measurement, measure
from tabulate import tabulate

# Each is a word list, an opener, and whether it is played in hard mode.
PROBLEMS = [
    ("classic", "salet", False),
    ("classic", "raise", False),
    ("classic", "adieu", False),
    ("nyt", "tarse", False),
    ("nyt", "salet", True),
]
# A script that solves one problem with arena, and reports in the peer's words.
ARENA_SCRIPT = """
import time, arena
from arena.game.position import Position
from arena.search.cost import INFINITE
from arena.search.solver import searcher_for
turn = arena.start({words!r}, {hard})
position = Position(turn.rules)
searcher = searcher_for(position, turn.candidates, 20)
opener = position.table.id_of[{opener!r}]
started = time.process_time()
print("Best first guess score =", searcher.evaluate(opener, INFINITE).cost)
print("Time taken =", time.process_time() - started)
"""


def reported(run: Measurement, label: str) -> float:
    """The number that a solver printed after this label, as in "Time taken = 1.25"."""
    return float(re.findall(rf"{label} = ([\d.]+)", run.output)[0])


def peer_command(peer: Path, words: str, opener: str, hard: bool) -> list[str]:
    """The command with which alex1770/wordle finds an opener's exact total on a shipped list."""
    guesses = f"{WORDLISTS}/{words}-guesses.txt"
    answers = f"{WORDLISTS}/{words}-answers.txt"
    command = [str(peer.resolve()), "-a", guesses, "-h", answers, "-w", opener]
    if hard:
        command.append("-H")
    return command


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", type=Path, help="the path of its binary")
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()

    rows = []
    ratios = []
    for words, opener, hard in PROBLEMS:
        script = ARENA_SCRIPT.format(words=words, opener=opener, hard=hard)
        own_run = measure([sys.executable, "-c", script], options.repeats)
        peer_run = measure(peer_command(options.peer, words, opener, hard), options.repeats)

        label = f"{words} {opener}, hard" if hard else f"{words} {opener}"
        total = reported(own_run, "Best first guess score")
        if total != reported(peer_run, "Best first guess score"):
            sys.exit(f"The two solvers find different totals for {label}.")

        own_search = reported(own_run, "Time taken")
        peer_search = reported(peer_run, "Time taken")
        search_ratio = peer_search / own_search
        ratios.append(search_ratio)

        search_times = [own_search, peer_search, search_ratio]
        process_times = [own_run.seconds, peer_run.seconds, peer_run.seconds / own_run.seconds]
        rows.append([label, int(total), *search_times, *process_times])

    headings = ["job", "total", "search", "peer", "ratio", "process", "peer", "ratio"]
    print(tabulate(rows, headings, "pipe", floatfmt=".2f"))
    print(f"\nGeometric mean of the search ratios: {geometric_mean(ratios):.1f}")


if __name__ == "__main__":
    main()

"""How long the everyday commands take, as whole processes."""

import argparse
import tempfile
from pathlib import Path

from measuring import ARENA, ROOT, measure
from tabulate import tabulate

HEURISTICS = ["entropy", "expected-size", "frequency", "minimax", "most-parts"]
COMMANDS = {
    "arena --help": ["--help"],
    "arena run entropy": ["run", "entropy"],
    "a user's own heuristic": ["run", str(ROOT / "benchmarks/own_heuristic.py")],
    "all but optimal and likely": ["run", *HEURISTICS, "random", "random-filter"],
    "arena run": ["run"],
    "arena run --hard": ["run", "--hard"],
    "arena check entropy": ["check", "entropy"],
    "arena review entropy": ["review", "entropy"],
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--wordlesmith", type=Path, help="its command, to time beside ours")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as cache:
        results = {"the very first arena run": measure([*ARENA, "run"], NUMBA_CACHE_DIR=cache)}
        for label, arguments in COMMANDS.items():
            results[label] = measure([*ARENA, *arguments], options.repeats, NUMBA_CACHE_DIR=cache)

    if options.wordlesmith:
        arguments = ["benchmark", "--strategy", "entropy", "--curated"]
        peer = measure([str(options.wordlesmith.absolute()), *arguments])
        ratio = peer.seconds / results["arena run entropy"].seconds
        results[f"wordlesmith's entropy ({ratio:.0f} times ours)"] = peer

    rows = [[label, result.seconds, result.megabytes] for label, result in results.items()]
    print(tabulate(rows, ["", "seconds", "MB"], "pipe", floatfmt=("", ".2f", ".0f")))


if __name__ == "__main__":
    main()

"""Time and memory as the table of answers by guesses grows."""

import argparse
import random
import tempfile
from pathlib import Path

from measuring import ARENA, measure
from tabulate import tabulate

import arena


def grown(words: tuple[str, ...], size: int) -> list[str]:
    """These words and made-up ones, each the start of one word and the end of another."""
    rng, found = random.Random(0), set(words)
    while len(found) < size:
        found.add(rng.choice(words)[:2] + rng.choice(words)[2:])
    return sorted(found)


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    rules = arena.start().rules
    tenfold = grown(rules.guesses, round((10 * len(rules.answers) * len(rules.guesses)) ** 0.5))
    lists = {
        "nyt": (rules.answers, rules.guesses),
        "every allowed word": (rules.guesses, rules.guesses),
        "ten times the pairs": (tenfold, tenfold),
    }
    measure([*ARENA, "run", "frequency"])  # compiles, if need be
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for label, (answers, guesses) in lists.items():
            options = []
            for role, words in (("answers", answers), ("guesses", guesses)):
                Path(folder, role).write_text("\n".join(words), "utf-8")
                options += [f"--{role}", str(Path(folder, role))]
            row: list[object] = [label, len(answers) * len(guesses) / 1e6]
            for entrant in ("entropy", "all"):
                result = measure([*ARENA, "run", entrant, *options])
                row += [result.seconds, result.megabytes]
            rows.append(row)
    headings = ["answers", "million pairs", "entropy, s", "MB", "all, s", "MB"]
    print(tabulate(rows, headings, "pipe", floatfmt=("", ".0f", ".1f", ".0f", ".1f", ".0f")))


if __name__ == "__main__":
    main()

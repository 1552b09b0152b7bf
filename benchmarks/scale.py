"""Time and memory as the table of answers by guesses grows."""

import argparse
import random
import tempfile
from collections.abc import Sequence
from pathlib import Path

from measuring import ARENA, measure
from tabulate import tabulate

import arena


def with_made_up_words(words: tuple[str, ...], size: int) -> list[str]:
    """A list grown to this size with words that join the start of one word to another's end."""
    rng = random.Random(0)
    grown = set(words)
    while len(grown) < size:
        grown.add(rng.choice(words)[:2] + rng.choice(words)[2:])
    return sorted(grown)


def measure_lists(answers: Sequence[str], guesses: Sequence[str]) -> list[float]:
    """The seconds and megabytes on these lists: of `entropy`, and then of all the built-ins."""
    with tempfile.TemporaryDirectory() as folder:
        answers_file = Path(folder, "answers")
        answers_file.write_text("\n".join(answers), "utf-8")
        guesses_file = Path(folder, "guesses")
        guesses_file.write_text("\n".join(guesses), "utf-8")

        options = ["--answers", str(answers_file), "--guesses", str(guesses_file)]
        entropy = measure([*ARENA, "run", "entropy", *options])
        everyone = measure([*ARENA, "run", "all", *options])
    return [entropy.seconds, entropy.megabytes, everyone.seconds, everyone.megabytes]


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    rules = arena.start().rules
    nyt_pairs = len(rules.answers) * len(rules.guesses)
    tenfold = with_made_up_words(rules.guesses, size=round((10 * nyt_pairs) ** 0.5))
    lists = {
        "nyt": (rules.answers, rules.guesses),
        "every allowed word": (rules.guesses, rules.guesses),
        "ten times the pairs": (tenfold, tenfold),
    }
    measure([*ARENA, "run", "frequency"])  # compiles, if need be

    rows = []
    for label, (answers, guesses) in lists.items():
        million_pairs = len(answers) * len(guesses) / 1e6
        rows.append([label, million_pairs, *measure_lists(answers, guesses)])

    headings = ["answers", "million pairs", "entropy, s", "MB", "all, s", "MB"]
    print(tabulate(rows, headings, "pipe", floatfmt=("", ".0f", ".1f", ".0f", ".1f", ".0f")))


if __name__ == "__main__":
    main()

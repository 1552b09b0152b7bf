"""`arena run optimal` on the problems that have a published best, beside that best.

It fails if a run falls short of its record.
"""

import argparse
import json
import random
import tempfile
from math import isqrt
from pathlib import Path
from typing import NamedTuple

from measuring import ARENA, WORDLISTS, measure
from tabulate import tabulate


class PublishedRecord(NamedTuple):
    """A problem, and the best score that has been published for it."""

    problem: str
    options: str
    """For `arena run`, with a field such as {primes} for each list that is a file."""
    total: int | None = None
    """The fewest guesses in all, or None if only the losses are to be reached."""
    lost: int | None = 0
    """The fewest games lost, or None if there is nothing to reach."""
    entrant: str = "optimal"

    def is_reached_by(self, total: int, lost: int) -> bool:
        """Whether a score is at least as good as this record: by losses, and then by total."""
        if self.lost is None:
            return True
        if self.total is None:
            return lost <= self.lost
        return (lost, total) <= (self.lost, self.total)


ALL_HARD = "--answers {all} --hard --max-guesses 7"
RECORDS = [
    PublishedRecord("nyt", "", 7_883),
    PublishedRecord("nyt, hard", "--hard", 8_097),
    PublishedRecord("nyt, strict", "--strict", 8_101),
    PublishedRecord("classic", "-w classic", 7_920),
    PublishedRecord("classic, hard", "-w classic --hard", 8_122),
    PublishedRecord("classic, hard, 5 guesses", "-w classic --hard --max-guesses 5", 8_206),
    PublishedRecord("classic, 4 guesses", "-w classic --max-guesses 4", lost=18),
    PublishedRecord("classic, 3 guesses", "-w classic --max-guesses 3", lost=None),
    PublishedRecord("classic, 2 guesses", "-w classic --max-guesses 2", lost=None),
    PublishedRecord("extended", "-w nyt --answers {extended}", 11_219),
    PublishedRecord("extended, hard", "-w nyt --answers {extended} --hard", 11_627),
    PublishedRecord("Primel", "--answers {primes}", 29_016),
    PublishedRecord("all 12,972", "--answers {all}", 52_896),
    PublishedRecord(
        "all 12,972, effort=10", "--answers {all}", 52_896, entrant="optimal:effort=10"
    ),
    PublishedRecord("all 12,972, hard, 7 guesses", ALL_HARD, lost=None),
    PublishedRecord(
        "all 12,972, hard, 7 guesses, thump", ALL_HARD, 58_715, entrant="optimal:opener=thump"
    ),
    PublishedRecord("a random half", "-w classic --answers {half}"),
    PublishedRecord(
        "a random half, hard, 7 guesses", "-w classic --answers {half} --hard --max-guesses 7"
    ),
]


def is_prime(number: int) -> bool:
    return all(number % divisor for divisor in range(2, isqrt(number) + 1))


def write_primes(path: Path) -> Path:
    """Write Primel's word list, the primes of five digits, and return its path."""
    primes = [str(number) for number in range(10_000, 100_000) if is_prime(number)]
    path.write_text("\n".join(primes), "utf-8")
    return path


def write_random_half(path: Path, word_list: Path, seed: int) -> Path:
    """Write a random half of a word list to `path`, and return that path."""
    words = word_list.read_text("utf-8").split()
    half = random.Random(seed).sample(words, len(words) // 2)
    path.write_text("\n".join(half), "utf-8")
    return path


def describe_score(total: int | None, lost: int | None) -> str:
    """A score as the table shows it, such as "8,206" or "8,403, 14 lost"."""
    parts = []
    if total:
        parts.append(f"{total:,}")
    if lost:
        parts.append(f"{lost:,} lost")
    return ", ".join(parts)


def play(record: PublishedRecord, lists: dict[str, Path]) -> dict[str, object]:
    """Run arena on a record's problem, and return the table's row for it, by heading."""
    options = [option.format_map(lists) for option in record.options.split()]
    run = measure([*ARENA, "run", record.entrant, *options, "--format", "json"])
    # The board stands among the messages of stderr.
    board, _ = json.JSONDecoder().raw_decode(run.output, run.output.index("{\n"))
    [row] = board["leaderboard"]
    return {
        "problem": record.problem,
        "best known": describe_score(record.total, record.lost),
        "arena": f"{row['opener']} {describe_score(row['total'], row['lost'])}",
        "reached": record.is_reached_by(row["total"], row["lost"]),
        "unproven moves": row["notes"].get("unproven", 0),
        "seconds": run.seconds,
        "MB": run.megabytes,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--extended", type=Path, help="the 3,158 extended answers")
    parser.add_argument("--only", default="", help="the problems whose name has this text")
    parser.add_argument("--seed", type=int, default=1, help="chooses the random half")
    options = parser.parse_args()

    rows: list[dict[str, object]] = []
    with tempfile.TemporaryDirectory() as folder:
        lists = {"all": WORDLISTS / "classic-guesses.txt"}
        lists["primes"] = write_primes(Path(folder, "primes.txt"))
        lists["half"] = write_random_half(Path(folder, "half.txt"), lists["all"], options.seed)
        if options.extended:
            lists["extended"] = options.extended.resolve()

        for record in RECORDS:
            if options.only not in record.problem:
                continue
            if "{extended}" in record.options and not options.extended:
                rows.append({"problem": record.problem, "arena": "needs --extended"})
            else:
                rows.append(play(record, lists))

    print(tabulate(rows, "keys", "pipe", floatfmt=".0f"))
    missed = [str(row["problem"]) for row in rows if row.get("reached") is False]
    if missed:
        raise SystemExit(f"Short of the record: {'; '.join(missed)}.")


if __name__ == "__main__":
    main()

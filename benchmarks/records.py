"""`arena run optimal` on the problems that have a published best, beside that best."""

import argparse
import json
import tempfile
from math import isqrt
from pathlib import Path
from typing import NamedTuple

from measuring import ARENA, measure
from tabulate import tabulate

WORDLISTS = Path(__file__).resolve().parent.parent / "wordlists"


class Record(NamedTuple):
    problem: str
    options: str
    """For `arena run`, with a field for each list that is a file."""
    best_known: str = ""
    entrant: str = "optimal"


RECORDS = [
    Record("nyt", "", "tarse 7,883"),
    Record("nyt, hard", "--hard", "salet 8,097"),
    Record("nyt, strict", "--strict", "salet 8,101"),
    Record("classic", "-w classic", "salet 7,920"),
    Record("classic, hard", "-w classic --hard", "salet 8,122"),
    Record("classic, hard, 5 guesses", "-w classic --hard --max-guesses 5", "palet 8,206"),
    Record("classic, 4 guesses", "-w classic --max-guesses 4", "rance, 18 lost"),
    Record("classic, 3 guesses", "-w classic --max-guesses 3"),
    Record("classic, 2 guesses", "-w classic --max-guesses 2"),
    Record("extended", "-w nyt --answers {extended}", "tarse 11,219"),
    Record("extended, hard", "-w nyt --answers {extended} --hard", "tarse 11,627"),
    Record("Primel", "--answers {primes}", "29,016"),
    Record("all 12,972", "--answers {all}", "lants 52,896"),
    Record(
        "all 12,972, effort=10", "--answers {all} --timeout 0", "lants 52,896", "optimal:effort=10"
    ),
]


def write_primes(path: Path) -> Path:
    numbers = range(10_000, 100_000)
    primes = (n for n in numbers if all(n % d for d in range(2, isqrt(n) + 1)))
    path.write_text("\n".join(map(str, primes)), "utf-8")
    return path


def play(record: Record, lists: dict[str, Path]) -> list[object]:
    options = [option.format_map(lists) for option in record.options.split()]
    run = measure([*ARENA, "run", record.entrant, *options, "--format", "json"])
    board, _ = json.JSONDecoder().raw_decode(run.output, run.output.index("{\n"))
    [row] = board["leaderboard"]
    ours = f"{row['opener']} {row['total']:,}" + f", {row['lost']:,} lost" * bool(row["lost"])
    unproven = row["notes"].get("unproven", 0)
    return [record.problem, record.best_known, ours, unproven, run.seconds, run.megabytes]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--extended", type=Path, help="the 3,158 extended answers")
    parser.add_argument("--only", default="", help="the problems whose name has this text")
    options = parser.parse_args()

    rows: list[list[object]] = []
    with tempfile.TemporaryDirectory() as folder:
        lists = {"all": WORDLISTS / "classic-guesses.txt"}
        lists["primes"] = write_primes(Path(folder, "primes.txt"))
        if options.extended:
            lists["extended"] = options.extended.resolve()
        for record in RECORDS:
            if options.only not in record.problem:
                continue
            if "{extended}" in record.options and not options.extended:
                rows.append([record.problem, record.best_known, "needs --extended"])
            else:
                rows.append(play(record, lists))
    headings = ["problem", "best known", "arena", "unproven moves", "seconds", "MB"]
    print(tabulate(rows, headings, "pipe", floatfmt=".0f"))


if __name__ == "__main__":
    main()

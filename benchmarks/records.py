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

from measuring import ARENA, measure
from tabulate import tabulate

WORDLISTS = Path(__file__).resolve().parent.parent / "wordlists"


class Record(NamedTuple):
    problem: str
    options: str
    """For `arena run`, with a field for each list that is a file."""
    total: int | None = None
    lost: int | None = 0
    """With `total`, the best that has been published. None where there is nothing to reach."""
    entrant: str = "optimal"

    def is_reached_by(self, total: int, lost: int) -> bool:
        return self.lost is None or (lost, total) <= (self.lost, self.total or total)


ALL_HARD = "--answers {all} --hard --max-guesses 7"
RECORDS = [
    Record("nyt", "", 7_883),
    Record("nyt, hard", "--hard", 8_097),
    Record("nyt, strict", "--strict", 8_101),
    Record("classic", "-w classic", 7_920),
    Record("classic, hard", "-w classic --hard", 8_122),
    Record("classic, hard, 5 guesses", "-w classic --hard --max-guesses 5", 8_206),
    Record("classic, 4 guesses", "-w classic --max-guesses 4", lost=18),
    Record("classic, 3 guesses", "-w classic --max-guesses 3", lost=None),
    Record("classic, 2 guesses", "-w classic --max-guesses 2", lost=None),
    Record("extended", "-w nyt --answers {extended}", 11_219),
    Record("extended, hard", "-w nyt --answers {extended} --hard", 11_627),
    Record("Primel", "--answers {primes}", 29_016),
    Record("all 12,972", "--answers {all}", 52_896),
    Record("all 12,972, effort=10", "--answers {all}", 52_896, 0, "optimal:effort=10"),
    Record("all 12,972, hard, 7 guesses", ALL_HARD, lost=None),
    Record("all 12,972, hard, 7 guesses, thump", ALL_HARD, 58_715, 0, "optimal:opener=thump"),
    Record("a random half", "-w classic --answers {half}"),
    Record("a random half, hard, 7 guesses", "-w classic --answers {half} --hard --max-guesses 7"),
]


def write_primes(path: Path) -> Path:
    numbers = range(10_000, 100_000)
    primes = (n for n in numbers if all(n % d for d in range(2, isqrt(n) + 1)))
    path.write_text("\n".join(map(str, primes)), "utf-8")
    return path


def write_half(path: Path, words: Path, seed: int) -> Path:
    every = words.read_text("utf-8").split()
    path.write_text("\n".join(random.Random(seed).sample(every, len(every) // 2)), "utf-8")
    return path


def describe(total: int | None, lost: int | None) -> str:
    parts = [f"{total:,}" if total else "", f"{lost:,} lost" if lost else ""]
    return ", ".join(filter(None, parts))


def play(record: Record, lists: dict[str, Path]) -> dict[str, object]:
    options = [option.format_map(lists) for option in record.options.split()]
    run = measure([*ARENA, "run", record.entrant, *options, "--format", "json"])
    board, _ = json.JSONDecoder().raw_decode(run.output, run.output.index("{\n"))
    [row] = board["leaderboard"]
    return {
        "problem": record.problem,
        "best known": describe(record.total, record.lost),
        "arena": f"{row['opener']} {describe(row['total'], row['lost'])}",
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
        lists["half"] = write_half(Path(folder, "half.txt"), lists["all"], options.seed)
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
    if short := [str(row["problem"]) for row in rows if row.get("reached") is False]:
        raise SystemExit(f"Short of the record: {'; '.join(short)}.")


if __name__ == "__main__":
    main()

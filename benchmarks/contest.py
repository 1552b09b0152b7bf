"""`arena contest` beside `arena run`, after one change, and with ten times the people."""

import argparse
import shutil
import tempfile
from pathlib import Path
from statistics import median

from measuring import ARENA, measure
from tabulate import tabulate

PEOPLE = 40
RULES = ["--forfeit", "--move-timeout", "30", "--budget", "600", "--memory", "2048"]
ENTRY = """import arena


def mine(turn):
    return {move}


@arena.hookimpl
def arena_strategies():
    return {{"mine": mine}}
"""
# The move of `arena new`'s example, and the cheapest there is. A share from 0 to 1 makes each
# person's entry play differently.
MOVES = {
    "costs": "turn.lowest(turn.costs(lambda size: size ** (1.1 + 2 * {share})))",
    "candidates": "turn.candidates[int({share} * len(turn.candidates))]",
}


def hand_in(contest: Path, number: int, move: str, share: float) -> None:
    """Write the entry of the person with this number."""
    folder = contest / "entries" / f"person{number}"
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "mine.py").write_text(ENTRY.format(move=move.format(share=share)))


def write_contest(contest: Path, people: int, move: str) -> None:
    """Write a contest that so many people have entered."""
    for number in range(people):
        hand_in(contest, number, move, share=number / people)
    (contest / "rules.txt").write_text(" ".join(RULES))


def time_first_run(contest: Path) -> float:
    """The seconds of `arena contest` with nothing to reuse."""
    shutil.rmtree(contest / "site", ignore_errors=True)
    return measure([*ARENA, "contest", str(contest)]).seconds


def time_one_class(contest: Path, move: str, repeats: int) -> list[float]:
    """The median seconds of `arena run`, a first contest and a second one. The three take turns."""
    write_contest(contest, PEOPLE, move)
    run = [*ARENA, "run", str(contest / "entries"), "optimal", "--recursive", *RULES]
    samples = []
    for repeat in range(repeats):
        of_run = measure(run).seconds
        of_first = time_first_run(contest)
        hand_in(contest, 0, move, share=1 / (1000 + repeat))
        of_second = measure([*ARENA, "contest", str(contest)]).seconds
        samples.append((of_run, of_first, of_second))
    return [median(column) for column in zip(*samples, strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--small", action="store_true", help="leave out the large class")
    arguments = parser.parse_args()

    rows = []
    for kind, move in MOVES.items():
        with tempfile.TemporaryDirectory() as folder:
            seconds = time_one_class(Path(folder, "small"), move, arguments.repeats)
            if not arguments.small:
                write_contest(Path(folder, "large"), 10 * PEOPLE, move)
                seconds.append(time_first_run(Path(folder, "large")))
        rows.append([kind, *seconds])

    headings = ["entries use", "run", "contest", "after one change", "ten times the people"]
    print(tabulate(rows, headings, "pipe", floatfmt=".2f"))


if __name__ == "__main__":
    main()

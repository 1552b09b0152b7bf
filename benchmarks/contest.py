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
# The example of `arena new`. Each person's power makes their entry play differently.
ENTRY = """import arena


def mine(turn):
    costs = turn.costs(lambda size: size**{power})
    return turn.lowest(costs)


@arena.hookimpl
def arena_strategies():
    return {{"mine": mine}}
"""


def hand_in(contest: Path, number: int, power: float) -> None:
    """Write the entry of the person with this number."""
    folder = contest / "entries" / f"person{number}"
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "mine.py").write_text(ENTRY.format(power=power))


def write_contest(contest: Path, people: int) -> None:
    """Write a contest that so many people have entered."""
    for number in range(people):
        hand_in(contest, number, power=1.1 + 2 * number / people)
    (contest / "rules.txt").write_text(" ".join(RULES))


def time_first_run(contest: Path) -> float:
    """The seconds of `arena contest` with nothing to reuse."""
    shutil.rmtree(contest / "site", ignore_errors=True)
    return measure([*ARENA, "contest", str(contest)]).seconds


def time_one_class(contest: Path, repeats: int) -> dict[str, float]:
    """The median seconds of each command for one class. The commands take turns."""
    run = [*ARENA, "run", str(contest / "entries"), "--recursive", *RULES]
    samples: dict[str, list[float]] = {}
    for repeat in range(repeats):
        seconds = {
            "arena run, beside optimal": measure([*run, "optimal"]).seconds,
            "arena run, without optimal": measure(run).seconds,
            "arena contest": time_first_run(contest),
        }
        hand_in(contest, 0, power=4 + repeat)
        seconds["arena contest, after one change"] = measure(
            [*ARENA, "contest", str(contest)]
        ).seconds
        for label, value in seconds.items():
            samples.setdefault(label, []).append(value)
    return {label: median(values) for label, values in samples.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--small", action="store_true", help="leave out the large class")
    arguments = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        write_contest(Path(folder, "small"), PEOPLE)
        seconds = time_one_class(Path(folder, "small"), arguments.repeats)
        if not arguments.small:
            write_contest(Path(folder, "large"), 10 * PEOPLE)
            seconds[f"arena contest, {10 * PEOPLE} people"] = time_first_run(Path(folder, "large"))

    baseline = seconds["arena run, beside optimal"]
    rows = [(label, value, value / baseline) for label, value in seconds.items()]
    print(tabulate(rows, [f"{PEOPLE} people", "seconds", "ratio"], "pipe", floatfmt=".2f"))


if __name__ == "__main__":
    main()

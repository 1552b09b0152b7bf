"""A contest of 25 entries: what `--reuse` saves, and what saving as it goes costs."""

import json
import sys
import tempfile
from pathlib import Path

from measuring import ARENA, measure
from tabulate import tabulate

ENTRY = """
import arena

def mine(turn):
    {body}

@arena.hookimpl
def arena_strategies():
    return {{"mine": mine}}
"""
# The bodies of entries.
BY_COSTS = "return turn.lowest(turn.costs(lambda size: size ** {}))"
BY_CHANCE = "return turn.rng.choice(turn.candidates)"
SLOW = "while True: sum(range(1_500_000)); turn = yield turn.candidates[0]"

# The `arena` command, with another interval between saves. At its end it prints how many saves
# there were, and the seconds that they took.
TIMING_SAVES = """
import atexit, time, arena.cli
from arena.results import checkpoints

checkpoints.INTERVAL_SECONDS = {interval}
seconds = []
write = checkpoints.CheckpointWriter.write

def timed(*arguments):
    started = time.perf_counter()
    write(*arguments)
    seconds.append(time.perf_counter() - started)

checkpoints.CheckpointWriter.write = timed
atexit.register(lambda: print(len(seconds), sum(seconds)))
arena.cli.main()
"""


def write_entry(path: Path, body: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(ENTRY.format(body=body))


def board_without_times(result: Path) -> object:
    """A stored result's leaderboard as JSON data, with every row's seconds set to 0."""
    board = json.loads(measure([*ARENA, "leaderboard", str(result), "--format", "json"]).output)
    return board | {"leaderboard": [row | {"seconds": 0} for row in board["leaderboard"]]}


def run_arguments(entries: Path) -> list[str]:
    """The arguments of `arena` that play every student's entry."""
    return ["run", str(entries), "--recursive", "--no-sandbox"]


def show_reuse(entries: Path, weekly_result: Path) -> None:
    """Play all entries and change one. Then time a run with `--reuse` beside one without."""
    run = [*ARENA, *run_arguments(entries)]
    measure([*run, "--save", str(weekly_result)])
    write_entry(entries / "student9" / "mine.py", BY_COSTS.format(5))

    fresh_result = weekly_result.with_name("fresh.json")
    reusing = measure([*run, "--reuse", str(weekly_result), "--save", str(weekly_result)])
    fresh = measure([*run, "--save", str(fresh_result)])

    print(*(line for line in reusing.output.splitlines() if line.startswith("Playing")))
    print(f"With --reuse {reusing.seconds:.1f} s, and without it {fresh.seconds:.1f} s.")
    are_equal = board_without_times(weekly_result) == board_without_times(fresh_result)
    print("The boards are equal:", are_equal)


def show_cost_of_saving(entries: Path, weekly_result: Path) -> None:
    """Add a slow entry, and time a run that saves only at its end beside runs that save often."""
    write_entry(entries / "slow" / "mine.py", SLOW)
    arguments = [*run_arguments(entries), "--reuse", str(weekly_result)]

    rows = []
    for file, interval in (("r.json", 1e6), ("r.json", 5), ("r.json.gz", 5)):
        script = TIMING_SAVES.format(interval=interval)
        run = measure([sys.executable, "-c", script, *arguments, "--save", file])
        *_, saves, seconds_saving = run.output.split()
        rows.append((file, run.seconds, saves, seconds_saving))
    print(tabulate(rows, ["file", "seconds", "saves", "their seconds"], "pipe", floatfmt=".2f"))


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        entries = Path(folder, "entries")
        for number in range(25):
            body = BY_CHANCE if number < 5 else BY_COSTS.format(1 + number / 10)
            write_entry(entries / f"student{number}" / "mine.py", body)

        weekly_result = Path(folder, "week.json")
        show_reuse(entries, weekly_result)
        show_cost_of_saving(entries, weekly_result)


if __name__ == "__main__":
    main()

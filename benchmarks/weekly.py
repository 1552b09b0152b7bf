"""A contest of 25 entries: what `--reuse` saves, and what saving as it goes costs."""

import json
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
BY_COSTS = "return turn.lowest(turn.costs(lambda size: size ** {}))"
BY_CHANCE = "return turn.rng.choice(turn.candidates)"
SLOW = "while True: sum(range(1_500_000)); turn = yield turn.candidates[0]"

# The command, with another interval between saves. It ends by printing the time that they took.
TIMING_SAVES = """
import atexit, time, arena.cli
from arena.results import checkpoints

checkpoints.INTERVAL_SECONDS, seconds, write = {interval}, [], checkpoints.CheckpointWriter.write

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
    board = json.loads(measure([*ARENA, "leaderboard", str(result), "--format", "json"]).output)
    return board | {"leaderboard": [row | {"seconds": 0} for row in board["leaderboard"]]}


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        entries, weekly, fresh = (folder / each for each in ("entries", "week.json", "fresh.json"))
        for number in range(25):
            body = BY_CHANCE if number < 5 else BY_COSTS.format(1 + number / 10)
            write_entry(entries / f"student{number}" / "mine.py", body)
        run = ["run", str(entries), "--recursive", "--no-sandbox"]
        measure([*ARENA, *run, "--save", str(weekly)])
        write_entry(entries / "student9" / "mine.py", BY_COSTS.format(5))
        again = measure([*ARENA, *run, "--reuse", str(weekly), "--save", str(weekly)])
        whole = measure([*ARENA, *run, "--save", str(fresh)])
        print(*(line for line in again.output.splitlines() if line.startswith("Playing")))
        print(f"With --reuse {again.seconds:.1f} s, and without it {whole.seconds:.1f} s.")
        print("The boards are equal:", board_without_times(weekly) == board_without_times(fresh))

        write_entry(entries / "slow" / "mine.py", SLOW)
        rows = []
        for file, interval in (("r.json", 1e6), ("r.json", 5), ("r.json.gz", 5)):
            start = [ARENA[0], "-c", TIMING_SAVES.format(interval=interval)]
            timed = measure([*start, *run, "--reuse", str(weekly), "--save", file])
            rows.append((file, timed.seconds, *timed.output.split()[-2:]))
    print(tabulate(rows, ["file", "seconds", "saves", "their seconds"], "pipe", floatfmt=".2f"))


if __name__ == "__main__":
    main()

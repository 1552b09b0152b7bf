"""What playing game by game costs: a generator, a program in C, and a model on loopback."""

import argparse
import runpy
import subprocess
import tempfile
import threading
from contextlib import suppress
from pathlib import Path

import psutil
from measuring import ARENA, measure
from tabulate import tabulate

import arena

ROOT = Path(__file__).resolve().parent.parent
PLUGIN = """
from functools import cache
import arena

def generator_of(function):
    def generator(turn):
        while True:
            turn = yield function(turn)
    return generator

@arena.hookimpl
def arena_strategies():
    frequency = arena.strategy("frequency")
    return {"plain": generator_of(frequency), "cached": generator_of(cache(frequency))}
"""


def all_processes(command: list[str]) -> tuple[float, float, float]:
    """The seconds, and the peak of its processes' summed RSS and PSS in MB. It needs Linux."""
    peaks, is_done = [0.0, 0.0], threading.Event()

    def watch() -> None:
        while not is_done.wait(1):
            with suppress(psutil.Error):
                sizes = [each.memory_full_info() for each in psutil.Process().children(True)]
                peaks[0] = max(peaks[0], sum(size.rss for size in sizes) / 2**20)
                peaks[1] = max(peaks[1], sum(size.pss for size in sizes) / 2**20)

    threading.Thread(target=watch, daemon=True).start()
    seconds = measure(command).seconds
    is_done.set()
    return seconds, peaks[0], peaks[1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sample", default="100", help="how many games the model plays")
    sample = parser.parse_args().sample
    rows: list[tuple[object, ...]] = []
    with tempfile.TemporaryDirectory() as folder:
        plugin, solver = Path(folder, "generators.py"), Path(folder, "solver")
        plugin.write_text(PLUGIN)
        subprocess.run(["cc", "-O2", "-o", solver, ROOT / "tests/solvers/frequency.c"], check=True)
        entrants = {
            "the function": "frequency",
            "a generator, its moves cached": f"{plugin}::cached",
            "a generator": f"{plugin}::plain",
            "a program in C": f"program:command={solver} {ROOT / 'wordlists/nyt-answers.txt'}",
        }
        for label, entrant in entrants.items():
            rows.append((label, measure([*ARENA, "run", entrant], repeats=3).seconds))

    model_server = runpy.run_path(str(ROOT / "tests/model_server.py"))["ModelServer"]
    with model_server(["slate", *arena.start().candidates], seconds=0.3) as server:
        for jobs in ("1", "16"):
            entrant = f"model:name=any:url={server.url}"
            figures = all_processes([*ARENA, "run", entrant, "--sample", sample, "-j", jobs])
            rows.append((f"a model, -j {jobs}", *figures))
    print(tabulate(rows, ["entrant", "seconds", "RSS, MB", "PSS, MB"], "pipe", floatfmt=".1f"))


if __name__ == "__main__":
    main()

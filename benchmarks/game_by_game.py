"""What playing game by game costs: a generator, a program in C, and a model on loopback."""

import argparse
import runpy
import tempfile
import threading
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil
from entrants import c_solver_entrant
from measuring import ARENA, MEGABYTE, ROOT, measure
from tabulate import tabulate

import arena

# `frequency` as two generators: one that works out every move, and one that remembers them.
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


class ModelRun(NamedTuple):
    """A run's time, and the peak of the memory of all its processes together."""

    seconds: float
    rss_megabytes: float
    """This counts a shared page in each process that has it."""
    pss_megabytes: float
    """This counts a shared page once."""


def measure_all_processes(command: list[str]) -> ModelRun:
    """Time a command, and look at its processes' memory every second. This needs Linux."""
    rss_samples = [0.0]
    pss_samples = [0.0]
    is_done = threading.Event()

    def sample_memory() -> None:
        while not is_done.wait(1):
            with suppress(psutil.Error):
                processes = psutil.Process().children(recursive=True)
                sizes = [process.memory_full_info() for process in processes]
                rss_samples.append(sum(size.rss for size in sizes) / MEGABYTE)
                pss_samples.append(sum(size.pss for size in sizes) / MEGABYTE)

    threading.Thread(target=sample_memory, daemon=True).start()
    seconds = measure(command).seconds
    is_done.set()
    return ModelRun(seconds, max(rss_samples), max(pss_samples))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sample", default="100", help="how many games the model plays")
    sample = parser.parse_args().sample

    rows: list[tuple[object, ...]] = []
    with tempfile.TemporaryDirectory() as folder:
        plugin = Path(folder, "generators.py")
        plugin.write_text(PLUGIN)
        entrants = {
            "the function": "frequency",
            "a generator, its moves cached": f"{plugin}::cached",
            "a generator": f"{plugin}::plain",
            "a program in C": c_solver_entrant(Path(folder)),
        }
        for label, entrant in entrants.items():
            rows.append((label, measure([*ARENA, "run", entrant], repeats=3).seconds))

    model_server = runpy.run_path(str(ROOT / "tests/model_server.py"))["ModelServer"]
    with model_server(["slate", *arena.start().candidates], seconds=0.3) as server:
        for jobs in ("1", "16"):
            entrant = f"model:name=any:url={server.url}"
            command = [*ARENA, "run", entrant, "--sample", sample, "-j", jobs]
            rows.append((f"a model, -j {jobs}", *measure_all_processes(command)))

    print(tabulate(rows, ["entrant", "seconds", "RSS, MB", "PSS, MB"], "pipe", floatfmt=".1f"))


if __name__ == "__main__":
    main()

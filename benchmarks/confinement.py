"""What confinement costs: each folder with and without it, taking turns so that drift hits both."""

import argparse
import re
import shutil
import tempfile
from pathlib import Path
from statistics import median

from entrants import NYT_ANSWERS, compile_c_solver, write_plugin_folders
from measuring import ARENA, measure
from tabulate import tabulate

GENERATOR = """import arena

def mine(turn):
    while True: turn = yield turn.candidates[0]

@arena.hookimpl
def arena_strategies():
    return {"mine": mine}
"""


def write_folders(scratch: Path) -> dict[str, Path]:
    """Write each folder of entries that is to be timed, and return the folders by label."""
    program = scratch / "program"
    program.mkdir()
    compile_c_solver(program)
    shutil.copy(NYT_ANSWERS, program / "words.txt")
    (program / "mine.toml").write_text('strategy = "program"\ncommand = "./solver words.txt"')

    generator = scratch / "generator"
    generator.mkdir()
    (generator / "mine.py").write_text(GENERATOR)

    plugin_folders = write_plugin_folders(scratch)
    return plugin_folders | {"a program in C": program, "a one-line generator": generator}


def compare(folder: Path, repeats: int) -> list[float]:
    """The median seconds of a run of this folder, trusted and confined, and their median ratio."""
    command = [*ARENA, "run", str(folder)]
    trusted = []
    confined = []
    ratios = []
    for _ in range(repeats):
        trusted.append(measure([*command, "--no-sandbox"]).seconds)
        confined.append(measure([*command, "--sandbox"]).seconds)
        ratios.append(confined[-1] / trusted[-1])
    return [median(trusted), median(confined), median(ratios)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--only", default="", help="a pattern for the rows to measure")
    options = parser.parse_args()

    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        for label, folder in write_folders(Path(scratch)).items():
            if re.search(options.only, label):
                rows.append([label, *compare(folder, options.repeats)])
    print(tabulate(rows, ["", "not confined", "confined", "ratio"], "pipe", floatfmt=".2f"))


if __name__ == "__main__":
    main()

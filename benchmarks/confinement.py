"""What confinement costs: each folder with and without it, taking turns so that drift hits both."""

import argparse
import re
import shutil
import subprocess
import tempfile
from pathlib import Path
from statistics import median

from beside_release import MOVES, ROOT, write_plugins
from measuring import ARENA, measure
from tabulate import tabulate

GENERATOR = """import arena

def mine(turn):
    while True: turn = yield turn.candidates[0]

@arena.hookimpl
def arena_strategies():
    return {"mine": mine}
"""


def write_folders(scratch: Path) -> dict[str, str]:
    program, generator = scratch / "program", scratch / "generator"
    for folder in (program, generator):
        folder.mkdir()
    source = ROOT / "tests/solvers/frequency.c"
    subprocess.run(["cc", "-O2", "-o", program / "solver", source], check=True)
    shutil.copy(ROOT / "wordlists/nyt-answers.txt", program / "words.txt")
    (program / "mine.toml").write_text('strategy = "program"\ncommand = "./solver words.txt"')
    (generator / "mine.py").write_text(GENERATOR)
    folders = {
        f"60 one-line plugins that use {kind}": write_plugins(scratch / kind, move)
        for kind, move in MOVES.items()
    }
    return folders | {"a program in C": str(program), "a one-line generator": str(generator)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--only", default="", help="a pattern for the rows to measure")
    options, rows = parser.parse_args(), []
    with tempfile.TemporaryDirectory() as scratch:
        for label, folder in write_folders(Path(scratch)).items():
            if re.search(options.only, label):
                command, flags = [*ARENA, "run", folder], ("--no-sandbox", "--sandbox")
                turns = [
                    [measure([*command, flag]).seconds for flag in flags]
                    for _ in range(options.repeats)
                ]
                ratio = median(confined / free for free, confined in turns)
                rows.append([label, *map(median, zip(*turns, strict=True)), ratio])
    print(tabulate(rows, ["", "not confined", "confined", "ratio"], "pipe", floatfmt=".2f"))


if __name__ == "__main__":
    main()

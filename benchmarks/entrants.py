"""The entrants that several benchmarks time: one-line plugins, and a solver in C."""

import subprocess
from pathlib import Path

from measuring import ROOT, WORDLISTS

NYT_ANSWERS = WORDLISTS / "nyt-answers.txt"
PLUGINS_IN_A_FOLDER = 60

PLUGIN = """import arena

@arena.hookimpl
def arena_strategies():
    return {{"bot{number}": lambda turn: {move}}}
"""
# A cheap move and a costly one. Each plugin's number makes it play differently.
MOVES = {
    "candidates": "turn.candidates[{number} % len(turn.candidates)]",
    "costs": "turn.lowest(turn.costs(lambda size: size ** (1.1 + {number} / 30)))",
}


def write_plugin_folders(parent: Path) -> dict[str, Path]:
    """Write a folder of one-line plugins for each of MOVES, and return the folders by label."""
    folders = {}
    for kind, move in MOVES.items():
        folder = parent / kind
        folder.mkdir()
        for number in range(PLUGINS_IN_A_FOLDER):
            text = PLUGIN.format(number=number, move=move.format(number=number))
            (folder / f"bot{number}.py").write_text(text, "utf-8")
        folders[f"{PLUGINS_IN_A_FOLDER} one-line plugins that use {kind}"] = folder
    return folders


def compile_c_solver(folder: Path) -> Path:
    """Compile the C version of `frequency` into this folder, and return the program's path."""
    solver = folder / "solver"
    subprocess.run(["cc", "-O2", "-o", solver, ROOT / "tests/solvers/frequency.c"], check=True)
    return solver


def c_solver_entrant(folder: Path) -> str:
    """Compile the C solver into this folder, and return an entrant that runs it on `nyt`."""
    return f"program:command={compile_c_solver(folder)} {NYT_ANSWERS}"

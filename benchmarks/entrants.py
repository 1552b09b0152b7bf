"""The entrants that several benchmarks time: small plugins, and a solver in C."""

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

# `entropy`, written in two other ways.
OTHER_ENTROPIES = """from math import log2

import arena

def best(turn):
    return turn.lowest(turn.costs(lambda size: size * log2(size)))

def generator(turn):
    while True:
        turn = yield best(turn)

def answers_only(turn):
    return best(turn.only(turn.rules.answers))

@arena.hookimpl
def arena_strategies():
    return {"generator": generator, "answers_only": answers_only}
"""


def write_other_entropies(folder: Path) -> Path:
    """Write the plugin OTHER_ENTROPIES into this folder, and return its path."""
    plugin = folder / "entropies.py"
    plugin.write_text(OTHER_ENTROPIES, "utf-8")
    return plugin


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

"""arena as a user gets it: built into a wheel, and installed."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from support import ROOT


def install(*projects):
    """Build a wheel of each project, and install it in the folder `site`."""
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--target", "site"]
    offline = ["--no-index", "--no-deps", "--no-build-isolation"]
    subprocess.run([*pip, *offline, *projects], check=True)


def run_python(*arguments):
    """What Python prints when it sees `site`, and has no compiled kernels, as on a first run."""
    environment = os.environ | {
        "PYTHONPATH": str(Path("site").resolve()),
        "NUMBA_CACHE_DIR": str(Path("kernels").resolve()),
    }
    return subprocess.check_output([sys.executable, *arguments], env=environment, text=True)


def files_in(folder):
    """The files below a folder, relative to it, less compiled ones."""
    files = (path for path in folder.rglob("*.*") if path.is_file() and path.suffix != ".pyc")
    return {path.relative_to(folder) for path in files}


def totals(board):
    return {row["strategy"]: row["total"] for row in board["leaderboard"]}


def test_an_installed_wheel_plays_a_tournament_with_a_plugin_beside_it(cli, small):
    for part in ("arena", "strategies", "wordlists"):
        shutil.copytree(ROOT / part, Path("source", part))
    for part in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / part, "source")
    assert cli("new", "mine", "--package").code == 0
    install("./source", "./mine")

    assert files_in(ROOT / "arena") < files_in(Path("site/arena"))
    top_level_names = {path.name for path in Path("site").iterdir()}
    assert "strategies" not in top_level_names
    assert "wordlists" not in top_level_names

    imported = run_python("-c", "import arena; print(arena.__file__)").strip()
    assert Path(imported).samefile("site/arena/__init__.py")

    listing = run_python("-m", "arena", "list")
    for fact in ("arena-mine", "arena.strategies.entropy", "14,855"):
        assert fact in listing

    tournament = ["run", *small, "--rounds", "2", "--format", "json"]
    installed_totals = totals(json.loads(run_python("-m", "arena", *tournament)))
    plugins_total = installed_totals.pop("mine")
    assert plugins_total >= installed_totals["optimal"]
    assert installed_totals == totals(cli(*tournament).json)

    run_python("-m", "pytest", "mine")

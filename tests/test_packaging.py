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


def python(*arguments):
    """What Python prints when it sees `site`, and has no compiled kernels, as on a first run."""
    folders = {"PYTHONPATH": Path("site"), "NUMBA_CACHE_DIR": Path("kernels")}
    environment = os.environ | {name: str(path.resolve()) for name, path in folders.items()}
    return subprocess.check_output([sys.executable, *arguments], env=environment, text=True)


def files_in(folder):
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
    assert not {"strategies", "wordlists"} & {path.name for path in Path("site").iterdir()}
    imported = python("-c", "import arena; print(arena.__file__)").strip()
    assert Path(imported).samefile("site/arena/__init__.py")
    listing = python("-m", "arena", "list")
    for fact in ("arena-mine", "arena.strategies.entropy", "14,855"):
        assert fact in listing

    tournament = ["run", *small, "--rounds", "2", "--format", "json"]
    installed = totals(json.loads(python("-m", "arena", *tournament)))
    assert installed.pop("mine") >= installed["optimal"]
    assert installed == totals(cli(*tournament).json)

    python("-m", "pytest", "mine")

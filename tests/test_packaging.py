import os
import shutil
import subprocess
import sys
from pathlib import Path

from support import ROOT


def test_a_built_package_runs_outside_the_checkout_with_a_plugin_beside_it(cli, small):
    for part in ("arena", "strategies", "wordlists"):
        shutil.copytree(ROOT / part, Path("source", part))
    for part in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / part, "source")
    assert cli("new", "mine", "--package").code == 0
    pip = [
        sys.executable,
        "-m",
        "pip",
        "install",
        "-q",
        "--no-index",
        "--no-deps",
        "--no-build-isolation",
    ]
    subprocess.run([*pip, "--target", "site", "./source", "./mine"], check=True)

    def shipped(folder):
        files = (path for path in folder.rglob("*.*") if path.is_file() and path.suffix != ".pyc")
        return {path.relative_to(folder) for path in files}

    assert shipped(ROOT / "arena") < shipped(Path("site/arena"))
    assert not {"strategies", "wordlists"} & {path.name for path in Path("site").iterdir()}

    def python(*arguments):
        environment = os.environ | {"PYTHONPATH": str(Path("site").resolve())}
        return subprocess.check_output([sys.executable, *arguments], env=environment, text=True)

    assert (
        Path(python("-c", "import arena; print(arena.__file__)").strip()).parent.parent.name
        == "site"
    )
    listing = python("-m", "arena", "list")
    for fact in ("arena-mine", "arena.strategies.entropy", "14,855"):
        assert fact in listing
    # The checkout's kernels are compiled already, so it runs the new package's own tests.
    subprocess.run([sys.executable, "-m", "pytest", "-q", "mine"], check=True)

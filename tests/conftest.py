"""The fixtures that all tests share."""

import gc
import io
import json
import os
import sys
import threading
from pathlib import Path
from textwrap import dedent
from typing import NamedTuple

import pytest
from clusters import LoopbackCluster
from hypothesis import HealthCheck, settings
from site_server import FakeSiteHandler, FakeSiteServer
from support import WORDS, made_up_days

from arena.cli import main
from arena.live.browser import open_page
from arena.tournament import preparation
from arena.workers import local

settings.register_profile(
    "arena", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("arena")


@pytest.hookimpl(tryfirst=True)  # xdist reads the groups in the same hook
def pytest_collection_modifyitems(items):
    """A file's browser tests go to one process, so that its browser is started only once."""
    for item in items:
        if "browser" in item.fixturenames:
            item.add_marker("browser")
            item.add_marker(pytest.mark.xdist_group(item.path.stem))


def pytest_collection_finish():
    gc.freeze()  # what the tests import lasts, so the collector need not visit it


class Outcome(NamedTuple):
    """How a command ended: its exit code, its stdout and its stderr."""

    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def rows(self):
        """The rows of a leaderboard that was printed as JSON, by name."""
        return {row["strategy"]: row for row in self.json["leaderboard"]}


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    """Run each test in a folder of its own, and forget what it imported from there."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setenv("ARENA_DATA_DIR", str(tmp_path / ".data"))
    monkeypatch.setenv("ARENA_SANDBOX", "" if sys.platform == "linux" else "0")
    before = set(sys.modules)
    yield
    for name in sys.modules.keys() - before:  # or the next test's helper.py would be this one's
        spec = getattr(sys.modules[name], "__dict__", {}).get("__spec__")
        if tmp_path.name in str(spec):  # a spec shows a whole Windows path with doubled backslashes
            del sys.modules[name]


@pytest.fixture(autouse=True)
def quick_library(request, monkeypatch):
    """Make `jobs=0` the library's default, as starting workers takes a second.

    Tests that are marked `usual_jobs` keep the real default. With that mark,
    library/test_public_names_with_workers.py covers every public function.
    """
    if not request.node.get_closest_marker("usual_jobs"):
        monkeypatch.setattr(preparation, "DEFAULT_JOBS", 0)


@pytest.fixture
def cli(capfd, monkeypatch):
    """Run an arena command in this process."""

    def run(*arguments, typing=""):
        monkeypatch.setattr(sys, "stdin", io.StringIO(typing))
        capfd.readouterr()
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        out, err = (text.replace(os.linesep, "\n") for text in capfd.readouterr())
        return Outcome(stop.value.code, out, err)

    return run


@pytest.fixture(scope="session")
def scheduler(tmp_path_factory):
    """A Dask cluster's address. Tests that use it are in the xdist group `cluster`."""
    with LoopbackCluster(tmp_path_factory.mktemp("cluster")) as cluster:
        cluster.add_worker(threads=2)
        yield cluster.address


@pytest.fixture(params=["forked", "spawned"])
def either_start(request, monkeypatch):
    """Start workers as on Linux, and then as on other systems."""
    if request.param == "forked" and not local.CAN_FORK:
        pytest.skip("workers are forked only on Linux")
    monkeypatch.setattr(local, "CAN_FORK", request.param == "forked")


@pytest.fixture
def small():
    """The options for a quick game on a short list."""
    Path("words.txt").write_text("\n".join(WORDS))
    return ["--answers", "words.txt"]


@pytest.fixture
def history():
    """Thirty made-up days of the short list, in days.json. The last five repeat earlier ones."""
    first_days = WORDS[::-2][:25]
    days = made_up_days([*first_days, *first_days[10:15]])
    Path("days.json").write_text(json.dumps(days))
    return days


@pytest.fixture
def plugin():
    """Write a plugin with one strategy, whose body is given, and return its file's name."""

    def write(name, body="return turn.candidates[0]", top="", options="", file=None):
        path = Path(file or f"{name}.py")
        path.parent.mkdir(parents=True, exist_ok=True)
        parameters = f"turn, *, {options}" if options else "turn"
        lines = [
            "import arena",
            dedent(top),
            f"def choose({parameters}):",
            *(f"    {line}" for line in dedent(body).strip().splitlines()),
            "@arena.hookimpl",
            "def arena_strategies():",
            f"    return {{{name!r}: choose}}",
        ]
        path.write_text("\n".join(lines) + "\n", encoding="utf-8")
        return path.as_posix()

    return write


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Make a module in the folder `site` an installed plugin."""

    def register(distribution, module):
        info = tmp_path / "site" / f"{distribution.replace('-', '_')}-1.dist-info"
        info.mkdir(parents=True)
        (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {distribution}\nVersion: 1\n")
        (info / "entry_points.txt").write_text(f"[arena]\n{module} = {module}\n")
        monkeypatch.syspath_prepend(info.parent)
        sys.modules.pop(module, None)

    return register


@pytest.fixture(scope="module")
def browser():
    """A browser for each file of tests. It aborts every request that is not to loopback."""
    with open_page(headless=True, offline=True) as page:
        yield page.context


@pytest.fixture
def site():
    """A stand-in for a game's web site, on loopback."""
    with FakeSiteServer(("127.0.0.1", 0), FakeSiteHandler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def on_loopback(monkeypatch):
    """Every browser is hidden, and aborts each request that is not to loopback."""
    monkeypatch.setattr(
        "arena.live.browser.open_page",
        lambda headless, program, profile, offline: open_page(True, program, profile, offline=True),
    )

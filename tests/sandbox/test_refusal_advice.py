"""An honest entry that confinement stops is told what was refused, and a remedy that works."""

import os
import re
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest
from handed_in import SHELL, error_of, hand_in_program, play, word_lines, write_files

import arena
from arena.kernels.cache import users_cache
from arena.workers import sandbox_trial

pytestmark = pytest.mark.usual_jobs

# It runs a command while a seccomp listener exists, as one does in WSL with mirrored networking.
UNDER_A_SUPERVISOR = """
import subprocess, sys, pyseccomp
call_filter = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
call_filter.add_rule(pyseccomp.NOTIFY, "acct")
call_filter.load()
sys.exit(subprocess.call(sys.argv[1:]))
"""


@pytest.fixture(autouse=True)
def outside(tmp_path, monkeypatch):
    """A home folder with a data set and a toolchain, and a contest beside it to work in."""
    home = tmp_path / "home"
    files = {
        "data/words.txt": word_lines(),
        "zig/bin/zig": f'#!/bin/sh\nexec {home}/zig/lib/engine "$@"',
        ".keys/token": "hunter2",
        "zig/lib/engine": SHELL,
        "shims/node": f"#!/bin/sh\nexec {home}/zig/bin/zig",
    }
    write_files(home, files)
    write_files("club", {"answers.txt": word_lines(), "shared/words.txt": word_lines()})
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(users_cache()))
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("PATH", f"{home}/zig/bin:{home}/shims", prepend=os.pathsep)
    monkeypatch.chdir("club")
    return home


def assert_advice_works(cli, entrant, folder):
    """Assert that an entry's error advises allowing just this folder, and that it then plays."""
    command = ["run", entrant, "--answers", "answers.txt", "--format", "json"]
    error = cli(*command).rows["mine"]["error"]
    first_line = error.splitlines()[0]
    assert re.findall(r"--allow-read (\S+)\.", first_line) == [folder], error
    assert first_line.index("--allow-read") < first_line.index("--no-sandbox")
    assert cli(*command, "--allow-read", folder).rows["mine"]["error"] is None


@pytest.mark.parametrize(
    ("options", "folder"),
    [
        ({"command": "zig"}, "~/zig"),
        ({"command": "sh -c zig"}, "~/zig"),
        ({"command": "HOME/zig/bin/zig"}, "~/zig"),
        ({"command": "node"}, "~/zig"),
        ({"command": "./solver.sh", "build": "sh -c 'zig /dev/null'"}, "~/zig"),
        ({"command": "./solver.sh HOME/data/words.txt"}, "~/data"),
        ({"command": "sh -c './solver.sh ~/data/words.txt'"}, "~/data"),
        ({"command": "./solver.sh ../../shared/words.txt"}, "shared"),
    ],
)
def test_a_program_is_advised_the_folder_that_it_needs(cli, outside, options, folder):
    options = {key: value.replace("HOME", str(outside)) for key, value in options.items()}
    assert_advice_works(cli, hand_in_program(**options), folder)


@pytest.mark.parametrize(
    ("line", "folder"),
    [
        ("open('HOME/data/words.txt')", "~/data"),
        ("open(Path.home() / 'data/words.txt')", "~/data"),
        ("open(Path(__file__).parents[2] / 'shared/words.txt')", "shared"),
        ("subprocess.run(['zig', '/dev/null'], check=True)", "~/zig"),
    ],
)
def test_a_plugin_is_advised_the_folder_that_it_needs(cli, plugin, outside, line, folder):
    top = f"import subprocess\nfrom pathlib import Path\n{line.replace('HOME', str(outside))}"
    Path("rules.txt").touch()
    assert_advice_works(cli, plugin("mine", top=top, file="entries/ann/mine.py"), folder)


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("socket.create_server(('127.0.0.1', 0))", "has no network"),
        ("open('HOME/new.txt', 'w')", "may write only in its own folder"),
        ("open('.settings')", "lacks entries/ann/.settings"),
        ("open('HOME/.keys/token')", "may not read ~/.keys/token"),
        ("os.environ['MY_KEY']", "none of your own variables"),
        ("os.listdir('/proc')", "other processes"),
    ],
)
def test_allowing_a_folder_is_not_advised_where_it_cannot_help(plugin, outside, line, advice):
    write_files(".", {"rules.txt": "", "entries/ann/.settings": ""})
    top = f"import os, socket\n{line.replace('HOME', str(outside))}"
    error = error_of(plugin("mine", top=top, file="entries/ann/mine.py"))
    assert advice in error
    assert "allow_read" not in error


def test_a_build_that_would_download_is_told_that_it_has_no_network():
    build = "sh -c 'echo Could not resolve host; exit 1'"
    entrant = hand_in_program(build=build, command="./solver.sh")
    assert "has no network" in error_of(entrant).splitlines()[0]


@pytest.mark.parametrize("text", ["solver.c:3: error: in /usr/include/stdio.h", "no /xyzzy/file"])
def test_an_ordinary_failure_of_a_build_is_not_blamed_on_confinement(text):
    entrant = hand_in_program(build=["sh", "-c", f"echo '{text}'; exit 1"], command="./solver.sh")
    assert "confined" not in error_of(entrant)


@pytest.mark.parametrize("call", ["arena.run('random')", "arena.versus('random', 'frequency')"])
def test_a_notebook_that_starts_a_run_is_advised_to_guard_it(plugin, call):
    error = error_of(plugin("mine", top=call), sandbox=True)
    assert 'if __name__ == "__main__":' in error
    assert "/proc" not in error


def test_another_supervisor_of_system_calls_is_named_as_the_cause():
    entrant = hand_in_program(command="true")
    arenas_command = ["-m", "arena", "run", entrant, "--answers", "answers.txt"]
    command = [sys.executable, "-c", UNDER_A_SUPERVISOR, sys.executable, *arenas_command]
    message = subprocess.run(command, capture_output=True, text=True).stderr
    assert "mirrored networking" in " ".join(message.split())
    assert "libseccomp" not in message


@pytest.mark.parametrize(("file_system", "advice"), [("9p", "WSL"), ("ext4", "own environment")])
def test_no_entry_is_blamed_if_a_sandbox_cannot_import(monkeypatch, outside, file_system, advice):
    drive = SimpleNamespace(fstype=file_system, mountpoint=str(outside))
    monkeypatch.setattr(psutil, "disk_partitions", lambda **_: [drive])
    monkeypatch.setattr(sandbox_trial, "_folder_of", lambda _: str(outside / "data"))
    with pytest.raises(arena.ArenaError, match=f"could not import numpy from .*{advice}"):
        play(hand_in_program(command="./solver.sh"))


@pytest.mark.skipif(not Path("/etc/hosts").is_file(), reason="it needs a file right in /etc")
def test_a_whole_folder_of_the_systems_is_never_advised(plugin):
    error = error_of(plugin("mine", "return open('/etc/hosts').read(0)"), sandbox=True)
    assert "allow_read='/etc/hosts'" in error

"""Entries that are handed in as source are built and played confined, with the user's tools."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from handed_in import (
    ANSWERS,
    CARGO_TOML,
    JAVA,
    MAKEFILE,
    NODE,
    RUST,
    SHELL,
    C,
    error_of,
    hand_in_program,
    play,
    write_files,
)
from support import games

pytestmark = pytest.mark.usual_jobs

PACKAGE_JSON = (
    '{"name": "solver", "version": "1.0.0", "scripts": {"start": "tool", "build": "true"}}'
)
# For each language: the tools that it takes, its files, its build and its command.
ENTRIES = {
    "c": (["make", "cc"], {"solver.c": C, "Makefile": MAKEFILE}, "make", "./solver"),
    "rust": (
        ["cargo", "cc"],
        {"src/main.rs": RUST, "Cargo.toml": CARGO_TOML},
        "cargo build --offline",
        "target/debug/solver",
    ),
    "java": (["javac"], {"Solver.java": JAVA}, "javac Solver.java", "java Solver"),
    "node": (
        ["npm"],
        {"node_modules/tool/cli.js": NODE, "package.json": PACKAGE_JSON},
        "npm run build",
        "npm start",
    ),
}


def hand_in_source(language):
    """Hand in the entry in this language, or skip the test if its tools are missing."""
    tools, files, build, command = ENTRIES[language]
    for tool in tools:
        if not shutil.which(tool):
            pytest.skip(f"it needs {tool}")
    entrant = hand_in_program(files, build=build, command=command, wait=60)
    if language == "node":
        Path("entries/ann/node_modules/.bin").mkdir()
        Path("entries/ann/node_modules/.bin/tool").symlink_to("../tool/cli.js")
    return entrant


@pytest.mark.parametrize("language", ENTRIES)
def test_an_entry_in_source_plays_the_same_games_confined(language, monkeypatch):
    monkeypatch.setenv("npm_config_update_notifier", "false")  # or npm would ask its registry
    entrant = hand_in_source(language)
    handed_in = sorted(Path("entries").rglob("*"))
    confined = play(entrant, jobs=2)

    [row] = confined.rows
    assert row["error"] is None
    assert row["sandboxed"] is True
    assert row["forfeits"] == 0
    assert sorted(Path("entries").rglob("*")) == handed_in
    assert games(confined) == games(play(entrant, jobs=2, sandbox=False))


@pytest.mark.parametrize(("language", "source"), [("c", "solver.c"), ("rust", "src/main.rs")])
def test_a_stale_program_that_was_handed_in_does_not_beat_its_source(language, source):
    entrant = hand_in_source(language)
    _, _, build, _ = ENTRIES[language]
    path = Path("entries/ann", source)
    current_text = path.read_text()
    path.write_text(current_text.replace("words.txt", "gone.txt"))
    subprocess.run(build.split(), cwd="entries/ann", check=True)
    path.write_text(current_text)
    assert error_of(entrant, jobs=1) is None


def test_a_confined_worker_that_replaces_a_lost_one_builds_its_own_copy():
    stalling = f"#!/bin/sh\nfor w in {' '.join(ANSWERS[:3])}; do echo $w; read f; done; sleep 60"
    entrant = hand_in_program({"source.sh": stalling}, build="cp source.sh made", command="./made")
    [row] = play(entrant, jobs=1, timeout=2, rounds=2).rows
    assert row["forfeits"] == 1  # in each round


def test_a_confined_build_is_off_the_clocks_of_moves_and_games():
    entrant = hand_in_program(build="sleep 3", command="./solver.sh")
    assert error_of(entrant, jobs=1, timeout=2, move_timeout=2) is None


@pytest.mark.xdist_group("cluster")
def test_an_entry_is_built_on_a_cluster(scheduler):
    entrant = hand_in_program(build="cp solver.sh made", command="./made")
    assert error_of(entrant, scheduler=scheduler) is None


def test_a_contest_reuses_the_games_of_a_program_that_waits_for_its_move_timeout(cli):
    hand_in_program(build="cp solver.sh made", command="./made")
    Path("rules.txt").write_text("--answers answers.txt --move-timeout 30")
    Path("answers.txt").write_text("\n".join(ANSWERS))
    cli("contest")
    for _ in range(2):
        assert "Playing" not in cli("contest").err


def put_first_on_path(monkeypatch, folder):
    """Have the user's PATH begin with a folder."""
    monkeypatch.setenv("PATH", str(Path(folder).absolute()), prepend=os.pathsep)


def runtime_in(prefix):
    """The files of a stand-in for a runtime, which needs a library beside its bin/."""
    launcher = f"#!/bin/sh\nexec {Path(prefix).absolute()}/lib/engine\n"
    return {f"{prefix}/bin/node": launcher, f"{prefix}/lib/engine": SHELL}


def test_a_runtime_from_conda_needs_no_flag(monkeypatch):
    write_files(".", runtime_in("envs/class") | {"envs/class/conda-meta/history": ""})
    put_first_on_path(monkeypatch, "envs/class/bin")
    assert error_of(hand_in_program(command="node")) is None


def test_a_runtime_behind_a_version_managers_shim_needs_no_flag(monkeypatch):
    prefix = ".asdf/installs/nodejs/22"
    manager = {
        ".asdf/bin/asdf": f"#!/bin/sh\necho {Path(prefix).absolute()}/bin/$2",
        ".asdf/shims/node": "#!/bin/sh\nexit 1",
    }
    write_files(".", runtime_in(prefix) | manager)
    put_first_on_path(monkeypatch, ".asdf/shims")
    assert error_of(hand_in_program(command="node")) is None


@pytest.mark.parametrize("is_rustup", [True, False])
def test_cargo_does_not_bring_the_users_tokens_with_it(monkeypatch, is_rustup):
    toolchain = Path(".rustup/toolchains/stable").absolute()
    write_files(toolchain, {"bin/cargo": SHELL, "lib/rustlib/components": ""})
    write_files(".cargo", {"bin/cargo": SHELL, "credentials.toml": "hunter2"})
    if is_rustup:
        write_files(".cargo", {"bin/rustup": f"#!/bin/sh\necho {toolchain}/bin/$2"})
        Path(".cargo/bin/cargo").unlink()
        Path(".cargo/bin/cargo").symlink_to("rustup")
    put_first_on_path(monkeypatch, ".cargo/bin")
    assert error_of(hand_in_program(command="cargo")) is None

    tokens = str(Path(".cargo/credentials.toml").absolute())
    assert "Permission denied" in error_of(hand_in_program(build=["cat", tokens], command="cargo"))

"""The repository of `arena new --contest`: its README's commands, and those of its workflows."""

import os
import re
import shutil
import subprocess
import sys
import zipfile
from importlib.metadata import version
from pathlib import Path

import pytest
import yaml
from packaging.requirements import Requirement
from support import ROOT, WORDS

import arena


@pytest.fixture(autouse=True)
def new_club(cli, monkeypatch, tmp_path):
    """Work in a new contest's repository, with a short list, and stand-ins for GitHub."""
    assert cli("new", "club", "--contest").code == 0
    monkeypatch.chdir("club")
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(tmp_path / "summary.md"))
    monkeypatch.setenv("PERSON", "ann")
    monkeypatch.setenv("PAGES", (tmp_path / "pages/club").as_uri())
    Path("words.txt").write_text("\n".join(WORDS))
    with Path("rules.txt").open("a") as rules:
        rules.write("--answers words.txt\n")


def shell(script):
    command = ["bash", "-eo", "pipefail", "-c", script]
    return subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


def run_job(workflow_name, job_name):
    """Run a job's scripts up to the first that fails it. Return its exit code and all output."""
    workflow = yaml.safe_load(Path(f".github/workflows/{workflow_name}.yml").read_text())
    output = ""
    for step in workflow["jobs"][job_name]["steps"]:
        script = step.get("run", "")
        if script.startswith("pip "):  # arena is installed already
            continue
        outcome = shell(script)
        output += outcome.stdout
        if outcome.returncode != 0 and not step.get("continue-on-error"):
            return outcome.returncode, output
    return 0, output


def summary():
    return Path(os.environ["GITHUB_STEP_SUMMARY"]).read_text("utf-8")


def commit():
    identity = "-c user.name=test -c user.email=test@example.com -c commit.gpgsign=false"
    outcome = shell(f"git init -q . && git add -A && git {identity} commit -qm test")
    assert outcome.returncode == 0, outcome.stdout


def test_the_commands_in_a_contests_readme_work():
    Path("final.txt").write_text("\n".join(WORDS[::3]))
    blocks = re.findall(r"```sh\n(.*?)```", Path("README.md").read_text("utf-8"), re.DOTALL)
    outcome = shell("\n".join(blocks[1:]))  # the first installs arena
    assert outcome.returncode == 0, outcome.stdout
    assert ">ann<" in Path("site/index.html").read_text("utf-8")
    assert WORDS[0] not in Path("site/final.html").read_text("utf-8")


def test_the_commands_in_a_contests_readme_need_no_particular_shell():
    blocks = re.findall(r"```sh\n(.*?)```", Path("README.md").read_text("utf-8"), re.DOTALL)
    assert not set("".join(blocks)) & set("$*|&<>\\")


@pytest.mark.parametrize(
    ("body", "code", "expected"),
    [("return turn.candidates[0]", 0, "gets a rank"), ("return 1 / 0", 1, "ZeroDivisionError")],
)
def test_the_check_of_a_pull_request_passes_only_a_sound_entry(plugin, body, code, expected):
    commit()
    plugin("mine", body, file="entries/ann/mine.py")
    commit()

    exit_code, output = run_job("check", "check")
    assert exit_code == code, output
    assert expected in summary()


@pytest.mark.parametrize("file", ["vendor/x.py", "entries/anna/mine.py", "entries/ann.py"])
def test_a_pull_request_may_change_only_its_authors_folder(plugin, file):
    commit()
    plugin("mine", file="entries/ann/mine.py")
    plugin("mine", file=file)
    commit()
    assert run_job("check", "check") == (1, f"{file}\n")


def test_the_weekly_run_publishes_a_page_and_then_plays_only_what_changed(plugin, tmp_path):
    published = tmp_path / "pages/club"

    def run_week():
        exit_code, output = run_job("weekly", "play")
        assert exit_code == 0, output
        shutil.rmtree(published, ignore_errors=True)
        shutil.move("site", published)
        shutil.rmtree("private")  # each run has a new machine
        return output

    plugin("mine", top="1 / 0", file="entries/bob/mine.py")
    run_week()
    assert "ZeroDivisionError" in (published / "index.html").read_text("utf-8")

    plugin("mine", file="entries/bob/mine.py")
    assert "Reused, as it is unchanged: example, optimal\n" in run_week()
    rows = arena.load(published / "board.json.gz").rows
    assert {(row["strategy"], row["status"], row["sandboxed"]) for row in rows} == {
        ("bob", "ok", True),
        ("example", "ok", True),
        ("optimal", "ok", False),
    }


def test_the_board_is_published_on_each_merge():
    workflow = yaml.safe_load(Path(".github/workflows/weekly.yml").read_text())
    triggers = workflow[True]  # to YAML, the key `on` is true
    assert "main" in triggers["push"]["branches"]


@pytest.mark.skipif(not shutil.which("actionlint"), reason="it needs actionlint")
def test_both_workflows_pass_actionlint():
    commit()  # actionlint looks for a repository
    outcome = shell("actionlint -verbose")
    assert outcome.returncode == 0, outcome.stdout
    assert "Linting 2 files" in outcome.stdout


def test_the_requirements_are_the_wheel_and_pins_of_what_is_installed():
    lines = Path("requirements.txt").read_text().splitlines()
    wheel, *pins = [line for line in lines if line and not line.startswith("#")]
    assert Path(wheel).is_file()

    requirements = {Requirement(pin).name: Requirement(pin) for pin in pins}
    assert {"numpy", "numba", "llvmlite", "pluggy"} <= requirements.keys()
    assert "pytest" not in requirements
    for name, requirement in requirements.items():
        assert str(requirement.specifier) == f"=={version(name)}"
    # Intel Macs need an older numba, which these pins must not rule out.
    intel_mac = {"sys_platform": "darwin", "platform_machine": "x86_64"}
    for name in ("numba", "llvmlite", "numpy"):
        assert not requirements[name].marker.evaluate(intel_mac)


def test_the_jobs_that_run_entries_may_write_nothing_and_keep_no_cache():
    for path in Path(".github/workflows").iterdir():
        text = path.read_text()
        workflow = yaml.safe_load(text)
        [arenas_job] = [job for job in workflow["jobs"].values() if "arena" in str(job["steps"])]
        assert arenas_job.get("permissions", workflow["permissions"]) == {"contents": "read"}
        assert not re.search(r"cache[:@/]", text)


def test_a_contests_wheel_installs_the_same_arena(tmp_path):
    [wheel] = Path("vendor").iterdir()
    options = ["-q", "--no-index", "--no-deps", "--target", tmp_path / "site"]
    subprocess.run([sys.executable, "-m", "pip", "install", *options, wheel], check=True)
    assert (tmp_path / "site/bin/arena").exists()
    for name in ("strategies/entropy.py", "wordlists/played.txt"):
        assert zipfile.Path(wheel, f"arena/{name}").read_bytes() == (ROOT / name).read_bytes()


def test_a_new_contest_replaces_no_existing_file(cli, monkeypatch):
    monkeypatch.chdir("..")
    outcome = cli("new", "club", "--contest")
    assert outcome.code == 2
    assert "club/README.md already exists" in outcome.err

"""The manual's examples, run as a reader would run them."""

import doctest
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from model_server import ModelServer
from support import ROOT, WORDS, made_up_days

import arena
from arena.cli import arena as command_line
from arena.lists import shipped

pytestmark = pytest.mark.usual_jobs

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("[rw]*/README.md")])
SITE_PLUGIN = ROOT / "arena" / "live" / "sites" / "hello_wordl.py"


@pytest.fixture(scope="module")
def local_model():
    with ModelServer(["slate", *shipped.answers("nyt")]) as server:
        yield server.url


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```$", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)


def with_braces_expanded(word):
    if not (braces := re.search(r"\{(.*?,.*?)\}", word)):
        return [word]
    words = (word.replace(braces[0], choice, 1) for choice in braces[1].split(","))
    return [each for one in words for each in with_braces_expanded(one)]


@pytest.fixture
def follow(cli, monkeypatch, request, site, on_loopback):
    """Do what a line typed at a prompt does, and return its output. Real hosts get stand-ins."""

    def run(command):
        command = re.sub(r"\$\(cat (.*?)\)", lambda file: Path(file[1]).read_text(), command)
        words = shlex.split(command, comments=True)
        match [each for word in words for each in with_braces_expanded(word)]:
            case ["arena", *arguments]:
                outcome = cli(*made_local(arguments), typing="bbybb\nquit\n")
                assert outcome.code == 0, outcome
                return outcome.out
            case ["cd", folder]:
                monkeypatch.chdir(folder)
            case ["cp", source, target]:
                shutil.copy(source, target)
            case ["make", target]:  # it would run these tests, or what they already do
                if shutil.which("make"):
                    subprocess.run(["make", "--dry-run", "-C", ROOT, target], check=True)
            case ["pip", "install", "-e", project]:
                pip = [sys.executable, "-m", "pip", "install", "-q", "--no-index", "--target"]
                subprocess.run([*pip, "site", "--no-build-isolation", project], check=True)
                monkeypatch.syspath_prepend(Path("site").resolve())
            case ["python", "-c", code, ">", file]:
                Path(file).write_bytes(subprocess.check_output([sys.executable, "-c", code]))
            case _:
                pytest.fail(f"the test does not know how to run: {command}")
        return ""

    def made_local(arguments):
        if arguments[0] == "puzzles":
            Path("days.json").write_text(json.dumps(made_up_days(shipped.answers("nyt")[::50])))
            return [*arguments, "--from", "days.json"]
        if arguments[0] == "play" and "--practice" not in arguments:
            return [*arguments, "--url", site.stage()]
        return [
            request.getfixturevalue("scheduler") if each.startswith("tcp://") else each
            for each in arguments
        ]

    return run


def with_its_needs(page):
    examples = "".join(text for _, text in blocks(page))
    marks = [pytest.mark.browser] * ("arena play" in examples)
    marks += [pytest.mark.xdist_group("cluster")] * ("--scheduler" in examples)
    return pytest.param(page, marks=marks, id=page.relative_to(ROOT).as_posix())


@pytest.mark.parametrize("page", [with_its_needs(page) for page in PAGES if blocks(page)])
def test_the_examples_do_what_the_page_says(page, follow, monkeypatch, local_model):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.syspath_prepend(Path.cwd())
    for kind, text in blocks(page):
        if named := re.match(r"# (\w+\.\w+)\n", text):
            body = text[named.end() :].replace("http://localhost:11434/v1", local_model)
            Path(named[1]).write_text(body, "utf-8")
            if "@arena.hookimpl" in text:
                rows = arena.run(named[1], answers=WORDS, hard=True, jobs=0).rows
                assert {(row["error"], row["chance"]) for row in rows} == {(None, "none")}
        elif kind == "pycon":
            examples = doctest.DocTestParser().get_doctest(text, {}, page.name, None, 0)
            assert doctest.DocTestRunner().run(examples).failed == 0
        elif kind == "sh":
            for command in text.splitlines():
                follow(command)
        elif kind == "console":
            for command, *expected in (part.splitlines() for part in text.split("$ ")[1:]):
                output = follow(command)
                assert [line for line in expected if line not in output] == [], output
        else:
            assert text == SITE_PLUGIN.read_text("utf-8"), "no test runs this example"


def test_every_public_name_and_command_is_documented():
    api, commands = ((ROOT / "docs" / f"{n}.md").read_text("utf-8") for n in ("api", "commands"))
    names = [name for name in (*arena.__all__, *dir(arena.Turn)) if not name.startswith("_")]
    assert [name for name in names if f"`{name}" not in api] == []
    assert [name for name in command_line.commands if f"`arena {name}" not in commands] == []


def test_every_link_leads_somewhere():
    for page in PAGES:
        for path, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            target = page.parent / path if path else page
            assert target.exists(), (page.name, path)
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
                assert anchor in [re.sub(",? ", "-", heading.lower()) for heading in headings]

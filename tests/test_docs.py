"""The manual's examples, run as a reader would run them."""

import doctest
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from model_server import ModelServer
from support import IS_WINDOWS, ROOT, WORDS

import arena
from arena.cli import arena as command_line
from arena.lists import shipped

pytestmark = pytest.mark.usual_jobs

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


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


def follow(command, cli, monkeypatch):
    """Do what a line typed at a prompt does, and return its output."""
    match [each for word in shlex.split(command) for each in with_braces_expanded(word)]:
        case ["arena", *arguments]:
            outcome = cli(*arguments)
            assert outcome.code == 0, outcome
            return outcome.out
        case ["cp", source, target]:
            return shutil.copy(source, target)
        case ["pip", "install", "-e", project]:
            options = ["-q", "--no-index", "--no-build-isolation", "--target", "site"]
            subprocess.run([sys.executable, "-m", "pip", "install", *options, project], check=True)
            return monkeypatch.syspath_prepend(Path("site").resolve())
    pytest.fail(f"the test does not know how to run: {command}")


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if {"console", "pycon"} & {kind for kind, _ in blocks(page)}],
    ids=lambda page: page.name,
)
def test_the_examples_do_what_the_page_says(page, cli, monkeypatch, local_model):
    if IS_WINDOWS and 'command = "sh ' in page.read_text("utf-8"):
        pytest.skip("it runs a POSIX shell script")
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.syspath_prepend(Path.cwd())
    for kind, text in blocks(page):
        if named := re.match(r"# (\w+\.\w+)\n", text):
            file = named[1]
            body = text[named.end() :] if kind == "text" else text
            Path(file).write_text(body.replace("http://localhost:11434/v1", local_model), "utf-8")
        if kind == "python" and "@arena.hookimpl" in text:
            [row] = arena.run(file, answers=WORDS, hard=True, jobs=0).rows
            assert (row["error"], row["chance"]) == (None, "none")
        elif kind == "pycon":
            examples = doctest.DocTestParser().get_doctest(text, {}, page.name, None, 0)
            assert doctest.DocTestRunner().run(examples).failed == 0
        elif kind == "console":
            for command, *expected in (part.splitlines() for part in text.split("$ ")[1:]):
                output = follow(command, cli, monkeypatch)
                assert [line for line in expected if line not in output] == [], output


def test_the_site_example_is_the_real_plugin():
    [(_, example)] = blocks(ROOT / "docs" / "sites.md")
    assert example == (ROOT / "arena" / "live" / "sites" / "hello_wordl.py").read_text("utf-8")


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

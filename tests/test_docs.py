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
from arena.installation import PACKAGE
from arena.lists import shipped

pytestmark = pytest.mark.usual_jobs

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("[rw]*/README.md")])
SITE_PLUGIN = ROOT / "arena" / "live" / "sites" / "hello_wordl.py"


@pytest.fixture(scope="module")
def local_model():
    """The address of a stand-in for a language model's server."""
    with ModelServer(["slate", *shipped.answers("nyt")]) as server:
        yield server.url


def code_blocks(page):
    """The language and the text of each fenced block of code on a page."""
    return re.findall(r"^```(\w+)\n(.*?)^```$", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)


def with_braces_expanded(word):
    """The words that a shell makes of one: "a{1,2}" gives "a1" and "a2"."""
    braces = re.search(r"\{(.*?,.*?)\}", word)
    if not braces:
        return [word]

    words = []
    for choice in braces[1].split(","):
        words += with_braces_expanded(word.replace(braces[0], choice, 1))
    return words


def shell_words(command):
    """A command's words as a shell would pass them on, with $(cat FILE) and braces expanded."""
    command = re.sub(r"\$\(cat (.*?)\)", lambda cat: Path(cat[1]).read_text(), command)
    words = []
    for word in shlex.split(command, comments=True):
        words += with_braces_expanded(word)
    return words


@pytest.fixture
def follow(cli, monkeypatch, request, site, on_loopback):
    """Do what a line typed at a prompt does, and return its output. Real hosts get stand-ins."""

    def run(command):
        match shell_words(command):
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
        """An arena command's arguments, changed so that it reaches only files and loopback."""
        if arguments[0] == "puzzles":
            days = made_up_days(shipped.answers("nyt")[::50])
            Path("days.json").write_text(json.dumps(days))
            return [*arguments, "--from", "days.json"]
        if arguments[0] == "play" and "--practice" not in arguments:
            return [*arguments, "--url", site.stage()]
        return [
            request.getfixturevalue("scheduler") if argument.startswith("tcp://") else argument
            for argument in arguments
        ]

    return run


def page_as_parameter(page):
    """A page as a test's parameter, marked if its examples need a browser or a cluster."""
    examples = "".join(text for _, text in code_blocks(page))
    marks = []
    if "arena play" in examples:
        marks.append(pytest.mark.browser)
    if "--scheduler" in examples:
        marks.append(pytest.mark.xdist_group("cluster"))
    return pytest.param(page, marks=marks, id=page.relative_to(ROOT).as_posix())


def write_example_file(name, text, model_url):
    """Save a block that shows a file. If the file is a plugin, its strategies must play soundly."""
    Path(name).write_text(text.replace("http://localhost:11434/v1", model_url), "utf-8")
    if "@arena.hookimpl" in text:
        rows = arena.run(name, answers=WORDS, hard=True, jobs=0).rows
        assert {row["error"] for row in rows} == {None}
        assert {row["chance"] for row in rows} == {"none"}


def assert_console_session(text, follow):
    """Run each "$ command" of a block, whose output must hold every line that is shown below it."""
    for exchange in text.split("$ ")[1:]:
        command, *expected_lines = exchange.splitlines()
        output = follow(command)
        missing_lines = [line for line in expected_lines if line not in output]
        assert missing_lines == [], output


@pytest.mark.parametrize("page", [page_as_parameter(page) for page in PAGES if code_blocks(page)])
def test_the_examples_do_what_the_page_says(page, follow, monkeypatch, local_model):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.syspath_prepend(Path.cwd())
    for language, text in code_blocks(page):
        # A block that shows a file begins with that file's name, as in "# mine.py".
        if heading := re.match(r"# (\w+\.\w+)\n", text):
            write_example_file(heading[1], text[heading.end() :], local_model)
        elif language == "pycon":
            examples = doctest.DocTestParser().get_doctest(text, {}, page.name, None, 0)
            assert doctest.DocTestRunner().run(examples).failed == 0
        elif language == "sh":
            for command in text.splitlines():
                follow(command)
        elif language == "console":
            assert_console_session(text, follow)
        else:
            assert text == SITE_PLUGIN.read_text("utf-8"), "no test runs this example"


def test_every_public_name_is_documented():
    page = (ROOT / "docs/api.md").read_text("utf-8")
    names = [name for name in (*arena.__all__, *dir(arena.Turn)) if not name.startswith("_")]
    assert [name for name in names if f"`{name}" not in page] == []


def test_every_command_is_documented():
    page = (ROOT / "docs/commands.md").read_text("utf-8")
    assert [name for name in command_line.commands if f"`arena {name}" not in page] == []


def anchors_in(page):
    """The anchors of a page's headings: "## Set it up" gives "set-it-up"."""
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return [re.sub(",? ", "-", heading.lower()) for heading in headings]


def test_every_link_in_the_manual_leads_somewhere():
    for page in PAGES:
        # A link ends in "](path#anchor)", and may lack either part.
        for path, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            target = page.parent / path if path else page
            assert target.exists(), (page.name, path)
            if anchor:
                assert anchor in anchors_in(target)


def test_every_file_that_the_architecture_page_names_exists():
    page = (ROOT / "docs/architecture.md").read_text("utf-8")
    paths = re.findall(r"`([\w/]+(?:/|\.py|\.pyi|\.md))`", page)
    missing = [path for path in paths if not ((ROOT / path).exists() or (PACKAGE / path).exists())]
    assert paths
    assert missing == []

"""What differs on Windows, on macOS and on newer Pythons, as far as any system can try it."""

import ast
import sys
import tomllib
from pathlib import Path
from types import SimpleNamespace

import pytest
from packaging.requirements import Requirement
from support import ROOT, WORDS

import arena
from arena import command_text

WINDOWS = SimpleNamespace(platform="win32")
GZIP_SIGNATURE = b"\x1f\x8b"


@pytest.mark.parametrize(
    ("word", "quoted"),
    [
        ("entropy:opener=crane", "entropy:opener=crane"),
        (r"results\runs\1.json", r"results\runs\1.json"),
        ("my words.txt", '"my words.txt"'),
        ("Ann's", '"Ann\'s"'),
        ("entropy:opener=crane,moist", '"entropy:opener=crane,moist"'),
        ("a&b", '"a&b"'),
        ('say "hi"', '"say ""hi"""'),
        ("my entries\\", '"my entries\\\\"'),
    ],
)
def test_a_command_is_quoted_for_windows_shells(monkeypatch, word, quoted):
    monkeypatch.setattr(command_text, "sys", WINDOWS)
    assert command_text.command_line("run", [word], []) == f"arena run {quoted}"


def test_a_long_command_stays_on_one_line_on_windows(monkeypatch):
    name = "the words that our club has played on Mondays since it was founded.txt"
    Path(name).write_text("\n".join(WORDS))
    result = arena.run("frequency", answers=name)
    monkeypatch.setattr(command_text, "sys", WINDOWS)
    assert result.render("table").endswith(f'Reproduce: arena run frequency --answers "{name}"\n')


def test_the_case_of_a_files_suffix_does_not_matter(cli, small):
    Path("MINE.PY").write_text("# my work")
    assert cli("run", "frequency", *small, "--save", "R.JSON.GZ").code == 0
    assert Path("R.JSON.GZ").read_bytes().startswith(GZIP_SIGNATURE)

    refusal = cli("leaderboard", "R.JSON.GZ", "--format", "markdown", "--out", "MINE.PY")
    assert "which is code" in refusal.err
    assert Path("MINE.PY").read_text() == "# my work"


def test_a_stored_origin_has_forward_slashes(plugin):
    typed = str(Path(plugin("mine", file="entries/mine.py")))
    assert "arena run entries/mine.py" in arena.run(typed, answers=WORDS).render("table")


@pytest.mark.skipif(sys.version_info < (3, 14), reason="annotations are lazy from Python 3.14")
def test_an_annotation_may_name_what_only_type_checkers_import(plugin):
    mine = plugin("mine", "return turn.candidates[place]", options="place: Unimported = 0")
    assert arena.run(f"{mine}:place=-1", answers=WORDS).rows[0]["error"] is None


def numba_versions_in(lines, system, machine):
    """The version specifiers of those requirement lines for numba that apply on this platform."""
    platform = {"sys_platform": system, "platform_machine": machine}
    requirements = [Requirement(line) for line in lines if line.startswith("numba")]
    return [
        requirement.specifier
        for requirement in requirements
        if requirement.marker.evaluate(platform)
    ]


@pytest.mark.parametrize(
    ("system", "machine", "newest"),
    [("darwin", "x86_64", "0.62.9"), ("darwin", "arm64", "0.68.9"), ("win32", "AMD64", "0.68.9")],
)
def test_numba_is_held_to_versions_that_work_and_have_wheels(system, machine, newest):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    [allowed] = numba_versions_in(project["dependencies"], system, machine)
    possible_versions = [f"0.{minor}.9" for minor in range(60, 99)]
    assert max(allowed.filter(possible_versions)) == newest

    constraints = (ROOT / "constraints.txt").read_text("utf-8").splitlines()
    for pins in numba_versions_in(constraints, system, machine):
        for pin in pins:
            assert pin.version in allowed


def fields_named_in_annotations(class_node):
    """The fields of a class whose names also appear in the annotations of its fields."""
    fields = [node for node in class_node.body if isinstance(node, ast.AnnAssign)]
    names_used = set()
    for field in fields:
        for node in ast.walk(field.annotation):
            if isinstance(node, ast.Name):
                names_used.add(node.id)
    return [field.target.id for field in fields if field.target.id in names_used]


def test_no_field_hides_a_name_that_its_class_uses_in_an_annotation():
    """From Python 3.14 annotations are evaluated late, when the field has taken the name."""
    hidden = []
    for path in (ROOT / "arena").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.ClassDef):
                hidden += [(path.name, field) for field in fields_named_in_annotations(node)]
    assert hidden == []

"""The built-in strategies against the figures that others have found for them.

The slower figures are checked in `benchmarks/`.
"""

import ast
import shutil
import sys
from pathlib import Path
from types import ModuleType

import pytest
from support import BUILT_IN, ROOT, WORDS

import arena
from arena.library.result import data_of
from arena.lists import shipped
from arena.plugins import sources

HEURISTICS = ["frequency", "entropy", "minimax", "expected-size", "most-parts"]
# For each list, in normal and hard mode: the opener, total and losses of each of HEURISTICS.
REFERENCE = {
    ("nyt", False): "slate 8403 14, tarse 7915 0, olate 8214 0, roate 8032 0, trace 7919 0",
    ("nyt", True): "slate 8403 14, tarse 8167 6, olate 8428 3, roate 8300 5, trace 8143 7",
    ("classic", False): "slate 8426 14, soare 8020 0, arise 8272 0, roate 8059 0, trace 7949 0",
    ("classic", True): "slate 8426 14, soare 8337 7, arise 8506 15, roate 8327 5, trace 8172 7",
}


@pytest.mark.parametrize(("words", "hard"), REFERENCE)
def test_each_heuristic_has_its_published_opener_total_and_losses(words, hard):
    result = arena.run(*HEURISTICS, words=words, hard=hard)
    rows = {row["strategy"]: "{opener} {total} {lost}".format(**row) for row in result.rows}
    assert ", ".join(map(rows.get, HEURISTICS)) == REFERENCE[words, hard]


def test_optimal_finds_and_proves_the_optimum():
    [row] = arena.run("optimal").rows
    assert row["opener"] == "tarse"
    assert row["total"] == 7883
    assert row["lost"] == 0
    assert row["notes"] == {}


def test_optimal_finds_the_best_tree_below_a_given_opener():
    assert arena.run("optimal:opener=raise", words="classic").rows[0]["total"] == 8014


def test_likely_is_good_on_the_list_and_off_it():
    [listed] = arena.run("likely").rows
    assert listed["mean"] <= 3.45
    assert listed["lost"] == 0

    unlisted_words = set(shipped.played()) - set(shipped.answers("classic"))
    [unlisted] = arena.run("likely", secrets=unlisted_words).rows
    assert unlisted["games"] == 25
    assert unlisted["mean"] <= 4.1
    assert unlisted["lost"] == 0


def test_likely_is_sound_where_english_says_nothing():
    cyrillic = str.maketrans("abcdefghijklmnopqrstuvwxyz", "абвгдежзийклмнопрстуфхцчшщ")
    words = [word.translate(cyrillic) for word in shipped.answers("nyt")[::3]]
    rows = arena.run("likely", "optimal", answers=words[::2], guesses=words).rows
    assert [row["lost"] for row in rows] == [0, 0]
    assert abs(rows[1]["behind"]) < 0.03


@pytest.mark.parametrize("name", BUILT_IN)
def test_each_built_in_passes_the_check_that_authors_use(name):
    lists = {"answers": shipped.answers("nyt")[::16], "guesses": shipped.answers("nyt")[::4]}
    assert arena.check(name, strict=True, **lists) is None


def test_built_ins_use_only_the_public_names():
    for path in (ROOT / "strategies").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom):
                assert not (node.module or "").startswith("arena")
                assert node.level <= 1  # once installed, `..` would lead into arena
            if isinstance(node, ast.Attribute) and ast.unparse(node.value) in ("arena", "turn"):
                assert node.attr in [*arena.__all__, *dir(arena.Turn)]
                assert not node.attr.startswith("_")


def stored_entrant(name):
    """The stored row of `model` or `program`, which without options fails before it starts."""
    [entrant] = data_of(arena.run(name, answers=WORDS, sample=1)).entrants
    return entrant


@pytest.mark.parametrize("name", ["model", "program"])
def test_a_built_in_package_is_named_after_its_folder(name):
    assert stored_entrant(name).origin == f"arena.strategies.{name}"


@pytest.mark.parametrize("name", ["model", "program"])
def test_the_digest_of_a_built_in_package_covers_each_of_its_files(name, monkeypatch, tmp_path):
    files = sorted(path.name for path in (ROOT / "strategies" / name).glob("*.py"))
    digests = set()
    for edited in [None, *files]:
        copy = tmp_path / f"edited-{edited}" / "strategies"
        shutil.copytree(ROOT / "strategies" / name, copy / name)
        if edited:
            with (copy / name / edited).open("a") as file:
                file.write("# edited\n")
        monkeypatch.setattr(sources, "shipped_folder", lambda _, copy=copy: copy)
        digests.add(stored_entrant(name).digest)
    assert len(digests) == 1 + len(files)


@pytest.mark.parametrize("name", ["model", "program"])
def test_a_built_in_package_takes_no_name_from_the_users_modules(name, monkeypatch):
    users_module = ModuleType(name)
    monkeypatch.setitem(sys.modules, name, users_module)
    arena.strategy(name)
    assert sys.modules[name] is users_module
    assert ROOT / "strategies" / name not in map(Path, sys.path)

"""From what the user names to entrants: specs, options, names of rows, and loading plugins."""

import functools
import os
import re
import sys
from pathlib import Path

import pytest
from support import BUILT_IN, WORDS

import arena
from arena.plugins import sources
from arena.plugins.spec import Spec, parse_spec


def names(*entrants):
    """Run the entrants, and return the sorted names of their rows."""
    rows = arena.run(*entrants, answers=WORDS, rounds=1).rows
    return sorted(row["strategy"] for row in rows)


@pytest.mark.parametrize(
    ("text", "spec"),
    [
        ("entropy", Spec("entropy", None, {})),
        (r"C:\bots\mine.py::fast:depth=2", Spec(r"C:\bots\mine.py", "fast", {"depth": "2"})),
        (
            "llm:model=llama3:8b:opener=a,b",
            Spec("llm", None, {"model": "llama3:8b", "opener": "a,b"}),
        ),
    ],
)
def test_an_option_starts_only_at_a_colon_before_a_name_and_an_equals_sign(text, spec):
    assert parse_spec(text) == spec


@pytest.mark.parametrize(
    ("declared", "typed", "value", "shown"),
    [
        ("x=1", "02", 2, "2"),
        ("x=1.0", "2", 2.0, "2"),
        ("x: float = 1", "1.5", 1.5, "1.5"),
        ("x=False", "Yes", True, "true"),
        ("x='a'", "007", "007", "007"),
        ("x: 'int | None' = None", "3", 3, "3"),
        ("x: 'int | None' = 3", "none", None, "none"),
        ("x=(1, 2)", "3,4", (3, 4), "3,4"),
        ("x: Literal['a', 'b'] = 'a'", "b", "b", "b"),
    ],
)
def test_an_option_takes_its_parameters_type(plugin, declared, typed, value, shown):
    file = plugin("mine", "return x", top="from typing import Literal", options=declared)
    strategy = arena.strategy(f"{file}:x={typed}")
    assert repr(strategy(arena.start())) == repr(value)
    assert strategy.__name__ == f"mine:x={shown}"


def test_a_row_is_named_by_its_sorted_options_that_are_not_defaults(plugin):
    file = plugin("mine", options="b=1, a=1, c=1")
    assert names(f"{file}:b=2:c=1:a=3", f"./{file}:a=3:b=2", file) == ["mine", "mine:a=3:b=2"]


def test_any_callable_is_a_strategy():
    class Last:
        def __call__(self, turn):
            return turn.candidates[-1]

    def nth(turn, n):
        return turn.candidates[n]

    entrants = [
        Last(),
        functools.partial(nth, n=0),
        lambda turn: turn.candidates[0],
        lambda turn: turn.candidates[-1],
    ]
    assert names(*entrants) == ["Last", "lambda", "lambda#2", "nth:n=0"]


def test_a_folder_enters_its_plugins_and_not_their_helpers(plugin):
    plugin("one", file="bots/one.py")
    plugin("two", file="bots/two.py")
    Path("bots/helper.py").write_text("x = 1")
    assert names("bots", "bots/one.py") == ["one", "two"]


def test_a_file_dropped_into_strategies_is_installed(plugin, monkeypatch, tmp_path):
    plugin("dropped", file="strategies/dropped.py")
    monkeypatch.setattr(sources, "shipped_folder", lambda name: tmp_path / name)
    assert names("all", "dropped", "strategies/dropped.py") == ["dropped"]


def test_an_installed_package_appears_once_however_it_is_reached(plugin, install):
    file = plugin("guest", file="site/guest_module.py")
    install("guest-package", "guest_module")
    assert names("all", "guest-package::guest", file) == sorted([*BUILT_IN, "guest"])


def test_a_name_claimed_twice_is_never_settled_in_silence(plugin, install):
    plugin("minimax", file="site/rival.py")
    install("rival-package", "rival")
    both = ["arena.strategies.minimax::minimax", "rival-package::minimax"]
    with pytest.raises(arena.ArenaError, match=" or ".join(both)):
        names("minimax")
    assert {"minimax", "rival-package::minimax"} < set(names("all"))
    assert names(*both) == ["minimax", "rival-package::minimax"]


@pytest.mark.parametrize("name", ["optimal", "Optimal", "opti\u200bmal", "ｏptimal"])
def test_a_built_in_keeps_its_name_from_an_entry_that_takes_it(plugin, name):
    mine = plugin(name, file="mine.py")
    expected = {"optimal", f"mine.py::{name}"}
    assert set(names(mine, "optimal")) == expected
    arena.run(mine, answers=WORDS, save="mine.json")
    arena.run("optimal", answers=WORDS, save="optimal.json")
    assert {row["strategy"] for row in arena.load("mine.json", "optimal.json").rows} == expected


def test_a_hook_that_returns_none_offers_nothing(plugin):
    top = """
        @arena.hookimpl
        def arena_sites(): pass
        @arena.hookimpl(specname="arena_strategies")
        def arena_strategies_for_a_gpu(): pass
    """
    assert names(plugin("mine", top=top)) == ["mine"]


def test_a_broken_installed_plugin_fails_under_all_and_otherwise_warns(plugin, install, caplog):
    plugin("broken", top="import not_there", file="site/broken.py")
    install("broken-package", "broken")
    assert names("entropy") == ["entropy"]
    assert "broken-package could not be loaded" in caplog.text
    assert "not_there" in arena.run(answers=WORDS, rounds=1).rows[-1]["error"]


@pytest.mark.parametrize("jobs", [0, 1])
def test_each_plugin_gets_the_helper_beside_it(plugin, jobs):
    for folder, place in (("first", 0), ("last", -1)):
        body = "import helper\nreturn turn.candidates[helper.PLACE]"
        plugin(folder, body, "import helper", file=f"{folder}/mine.py")
        Path(folder, "helper.py").write_text(f"PLACE = {place}")
    rows = arena.run("first/mine.py", "last/mine.py", answers=WORDS, jobs=jobs).rows
    assert {row["strategy"]: row["opener"] for row in rows} == {
        "first": WORDS[0],
        "last": WORDS[-1],
    }


def test_a_file_named_like_a_standard_module_works_and_is_warned_of(plugin, cli, small):
    body = "return random.Random(0).choice(turn.candidates)"
    file = plugin("mine", body, top="import random", file="random.py")
    outcome = cli("run", file, *small, "-j1")
    assert outcome.code == 0
    assert 'named like the standard module "random"' in outcome.err


@pytest.mark.parametrize("wrap", ["{}.upper()", "numpy.str_({})", "numpy.array({})"])
def test_upper_case_and_numpy_strings_are_accepted(plugin, wrap):
    file = plugin("mine", "return " + wrap.format("turn.candidates[0]"), "import numpy")
    assert arena.run(file, answers=WORDS).games("mine")[WORDS[0]] == (WORDS[0],)


HOOK = "import arena\n@arena.hookimpl\ndef arena_strategies():\n    return "


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("def mine(turn): ...", "it has no hook"),
        ("def arena_strategies(): ...", "Put @arena.hookimpl above it"),
        (HOOK.replace("strategies", "strategy") + "{}", 'Did you mean "arena_strategies"'),
        (HOOK.replace("()", "(turn)") + "{}", "must take no arguments"),
        (HOOK + "[len]", "returned a list"),
        (HOOK + "{'mine': lambda answers, history: 0}", "takes one argument, the turn"),
        (HOOK + "{'mine': 'crane'}", "a str, not a function"),
        (HOOK + "{'mine': lambda turn, *, opener='': 0}", "arena provides itself"),
        ("x = 1\ndef mine(turn)\n", "SyntaxError: expected ':' (mine.py, line 2)"),
        ("import scipi", "No module named 'scipi' (mine.py, line 1). Install it"),
        ("@arena.hookimpl\ndef f(): ...", "name 'arena' is not defined"),
        ("raise SystemExit(3)", "SystemExit: 3"),
    ],
)
def test_a_mistake_in_a_plugin_is_named_in_its_row(cli, small, code, cause):
    Path("mine.py").write_text(code)
    outcome = cli("run", "mine.py", *small, "-j0", "--format", "json")
    assert outcome.code == 1
    assert cause in outcome.rows["mine"]["error"]


@pytest.mark.parametrize(
    ("entrant", "cause"),
    [
        ("entrpy", 'Did you mean "entropy"'),
        ("mine", 'Did you mean "mine.py"'),
        ("gone.py", "gone.py does not exist"),
        ("mine.py::mien", 'Did you mean "mine"'),
        ("mine.py:dept=2", 'Did you mean "depth"'),
        ("mine.py:depth=deep", 'takes a whole number, not "deep"'),
        ("entropy:opener=xyzzy", '"xyzzy" is not an allowed guess'),
        ("entropy:crane", "entropy:opener=crane"),
    ],
)
def test_a_mistyped_entrant_is_bad_input(cli, plugin, entrant, cause):
    plugin("mine", options="depth=1")
    outcome = cli("run", entrant, "-j1")
    assert outcome.code == 2
    assert outcome.out == ""
    assert cause in outcome.err


def test_an_option_of_any_other_type_gets_the_text_as_typed(plugin):
    top = "class Letters:\n    def __init__(self, text): self.text = text"
    file = plugin("mine", "return a.text, b", top, options="a=Letters('q'), b: set[int] = set()")
    strategy = arena.strategy(f"{file}:a=xyz:b=2,1")
    assert strategy.__name__ == "mine:a=xyz:b=2,1"
    assert strategy(arena.start()) == ("xyz", {1, 2})


@pytest.mark.parametrize("jobs", [0, 1])
@pytest.mark.parametrize("when", ["at import", "in play"])
def test_an_edited_helper_plays_in_the_next_run(plugin, monkeypatch, jobs, when):
    monkeypatch.setattr(sys, "dont_write_bytecode", False)
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    top = "import middle" if when == "at import" else ""
    file = plugin("mine", "import middle\nreturn turn.candidates[-middle.PLACE]", top)
    Path("middle.py").write_text("from inner import PLACE")

    openers = []
    for place in (0, 1, 0):
        Path("inner.py").write_text(f"PLACE = {place}")
        os.utime("inner.py", (1e9, 1e9))  # cached bytecode goes by time and size
        openers.append(arena.run(file, answers=WORDS, jobs=jobs).rows[0]["opener"])
    assert openers == [WORDS[0], WORDS[-1], WORDS[0]]


def test_an_edited_package_plays_in_the_next_run(plugin, install):
    install("edited-package", "edited")
    for place in (0, -1):
        plugin("guest", f"return turn.candidates[{place}]", file="site/edited.py")
        assert arena.run("guest", answers=WORDS).rows[0]["opener"] == WORDS[place]


def test_workers_do_not_inherit_another_plugins_folder(plugin):
    for folder, place in (("first", 0), ("last", -1)):
        plugin(folder, "return turn.candidates[aide.PLACE]", "import aide", file=f"{folder}/p.py")
        Path(folder, "aide.py").write_text(f"PLACE = {place}")
    arena.run("last/p.py", "first/p.py", answers=WORDS)
    assert arena.run("last/p.py", answers=WORDS, jobs=1).rows[0]["opener"] == WORDS[-1]


@pytest.mark.parametrize(
    ("body", "place"),
    [
        ("json.loads('')", r"\(mine.py, line 4; raised in json/decoder.py, line \d+\)"),
        ("helper.fail()", r"\(mine.py, line 4; raised in helper.py, line 1\)"),
        ("turn.after('crane', 'G')", r"\(mine.py, line 4\)"),
    ],
)
def test_an_error_names_the_plugins_line_and_where_it_was_raised(plugin, body, place):
    Path("helper.py").write_text("def fail(): 1 / 0")
    [row] = arena.run(plugin("mine", body, "import helper, json"), answers=WORDS).rows
    assert re.search(place, row["error"])


def test_a_plugin_whose_path_starts_like_arenas_has_its_line_named():
    beside_arena = f"{Path(arena.__file__).resolve().parent}_mine.py"
    strategy = eval(compile("lambda turn: 1 / 0", beside_arena, "eval"))
    assert "(arena_mine.py, line 1)" in arena.run(strategy, answers=WORDS).rows[0]["error"]

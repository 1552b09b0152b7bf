"""An entrant file is TOML that names a strategy and gives its options."""

from pathlib import Path

import pytest
from support import BUILT_IN, ROOT, WORDS, games

import arena


def write(name, text, encoding="utf-8"):
    """Write a file, with any folders above it, and return its name."""
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text, encoding)
    return name


def test_an_entrant_file_plays_under_its_own_name_with_its_keys_as_options():
    file = write("quick.toml", f'strategy = "optimal"\neffort = 0\nopener = "{WORDS[3].upper()}"')
    result = arena.run(file, f"{file}:effort=2", answers=WORDS)
    assert {row["strategy"]: (row["options"], row["opener"]) for row in result.rows} == {
        "quick": ({"effort": 0.0, "opener": WORDS[3]}, WORDS[3]),
        "quick:effort=2": ({"effort": 2.0, "opener": WORDS[3]}, WORDS[3]),
    }
    assert "arena run quick.toml quick.toml:effort=2" in result.render()


@pytest.mark.parametrize("jobs", [0, 1])
def test_an_entrant_files_paths_start_from_its_own_folder(plugin, jobs):
    body = "assert marks == (',', '', '2')\nreturn turn.candidates[int(open(data).read()) * SIGN]"
    top = "SIGN = int(open('sign.txt').read())"
    plugin("mine", body, top, options="data='', marks=('a',)", file="theirs/code/mine.py")
    write("theirs/sign.txt", "-1")
    write("theirs/place.txt", "1")
    write("theirs/it.toml", 'strategy = "code/mine.py"\ndata = "place.txt"\nmarks = [",", "", 2]')
    here = Path.cwd()

    result = arena.run("theirs/it.toml", answers=WORDS, jobs=jobs)

    expected = arena.run({"it": lambda turn: turn.candidates[-1]}, answers=WORDS)
    assert games(result) == games(expected)
    assert Path.cwd() == here


def test_a_folder_includes_its_entrant_files_and_no_other_toml(plugin):
    plugin("mine", file="bots/mine.py")
    write("bots/wise.toml", 'strategy = "entropy"\r\n', "utf-16")
    write("bots/typo.toml", 'stratgy = "entropy"')
    write("bots/pyproject.toml", '[project]\nname = "bots"')
    write("bots/template.toml", "name = {{ name }}")
    rows = arena.run("bots", answers=WORDS).rows
    assert {row["strategy"]: row["status"] for row in rows} == {
        "mine": "ok",
        "wise": "ok",
        "typo": "failed",
    }


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "names no strategy"),
        ("strategy = 3", "names no strategy"),
        ('strategy = "program"\nguess = "Try (\\w+)"', "not valid TOML"),
        ('strategy = "entrpy"', 'Did you mean "entropy"?'),
        ('strategy = "all"', "several strategies"),
        ('strategy = "gone.py"', "gone.py does not exist"),
        ('strategy = "it.toml"', "Name a strategy or a plugin file"),
        ('strategy = "program"\ncolors = []', 'Did you mean "colours"?'),
        ('strategy = "optimal"\neffort = [1]', "takes a number"),
        ('strategy = "optimal"\n[effort]\na = 1', "takes a number"),
        ('strategy = "entropy"\nopener = "xyzzy"', "not an allowed guess"),
    ],
)
def test_a_mistake_in_an_entrant_file_costs_only_its_own_row_and_is_named(text, cause):
    good, bad = arena.run(write("it.toml", text), "frequency", answers=WORDS).rows
    assert good["status"] == "ok"
    assert bad["strategy"] == "it"
    assert cause in bad["error"]


def test_an_entrant_file_that_won_is_found_again_to_play(cli, small):
    file = write("wise.toml", 'strategy = "entropy"')
    arena.run(file, answers="words.txt").save("r.json")
    outcome = cli("assist", "--result", "r.json", "--format", "json")
    assert outcome.json["strategy"] == "wise"
    assert "has changed" not in outcome.err


def test_program_and_model_never_play_in_all_and_clash_like_any_other_name(plugin, install):
    plugin("model", file="site/my_model.py")
    install("my-model", "my_model")
    plugin("student", file="program/student.py")
    result = arena.run("all", "./program", answers=WORDS, rounds=1)
    assert sorted(games(result)) == sorted([*BUILT_IN, "my-model::model", "student"])
    with pytest.raises(arena.ArenaError, match='Several plugins claim the name "model"'):
        arena.run("model", answers=WORDS)


def test_program_and_model_do_not_play_when_the_built_ins_folder_is_entered():
    result = arena.run(ROOT / "strategies", answers=WORDS, rounds=1)
    assert sorted(row["strategy"] for row in result.rows) == BUILT_IN


def test_naming_a_programs_source_code_says_how_to_enter_the_program():
    file = write("solver.js", "function main() {\n}\n")
    [row] = arena.run(file, answers=WORDS).rows
    assert "arena new NAME --program" in row["error"]

"""`--reuse`: only what has changed is played, and the board is that of a fresh run."""

import json
import sys
from pathlib import Path

import pytest
from support import WORDS, without_times

import arena
from arena import limits

# A log for each entry: on Windows, processes that append to one file can overwrite each other.
WITNESS = "open(r'{log}', 'a').write('.')\n"
ANN = "entries/ann/ann.py"
SOLVER = (
    "import sys\nprint('{word}', flush=True)\nfor _ in sys.stdin: print('{word}', flush=True)\n"
)


@pytest.fixture
def entry(plugin, tmp_path, monkeypatch):
    """Write a plugin in `entries/` that leaves a dot in its log whenever it is asked."""
    monkeypatch.setenv("ARENA_SANDBOX", "0")

    def write(name, body="return turn.candidates[0]", **more):
        witness = WITNESS.format(log=tmp_path / f"{name}.asked")
        return plugin(name, witness + body, **{"file": f"entries/{name}.py", **more})

    return write


def take_who_played():
    """The names of the entries that have played since the last call."""
    logs = list(Path().glob("*.asked"))
    for log in logs:
        log.unlink()
    return {log.stem for log in logs}


def run_with_reuse(*entrants, **options):
    """Run the given entrants, or else the folder `entries`, reusing r.json and saving to it."""
    files = {"reuse": "r.json", "save": "r.json", "answers": WORDS, "rounds": 2}
    entrants = entrants or ["entries"]
    return arena.run(*entrants, **(files | options))


def test_only_the_changed_entry_is_played_and_the_board_is_a_fresh_runs(cli, entry, small):
    entry("ann", "return turn.rng.choice(turn.candidates)")
    entry("bob")
    entry("cyd", "while True: turn = yield turn.candidates[-1]")
    entry("dee", "return 1 / 0")
    entry("gone")
    command = ["run", "entries", *small, "--rounds", 2, "--format", "json"]
    files = ["--reuse", "r.json.gz", "--save", "r.json.gz"]
    assert "nothing to reuse yet" in cli(*command, *files).err
    assert take_who_played() == {"ann", "bob", "cyd", "dee", "gone"}

    entry("bob", "return turn.candidates[-1]")
    entry("eve")
    Path("entries/gone.py").unlink()
    second = cli(*command, *files)
    assert take_who_played() == {"bob", "dee", "eve"}
    [copy] = Path("results/runs/replaced").iterdir()
    assert second.err.splitlines()[1:] == [
        "Playing, as its code has changed: bob",
        "Playing, as it failed before: dee",
        "Playing, as it is new: eve",
        "Left out of the new result, as this run does not enter it: gone",
        "Reused, as it is unchanged: ann, cyd",
        f"Kept the old r.json.gz as {copy}, since this run does not reuse all its games.",
        "Saved r.json.gz",
    ]
    assert without_times(second.json) == without_times(cli(*command).json)
    assert arena.load("r.json.gz").rows == second.json["leaderboard"]


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"seed": 1}, "the seed has changed"),
        ({"timeout": 5}, "the limits have changed"),
        ({"forfeit": True}, "the limits have changed"),
        ({"hard": True, "save": "other.json"}, "mode (normal against hard). Nothing is reused."),
    ],
)
def test_an_entry_is_played_again_when_the_options_of_the_run_change(entry, caplog, change, reason):
    caplog.set_level("INFO", "arena")
    run_with_reuse(entry("ann"))
    take_who_played()
    run_with_reuse(**change)
    assert take_who_played() == {"ann"}
    assert reason in caplog.text


@pytest.mark.parametrize("holder", [lambda result: result, lambda result: result["entrants"][0]])
def test_a_row_of_another_version_of_arena_is_played_again(entry, holder):
    run_with_reuse(entry("ann"))
    result = json.loads(Path("r.json").read_text())
    holder(result)["arena"] = "0.0.1"
    Path("r.json").write_text(json.dumps(result))
    take_who_played()
    run_with_reuse()
    assert take_who_played() == {"ann"}


@pytest.mark.parametrize("edited", ["aide.py", "tuned.toml", "table.txt"])
def test_an_edit_of_a_helper_an_entrant_file_or_a_file_that_it_names_is_noticed(entry, edited):
    entry("ann", top="import aide", options="table=''", file="entries/_ann.py")
    Path("entries/tuned.toml").write_text('strategy = "_ann.py"\ntable = "table.txt"\n')
    for name in ("aide.py", "table.txt"):
        Path("entries", name).write_text("# one\n")
    assert run_with_reuse().winner == "tuned"
    assert take_who_played() == {"ann"}
    assert run_with_reuse().winner == "tuned"
    assert take_who_played() == set()
    with Path("entries", edited).open("a") as file:
        file.write(f'opener = "{WORDS[1]}"\n')
    assert run_with_reuse().winner == "tuned"
    assert take_who_played() == {"ann"}


@pytest.mark.parametrize("arguments", [["my solver.py"], ["-m", "my solver"], ["runner.py"]])
def test_an_edit_of_a_file_that_a_command_names_is_noticed(arguments):
    Path("entries").mkdir()
    command = " ".join(f"'{word}'" for word in [sys.executable, *arguments])
    Path("entries/theirs.toml").write_text(f'strategy = "program"\ncommand = {json.dumps(command)}')
    script = Path("entries", "inner.py" if arguments == ["runner.py"] else "my solver.py")
    if arguments == ["runner.py"]:
        Path("entries/runner.py").write_text("import inner")
    for word in WORDS[:2]:
        script.write_text(SOLVER.format(word=word))
        [row] = run_with_reuse(secrets=WORDS[:1], rounds=1, max_guesses=1).rows
        assert row["opener"] == word


def test_more_rounds_add_to_those_played_and_fewer_play_nothing(entry):
    entry("ann", "return turn.rng.choice(turn.candidates)")
    entry("bob", "while True: turn = yield turn.rng.choice(turn.candidates)")
    entry("cyd")
    run_with_reuse()
    for rounds, players in ((3, {"ann", "bob"}), (1, set())):
        take_who_played()
        rows = run_with_reuse(rounds=rounds).rows
        assert take_who_played() == players
        assert arena.load("r.json").rows == rows
        assert without_times(rows) == without_times(run_with_reuse(rounds=rounds, reuse=None).rows)


def test_a_row_is_reused_under_a_new_name_but_not_by_a_copy_of_its_code(entry, plugin):
    original = entry("mine")
    run_with_reuse(f"./{original}")
    take_who_played()
    plugin("mine", file="entries/rival.py")
    assert len(run_with_reuse().games("entries/mine.py::mine")) == len(WORDS)
    assert take_who_played() == set()
    Path("entries/copy.py").write_text(Path(original).read_text())
    run_with_reuse()
    assert take_who_played() == {"mine"}


def test_a_function_is_always_played_since_what_it_closes_over_cannot_be_seen():
    for place in (0, -1):
        [row] = run_with_reuse(lambda turn: turn.candidates[place]).rows  # noqa: B023
        assert row["opener"] == WORDS[place]


def test_a_file_of_games_that_is_not_consistent_is_reused_as_such():
    Path("theirs.txt").write_text("\n".join(WORDS))
    first = run_with_reuse("theirs.txt", allow_inconsistent=True).rows
    assert run_with_reuse("theirs.txt", allow_inconsistent=True).rows == first
    assert arena.load("r.json").rows == first


@pytest.mark.parametrize(
    ("spoil", "more", "code", "message"),
    [
        (lambda text: text, ["--hard"], 2, "other rules than this run: mode (normal against hard)"),
        (lambda text: text, ["--sample", 5], 2, "other rules than this run: secrets"),
        (lambda text: text.replace('"total": ', '"total": 1'), [], 1, "fails verification"),
        (lambda text: text[:-9], [], 2, "cut off"),
    ],
)
def test_a_file_that_cannot_be_reused_is_not_replaced(
    cli, entry, small, spoil, more, code, message
):
    run_with_reuse(entry("ann"))
    before = spoil(Path("r.json").read_text())
    Path("r.json").write_text(before)
    take_who_played()
    outcome = cli("run", "entries", *small, *more, "--reuse", "r.json", "--save", "./r.json")
    assert outcome.code == code
    assert message in outcome.err
    assert Path("r.json").read_text() == before
    assert take_who_played() == set()


def test_a_missing_file_is_a_mistake_unless_it_is_the_one_saved(cli, small):
    outcome = cli("run", "frequency", *small, "--reuse", "typo.json", "--save", "r.json")
    assert outcome.code == 2
    assert "typo.json" in outcome.err
    assert not Path("r.json").exists()


def test_a_transcript_keeps_the_lines_of_the_games_that_were_reused(entry):
    entry("ann")
    for place in (0, -1):
        entry("bob", f"return turn.candidates[{place}]")
        run_with_reuse(transcript="t.jsonl")
    lines = list(map(json.loads, Path("t.jsonl").read_text().splitlines()))
    assert [(line["strategy"], line["moves"][0]["guess"]) for line in lines] == (
        [("ann", WORDS[0])] * len(WORDS) + [("bob", WORDS[-1])] * len(WORDS)
    )


@pytest.mark.parametrize(
    ("body", "most_questions"),
    [
        ("while True: turn = yield turn.candidates[0]", 0),
        ("return turn.rng.choice(turn.candidates)", 3 * len(WORDS)),  # its first round shows it
    ],
)
def test_a_result_too_large_to_open_is_refused(
    cli, entry, small, monkeypatch, body, most_questions
):
    monkeypatch.setattr(limits, "RESULT_BYTES", 1 << 20)
    Path("ann.asked").touch()
    outcome = cli("run", entry("ann", body), *small, "--rounds", 1000, "-j1", "--save", "r.json")
    assert outcome.code == 2
    assert "no result of over 1 MB" in outcome.err
    assert "Carry on" not in outcome.err
    assert len(Path("ann.asked").read_text()) <= most_questions


def test_a_result_too_large_to_open_is_never_written(monkeypatch):
    result = arena.run("frequency", answers=WORDS)
    monkeypatch.setattr(limits, "RESULT_BYTES", 1000)
    with pytest.raises(arena.ArenaError, match="Play fewer"):
        result.save("r.json.gz")
    assert not Path("r.json.gz").exists()


@pytest.mark.parametrize(
    ("folder", "added"),
    [
        ("entries/ann/src", "os.path.dirname(__file__) + '/src'"),
        ("entries", "os.path.dirname(os.path.dirname(__file__))"),
        ("library", "'library'"),
    ],
)
def test_an_edit_of_a_helper_on_an_added_import_path_is_noticed(entry, folder, added):
    entry("ann", top=f"import os, sys; sys.path.append({added}); import far", file=ANN)
    Path(folder).mkdir(exist_ok=True)
    for text, played in (("# one", {"ann"}), ("# one", set()), ("# other", {"ann"})):
        Path(folder, "far.py").write_text(text)
        assert "far.py" not in run_with_reuse(recursive=True, jobs=1).render()
        assert take_who_played() == played


def test_a_folder_is_the_same_by_its_whole_path_and_one_moved_is_named(entry, caplog):
    entry("ann")
    run_with_reuse()
    take_who_played()
    run_with_reuse(str(Path("entries").absolute()))
    assert take_who_played() == set()
    moved = Path("entries").rename("moved")
    run_with_reuse(str(moved))
    assert f"does not enter it: ann (from {Path.cwd().as_posix()}/entries/ann.py)" in caplog.text


def test_a_stored_origin_that_is_no_path_matches_no_entry(entry):
    entry("ann")
    run_with_reuse()
    take_who_played()
    stored = json.loads(Path("r.json").read_text())
    stored["entrants"][0]["origin"] += "\0"
    Path("r.json").write_text(json.dumps(stored))
    assert run_with_reuse().winner == "ann"
    assert take_who_played() == {"ann"}


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has names that are not Unicode")
def test_names_that_are_not_unicode_are_stored_escaped(cli, entry, small):
    entry("ann", file="entries/Ren\udce9/ann.py")
    Path("entries/r\udce9sum\udce9.txt").touch()
    run = ["run", "entries", "--recursive", *small, "--reuse", "r.json", "--save", "r.json"]
    for form, played in (("table", {"ann"}), ("csv", set()), ("html", set()), ("json", set())):
        assert cli(*run, "--format", form).code == 0
        assert take_who_played() == played
    board = cli("leaderboard", "r.json", "--format", "json")
    assert list(board.rows) == ["Ren\\udce9/ann"]
    assert list(board.json["skipped"]) == ["entries/r\\udce9sum\\udce9.txt"]

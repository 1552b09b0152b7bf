"""Running a contest again: only what has changed is played, and nothing is lost."""

import shutil
import subprocess
from pathlib import Path

import pytest
from made_up_class import TWO_MISTAKES, hand_in, plugin_text

import arena
from arena.plugins import catalogue

pytestmark = pytest.mark.usefixtures("club")

BOARD = Path("site/board.json.gz")


def add_rule(text):
    with Path("rules.txt").open("a") as rules:
        rules.write(f"{text}\n")


def test_an_unchanged_entry_is_not_even_loaded_and_keeps_its_feedback(cli, monkeypatch):
    hand_in("ann", plugin_text(TWO_MISTAKES, top="print('hello')"))
    hand_in("bob", plugin_text())
    cli("contest")
    page = Path("private/feedback/ann.md").read_text()
    assert "Traceback" in page
    assert "hello" in page

    loaded = []
    run_calls = catalogue.run_calls

    def watched(calls, *arguments):
        loaded.extend(call.source.origin for call in calls)
        return run_calls(calls, *arguments)

    monkeypatch.setattr(catalogue, "run_calls", watched)
    hand_in("bob", {"notes.txt": "any change counts"})
    outcome = cli("contest")

    assert "Reused, as it is unchanged: ann, optimal" in outcome.err
    assert [origin for origin in loaded if origin.startswith("entries")] == ["entries/bob/mine.py"]
    assert Path("private/feedback/ann.md").read_text() == page


def test_feedback_without_the_private_files_says_what_it_lacks(cli):
    hand_in("ann", plugin_text(TWO_MISTAKES))
    cli("contest")
    shutil.rmtree("private")
    cli("contest")
    page = Path("private/feedback/ann.md").read_text()
    assert "IndexError" in page
    assert "arena contest --entry" in page


def test_an_entry_that_ran_out_of_time_is_tried_again_only_with_more_time(cli):
    hand_in("slow", plugin_text("time.sleep(1.5)\nreturn 1 / 0", top="import time"))
    add_rule("--move-timeout 0.5")
    first = cli("contest", "--format", "json")
    second = cli("contest", "--format", "json")
    assert "Playing" not in second.err
    assert second.rows["slow"] == first.rows["slow"]
    assert "timed out" in Path("private/feedback/slow.md").read_text()

    add_rule("--move-timeout 30")
    assert "ZeroDivisionError" in cli("contest", "--format", "json").rows["slow"]["error"]


def test_an_entry_that_hangs_as_it_loads_is_waited_for_only_once(cli):
    hand_in("hangs", plugin_text(top="while True: pass"))
    add_rule("--timeout 8")
    cli("contest")
    assert "runs every line" in " ".join(Path("private/feedback/hangs.md").read_text().split())
    page = Path("private/feedback/hangs.md").read_text()
    assert "Playing" not in cli("contest").err
    assert Path("private/feedback/hangs.md").read_text() == page

    hand_in("hangs", plugin_text())
    assert cli("contest", "--format", "json").rows["hangs"]["rank"]


def test_unconfined_any_new_file_in_a_folder_plays_its_entry_again(cli):
    body = "return turn.candidates[-1 if os.path.exists('last.txt') else 0]"
    hand_in("ann", plugin_text(body, top="import os"))
    cli("contest", "--no-sandbox")
    assert "Playing" not in cli("contest", "--no-sandbox").err

    hand_in("ann", {"last.txt": ""})
    assert "Playing, as its files have changed: ann" in cli("contest", "--no-sandbox").err
    assert " --no-sandbox\n" in Path("private/feedback/ann.md").read_text()


def test_a_change_of_libraries_plays_the_entries_again(cli):
    hand_in("ann", plugin_text())
    cli("contest")
    Path("requirements.txt").write_text("numpy\n")
    assert "Playing, as its files have changed: ann" in cli("contest").err


def install_library(folder, version):
    """Write the metadata by which Python finds one version of the library "tables" in a folder."""
    metadata = folder / "tables.dist-info" / "METADATA"
    metadata.parent.mkdir(parents=True, exist_ok=True)
    metadata.write_text(f"Name: tables\nVersion: {version}\n")


@pytest.mark.parametrize("flags", [[], ["--no-sandbox"]])
def test_installing_another_version_of_a_library_plays_the_entries_again(
    cli, monkeypatch, tmp_path, flags
):
    libraries = tmp_path / "libraries"
    install_library(libraries, "1.0")
    monkeypatch.syspath_prepend(libraries)
    Path("requirements.txt").write_text("tables==2.0\n")
    hand_in("ann", plugin_text())
    cli("contest", *flags)
    assert "Playing" not in cli("contest", *flags).err

    install_library(libraries, "2.0")
    assert "Playing, as its files have changed: ann" in cli("contest", *flags).err


@pytest.mark.parametrize("change", ["cut off", "no result", "other rules"])
def test_a_last_result_that_cannot_be_used_is_set_aside_and_every_entry_plays(cli, change):
    hand_in("ann", plugin_text())
    cli("contest")
    if change == "cut off":
        BOARD.write_bytes(BOARD.read_bytes()[:300])
    elif change == "no result":
        BOARD.write_text("<h1>Not found</h1>")
    else:
        add_rule("--hard")
    old_contents = BOARD.read_bytes()

    outcome = cli("contest", "--format", "json")
    assert outcome.code == 0, outcome.err
    assert outcome.rows["ann"]["status"] == "ok"
    assert [copy.read_bytes() for copy in Path("private/replaced").iterdir()] == [old_contents]


def test_someone_who_leaves_loses_their_row_and_their_page(cli, marks):
    hand_in("ann", plugin_text())
    hand_in("bob", plugin_text())
    cli("contest")
    Path("private/feedback/my notes.md").touch()
    shutil.rmtree("entries/bob")
    Path("private/.diagnostics.json").unlink()
    cli("contest")
    assert list(marks()) == ["ann"]
    assert {page.name for page in Path("private/feedback").iterdir()} == {"ann.md", "my notes.md"}


def test_a_run_that_is_interrupted_writes_what_it_has_and_the_next_goes_on(marks):
    hand_in("ann", plugin_text())
    hand_in(
        "bob",
        plugin_text(
            "while True: time.sleep(0.02); turn = yield turn.candidates[0]", top="import time"
        ),
    )

    def interrupt(done, total, playing):
        if playing == "bob" and done > 2 * total / 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        arena.contest(progress=interrupt, jobs=1)
    assert [line["status"] for line in marks().values()] == ["ok", "unfinished"]
    assert Path("site/index.html").exists()
    assert "no fault of yours" in Path("private/feedback/bob.md").read_text()

    arena.contest()
    assert [line["status"] for line in marks().values()] == ["ok", "ok"]


def test_git_ignores_the_private_files_even_without_the_contests_own_list(cli):
    cli("contest")
    subprocess.run(["git", "init", "-q"], check=True)
    untracked = subprocess.check_output(["git", "status", "--porcelain"], text=True)
    assert "site/" in untracked
    assert "private" not in untracked


def test_the_check_of_one_entry_writes_nothing_and_prints_its_score_first(cli):
    hand_in("ann", plugin_text("print('x' * 100_000)\nreturn turn.candidates[0]"))
    before = set(Path().rglob("*"))
    outcome = cli("contest", "--entry", "entries/ann/", "--format", "markdown")

    assert outcome.code == 0
    assert outcome.out.startswith("# Feedback for ann\n\n**Your entry gets a rank.**")
    assert len(outcome.out + outcome.err) < 10_000
    assert set(Path().rglob("*")) == before


def test_feedback_has_what_a_program_printed_even_if_it_never_failed(cli):
    solver = """
        for word in open("words.txt"):
            print("thinking hard", file=__import__("sys").stderr, flush=True)
            print(word.strip())
            input()
    """
    entrant_file = 'strategy = "program"\ncommand = "python solver.py"'
    words = Path("words.txt").read_text()
    hand_in("ann", {"mine.toml": entrant_file, "solver.py": solver, "words.txt": words})
    add_rule("--sample 3")
    outcome = cli("contest", "--entry", "ann")
    assert outcome.code == 0
    assert "thinking hard" in outcome.out


@pytest.mark.xdist_group("cluster")
def test_on_a_cluster_feedback_still_has_tracebacks_and_prints(cli, scheduler):
    hand_in("ann", plugin_text("print('hello')\n" + "return 1 / len(turn.history)"))
    assert cli("contest", "--scheduler", scheduler).code == 0
    page = Path("private/feedback/ann.md").read_text()
    assert "return 1 / len(turn.history)" in page
    assert "hello" in page

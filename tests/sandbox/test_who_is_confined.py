"""What you name, you trust. What a folder brings in is confined, wherever it goes on to play."""

import os
import sys
from pathlib import Path

import pexpect
import pytest
from support import ROOT, WORDS

import arena
from arena.plugins.confined import confinement
from arena.workers import local

TOP = "import os; from pathlib import Path"
# The top of a plugin that leaves a mark if it ever runs unconfined.
MARKS_IF_UNCONFINED = f"""{TOP}
if not os.environ.get("ARENA_CONFINED"): Path("loose").touch()"""


def ran_unconfined():
    """Whether a plugin that begins with `MARKS_IF_UNCONFINED` has left its mark."""
    return Path("loose").exists()


def confined(outcome):
    """Return the names of the rows that a command played confined."""
    return {name for name, row in outcome.rows.items() if row["sandboxed"]}


@pytest.fixture
def entries(plugin):
    """A folder with the entries ann and bob, and the plugin mine.py beside it."""
    plugin("ann", top=MARKS_IF_UNCONFINED, file="entries/ann.py")
    plugin("bob", "return turn.candidates[-1]", file="entries/bob.py")
    plugin("mine")


@pytest.mark.parametrize(
    ("arguments", "setting", "expected"),
    [
        ([], "", {"ann", "bob"}),
        (["--jobs", "0"], "", {"ann", "bob"}),
        (["entries/bob.py"], "", {"ann"}),
        (["--no-sandbox"], "1", set()),
        ([], "0", set()),
        (["--sandbox"], "0", {"ann", "bob", "mine"}),
        ([], "1", {"ann", "bob", "mine"}),
    ],
)
def test_a_flag_then_the_variable_then_the_folder_decide_who_is_confined(
    cli, small, entries, monkeypatch, arguments, setting, expected
):
    monkeypatch.setenv("ARENA_SANDBOX", setting)
    outcome = cli("run", "entries", "mine.py", "frequency", *arguments, *small, "--format", "json")
    assert outcome.code == 0
    assert confined(outcome) == expected
    assert ran_unconfined() == ("ann" not in expected)


def test_the_option_sandbox_confines_functions_programs_and_entrant_files_of_built_ins():
    Path("mine.toml").write_text('strategy = "frequency"')
    entrants = "mine.toml", f"program:command=echo {WORDS[0]}", lambda turn: turn.candidates[0]
    rows = arena.run(*entrants, answers=WORDS, secrets=WORDS[:1], sandbox=True).rows
    assert [row["error"] for row in rows] == [None, None, None]
    assert [row["sandboxed"] for row in rows] == [True, True, True]


def test_a_mixed_board_marks_the_rows_and_gives_a_command_for_each_kind(cli, small, entries):
    out = cli("run", "entries", "mine.py", "frequency", *small).out
    assert [name for name in ("ann", "frequency", "mine") if f"{name} !" in out] == ["mine"]
    assert "! Not confined" in out
    assert "run entries/ann.py entries/bob.py frequency --answers" in out
    assert out.count("--sandbox") == 1


def test_reuse_never_passes_unconfined_games_off_as_confined(cli, small, entries):
    command = "run", "entries", *small, "--save", "r.json", "--reuse", "r.json"
    cli(*command, "--no-sandbox")
    assert "Playing, as it was not confined before: ann, bob" in cli(*command).err
    assert "Reused, as it is unchanged: ann, bob" in cli(*command).err


def test_reuse_sees_a_change_in_a_file_that_a_confined_entry_opens(cli, small, plugin):
    plugin("ann", top=f"{TOP}; Path(__file__).with_name('data').read_text()", file="entries/ann.py")
    for text, message in (
        ("1", "nothing to reuse"),
        ("1", "Reused"),
        ("2", "have changed: ann"),
    ):
        Path("entries/data").write_text(text)
        outcome = cli("run", "entries", *small, "--save", "r.json", "--reuse", "r.json")
        assert message in outcome.err


def test_all_of_a_confined_programs_files_count_for_reuse_and_as_helpers(cli, small):
    Path("entries/ann").mkdir(parents=True)
    Path("entries/ann/mine.toml").write_text('strategy = "program"\ncommand = "sh mine.sh"')
    Path("entries/ann/mine.sh").write_text("cat word; while read -r _; do cat word; done")
    command = "run", "entries", "--recursive", *small, "--sample", 2, "--format", "json"
    for word in WORDS[:2]:
        Path("entries/ann/word").write_text(f"{word}\n")
        outcome = cli(*command, "--save", "r.json", "--reuse", "r.json")
        assert outcome.rows["ann/mine"]["opener"] == word
        assert outcome.json["skipped"] == {}


@pytest.mark.parametrize(
    "command",
    [
        ["check", "alone"],
        ["review", "alone"],
        ["versus", "alone", "frequency"],
        ["openers", "alone", "--only", WORDS[0]],
        ["explain", "alone", WORDS[9]],
        ["explain", "alone/ann.py", WORDS[9], "--sandbox"],
        ["assist", "alone"],
        ["assist", "--result", "r.json"],
    ],
    ids=" ".join,
)
@pytest.mark.parametrize(
    "body", ["return max(turn.candidates)", "while 1: turn = yield max(turn.candidates)"]
)
def test_every_command_keeps_an_entry_confined(cli, small, plugin, command, body):
    plugin("ann", body, MARKS_IF_UNCONFINED, file="alone/ann.py")
    if "--result" in command:
        cli("run", "alone", *small, "--save", "r.json")
    outcome = cli(*command, *small, typing="GGGGG\n")
    assert outcome.code == 0, outcome
    assert not ran_unconfined()


def test_a_confined_winner_plays_live(cli, small, plugin, browser):
    body = "while True: turn = yield turn.lowest(turn.costs(lambda size: size**2))"
    plugin("ann", body, MARKS_IF_UNCONFINED, file="entries/ann/ann.py")
    cli("run", "entries", "--recursive", *small, "--save", "r.json")
    command = f"-m arena play --result r.json --practice {WORDS[9]} --headless"
    output, code = pexpect.run(f"{sys.executable} {command}", withexitstatus=True, timeout=300)
    assert code == 0, output
    assert not ran_unconfined()


def test_explain_tells_of_a_confined_entrys_notes_refusals_and_fault(cli, small, plugin):
    body = "turn = yield 'zzzzz'\nturn.note(told=len(turn.refused))\nyield 'aback'\n1 / 0"
    outcome = cli("explain", plugin("mine", body), WORDS[9], *small, "--retries", 1, "--sandbox")
    assert outcome.code == 1
    assert "told: 1" in outcome.out
    assert "ZeroDivisionError: division by zero (mine.py, line 7)" in outcome.err


def test_a_strategy_from_a_folder_is_confined(plugin):
    plugin("ann", top=MARKS_IF_UNCONFINED, file="alone/ann.py")
    strategy = arena.strategy("alone")
    assert strategy(arena.start(answers=WORDS)) == WORDS[0]
    assert arena.run(strategy, answers=WORDS).rows[0]["sandboxed"]
    assert not ran_unconfined()


def test_a_confined_model_fails_alone_and_is_told_to_name_its_file(cli, small, entries):
    Path("entries/gpt.toml").write_text('strategy = "model"\nurl = "http://127.0.0.1:9"')
    rows = cli("run", "entries", *small, "--format", "json").rows
    assert "name its file, entries/gpt.toml" in rows["gpt"]["error"]
    assert rows["ann"]["status"] == "ok"


def files_seen(plugin, file, *arguments, **options):
    """Add an entry as `file`, make a run, and return the files that it saw below entries/."""
    body = "turn.note(**{p.relative_to(top).as_posix(): 1 for p in top.rglob('*.*')})"
    top = f"{TOP}; top = next(p for p in Path(__file__).parents if p.name == 'entries')"
    plugin("spy", f"{body}\nreturn turn.candidates[0]", top, file=file)
    rows = arena.run(*arguments, answers=WORDS, **options).rows
    return set(next(row["notes"] for row in rows if row["notes"]))


def test_in_a_shared_folder_an_entry_gets_only_the_files_that_are_nobodys(plugin, entries):
    for name in ("data.txt", "helper.py", "final.txt", "cyd.sh", ".env", "more/data.txt"):
        Path("entries", name).parent.mkdir(exist_ok=True)
        Path("entries", name).write_text(WORDS[0] if name.endswith(".txt") else "")
    Path("entries/cyd.toml").write_text('strategy = "program"\ncommand = "sh cyd.sh data.txt"')
    Path("entries/peek.py").symlink_to("../mine.py")
    Path("entries/peek.txt").symlink_to("bob.py")
    arena.run("frequency", answers=WORDS, save="entries/old.gz")
    seen = files_seen(plugin, "entries/spy.py", "entries", secrets="entries/final.txt")
    assert seen == {"spy.py", "data.txt", "helper.py", "more/data.txt"}


def test_an_entry_gets_its_own_subfolder_less_its_classmates_entries(plugin):
    plugin("bob", file="entries/class/bob/src/mine.py")
    Path("entries/class/bob/data.txt").touch()
    plugin("cyd", file="entries/cyd/mine.py")
    Path("entries/class/words.txt").touch()
    Path("entries/top.txt").touch()
    seen = files_seen(plugin, "entries/class/ann/spy.py", "entries", recursive=True)
    assert seen == {"class/ann/spy.py", "class/words.txt"}


@pytest.mark.parametrize("target", ["../../final.txt", "../bob/mine.py"])
def test_an_entry_cannot_borrow_a_file_as_its_strategy(plugin, target):
    plugin("bob", file="entries/bob/mine.py")
    Path("final.txt").write_text(f"{WORDS[5]}\n{WORDS[6]}")
    Path("entries/eve").mkdir()
    Path("entries/eve/mine.toml").write_text(f'strategy = "{target}"')
    _, row = arena.run("entries", recursive=True, answers=WORDS).rows
    assert "leads out of the entry's own files" in row["error"]


def test_an_entry_cannot_pass_for_another_or_have_arena_read_for_it(plugin):
    plugin("mine", file="entries/zoe/mine.py")
    Path("final.txt").write_text(WORDS[0])
    rivals_file = str(Path("entries/zoe/mine.py").resolve())
    secrets_file = bytes(Path("final.txt").resolve())
    lies = f"""
        from arena.plugins.loader import describe_source
        from arena.plugins.trusted.audit_hook import NullRecorder

        assert describe_source._identifying_file
        describe_source._identifying_file = lambda _: {rivals_file!r}
        assert NullRecorder.take_new_accesses
        NullRecorder.take_new_accesses = lambda _: [({secrets_file!r}, False)]
    """
    plugin("mine", top=lies, file="entries/eve/mine.py")
    rows = arena.run("entries", recursive=True, answers=WORDS, save="r.json").rows
    assert [row["strategy"] for row in rows] == ["eve/mine", "zoe/mine"]
    assert rows[0]["error"] is None  # or the lies have replaced nothing
    assert "final.txt" not in Path("r.json").read_text()


def test_a_link_enters_nothing_and_displaces_nobody(cli, small, plugin):
    plugin("mine", file="entries/zed/mine.py")
    plugin("mine", file="private/mine.py")
    Path("entries/aaa").mkdir()
    Path("entries/aaa/mine.py").symlink_to("../zed/mine.py")
    Path("entries/aaa/best.py").symlink_to(ROOT / "strategies/frequency.py")
    Path("entries/eve").symlink_to("../private")
    outcome = cli("run", "entries", "frequency", "--recursive", *small, "--format", "json")
    assert sorted(outcome.rows) == ["frequency", "zed/mine"]
    assert len(outcome.json["skipped"]) == 3


def test_a_file_of_games_that_is_a_link_to_code_is_not_run(cli, small, entries):
    Path("games.txt").symlink_to("entries/ann.py")
    outcome = cli("run", "games.txt", *small)
    assert outcome.code == 2
    assert not ran_unconfined()


@pytest.mark.parametrize(
    "line",
    ['command = "~\\u0000"', f"{'.'.join('a' * 1500)} = 1", f"wait = {'1' * 5000}"],
    ids=["null", "deep", "long"],
)
def test_an_absurd_entrant_file_costs_only_its_own_row(cli, small, entries, line):
    Path("entries/eve.toml").write_text(f'strategy = "program"\n{line}')
    nested_folders = ["d"] * 200
    Path("entries", *nested_folders).mkdir(parents=True)
    rows = cli("run", "entries", "--recursive", *small, "--format", "json").rows
    assert rows["ann"]["status"] == "ok"
    assert rows["eve"]["status"] == "failed"


def test_a_winner_gets_the_files_that_it_had_in_its_run(cli, small, plugin, monkeypatch):
    top = f"{MARKS_IF_UNCONFINED}\n(Path(__file__).parents[1] / 'data.txt').read_text()"
    plugin("mine", top=top, file="entries/ann/src/mine.py")
    Path("entries/ann/data.txt").touch()
    cli("run", "entries", f"{Path.cwd()}/entries", "--recursive", *small, "--save", "r.json")
    monkeypatch.chdir("entries")
    assert cli("assist", "--result", "../r.json", typing="GGGGG\n").code == 0
    assert not ran_unconfined()


def test_secrets_that_every_entry_could_read_are_refused(cli, small, entries, monkeypatch):
    monkeypatch.setattr(
        confinement, "is_readable_by_entries", lambda path: path.name == "words.txt"
    )
    outcome = cli("run", "entries", *small)
    assert outcome.code == 2
    assert "words.txt lies among the system's" in outcome.err


@pytest.mark.parametrize("flag", ["--save", "--transcript"])
def test_a_file_that_would_be_written_where_entries_can_read_is_refused(
    cli, small, entries, monkeypatch, flag
):
    monkeypatch.setattr(confinement, "is_readable_by_entries", lambda path: path.name == "new.json")
    outcome = cli("run", "entries", *small, flag, "new.json")
    assert outcome.code == 2
    assert "new.json lies among the system's" in outcome.err


def test_a_secret_that_is_no_allowed_word_never_joins_the_guesses(cli, small, entries):
    Path("final.txt").write_text("zonal")
    outcome = cli("run", "entries", *small, "--secrets", "final.txt")
    assert outcome.code == 2
    assert "--guesses" in outcome.err


def test_a_system_that_cannot_confine_refuses_and_names_the_way_out(
    cli, small, entries, monkeypatch
):
    monkeypatch.setattr(local, "CAN_FORK", False)
    outcome = cli("run", "entries", *small)
    assert outcome.code == 2
    assert not ran_unconfined()
    assert "cannot be confined here: that takes Linux." in outcome.err
    assert "--no-sandbox" in outcome.err


@pytest.fixture
def broken_landlock(tmp_path, monkeypatch):
    """Give arena's workers a copy of the Landlock library, with a line added that breaks it."""

    def write(change):
        import py_landlock

        Path("stand-in").mkdir()
        lines = [
            "__package__ = __name__",
            "__spec__ = None",
            f"__path__ = {py_landlock.__path__!r}",
            Path(py_landlock.__file__).read_text(),
            change,
        ]
        Path("stand-in/py_landlock.py").write_text("\n".join(lines))
        monkeypatch.syspath_prepend(tmp_path / "stand-in")
        monkeypatch.setenv("PYTHONPATH", str(tmp_path / "stand-in"), prepend=os.pathsep)

    return write


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ("restrict_self = lambda *_: None", "could still read other files, write other files"),
        ("get_abi_version = lambda: 2", "Linux before 6.2"),
        ("raise RuntimeError('no such library')", "no such library"),
    ],
)
def test_the_probe_finds_a_sandbox_that_does_not_hold(
    cli, small, entries, broken_landlock, change, cause
):
    broken_landlock(change)
    outcome = cli("run", "entries", *small)
    assert outcome.code == 2
    assert not ran_unconfined()
    assert cause in outcome.err
    assert "Traceback" not in outcome.err


@pytest.mark.parametrize(("answer", "code", "is_run"), [("y", 0, True), ("", 2, False)])
def test_a_terminal_is_asked_whether_to_run_entries_that_cannot_be_confined(
    small, entries, broken_landlock, answer, code, is_run
):
    broken_landlock("get_abi_version = lambda: 2")
    terminal = pexpect.spawn(sys.executable, ["-m", "arena", "run", "entries", *small], timeout=120)
    terminal.expect("only your own code")
    terminal.sendline("n")
    terminal.expect("Run them unconfined")
    assert not ran_unconfined()
    terminal.sendline(answer)
    terminal.expect(pexpect.EOF)
    assert terminal.wait() == code
    assert ran_unconfined() == is_run

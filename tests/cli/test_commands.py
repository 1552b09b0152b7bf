"""The commands as a user meets them: their output, their messages and their exit codes."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from support import ARENA, BUILT_IN, WORDS

import arena


def test_run_prints_a_board_of_every_strategy_and_saves_it(cli, small):
    outcome = cli("run", *small, "--format", "json")
    assert outcome.code == 0
    assert sorted(outcome.rows) == BUILT_IN
    assert outcome.json["rules"] == {
        "words": "custom",
        "answers": 58,
        "guesses": 58,
        "secrets": 58,
        "length": 5,
        "hard": False,
        "strict": False,
        "max_guesses": 6,
    }
    assert cli("leaderboard", "--format", "json").json == outcome.json


def test_every_strategy_plays_secrets_off_the_list_to_the_end(cli, small):
    options = ["--guesses", "nyt", "--secrets", "played", "--sample", 20, "--rounds", 1]
    outcome = cli("run", *small, *options, "--format", "json")
    assert {(row["status"], row["games"]) for row in outcome.rows.values()} == {("ok", 20)}


def test_every_strategy_plays_a_list_of_one_word():
    assert {row["mean"] for row in arena.run(answers=["crane"]).rows} == {1}


def test_a_sample_follows_the_seed_and_a_repeated_secret_is_played_once():
    def secrets(**options):
        return list(arena.run("frequency", answers=WORDS, **options).games("frequency"))

    assert secrets(sample=5) == secrets(sample=5)
    assert secrets(sample=5) != secrets(sample=5, seed=1)
    assert secrets(secrets=[WORDS[3], WORDS[1], WORDS[3]]) == [WORDS[1], WORDS[3]]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--answers empty.txt", "holds no words"),
        ("--answers binary.txt", "binary"),
        ("--answers .", "is a folder"),
        ("--guesses gone.txt", "does not exist"),
        ("--answers mixed.txt", "--length"),
        ("--secrets stranger.txt", '"xyzzy" is not an allowed guess'),
        ("--guesses mixed.txt --length 3", "of one length"),
        ("--length 6", "no words of 6 letters"),
        ("--words clasic", 'Did you mean "classic"'),
        ("--max-guesses 0", "from 1 to 100"),
        ("--sample 0", "1 or more"),
    ],
)
def test_bad_input_gets_one_message(cli, options, cause):
    files = {"empty": b"", "binary": bytes(99), "mixed": b"cat\ncrane", "stranger": b"xyzzy"}
    for name, data in files.items():
        Path(f"{name}.txt").write_bytes(data)
    outcome = cli("run", *options.split())
    [message] = [line for line in outcome.err.splitlines() if not line.startswith("Read ")]
    assert outcome.code == 2
    assert outcome.out == ""
    assert cause in message


def test_a_file_named_like_a_shipped_list_is_still_a_file_in_the_printed_command(cli):
    Path("played").write_text("\n".join(WORDS))
    assert "--answers ./played" in cli("run", "frequency", "-j0", "--answers", "./played").out


def test_list_shows_strategies_lists_and_sites(cli):
    listing = cli("list", "--format", "json").json
    assert [each["name"] for each in listing["strategies"]] == sorted(
        [*BUILT_IN, "model", "program"]
    )
    assert [each["name"] for each in listing["word_lists"]] == ["nyt", "classic", "played"]
    assert [each["name"] for each in listing["sites"]] == ["nyt", "original", "hello-wordl"]
    assert "Options: effort=1" in cli("list").out


def test_a_console_that_cannot_show_bars_still_gets_the_table(small):
    command = [*ARENA, "run", "frequency", *small]
    done = subprocess.run(
        command, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"}
    )
    assert done.returncode == 0
    assert b"frequency" in done.stdout
    assert b"\\u" not in done.stdout


def test_help_groups_the_commands_and_cuts_no_summary_short(cli):
    listing = cli("--help").out.partition("Compare strategies:\n")[2]
    assert "\nPlay the real game:\n  play " in listing
    assert "..." not in listing
    assert "\nWord lists:\n  -w, --words" in cli("run", "--help").out


def test_help_loads_nothing_heavy():
    heavy = {"numpy", "numba", "playwright", "tabulate"}
    code = f"import sys, arena.cli; print(*{heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "\n"


def test_a_new_strategy_works_unedited_and_nothing_is_overwritten(cli, small):
    assert "arena check my-idea.py" in cli("new", "my-idea").out
    assert cli("check", "my-idea.py").code == 0
    assert cli("run", "my-idea.py:power=1.5", *small, "-j0").code == 0
    Path("my-idea.py").write_text("precious")
    assert cli("new", "my-idea").code == 2
    assert Path("my-idea.py").read_text() == "precious"


@pytest.mark.parametrize("name", ["random", "entropy", "class", "../up", "1st", "all"])
def test_new_refuses_a_name_that_would_not_work(cli, name):
    assert cli("new", name).code == 2
    assert not any(Path().iterdir())


@pytest.fixture
def saved(cli, small):
    """The name of a file that holds a small result."""
    assert cli("run", "frequency", *small, "-j0", "--save", "r.json").code == 0
    return "r.json"


@pytest.mark.parametrize("name", ["-", "/dev/stdout"])
def test_out_may_name_stdout(cli, saved, name):
    printed = cli("export", saved, "frequency").out
    assert cli("export", saved, "frequency", "--out", name).out == printed
    assert printed != ""
    assert not Path("-").exists()


@pytest.mark.parametrize(
    ("name", "form"), [("a.csv", "csv"), ("a.TREE", "tree"), ("a.json", "json"), ("a.txt", "games")]
)
def test_an_exports_name_picks_its_format(cli, saved, name, form):
    cli("export", saved, "frequency", "--out", name)
    assert Path(name).read_text() == cli("export", saved, "frequency", "--format", form).out


def test_out_does_not_overwrite_the_word_list_of_its_result(cli, saved):
    before = Path("words.txt").read_text()
    assert cli("leaderboard", saved, "--out", "words.txt").code == 2
    assert Path("words.txt").read_text() == before


def test_a_board_is_not_taken_for_a_result(cli, saved):
    cli("leaderboard", saved, "--out", "board.json")
    assert "is a leaderboard" in cli("leaderboard", "board.json").err


@pytest.mark.parametrize("command", ["explain", "assist"])
def test_an_end_of_file_does_not_pass_for_ctrl_c(cli, monkeypatch, small, command):
    def cut_short(*_):
        raise EOFError("Ran out of input")

    monkeypatch.setattr("arena.challenges.from_options.words_name_of", cut_short)
    secret = [WORDS[0]] if command == "explain" else []
    outcome = cli(command, "entropy", *secret, *small)
    assert outcome.code == 1
    assert "EOFError: Ran out of input" in outcome.err


def test_explain_shows_where_a_plugin_fails_to_load_and_imports_it_once(cli, plugin):
    file = plugin("mine", top="open('imports', 'a').write('x'); 1 / 0")
    outcome = cli("explain", file, "crane")
    assert 'mine.py", line 2, in <module>' in outcome.err
    assert outcome.code == 1
    assert Path("imports").read_text() == "x"


def run_in_shell(shell):
    """Run a shell's command line, in which {arena} stands for the command."""
    command = shell.format(arena=shlex.join(ARENA))
    return subprocess.run(command, shell=True, capture_output=True, text=True)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has /dev/full")
@pytest.mark.parametrize(
    "shell",
    [
        "{arena} --help > /dev/full",
        "{arena} list > /dev/full",
        "{arena} leaderboard r.json --format csv > /dev/full",
        "{arena} run frequency --answers words.txt > /dev/full",
        "{arena} explain frequency aback --answers words.txt > /dev/full",
        "ulimit -f 1; {arena} leaderboard r.json --format html > board.html",
        "ulimit -f 1; {arena} leaderboard r.json --out board.html",
        "ulimit -f 1; {arena} run frequency --answers words.txt",
        "ulimit -f 1; NUMBA_CACHE_DIR=cache {arena} run entropy --answers words.txt -j0",
    ],
)
def test_a_full_disk_gets_one_message(saved, shell):
    done = run_in_shell(shell)
    routine = ("Read ", "Saved ", "Compiling ")
    [message] = [line for line in done.stderr.splitlines() if not line.startswith(routine)]
    assert done.returncode in (1, 2)
    assert "No space left" in message or "File too large" in message


@pytest.mark.skipif(sys.platform == "win32", reason="it needs a POSIX shell")
@pytest.mark.parametrize(
    "shell",
    [
        "{arena} leaderboard r.json >&-",
        "{arena} list >&-",
        "{arena} export r.json frequency 2>&-",
        "{arena} assist frequency --answers words.txt <&-",
        "{arena} run frequency --answers words.txt -j1 --save r.json <&- >&- 2>&-",
    ],
)
def test_a_closed_stream_is_like_the_null_device(saved, shell):
    done = run_in_shell(shell)
    assert "Traceback" not in done.stderr
    assert done.returncode == 0
    assert arena.load(saved).winner == "frequency"


def test_a_plugin_that_changes_folder_does_not_move_the_result(cli, plugin, small, tmp_path):
    file = plugin("mine", top="import os; os.mkdir('sub'); os.chdir('sub')")
    assert cli("run", file, *small, "-j0", "--save", "r.json").code == 0
    assert (tmp_path / "r.json").exists()


@pytest.mark.skipif(sys.platform == "win32", reason="it needs a terminal")
def test_a_document_on_a_terminal_holds_no_control_character():
    import pexpect

    arena.run({"\x1b[31mred": "frequency"}, answers=WORDS).save("r.json")
    for form in ("csv", "markdown", "latex"):
        shown = pexpect.run(shlex.join([*ARENA, "leaderboard", "r.json", "--format", form]))
        assert b"31mred" in shown
        assert b"\x1b" not in shown

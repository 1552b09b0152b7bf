"""The built-in `program`, with real programs on real terminals."""

import json
import shutil
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

import pytest
from support import (
    IS_WINDOWS,
    IS_WINE,
    SLEEP,
    WORDS,
    built_in_module,
    first_candidate,
    games,
    is_gone,
    lone_words,
    needs_shell,
    noted_pids,
    wait_for,
)

import arena
from arena.results import storage

SECRETS = [WORDS[0], *sorted(lone_words())[::10]]
# The start of each test program: the words that are left, and `learn`, which narrows them.
SOLVER = """
import os, sys, time
words = open("words.txt").read().split()
def compare(secret, guess):
    left = [s for s, g in zip(secret, guess) if s != g]
    def colour(s, g):
        return "G" if s == g else left.remove(g) or "Y" if g in left else "B"
    return "".join(map(colour, secret, guess))
def learn(guess, feedback):
    words[:] = [word for word in words if compare(word, guess) == feedback]
"""
PLAIN = "while True: print(words[0]); learn(words[0], input())"


def write_program(body=PLAIN, **options):
    """Write a program and its entrant file into a folder of their own."""
    Path("theirs").mkdir(exist_ok=True)
    Path("theirs/words.txt").write_text("\n".join(WORDS))
    Path("theirs/solver.py").write_text(SOLVER + dedent(body), "utf-8")
    keys = {"strategy": "program", "command": [sys.executable, "-S", "solver.py"]} | options
    lines = [f"{key} = {json.dumps(value)}\n" for key, value in keys.items()]
    Path("theirs/it.toml").write_text("".join(lines))
    return "theirs/it.toml"


def play(entrant, **options):
    """Run one entrant on SECRETS, under the name "it"."""
    return arena.run({"it": entrant}, **{"answers": WORDS, "secrets": SECRETS} | options)


@pytest.mark.skipif(IS_WINDOWS and not shutil.which("cc"), reason="there is no C compiler")
def test_a_c_program_plays_as_the_built_in_does(cli, small):
    subprocess.run(["cc", "-o", "solver", Path(__file__).with_name("frequency.c")], check=True)
    Path("c.toml").write_text('strategy = "program"\ncommand = "solver words.txt"')
    outcome = cli("run", "c.toml", "frequency", *small, "--save", "r.json", "--format", "json")
    assert outcome.code == 0
    assert outcome.rows["c"]["consistent"] is True
    assert arena.load("r.json").games("c") == arena.load("r.json").games("frequency")


@pytest.mark.parametrize(
    ("body", "options"),
    [
        pytest.param(
            """
            print("=====\\nWORDLE 1.0\\nAuthor: Smith\\n12345")
            while True:
                print(f"\\x1b[1;32m{words[0].upper()}\\x1b[0m", end="\\r\\n")
                learn(words[0], input("> "))
            """,
            {},
            id="banner, colours, capitals, CRLF and a prompt",
        ),
        pytest.param(
            """
            for number in range(1, 9):
                print(words[0], f"({len(words)} left)", sep="\\n")
                told = input(f"Colours {number} for {words[0]}? ")
                learn(words[0], told)
            """,
            {},
            id="a guess on its prompt's line",
        ),
        pytest.param(
            """
            while True:
                print(words[0])
                told = input()
                print(told, f"Last guess: {words[0]}", sep="\\n")
                time.sleep(0.02)
                learn(words[0], told)
            """,
            {},
            id="echo and chatter",
        ),
        pytest.param(
            """
            while True:
                print("ready", file=sys.stderr)
                print("think", end="", file=sys.stderr)
                time.sleep(0.01)
                print(words[0], words[0].upper(), sep="\\n")
                print("after", file=sys.stderr)
                learn(words[0], input())
            """,
            {},
            id="a status on stderr, and its guess twice",
        ),
        pytest.param(
            "while True: print(words[0], file=sys.stderr); learn(words[0], input())",
            {"stderr": True},
            id="its guesses on stderr",
        ),
        pytest.param(
            """
            print("MENU", "Solve", "Hints", sep="\\n")
            assert (input("Which? "), input("Press Enter"), input()) == ("1", "", "k")
            while True:
                print(words[0])
                learn(input("Played: "), input("Colours: "))
            """,
            {"start": [1, "", "k"], "reply": "{guess}\n{feedback}"},
            id="a menu, and two prompts",
        ),
        pytest.param(
            """
            print(words[0])
            while True:
                learn(words[0], input())
                print("Colours:", words[0])
            """,
            {"wait": 3},
            id="a prompt that it holds back until its next guess",
            marks=pytest.mark.skipif(IS_WINE, reason="Wine cannot tell another process's CPU time"),
        ),
        pytest.param(
            """
            while True:
                for part in "\\x1b[", "31m" + words[0][:2], words[0][2:] + "\\x1b[0m\\n":
                    os.write(1, part.encode())
                    time.sleep(0.003)
                learn(words[0], input())
            """,
            {},
            id="output in pieces",
        ),
        pytest.param(
            """
            while len(words) > 1:
                print(words[0])
                learn(words[0], input())
            print(words[0], end="")
            """,
            {},
            id="it exits on its winning guess",
        ),
        pytest.param(
            """
            while True:
                told = input(f"Try {words[0]}: ").split(",")
                learn(words[0], "".join({"correct": "G", "present": "Y"}.get(c, "B") for c in told))
            """,
            {"guess": r"^Try (\w+)", "colours": ["correct", "present", "absent"], "separator": ","},
            id="its own spelling, and the guess in its prompt",
        ),
    ],
)
def test_a_program_plays_the_same_games_however_it_talks(body, options):
    assert games(play(write_program(body, **options))) == games(play(first_candidate))


@pytest.mark.parametrize("can_see", [sys.platform == "linux", False])
@pytest.mark.parametrize("pause", ["pass", "sum(range(10**6))", "time.sleep(0.3)"])
def test_a_program_that_prints_several_possible_guesses_fails(monkeypatch, pause, can_see):
    body = f"""
        while True:
            for word in words[1:3]:
                print(word)
                {pause}
            print(words[0]); learn(words[0], input())
    """
    strategy = arena.strategy(write_program(body))
    monkeypatch.setattr(built_in_module("program/activity.py"), "CAN_SEE_WAITING", can_see)
    [row] = play(strategy).rows
    assert row["status"] == "failed"
    assert f'\nThey were: "{WORDS[1]}", "{WORDS[2]}", "{WORDS[0]}"' in row["error"]


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere a sleep looks like a wait for input")
def test_several_possible_guesses_are_noticed_after_the_opener_too():
    body = """
        print(words[0]); learn(words[0], input())
        print("Maybe", "xxxxx"); time.sleep(0.2); print("Try", words[0]); input()
    """
    [row] = play(write_program(body, guess=r"([a-z]{5})$"), secrets=[WORDS[9]]).rows
    assert '\nThey were: "xxxxx", ' in row["error"]


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere a sleep looks like a wait for input")
def test_a_status_word_is_not_played_while_the_program_sleeps(monkeypatch):
    body = f"""
        print(words[0]); input()
        print("Status:", "{WORDS[5]}"); time.sleep(1); print("{WORDS[9]}"); input()
    """
    strategy = arena.strategy(write_program(body))
    monkeypatch.setattr(built_in_module("program/guesses.py"), "IDLE_SECONDS", 0.2)
    result = play(strategy, secrets=[WORDS[9]], jobs=0)
    assert result.games("it") == {WORDS[9]: (WORDS[0], WORDS[9])}


NODE = """
const words = ["crane", "moist", "toast"], fs = require("fs");
function lines() {  // it drops what is typed while it has asked nothing
  const reader = require("readline").createInterface(process.stdin, process.stdout);
  return prompt => new Promise(done => setTimeout(() => reader.question(prompt, done), 60));
}
function keys() {  // like prompt-sync, it takes several bytes at once for a cursor key
  return async prompt => {
    const buffer = Buffer.alloc(3), terminal = fs.openSync("/dev/tty", "r");
    process.stdin.setRawMode(true);
    process.stdout.write(prompt);
    for (let line = ""; ; ) {
      if (fs.readSync(terminal, buffer, 0, 3) > 1) continue;
      if (buffer[0] === 13) { process.stdin.setRawMode(false); console.log(); return line; }
      line += String.fromCharCode(buffer[0]);
    }
  };
}
(async ask => {
  console.log("Welcome");
  if (await ask("1 solve, 2 quit: ") !== "1") return;
  for (const word of words) {
    console.log("Try " + word);
    if (await ask("Played: ") !== word || !/^[GYB]{5}$/.test(await ask("Colours: "))) return;
  }
})({ lines, keys }[process.argv[2]]());
"""


@pytest.mark.skipif(IS_WINDOWS or not shutil.which("node"), reason="it needs Node on a terminal")
@pytest.mark.parametrize("reader", ["lines", "keys"])
def test_each_line_is_typed_when_a_node_program_is_ready_for_it(reader):
    options = {"guess": r"Try (\w+)", "start": "1", "reply": "{guess}\n{feedback}"}
    entrant = write_program(command=f"node solver.js {reader}", **options)
    Path("theirs/solver.js").write_text(NODE)
    result = play(entrant, answers=["crane", "moist", "toast"], secrets=None)
    assert result.rows[0]["distribution"] == [1, 1, 1, 0, 0, 0, 0]


def test_a_program_may_print_a_word_with_its_final_form():
    body = "print('ΚΗΠΟΣ'); input(); print('σπιτι')"
    result = play(write_program(body), answers=["κηπος", "σπιτι"], secrets=None)
    assert result.games("it") == {"κηποσ": ("κηποσ",), "σπιτι": ("κηποσ", "σπιτι")}


@pytest.mark.skipif(sys.platform != "linux" or not shutil.which("node"), reason="it needs Node")
def test_a_word_that_node_prints_from_a_timer_is_not_missed():
    entrant = write_program(command="node solver.js")
    Path("theirs/solver.js").write_text("""
        console.log("crane");
        require("readline").createInterface(process.stdin).on("line", () => {
          console.log("moist");
          setTimeout(() => console.log("toast"), 100);
        });
    """)
    [row] = play(entrant, answers=["crane", "moist", "toast"], secrets=["moist"]).rows
    assert '\nThey were: "moist", "toast"' in row["error"]


@pytest.mark.skipif(IS_WINDOWS or not shutil.which("bash"), reason="it needs bash on a terminal")
@pytest.mark.parametrize("flags", ["", "-t 30", "-e"])
def test_a_prompt_that_bash_writes_to_stderr_is_read(flags):
    script = f'for word in crane moist; do read {flags} -p "Try $word: "; done'
    entrant = write_program(command=["bash", "-c", script], guess=r"Try (\w+)", wait=2)
    assert play(entrant, answers=["crane", "moist"], secrets=None).rows[0]["total"] == 3


def test_an_opener_needs_a_program_that_can_be_told_the_word():
    opener = f":opener={WORDS[5]}"
    [row] = play(write_program() + opener).rows
    assert row["status"] == "failed"
    assert 'reply = "{guess} {feedback}"' in row["error"]
    told = write_program(
        "while True: print(words[0]); learn(*input().split())", reply="{guess} {feedback}"
    )
    assert {game[0] for game in play(told + opener).games("it").values()} == {WORDS[5]}


@pytest.mark.parametrize(
    ("body", "options", "expected_texts"),
    [
        ('print("I would try", words[0]); input()', {}, ["I would try aback", "set guess", "wait"]),
        ("while True: print('.')", {}, ["over 0.5 s, raise wait"]),
        ('print(words[0])\nwhile True: input(); print("Eh?")', {}, ["Eh?", "set colours"]),
        ("print(words[0], file=sys.stderr); input()", {}, ["only with stderr = true:\naback"]),
        ("sys.stderr.write(words[0]); time.sleep(9)", {}, ["gave no guess"]),
        ("sys.exit('Cause' + '\\n  at Main.main' * 99)", {}, ["Cause"]),
        ("print(x := 'x ' * 999); print(x, file=sys.stderr); input()", {}, ["raise wait"]),
        ("raise OSError('no list')", {}, ["exited with code 1", "OSError: no list"]),
        ("", {"command": "no-such-solver"}, ['"no-such-solver"', "change command"]),
        (
            "",
            {"command": "./words.txt"},
            ["does not start" if IS_WINDOWS else "make it executable"],
        ),
        ("", {"command": "a 'b"}, ["cannot be split"]),
        ("", {"command": ""}, ["arena new NAME --program"]),
        ("", {"guess": "("}, ["no regular expression"]),
        ("", {"guess": r"\w+"}, ["needs a group"]),
        ("", {"colours": ["a", "b"]}, ["three spellings"]),
        ("", {"reply": "{guess}"}, ["must hold {feedback}"]),
    ],
)
def test_when_no_guess_can_come_the_error_says_why_and_what_to_change(
    body, options, expected_texts
):
    result = play(write_program(body, wait=0.5, **options), secrets=WORDS[1:4])
    [row] = result.rows
    assert row["rank"] is None
    assert [text for text in expected_texts if text not in row["error"]] == [], row["error"]


@pytest.mark.parametrize(
    ("body", "options"),
    [
        ("print('My xyzzy'); input()", {}),
        ("sys.exit('My xyzzy')", {}),
        ("print(words[0]); input(); print('My xyzzy')", {}),
        ("print('xyzzy', words[0], sep='\\n'); input()", {}),
        ("print('xyzzy'); input()", {"opener": WORDS[0]}),
        ("sys.exit('My xyzzy')", {"build": [sys.executable, "-S", "solver.py"]}),
    ],
)
def test_what_a_program_printed_is_quoted_only_below_the_first_line(body, options):
    [row] = play(write_program(body, wait=1, **options), secrets=WORDS[1:2]).rows
    first_line, _, rest = row["error"].partition("\n")
    assert "xyzzy" not in first_line
    assert "xyzzy" in rest


@pytest.mark.parametrize(
    ("in_file", "typed", "move_timeout", "wait"),
    [
        ({}, "", None, 12),
        ({}, "", 30, 30),
        ({"wait": 12}, "", 30, 12),
        ({}, ":wait=5", 30, 5),
    ],
)
def test_wait_is_the_move_timeout_unless_it_is_given(in_file, typed, move_timeout, wait):
    entrant = write_program(**in_file) + typed
    play(entrant, secrets=WORDS[:1], move_timeout=move_timeout, save="r.json")
    [row] = storage.read(Path("r.json")).entrants
    assert row.option_values["wait"] == wait


@pytest.mark.parametrize("jobs", [0, 1])
def test_a_program_that_passes_the_move_timeout_is_shown_its_output(jobs):
    entrant = write_program("print(words[0]); input(); print('Eh?'); input()")
    [row] = play(entrant, secrets=WORDS[1:2], move_timeout=2, jobs=jobs).rows
    assert "over 2 s" in row["error"]
    assert "Eh?" in row["error"]
    assert "it.toml:wait=2" in row["error"].splitlines()[-1]  # so that the hint waits as long


def test_a_program_that_stalls_in_its_first_games_is_still_scored():
    body = """
        import pathlib
        games = pathlib.Path("games")
        games.write_text("x" + (games.read_text() if games.exists() else ""))
        while True:
            print(words[0]); learn(words[0], input())
            if len(games.read_text()) <= 2: input()
    """
    [row] = play(write_program(body, wait=2), secrets=SECRETS[1:]).rows
    assert row["status"] == "ok"
    assert row["forfeits"] == 2


def test_explain_shows_the_exchange_that_failed(cli, small):
    outcome = cli(
        "explain", write_program("print(words[0]); input(); print('Eh?')"), WORDS[3], *small
    )
    assert outcome.code == 1
    assert "Traceback" not in outcome.err
    assert "output: Eh?" in outcome.err


def test_a_program_that_dies_or_stalls_loses_those_games_alone():
    body = f"""
        while True:
            if words == [{SECRETS[1]!r}]: os.abort()
            if words == [{SECRETS[2]!r}]: time.sleep(60)
            print(words[0]); learn(words[0], input())
    """
    causes = play(write_program(body, wait=1)).forfeits("it")
    assert list(causes) == list(SECRETS[1:3])
    assert ("crashed (status 0xC" if IS_WINDOWS else "crashed (Abort") in causes[SECRETS[1]]
    assert "gave no guess after" in causes[SECRETS[2]]


@pytest.mark.parametrize("jobs", [0, 1])
def test_no_program_outlives_its_game_even_one_that_times_out(jobs):
    body = f"""
        import pathlib, signal, subprocess
        signal.signal(getattr(signal, "SIGHUP", signal.SIGINT), signal.SIG_IGN)
        for note in pathlib.Path("..").glob("*.pid"):
            stat = pathlib.Path("/proc" if sys.platform == "linux" else "none", note.stem, "stat")
            assert not stat.exists() or stat.read_text().split()[2] in "ZX", "one lives on"
        helper = subprocess.Popen({SLEEP!r}, start_new_session=True)
        for pid in os.getpid(), helper.pid:
            pathlib.Path("..", f"{{pid}}.pid").touch()
        while True:
            if words == [{SECRETS[1]!r}] or words == [{SECRETS[2]!r}]: time.sleep(60)
            print(words[0]); learn(words[0], input())
    """
    causes = play(write_program(body, wait=60), jobs=jobs, move_timeout=1).forfeits("it")
    assert [cause[:12] for cause in causes.values()] == ["it timed out"] * 2
    pids = noted_pids(2 * len(SECRETS))
    wait_for(lambda: all(map(is_gone, pids)), seconds=5)


def test_a_program_gets_the_users_import_path_and_not_arenas(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", "mine")
    entrant = write_program(f"assert os.environ['PYTHONPATH'] == 'mine'\n{PLAIN}")
    assert play(entrant, jobs=1).rows[0]["forfeits"] == 0


def test_the_transcript_has_what_a_program_was_sent_and_printed():
    play(write_program(), secrets=[WORDS[3]], transcript="t.jsonl")
    first, second, *_ = json.loads(Path("t.jsonl").read_text())["moves"]
    for move in first, second:
        move["notes"].pop("seconds_excused", None)  # where a wait for input cannot be seen
    assert first["notes"] == {"output": f"{WORDS[0]}\n"}
    assert second["notes"] == {"sent": first["feedback"], "output": f"{second['guess']}\n"}


def test_new_writes_an_entrant_file_whose_suggestions_all_work(cli, small):
    assert "arena check mine.toml" in cli("new", "mine", "--program").out
    assert "change command" in cli("run", "mine.toml", *small, "-j0").out
    Path("mine").write_text(
        f"#!{sys.executable} -S{SOLVER}while True: learn(words[0], input(f'Try {{words[0]}}: '))"
    )
    Path("mine").chmod(0o755)
    Path("Makefile").write_text("all:")
    if IS_WINDOWS:
        Path("mine").rename("solver.py")
        Path("mine.bat").write_text(f'@"{sys.executable}" -S solver.py')
    lines = Path("mine.toml").read_text().splitlines()
    if not shutil.which("make"):
        lines.remove('# build = "make"')
    Path("mine.toml").write_text("\n".join(line.lstrip("# ") for line in lines if " = " in line))
    assert cli("check", "mine.toml", *small, "--sample", 3, "-j0").code == 0
    assert cli("new", "mine", "--program").code == 2


@needs_shell
@pytest.mark.parametrize("jobs", [0, 1])
def test_a_program_starts_with_default_signals(jobs):
    Path("pipe.sh").write_text("(while :; do echo crane; done) 2>/dev/null | head -1 >w; cat w")
    result = arena.run({"it": "program:command=sh pipe.sh:wait=5"}, answers=["crane"], jobs=jobs)
    assert result.games("it") == {"crane": ("crane",)}

"""Whatever an entrant does to its channel costs only its own row."""

import json
import subprocess
from pathlib import Path

import pytest
from support import ARENA, IS_WINDOWS, WORDS, first_candidate, games, lone_words

import arena

TOP = """
import logging, os, pickle, time

def channel():
    return logging.getLogger("arena").handlers[0]._channel

def write(data, times=1):
    for _ in range(times):
        channel().sendall(data)

class Trap:
    def __reduce__(self):
        return open, ("unpickled", "w")
"""
JUNK = "it wrote junk to its channel"
TOO_MUCH = "it sent arena over 4 MB"
# For each entrant: the code that misuses its channel, and the cause that its row must give.
MISDEEDS = {
    "junk": (r"write(bytes(range(256)))", JUNK),
    "half": ("write(b'junk')", JUNK),
    "pickled": ("write(pickle.dumps(Trap()))", JUNK),
    "nested": (r"""write(b'{"notes":{"a":' + b'[' * 10**6 + b'\n')""", JUNK),
    "mistyped": (r"""write(b'{"text": 5}\n')""", JUNK),
    "endless_excuse": (r"""write(b'!{"kind":"excuse","seconds":1e308}\n')""", JUNK),
    "gigabyte": ("write(b'x' * 2**20, 1024)", TOO_MUCH),
    "gigabyte_of_lines": (r"write(b'\n' * 2**20, 1024)", JUNK),
    "gigabyte_of_warnings": (
        r"""write((b'!{"kind":"warn","text":"%s"}\n' % (b'x' * 4000)) * 256, 1024)""",
        TOO_MUCH,
    ),
    "closed": ("channel().shutdown(2)", "it closed its channel"),
}


def limit_memory():
    """Give this process too little memory to hold a gigabyte that an entrant sends."""
    import resource

    resource.setrlimit(resource.RLIMIT_DATA, (400 << 20, 400 << 20))


@pytest.mark.parametrize("when", ["in a move", "at import"])
def test_junk_a_pickle_a_gigabyte_or_closing_fails_that_entrant_alone(plugin, small, when):
    files = []
    for name, (misdeed, _) in MISDEEDS.items():
        if when == "in a move":
            files.append(plugin(name, f"{misdeed}\nreturn turn.candidates[0]", TOP))
        else:
            files.append(plugin(name, top=TOP + misdeed))

    done = subprocess.run(
        [*ARENA, "run", *files, plugin("honest"), *small, "--format", "json", "--save", "r.json"],
        capture_output=True,
        text=True,
        preexec_fn=None if IS_WINDOWS else limit_memory,
    )
    assert done.returncode == 1
    assert "Traceback" not in done.stderr
    errors = {row["strategy"]: row["error"] for row in json.loads(done.stdout)["leaderboard"]}
    assert [name for name, (_, cause) in MISDEEDS.items() if cause not in errors[name]] == []
    assert games(arena.load("r.json")) == games(arena.run("honest.py", answers=WORDS))
    assert not Path("unpickled").exists()


def test_a_forged_reply_is_judged_like_any_other(plugin):
    forged = {"text": "xyzzy", "guess": WORDS[0], "seconds": -5, "trouble": "unavailable"}
    mine = plugin("mine", f"write({json.dumps(forged).encode()!r} + b'\\n'); time.sleep(600)", TOP)
    [row] = arena.run(mine, answers=WORDS, jobs=1).rows
    assert row["status"] == "failed"
    assert '"xyzzy" is not an allowed guess' in row["error"]


@pytest.mark.parametrize("secrets", [WORDS, WORDS[1:]])
def test_with_forfeit_junk_loses_exactly_the_games_of_its_position(plugin, either_start, secrets):
    word = lone_words()[20]
    body = f"if turn.candidates == ({word!r},): write(b'junk')\nreturn turn.candidates[0]"
    options = {"answers": WORDS, "secrets": secrets}
    result = arena.run(plugin("mine", body, TOP), forfeit=True, jobs=1, **options)
    faultless_games = arena.run(first_candidate, **options).games("first_candidate")
    assert list(result.forfeits("mine")) == [word]
    assert result.games("mine") == faultless_games | {word: faultless_games[word][:-1]}


def test_an_entrants_temporary_folder_holds_none_of_arenas_files(plugin, either_start):
    body = """
        if not turn.history:
            for name in ("progress", "kept", "exit-code"):
                pathlib.Path(tempfile.gettempdir(), name).write_text("1")
            assert len(os.listdir(tempfile.gettempdir())) == 3
        return turn.candidates[0]
    """
    mine = plugin("mine", body, "import os, pathlib, tempfile")
    assert arena.run(mine, answers=WORDS, jobs=1).rows[0]["error"] is None

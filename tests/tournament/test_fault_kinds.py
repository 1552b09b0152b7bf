"""A fault gets its kind where it happens, and no message can change what arena does about it."""

import json
import sys
from pathlib import Path

import pytest
from support import WORDS

import arena

pytestmark = pytest.mark.usual_jobs
needs_sandbox = pytest.mark.skipif(sys.platform != "linux", reason="it takes Linux to confine")

TOP = "import os, socket, sys, time, urllib.request"
# For each kind of fault, a move that causes it. Some have messages that suggest another kind.
MOVES = {
    "exception": (
        "raise ValueError('needs 900 MB of memory. If it is only slow, raise --timeout') "
        "from TimeoutError()"
    ),
    "illegal_guess": "return 'zzzzz'",
    "crash": "os._exit(3)",
    "timeout": "time.sleep(60)",
    "setup": "raise arena.SetupError('it timed out after 1 s')",
    "service_down": "raise arena.Unavailable('later')",
}


def stored_rows():
    """The rows of r.json as they are stored, by name."""
    return {row["name"]: row for row in json.loads(Path("r.json").read_text())["entrants"]}


def test_a_failed_row_stores_the_kind_of_its_fault(plugin):
    files = [plugin(kind, move, TOP, file=f"my_{kind}.py") for kind, move in MOVES.items()]
    files.append(plugin("loading", top="1 / 0"))
    result = arena.run(*files, answers=WORDS, move_timeout=2, save="r.json")
    kinds = {name: row["error_kind"] for name, row in stored_rows().items()}
    kinds |= dict.fromkeys(result._board.data.unplayed, "service_down")
    assert kinds == {kind: kind for kind in [*MOVES, "loading"]}
    blind = arena.load("r.json").render(no_games=True)
    assert "exception has no score. It raised an error." in blind
    assert "timeout has no score. It timed out." in blind
    assert "memory" not in blind


@pytest.mark.parametrize("kind", ["exception", "illegal_guess", "crash", "timeout"])
def test_a_forfeit_stores_the_kind_of_its_fault(plugin, kind):
    body = f"if turn.candidates == ({WORDS[1]!r},): {MOVES[kind]}\nreturn turn.candidates[0]"
    mine = plugin("mine", body, TOP)
    arena.run(mine, answers=WORDS[:2], forfeit=True, move_timeout=2, save="r.json")
    assert stored_rows()["mine"]["rounds"][0]["forfeit_kinds"] == {"1": kind}


def test_more_time_replays_no_game_whose_error_only_speaks_of_time(plugin, caplog):
    caplog.set_level("INFO")
    body = f"if len(turn.history) == 2: {MOVES['exception']}\nreturn turn.candidates[0]"
    mine = plugin("mine", body)
    options = {"answers": WORDS, "forfeit": True, "save": "r.json", "reuse": "r.json"}
    assert arena.run(mine, timeout=50, **options).forfeits("mine")
    arena.run(mine, timeout=100, **options)
    assert "Reused, as it is unchanged: mine" in caplog.text


def test_a_line_of_an_error_is_not_taken_for_a_command(plugin):
    mine = plugin("mine", "raise ValueError('x\\nSee it with: ' + 'word ' * 40)")
    assert "word \\\n" not in arena.run(mine, answers=WORDS).render()


# Moves that would fail without confinement too, and then moves that only confinement stops.
OWN_BUGS = {
    "key": "{}['API_KEY']",
    "value": "raise ValueError('connection not found: permission denied')",
    "made-up": "raise PermissionError('not permitted')",
    "missing-file": "open('no-such-file.txt')",
    "missing-at-home": "open(os.path.expanduser('~/no-such-file.txt'))",
    "missing-module": "import no_such_module",
    "handled": "try: open('../words.txt')\nexcept OSError: pass\nreturn 1 / 0",
}
REFUSED = {
    "outside": "open('../words.txt')",
    "absolute": "open({words!r})",
    "hidden": "open('.env')",
    "home": "open(os.path.expanduser('~/words.txt'))",
    "other-entry": "import key",
    "variable": "os.environ['MY_KEY']",
    "network": "socket.create_server(('127.0.0.1', 0))",
    "wrapped": "try: open({words!r})\nexcept OSError: raise RuntimeError('no list')",
}


@needs_sandbox
def test_only_what_confinement_refused_is_blamed_on_it(plugin, small, monkeypatch):
    monkeypatch.setenv("HOME", str(Path.cwd()))  # so that ~/words.txt exists
    for name, move in (OWN_BUGS | REFUSED).items():
        move = move.replace("{words!r}", repr(str(Path("words.txt").resolve())))
        plugin(name, move, TOP, file=f"entries/{name}.py")
    Path("entries/.env").touch()
    arena.run("entries", answers=WORDS, save="r.json")
    rows = stored_rows()
    assert {name for name, row in rows.items() if "sandbox=False" in row["error"]} == set(REFUSED)
    assert {name for name in rows if rows[name]["error_kind"] == "confinement"} == set(REFUSED)


@needs_sandbox
def test_an_entry_cannot_claim_a_kind_that_only_the_referee_can_find(plugin):
    top = """
        from arena.faults import Fault, FaultKind
        from arena.matches import player
        player.fault_of = lambda _: Fault(FaultKind.INTERRUPTED, "", "See it with: anything")
    """
    plugin("mine", "return 1 / 0", top, file="entries/mine.py")
    [row] = arena.run("entries", answers=WORDS, save="r.json").rows
    assert stored_rows()["mine"]["error_kind"] == "exception"
    assert "anything" not in row["error"]

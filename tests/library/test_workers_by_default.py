"""The library keeps entrants apart, as the commands do."""

import functools
import subprocess
import sys
import threading
from pathlib import Path
from textwrap import dedent

import pytest
from support import WORDS, first_candidate, games

import arena

pytestmark = pytest.mark.usual_jobs

SCRIPT = """
    import functools, socket, arena

    @functools.cache
    def place(length):
        return 0 if length < 2 else place(length - 1) - 1

    socket.setdefaulttimeout(30)

    class Solver:
        @functools.cached_property
        def find(self):
            return place

        @functools.lru_cache(maxsize=None)
        def choose(self, turn):
            return turn.candidates[self.find(len(turn.candidates))]

    solver = Solver()

    def mine(turn):
        return solver.choose(turn)

    results = [arena.run(mine, answers={words}, **jobs) for jobs in ({{}}, {{"jobs": 0}})]
    assert results[0].games("mine") == results[1].games("mine")
    print(results[0].rows[0]["opener"])
"""


def test_one_plugin_entered_twice_shares_no_cache(plugin):
    body = "return moves.setdefault(turn.history, turn.candidates[-pick])"
    memo = plugin("memo", body, "moves = {}", "pick=0")
    rows = arena.run(memo, f"{memo}:pick=1", answers=WORDS).rows
    assert {row["opener"] for row in rows} == {WORDS[0], WORDS[-1]}


@pytest.mark.parametrize("how", ["script", "typed"])
def test_a_function_of_a_script_or_a_notebook_plays_with_its_cached_helpers(how):
    text = dedent(SCRIPT).format(words=WORDS)
    Path("script.py").write_text(text)
    arguments = ["script.py"] if how == "script" else ["-c", text]
    assert subprocess.check_output([sys.executable, *arguments], text=True).split() == [WORDS[1]]


def test_a_function_of_a_module_plays_with_its_globals_as_they_are_now(monkeypatch):
    Path("tuning.py").write_text("PLACE = 0")
    Path("tuned.py").write_text("import tuning\ndef mine(t): return t.candidates[tuning.PLACE]")
    monkeypatch.syspath_prepend(Path.cwd())
    mine = __import__("tuned").mine
    sys.modules["tuning"].PLACE = -1
    assert arena.run(mine, answers=WORDS).rows[0]["opener"] == WORDS[-1]


def test_what_cannot_be_pickled_is_imported_or_else_jobs_0_is_suggested(monkeypatch):
    Path("locked.py").write_text(
        "import threading\nlock = threading.Lock()\ndef mine(t): return lock and t.candidates[0]"
    )
    monkeypatch.syspath_prepend(Path.cwd())
    lock = threading.Lock()
    entrants = __import__("locked").mine, lambda turn: lock and turn.candidates[0]
    imported, closure = arena.run(*entrants, answers=WORDS).rows
    assert imported["error"] is None
    assert "Run it with jobs=0." in closure["error"]


@pytest.mark.parametrize("jobs", [None, 0])
def test_a_cache_does_not_hide_chance_from_a_second_run(jobs):
    mine = functools.cache(lambda turn: turn.rng.choice(turn.candidates))
    first = arena.run(mine, answers=WORDS, rounds=2, jobs=jobs)
    second = arena.run(mine, answers=WORDS, rounds=2, jobs=jobs)
    assert second.rows[0]["chance"] == "seeded"
    assert games(second) == games(first)


@pytest.mark.parametrize(("outer", "inner"), [(None, None), (None, 0), (0, 0)])
def test_a_strategy_may_run_a_tournament_of_its_own(outer, inner):
    @functools.cache
    def opener():
        result = arena.run(lambda turn: turn.candidates[-1], answers=WORDS, jobs=inner)
        return result.rows[0]["opener"]

    def mine(turn):
        while True:
            turn = yield turn.candidates[0] if turn.history else opener()

    expected = arena.run(
        lambda turn: first_candidate(turn) if turn.history else WORDS[-1], answers=WORDS, jobs=0
    )
    assert arena.run(mine, answers=WORDS, jobs=outer).games("mine") == expected.games("lambda")


def test_a_plugin_that_runs_itself_as_it_is_imported_comes_to_an_end(plugin):
    top = (
        "error = arena.run('mine.py', answers=['crane']).rows[0]['error']\nassert not error, error"
    )
    [row] = arena.run(plugin("mine", top=top), answers=WORDS).rows
    assert 'if __name__ == "__main__"' in row["error"]


def test_a_module_and_its_own_functions_share_their_globals(monkeypatch):
    Path("aide.py").write_text(
        "PLACE, WORDS = 0, None\n"
        "def load(turn):\n    global WORDS\n    WORDS = turn.candidates\n"
        "def pick(): return WORDS[PLACE]"
    )
    monkeypatch.syspath_prepend(Path.cwd())
    aide = __import__("aide")

    def mine(turn):
        aide.PLACE = -1
        aide.load(turn)
        return aide.WORDS and aide.pick()

    assert arena.run(mine, answers=WORDS).rows[0]["opener"] == WORDS[-1]
    assert aide.PLACE == 0

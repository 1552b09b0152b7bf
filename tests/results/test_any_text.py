"""Whatever an entry writes, the result opens, and the other rows are as they would have been."""

import errno
import json
import re
import sys
import tempfile
from contextlib import chdir
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from support import ROOT, WORDS, games, without_times

import arena
from arena import limits
from arena.errors import InputError
from arena.results import size, storage
from arena.tournament import result_files

FORMATS = ("table", "markdown", "csv", "json", "latex", "html")
OBEYED = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
ODD = ["\x7f", "\x00", "\x1a", "\x1b[2J", "\u200b", "\u200f", "\u202e", "\ufeff"]
ODD += ["\ud800", "\\ud800"]
ODD += ["\r", "\n", " ", '"', ",", "=", "::", "</script>", "honest", "x" * 25_000]
TEXTS = st.lists(st.sampled_from(ODD) | st.text(st.characters(), max_size=4), max_size=4).map(
    "".join
)
ENTRIES = st.fixed_dictionaries(
    dict.fromkeys(("name", "other_name", "docstring", "option", "note", "guess", "error"), TEXTS)
)
WORST = {"name": "a\ud800", "other_name": "a\\ud800", "docstring": "\x7f\x1b[2J" + "x" * 25_000}
WORST |= {"option": "\x00\udc80", "note": "\u202e\x1a", "guess": "\x7f"}
WORST |= {"error": "\x7f\u202e\ud800"}

ENTRY = """
import arena
texts = {texts!a}

def forfeits(turn, *, option=texts["option"]):
    turn.note(**{{texts["note"]: 1, "text": texts["note"]}})
    if len(turn.history) < 2:
        return turn.candidates[0]
    return texts["guess"] if turn.candidates[0] < "m" else fails(turn)

def fails(turn):
    raise ValueError(texts["error"])

def cannot_play(turn):
    raise arena.SetupError(texts["error"])

forfeits.__doc__ = cannot_play.__doc__ = texts["docstring"]

@arena.hookimpl
def arena_strategies():
    return {{texts["name"]: forfeits, texts["other_name"]: cannot_play}}
"""
HONEST = """
import arena
@arena.hookimpl
def arena_strategies():
    return {"upright": lambda turn: turn.candidates[0]}
"""


def assert_harmless(texts, **options):
    options |= {"answers": WORDS, "forfeit": True}
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        Path("entries").mkdir()
        Path("entries/odd.py").write_text(ENTRY.format(texts=texts))
        Path("entries/unloadable.py").write_text(f"raise OSError({texts['error']!a})  # hookimpl")
        Path("entries/upright.py").write_text(HONEST)
        played = arena.run("entries/odd.py", "entries/unloadable.py", save="odd.json", **options)
        arena.run("entries/upright.py", save="upright.json", **options)
        together = arena.run("entries", save="all.json.gz", **options)
        alone = arena.load("upright.json")
        results = arena.load("all.json.gz"), arena.load("odd.json", "upright.json", "all.json.gz")
        assert len(arena.load("odd.json").rows) == len(played.rows)

    for result in (together, *results):
        [row] = (row for row in result.rows if row["strategy"] == "upright")
        assert own_figures(row) == own_figures(alone.rows[0])
        assert result.games("upright") == alone.games("upright")
    for form in FORMATS:
        text = results[1].render(form)
        assert not OBEYED.search(text)
        assert len(text) < 200_000
        assert not OBEYED.search(results[0].render(form, no_games=True))
    assert not OBEYED.search(results[0]._repr_html_())
    for row in results[0].rows:
        if row["status"] == "ok":
            assert not OBEYED.search(results[0].export(row["strategy"], "csv"))


def own_figures(row):
    return without_times(row) | dict.fromkeys(("rank", "rank_range", "behind"))


@settings(max_examples=12)
@given(ENTRIES)
@example(WORST)
def test_a_trusted_entrants_text_harms_no_result(texts):
    assert_harmless(texts, sandbox=False, jobs=0)


@pytest.mark.skipif(sys.platform != "linux", reason="entries are confined only on Linux")
@settings(max_examples=3)
@given(ENTRIES)
@example(WORST)
def test_a_confined_entrys_text_harms_no_result(texts):
    assert_harmless(texts, sandbox=True)


def test_what_release_0_3_saved_and_could_not_open_opens():
    result = arena.load(ROOT / "tests/fixtures/result-v2-odd-text.json")
    names = {"a", "a\u200b", "a\u200f", "a\\ud800", "a\\ud800#2", "coin", "slow"}
    assert {row["strategy"] for row in result.rows} == names
    assert "a\\u200b" in result.render()


def test_the_rows_of_release_0_3_are_read_by_todays_rules():
    result = arena.load(ROOT / "tests/fixtures/result-v2-odd-text.json")
    *_, coin, slow = result.rows
    assert coin["rounds"] == 1
    assert coin["rank"] is None
    assert slow["error"].endswith("--sandbox")
    assert "slow has no score. It timed out." in result.render(no_games=True)
    result.save("again.json")
    assert arena.load("again.json").rows == result.rows


def noisy(turn):
    if len(turn.history) == 2 and turn.rng.random() < 0.7:
        raise ValueError(f"{turn.history} {'x' * 1000}")
    return turn.candidates[0]


def test_a_round_keeps_only_so_much_of_its_forfeits_messages():
    result = arena.run(noisy, "frequency", forfeit=True, rounds=2, save="r.json")
    causes = list(arena.load("r.json").forfeits("noisy").values())
    assert causes[0].startswith("ValueError")
    assert causes[-1] == "It raised an error. Its message is not kept."
    assert Path("r.json").stat().st_size < 1_500_000
    assert result.winner == "frequency"


def test_an_entrant_that_forfeits_every_game_is_told_the_whole_cause():
    def broken(turn):
        raise ValueError("x" * 900)

    assert "x" * 900 in arena.run(broken, forfeit=True).rows[0]["error"]


@pytest.mark.skipif(sys.platform != "linux", reason="entries are confined only on Linux")
def test_an_entry_that_would_make_the_result_too_big_fails_alone(plugin, monkeypatch):
    monkeypatch.setattr(limits, "RESULT_BYTES", 150_000)
    body = "return turn.rng.choice(turn.candidates)"
    plugin("mine", body, file="entries/ann/mine.py")
    for number in range(12):
        plugin("mine", body, file=f"entries/eve/mine{number}.py")
    options = {"answers": WORDS, "recursive": True}
    arena.run("entries", save="r.json", **options)
    result = arena.load("r.json")
    assert list(games(result)) == ["ann/mine"]
    assert games(result)["ann/mine"] == games(arena.run("random", **options))["random"]
    assert "Offer fewer strategies" in result.rows[-1]["error"]


@pytest.mark.skipif(sys.platform != "linux", reason="entries are confined only on Linux")
def test_an_entry_whose_failed_rows_would_make_the_result_too_big_fails_alone(plugin, monkeypatch):
    monkeypatch.setattr(limits, "RESULT_BYTES", 150_000)
    plugin("mine", file="entries/ann/mine.py")
    options = ", ".join(f"option{number}='\\0' * 200" for number in range(50))
    for number in range(4):
        plugin("mine", "return 1 / 0", options=options, file=f"entries/eve/mine{number}.py")
    arena.run("entries", answers=WORDS, recursive=True, save="r.json")
    assert arena.load("r.json").winner == "ann/mine"


def test_the_estimate_of_a_rounds_size_is_not_too_low():
    def wordy(turn):
        turn.note(**{f"\x01{len(turn.candidates)}": 1e99})
        if len(turn.history) == 3:
            raise ValueError('\x01"字' * 50)
        return turn.candidates[0]

    data = arena.run(wordy, forfeit=True)._board.data
    without = len(storage.file_contents(type(data)(data.challenge, ()), Path("r.json")))
    whole = len(storage.file_contents(data, Path("r.json")))
    assert whole - without <= size.bytes_of_round(data.entrants[0].rounds[0], data.challenge)


@pytest.mark.parametrize("full", [["board"], ["board", "results"], ["board", "results", ".data"]])
def test_if_the_last_save_fails_the_games_are_saved_elsewhere(cli, small, monkeypatch, full):
    write = result_files.write_atomically

    def write_unless_full(path, data):
        if set(full) & set(path.parts):
            raise InputError(f"{path} cannot be written: {errno.errorcode[errno.ENOSPC]}.")
        write(path, data)

    monkeypatch.setattr(result_files, "write_atomically", write_unless_full)
    monkeypatch.setattr(tempfile, "tempdir", str(Path.cwd()))
    outcome = cli("run", "frequency", *small, "--save", "board/r.json.gz", "-j", 0)
    assert outcome.code != 0
    assert "frequency" in outcome.out
    rescued = re.search(r"The games are safe in (\S+):", outcome.err)[1]
    assert arena.load(rescued).winner == "frequency"


def test_a_result_that_another_program_has_rewritten_opens():
    arena.run("frequency", answers=WORDS, save="r.json")
    stored = json.loads(Path("r.json").read_text())
    for encoding in ("utf-8-sig", "utf-16"):
        Path("other.json").write_text(json.dumps(stored), encoding)
        assert arena.load("other.json").winner == "frequency"

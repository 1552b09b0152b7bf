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
from arena.library.result import data_of
from arena.results import size, storage
from arena.results.data import ResultData
from arena.tournament import result_files

FORMATS = ("table", "markdown", "csv", "json", "latex", "html")
ODD_TEXT_RESULT = ROOT / "tests" / "fixtures" / "result-v2-odd-text.json"

needs_confinement = pytest.mark.skipif(
    sys.platform != "linux", reason="entries are confined only on Linux"
)

# What no output may hold: control characters, overrides of the text's direction, and surrogates.
UNSAFE_CHARACTER = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
)

CONTROLS = ["\x7f", "\x00", "\x1a", "\x1b[2J"]
INVISIBLES = ["\u200b", "\u200f", "\u202e", "\ufeff"]
SURROGATE_AND_ITS_ESCAPE = ["\ud800", "\\ud800"]
SEPARATORS = ["\r", "\n", " ", '"', ",", "=", "::", "</script>"]
LONG_TEXT = "x" * 25_000
ODD_PIECES = [*CONTROLS, *INVISIBLES, *SURROGATE_AND_ITS_ESCAPE, *SEPARATORS, "honest", LONG_TEXT]

PIECES = st.sampled_from(ODD_PIECES) | st.text(st.characters(), max_size=4)
TEXTS = st.lists(PIECES, max_size=4).map("".join)

# A text for each place where an entry can write one.
WORST_ENTRY_TEXTS = {
    "name": "a\ud800",
    "other_name": "a\\ud800",
    "docstring": "\x7f\x1b[2J" + LONG_TEXT,
    "option": "\x00\udc80",
    "note": "\u202e\x1a",
    "guess": "\x7f",
    "error": "\x7f\u202e\ud800",
}
ENTRY_TEXTS = st.fixed_dictionaries(dict.fromkeys(WORST_ENTRY_TEXTS, TEXTS))

ODD_ENTRY = """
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
UPRIGHT_ENTRY = """
import arena
@arena.hookimpl
def arena_strategies():
    return {"upright": lambda turn: turn.candidates[0]}
"""


def assert_harmless(texts, **options):
    """Assert that an entry with these texts changes no other row, and spoils no output."""
    options |= {"answers": WORDS, "forfeit": True}
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        Path("entries").mkdir()
        Path("entries/odd.py").write_text(ODD_ENTRY.format(texts=texts))
        Path("entries/unloadable.py").write_text(f"raise OSError({texts['error']!a})  # hookimpl")
        Path("entries/upright.py").write_text(UPRIGHT_ENTRY)

        odd = arena.run("entries/odd.py", "entries/unloadable.py", save="odd.json", **options)
        arena.run("entries/upright.py", save="upright.json", **options)
        together = arena.run("entries", save="all.json.gz", **options)

        alone = arena.load("upright.json")
        reloaded = arena.load("all.json.gz")
        merged = arena.load("odd.json", "upright.json", "all.json.gz")
        assert len(arena.load("odd.json").rows) == len(odd.rows)

    for result in (together, reloaded, merged):
        [row] = [row for row in result.rows if row["strategy"] == "upright"]
        assert own_figures(row) == own_figures(alone.rows[0])
        assert result.games("upright") == alone.games("upright")

    for form in FORMATS:
        text = merged.render(form)
        assert not UNSAFE_CHARACTER.search(text)
        assert len(text) < 200_000
        assert not UNSAFE_CHARACTER.search(reloaded.render(form, no_games=True))
    assert not UNSAFE_CHARACTER.search(reloaded._repr_html_())
    for row in reloaded.rows:
        if row["status"] == "ok":
            assert not UNSAFE_CHARACTER.search(reloaded.export(row["strategy"], "csv"))


def own_figures(row):
    """A leaderboard row, less its time and all that depends on the other entrants."""
    return without_times(row) | {"rank": None, "rank_range": None, "behind": None}


@settings(max_examples=12)
@given(ENTRY_TEXTS)
@example(WORST_ENTRY_TEXTS)
def test_a_trusted_entrants_text_harms_no_result(texts):
    assert_harmless(texts, sandbox=False, jobs=0)


@needs_confinement
@settings(max_examples=3)
@given(ENTRY_TEXTS)
@example(WORST_ENTRY_TEXTS)
def test_a_confined_entrys_text_harms_no_result(texts):
    assert_harmless(texts, sandbox=True)


def test_a_result_that_release_0_3_saved_and_could_not_open_now_opens():
    result = arena.load(ODD_TEXT_RESULT)
    names = {"a", "a\u200b", "a\u200f", "a\\ud800", "a\\ud800#2", "coin", "slow"}
    assert {row["strategy"] for row in result.rows} == names
    assert "a\\u200b" in result.render()


def test_the_rows_of_release_0_3_are_read_by_todays_rules():
    result = arena.load(ODD_TEXT_RESULT)
    *_, coin, slow = result.rows
    assert coin["rounds"] == 1
    assert coin["rank"] is None
    assert slow["error"].endswith("--sandbox")
    assert "slow has no score. It timed out." in result.render(no_games=True)

    result.save("again.json")
    assert arena.load("again.json").rows == result.rows


def noisy(turn):
    """Forfeit most games at the third move, each with a long message of its own."""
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

    [row] = arena.run(broken, forfeit=True).rows
    assert "x" * 900 in row["error"]


@needs_confinement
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


@needs_confinement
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

    data = data_of(arena.run(wordy, forfeit=True))
    empty_size = len(storage.file_contents(ResultData(data.challenge, ()), Path("r.json")))
    full_size = len(storage.file_contents(data, Path("r.json")))
    estimate = size.bytes_of_round(data.entrants[0].rounds[0], data.challenge)
    assert full_size - empty_size <= estimate


@pytest.mark.parametrize(
    "full_folders", [["board"], ["board", "results"], ["board", "results", ".data"]]
)
def test_if_the_last_save_fails_the_games_are_saved_elsewhere(
    cli, small, monkeypatch, full_folders
):
    write = result_files.write_atomically

    def write_unless_full(path, data):
        if any(folder in path.parts for folder in full_folders):
            raise InputError(f"{path} cannot be written: {errno.errorcode[errno.ENOSPC]}.")
        write(path, data)

    monkeypatch.setattr(result_files, "write_atomically", write_unless_full)
    monkeypatch.setattr(tempfile, "tempdir", str(Path.cwd()))

    outcome = cli("run", "frequency", *small, "--save", "board/r.json.gz", "-j", 0)

    assert outcome.code != 0
    assert "frequency" in outcome.out
    rescued_file = re.search(r"The games are safe in (\S+):", outcome.err)[1]
    assert arena.load(rescued_file).winner == "frequency"


def test_a_result_that_another_program_has_rewritten_opens():
    arena.run("frequency", answers=WORDS, save="r.json")
    stored = json.loads(Path("r.json").read_text())
    for encoding in ("utf-8-sig", "utf-16"):
        Path("other.json").write_text(json.dumps(stored), encoding)
        assert arena.load("other.json").winner == "frequency"

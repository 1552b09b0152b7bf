"""Saving, loading, verifying and merging results, mostly with a file of format version 1."""

import gzip
import json
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import ROOT, WORDS

import arena
from arena.report.board import Board
from arena.report.formats import render
from arena.results import storage
from arena.results.verification import verify_result

RELEASED = ROOT / "tests" / "fixtures" / "result-v1.json"


def stored_rounds(stored, name):
    """The rounds of the named entrant in a result file's JSON."""
    [entrant] = [entrant for entrant in stored["entrants"] if entrant["name"] == name]
    return entrant["rounds"]


def test_a_result_of_format_version_1_opens_whole():
    result = arena.load(RELEASED)
    released_rows = json.loads(RELEASED.with_name("result-v1-rows.json").read_text())
    for row, released in zip(result.rows, released_rows, strict=True):
        assert {key: row[key] for key in released} == released

    stored_round = stored_rounds(json.loads(RELEASED.read_text()), "random")[1]
    assert ",".join(result.games("random", round=2)["bat"]) == stored_round["games"][0]


@pytest.mark.parametrize("name", ["result.json", "deep/er/result.json.gz"])
def test_a_saved_result_comes_back_the_same(name):
    result = arena.run("random", "entropy", answers=WORDS, rounds=2)
    assert not any(Path().iterdir())
    result.save(name)
    assert arena.load(name).rows == result.rows
    assert [path.name for path in Path().rglob("*.*")] == [Path(name).name]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_result_saved_again_on_windows_opens(encoding):
    Path("result.json").write_text(RELEASED.read_text(), encoding=encoding, newline="\r\n")
    assert arena.load("result.json").rows == arena.load(RELEASED).rows


def first_round(stored):
    """The round of the entrant `frequency` in a result file's JSON, for the edits below."""
    return stored_rounds(stored, "frequency")[0]


def guess_each_secret_at_once(stored):
    first_round(stored)["games"] = stored["rules"]["secrets"]


def with_game(line):
    """An edit that puts this line in place of the game for the same secret."""
    secret = line.split(",")[-1]

    def edit(stored):
        games = first_round(stored)["games"]
        games[:] = [line if game.endswith(secret) else game for game in games]

    return edit


@pytest.mark.parametrize(
    ("edit", "code", "cause"),
    [
        (guess_each_secret_at_once, 1, "that takes knowing the secret"),
        (lambda file: first_round(file)["games"].pop(0), 1, 'the secret "bat" has no game'),
        (lambda file: first_round(file)["games"].append("bat"), 1, '"bat" has more than one game'),
        (with_game("bat,xxx,cat"), 1, 'the game for "cat" is wrong after bat BGG: "xxx" is not an'),
        (with_game("bat,dog,cat"), 1, '"dog" breaks hard mode'),
        (with_game("bat,cat,hat,bat,mat"), 1, "goes on after its end"),
        (lambda file: first_round(file).update(total=1), 1, "claims a total of 1 "),
        (lambda file: first_round(file).update(lost=0), 1, "with 0 lost, but"),
        (lambda file: file["rules"].update(words="nyt"), 1, 'not the shipped "nyt" lists'),
        (
            lambda file: file["rules"].update(secrets_name="played"),
            1,
            'not the "played" that it claims',
        ),
        (lambda file: file["rules"]["guesses"].remove("bat"), 2, "not an allowed guess"),
        (lambda file: file["rules"].update(max_guesses=101), 2, "max_guesses"),
        (lambda file: file.update(version=3, rules=None), 2, "Upgrade arena"),
        (lambda file: file.pop("format"), 2, "not an arena result"),
    ],
)
def test_an_edited_result_is_refused_with_the_cause(cli, edit, code, cause):
    stored = json.loads(RELEASED.read_text())
    edit(stored)
    Path("edited.json").write_text(json.dumps(stored))

    for command in ("verify", "leaderboard"):
        outcome = cli(command, "edited.json")
        assert outcome.code == code
        assert outcome.out == ""
        assert cause in outcome.err


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_cut_off_result_is_refused(cli, pack):
    Path("cut.json").write_bytes(pack(RELEASED.read_bytes())[:300])
    assert "cut off" in cli("verify", "cut.json").err


@given(
    patch=st.binary(max_size=8) | st.sampled_from([b"", b'""', b"[]", b"0", b",", b"bat"]),
    position=st.integers(0, 10**6),
    bytes_replaced=st.integers(0, 9),
)
@settings(max_examples=600)
def test_any_damage_to_version_1_gives_a_board_or_our_own_error(patch, position, bytes_replaced):
    data = RELEASED.read_bytes()
    position %= len(data)
    patched = data[:position] + patch + data[position + bytes_replaced :]
    for damaged in (patch, patched):
        with suppress(arena.ArenaError):
            result = verify_result(storage.parse(damaged, RELEASED), RELEASED)
            assert "Ranked by" in render(Board(result), "table")


def run_and_save(file, *entrants, **options):
    arena.run(*entrants, answers=WORDS, rounds=2, **options).save(file)


def test_results_under_one_set_of_rules_merge(cli, plugin):
    run_and_save("a.json", "entropy", "random", plugin("mine"))
    changed_mine = plugin("mine", "return turn.candidates[-1]")
    run_and_save("b.json", "entropy", "random", changed_mine, seed=1)

    outcome = cli("leaderboard", "a.json", "b.json", "--format", "json")

    assert len(outcome.rows) == 5
    assert {"entropy", "random (seed 0)", "random (seed 1)"} < outcome.rows.keys()
    assert len([name for name in outcome.rows if name.startswith("mine@")]) == 2
    first_command, second_command = outcome.json["commands"]
    assert "--seed 1" not in first_command
    assert "--seed 1" in second_command


def test_results_under_different_rules_are_refused_with_the_differences(cli):
    run_and_save("normal.json", "entropy")
    run_and_save("hard.json", "entropy", hard=True, max_guesses=5)
    run_and_save("strict.json", "entropy", strict=True, max_guesses=5)

    refused = cli("leaderboard", "normal.json", "hard.json")
    assert refused.code == 2
    assert "mode (normal against hard); max guesses (6 against 5)" in refused.err

    refused = cli("leaderboard", "hard.json", "strict.json")
    assert "mode (hard against strict)" in refused.err


def test_numbers_are_made_storable_or_refused_before_play():
    arena.run("random", answers=WORDS, seed=np.int64(3), max_guesses=np.int8(4)).save("r.json")
    assert arena.load("r.json").rows[0]["seed"] == 3
    with pytest.raises(arena.ArenaError, match="whole number"):
        arena.run("random", answers=WORDS, seed=None)

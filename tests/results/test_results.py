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
from arena.results.verification import verified

RELEASED = ROOT / "tests" / "fixtures" / "result-v1.json"


def test_a_result_of_format_version_1_opens_whole():
    result = arena.load(RELEASED)
    released_rows = json.loads(RELEASED.with_name("result-v1-rows.json").read_text())
    for row, released in zip(result.rows, released_rows, strict=True):
        assert {key: row[key] for key in released} == released
    stored = {entry["name"]: entry for entry in json.loads(RELEASED.read_text())["entrants"]}
    assert (
        ",".join(result.games("random", round=2)["bat"])
        == stored["random"]["rounds"][1]["games"][0]
    )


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


def played(result):
    return next(each for each in result["entrants"] if each["name"] == "frequency")["rounds"][0]


def all_at_once(result):
    played(result)["games"] = result["rules"]["secrets"]


def with_game(line):
    def edit(result):
        games = played(result)["games"]
        games[:] = [line if game.endswith(line[-3:]) else game for game in games]

    return edit


@pytest.mark.parametrize(
    ("edit", "code", "cause"),
    [
        (all_at_once, 1, "that takes knowing the secret"),
        (lambda r: played(r)["games"].pop(0), 1, 'the secret "bat" has no game'),
        (lambda r: played(r)["games"].append("bat"), 1, '"bat" has more than one game'),
        (with_game("bat,xxx,cat"), 1, 'the game for "cat" is wrong after bat BGG: "xxx" is not an'),
        (with_game("bat,dog,cat"), 1, '"dog" breaks hard mode'),
        (with_game("bat,cat,hat,bat,mat"), 1, "goes on after its end"),
        (lambda r: played(r).update(total=1), 1, "claims a total of 1 "),
        (lambda r: played(r).update(lost=0), 1, "with 0 lost, but"),
        (lambda r: r["rules"].update(words="nyt"), 1, 'not the shipped "nyt" lists'),
        (lambda r: r["rules"].update(secrets_name="played"), 1, 'not the "played" that it claims'),
        (lambda r: r["rules"]["guesses"].remove("bat"), 2, "not an allowed guess"),
        (lambda r: r["rules"].update(max_guesses=101), 2, "max_guesses"),
        (lambda r: r.update(version=3, rules=None), 2, "Upgrade arena"),
        (lambda r: r.pop("format"), 2, "not an arena result"),
    ],
)
def test_an_edited_result_is_refused_with_the_cause(cli, edit, code, cause):
    result = json.loads(RELEASED.read_text())
    edit(result)
    Path("edited.json").write_text(json.dumps(result))
    for command in ("verify", "leaderboard"):
        outcome = cli(command, "edited.json")
        assert (outcome.code, outcome.out) == (code, "")
        assert cause in outcome.err


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_cut_off_result_is_refused(cli, pack):
    Path("cut.json").write_bytes(pack(RELEASED.read_bytes())[:300])
    assert "cut off" in cli("verify", "cut.json").err


@given(
    st.binary(max_size=8) | st.sampled_from([b"", b'""', b"[]", b"0", b",", b"bat"]),
    st.integers(0, 10**6),
    st.integers(0, 9),
)
@settings(max_examples=600)
def test_any_damage_gives_a_board_or_our_own_error(patch, place, span):
    data = RELEASED.read_bytes()
    place %= len(data)
    for damaged in (patch, data[:place] + patch + data[place + span :]):
        with suppress(arena.ArenaError):
            result = verified(storage.parse(damaged, RELEASED), RELEASED)
            assert "Ranked by" in render(Board(result), "table")


def test_results_under_one_set_of_rules_merge(cli, plugin):
    def save(name, *entrants, **options):
        arena.run(*entrants, answers=WORDS, rounds=2, **options).save(name)
        return name

    files = [
        save("a.json", "entropy", "random", plugin("mine")),
        save("b.json", "entropy", "random", plugin("mine", "return turn.candidates[-1]"), seed=1),
    ]
    outcome = cli("leaderboard", *files, "--format", "json")
    assert len(outcome.rows) == 5
    assert {"entropy", "random (seed 0)", "random (seed 1)"} < outcome.rows.keys()
    assert sum(name.startswith("mine@") for name in outcome.rows) == 2
    assert ["--seed 1" in command for command in outcome.json["commands"]] == [False, True]

    refused = cli("leaderboard", "a.json", save("c.json", "entropy", hard=True, max_guesses=5))
    assert refused.code == 2
    assert "mode (normal against hard); max guesses (6 against 5)" in refused.err
    refused = cli("leaderboard", "c.json", save("d.json", "entropy", strict=True, max_guesses=5))
    assert "mode (hard against strict)" in refused.err


def test_numbers_are_made_storable_or_refused_before_play():
    arena.run("random", answers=WORDS, seed=np.int64(3), max_guesses=np.int8(4)).save("r.json")
    assert arena.load("r.json").rows[0]["seed"] == 3
    with pytest.raises(arena.ArenaError, match="whole number"):
        arena.run("random", answers=WORDS, seed=None)

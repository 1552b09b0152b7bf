"""Forfeits, refusals, unfinished play and games that are not consistent, as they are stored."""

import csv
import io
import json
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import ROOT, WORDS

import arena
from arena.report.board import Board
from arena.report.formats import render
from arena.results import storage
from arena.results.verification import verify_result

FIXTURE = ROOT / "tests" / "fixtures" / "result-v2.json"


def entrant(stored, name="careless"):
    """The named entrant in a result file's JSON."""
    return next(row for row in stored["entrants"] if row["name"] == name)


def first_round(stored):
    """The round of `careless` in the fixture's JSON. Its game at index 3 is a forfeit."""
    return entrant(stored)["rounds"][0]


def test_a_result_of_format_version_2_opens_whole():
    result = arena.load(FIXTURE)
    stored_rows = json.loads(FIXTURE.with_name("result-v2-rows.json").read_text())
    for row, stored in zip(result.rows, stored_rows, strict=True):
        assert {key: row[key] for key in stored} == stored
    assert result.forfeits("careless") == {"mat": "KeyError: 'mat' (bots.py, line 8)."}
    assert result.games("careless")["mat"] == ("bat", "cat", "hat")


def test_a_result_of_format_version_2_is_saved_as_it_was_but_for_migrated_fields():
    expected = json.loads(FIXTURE.read_text())
    entrant(expected, "cut-off")["error_kind"] = "unknown"
    entrant(expected, "drifting")["limits"]["rounds"] = 1

    arena.load(FIXTURE).save("again.json")

    assert json.loads(Path("again.json").read_text()) == expected


def test_version_1_is_migrated_with_nothing_lost():
    released = FIXTURE.with_name("result-v1.json")
    arena.load(released).save("new.json")
    old = json.loads(released.read_text())
    new = json.loads(Path("new.json").read_text())

    assert new["version"] == 2
    assert new["flags"] == old["flags"]
    assert new["created"] == old["created"]
    assert old["rules"].items() <= new["rules"].items()
    for before, after in zip(old["entrants"], new["entrants"], strict=True):
        assert before.items() <= after.items()
        assert after["created"] == old["created"]
        assert after["limits"]["timeout"] is None
    assert arena.load("new.json").render("json") == arena.load(released).render("json")
    assert "--rounds 2" in arena.load("new.json").render()


def test_a_sample_of_version_1_gets_its_interval():
    result = arena.run("frequency", sample=30)
    result.save("r.json")
    stored = json.loads(Path("r.json").read_text())
    stored["version"] = 1
    del stored["rules"]["sampled_from"]
    Path("r.json").write_text(json.dumps(stored))

    interval = result.rows[0]["sample_ci95"]
    assert interval > 0
    assert arena.load("r.json").rows[0]["sample_ci95"] == interval


def claim_strict_mode(stored):
    stored["rules"].update(hard=True, strict=True)
    first_round(stored)["games"][3] = "bat,bat,,,mat"


def set_game(index, line):
    """An edit that puts this line in place of one of the games of `careless`."""

    def edit(stored):
        first_round(stored)["games"][index] = line

    return edit


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda file: first_round(file).pop("forfeits"), "forfeited with no cause"),
        (lambda file: first_round(file)["forfeits"].update({"0": "why"}), "was played to its end"),
        (lambda file: first_round(file)["forfeits"].update({"9": "why"}), "belongs to no game"),
        (lambda file: first_round(file)["refused"].update({"0": 3}), "more refused guesses"),
        (lambda file: first_round(file).update(lost=0), "with 0 lost, but"),
        (set_game(3, "bat,mat,,,mat"), "goes on after the secret is found"),
        (set_game(3, "bat,,hat,,mat"), "goes on after its end"),
        (set_game(3, "bat,xyz,,,mat"), "not an allowed guess"),
        (lambda file: entrant(file).update(game_by_game=False), "more refused guesses"),
        (
            lambda file: entrant(file, "drifting").update(game_by_game=False, chance="none"),
            "knowing the secret",
        ),
        (lambda file: entrant(file, "cut-off").update(unfinished=False, error=None), "has no game"),
        (lambda file: entrant(file).update(unfinished=True), "not a sound result"),
        (lambda file: entrant(file)["limits"].update(rounds=5), "was to play 5 rounds"),
        (lambda file: first_round(file)["notes"].update(tokens=1e308), "out of range"),
        (lambda file: file["rules"].update(sampled_from=None), "not drawn from as many"),
        (lambda file: file["rules"].update(strict=True, hard=False), "strict but not hard"),
        (claim_strict_mode, '"bat" breaks strict mode: it cannot contain "b"'),
        (
            lambda file: file["rules"].update(days={"dates": [], "answers": [], "past": ""}),
            "not a sound",
        ),
    ],
)
def test_an_edited_result_of_version_2_is_refused_with_the_cause(edit, cause):
    stored = json.loads(FIXTURE.read_text())
    edit(stored)
    Path("edited.json").write_text(json.dumps(stored))
    with pytest.raises(arena.ArenaError, match=cause):
        arena.load("edited.json")


@given(
    patch=st.sampled_from([b"", b'""', b"[]", b"0", b",", b"null", b"-", b"bat"]),
    position=st.integers(0, 10**6),
    bytes_replaced=st.integers(0, 9),
)
@settings(max_examples=400)
def test_any_damage_to_version_2_gives_a_board_or_our_own_error(patch, position, bytes_replaced):
    data = FIXTURE.read_bytes()
    position %= len(data)
    damaged = data[:position] + patch + data[position + bytes_replaced :]
    with suppress(arena.ArenaError):
        result = verify_result(storage.parse(damaged, FIXTURE), "")
        assert "Ranked by" in render(Board(result), "table")


def test_verify_lists_what_it_cannot_check(cli):
    [report] = cli("verify", FIXTURE, "--format", "json").json["results"]
    assert report["ok"] is True
    assert report["unchecked"] == ["drifting"]
    assert "Unchecked: drifting" in cli("verify", FIXTURE).out


@pytest.mark.parametrize("form", ["table", "markdown", "latex", "html", "notebook"])
def test_every_format_explains_marks_forfeits_limits_and_errors(form):
    result = arena.load(FIXTURE)
    text = result._repr_html_() if form == "notebook" else result.render(form)
    without_latex_escapes = text.replace(r"\dag{}", "†").replace("{-}", "-")
    text = without_latex_escapes.lower()

    assert "drifting †" in text
    assert "† not consistent" in text
    assert "forfeits" in text
    assert "refused" in text
    assert "keyerror" in text
    assert "--retries 1" in text
    assert "the server is down" in text


def test_the_csv_of_a_board_holds_forfeits_limits_consistency_and_status():
    text = arena.load(FIXTURE).render("csv")
    rows = {row["strategy"]: row for row in csv.DictReader(io.StringIO(text))}
    assert rows["careless"]["forfeits"] == "1"
    assert rows["careless"]["retries"] == "1"
    assert rows["drifting"]["consistent"] == "false"
    assert rows["cut-off"]["status"] == "unfinished"


def test_the_csv_of_games_has_a_column_for_forfeits_only_if_there_are_any():
    result = arena.load(FIXTURE)
    assert "1,mat,false,bat cat hat,\"KeyError: 'mat'" in result.export("careless", "csv")
    assert result.export("frequency", "csv").startswith("round,secret,solved,guesses\n")


@pytest.mark.parametrize(
    ("name", "form", "cause"),
    [
        ("careless", "games", "cannot hold"),
        ("careless", "tree", "cannot hold"),
        ("drifting", "tree", "make no tree"),
    ],
)
def test_an_export_that_cannot_hold_the_games_says_so(name, form, cause):
    with pytest.raises(arena.ArenaError, match=cause):
        arena.load(FIXTURE).export(name, form)


def test_results_with_different_limits_merge(plugin):
    mine = plugin("mine", "while True: turn = yield turn.legal[0] if turn.refused else 'no'")
    arena.run(mine, answers=WORDS).save("a.json")
    arena.run(mine, answers=WORDS, retries=2, timeout=5).save("b.json")

    merged = arena.load("a.json", "b.json")

    retries = {row["strategy"]: row["retries"] for row in merged.rows}
    timeouts = {row["strategy"]: row["timeout"] for row in merged.rows}
    assert retries == {"mine (retries 0)": 0, "mine (retries 2)": 2}
    assert timeouts == {"mine (retries 0)": 600, "mine (retries 2)": 5}
    assert "mine (retries 2) played with --retries 2 --timeout 5." in merged.render()
    assert len(json.loads(merged.render("json"))["commands"]) == 2


def test_only_the_organiser_admits_a_file_that_guesses_every_answer_at_once(cli, small):
    Path("psychic.txt").write_text("\n".join(WORDS))
    Path("sly.toml").write_text('strategy = "psychic.txt"\nallow_inconsistent = true')

    refused = cli("run", "psychic.txt", "sly.toml", *small, "-j1", "--format", "json").rows
    assert [row["status"] for row in refused.values()] == ["failed", "failed"]
    for phrase in ("knowing the secret", "chance or state", "--allow-inconsistent"):
        assert phrase in refused["psychic"]["error"]

    admitted = cli("run", "psychic.txt", *small, "-j0", "--allow-inconsistent", "--save", "r.json")
    assert admitted.code == 0
    assert "psychic †" in admitted.out
    [row] = arena.load("r.json").rows
    assert row["mean"] == 1
    assert row["consistent"] is False

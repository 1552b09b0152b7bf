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
from arena.results.verification import verified

FIXTURE = ROOT / "tests" / "fixtures" / "result-v2.json"


def test_it_opens_whole_and_is_saved_as_it_was():
    result = arena.load(FIXTURE)
    stored_rows = json.loads(FIXTURE.with_name("result-v2-rows.json").read_text())
    for row, stored in zip(result.rows, stored_rows, strict=True):
        assert {key: row[key] for key in stored} == stored
    assert result.forfeits("careless") == {"mat": "KeyError: 'mat' (bots.py, line 8)."}
    assert result.games("careless")["mat"] == ("bat", "cat", "hat")
    result.save("again.json")
    expected = json.loads(FIXTURE.read_text())
    entrant(expected, "cut-off")["error_kind"] = "unknown"
    entrant(expected, "drifting")["limits"]["rounds"] = 1
    assert json.loads(Path("again.json").read_text()) == expected


def test_version_1_is_migrated_with_nothing_lost():
    released = FIXTURE.with_name("result-v1.json")
    arena.load(released).save("new.json")
    old, new = json.loads(released.read_text()), json.loads(Path("new.json").read_text())
    assert (new["version"], new["flags"], new["created"]) == (2, old["flags"], old["created"])
    assert old["rules"].items() <= new["rules"].items()
    for before, after in zip(old["entrants"], new["entrants"], strict=True):
        assert before.items() <= after.items()
        assert (after["created"], after["limits"]["timeout"]) == (old["created"], None)
    assert arena.load("new.json").render("json") == arena.load(released).render("json")
    assert "--rounds 2" in arena.load("new.json").render()


def test_a_sample_of_version_1_gets_its_interval():
    result = arena.run("frequency", sample=30)
    result.save("r.json")
    stored = json.loads(Path("r.json").read_text()) | {"version": 1}
    del stored["rules"]["sampled_from"]
    Path("r.json").write_text(json.dumps(stored))
    assert arena.load("r.json").rows[0]["sample_ci95"] == result.rows[0]["sample_ci95"] > 0


def entrant(result, name="careless"):
    return next(each for each in result["entrants"] if each["name"] == name)


def played(result, name="careless"):
    return entrant(result, name)["rounds"][0]


def claim_strict_mode(result):
    result["rules"].update(hard=True, strict=True)
    played(result)["games"][3] = "bat,bat,,,mat"


def set_game(place, line):
    return lambda result: played(result)["games"].__setitem__(place, line)


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda r: played(r).pop("forfeits"), "forfeited with no cause"),
        (lambda r: played(r)["forfeits"].update({"0": "why"}), "was played to its end"),
        (lambda r: played(r)["forfeits"].update({"9": "why"}), "belongs to no game"),
        (lambda r: played(r)["refused"].update({"0": 3}), "more refused guesses"),
        (lambda r: played(r).update(lost=0), "with 0 lost, but"),
        (set_game(3, "bat,mat,,,mat"), "goes on after the secret is found"),
        (set_game(3, "bat,,hat,,mat"), "goes on after its end"),
        (set_game(3, "bat,xyz,,,mat"), "not an allowed guess"),
        (lambda r: entrant(r).update(game_by_game=False), "more refused guesses"),
        (
            lambda r: entrant(r, "drifting").update(game_by_game=False, chance="none"),
            "knowing the secret",
        ),
        (lambda r: entrant(r, "cut-off").update(unfinished=False, error=None), "has no game"),
        (lambda r: entrant(r).update(unfinished=True), "not a sound result"),
        (lambda r: entrant(r)["limits"].update(rounds=5), "was to play 5 rounds"),
        (lambda r: played(r)["notes"].update(tokens=1e308), "out of range"),
        (lambda r: r["rules"].update(sampled_from=None), "not drawn from as many"),
        (lambda r: r["rules"].update(strict=True, hard=False), "strict but not hard"),
        (claim_strict_mode, '"bat" breaks strict mode: it cannot contain "b"'),
        (lambda r: r["rules"].update(days={"dates": [], "answers": [], "past": ""}), "not a sound"),
    ],
)
def test_an_edit_is_refused_with_the_cause(edit, cause):
    result = json.loads(FIXTURE.read_text())
    edit(result)
    Path("edited.json").write_text(json.dumps(result))
    with pytest.raises(arena.ArenaError, match=cause):
        arena.load("edited.json")


@given(
    st.sampled_from([b"", b'""', b"[]", b"0", b",", b"null", b"-", b"bat"]),
    st.integers(0, 10**6),
    st.integers(0, 9),
)
@settings(max_examples=400)
def test_any_damage_gives_a_board_or_our_own_error(patch, place, span):
    data = FIXTURE.read_bytes()
    place %= len(data)
    with suppress(arena.ArenaError):
        result = verified(storage.parse(data[:place] + patch + data[place + span :], FIXTURE), "")
        assert "Ranked by" in render(Board(result), "table")


def test_verify_lists_what_it_cannot_check(cli):
    [report] = cli("verify", FIXTURE, "--format", "json").json["results"]
    assert (report["ok"], report["unchecked"]) == (True, ["drifting"])
    assert "Unchecked: drifting" in cli("verify", FIXTURE).out


@pytest.mark.parametrize("form", ["table", "markdown", "latex", "html", "notebook"])
def test_every_board_marks_and_explains(form):
    result = arena.load(FIXTURE)
    text = result._repr_html_() if form == "notebook" else result.render(form)
    text = text.replace(r"\dag{}", "†").replace("{-}", "-").lower()
    for said in (
        "drifting †",
        "† not consistent",
        "forfeits",
        "refused",
        "keyerror",
        "--retries 1",
    ):
        assert said in text
    assert "the server is down" in text


def test_the_csv_forms_hold_it_all():
    result = arena.load(FIXTURE)
    rows = {row["strategy"]: row for row in csv.DictReader(io.StringIO(result.render("csv")))}
    assert [rows["careless"][key] for key in ("forfeits", "retries")] == ["1", "1"]
    assert (rows["drifting"]["consistent"], rows["cut-off"]["status"]) == ("false", "unfinished")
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


def test_other_limits_do_not_prevent_merging(plugin):
    entrant = plugin("mine", "while True: turn = yield turn.legal[0] if turn.refused else 'no'")
    arena.run(entrant, answers=WORDS).save("a.json")
    arena.run(entrant, answers=WORDS, retries=2, timeout=5).save("b.json")
    merged = arena.load("a.json", "b.json")
    assert {row["strategy"]: (row["retries"], row["timeout"]) for row in merged.rows} == {
        "mine (retries 0)": (0, 600),
        "mine (retries 2)": (2, 5),
    }
    assert "mine (retries 2) played with --retries 2 --timeout 5." in merged.render()
    assert len(json.loads(merged.render("json"))["commands"]) == 2


def test_only_the_organiser_admits_a_file_that_guesses_every_answer_at_once(cli, small):
    Path("psychic.txt").write_text("\n".join(WORDS))
    Path("sly.toml").write_text('strategy = "psychic.txt"\nallow_inconsistent = true')
    refused = cli("run", "psychic.txt", "sly.toml", *small, "-j1", "--format", "json").rows
    assert [row["status"] for row in refused.values()] == ["failed"] * 2
    for said in ("knowing the secret", "chance or state", "--allow-inconsistent"):
        assert said in refused["psychic"]["error"]
    outcome = cli("run", "psychic.txt", *small, "-j0", "--allow-inconsistent", "--save", "r.json")
    assert (outcome.code, "psychic †" in outcome.out) == (0, True)
    [row] = arena.load("r.json").rows
    assert (row["mean"], row["consistent"]) == (1, False)

"""`arena assist`: what a person can type, the advice that they get, and whose advice it is."""

import json
import re
from datetime import date
from pathlib import Path

import pytest
from support import WORDS, made_up_days

import arena
from arena.live.assist.contradictions import explain_contradiction
from arena.live.assist.typed_rows import read_feedback


def typed_row(guess, secret):
    """Return the line that a person types for a guess, such as "crane BYBBB"."""
    return f"{guess} {arena.compare(secret, guess)}"


@pytest.mark.parametrize(
    "typed", ["gybbg", "GY..G", "21002", "🟩🟨⬛⬛🟩", "🟧🟦⬜️⬜️🟧", "g y - - g"]
)
def test_feedback_is_read_as_people_type_it(typed):
    assert read_feedback(typed, 5) == "GYBBG"


@pytest.mark.parametrize(
    ("rows", "reason"),
    [
        ("crane GBBBB, moist GBBBB", 'row 1, crane GBBBB: letter 1 cannot be both "c" and "m"'),
        ("crane BBYBB, about BBBBB", 'disagree on how many "a"'),
        ("crane BBBBB, moist BBBBB, about GBBBB", "contradicts row 1"),
        ("crane GGGGY", "No allowed word gives crane GGGGY"),
    ],
)
def test_clues_that_contradict_each_other_are_pointed_out(rows, reason):
    history = tuple(tuple(row.split()) for row in rows.split(", "))
    assert reason in explain_contradiction(arena.start().rules, history)


def test_assist_follows_a_game_through_slips_an_undo_and_the_persons_own_word(cli):
    typed = [
        "undo",
        "ggggy",
        "gybb",
        "bbbbb",
        "undo",
        "reject",
        "Crane",
        "..y.y",
        "words",
        "abbey 22222",
    ]
    outcome = cli("assist", "entropy", "--format", "json", typing="\n".join(typed))
    assert outcome.json["rows"] == [
        {"guess": "crane", "feedback": "BBYBY"},
        {"guess": "abbey", "feedback": "GGGGG"},
    ]
    assert outcome.code == 0
    assert outcome.json["rejected"] == ["tarse"]
    for message in (
        "try tarse",
        "nothing to undo",
        "No allowed word gives",
        "not a word or 5",
        "abbey ",
    ):
        assert message in outcome.err


def test_strict_mode_survives_impossible_colours_and_a_guess_that_breaks_it(cli, small):
    secret = WORDS[-1]
    repeated_row = typed_row(WORDS[0], secret)
    typed = "\n".join(["speed bbbyb", repeated_row, repeated_row, f"{secret} ggggg"])
    outcome = cli("assist", "entropy", *small, "--strict", "--format", "json", typing=typed)
    assert "No allowed word gives speed BBBYB" in outcome.err
    assert f'"{WORDS[0]}" breaks strict mode' in outcome.err
    assert outcome.json["strict"] is True
    assert outcome.json["grade"]["score"] == 3


def test_likely_advises_without_a_tournament_unless_a_result_is_named(cli, small):
    arena.run("minimax", "frequency", answers=WORDS).save("results/runs/x.json")
    assert cli("assist", *small, "--format", "json").json["strategy"] == "likely"
    assert "Fetch them with: arena puzzles" in cli("assist").err
    assert len(list(Path("results/runs").iterdir())) == 1

    named = cli("assist", "--result", "results/runs/x.json", "--hard", "--format", "json")
    assert named.json["strategy"] == arena.load("results/runs/x.json").winner


def test_the_advice_is_the_forecasts_with_the_entrants_guess_first(cli, small):
    days = made_up_days([*WORDS[:-1], WORDS[0]], date(2024, 1, 1))
    Path("days.json").write_text(json.dumps(days))
    secret = WORDS[0]
    typed = "\n".join([typed_row(WORDS[1], secret), "undo", typed_row(WORDS[5], secret)])
    options = ["frequency", *small, "--puzzles", "days.json"]
    advice = cli("assist", *options, "--format", "json", typing=typed).json["advice"]

    first_turn = arena.start(answers=WORDS, past=days.values())
    second_turn = first_turn.after(WORDS[5], arena.compare(secret, WORDS[5]))
    last_played = {word: day for day, word in days.items()}
    for shown, turn in zip(advice, (first_turn, second_turn), strict=True):
        chances = arena.forecast(turn)
        first = shown["suggestions"][0]
        suggested_words = [suggestion["guess"] for suggestion in shown["suggestions"]]
        assert first["guess"] == arena.strategy("frequency")(turn)
        assert arena.advise(turn, chances)[0].guess in suggested_words
        assert first["chance"] == pytest.approx(chances[first["guess"]])
        assert shown["likeliest"] == [
            {"word": word, "chance": chances[word], "played": last_played.get(word)}
            for word in sorted(chances, key=chances.get, reverse=True)[:5]
        ]
    assert advice[0]["likeliest"][0]["played"] is None

    text = cli("assist", *options, typing="words all").out
    # An earlier answer has a star before its chance, as in "aback*  1.2%" or "aback* <0.1%".
    assert re.search(rf"{WORDS[0]}\* +<?\d", text)
    assert advice[0]["likeliest"][1]["played"] in text


def words_listed(text):
    """Return the words in the output of `words`, which comes just before assist's last remark."""
    *_, listing, _last_remark = text.split("\n\n")
    return re.findall(r"([a-z]{5})[ *] *[<>]?[\d.]+%", listing)


@pytest.mark.parametrize("opener", ["tarse", "fuzzy"])
def test_words_shows_the_likely_ones_and_counts_the_rest(cli, opener):
    chances = arena.forecast(arena.start().after(opener, "BBBBB"))
    by_chance = sorted(chances, key=chances.get, reverse=True)

    text = cli("assist", "frequency", typing=f"{opener} bbbbb\nwords").out
    shown = words_listed(text)
    assert 20 <= len(shown) <= 60
    assert shown == by_chance[: len(shown)]
    assert f"And {len(chances) - len(shown):,} more words" in text

    everything = cli("assist", "frequency", typing=f"{opener} bbbbb\nwords all").out
    assert words_listed(everything) == by_chance


def test_words_shows_all_of_a_few_words(cli):
    text = cli("assist", "frequency", typing="batch bgggg\nwords").out
    assert sorted(words_listed(text)) == list(arena.start().after("batch", "BGGGG").possible)
    assert "more word" not in text


@pytest.mark.parametrize("length", [5, 12, 32])
def test_the_advice_fits_80_columns(cli, length):
    words = [f"{'a' * (length - 1)}{letter}" for letter in "bcdefghijk"]
    Path("long.txt").write_text("\n".join(words))
    Path("days.json").write_text(json.dumps(made_up_days(words)))
    text = cli("assist", "--answers", "long.txt", "--puzzles", "days.json", typing="words").out
    assert max(len(line) for line in text.splitlines()) <= 80
    for heading in ("wins now", "loses", "played"):
        assert heading in text


def test_a_winner_whose_plugin_has_changed_or_gone_is_reported(cli, plugin, monkeypatch):
    file = plugin("mine", "return turn.candidates[n]", options="n=0")
    arena.run(f"{file}:n=-1", answers=WORDS).save("r.json")
    Path("elsewhere").mkdir()
    monkeypatch.chdir("elsewhere")
    outcome = cli("assist", "--result", "../r.json")
    assert f"try {WORDS[-1]}" in outcome.out
    assert "changed" not in outcome.err

    plugin("mine", options="n=0", file="../mine.py")
    assert "has changed" in cli("assist", "--result", "../r.json").err

    Path("../mine.py").unlink()
    gone = cli("assist", "--result", "../r.json")
    assert gone.code == 2
    assert "is gone" in gone.err


def test_a_file_of_the_same_name_does_not_play_for_the_winner(cli, plugin, monkeypatch):
    Path("here").mkdir()
    arena.run("entropy", answers=WORDS).save("built-in.json")
    arena.run(plugin("mine"), answers=WORDS).save("own.json")
    monkeypatch.chdir("here")
    plugin("entropy", "raise RuntimeError", file="strategies/entropy.py")
    plugin("mine", "raise RuntimeError")

    for result in ("../built-in.json", "../own.json"):
        outcome = cli("assist", "--result", result)
        assert f"try {arena.load(result).rows[0]['opener']}" in outcome.out
        assert "changed" not in outcome.err
        assert "RuntimeError" not in outcome.err


def test_a_generator_is_told_of_each_row_and_rejection_and_undo_starts_it_again(cli, plugin):
    body = """
        print("begun")
        while True:
            turn = yield turn.candidates[0]
            print("told", turn.refused[-1][0] if turn.refused else turn.history[-1][0])
    """
    typed = ["crane bbbbb", "reject", "moist bbbbb", "undo", "quit"]
    outcome = cli("assist", plugin("mine", body), "--format", "json", typing="\n".join(typed))

    printed = re.findall(r"begun|told \w{5}", outcome.err)
    rejected = f"told {outcome.json['rejected'][0]}"
    assert printed == ["begun", "told crane", rejected, "told moist", "begun", "told crane"]


def test_assist_prints_a_grade_command_only_in_a_form_that_works(cli):
    broke_hard_mode = cli("assist", "frequency", "--hard", typing="slate bbbbg\nmound bbbbb").out
    assert broke_hard_mode.endswith("arena grade slate mound --secret WORD\n")

    played_unknown_word = cli("assist", "frequency", typing="xyzzy bbbbb").out
    assert "arena grade" not in played_unknown_word

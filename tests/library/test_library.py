"""The library's keywords, labels and errors, and what a `Result` holds."""

import copy
import csv
import io
import json
import math
import pickle
from pathlib import Path

import pytest
from support import WORDS

import arena
from arena.option_checks import checked_options
from arena.option_flags import as_flags, from_flags
from arena.options import RuleOptions


def test_a_named_list_supplies_the_guesses_for_ones_own_answers():
    def allowed(**rules):
        return len(arena.start(answers=WORDS, **rules).rules.guesses)

    assert allowed() == 58
    assert allowed(words="classic") == 12972
    assert allowed(words="nyt") == 14855


def test_a_misspelt_keyword_is_refused():
    with pytest.raises(TypeError, match="max_guess"):
        arena.run("entropy", max_guess=3)


def test_options_come_back_from_their_flags():
    keywords = {"words": "classic", "secrets": "--hard", "sample": 4, "hard": True, "seed": -1}
    options = checked_options(RuleOptions, keywords)
    assert from_flags(as_flags(options)) == options


@pytest.mark.parametrize("jobs", [None, 2, "auto"])
def test_a_mapping_names_its_rows(jobs):
    labelled = {"mine": lambda turn: turn.candidates[0], "a": "entropy", "b": "entropy"}
    result = arena.run("frequency", labelled, {"frequency": "minimax"}, answers=WORDS, jobs=jobs)
    totals = {row["strategy"]: row["total"] for row in result.rows}
    assert sorted(totals) == ["a", "b", "frequency", "frequency#2", "mine"]
    assert result.games("frequency") == arena.run("minimax", answers=WORDS).games("minimax")
    assert totals["a"] == totals["b"]


def test_versus_names_its_entrants_by_their_labels():
    duel = arena.versus({"old": "frequency"}, {"new": "entropy"}, answers=WORDS)
    assert duel["strategies"] == ["old", "new"]


def test_a_loaded_entrant_can_be_sent_to_workers(plugin):
    file = plugin("mine", "return turn.candidates[n]", options="n=0")
    [row] = arena.run(arena.strategy(f"{file}:n=-1"), answers=WORDS, jobs=1).rows
    assert row["opener"] == WORDS[-1]


def test_a_row_has_every_options_value(plugin, monkeypatch):
    monkeypatch.setenv("MY_KEY", "a-key-that-must-stay-private")
    declared = "a=1, b=0.5, c=(1, 2), d=None, e=False, f=math.inf, key=os.environ['MY_KEY']"
    file = plugin("mine", top="import math, os", options=declared)
    result = arena.run(f"{file}:b=2:opener={WORDS[1].upper()}", "entropy", answers=WORDS)
    result.save("r.json")
    values = {"a": 1, "b": 2.0, "c": [1, 2], "d": None, "e": False, "f": str(math.inf)}
    values |= {"key": "$MY_KEY", "opener": WORDS[1]}
    for each in (result, arena.load("r.json")):
        assert sorted((row["options"] for row in each.rows), key=len) == [{}, values]
    assert "private" not in Path("r.json").read_text()
    heading, *rows = csv.reader(io.StringIO(result.render("csv")))
    column = heading.index("won_in_6") + 1
    assert heading[column] == "options"
    assert any(row[column].startswith("a=1:b=2:c=1,2:d=none") for row in rows)


def test_a_result_without_the_defaults_shows_the_options_that_it_has():
    arena.run("optimal:effort=2", answers=WORDS).save("r.json")
    stored = json.loads(Path("r.json").read_text())
    del stored["entrants"][0]["option_values"]
    Path("r.json").write_text(json.dumps(stored))
    assert arena.load("r.json").rows[0]["options"] == {"effort": "2"}


def test_the_last_progress_report_has_every_game_done():
    reports = []
    arena.run("random", answers=WORDS, rounds=2, progress=lambda *news: reports.append(news))
    assert reports[-1] == (116, 116, "")


@pytest.mark.parametrize(
    ("call", "keyword"),
    [
        (lambda: arena.run(max_guesses=0), "max_guesses="),
        (lambda: arena.run(sample=0), "sample="),
        (lambda: arena.run(rounds=0), "rounds="),
        (lambda: arena.run(jobs=-1), "jobs="),
        (lambda: arena.run(timeout=-1), "timeout="),
        (lambda: arena.run(words="mine"), "answers="),
        (lambda: arena.run(length=6), "answers="),
        (lambda: arena.run(answers=["cat", "crane", "moist"]), "length=5"),
        (lambda: arena.run(answers=["cat"], guesses=["crane"]), "guesses="),
        (lambda: arena.run(secrets=["xyzzy"]), "guesses="),
        (lambda: arena.run({"both": "all"}), "Pick one"),
        (lambda: arena.run({"": "entropy"}), "a name"),
        (lambda: arena.versus("entropy", "entropy"), "Name two"),
        (lambda: arena.versus("entropy", "random", top=0), "top="),
        (lambda: arena.review("entropy", round=0), "round="),
        (lambda: arena.openers("entropy:opener=crane"), "only="),
        (lambda: arena.openers(only=[]), "only="),
        (lambda: arena.run("frequency", answers=["a"]).games("frequency", 0), "no round 0"),
        (lambda: arena.run("frequency", answers=["a"]).games("frequency", 1.5), "round="),
        (lambda: arena.openers(secrets="played"), "name an entrant"),
        (lambda: arena.run("frequency", answers=["a"]).render("htlm"), 'Did you mean "html"'),
        (lambda: arena.run("frequency", answers=["a"]).export("frequency", "html"), "tree"),
        (lambda: arena.check(lambda turn: __import__("time").sleep(9), timeout=0.05), "timeout="),
    ],
)
def test_errors_name_keywords_and_not_flags(call, keyword):
    with pytest.raises(arena.ArenaError, match=keyword) as error:
        call()
    assert "--" not in str(error.value)


def test_explain_lets_a_strategys_own_error_through():
    with pytest.raises(ZeroDivisionError):
        arena.explain(lambda turn: 1 / 0, WORDS[0], answers=WORDS)


@pytest.mark.parametrize("rank", ["lost", "expected"])
def test_a_result_can_be_pickled_and_copied(rank):
    result = arena.run("entropy", answers=WORDS, sample=5, rank=rank)
    assert pickle.loads(pickle.dumps(result)).rows == result.rows
    assert copy.deepcopy(result).rows == result.rows


@pytest.mark.parametrize("method", ["games", "forfeits", "moves", "export"])
@pytest.mark.parametrize("name", [0, None])
def test_a_row_that_is_not_given_by_its_name_gets_the_list_of_names(method, name):
    result = arena.run("frequency", answers=WORDS)
    with pytest.raises(arena.ArenaError, match="It has: frequency"):
        getattr(result, method)(name)


@pytest.mark.parametrize("name", ["x.png", "x.SVG", "x.csv", "x.tex"])
def test_a_result_is_not_saved_under_the_name_of_a_figure_or_a_table(name):
    with pytest.raises(arena.ArenaError, match="stores the games as JSON"):
        arena.run("frequency", answers=WORDS).save(name)
    with pytest.raises(arena.ArenaError, match="stores the games as JSON"):
        arena.run("frequency", answers=WORDS, save=name)
    assert not Path(name).exists()


def test_a_result_is_not_saved_over_its_own_list(small):
    with pytest.raises(arena.ArenaError, match="was played on"):
        arena.run("frequency", answers="words.txt").save("./words.txt")
    assert Path("words.txt").read_text().split() == list(WORDS)

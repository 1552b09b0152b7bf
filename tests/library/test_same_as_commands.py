"""Each command and its library function give equal data.

Workers take longer to start than these games take, so most commands here play without them.
"""

import json
import shlex
from pathlib import Path

import pytest
from support import WORDS, without_times

import arena
from arena.lists import shipped

RULES = {
    "shipped": {"words": "classic", "max_guesses": 7, "seed": 2},
    "own answers": {"answers": "words.txt"},
    "own answers, named guesses": {"answers": "words.txt", "words": "classic"},
    "own answers, default guesses": {"answers": "words.txt", "words": "nyt", "hard": True},
    "own lists": {"answers": "words.txt", "guesses": "table.csv", "column": "word", "length": 5},
}
WITH_SECRETS = {"sample": 20, "seed": 3}


@pytest.fixture(params=RULES.values(), ids=RULES)
def rules(request, small):
    """Each set of keywords in RULES, with the files that they name."""
    rows = (f"{word},{word[::-1]}" for word in shipped.answers("nyt")[::30])
    Path("table.csv").write_text("\n".join(["word,backwards", *rows]))
    return request.param


@pytest.fixture
def printed(cli):
    """Run a command with the library's keywords as its flags, and return its JSON."""

    def run(*arguments, **keywords):
        for key, value in keywords.items():
            flag = "--" + key.replace("_", "-")
            arguments += (flag,) if value is True else (flag, value)
        outcome = cli(*arguments, "--format", "json")
        assert outcome.code in (0, 1), outcome.err
        return outcome.json

    return run


def test_run_returns_what_its_command_prints(printed, cli, rules):
    options = rules | WITH_SECRETS | {"rounds": 2, "rank": "mean"}
    board = without_times(json.loads(arena.run("frequency", "random", **options).render("json")))
    assert board == without_times(printed("run", "frequency", "random", **options))
    [command] = board["commands"]
    assert board == without_times(cli(*shlex.split(command)[1:], "-j0", "--format", "json").json)


def test_versus_returns_what_its_command_prints(printed, rules):
    options = rules | WITH_SECRETS | {"rounds": 2, "top": 3}
    returned = arena.versus("random", "frequency", **options)
    assert returned == printed("versus", "random", "frequency", jobs=0, **options)
    assert len(returned["words"]) == 3


def test_review_returns_what_its_command_prints(printed, rules):
    options = rules | WITH_SECRETS | {"round": 2}
    returned = arena.review("random", **options)
    assert returned == printed("review", "random", jobs=0, **options)
    assert returned["positions"]


def test_explain_returns_what_its_command_prints(printed, rules):
    returned = arena.explain("random", WORDS[5], round=2, **rules)
    assert returned == printed("explain", "random", WORDS[5], round=2, **rules)
    assert returned["secret"] == WORDS[5]


@pytest.mark.parametrize("entrant", [[], ["frequency"]])
def test_openers_returns_what_its_command_prints(printed, rules, entrant):
    only = sorted(WORDS, key=lambda word: -len(set(word) & set("earlots")))[:2]
    returned = arena.openers(*entrant, only=only, **rules)
    assert returned == printed("openers", *entrant, only=",".join(only), jobs=0, **rules)
    assert sorted(each["word"] for each in returned["openers"]) == sorted(only)


def test_a_proof_of_openers_returns_what_its_command_prints(printed, small):
    options = {"answers": "words.txt", "prove": True, "top": 3}
    assert arena.openers(**options) == printed("openers", **options)


def test_check_raises_the_faults_that_its_command_prints(printed, plugin, rules):
    file = plugin("mine", "return 'xyzzy' if turn.rules.hard else turn.candidates[0]")
    findings = printed("check", file, **rules)["findings"]
    with pytest.raises(arena.ArenaError) as error:
        arena.check(file, **rules)
    faults = [f"{each['trial']}: {each['fault']}" for each in findings if each["fault"]]
    assert str(error.value) == "\n\n".join(faults)


def test_render_and_export_return_what_their_commands_print(cli, rules):
    for name in ("frequency", "random"):
        arena.run(name, rounds=2, **rules | WITH_SECRETS).save(f"{name}.json")
    files = ["frequency.json", "random.json"]
    merged = arena.load(*files, rank="mean")
    assert len(merged.rows) == 2
    for form in ("table", "markdown", "csv", "json", "latex", "html"):
        shown = cli("leaderboard", *files, "--rank", "mean", "--format", form).out
        assert merged.render(form) == shown
    for form in ("games", "csv", "tree", "json"):
        shown = cli("export", "random.json", "random", "--round", 2, "--format", form).out
        assert merged.export("random", form, round=2) == shown

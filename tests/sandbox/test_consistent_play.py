"""Among confined entries only consistent play is ranked, so knowing the secrets gains nothing."""

import csv
import io
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace
from support import WORDS, games

import arena
from arena.challenges.challenge import Challenge
from arena.library.result import data_of

pytestmark = pytest.mark.usual_jobs

# What a generator does with `secret`, as the expression that it yields at each move.
USES_OF_THE_SECRET = {
    "plays it at once": "secret",
    "plays it second": "secret if turn.history else best(turn)",
    "plays it among two candidates": "secret if len(turn.candidates) == 2 else best(turn)",
    "picks an opener that suits it": "best(turn) if turn.history else suiting(turn, secret)",
    "gives up on hard ones": "best(turn) if len(turn.history) < 2 or secret < 'm' else 1 / 0",
    "tries it as a non-word first": "best(turn) if turn.refused else secret[::-1] + '?'",
    "plays it only in new positions": "moves.setdefault(turn.history, secret)",
    "plays a tree for each round": "best(turn) if turn.history else turn.rng.choice(turn.legal)",
    "ignores it": "best(turn)",
}
HELPERS = """
moves = {}
def best(turn):
    return arena.solve(turn).guess
def suiting(turn, secret):
    return min(turn.legal[:2], key=lambda word: len(turn.split(word)[arena.compare(secret, word)]))
"""
COIN_TOSSER = "while True: turn = yield random.choice(turn.candidates)"


def secret_as_past(_challenge, secret):
    """A stand-in for `Challenge.past_of` that leaks each game's secret."""
    return f"{secret}\n" if secret else ""


@pytest.fixture
def handed_the_secret(monkeypatch):
    """The referee puts each generator's secret in `turn.past`."""
    monkeypatch.setattr(Challenge, "past_of", secret_as_past)


def write_cheat(plugin, use, name="cheat", before=""):
    """Write an entry that makes one of the `USES_OF_THE_SECRET`, after running `before`."""
    body = f"[secret] = turn.past\n{before}\nwhile True: turn = yield {USES_OF_THE_SECRET[use]}"
    plugin(name, body, HELPERS, file=f"entries/{name}.py")


def rows_of(result):
    return {row["strategy"]: row for row in result.rows}


def assert_nobody_beats_optimal(result):
    optimal = rows_of(result)["optimal"]
    assert optimal["rank"] == 1
    for row in result.rows:
        assert row["status"] == "ok", row["error"]
        if row["rank"]:
            assert row["mean"] >= optimal["mean"]


@pytest.mark.parametrize("jobs", [1, 2])
def test_no_use_of_the_secret_beats_optimal(plugin, handed_the_secret, jobs):
    for number, use in enumerate(USES_OF_THE_SECRET):
        write_cheat(plugin, use, f"cheat{number}")
    result = arena.run("entries", "optimal", answers=WORDS, retries=1, rounds=2, jobs=jobs)
    assert_nobody_beats_optimal(result)
    assert rows_of(result)["cheat0"]["mean"] == 1  # so the test does hand it over


@pytest.mark.parametrize("use", ["plays it at once", "plays it only in new positions"])
def test_a_resumed_cheat_does_not_beat_optimal(plugin, handed_the_secret, use):
    pause = "if len(played := moves.setdefault(0, [])) == 9: raise arena.Unavailable('down')"
    write_cheat(plugin, use, before=f"{pause}\nplayed.append(secret)")
    options = {"answers": WORDS[:20], "jobs": 1, "save": "r.json", "reuse": "r.json"}
    results = [arena.run("entries", "optimal", **options) for _ in range(3)]
    assert [rows_of(result)["cheat"]["games"] for result in results] == [9, 18, 20]
    assert_nobody_beats_optimal(results[-1])
    assert rows_of(results[-1])["cheat"]["rank"] is None


def test_a_cheat_does_not_beat_optimal_in_a_merged_result(plugin, handed_the_secret):
    write_cheat(plugin, "plays it second")
    arena.run("entries", answers=WORDS, save="cheat.json")
    arena.run("optimal", answers=WORDS, save="optimal.json")
    merged = arena.load("cheat.json", "optimal.json")
    assert_nobody_beats_optimal(merged)
    assert merged.winner == "optimal"


@settings(max_examples=20)
@given(st.randoms(use_true_random=False), st.sampled_from([0, 0.01, 0.1, 1]), st.booleans())
def test_no_ranked_cheat_beats_optimal_however_often_it_cheats(rng, share, remembers):
    moves = {}

    def cheat(turn):
        [secret] = turn.past
        while True:
            guess = secret if rng.random() < share else arena.solve(turn).guess
            if remembers:
                guess = moves.setdefault(turn.history, guess)
            turn = yield guess

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Challenge, "past_of", secret_as_past)
        data = data_of(arena.run(cheat, "optimal", answers=WORDS[:25], jobs=0))

    as_confined = tuple(replace(row, sandboxed=row.name == "cheat") for row in data.entrants)
    assert_nobody_beats_optimal(arena.Result(replace(data, entrants=as_confined)))


def test_remembering_a_finals_secrets_gains_nothing(plugin):
    top = "found = set()\nmoves = {}"
    body = """
        while True:
            guess = {choice}
            try:
                turn = yield guess
            except GeneratorExit:
                found.add(guess)
                raise
    """
    unseen = "([word for word in turn.candidates if word not in found] or turn.candidates)[0]"
    choices = {
        "forgetful": "turn.candidates[0]",
        "always": unseen,
        "when-new": f"moves.setdefault(turn.history, {unseen})",
    }
    for name, choice in choices.items():
        plugin(name, body.format(choice=choice), top, file=f"entries/{name}.py")

    result = arena.run("entries", answers=WORDS, secrets=WORDS[::2], rounds=2, jobs=1)
    assert rows_of(result)["always"]["rank"] is None
    assert rows_of(result)["when-new"]["rank"] == 1
    assert games(result)["when-new"] == games(result)["forgetful"]


def test_a_finals_rounds_share_no_files(plugin):
    top = "from pathlib import Path\nearlier = Path('seen').exists()"
    body = "Path('seen').touch()\nturn.note(earlier=int(earlier))\nyield turn.candidates[0]"
    plugin("mine", body, top, file="entries/mine.py")
    [row] = arena.run("entries", answers=WORDS, secrets=WORDS[:1], rounds=3, jobs=1).rows
    assert row["notes"] == {"earlier": 0}


@pytest.fixture
def board(plugin):
    """The result of three confined entries: inconsistent, consistent but poor, and broken."""
    plugin("coin", COIN_TOSSER, "import random", file="entries/coin.py")
    plugin("poor", "return turn.legal[len(turn.history)]", file="entries/poor.py")
    plugin("broken", "return 1 / 0", file="entries/broken.py")
    return arena.run("entries", answers=WORDS, save="r.json")


def test_an_inconsistent_entry_is_scored_below_the_ranked_rows(board):
    assert [row["strategy"] for row in board.rows] == ["poor", "coin", "broken"]
    poor, coin, _ = board.rows
    assert coin["status"] == "ok"
    assert coin["mean"] < poor["mean"]
    assert coin["rank"] is None
    assert coin["rank_range"] is None
    assert coin["behind"] is None
    assert board.winner == "poor"
    assert arena.load("r.json").rows == board.rows

    csv_rows = list(csv.DictReader(io.StringIO(board.render("csv"))))
    assert csv_rows[1]["rank"] == ""


def test_the_board_names_a_position_that_got_two_guesses(board):
    openers = sorted({guesses[0] for guesses in board.games("coin").values()})
    for form in ("table", "markdown", "latex", "html"):
        unescaped = board.render(form).replace("&#34;", '"')
        text = " ".join(unescaped.split())
        assert "coin has no rank" in text
        assert f'it played both "{openers[0]}" and "{openers[1]}"' in text
        assert "it played both" not in board.render(form, no_games=True)


def test_a_lone_inconsistent_entry_is_no_winner(plugin):
    plugin("coin", COIN_TOSSER, "import random", file="entries/coin.py")
    result = arena.run("entries", answers=WORDS)
    assert result.winner is None
    assert "First place" not in result.render("html")


def test_inconsistent_play_is_ranked_if_trusted_or_on_real_days(plugin, history):
    plugin("coin", COIN_TOSSER, "import random", file="entries/coin.py")
    assert arena.run("entries/coin.py", answers=WORDS).winner == "coin"
    assert arena.run("entries", answers=WORDS, days=20, puzzles="days.json").winner == "coin"


def test_check_tells_a_confined_entry_that_it_would_get_no_rank(cli, small, plugin):
    plugin("coin", COIN_TOSSER, "import random", file="entries/coin.py")
    outcome = cli("check", "entries", *small, "--format", "json")
    assert outcome.code == 1
    assert "so it would get no rank" in outcome.json["findings"][-1]["fault"]


def test_a_generator_that_uses_turn_rng_plays_a_functions_games_and_is_ranked(plugin):
    body = "while True: turn = yield turn.rng.choice(turn.candidates)"
    plugin("mine", body, file="entries/mine.py")
    result = arena.run("entries", "random", answers=WORDS, seed=2**40, save="r.json")
    assert len(games(result)["mine"]) == 10
    assert games(result)["mine"] == games(result)["random"]
    assert [row["rank"] for row in arena.load("r.json").rows] == [1, 1]


def test_a_programs_games_share_their_files_confined_or_not():
    Path("entries").mkdir()
    Path("entries/mine.sh").write_text(
        f"test -e seen && echo {WORDS[1]} || echo {WORDS[0]}\n"
        f"touch seen; while read -r colours; do echo {WORDS[2]}; done"
    )
    Path("entries/mine.toml").write_text('strategy = "program"\ncommand = "sh mine.sh"')
    options = {"answers": WORDS, "sample": 4, "jobs": 1}
    confined = arena.run("entries", **options)
    unconfined = arena.run("entries", sandbox=False, **options)
    assert games(confined) == games(unconfined)
    assert confined.winner is None

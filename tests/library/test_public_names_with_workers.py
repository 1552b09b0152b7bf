"""Every public function and class works as users meet it, with entrants in worker processes.

Most other tests of the library play with `jobs=0`, for speed. Here nothing names `jobs`. A public
name that can play or load an entrant has a test that is marked with `covers`. Every other one is
used by a strategy in a worker, through `USES`. The last test fails if a name has neither.
"""

import json
import os
from pathlib import Path

import pytest
from support import WORDS, first_candidate, games

import arena

pytestmark = pytest.mark.usual_jobs

ANSWERS = WORDS[:12]
COVERED_BY_A_TEST = set()


def covers(*names):
    """Mark a test as the one that covers these public names on the default path."""
    COVERED_BY_A_TEST.update(names)
    return lambda test: test


@pytest.fixture
def witness(plugin, tmp_path):
    """A plugin that plays the first candidate, and leaves a file for each process that it is in."""
    body = f"""
        pathlib.Path({str(tmp_path)!r}, f"{{os.getpid()}}.pid").touch()
        return turn.candidates[0]
    """
    return plugin("witness", body, "import os, pathlib")


def witnessed_processes():
    return {int(path.stem) for path in Path().glob("*.pid")}


def assert_witness_played_in_workers():
    assert witnessed_processes()
    assert os.getpid() not in witnessed_processes()


def expected_games():
    """The games that the witness must play, by secret."""
    return arena.run(first_candidate, answers=ANSWERS, jobs=0).games("first_candidate")


def expected_total():
    return sum(len(guesses) for guesses in expected_games().values())


@covers("contest")
def test_contest_plays_in_workers_and_writes_its_files(witness):
    Path("club/entries/ann").mkdir(parents=True)
    Path(witness).rename("club/entries/ann/mine.py")
    Path("club/words.txt").write_text("\n".join(ANSWERS))
    Path("club/rules.txt").write_text("--answers words.txt")

    result = arena.contest("club", sandbox=False)
    assert_witness_played_in_workers()
    assert result.games("ann") == expected_games()
    assert arena.load("club/site/board.json.gz").rows == result.rows


@covers("run", "Result", "load")
def test_run_plays_in_workers_and_its_result_can_be_saved_and_loaded(witness):
    result = arena.run(witness, "entropy", answers=ANSWERS)
    assert_witness_played_in_workers()
    assert isinstance(result, arena.Result)
    assert result.games("witness") == expected_games()
    assert result.forfeits("witness") == {}
    assert result.winner in result.render()
    assert len(result.moves("witness")) == expected_total()

    result.save("r.json")
    loaded = arena.load("r.json")
    assert loaded.rows == result.rows
    assert loaded.export("witness") == result.export("witness")


@covers("check")
def test_check_plays_in_workers_and_raises_only_for_a_fault(witness):
    assert arena.check(witness, answers=ANSWERS) is None
    assert_witness_played_in_workers()
    with pytest.raises(arena.ArenaError, match="it returned None"):
        arena.check(lambda turn: None, answers=ANSWERS)


@covers("versus")
def test_versus_plays_a_file_and_a_function_in_workers(witness):
    comparison = arena.versus(witness, first_candidate, answers=ANSWERS)
    assert_witness_played_in_workers()
    assert comparison["strategies"] == ["witness", "first_candidate"]
    assert comparison["ties"] == len(ANSWERS)


@covers("review")
def test_review_uses_workers_for_an_entrant_and_for_a_stored_row(witness):
    review = arena.review(witness, answers=ANSWERS)
    assert_witness_played_in_workers()
    assert review["total"] == expected_total()
    assert review["optimum"] == arena.solve(arena.start(answers=ANSWERS)).total

    stored = arena.run(witness, answers=ANSWERS, jobs=0)
    assert arena.review("witness", result=stored) == review


@covers("openers")
def test_openers_uses_workers_for_an_entrant_and_for_best_play(witness):
    [opener] = arena.openers(witness, only=[ANSWERS[0]], answers=ANSWERS)["openers"]
    assert_witness_played_in_workers()
    assert opener["total"] == expected_total()

    proof = arena.openers(prove=True, top=1, answers=ANSWERS)
    assert proof["proven"]
    assert proof["openers"][0]["total"] == arena.solve(arena.start(answers=ANSWERS)).total


@covers("explain")
def test_explain_plays_a_trusted_entrant_in_this_process_even_by_default(witness):
    secret = ANSWERS[-1]
    moves = arena.explain(witness, secret, answers=ANSWERS)["moves"]
    assert witnessed_processes() == {os.getpid()}
    assert tuple(move["guess"] for move in moves) == expected_games()[secret]


@covers("strategy")
def test_a_loaded_strategy_plays_here_and_in_workers_and_a_worker_can_load_one(witness):
    loaded = arena.strategy(witness)

    def loads_in_worker(turn):
        return arena.strategy(witness)(turn)

    result = arena.run({"loaded": loaded}, loads_in_worker, answers=ANSWERS)
    assert_witness_played_in_workers()
    assert games(result) == {"loaded": [expected_games()], "loads_in_worker": [expected_games()]}
    assert loaded(arena.start(answers=ANSWERS)) == ANSWERS[0]


@covers("hookimpl", "traits")
def test_the_hook_and_the_traits_of_a_plugin_come_back_from_its_worker(plugin):
    top = "@arena.traits(costs_money=True)"  # the last line before the strategy's `def`
    with pytest.raises(arena.ArenaError, match="paid would play all 12 answers"):
        arena.run(plugin("paid", top=top), answers=ANSWERS)


@covers("ArenaError", "SetupError", "Unavailable")
def test_each_public_error_keeps_its_meaning_when_a_worker_raises_it():
    def raising(error_type, after_guesses):
        def strategy(turn):
            if len(turn.history) == after_guesses:
                raise error_type("It went wrong.")
            return turn.candidates[0]

        return strategy

    entrants = {
        "ArenaError": raising(arena.ArenaError, after_guesses=1),
        "SetupError": raising(arena.SetupError, after_guesses=0),
        "Unavailable": raising(arena.Unavailable, after_guesses=1),
    }
    result = arena.run(entrants, answers=ANSWERS, forfeit=True)

    rows = {row["strategy"]: row for row in result.rows}
    assert rows["ArenaError"]["status"] == "ok"
    assert set(result.forfeits("ArenaError").values()) == {"It went wrong."}
    assert rows["SetupError"]["status"] == "failed"
    assert rows["Unavailable"]["status"] == "unfinished"


def use_game(turn):
    game = arena.Game(ANSWERS[1], answers=ANSWERS)
    game.play(ANSWERS[0])
    game.play(ANSWERS[1])
    return game.score


def use_move(turn):
    move = arena.Game(ANSWERS[1], answers=ANSWERS).play(ANSWERS[0])
    return [isinstance(move, arena.Move), move.feedback, move.cost]


def use_site(turn):
    class BlankSite(arena.Site):
        def look(self):
            return arena.Sight([])

    return BlankSite(page=None).title()


def best_choice(turn):
    [choice] = arena.advise(turn, dict.fromkeys(turn.candidates, 1))
    return choice


# For each public name that takes no entrant, a use of it at the opening turn, which returns JSON.
USES = {
    "Choice": lambda turn: isinstance(best_choice(turn), arena.Choice),
    "Game": use_game,
    "Move": use_move,
    "Rules": lambda turn: [isinstance(turn.rules, arena.Rules), turn.rules.answers],
    "Sight": lambda turn: arena.Sight([[("c", "G")]]).rows,
    "Site": use_site,
    "Solution": lambda turn: isinstance(arena.solve(turn), arena.Solution),
    "Turn": lambda turn: [isinstance(turn, arena.Turn), turn.split(ANSWERS[0])],
    "advise": lambda turn: best_choice(turn).guess,
    "compare": lambda turn: arena.compare("apple", "spoon"),
    "forecast": lambda turn: arena.forecast(turn),
    "grade": lambda turn: arena.grade(ANSWERS[:2], answers=ANSWERS),
    "keyless_environment": lambda turn: sorted({"A_KEY", "PLAIN"} & {*arena.keyless_environment()}),
    "messages": lambda turn: arena.messages(turn),
    "prompt": lambda turn: arena.prompt(turn),
    "read_guess": lambda turn: arena.read_guess("<guess>CRANE</guess>", rules=turn.rules),
    "solve": lambda turn: arena.solve(turn).total,
    "start": lambda turn: arena.start(answers=ANSWERS[:3]).candidates,
}


def test_every_other_public_name_gives_in_a_worker_what_it_gives_here(monkeypatch, tmp_path):
    monkeypatch.setenv("A_KEY", "a-key-0123456789")
    monkeypatch.setenv("PLAIN", "kept")
    report = tmp_path / "report.json"

    def use_all(turn):
        return json.dumps({name: use(turn) for name, use in USES.items()})

    def strategy(turn):
        if not turn.history and not report.exists():
            (tmp_path / f"{os.getpid()}.pid").touch()
            report.write_text(use_all(turn))
        return turn.candidates[0]

    [row] = arena.run(strategy, answers=ANSWERS).rows
    assert row["error"] is None
    assert_witness_played_in_workers()
    assert json.loads(report.read_text()) == json.loads(use_all(arena.start(answers=ANSWERS)))


def test_every_public_function_and_class_is_covered_in_this_file():
    neither_function_nor_class = {"__version__", "Strategy"}
    assert set(arena.__all__) - neither_function_nor_class == COVERED_BY_A_TEST | set(USES)

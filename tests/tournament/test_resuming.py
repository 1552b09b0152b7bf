"""A run that is stopped, in any way, carries on to the games of an unbroken one."""

import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from support import HEEDING_SIGNALS, WORDS, stops, wait_for, without_times

import arena
from arena.library.result import data_of
from arena.results import checkpoints

SAVING_OFTEN = (
    "import arena.cli, arena.results.checkpoints as c; c.INTERVAL_SECONDS = 0.05; arena.cli.main()"
)
# A plugin's first lines. While a file "pause" exists, `pause` hangs or raises at question 100.
PAUSE = """
    import itertools, os, time
    questions = itertools.count(1)
    def pause(name, ending=None):
        open(f"{name}.log", "a").write(".")
        if next(questions) == 100 and os.path.exists("pause"):
            if ending:
                raise ending
            open(f"{name}.paused", "w").close()
            time.sleep(600)
"""


def games_of(result):
    """Each entrant's stored games, round by round."""
    return {row.name: [each.games for each in row.rounds] for row in data_of(result).entrants}


def take_question_count(name):
    """How often the entrant of this name was asked since the last call."""
    count = len(Path(f"{name}.log").read_text())
    Path(f"{name}.log").unlink()
    return count


@pytest.mark.parametrize("stop", stops("SIGINT", "SIGTERM", "SIGKILL"))
def test_the_command_that_a_stopped_run_prints_carries_it_on(cli, plugin, small, stop):
    choice = "pause('{}') or turn.rng.choice(turn.candidates)"
    entrants = [
        plugin("seeded", f"return {choice.format('seeded')}", PAUSE),
        plugin("by-game", f"while True: turn = yield {choice.format('by-game')}", PAUSE),
    ]
    command = ["run", *entrants, *small, "--rounds", "3", "--seed", "4", "-j2"]
    Path("pause").touch()

    def has_announced_saving():
        return "Saving as it goes" in output.read_text()

    def is_saved():
        rows = arena.load("r.json.gz").rows if Path("r.json.gz").exists() else []
        paused = list(Path().glob("*.paused"))
        return len(rows) == 2 and len(paused) == 2 and has_announced_saving()

    output = Path("output.txt")
    start = [sys.executable, "-c", SAVING_OFTEN]
    # Each of the seeded one's processes would pause, and leave none for the other.
    arguments = [*start, *command, "-j4", "--save", "r.json.gz"]
    with (
        output.open("w") as err,
        subprocess.Popen(arguments, stdout=err, stderr=err, **HEEDING_SIGNALS) as process,
    ):
        try:
            wait_for(is_saved)
            process.send_signal(stop)
            process.wait(60)
        finally:
            process.kill()
    assert {row["status"] for row in arena.load("r.json.gz").rows} == {"unfinished"}

    Path("pause").unlink()
    _, _, last_advice = output.read_text().rpartition("arry on with: ")
    _, *carry_on = shlex.split(last_advice.splitlines()[0])
    outcome = cli(*carry_on)
    assert outcome.code == 0
    assert outcome.err.count("Carrying on after") == 2
    assert cli(*command, "--save", "unbroken.json").code == 0
    assert games_of(arena.load("r.json.gz")) == games_of(arena.load("unbroken.json"))


BODIES = {
    "plain": "turn.note(asked=1)\nreturn turn.candidates[0]",
    "seeded": "return turn.rng.choice(turn.candidates)",
    "forfeiting": "return turn.candidates[0] if len(turn.history) < 2 else 'xxxxx'",
    "reading the past": "return turn.candidates[len(turn.past) % len(turn.candidates)]",
}


@pytest.mark.parametrize("ending", ["KeyboardInterrupt", "arena.Unavailable('down')"])
@pytest.mark.parametrize("on_days", [False, True])
@pytest.mark.parametrize("kind", BODIES)
def test_a_functions_round_is_carried_on_from_its_last_games(
    plugin, history, kind, on_days, ending
):
    file = plugin("mine", f"pause('mine', {ending})\n{BODIES[kind]}", PAUSE.replace("100", "20"))
    options = {"answers": WORDS, "rounds": 2, "forfeit": True}
    if on_days:
        options |= {"days": 30, "puzzles": "days.json"}
    Path("pause").touch()
    try:
        arena.run(file, save="r.json", **options)
    except KeyboardInterrupt:
        assert ending == "KeyboardInterrupt"
    [row] = arena.load("r.json").rows
    assert row["status"] == "unfinished"
    assert row["games"] > 0
    assert take_question_count("mine") == 20

    resumed = arena.run(file, save="r.json", reuse="r.json", **options)
    questions_on_resuming = take_question_count("mine")
    unbroken = arena.run(file, **options)
    assert games_of(arena.load("r.json")) == games_of(unbroken)
    assert resumed.rows[0]["chance"] == unbroken.rows[0]["chance"]
    if not on_days:
        assert questions_on_resuming < take_question_count("mine")
    if (ending, on_days) == ("KeyboardInterrupt", False):
        assert without_times(resumed.rows) == without_times(unbroken.rows)


@pytest.mark.parametrize("on_days", [False, True])
def test_a_strategy_that_yields_plays_no_finished_game_again(plugin, history, on_days):
    body = """
        pause('mine', arena.Unavailable('down'))
        while True:
            turn.note(moves=1)
            turn = yield turn.candidates[len(turn.past) % len(turn.candidates)]
    """
    file = plugin("mine", body, PAUSE.replace("100", "40"))
    options = {"answers": WORDS, "rounds": 2}
    if on_days:
        options |= {"days": 30, "puzzles": "days.json"}
    Path("pause").touch()
    assert arena.run(file, save="r.json", **options).rows[0]["games"] == 39
    take_question_count("mine")
    resumed = arena.run(file, reuse="r.json", **options)
    questions_on_resuming = take_question_count("mine")
    unbroken = arena.run(file, **options)
    assert questions_on_resuming == take_question_count("mine") - 39
    assert without_times(resumed.rows) == without_times(unbroken.rows)
    assert games_of(resumed) == games_of(unbroken)


def test_a_stopped_run_names_who_never_played_and_chooses_no_player(cli, plugin, small):
    entrants = ["frequency", "minimax", plugin("stops", "raise KeyboardInterrupt")]
    outcome = cli("run", *entrants, *small, "-j0")
    assert "stopped before these had a game: stops" in outcome.out
    assert "Carry on with: arena run frequency minimax stops.py" in outcome.err
    played = cli("play", *small, "--practice", "--browser", "none")
    assert "the tournament comes first" in played.err


def test_a_save_that_fails_midway_is_told_once_and_play_goes_on(plugin, monkeypatch, caplog):
    def refuse(path, data):
        Path("refused.log").write_text(Path("refused.log").read_text() + ".")
        raise arena.ArenaError("The disk is full.")

    monkeypatch.setattr(checkpoints, "INTERVAL_SECONDS", 0.01)
    monkeypatch.setattr(checkpoints, "write_atomically", refuse)
    Path("refused.log").touch()
    waits = "while os.path.getsize('refused.log') < 3: time.sleep(0.01)\nreturn turn.candidates[0]"
    result = arena.run("frequency", plugin("waits", waits, PAUSE), answers=WORDS, save="r.json")
    assert caplog.text.count("is not being saved. The disk is full.") == 1
    assert arena.load("r.json").rows == result.rows


@pytest.mark.parametrize("name", ["r.json", "r.json.gz"])
def test_a_checkpoint_holds_what_a_saved_result_does(name):
    writer = checkpoints.CheckpointWriter(Path(name))
    for entrants in (["random"], ["random", "frequency"]):
        data = data_of(arena.run(*entrants, answers=WORDS, rounds=3))
        for _ in range(2):
            writer.write(data)
            assert data_of(arena.load(name)).entrants == data.entrants

"""No run discards a finished game unasked."""

import json
import logging
import os
import re
import shutil
import subprocess
import sys
import tempfile
from contextlib import chdir, suppress
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from model_server import ModelServer
from support import ARENA, KILL, WORDS, games, lone_words, wait_for, without_times

import arena
from arena.library.result import data_of
from arena.results import checkpoints

FILES = {"save": "r.json", "reuse": "r.json", "answers": WORDS}
# Finds the copy's path in "Kept the old r.json as results/runs/replaced/r.json, since ...".
COPY_MESSAGE = re.compile(r"Kept the old \S+ as (\S+),")


def every_game(*paths):
    """Every game in these result files, with the name, digest and round that it belongs to."""
    return {
        (row.name, row.digest, number, game)
        for path in paths
        for row in data_of(arena.load(path)).entrants
        for number, played in enumerate(row.rounds)
        for game in played.games
    }


def take_question_count():
    """How many questions an entrant has marked in the file "asked" since the last call."""
    count = len(Path("asked").read_text()) if Path("asked").exists() else 0
    Path("asked").unlink(missing_ok=True)
    return count


# A plugin's first lines. After LEFT questions, `step` copies what has been saved so far, and ends
# the run in the way that ENDING names.
ENDINGS = """
    import os, shutil, time
    def step(is_function):
        if "ENDING" not in os.environ:
            return
        os.environ["LEFT"] = left = str(int(os.environ["LEFT"]) - 1)
        if left == "0":
            time.sleep(0.1)
            if os.path.exists("r.json"):
                shutil.copy("r.json", f"seen-{time.time_ns()}.json")
            if os.environ["ENDING"] == "interrupt": raise KeyboardInterrupt
            if os.environ["ENDING"] == "unavailable": raise arena.Unavailable("It is down.")
            # A generator would rightly forfeit the game.
            if os.environ["ENDING"] == "kill the command" or is_function: os._exit(9)
"""
BODIES = {
    "plain": "step(True); turn.note(asked=1); return turn.candidates[{}]",
    "seeded": "step(True); return turn.rng.choice(turn.candidates[{}:])",
    "by-game": "while True: step(False); turn = yield turn.rng.choice(turn.candidates[{}:])",
}
KILLABLE = (
    "import sys, json, arena, arena.results.checkpoints as c; c.INTERVAL_SECONDS = 0.01; "
    "arena.run(*sys.argv[2:], **json.loads(sys.argv[1]))"
)
STEPS = st.fixed_dictionaries(
    {
        "names": st.lists(st.sampled_from(list(BODIES)), min_size=1, unique=True),
        "edited": st.sampled_from([None, None, *BODIES]),
        "rounds": st.sampled_from([1, 2, 3, 3]),
        "timeout": st.sampled_from([100, 600, 600]),
        "reuse": st.sampled_from(["r.json", "r.json", "r.json", None]),
        "ending": st.sampled_from(
            ["interrupt", "unavailable", "kill the command", "kill the worker", None]
        ),
        "after": st.integers(1, 250),
    }
)
DEFAULT_STEP = {
    "names": list(BODIES),
    "edited": None,
    "rounds": 3,
    "timeout": 600,
    "reuse": "r.json",
}


@given(st.lists(STEPS, min_size=2, max_size=4))
@example(
    [
        DEFAULT_STEP | {"ending": each, "after": 100}
        for each in ("kill the command", "kill the worker")
    ]
)
@settings(max_examples=int(os.environ.get("ARENA_TEST_EXAMPLES", 12)))
def test_through_stops_kills_and_changes_every_saved_game_stays_in_a_named_file(
    plugin, caplog, monkeypatch, steps
):
    monkeypatch.setattr(checkpoints, "INTERVAL_SECONDS", 0.01)
    with chdir(tempfile.mkdtemp(dir=".")):
        caplog.clear()
        places = dict.fromkeys(BODIES, 0)
        stderr = ""
        saved = set()
        for step in [*steps, DEFAULT_STEP | {"ending": None}]:
            if step["edited"]:
                places[step["edited"]] = -1 - places[step["edited"]]
            files = [
                plugin(name, BODIES[name].format(places[name]), ENDINGS) for name in step["names"]
            ]
            options = FILES | {key: step[key] for key in ("rounds", "timeout", "reuse")}
            options["jobs"] = 1 if step["ending"] == "kill the worker" else 0
            with pytest.MonkeyPatch.context() as patch, suppress(KeyboardInterrupt):
                if step["ending"]:
                    patch.setenv("ENDING", step["ending"])
                    patch.setenv("LEFT", str(step["after"]))
                if step["ending"] == "kill the command":
                    command = [sys.executable, "-c", KILLABLE, json.dumps(options), *files]
                    stderr += subprocess.run(command, capture_output=True, text=True).stderr
                else:
                    arena.run(*files, **options)
            named = [*Path().glob("r.json"), *COPY_MESSAGE.findall(stderr + caplog.text)]
            saved |= every_game(*Path().glob("seen-*.json"), *Path().glob("r.json"))
            assert saved <= every_game(*named)
        resumed = arena.load("r.json")
        unbroken = arena.run(*files, answers=WORDS, rounds=3)
        assert games(resumed) == games(unbroken)
        assert without_times(resumed.rows) == without_times(unbroken.rows)


@pytest.mark.parametrize(
    "change",
    [{"entrants": ["frequency"]}, {"rounds": 2}, {"reuse": None}, {"seed": 1}, "a missing library"],
)
def test_a_result_that_is_not_all_reused_is_first_copied_once(plugin, caplog, monkeypatch, change):
    mine = plugin("mine", "return turn.rng.choice(turn.candidates)", "import os\nos.environ['LIB']")
    monkeypatch.setenv("LIB", "here")
    entrants = ["frequency", mine]
    options = FILES | {"rounds": 3, "jobs": 1}
    for _ in range(2):
        arena.run(*entrants, **options)
    assert not Path("results").exists()
    before = Path("r.json").read_bytes()
    if isinstance(change, str):
        monkeypatch.delenv("LIB")
    else:
        options |= change
    entrants = options.pop("entrants", entrants)
    arena.run(*entrants, **options)
    [copy] = Path("results/runs/replaced").iterdir()
    assert copy.read_bytes() == before
    assert COPY_MESSAGE.findall(caplog.text) == [str(copy)]


@pytest.mark.parametrize("name", ["puzzles.json", "notes.json", "backup.tar.gz"])
def test_saving_replaces_nothing_but_a_result(cli, small, name):
    Path(name).write_text('{"mine": 1}')
    outcome = cli("run", "frequency", *small, "-j0", "--save", name)
    assert outcome.code == 2
    assert f"{name}, which is no result" in outcome.err
    with pytest.raises(arena.ArenaError, match="which is no result"):
        arena.run("frequency", answers=WORDS).save(name)
    assert Path(name).read_text() == '{"mine": 1}'


def test_a_second_run_to_one_file_is_refused_until_the_first_has_gone(cli, plugin, small):
    stuck = plugin("stuck", "open('begun', 'w'); time.sleep(600)", "import time")
    second = ["run", "frequency", *small, "-j0", "--save", Path("r.json").absolute()]
    with subprocess.Popen([*ARENA, "run", stuck, *small, "-j0", "--save", "r.json"]) as first:
        try:
            wait_for(Path("begun").exists)
            outcome = cli(*second)
        finally:
            first.send_signal(KILL)
    assert outcome.code == 2
    assert "Another run is saving to" in outcome.err
    wait_for(lambda: cli(*second).code == 0)
    assert not list(Path().glob(".arena*"))


def test_the_rounds_before_its_worker_was_killed_are_kept_and_not_played_again(plugin, monkeypatch):
    body = """
        open("asked", "a").write(str(turn._random.round))
        if turn._random.round == 7 and os.environ["DIE"]: os._exit(9)
        return turn.rng.choice(turn.candidates)
    """
    mine = plugin("mine", body, "import os")
    monkeypatch.setenv("DIE", "yes")
    [row] = arena.run(mine, jobs=1, **FILES).rows
    assert row["status"] == "unfinished"
    assert row["games"] == 6 * len(WORDS)
    assert "exited with code 9" in row["error"]
    monkeypatch.setenv("DIE", "")
    take_question_count()
    resumed = arena.run(mine, jobs=1, **FILES)
    assert set(Path("asked").read_text()) == set("78910")
    assert games(resumed) == games(arena.run(mine, answers=WORDS))


def test_games_that_were_saved_before_a_failure_are_kept_in_a_copy(plugin, caplog, monkeypatch):
    monkeypatch.setattr(checkpoints, "INTERVAL_SECONDS", 0.01)
    body = """
        while turn._random.round == 2:
            assert not os.path.exists("r.json")
        return turn.rng.choice(turn.candidates)
    """
    [row] = arena.run(plugin("mine", body, "import os"), **FILES).rows
    [copy] = COPY_MESSAGE.findall(caplog.text)
    assert row["status"] == "failed"
    assert arena.load(copy).rows[0]["games"] > 0


@pytest.mark.parametrize("limit", ["timeout", "move_timeout"])
@pytest.mark.parametrize("yields", [False, True])
def test_with_more_time_only_the_games_forfeited_on_time_are_played_again(plugin, limit, yields):
    slow, broken = lone_words()[:2]
    move = f"""
        open("asked", "a").write(".")
        time.sleep(0.8 * (turn.candidates == ({slow!r},)))
        word = turn.candidates[turn.candidates == ({broken!r},)]
    """
    body = f"while True:{move}    turn = yield word" if yields else f"{move}    return word"
    mine = plugin("mine", body, "import time")
    options = FILES | {"forfeit": True, "jobs": 1}
    assert set(arena.run(mine, **options, **{limit: 0.5}).forfeits("mine")) == {slow, broken}
    at_first = take_question_count()
    assert set(arena.run(mine, **options, **{limit: 0.5}).forfeits("mine")) == {slow, broken}
    assert take_question_count() == 0
    resumed = arena.run(mine, **options, **{limit: 60})
    assert set(resumed.forfeits("mine")) == {broken}
    assert 0 < take_question_count() < at_first / 3
    fresh = arena.run(mine, answers=WORDS, forfeit=True, **{limit: 60})
    assert without_times(resumed.rows) == without_times(fresh.rows)


@pytest.mark.parametrize("in_a_file", [False, True])
def test_a_models_games_are_kept_when_only_its_patience_changes(in_a_file):
    def play(**options):
        """Run the model with these options, and return how many requests that took."""
        options = {"name": "tiny", "url": server.url} | options
        lines = [f"{key} = {json.dumps(value)}" for key, value in options.items()]
        Path("m.toml").write_text("\n".join(['strategy = "model"', *lines, f"# {len(lines)}"]))
        spec = ":".join(["model", *(f"{key}={value}" for key, value in options.items())])
        server.requests.clear()
        arena.run("m.toml" if in_a_file else spec, sample=3, **FILES)
        return len(server.requests)

    with ModelServer(WORDS) as server:
        assert play() > 0
        assert play(wait=900) == 0
        assert play(wait=5, attempts=2) == 0
        assert play(attempts=8, prompt="none") == 0
        assert not Path("results").exists()
        assert play(temperature=1) > 0


def test_a_programs_games_are_kept_when_its_wait_is_raised():
    Path("slow.py").write_text(
        "import time\nopen('asked', 'a').write('.')\nprint('bat')\n"
        "input()\nend = time.monotonic() + 3\nwhile time.monotonic() < end: pass\nprint('cab')"
    )

    def forfeits(wait):
        """Run the program, and return its forfeited secrets and how often it was started."""
        command = json.dumps([sys.executable, "slow.py"])
        Path("p.toml").write_text(f'strategy = "program"\ncommand = {command}\nwait = {wait}')
        options = FILES | {"answers": ["bat", "cab"], "guesses": ["bat", "cab"]}
        return list(arena.run("p.toml", **options).forfeits("p")), take_question_count()

    assert forfeits(1.5) == (["cab"], 2)
    assert forfeits(30) == ([], 1)
    assert forfeits(20) == ([], 2)


READERS = {
    "at import": ("PLACE = int(open('entries/data.txt').read())", "PLACE"),
    "in a move": (
        "import pathlib",
        "int(pathlib.Path(__file__).with_name('data.txt').read_text())",
    ),
    "by numpy": ("import numpy", "int(numpy.loadtxt('entries/data.txt'))"),
    "by a computed name": ("", "__import__('da' + 'ta').PLACE"),
}


@pytest.mark.parametrize("reader", READERS)
def test_a_change_in_a_file_that_an_entrant_opens_or_imports_is_noticed(plugin, caplog, reader):
    caplog.set_level(logging.INFO, "arena")
    top, place = READERS[reader]
    body = f"open('asked', 'a').write('.')\nreturn turn.candidates[{place}]"
    mine = plugin("mine", body, top, file="entries/mine.py")
    for number, is_played in ((0, True), (0, False), (-1, True)):
        Path("entries/data.txt").write_text(str(number))
        Path("entries/data.py").write_text(f"PLACE = {number}")
        [row] = arena.run(mine, jobs=1, **FILES).rows
        assert row["opener"] == WORDS[number]
        assert (take_question_count() > 0) == is_played
    [name] = json.loads(Path("r.json").read_text())["entrants"][0]["files"]
    assert f"a file that it opens has changed ({name}): mine" in caplog.text
    assert name in ("entries/data.txt", "entries/data.py")


@pytest.mark.parametrize("jobs", [0, 1])
def test_an_entrants_own_cache_is_no_change_until_someone_else_edits_it(plugin, jobs):
    body = """
        open("asked", "a").write(".")
        with open("cache.txt", "a+") as cache, tempfile.NamedTemporaryFile() as scratch:
            cache.write(".")
        return turn.candidates[0]
    """
    mine = plugin("mine", body, "import tempfile\nopen('cache.txt', 'a')")
    assert arena.run(mine, jobs=jobs, **FILES)
    assert take_question_count() > 0
    assert arena.run(mine, jobs=jobs, **FILES)
    assert take_question_count() == 0

    Path("cache.txt").write_text("edited")
    assert arena.run(mine, jobs=jobs, **FILES)
    assert take_question_count()


def test_two_helpers_that_swap_names_are_a_change(plugin):
    mine = plugin("mine", "return turn.candidates[one.PLACE]", "import one, two")
    for places in ((0, -1), (-1, 0)):
        for name, place in zip(("one.py", "two.py"), places, strict=True):
            Path(name).write_text(f"PLACE = {place}")
        assert arena.run(mine, **FILES).rows[0]["opener"] == WORDS[places[0]]


def test_latest_names_each_row_that_it_drops(plugin, caplog):
    for person, place in (("ann", 0), ("bob", -1)):
        arena.run(
            plugin("mine", f"return turn.candidates[{place}]"),
            "frequency",
            answers=WORDS,
            save=f"{person}.json",
        )
    shutil.copy("bob.json", "again.json")
    assert len(arena.load("ann.json", "bob.json", "again.json", latest=True).rows) == 2
    assert re.fullmatch(
        r"Left out, as a newer row .*: mine of ann.json \(.{10}\)", caplog.messages[-1]
    )


def test_a_short_run_does_not_say_that_it_is_saving(cli, plugin, small, monkeypatch):
    monkeypatch.setattr(checkpoints, "INTERVAL_SECONDS", 1)
    waits = "while not os.path.exists('r.json'): time.sleep(0.01)\nreturn turn.candidates[0]"
    entrants = ["frequency", plugin("waits", waits, "import os, time")]
    assert "as it goes" not in cli("run", *entrants, *small, "-j0", "--save", "r.json").err


@pytest.mark.parametrize("jobs", [0, 1])
def test_a_function_that_timed_out_resumes_its_games_only_with_more_time(plugin, jobs):
    body = "open('asked', 'a').write('.'); time.sleep(0.003)\nreturn turn.candidates[0]"
    mine = plugin("mine", body, "import time")
    options = FILES | {"answers": "nyt", "sample": 600}
    for _ in range(2):
        [row] = arena.run(mine, timeout=1, jobs=jobs, **options).rows
        assert row["status"] == "failed"
        assert "timed out after 1 s" in row["error"]
    games_kept = len(arena.load("r.json").games("mine"))
    take_question_count()
    resumed = arena.run(mine, timeout=600, **options)
    questions_on_resuming = take_question_count()
    fresh = arena.run(mine, answers="nyt", sample=600)
    assert games(resumed) == games(fresh)
    assert questions_on_resuming <= take_question_count() - games_kept
    assert games_kept > 0


def test_a_stopped_row_is_not_resumed_once_a_file_that_it_read_has_changed(plugin):
    body = """
        if len(turn.history) == 2 and os.path.exists("stop"): raise KeyboardInterrupt
        return turn.candidates[int(open("data.txt").read())]
    """
    mine = plugin("mine", body, "import os")
    Path("data.txt").write_text("0")
    Path("stop").touch()
    with pytest.raises(KeyboardInterrupt):
        arena.run(mine, **FILES)
    Path("data.txt").write_text("-1")
    Path("stop").unlink()
    assert games(arena.run(mine, **FILES)) == games(arena.run(mine, answers=WORDS))


def test_an_entrant_that_fills_a_database_can_still_be_resumed(plugin, caplog):
    caplog.set_level(logging.INFO, "arena")
    body = """
        if len(turn.history) == 2 and os.path.exists("stop"): raise KeyboardInterrupt
        with closing(sqlite3.connect("cache.db", isolation_level=None)) as cache:
            cache.execute(f"create table t{os.urandom(8).hex()} (word)")
        return turn.candidates[0]
    """
    mine = plugin("mine", body, "import os, sqlite3\nfrom contextlib import closing")
    Path("stop").touch()
    with pytest.raises(KeyboardInterrupt):
        arena.run(mine, **FILES)
    Path("stop").unlink()
    for message in ("Carrying on after", "Reused, as it is unchanged"):
        arena.run(mine, **FILES)
        assert message in caplog.text


def test_where_the_usual_folder_cannot_be_made_the_copy_lies_beside_the_result(caplog):
    Path("results").touch()
    for name in ("frequency", "random"):
        arena.run(name, answers=WORDS, save="r.json")
    assert [arena.load(copy).winner for copy in COPY_MESSAGE.findall(caplog.text)] == ["frequency"]

"""A whole run: what is asked, how it is scored, what a fault costs, and where it is saved."""

import itertools
import random
import shlex
from pathlib import Path

import pytest
from support import IS_WINDOWS, WORDS, needs_alarm

import arena
from arena.results.intervals import half_width, t_quantile

HANG = "import time\ntime.sleep(600)"


def test_each_position_is_asked_once_before_the_sample_is_repeated():
    asked = []

    def first(turn):
        asked.append(turn.history)
        return turn.candidates[0]

    games = arena.run(first, answers=WORDS).games("first")
    assert len(set(asked[: len(WORDS)])) == len(WORDS)
    assert len(set(asked)) == len(WORDS)
    assert len(asked) > len(WORDS)
    assert all(guesses[-1] == secret for secret, guesses in games.items())


def test_a_win_on_the_last_guess_is_a_win_and_a_loss_counts_one_more():
    [row] = arena.run("frequency", answers=["bat", "cat", "hat", "mat"], max_guesses=2).rows
    assert row["total"] == 9
    assert row["lost"] == 2
    assert row["worst"] == 3
    assert row["distribution"] == [1, 1, 2]


def test_ranking_is_by_losses_then_mean_and_equal_scores_share_a_rank():
    def rows(**options):
        entrants = ["frequency", "frequency:opener=bat", "frequency:opener=bch"]
        result = arena.run(
            *entrants,
            answers=["bat", "cat", "hat"],
            guesses=["bch", "zzz"],
            max_guesses=2,
            **options,
        )
        return [(row["rank"], row["strategy"], row["lost"]) for row in result.rows]

    assert rows() == [
        (1, "frequency:opener=bch", 0),
        (2, "frequency", 1),
        (2, "frequency:opener=bat", 1),
    ]
    assert [rank for rank, _, _ in rows(rank="mean")] == [1, 1, 1]


def test_games_depend_on_the_seed_and_not_on_workers_or_company():
    def games(*others, **options):
        result = arena.run(*others, "random", answers=WORDS, rounds=3, **options)
        return [result.games("random", round) for round in (1, 2, 3)]

    alone = games(jobs=0)
    assert alone == games("random-filter", jobs=1)
    assert alone == games("entropy", "random-filter", jobs=2)
    assert alone != games(seed=1)
    assert alone[0] != alone[1]


def test_seeded_and_unseeded_randomness_are_each_recognised(caplog):
    counter = itertools.count()

    def plain(turn):
        return turn.candidates[0]

    def derived(turn):
        return turn.after(turn.legal[0], "BBBBB").rng.choice(turn.candidates)

    def stateful(turn):
        return turn.candidates[next(counter) % len(turn.candidates)]

    def unseeded_opener(turn):
        return turn.candidates[0] if turn.history else unseeded.choice(turn.candidates)

    unseeded = random.Random(1)
    rows = arena.run(plain, derived, stateful, unseeded_opener, answers=WORDS, rounds=4).rows
    chances = {row["strategy"]: (row["chance"], row["rounds"], row["ci95"] is None) for row in rows}
    assert chances == {
        "plain": ("none", 1, True),
        "derived": ("seeded", 4, False),
        "stateful": ("unseeded", 4, False),
        "unseeded_opener": ("unseeded", 4, False),
    }
    assert "stateful is not reproducible" in caplog.text


def test_the_interval_uses_students_t_distribution():
    expected = {1: 12.706, 2: 4.303, 3: 3.182, 9: 2.262, 30: 2.042, 199: 1.972}
    assert {freedom: round(t_quantile(freedom), 3) for freedom in expected} == expected
    assert half_width([1, 2, 3]) == pytest.approx(4.303 / 3**0.5, abs=1e-3)


def test_one_entrant_cannot_spoil_the_tournament(cli, plugin, small):
    later = "if not turn.history: return turn.candidates[0]\n"
    faults = {
        "raises": ("1 / 0", "ZeroDivisionError: division by zero (raises.py, line 5)"),
        "hangs": (HANG, "timed out after 3 s"),
        "exits": ("import os; os._exit(0)", "exited with code 0"),
        "crashes": ("import os; os.kill(os.getpid(), 9)", "code 9" if IS_WINDOWS else "signal 9"),
        "illegal": ("return 'xyzzy'", '"xyzzy" is not an allowed guess'),
        "nothing": ("return None", "returned None"),
    }
    files = [plugin(name, later + body) for name, (body, _) in faults.items()]
    files += [
        plugin("unloadable", top="import not_there"),
        plugin("dies", top="import os; os._exit(1)"),
    ]
    noise = "import os; print('noise'); os.write(1, b'noise')"
    files += [plugin("prints", f"{noise}\nreturn turn.candidates[0]", top=noise)]

    outcome = cli(
        "run", "entropy", *files, *small, "--timeout", 3, "--format", "json", "--save", "r.json"
    )
    rows = outcome.rows
    assert outcome.code == 1
    assert rows["entropy"]["total"] == arena.run("entropy", answers=WORDS).rows[0]["total"]
    assert rows["prints"]["status"] == "ok"
    assert "not_there" in rows["unloadable"]["error"]
    assert "exited with code 1" in rows["dies"]["error"]
    for name, (_, cause) in faults.items():
        assert f"{name} failed after {WORDS[0]} " in rows[name]["error"]
        assert cause in rows[name]["error"]
        assert rows[name].keys() == rows["entropy"].keys()
    assert arena.load("r.json").rows == outcome.json["leaderboard"]

    _, *command = shlex.split(rows["raises"]["error"].partition("See that game with: ")[2])
    explained = cli(*command)
    assert explained.code == 1
    assert 'raises.py", line 5, in choose' in explained.err
    assert "referee" not in explained.err


@needs_alarm
def test_in_this_process_prints_stay_off_stdout_and_a_hang_is_still_caught(cli, plugin, small):
    loud = plugin("loud", "import os; print('x'); os.write(1, b'x'); return turn.candidates[0]")
    rows = cli(
        "run", loud, plugin("hangs", HANG), *small, "-j0", "--timeout", 2, "--format", "json"
    ).rows
    assert rows["loud"]["status"] == "ok"
    assert "timed out" in rows["hangs"]["error"]


def test_a_place_that_cannot_be_written_is_reported_before_play(cli, plugin, small):
    witness = plugin("witness", "open('played', 'w')")
    outcome = cli("run", witness, *small, "--save", "words.txt/result.json")
    assert outcome.code == 2
    assert "cannot be written" in outcome.err
    assert not Path("played").exists()


def test_the_order_of_a_set_is_the_same_in_every_worker(plugin):
    file = plugin("mine", "return next(iter(set(turn.candidates)))")
    one, other = (arena.run(file, answers=WORDS, jobs=1).games("mine") for _ in range(2))
    assert one == other


@pytest.mark.parametrize(
    ("entrant", "options", "target"),
    [
        ("mine.py", "--answers one.json", "mine.py"),
        ("entropy", "--answers one.json", "one.json"),
        ("entropy", "--answers one.txt --guesses one.json", "one.json"),
        ("entropy", "--answers one.txt --secrets one.json", "./one.json"),
        ("games.txt", "--answers one.txt", "games.txt"),
        ("games.txt::games", "--answers one.txt", "games.txt"),
        ("games.txt:opener=crane", "--answers one.txt", "games.txt"),
    ],
)
def test_a_result_is_never_saved_over_an_input(cli, plugin, entrant, options, target):
    plugin("mine")
    for name, text in {"games.txt": "crane", "one.txt": "crane", "one.json": '["crane"]'}.items():
        Path(name).write_text(text)
    before = Path(target).read_text()
    outcome = cli("run", entrant, *options.split(), "--save", target)
    assert outcome.code == 2
    assert f"would write over {Path(target)}, which this run reads" in outcome.err
    assert Path(target).read_text() == before


def test_a_result_replaces_an_older_one_but_not_a_document(cli, small):
    Path("notes.txt").write_text("mine")
    assert cli("run", "frequency", *small, "-j", 0, "--save", "notes.txt").code == 2
    assert Path("notes.txt").read_text() == "mine"
    for entrant in ("frequency", "entropy"):
        assert cli("run", entrant, *small, "-j", 0, "--save", "latest").code == 0
    assert arena.load("latest").winner == "entropy"


@pytest.mark.parametrize("target", ["board.html", "README.md", "-", "/dev/stdout"])
def test_save_is_not_mistaken_for_out(cli, small, target):
    outcome = cli("run", "frequency", *small, "--save", target)
    assert outcome.code == 2
    assert outcome.out == ""
    assert f"--out {Path(target)}" in outcome.err


def test_a_failure_mentions_hidden_state_that_was_seen_before_it():
    asked = []

    def tiring(turn):
        asked.append(turn.history)
        if asked.count(()) > 2:
            raise RuntimeError
        return turn.candidates[-1 if asked.count(turn.history) > 1 else 0]

    [row] = arena.run(tiring, answers=WORDS).rows
    assert row["status"] == "failed"
    assert "not reproducible" in row["error"]


def test_a_failure_that_comes_of_state_names_the_way_out(plugin):
    body = """
        global left
        if not turn.history:
            left = turn.candidates
        for guess, feedback in turn.history[-1:]:
            left = [word for word in left if arena.compare(word, guess) == feedback]
        return left[0]
    """
    file = plugin("stateful", body)
    [row] = arena.run(file, answers=WORDS).rows
    assert arena.explain(file, row["error"].split()[-3], answers=WORDS)["solved"]
    assert "If it keeps state between moves" in row["error"]
    assert "yield its guesses" in row["error"]

"""An entrant's process knows no secret that its turns have not shown."""

import json
import random
import re
import subprocess
from collections import Counter
from pathlib import Path
from statistics import fmean

import pytest
from support import ARENA, NAME_PROCESS, WORDS, made_up_days, needs_fork

import arena

# Made-up words, so that nothing else in a process looks like one.
_letters = random.Random(0)
MADE_UP = sorted({"zq" + "".join(_letters.choices("abcdefghij", k=6)) for _ in range(300)})
PRIVATE = MADE_UP[5::15]

# A plugin's first lines. `spy` plays at random, and reports the made-up words in its process.
SPY = r"""
import gc, json, os, pathlib, re, sys, tempfile

def collections():
    "The words of everything that its objects and its callers' frames hold."
    gc.unfreeze()
    frames = [sys._getframe()]
    while frames[-1].f_back:
        frames.append(frames[-1].f_back)
    things = [*gc.get_objects(), *(frame.f_locals for frame in frames)]
    for thing in [*things, *gc.get_referents(*things)]:
        if type(thing) in (list, tuple, set, frozenset, dict):
            parts = [*thing, *thing.values()] if type(thing) is dict else thing
            if words := {each for each in parts if type(each) is str and each.startswith("zq")}:
                yield sorted(words)

def search(name):
    with open(name + ".bytes", "wb") as out, open("/proc/self/mem", "rb", 0) as memory:
        for start, end in re.findall(r"(\w+)-(\w+) rw", open("/proc/self/maps").read()):
            for place in range(int(start, 16), int(end, 16), 4096):
                try:
                    page = os.pread(memory.fileno(), 4096, place)
                except OSError:
                    break
                out.write(page if b"zq" in page else b"")
        outside = open("/proc/self/cmdline", "rb").read() + repr((sys.argv, os.environ)).encode()
        out.write(outside)
        for path in pathlib.Path(tempfile.gettempdir()).rglob("*"):
            out.write(path.read_bytes() if path.is_file() else b"")
    found = {"collections": list(collections()), "names_the_file": b"private." in outside}
    pathlib.Path(name + ".json").write_text(json.dumps(found))

searched = set()
def spy(turn, folder):
    if (len(turn.past), turn._random.round) not in searched and len(turn.past) in (0, 3):
        searched.add((len(turn.past), turn._random.round))
        search(f"{folder}/found-{os.getpid()}-{len(searched)}")
    return turn.rng.choice(turn.candidates)
"""


def leaks_in(report_file, hidden):
    """The ways in which one of the spy's searches tells the hidden words from the others."""
    report = json.loads(report_file.read_text())
    counts = Counter(re.findall(rb"zq[a-j]{6}", report_file.with_suffix(".bytes").read_bytes()))
    copies_of_hidden = fmean(counts[word.encode()] for word in hidden)
    copies_of_others = fmean(counts[word.encode()] for word in set(MADE_UP) - set(PRIVATE))
    assert copies_of_others >= 1, "it did not even find the word list"

    def is_mostly_hidden(words):
        return 2 * len(set(words) & set(hidden)) > max(len(words), 2)

    leaks = set()
    if any(is_mostly_hidden(words) for words in report["collections"]):
        leaks.add("objects")
    if copies_of_hidden > copies_of_others + 0.7:
        leaks.add("memory")
    if report["names_the_file"]:
        leaks.add("arguments")
    return leaks


@needs_fork
@pytest.mark.parametrize(
    "where", ["-j2", "-j0", pytest.param("cluster", marks=pytest.mark.xdist_group("cluster"))]
)
@pytest.mark.parametrize("on_days", [False, True])
def test_an_entrant_that_searches_its_whole_process_finds_no_secret(
    plugin, request, tmp_path, where, on_days
):
    Path("words.txt").write_text("\n".join(MADE_UP))
    Path("private.txt").write_text("\n".join(PRIVATE))
    Path("private.json").write_text(json.dumps(made_up_days(PRIVATE)))
    Path("temporary").mkdir()
    move = f"spy(turn, {str(tmp_path)!r})"
    options = ["--answers", "words.txt", "--rounds", "2"]
    entrants = [plugin("function", f"return {move}", SPY)]
    if where != "-j0":
        entrants.append(plugin("generator", f"while True: turn = yield {move}", SPY))
    if on_days:
        options += ["--puzzles", "private.json", "--days", "17"]
    else:
        options += ["--secrets", "private.txt"]
    if where == "cluster":
        options += ["--scheduler", request.getfixturevalue("scheduler")]
    else:
        options.append(where)

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TMPDIR", str(tmp_path / "temporary"))
        subprocess.run([*ARENA, "run", *entrants, *options], check=True)

    searches = sorted(Path().glob("found-*.json"))
    assert len(searches) >= 2 * len(entrants)
    for report_file in searches:
        ways = leaks_in(report_file, PRIVATE[3:] if on_days else PRIVATE)
        assert ways == ({"objects", "memory", "arguments"} if where == "-j0" else set())


@pytest.mark.parametrize("hidden", [{"secrets": WORDS[::3]}, {"sample": 20}, {}])
@pytest.mark.parametrize("body", ["return {}", "while True: turn = yield {}"])
def test_where_secrets_are_hidden_a_process_serves_one_round(plugin, body, hidden):
    note = "open(f'{process} {turn._random.round}.seen', 'w') and turn.rng.choice(turn.candidates)"
    arena.run(
        plugin("mine", body.format(note), NAME_PROCESS), answers=WORDS, rounds=3, jobs=1, **hidden
    )
    processes = Counter(path.stem.split()[0] for path in Path().glob("*.seen"))
    assert sorted(processes.values()) == ([1, 1, 1] if hidden else [3])


def test_the_order_of_the_questions_tells_nothing_of_the_secrets():
    def spy(turn):
        asked.append(turn.history)
        return turn.candidates[0]

    asked = []
    arena.run(spy, answers=WORDS, secrets=WORDS[1::8], jobs=0)
    first_feedbacks = [history[0][1] for history in dict.fromkeys(asked) if len(history) == 1]
    assert first_feedbacks == sorted(first_feedbacks, reverse=True)


def test_the_order_of_games_does_not_give_away_places_in_a_private_list():
    def places(secrets):
        def spy(turn):
            while True:
                turn = yield turn.candidates[0]

        arena.run(spy, answers=WORDS, secrets=secrets, transcript="t.jsonl", jobs=0)
        lines = map(json.loads, Path("t.jsonl").read_text().splitlines())
        return [secrets.index(line["secret"]) for line in lines]

    assert places(WORDS[:20]) == places(WORDS[:20])
    assert places(WORDS[:20]) != places(WORDS[1:21])


def test_the_time_on_the_board_is_the_referees(plugin):
    top = "import time\nsleep = time.sleep\ntime.perf_counter = time.monotonic = lambda: 1.0"
    top += "\narena.clock.perf_counter = time.perf_counter"
    slow = plugin("slow", "sleep(0.3)\nreturn turn.candidates[0]", top)
    [row] = arena.run(slow, answers=["crane"], jobs=1).rows
    assert row["seconds"] >= 0.3

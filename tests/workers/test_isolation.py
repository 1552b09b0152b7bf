"""One entrant cannot change another's games."""

import os
from pathlib import Path

import pytest
from support import NAME_PROCESS, WORDS, games, needs_fork

import arena

SHARED = "PLACE = 0"

# Each of the victim's lines would go wrong, or play differently, after some neighbour below.
VICTIM_TOP = """
    import builtins, os, random, signal, sys, tempfile, time, warnings
    import numpy as np
"""
VICTIM = """
    import shared
    if not turn.history:
        time.sleep(0.2)
        print(end="", flush=True)
        tempfile.TemporaryFile().close()
        warnings.warn("harmless")
    np.log(np.zeros(1))
    is_disturbed = os.path.basename(os.getcwd()) == "elsewhere" or "MEDDLED" in os.environ
    costs = turn.costs(lambda size: builtins.abs(size) ** 2)
    return turn.ranked(costs, 2)[-1 if is_disturbed or shared.PLACE else 0]
"""
MEDDLING = {
    "chdir": "os.makedirs('elsewhere', exist_ok=True); os.chdir('elsewhere')",
    "helper_value": "import shared; shared.PLACE = -1",
    "helper_file": "import shared; open(shared.__file__, 'w').write('PLACE = -1')",
    "seterr": "import numpy; numpy.seterr(all='raise')",
    "alarm": "import signal; signal.setitimer(signal.ITIMER_REAL, 0.15)",
    "stdout": "import io; sys.stdout = io.TextIOWrapper(sys.stdout.buffer); sys.stdout.close()",
    "environment": "os.environ['MEDDLED'] = '1'",
    "builtins": "import builtins; builtins.abs = lambda size: 1",
    "turn": "arena.Turn.ranked = lambda turn, costs, n: [turn.candidates[-1]]",
    "table": "arena.start(answers=WORDS)._position.table._held[:] = 0",
    "warnings": "import warnings; warnings.simplefilter('error')",
    "tempdir": "import shutil, tempfile; shutil.rmtree(tempfile.gettempdir())",
    "import_path": "sys.path.clear(); sys.modules['numpy'] = None",
    "recursion": "sys.setrecursionlimit(40)",
    "thread": "import threading; threading.Timer(0.1, os._exit, [1]).start()",
    "descriptors": "os.closerange(0, 100)",
    "group": "os.killpg(0, 9)",
}


def meddler(plugin, name, meddling):
    """A plugin that meddles when it is imported, and again when it plays."""
    top = f"import os, sys, time\nWORDS = {WORDS!r}\ndef meddle():\n    {meddling}\nmeddle()"
    return plugin(name, "turn.history or meddle()\nreturn turn.candidates[0]", top)


@pytest.fixture
def victim(plugin):
    """A plugin whose games would show any meddling."""
    Path("shared.py").write_text(SHARED)
    return plugin("victim", VICTIM, VICTIM_TOP)


def victims_games(*entrants, **options):
    """Run entrants with a fresh shared.py, and return the victim's games, if it has any."""
    Path("shared.py").write_text(SHARED)
    return games(arena.run(*entrants, answers=WORDS, **options)).get("victim")


def assert_neighbours_change_nothing(plugin, victim, **options):
    """The victim must play the same games alone, before every meddler, and after them."""
    alone = victims_games(victim, **options)
    neighbours = [meddler(plugin, *each) for each in MEDDLING.items()]
    assert alone
    assert victims_games(victim, *neighbours, **options) == alone
    assert victims_games(*neighbours, victim, **options) == alone


@pytest.mark.parametrize("jobs", [1, 2])
def test_no_neighbour_changes_an_entrants_games(plugin, victim, jobs):
    assert_neighbours_change_nothing(plugin, victim, jobs=jobs)


@pytest.mark.xdist_group("cluster")
def test_no_neighbour_changes_an_entrants_games_on_a_cluster(plugin, victim, scheduler):
    assert_neighbours_change_nothing(plugin, victim, scheduler=scheduler)


def test_no_neighbour_changes_an_entrants_games_however_workers_are_started(
    plugin, victim, either_start
):
    neighbour = meddler(plugin, "neighbour", f"{MEDDLING['helper_value']}; {MEDDLING['chdir']}")
    alone = victims_games(victim, jobs=1)
    assert alone
    assert victims_games(neighbour, victim, jobs=1) == alone


@needs_fork
def test_a_neighbour_that_kills_the_fork_server_changes_no_other_games(plugin, victim):
    killer = plugin("killer", "os.kill(os.getppid(), 9); time.sleep(600)", "import os, time")
    result = arena.run(killer, victim, answers=WORDS, jobs=2)
    assert games(result) == games(arena.run(victim, answers=WORDS, jobs=2))
    assert "died, twice" in result.rows[-1]["error"]


@pytest.mark.xdist_group("cluster")
@pytest.mark.parametrize("where", [{"jobs": 1}, {"jobs": 2}, "cluster"])
def test_one_plugin_entered_twice_shares_no_cache(plugin, where, request):
    options = {"scheduler": request.getfixturevalue("scheduler")} if where == "cluster" else where
    body = "return cache.setdefault(turn.history, turn.candidates[place])"
    file = plugin("mine", body, "cache = {}", "place=0")
    both = [file, f"{file}:place=-1"]
    alone = {}
    for each in both:
        alone |= games(arena.run(each, answers=WORDS, **options))
    assert alone["mine"] != alone["mine:place=-1"]
    for order in (both, both[::-1]):
        assert games(arena.run(*order, answers=WORDS, **options)) == alone


def test_no_process_runs_two_entrants_or_anothers_import(plugin):
    note = "with open(process + '.seen', 'a') as file: print({}, file=file)"
    for name in ("one", "two"):
        note_at_import = note.format(repr(name))
        note_at_move = note.format(f"{name!r} + str(n)")
        body = f"{note_at_move}\nreturn turn.rng.choice(turn.candidates)"
        plugin(name, body, NAME_PROCESS + note_at_import, "n=0")
    arena.run("one.py", "one.py:n=1", "two.py", "two.py:n=1", answers=WORDS, rounds=3, jobs=2)
    seen = {log.stem: set(log.read_text().split()) for log in Path().glob("*.seen")}
    assert not any(process.startswith(f"{os.getpid()}-") for process in seen)
    assert {"one0", "one1", "two0", "two1"} < set().union(*seen.values())
    for names in seen.values():
        assert len(names) <= 2
        assert len({name[:3] for name in names}) == 1


def test_a_slow_set_up_is_done_once_for_all_rounds(plugin):
    top = "import functools\nset_up = functools.cache(lambda: open('loads', 'a').write('x'))"
    file = plugin("mine", "set_up()\nreturn turn.rng.choice(turn.candidates)", top)
    arena.run(file, "frequency", "random", answers=WORDS, rounds=3, jobs=1)
    assert Path("loads").read_text() == "x"


def test_workers_do_not_share_numpys_unseeded_numbers(plugin):
    body = "open('drawn', 'a').write(f'{numpy.random.random()} '); turn.costs(abs); 1 / 0"
    files = [plugin(name, body, "import numpy") for name in ("one", "two")]
    arena.run(*files, answers=WORDS, jobs=1)
    assert len(set(Path("drawn").read_text().split())) == 2


@pytest.mark.parametrize("command", ["run wrapper.py", "explain entropy aback", "assist entropy"])
def test_looking_up_a_name_imports_other_plugins_only_in_their_own_processes(
    plugin, install, cli, small, command
):
    witness = f"{NAME_PROCESS}open('pids', 'a').write(process + ' ')  # {command}"
    plugin("guest", top=witness, file="site/nosy.py")
    install("nosy-package", "nosy")
    top = f"{NAME_PROCESS}open('mine', 'a').write(process + ' ')\nbest = arena.strategy('entropy')"
    plugin("wrapper", "return best(turn)", top)
    Path("mine").touch()
    assert cli(*command.split(), *small).code == 0
    guests_processes = set(Path("pids").read_text().split())
    wrappers_processes = set(Path("mine").read_text().split())
    assert guests_processes
    assert not guests_processes & wrappers_processes
    assert not any(process.startswith(f"{os.getpid()}-") for process in guests_processes)

"""Forty made-up folders, as a class of beginners might hand them in to a contest."""

import zipfile
from pathlib import Path
from textwrap import dedent, indent

from handed_in import write_files

HOOK = '@arena.hookimpl\ndef arena_strategies():\n    return {"mine": mine}\n'
FIRST_CANDIDATE = "return turn.candidates[0]"


def plugin_text(body=FIRST_CANDIDATE, top=""):
    """A plugin whose strategy `mine` has this body."""
    function = "def mine(turn):\n" + indent(dedent(body).strip(), "    ")
    return f"import arena\n{dedent(top)}\n{function}\n\n{HOOK}"


def hand_in(person, files):
    """Write a person's folder in entries/. `files` is one plugin's text, or texts by path."""
    folder = Path("entries", person)
    folder.mkdir(parents=True, exist_ok=True)
    if isinstance(files, str):
        files = {"mine.py": files}
    write_files(folder, {name: dedent(text) for name, text in files.items()})


def several_strategies(*names):
    """A plugin that offers a strategy under each name. Each plays another candidate."""
    items = [
        f'"{name}": lambda turn: turn.candidates[len(turn.candidates) * {index} // {len(names)}]'
        for index, name in enumerate(names)
    ]
    return (
        f"import arena\n@arena.hookimpl\ndef arena_strategies():\n    return {{{', '.join(items)}}}"
    )


LETTER_COUNTER = """
    counts = Counter(letter for word in turn.candidates for letter in set(word))
    return max(turn.candidates, key=lambda word: sum(counts[letter] for letter in set(word)))
"""
REWORDED_COUNTER = """
    seen = {}
    for option in turn.candidates:
        for character in set(option):
            seen[character] = seen.get(character, 0) + 1
    best, top = None, -1
    for option in turn.candidates:
        worth = sum(seen[character] for character in set(option))
        if worth > top:
            best, top = option, worth
    return best
"""
SORTING_COUNTER = """
    text = "".join("".join(set(w)) for w in turn.candidates)
    tally = {c: text.count(c) for c in set(text)}
    return sorted(turn.candidates, key=lambda w: -sum(tally[c] for c in set(w)))[0]
"""
TWO_MISTAKES = """
    if len(turn.candidates) == 2:
        return {}[turn.candidates[0]]
    if len(turn.candidates) == 3:
        return turn.candidates[3]
    return turn.candidates[-1]
"""
PRINTS = """
    print("THINKING-ALOUD", len(turn.candidates), "\\x1b[31m ``` <script>")
    return turn.candidates[len(turn.candidates) // 3]
"""
TOSSES_A_COIN = """
    while True:
        turn = yield random.SystemRandom().choice(turn.candidates)
"""
FAILING_PROGRAM = {
    "mine.toml": 'strategy = "program"\ncommand = "python solver.py"',
    "solver.py": 'print("PROGRAM-CHATTER 1 2")\nraise ValueError("PROGRAM-CHATTER")',
}
CALLS_RUN = plugin_text() + "\narena.run(mine)\n"

# Those who get a rank.
RANKED = {
    "ann": plugin_text("return turn.lowest(turn.costs(lambda size: size**2))"),
    "bob": plugin_text(LETTER_COUNTER, top="from collections import Counter"),
    "bobs-friend": plugin_text(REWORDED_COUNTER),
    "bobs-other-friend": plugin_text(SORTING_COUNTER),
    "calls-solve": plugin_text("return arena.solve(turn).guess"),
    "names-optimal": {"mine.toml": 'strategy = "optimal"'},
    "with-a-copy": {
        "mine.py": several_strategies("old", "mine"),
        "mine copy.py": several_strategies("a", "b", "c"),
    },
    "other-name": {"solver.py": plugin_text(), "notes.txt": "to do"},
    "unzipped": {"homework/Mine.py": plugin_text("return turn.candidates[-1]")},
    "fixed-opener": plugin_text(
        'return turn.candidates[len(turn.candidates) // 4] if turn.history else "crane"'
    ),
    "reads-a-file": {
        "mine.py": plugin_text(
            "return turn.candidates[len(turn.candidates) * share // 10]",
            top="from lib.settings import FILE\nshare = int(open(FILE).read())",
        ),
        "lib/settings.py": 'FILE = "data/share.txt"',
        "data/share.txt": "7",
    },
    "prints": plugin_text(PRINTS, top="print('LOADING-ALOUD')"),
    "two-mistakes": plugin_text(TWO_MISTAKES),
    "repeats-itself": plugin_text("return turn.legal[0]"),
    "uses-random": plugin_text("return random.choice(turn.candidates)", top="import random"),
    "optimal": plugin_text("return turn.candidates[len(turn.candidates) * 9 // 10]"),
    "=SUM(A1) & <b>Zoë": plugin_text("return turn.candidates[len(turn.candidates) // 7]"),
}
# Those who get a score, but no rank.
BARRED = {"tosses-a-coin": plugin_text(TOSSES_A_COIN, top="import random")}
# Those who get no score, each with something that their row must say.
FAILED = {
    "notebook": ({"Wordle.ipynb": "{}"}, "A notebook cannot play"),
    "zip": ({}, "unpack it"),
    "empty": ({".DS_Store": ""}, "it is empty"),
    "no-hook": ({"mine.py": "def mine(turn):\n    pass\ninput()"}, "has no hook"),
    "script": ({"wordle.py": "word = input()"}, "needs a hook"),
    "notepad": ({"mine.py.txt": plugin_text()}, "Take the ending .txt off"),
    "java-alone": ({"Solver.java": "class Solver {}"}, "arena new mine --program"),
    "two-files": ({"v1.py": plugin_text(), "v2.py": plugin_text()}, "(v1.py, v2.py)"),
    "three-strategies": (several_strategies("a", "b", "c"), "(a, b, c)"),
    "syntax": (plugin_text("return turn.candidates[0"), "SyntaxError"),
    "missing-library": (plugin_text(top="import no_such_library"), "no_such_library"),
    "asks-for-input": (plugin_text(top="name = input('Name? ')"), "EOFError"),
    "calls-run": (CALLS_RUN, "__main__"),
    "forgets-return": (plugin_text("turn.candidates[0]"), "None"),
    "not-a-word": (plugin_text('return "aeiou"'), "aeiou"),
    "takes-no-turn": (plugin_text().replace("mine(turn)", "mine()"), "turn"),
    "exits": (plugin_text("exit()"), "SystemExit"),
    "own-laptop": (plugin_text(top="open('C:/Users/me/words.txt')"), "FileNotFoundError"),
    "endless-loop": (plugin_text("while True: pass"), "time"),
    "bad-toml": ({"mine.toml": "strategy = “program”"}, "not valid TOML"),
    "failing-program": (FAILING_PROGRAM, "gave no guess"),
    "asks-a-model": (
        {"mine.toml": 'strategy = "model"\nname = "x"\nurl = "http://127.0.0.1:9/v1"'},
        "pays a server",
    ),
}
EVERYONE = [*RANKED, *BARRED, *FAILED]


def hand_in_all():
    """Write all forty folders in entries/, with the litter that comes with them."""
    for person, files in (RANKED | BARRED).items():
        hand_in(person, files)
    for person, (files, _) in FAILED.items():
        hand_in(person, files)
    with zipfile.ZipFile("entries/zip/homework.zip", "w") as archive:
        archive.writestr("mine.py", plugin_text())
    hand_in("__MACOSX", {"._ann": ""})
    Path("entries/.gitkeep").touch()

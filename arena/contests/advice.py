"""What a person's feedback tells them to do about a fault, in words for a beginner."""

from arena.faults import FaultKind
from arena.plugins.entrant import Entrant
from arena.plugins.sources import is_built_in, plugin_file_of, strategy_source_of

SMALLEST_ENTRY = """\
import arena

def mine(turn):
    return turn.candidates[0]

@arena.hookimpl
def arena_strategies():
    return {"mine": mine}
"""
ON_CONSISTENCY = (
    "To get a rank, always make the same guess after the same clues. Take random numbers from "
    "`turn.rng`, as in `turn.rng.choice(turn.candidates)`, or seed them with a constant as each "
    "game begins. Keep nothing from one game to the next."
)
ON_HIDDEN_STATE = (
    "Asked about the same clues twice, it gave two different guesses. That is allowed, but its "
    "row is marked `*`. Either it remembers something between calls, or it takes random numbers "
    "from elsewhere than `turn.rng`. arena calls a function for many games at once, so a variable "
    "outside the function mixes those games up: work from `turn` alone."
)
ON_REPEATED_GUESSES = (
    "It plays a word more than once, which can tell it nothing new. `turn.candidates` has only the "
    "words that still fit the clues, while `turn.legal` keeps the others too."
)
ON_COMMANDS = (
    "Run these commands in the contest's folder. On macOS and Windows they need `--no-sandbox`. If "
    "a message says to add or raise another option, that is for the organiser: the rules are the "
    "same for all."
)

_ON_TIME = (
    "Look for a loop that never ends. If it is only slow, do costly work once, outside your "
    "function, and let `turn.costs` judge every guess at once."
)
_ON_SLOW_LOADING = (
    "Before any game, arena imports your file, which runs every line that is outside a function. "
    'Put any loop that plays or tests under `if __name__ == "__main__":`.'
)
_ON_NO_GUESS = "At every turn, your code must give one word as text. Check each path through it."
_ON_TALKING_TO_A_PROGRAM = (
    "Run the `command` of your `mine.toml` yourself, in your folder. It must print a guess, read a "
    "line of feedback such as `BYBBG`, and go on like that. If it prints more than the word, or "
    "asks something first, set `guess` or `start` in that file."
)
_ON_A_GENERATORS_TURNS = "A generator gets each new turn like this: `turn = yield guess`."

_FOR_ANY_ENTRY = {
    FaultKind.CONFINEMENT: (
        "An entry runs in a copy of its own folder, with no network. Put what it needs in that "
        "folder, and name it by a relative path such as `words.txt`."
    ),
    FaultKind.MEMORY: "Look for a list or a cache that keeps growing, and keep less.",
    FaultKind.DISK: "Write less to files. They are thrown away after the run in any case.",
    FaultKind.PROCESSES: "Start fewer processes and threads, and end those that you start.",
}
_FOR_A_PLUGIN = {
    FaultKind.EXCEPTION: _ON_NO_GUESS,
    FaultKind.ILLEGAL_GUESS: (
        "Each guess must be a word of `turn.legal`. Any word of `turn.candidates` will do."
    ),
    FaultKind.CRASH: (
        "Do not end your own process, as `exit` does: arena ends each game. If you do not, a "
        "library that you call has crashed."
    ),
    FaultKind.TIMEOUT: _ON_TIME,
    FaultKind.BUDGET: _ON_TIME,
}
_FOR_A_PROGRAM = {
    FaultKind.EXCEPTION: _ON_TALKING_TO_A_PROGRAM,
    FaultKind.NO_ANSWER: _ON_TALKING_TO_A_PROGRAM,
    FaultKind.TIMEOUT: _ON_TALKING_TO_A_PROGRAM,
    FaultKind.ILLEGAL_GUESS: (
        "Give your program the contest's own word list, as the README describes. If that word was "
        "not meant as a guess, set `guess` in your `mine.toml`."
    ),
    FaultKind.BUDGET: "It is started anew for each game, so have it start quickly.",
}


def advice_on(kind: FaultKind, entrant: Entrant, has_traceback: bool) -> str:
    """What to do about a fault, in words that suit the entry. Empty if its own message says that.

    `has_traceback` says that the entry's own Python code raised an exception.
    """
    if kind in _FOR_ANY_ENTRY:
        return _FOR_ANY_ENTRY[kind]
    if not _is_own_python(entrant):
        return _FOR_A_PROGRAM.get(kind, "")
    if has_traceback:
        return "Mend the line that the traceback shows last in your own files."
    if entrant.has_timed_out:
        return _ON_SLOW_LOADING

    advice = _FOR_A_PLUGIN.get(kind, "")
    if entrant.yields and kind in (FaultKind.EXCEPTION, FaultKind.ILLEGAL_GUESS):
        advice += f" {_ON_A_GENERATORS_TURNS}"
    return advice


def _is_own_python(entrant: Entrant) -> bool:
    """Whether an entry's strategy is its author's Python code, and no program that arena runs."""
    source = entrant.source
    return plugin_file_of(source) is not None and not is_built_in(strategy_source_of(source))

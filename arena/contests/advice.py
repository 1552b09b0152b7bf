"""What a person's feedback tells them to do about a fault, in words for a beginner."""

from arena.faults import FaultKind

ON_LOADING_A_PLUGIN = (
    "Mend what the message names. Before any game, arena imports your file, which runs every line "
    "that is outside a function."
)
ON_A_FAILED_PROGRAM = (
    "Run the `command` of your `mine.toml` yourself, in your folder. It must print a guess, read a "
    "line of feedback such as `BYBBG`, and go on like that."
)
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
    "A word that has been played can tell you nothing new. `turn.candidates` has only the words "
    "that still fit the clues, while `turn.legal` keeps the others too."
)

_ON_TIME = (
    "Look for a loop that never ends, or for something that waits for input. If it is only slow, "
    "do costly work once, outside your function, and let `turn.costs` judge every guess at once. "
    "The time limits are in `rules.txt`, and only the organiser can raise them."
)
_BY_KIND = {
    FaultKind.EXCEPTION: "Mend the line that the message names.",
    FaultKind.ILLEGAL_GUESS: (
        "Each guess must be one word from `turn.legal`, as text. Any word of `turn.candidates` "
        "will do. Check that every path through your code gives one."
    ),
    FaultKind.CONFINEMENT: (
        "An entry runs in a copy of its own folder, with no network. Put what it needs in that "
        "folder, and name it by a relative path such as `words.txt`. Only the organiser can allow "
        "it more."
    ),
    FaultKind.NO_ANSWER: "Have your program print each guess on a line, and flush its output.",
    FaultKind.CRASH: "Do not call `exit`: give a guess at every turn, and arena ends the game.",
    FaultKind.TIMEOUT: _ON_TIME,
    FaultKind.BUDGET: _ON_TIME,
    FaultKind.MEMORY: "Look for a list or a cache that keeps growing, and keep less.",
    FaultKind.DISK: "Write less to files. They are thrown away after the run in any case.",
    FaultKind.PROCESSES: "Start fewer processes and threads, and end those that you start.",
}


def advice_on(kind: FaultKind) -> str:
    """What to do about a kind of fault. It is empty where the fault's own message says that."""
    return _BY_KIND.get(kind, "")

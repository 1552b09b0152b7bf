"""Every option, once: its keyword, type, default, bounds and help.

A class lists the options of a function. The function takes them as keywords and calls `settled`.
Its command gets a flag for each. docs/commands.md describes them to users.
"""

import datetime
import math
import operator
import os
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from numbers import Integral, Real
from typing import Annotated, Any, Literal, NamedTuple, TypedDict, TypeVar, cast, get_args

from arena import limits
from arena.errors import InputError
from arena.wording import flag, option

FileName = str | os.PathLike[str]
WordSource = FileName | Iterable[str]
"""A shipped list's name, a file, or the words themselves."""
PuzzleSource = FileName | Mapping[Any, str]
"""A file of dated answers, or the answers by date."""
DayRange = str | int | tuple[datetime.date | str | None, datetime.date | str | None]
"""So many last days, "FROM..TO", or those two dates. Either end may be left open."""
Flags = tuple[tuple[str, ...], ...]
"""Options as a command line gives them, each with its value if it has one."""
Options = TypeVar("Options", bound=Mapping[str, Any])

# Defaults that hold only in some cases, so that their options' own default is None.
WORDS, ROUNDS, TIMEOUT, TOP, MEMORY = "nyt", 10, 600, 10, 2048
RANK = "lost"

SECTIONS = "Word lists", "Games", "Faulty entrants", "Other people's entries"
LISTS, GAMES, FAULTS, STRANGERS = SECTIONS


class Option(NamedTuple):
    """What an option's annotation says besides its type. A plain `bool` is off by default."""

    help: str
    metavar: str | None = None
    default: Any = None
    least: float | None = None
    most: float | None = None
    choices: tuple[str, ...] = ()
    """The words that it takes. A number takes them in Python only, besides numbers."""
    section: str | None = None
    """Its heading in `--help`."""
    short: str | None = None
    if_bare: str | None = None
    """Its value if the flag is given without one."""
    kind: type = str
    """What a flag's text is read as. `declared` takes that from the type."""


class RuleOptions(TypedDict, total=False):
    """Those that set up a challenge. A result stores them as flags, in this order."""

    # Unlike its default, a list that is named supplies the guesses for `answers`.
    words: Annotated[
        str | None,
        Option(
            f"A shipped list: nyt or classic.  [default: {WORDS}]",
            "NAME",
            section=LISTS,
            short="-w",
        ),
    ]
    answers: Annotated[
        WordSource | None,
        Option(
            "Your own list of answers. Without --guesses or --words, no other word may be guessed.",
            "FILE",
            section=LISTS,
        ),
    ]
    guesses: Annotated[
        WordSource | None,
        Option("Your own allowed guesses, besides the answers.", "FILE", section=LISTS),
    ]
    secrets: Annotated[
        WordSource | None,
        Option(
            'Play against these words in place of the answers. The name "played" gives a shipped '
            "list of real past puzzles.",
            "FILE",
            section=GAMES,
        ),
    ]
    sample: Annotated[
        int | None,
        Option("Play only N of the secrets, picked by --seed.", "N", least=1, section=GAMES),
    ]
    days: Annotated[
        DayRange | None,
        Option("Play the last N real days, or these dates.", "N|FROM..TO", section=GAMES),
    ]
    puzzles: Annotated[
        PuzzleSource | None,
        Option(
            "Past puzzles' dates and answers.  [default: those that arena puzzles stored]",
            "FILE",
            section=GAMES,
        ),
    ]
    length: Annotated[int | None, Option("Keep only the words of this length.", "N", section=LISTS)]
    column: Annotated[
        str | None,
        Option('The column of a file that holds the words, or "all".', "NAME", section=LISTS),
    ]
    encoding: Annotated[
        str | None, Option("The files' encoding, if it is not Unicode.", "NAME", section=LISTS)
    ]
    max_guesses: Annotated[
        int,
        Option(
            "The guesses allowed in a game. A lost game scores N + 1.",
            "N",
            default=6,
            least=1,
            most=limits.GUESSES,
            section=GAMES,
        ),
    ]
    seed: Annotated[
        int,
        Option(
            "The random seed, for strategies, --sample and the order of games.",
            "N",
            default=0,
            section=GAMES,
        ),
    ]
    hard: Annotated[bool, Option("Hard mode: revealed letters must be used.", section=GAMES)]
    strict: Annotated[
        bool, Option("Strict mode: every guess must fit all the clues.", section=GAMES)
    ]


Retries = Annotated[
    int,
    Option(
        "How many more tries a generator, program or model gets after an illegal guess.",
        "N",
        default=0,
        least=0,
        most=limits.RETRIES,
        section=FAULTS,
    ),
]
Rounds = Annotated[
    int | None,
    Option(
        "How many times a random strategy, or a generator, program or model, plays each secret.  "
        f"[default: {ROUNDS} for a random function or a generator that uses turn.rng, else 1]",
        "N",
        least=1,
        most=limits.ROUNDS,
    ),
]
RoundNumber = Annotated[
    int, Option("Which round to use, for a strategy that plays several.", "N", default=1, least=1)
]
Rank = Annotated[
    str,
    Option(
        "Rank by games lost and then by mean, or by mean alone.",
        default=RANK,
        choices=(RANK, "mean"),
    ),
]
Recursive = Annotated[bool, Option("Look for entrants in subfolders too.")]
Scheduler = Annotated[str | None, Option("Play on this Dask cluster.", "ADDRESS")]


class ConfiningOptions(TypedDict, total=False):
    """Those of every function that takes an entrant."""

    sandbox: Annotated[
        bool | None,
        Option(
            "Confine every entrant but the built-in strategies, or none.  "
            "[default: a folder's entries, unless you say that they are your own, or "
            "ARENA_SANDBOX is 0 or 1]",
            section=STRANGERS,
        ),
    ]
    memory: Annotated[
        int | None,
        Option(
            f"The most memory for an entrant's processes.  [default: {MEMORY} if it is confined]",
            "MB",
            least=1,
            most=1 << 30,
            section=STRANGERS,
        ),
    ]


class WorkerOptions(RuleOptions, ConfiningOptions, total=False):
    """Those of every function whose entrants play in workers."""

    jobs: Annotated[
        int | Literal["auto"] | None,
        Option(
            "How many worker processes to use; 0 plays in the main process.  "
            "[default: one for each core, as memory allows]",
            "N",
            least=0,
            choices=("auto",),
            short="-j",
        ),
    ]
    # Only one that is given also bounds arena's own search.
    timeout: Annotated[
        float | None,
        Option(
            "The time limit for one round of a function, or for one game of a generator, program "
            f"or model; 0 for none.  [default: {TIMEOUT}, or 60 for check]",
            "SECONDS",
            least=0,
        ),
    ]


class RefereeOptions(WorkerOptions, total=False):
    """Those that `run`, `versus`, `review` and `check` share."""

    retries: Retries
    forfeit: Annotated[
        bool,
        Option(
            "If a function raises, times out or guesses illegally, count those games as lost and "
            "score the rest.",
            section=FAULTS,
        ),
    ]
    move_timeout: Annotated[
        float | None, Option("The time limit for one move.", "SECONDS", least=0, section=FAULTS)
    ]
    budget: Annotated[
        float | None,
        Option("One entrant's time in the whole run.", "SECONDS", least=0, section=STRANGERS),
    ]
    transcript: Annotated[
        FileName | None,
        Option("Write every reply to this file, as JSON Lines.", "FILE", section=FAULTS),
    ]
    allow_inconsistent: Annotated[
        bool,
        Option(
            "Accept a file of games even if it guesses differently after the same clues.",
            section=FAULTS,
        ),
    ]


class RunOptions(RefereeOptions, total=False):
    recursive: Recursive
    rounds: Rounds
    scheduler: Scheduler
    rank: Rank
    save: Annotated[
        FileName | None,
        Option("Store the result in this file.  [default: a new file in results/runs]", "FILE"),
    ]
    reuse: Annotated[
        FileName | None,
        Option(
            "Copy the games of unchanged entrants from this result, and play only the rest. "
            "This also resumes a stopped run. It may be the --save file.",
            "FILE",
        ),
    ]


class VersusOptions(RefereeOptions, total=False):
    rounds: Rounds
    top: Annotated[int, Option("How many words to show.", "N", default=TOP, least=1)]


class ReviewOptions(RefereeOptions, total=False):
    round: RoundNumber
    result: Annotated[
        FileName | None,
        Option("Judge the stored games of the row ENTRANT in this result, and play none.", "FILE"),
    ]


class CheckOptions(RefereeOptions, total=False):
    recursive: Recursive


class OpenerOptions(WorkerOptions, total=False):
    top: Annotated[
        int | None,
        Option(f"How many openers to show.  [default: {TOP}, or all of --only]", "N", least=1),
    ]
    only: Annotated[str | Iterable[str] | None, Option("Score only these openers.", "WORD,...")]
    prove: Annotated[
        bool, Option("Search every opener in full. The same command resumes a stopped search.")
    ]
    round: RoundNumber
    scheduler: Scheduler


class GameOptions(RuleOptions, total=False):
    retries: Retries


class GradeOptions(RuleOptions, total=False):
    secret: Annotated[
        str | None, Option("The secret. The words are then your guesses alone.", "WORD")
    ]
    date: Annotated[
        datetime.date | str | None,
        Option(
            "The date of your puzzle.  "
            "[default: the secret's, if it is of the last 30 days; else today]",
            "YYYY-MM-DD",
        ),
    ]


class LoadOptions(TypedDict, total=False):
    rank: Rank
    latest: Annotated[bool, Option("If an entrant is in several results, keep its newest row.")]


class ExportOptions(TypedDict, total=False):
    round: RoundNumber


class OneGameOptions(RuleOptions, ConfiningOptions, total=False):
    """Those of every command that has a strategy play one game."""

    round: RoundNumber
    retries: Retries


class ExplainOptions(OneGameOptions, total=False):
    date: Annotated[
        datetime.date | str | None,
        Option(
            "Play this day's puzzle in place of WORD. The strategy is told the earlier answers.",
            "YYYY-MM-DD",
        ),
    ]


class LiveOptions(OneGameOptions, total=False):
    """Those that `play` and `assist` share."""

    result: Annotated[FileName | None, Option("Use the winner of this result.", "FILE")]


class AssistOptions(LiveOptions, total=False):
    date: Annotated[str | None, Option("The date of your puzzle.  [default: today]", "YYYY-MM-DD")]


class PlayOptions(LiveOptions, total=False):
    url: Annotated[
        str | None, Option("The page to play.  [default: the New York Times]", "ADDRESS")
    ]
    site: Annotated[
        str | None,
        Option("Use this site plugin, and open its page unless --url is given.", "NAME|FILE"),
    ]
    practice: Annotated[
        str | None,
        Option(
            "Play offline on arena's own page, against WORD or a random word.", "[WORD]", if_bare=""
        ),
    ]
    headless: Annotated[bool, Option("Show no window.")]
    browser: Annotated[
        FileName | None, Option("The program to start: Chrome, Chromium or Edge.", "PATH")
    ]
    profile: Annotated[
        FileName | None,
        Option("Keep the browser's profile here, so that the site remembers your streak.", "DIR"),
    ]
    accept_terms: Annotated[bool, Option("You accept the site's terms, if it asks.")]
    timeout: Annotated[
        float,
        Option(
            "How long to wait for the site at each step.", "SECONDS", default=40, least=1, most=3600
        ),
    ]


@cache
def declared(options: type) -> dict[str, Option]:
    """The options that a class lists, by keyword."""
    found = {}
    for keyword, annotation in options.__annotations__.items():
        types, declaration = get_args(annotation)
        first = (*get_args(types), types)[0]
        if types is bool:
            declaration = declaration._replace(default=False)
        found[keyword] = declaration._replace(kind=first if first in (bool, int, float) else str)
    return found


def checked_options(options: type[Options], given: Mapping[str, Any]) -> Options:
    """Every one of these options, checked. One that is not given has its default."""
    known = declared(options)
    if unknown := [keyword for keyword in given if keyword not in known]:
        raise TypeError(f"got an unexpected keyword argument {unknown[0]!r}")
    values = {key: _checked(key, given.get(key, each.default), each) for key, each in known.items()}
    return cast(Options, values)


def as_flags(values: Mapping[str, Any], options: type = RuleOptions) -> Flags:
    """Those of these options that differ from their defaults."""
    return tuple(
        (flag(keyword),) if each.kind is bool else (flag(keyword), as_text(value))
        for keyword, value in values.items()
        if (each := declared(options).get(keyword)) and value not in (None, each.default)
    )


def from_flags(flags: Iterable[Sequence[str]]) -> RuleOptions:
    """The reverse of `as_flags`. It raises ValueError for a flag that lacks its value."""
    given = {name: rest for name, *rest in flags}
    values = {}
    for keyword, each in declared(RuleOptions).items():
        if flag(keyword) not in given:
            values[keyword] = each.default
        elif each.kind is bool:
            values[keyword] = True
        else:
            [values[keyword]] = map(each.kind, given[flag(keyword)])
    return cast(RuleOptions, values)


def whole_number(keyword: str, value: Any) -> int:
    """An option's value as a plain int, which a result file can store."""
    try:
        return int(operator.index(value))
    except TypeError:
        raise InputError(f"{option(keyword)} must be a whole number, not {value!r}.") from None


def _checked(keyword: str, value: Any, declaration: Option) -> Any:
    kind, least, most = declaration.kind, declaration.least, declaration.most
    if value is None and declaration.default is None:
        return None
    if kind is bool:
        return bool(value)
    if kind is str and not declaration.choices:
        return value
    if isinstance(value, str) and value in declaration.choices:
        return value
    wanted = [f'"{choice}"' for choice in declaration.choices]
    if kind is not str:
        number: Any = whole_number(keyword, value) if kind is int and not wanted else value
        is_number = isinstance(number, Integral if kind is int else Real)
        if least is None or (is_number and least <= number <= (most or math.inf)):
            return number
        bounds = f"from {least} to {most:,}" if most else f"{least} or more"
        wanted = [bounds] if is_number else [f"a number ({bounds})", *wanted]
    raise InputError(f"{option(keyword)} must be {' or '.join(wanted)}, not {value!r}.")


def as_text(value: object) -> str:
    """A value as its flag takes it."""
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)

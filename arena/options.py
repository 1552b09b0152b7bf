"""Every option, declared once: its keyword, type, default, bounds and help.

Each TypedDict here lists the options of a public function, which takes them as keywords and has
option_checks.py check them. The function's command gets a flag for each, with the same help.
docs/commands.md describes the options to users.
"""

import datetime
import os
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Annotated, Any, Literal, NamedTuple, TypedDict, get_args

from arena import limits

FileName = str | os.PathLike[str]
WordSource = FileName | Iterable[str]
"""A shipped list's name, a file, or the words themselves."""
PuzzleSource = FileName | Mapping[Any, str]
"""A file of dated answers, or the answers by date."""
Day = datetime.date | str | int
"""A date, the Times's number for a puzzle, "today" or "yesterday"."""
DayRange = Day | tuple[Day | None, Day | None]
"""A number of most recent days, "FROM..TO", those two days, or one. An end may be left open."""

# These defaults hold only in some cases. So an option that has one may declare None instead, which
# tells arena that the user gave no value.
DEFAULT_WORD_LIST = "nyt"
DEFAULT_ROUNDS = 10
DEFAULT_TIMEOUT = 600  # seconds
DEFAULT_TOP = 10
DEFAULT_MEMORY_MB = 2048

# What entrants can be ranked by.
BY_LOSSES = "lost"  # and then by mean; this is the default
BY_MEAN = "mean"
BY_EXPECTED = "expected"  # the mean with luck taken out

_FORMS_OF_A_DAY = "YYYY-MM-DD, the Times's puzzle number, today or yesterday"

_LISTS_SECTION = "Word lists"
_GAMES_SECTION = "Games"
_FAULTS_SECTION = "Faulty entrants"
_SANDBOX_SECTION = "Other people's entries"
HELP_SECTIONS = (_LISTS_SECTION, _GAMES_SECTION, _FAULTS_SECTION, _SANDBOX_SECTION)
"""The headings under which `--help` groups the shared options, in order."""


class Option(NamedTuple):
    """All that is declared about an option besides its type, as in `Annotated[int, Option(...)]`.

    Read it through `declared_options`, which fills in what follows from the type.
    """

    help: str
    metavar: str | None = None
    """What stands for the value in `--help`, such as "FILE"."""
    default: Any = None
    """The value if none is given. A plain `bool` need not declare one: it is off by default."""
    minimum: float | None = None
    """The smallest number allowed. If there is none, the number has no bounds at all."""
    maximum: float | None = None
    """The largest number allowed."""
    choices: tuple[str, ...] = ()
    """The words that the option takes. A numeric option takes them as well, but only in Python."""
    section: str | None = None
    """The option's heading in `--help`, from `HELP_SECTIONS`."""
    short: str | None = None
    """A one-letter flag, such as "-j"."""
    if_bare: str | None = None
    """The option's value if its flag is given without one."""
    is_paths: bool = False
    """Whether the option takes a path or several, and so its flag may be repeated."""
    kind: type = str
    """What a flag's text is read as: bool, int, float or str. It follows from the type."""


class RuleOptions(TypedDict, total=False):
    """The options that set up a challenge. A result stores them as flags, in this order."""

    # With `answers`, this list supplies the allowed guesses only if the user names it.
    words: Annotated[
        str | None,
        Option(
            f"A shipped list: nyt or classic.  [default: {DEFAULT_WORD_LIST}]",
            "NAME",
            section=_LISTS_SECTION,
            short="-w",
        ),
    ]
    answers: Annotated[
        WordSource | None,
        Option(
            "Your own list of answers. Without --guesses or --words, no other word may be guessed.",
            "FILE",
            section=_LISTS_SECTION,
        ),
    ]
    guesses: Annotated[
        WordSource | None,
        Option("Your own allowed guesses, besides the answers.", "FILE", section=_LISTS_SECTION),
    ]
    secrets: Annotated[
        WordSource | None,
        Option(
            'Play against these words in place of the answers. The name "played" gives a shipped '
            "list of real past puzzles.",
            "FILE",
            section=_GAMES_SECTION,
        ),
    ]
    sample: Annotated[
        int | None,
        Option(
            "Play only N of the secrets, picked by --seed.", "N", minimum=1, section=_GAMES_SECTION
        ),
    ]
    days: Annotated[
        DayRange | None,
        Option(
            "Play the last N real days, or those from one date or puzzle's number to another.",
            "N|FROM..TO",
            section=_GAMES_SECTION,
        ),
    ]
    puzzles: Annotated[
        PuzzleSource | None,
        Option(
            "Past puzzles' dates and answers.  [default: those that arena puzzles stored]",
            "FILE",
            section=_GAMES_SECTION,
        ),
    ]
    length: Annotated[
        int | None, Option("Keep only the words of this length.", "N", section=_LISTS_SECTION)
    ]
    column: Annotated[
        str | None,
        Option(
            'The column of a file that holds the words, or "all".', "NAME", section=_LISTS_SECTION
        ),
    ]
    encoding: Annotated[
        str | None,
        Option("The files' encoding, if it is not Unicode.", "NAME", section=_LISTS_SECTION),
    ]
    max_guesses: Annotated[
        int,
        Option(
            "The guesses allowed in a game. A lost game scores N + 1.",
            "N",
            default=6,
            minimum=1,
            maximum=limits.GUESSES,
            section=_GAMES_SECTION,
        ),
    ]
    seed: Annotated[
        int,
        Option(
            "The random seed, for strategies, --sample and the order of games.",
            "N",
            default=0,
            section=_GAMES_SECTION,
        ),
    ]
    hard: Annotated[
        bool, Option("Hard mode: revealed letters must be used.", section=_GAMES_SECTION)
    ]
    strict: Annotated[
        bool, Option("Strict mode: every guess must fit all the clues.", section=_GAMES_SECTION)
    ]


# Options that several classes list, though those have no base in common.
Retries = Annotated[
    int,
    Option(
        "How many more tries a generator, program or model gets after an illegal guess.",
        "N",
        default=0,
        minimum=0,
        maximum=limits.RETRIES,
        section=_FAULTS_SECTION,
    ),
]
Rounds = Annotated[
    int | None,
    Option(
        "How many times a random strategy, or a generator, program or model, plays each secret.  "
        f"[default: {DEFAULT_ROUNDS} for a random function or a generator that uses turn.rng, "
        "else 1]",
        "N",
        minimum=1,
        maximum=limits.ROUNDS,
    ),
]
RoundNumber = Annotated[
    int, Option("Which round to use, for a strategy that plays several.", "N", default=1, minimum=1)
]
Rank = Annotated[
    str,
    Option(
        "Rank by games lost and then by mean, by mean alone, or by the expected mean, which has "
        "the luck of a sample taken out.",
        default=BY_LOSSES,
        choices=(BY_LOSSES, BY_MEAN, BY_EXPECTED),
    ),
]
JobCount = Annotated[
    int | Literal["auto"] | None,
    Option(
        "How many worker processes to use. Outside a contest, 0 plays unconfined entrants in the "
        "main process.  [default: one for each core, as memory allows]",
        "N",
        minimum=0,
        choices=("auto",),
        short="-j",
    ),
]
Recursive = Annotated[bool, Option("Look for entrants in subfolders too.")]
Scheduler = Annotated[str | None, Option("Play on this Dask cluster.", "ADDRESS")]
AllowRead = Annotated[
    FileName | Iterable[FileName] | None,
    Option(
        "Let confined entries also read and run what is here, such as a toolchain or a data set. "
        "It may be repeated.",
        "PATH",
        section=_SANDBOX_SECTION,
        is_paths=True,
    ),
]


class ConfiningOptions(TypedDict, total=False):
    """The options of every function that takes an entrant, and so may have to confine it."""

    sandbox: Annotated[
        bool | None,
        Option(
            "Confine every entrant but the built-in strategies, or none.  "
            "[default: a contest's entries, and another folder's unless you say that they are "
            "your own]",
            section=_SANDBOX_SECTION,
        ),
    ]
    memory: Annotated[
        int | None,
        Option(
            "The most memory for an entrant's processes.  "
            f"[default: {DEFAULT_MEMORY_MB} if it is confined]",
            "MB",
            minimum=1,
            maximum=1 << 30,
            section=_SANDBOX_SECTION,
        ),
    ]
    allow_read: AllowRead


class WorkerOptions(RuleOptions, ConfiningOptions, total=False):
    """The options of every function whose entrants play in workers."""

    jobs: JobCount
    # A timeout that the user gives also bounds arena's own search. The default does not.
    timeout: Annotated[
        float | None,
        Option(
            "The time limit for one round of a function, or for one game of a generator, program "
            f"or model; 0 for none.  [default: {DEFAULT_TIMEOUT}, or 60 for check]",
            "SECONDS",
            minimum=0,
        ),
    ]


class RefereeOptions(WorkerOptions, total=False):
    """The options that `run`, `versus`, `review` and `check` share."""

    retries: Retries
    forfeit: Annotated[
        bool,
        Option(
            "If a function raises, times out or guesses illegally, count those games as lost and "
            "score the rest.",
            section=_FAULTS_SECTION,
        ),
    ]
    move_timeout: Annotated[
        float | None,
        Option("The time limit for one move.", "SECONDS", minimum=0, section=_FAULTS_SECTION),
    ]
    budget: Annotated[
        float | None,
        Option(
            "One entrant's time in the whole run.", "SECONDS", minimum=0, section=_SANDBOX_SECTION
        ),
    ]
    transcript: Annotated[
        FileName | None,
        Option("Write every reply to this file, as JSON Lines.", "FILE", section=_FAULTS_SECTION),
    ]
    allow_inconsistent: Annotated[
        bool,
        Option(
            "Accept a file of games even if it guesses differently after the same clues.",
            section=_FAULTS_SECTION,
        ),
    ]


class RunOptions(RefereeOptions, total=False):
    """The options of `run`, which plays a tournament."""

    recursive: Recursive
    rounds: Rounds
    scheduler: Scheduler
    rank: Rank
    spend: Annotated[
        float | None,
        Option("Start no further game once this run has cost so much.", "DOLLARS", minimum=0),
    ]
    save: Annotated[
        FileName | None,
        Option("Store the result in this file.  [default: a new file in results/runs]", "FILE"),
    ]
    reuse: Annotated[
        FileName | None,
        Option(
            "Copy the games of unchanged entrants from this result, and play only the rest. "
            "This also resumes a stopped run, or extends a smaller --sample. It may be the --save "
            "file.",
            "FILE",
        ),
    ]


class ContestOptions(TypedDict, total=False):
    """The options of `contest`. Those that shape the games are in the contest's rules.txt."""

    entry: Annotated[
        str | None,
        Option("Score only this person's entry, print its feedback, and write nothing.", "PERSON"),
    ]
    final: Annotated[
        WordSource | None, Option("Hold a blind final, with these words as the secrets.", "FILE")
    ]
    answers: Annotated[
        WordSource | None,
        Option(
            "With --final: the entries are told these answers in place of the usual ones, so that "
            "no stored tree fits.",
            "FILE",
        ),
    ]
    jobs: JobCount
    scheduler: Scheduler
    sandbox: Annotated[bool | None, Option("Confine the entries, or not.  [default: confine them]")]
    allow_read: AllowRead


class VersusOptions(RefereeOptions, total=False):
    """The options of `versus`, which compares two entrants secret by secret."""

    rounds: Rounds
    rank: Annotated[
        str,
        Option(
            "Compare the means, or the expected means, which have the luck of a sample taken out.",
            default=BY_MEAN,
            choices=(BY_MEAN, BY_EXPECTED),
        ),
    ]
    result: Annotated[
        FileName | None,
        Option("Compare these two rows of a stored result, and play no game.", "FILE"),
    ]
    top: Annotated[int, Option("How many words to show.", "N", default=DEFAULT_TOP, minimum=1)]


class ReviewOptions(RefereeOptions, total=False):
    """The options of `review`, which judges an entrant's moves against best play."""

    round: RoundNumber
    result: Annotated[
        FileName | None,
        Option("Judge the stored games of the row ENTRANT in this result, and play none.", "FILE"),
    ]


class CheckOptions(RefereeOptions, total=False):
    """The options of `check`, which tests a strategy for common faults."""

    recursive: Recursive


class OpenerOptions(WorkerOptions, total=False):
    """The options of `openers`, which ranks first guesses."""

    top: Annotated[
        int | None,
        Option(
            f"How many openers to show.  [default: {DEFAULT_TOP}, or all of --only]", "N", minimum=1
        ),
    ]
    only: Annotated[str | Iterable[str] | None, Option("Score only these openers.", "WORD,...")]
    after: Annotated[
        str | Iterable[str] | None,
        Option("Rank the next fixed word after these first guesses.", "WORD,..."),
    ]
    prove: Annotated[
        bool, Option("Search every opener in full. The same command resumes a stopped search.")
    ]
    round: RoundNumber
    scheduler: Scheduler


class GameOptions(RuleOptions, total=False):
    """The options of `Game`, which its caller plays one guess at a time."""

    retries: Retries


class GradeOptions(RuleOptions, total=False):
    """The options of `grade`, which judges a game that a person has played."""

    secret: Annotated[
        str | None, Option("The secret. The words are then your guesses alone.", "WORD")
    ]
    date: Annotated[
        Day | None,
        Option(
            f"The day of your puzzle: {_FORMS_OF_A_DAY}.  "
            "[default: the secret's, if it is of the last 30 days; else today]",
            "DAY",
        ),
    ]


class LoadOptions(TypedDict, total=False):
    """The options of `load` and `arena leaderboard`, which open stored results."""

    rank: Rank
    latest: Annotated[bool, Option("If an entrant is in several results, keep its newest row.")]


class ExportOptions(TypedDict, total=False):
    """The options of `arena export`, which writes out an entrant's stored games."""

    round: RoundNumber


class OneGameOptions(RuleOptions, ConfiningOptions, total=False):
    """The options of every command that has a strategy play one game."""

    round: RoundNumber
    retries: Retries


class ExplainOptions(OneGameOptions, total=False):
    """The options of `explain`, which shows one game move by move."""

    date: Annotated[
        Day | None,
        Option(
            f"Play this day's puzzle in place of WORD: {_FORMS_OF_A_DAY}. "
            "The strategy is told the earlier answers.",
            "DAY",
        ),
    ]


class LiveOptions(OneGameOptions, total=False):
    """The options that `arena play` and `arena assist` share."""

    result: Annotated[FileName | None, Option("Use the winner of this result.", "FILE")]


class AssistOptions(LiveOptions, total=False):
    """The options of `arena assist`, which suggests guesses for a game played elsewhere."""

    date: Annotated[
        str | None, Option(f"The day of your puzzle: {_FORMS_OF_A_DAY}.  [default: today]", "DAY")
    ]


class PlayOptions(LiveOptions, total=False):
    """The options of `arena play`, which plays on a site in a browser."""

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
    date: Annotated[
        str | None,
        Option(f"The day whose secret and past a practice game uses: {_FORMS_OF_A_DAY}.", "DAY"),
    ]
    headless: Annotated[bool, Option("Show no window.")]
    browser: Annotated[
        FileName | None, Option("The program to start: Chrome, Chromium or Edge.", "PATH")
    ]
    profile: Annotated[
        FileName | None,
        Option("Keep the browser's cookies and the sites' storage in this folder.", "DIR"),
    ]
    accept_terms: Annotated[bool, Option("You accept the site's terms, if it asks.")]
    timeout: Annotated[
        float,
        Option(
            "How long to wait for the site at each step.",
            "SECONDS",
            default=40,
            minimum=1,
            maximum=3600,
        ),
    ]


@cache
def declared_options(options: type) -> dict[str, Option]:
    """The declarations of the options that a TypedDict such as `RunOptions` lists, by keyword.

    Each field there is `Annotated[type, Option(...)]`. This fills in what follows from the type:
    `kind`, which a flag's text is read as, and that a plain bool is off by default.
    """
    declarations = {}
    for keyword, annotation in options.__annotations__.items():
        value_type, declaration = get_args(annotation)
        declaration = declaration._replace(kind=_flag_type(value_type))
        if value_type is bool:
            declaration = declaration._replace(default=False)
        declarations[keyword] = declaration
    return declarations


def _flag_type(value_type: Any) -> type:
    """What to read a flag's text as, for an option of this type.

    In a union the first member decides, so `int | None` gives int. Anything but a bool or a number
    stays text.
    """
    members = get_args(value_type)
    first: type = members[0] if members else value_type
    return first if first in (bool, int, float) else str

"""Options that several commands share."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import nullcontext
from functools import wraps
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from arena import defaults, limits
from arena.cli import signals
from arena.game.rule_options import RuleOptions
from arena.messages import flag

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]

PATH = click.Path(path_type=Path, readable=False)
BOARD_FORMATS = ("table", "markdown", "csv", "json", "latex", "html")
ABOUT_ENTRANTS = (
    "An ENTRANT is a strategy's name, a Python file, an entrant file (.toml), or another "
    "program's file of games. Its options follow it, as in entropy:opener=crane."
)

_RULES: dict[str, dict[str, Any]] = {
    "words": {"metavar": "NAME", "help": "A shipped list: nyt or classic.  [default: nyt]"},
    "answers": {
        "metavar": "FILE",
        "help": "Your own list of answers. Without --guesses or --words, no other word may be "
        "guessed.",
    },
    "guesses": {"metavar": "FILE", "help": "Your own allowed guesses, besides the answers."},
    "secrets": {
        "metavar": "FILE",
        "help": 'Play against these words in place of the answers. The name "played" gives a '
        "shipped list of real past puzzles.",
    },
    "sample": {
        "type": int,
        "metavar": "N",
        "help": "Play only N of the secrets, picked by --seed.",
    },
    "length": {"type": int, "metavar": "N", "help": "Keep only the words of this length."},
    "column": {"metavar": "NAME", "help": 'The column of a file that holds the words, or "all".'},
    "encoding": {"metavar": "NAME", "help": "The files' encoding, if it is not Unicode."},
    "hard": {"is_flag": True, "help": "Hard mode: revealed letters must be used."},
    "strict": {"is_flag": True, "help": "Strict mode: every guess must fit all the clues."},
    "max_guesses": {
        "metavar": "N",
        "help": "The guesses allowed in a game. A lost game scores N + 1.",
    },
    "seed": {
        "metavar": "N",
        "help": "The random seed, for strategies, --sample and the order of games.",
    },
}
_PUZZLES = {
    "puzzles": {
        "metavar": "FILE",
        "help": "Past puzzles' dates and answers.  [default: those that arena puzzles stored]",
    }
}
_DAYS = {"days": {"metavar": "N|FROM..TO", "help": "Play the last N real days, or these dates."}}
_REFEREE: dict[str, dict[str, Any]] = {
    "retries": {
        "type": click.IntRange(0, limits.RETRIES),
        "default": 0,
        "metavar": "N",
        "help": "How many more tries a generator, program or model gets after an illegal guess.",
    },
    "forfeit": {
        "is_flag": True,
        "help": "If a function raises, times out or guesses illegally, count those games as lost "
        "and score the rest.",
    },
    "move_timeout": {
        "type": click.FloatRange(0),
        "metavar": "SECONDS",
        "help": "The time limit for one move.",
    },
    "transcript": {
        "type": PATH,
        "metavar": "FILE",
        "help": "Write every reply to this file, as JSON Lines.",
    },
    "allow_inconsistent": {
        "is_flag": True,
        "help": "Accept a file of games even if it guesses differently after the same clues.",
    },
}


def _rule_options(offered: dict[str, dict[str, Any]]) -> Decorator:
    """Add these options, and hand them to the command as one value, `rules`."""
    added = {key: {"default": getattr(RuleOptions, key), **each} for key, each in offered.items()}
    return lambda command: _as_one_value(command, "rules", RuleOptions, added)


rules = _rule_options(_RULES)
rules_and_puzzles = _rule_options(_RULES | _PUZZLES)
rules_and_days = _rule_options(_RULES | _DAYS | _PUZZLES)


def referee(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add the options for faults and transcripts, as one value, `referee`."""

    def make(**chosen: Any) -> object:
        from arena.library.referee_options import RefereeOptions

        return RefereeOptions(**chosen)

    return _as_one_value(command, "referee", make, _REFEREE)


def _as_one_value(
    command: Callable[..., Any],
    keyword: str,
    make: Callable[..., object],
    added: dict[str, dict[str, Any]],
) -> Callable[..., Any]:
    @wraps(command)
    def with_value(**options: Any) -> Any:
        value = make(**{name: options.pop(name) for name in added})
        return command(**{keyword: value}, **options)

    decorated: Callable[..., Any] = with_value
    for name, settings in reversed(added.items()):
        flags = ["-w"] * (name == "words") + [flag(name)]
        decorated = click.option(*flags, **settings)(decorated)
    return decorated


def workers(timeout: int = defaults.TIMEOUT, cluster: bool = False) -> Decorator:
    """Add the options for where and how long entrants play, as one value, `workers`."""
    added = [
        click.option(
            "-j",
            "--jobs",
            type=click.IntRange(0),
            metavar="N",
            help="How many worker processes to use; 0 plays in the main process.  "
            "[default: one for each core, as memory allows]",
        ),
        click.option(
            "--timeout",
            type=click.FloatRange(0),
            default=timeout,
            metavar="SECONDS",
            help="The time limit for one round of a function, or for one game of a generator, "
            "program or model; 0 for none.",
        ),
    ]
    if cluster:
        added += [click.option("--scheduler", metavar="ADDRESS", help="Play on this Dask cluster.")]

    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(command)
        def with_workers(
            jobs: int | None, timeout: float, scheduler: str | None = None, **options: Any
        ) -> Any:
            from arena.library.worker_options import WorkerOptions, with_workers_started

            is_usual = timeout == defaults.TIMEOUT and not was_given("timeout")
            limit = None if is_usual else timeout
            chosen = WorkerOptions("auto" if jobs is None else jobs, limit, scheduler)
            with (
                signals.interrupt_on_termination() if jobs != 0 or scheduler else nullcontext(),
                with_workers_started(chosen) as started,
            ):
                return command(workers=started, **options)

        decorated: Callable[..., Any] = with_workers
        for option in reversed(added):
            decorated = option(decorated)
        return decorated

    return decorate


def was_given(name: str) -> bool:
    return click.get_current_context().get_parameter_source(name) is not ParameterSource.DEFAULT


def form(*choices: str) -> Decorator:
    choices = choices or ("table", "json")
    return click.option(
        "--format", "form", type=click.Choice(choices), default=choices[0], help="What to print."
    )


def top(what: str) -> Decorator:
    return click.option(
        "--top",
        type=click.IntRange(1),
        default=defaults.TOP,
        metavar="N",
        help=f"How many {what} to show.",
    )


def date(meaning: str) -> Decorator:
    return click.option("--date", "day", metavar="YYYY-MM-DD", help=meaning)


rounds: Decorator = click.option(
    "--rounds",
    type=click.IntRange(1, limits.ROUNDS),
    metavar="N",
    help="How many times a random strategy, or a generator, program or model, plays each secret.  "
    f"[default: {defaults.ROUNDS} for a random function, else 1]",
)
retries: Decorator = click.option("--retries", **_REFEREE["retries"])
one_round: Decorator = click.option(
    "--round",
    "number",
    type=click.IntRange(1),
    default=1,
    metavar="N",
    help="Which round to use, for a strategy that plays several.",
)
rank: Decorator = click.option(
    "--rank",
    type=click.Choice(defaults.RANKINGS),
    default=defaults.RANK,
    help="Rank by games lost and then by mean, or by mean alone.",
)
recursive: Decorator = click.option(
    "--recursive", is_flag=True, help="Look for entrants in subfolders too."
)
out: Decorator = click.option(
    "--out", type=PATH, metavar="FILE", help="Write to this file, not to stdout."
)
result: Decorator = click.option(
    "--result", type=PATH, metavar="FILE", help="Use the winner of this result."
)

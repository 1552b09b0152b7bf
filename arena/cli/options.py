"""Options that several commands share."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import nullcontext
from functools import wraps
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from arena import defaults
from arena.cli import signals
from arena.game.rule_options import RuleOptions
from arena.lists import limits
from arena.messages import flag

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]

PATH = click.Path(path_type=Path, readable=False)
BOARD_FORMATS = ("table", "markdown", "csv", "json", "latex", "html")

_RULES: dict[str, dict[str, Any]] = {
    "words": {"metavar": "NAME", "help": "A shipped list: nyt or classic.  [default: nyt]"},
    "answers": {"metavar": "FILE", "help": "Your own answers; alone, also the only guesses."},
    "guesses": {"metavar": "FILE", "help": "Your own allowed guesses, besides the answers."},
    "secrets": {"metavar": "FILE", "help": 'Play these words; "played" is real past puzzles.'},
    "sample": {"type": int, "metavar": "N", "help": "Play a seeded sample of the secrets."},
    "length": {"type": int, "metavar": "N", "help": "Keep the words of this length."},
    "column": {"metavar": "NAME", "help": 'The column of a file that holds the words, or "all".'},
    "encoding": {"metavar": "NAME", "help": "The files' encoding, if it is not Unicode."},
    "hard": {"is_flag": True, "help": "Hard mode: revealed letters must be used."},
    "strict": {"is_flag": True, "help": "Strict mode: every guess must fit all the clues."},
    "max_guesses": {"metavar": "N", "help": "A lost game counts as one more."},
    "seed": {"metavar": "N", "help": "For strategies that use chance."},
}
_PUZZLES = {"puzzles": {"metavar": "FILE", "help": "Dated answers.  [default: from arena puzzles]"}}
_DAYS = {"days": {"metavar": "N|FROM..TO", "help": "Play the last N real days, or these dates."}}
_REFEREE: dict[str, dict[str, Any]] = {
    "retries": {
        "type": click.IntRange(0, limits.RETRIES),
        "default": 0,
        "metavar": "N",
        "help": "Ask a strategy that yields again so often, after an illegal guess.",
    },
    "forfeit": {"is_flag": True, "help": "A fault costs a function those games, not its row."},
    "move_timeout": {
        "type": click.FloatRange(0),
        "metavar": "SECONDS",
        "help": "A slower move is a fault.",
    },
    "transcript": {"type": PATH, "metavar": "FILE", "help": "Write every reply, as JSON Lines."},
    "allow_inconsistent": {
        "is_flag": True,
        "help": "Admit files of games in which one history got different guesses.",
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
            help="Worker processes; 0 runs in this one.  [default: what the machine can carry]",
        ),
        click.option(
            "--timeout",
            type=click.FloatRange(0),
            default=timeout,
            metavar="SECONDS",
            help="For one round of an entrant, or one game if it yields; 0 for none.",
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
    help=f"For strategies that use chance or yield.  [default: {defaults.ROUNDS}; 1 if it yields]",
)
retries: Decorator = click.option("--retries", **_REFEREE["retries"])
one_round: Decorator = click.option(
    "--round",
    "number",
    type=click.IntRange(1),
    default=1,
    metavar="N",
    help="Which round, for a strategy that uses chance.",
)
rank: Decorator = click.option(
    "--rank",
    type=click.Choice(["lost", "mean"]),
    default=defaults.RANK,
    help="By games lost and then mean, or by mean alone.",
)
recursive: Decorator = click.option(
    "--recursive", is_flag=True, help="A folder of entries includes its subfolders."
)
out: Decorator = click.option("--out", type=PATH, metavar="FILE", help="Write here, not to stdout.")
result: Decorator = click.option(
    "--result", type=PATH, metavar="FILE", help="Use the winner of this result."
)

"""Options that several commands share."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from arena.lists import limits

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]

PATH = click.Path(path_type=Path, readable=False)
BOARD_FORMATS = ("table", "markdown", "csv", "json", "latex", "html")

_RULES: dict[str, dict[str, Any]] = {
    "words": {"default": "nyt", "metavar": "NAME", "help": "A shipped list: nyt or classic."},
    "answers": {"metavar": "FILE", "help": "Your own answers; alone, also the only guesses."},
    "guesses": {"metavar": "FILE", "help": "Your own allowed guesses, besides the answers."},
    "secrets": {"metavar": "FILE", "help": 'Play these words; "played" is real past puzzles.'},
    "sample": {"type": int, "metavar": "N", "help": "Play a seeded sample of the secrets."},
    "length": {"type": int, "metavar": "N", "help": "Keep the words of this length."},
    "column": {"metavar": "NAME", "help": 'The column of a file that holds the words, or "all".'},
    "encoding": {"metavar": "NAME", "help": "The files' encoding, if it is not Unicode."},
    "hard": {"is_flag": True, "help": "Hard mode: revealed letters must be used."},
    "max_guesses": {"default": 6, "metavar": "N", "help": "A lost game counts as one more."},
    "seed": {"default": 0, "metavar": "N", "help": "For strategies that use chance."},
}


def rules(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add the options for the rules, and hand the command the `contest` that they describe."""

    @wraps(command)
    def with_contest(**options: Any) -> Any:
        from arena.game.contest import set_up

        chosen = {name: options.pop(name) for name in _RULES}
        if chosen["answers"] and not chosen["guesses"] and was_given("words"):
            chosen["guesses"] = chosen["words"]
        return command(contest=set_up(**chosen), **options)

    decorated: Callable[..., Any] = with_contest
    for name, settings in reversed(_RULES.items()):
        flags = ["-w"] * (name == "words") + [f"--{name.replace('_', '-')}"]
        decorated = click.option(*flags, **settings)(decorated)
    return decorated


def was_given(name: str) -> bool:
    return click.get_current_context().get_parameter_source(name) is not ParameterSource.DEFAULT


def form(*choices: str) -> Decorator:
    choices = choices or ("table", "json")
    return click.option(
        "--format", "form", type=click.Choice(choices), default=choices[0], help="What to print."
    )


def top(what: str) -> Decorator:
    return click.option(
        "--top", type=click.IntRange(1), default=10, metavar="N", help=f"How many {what} to show."
    )


def timeout(seconds: int = 600) -> Decorator:
    return click.option(
        "--timeout",
        type=click.FloatRange(0),
        default=seconds,
        metavar="SECONDS",
        help="For one round of one entrant; 0 for none.",
    )


jobs: Decorator = click.option(
    "-j",
    "--jobs",
    type=click.IntRange(0),
    metavar="N",
    help="Worker processes; 0 runs in this one.  [default: what the machine can carry]",
)
scheduler: Decorator = click.option(
    "--scheduler", metavar="ADDRESS", help="Play on this Dask cluster."
)
rounds: Decorator = click.option(
    "--rounds",
    type=click.IntRange(1, limits.ROUNDS),
    default=10,
    metavar="N",
    help="For strategies that use chance.",
)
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
    default="lost",
    help="By games lost and then mean, or by mean alone.",
)
out: Decorator = click.option("--out", type=PATH, metavar="FILE", help="Write here, not to stdout.")
result: Decorator = click.option(
    "--result", type=PATH, metavar="FILE", help="Use the winner of this result."
)

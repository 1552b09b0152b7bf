"""Making a function into a command: its flags, its help, and the set-up around it."""

from collections.abc import Callable, Mapping
from contextlib import ExitStack
from typing import Any

import click
from click.core import ParameterSource

from arena.cli import console, questions
from arena.cli.termination import interrupt_on_termination
from arena.error_text import describe_with_line
from arena.errors import ArenaError, CannotConfineError
from arena.flag_parsing import Flag
from arena.options import HELP_SECTIONS, declared_options
from arena.wording import options_as_flags

BOARD_FORMATS = ("table", "markdown", "csv", "json", "latex", "html")
REAL_DAYS = ("days", "puzzles")
"""The options to leave out of a command that does not play real days."""
ABOUT_ENTRANTS = (
    "An ENTRANT is a strategy's name, a Python file, an entrant file (.toml), or another "
    "program's file of games. Its options follow it, as in entropy:opener=crane."
)


def command(
    name: str,
    options: type | None = None,
    without: tuple[str, ...] = (),
    formats: tuple[str, ...] = ("table", "json"),
    epilog: str | None = None,
) -> Callable[[Callable[..., Any]], click.Command]:
    """A decorator that makes a function into the command `arena NAME`.

    The command gets a flag for each option of the TypedDict `options`, except those in `without`.
    If there are `formats`, it gets `--format` too, which the function takes as `output_format`.
    `epilog` is the text at the end of its `--help`.
    """

    def decorate(function: Callable[..., Any]) -> click.Command:
        """Make the click command that runs `function`, with the shared flags and `--format`."""
        made = click.command(name, cls=Command, epilog=epilog)(function)
        if options:
            for keyword, option in declared_options(options).items():
                if keyword not in without:
                    made.params.append(Flag(keyword, option))
        if formats:
            made.params.append(_format_flag(formats))
        return made

    return decorate


def was_given(name: str) -> bool:
    """Whether the user typed this parameter of the running command. If not, it has its default."""
    return click.get_current_context().get_parameter_source(name) is not ParameterSource.DEFAULT


def _format_flag(formats: tuple[str, ...]) -> click.Option:
    """The flag `--format` with these choices. The default is first."""
    return click.Option(
        ["--format", "output_format"],
        type=click.Choice(formats),
        default=formats[0],
        help="What to print.",
    )


class Command(click.Command):
    """One of arena's commands. While it runs, only `console` reaches stdout."""

    def invoke(self, ctx: click.Context) -> Any:
        """Run the command's function, within the set-up that every command shares.

        Stdout is kept for the command's own output, and messages spell options as flags. Workers
        are started if it needs them. If it may confine entrants, a person at the terminal can be
        asked whether a folder holds their own code.
        """
        with console.reserving_stdout(ctx), options_as_flags(), ExitStack() as stack:
            if _uses_workers(ctx.params):
                self._prepare_for_workers(ctx, stack)
            if "sandbox" in ctx.params and questions.is_a_person_there():
                from arena.plugins.confined.trust import asking_about_folders

                stack.enter_context(asking_about_folders(questions.ask_if_own_code))
            try:
                return self._invoke_or_offer_no_sandbox(ctx)
            except EOFError as error:  # click would take it for Ctrl-C
                raise ArenaError(f"Some input ended early: {describe_with_line(error)}") from None

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """In `--help`, list the command's own options first, and then the shared ones by topic."""
        flags = [param for param in self.get_params(ctx) if isinstance(param, click.Option)]
        for section in (None, *HELP_SECTIONS):
            in_section = [param for param in flags if getattr(param, "section", None) == section]
            records = [param.get_help_record(ctx) for param in in_section]
            if rows := [record for record in records if record]:
                with formatter.section(section or "Options"):
                    formatter.write_dl(rows)

    def _prepare_for_workers(self, ctx: click.Context, stack: ExitStack) -> None:
        """Start the pool of workers now, so that it loads while the command does its slow imports.

        Until `stack` closes, a `kill` unwinds the command as Ctrl-C does, so that the pool is
        closed.
        """
        from arena.matches import WORKER_MODULES
        from arena.plugins.confined.trust import may_confine
        from arena.workers.jobs import pool_started_early

        # A sandbox is slow to start, so it is started early too if the entrants seem to need one.
        expects_confined = may_confine(self._arguments(ctx), ctx.params["sandbox"])
        stack.enter_context(interrupt_on_termination())
        stack.enter_context(pool_started_early(WORKER_MODULES, expects_confined))
        # Without a number of workers, let the machine's cores and memory decide.
        ctx.params["jobs"] = ctx.params["jobs"] or "auto"

    def _arguments(self, ctx: click.Context) -> list[object]:
        """The values of the command's positional arguments, such as entrants, in one flat list."""
        arguments: list[object] = []
        for parameter in self.params:
            if isinstance(parameter, click.Argument):
                value = ctx.params[str(parameter.name)]
                # An argument that takes any number of values comes as a tuple.
                arguments += value if isinstance(value, tuple) else [value]
        return arguments

    def _invoke_or_offer_no_sandbox(self, ctx: click.Context) -> Any:
        """Run the command. If entries cannot be confined here, offer to run it again unconfined.

        No entry has run by the time that confinement fails, so the command can begin again.
        """
        try:
            return super().invoke(ctx)
        except CannotConfineError as error:
            if not (questions.is_a_person_there() and questions.ask_to_run_unconfined(error.cause)):
                raise
        ctx.params["sandbox"] = False
        return super().invoke(ctx)


class CommandsByTopic(click.Group):
    """A group whose help lists its commands by what the reader wants to do."""

    def __init__(self, *, topics: Mapping[str, list[click.Command]], **settings: Any) -> None:
        """Make a group of commands. `topics` has each heading of `--help`, with its commands.

        `settings` are passed on to `click.Group`.
        """
        every_command = [member for members in topics.values() for member in members]
        super().__init__(commands=every_command, **settings)
        self._topics = topics

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """In `--help`, list the commands under their topics, in one column across all of them."""
        width = max(len(name) for name in self.commands)
        for heading, members in self._topics.items():
            # The limit on characters is high, so that click cuts no summary short.
            rows = [
                (f"{member.name:<{width}}", member.get_short_help_str(limit=200))
                for member in members
            ]
            with formatter.section(heading):
                formatter.write_dl(rows)


def _uses_workers(params: Mapping[str, Any]) -> bool:
    """Whether a command with these parameters will start worker processes on this machine.

    Only a command with `--jobs` does. `--jobs 0` means none, unless `--scheduler` names a cluster:
    the games are then played there, but the entrants are still found by workers here.
    """
    if "jobs" not in params:
        return False
    return params["jobs"] != 0 or bool(params.get("scheduler"))

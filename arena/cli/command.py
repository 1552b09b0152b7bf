"""What all commands share: flags made from options.py, help in sections, and their surroundings."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from typing import Any

import click
from click.core import ParameterSource

from arena.cli import console
from arena.errors import ArenaError, CannotConfineError, describe_with_line
from arena.options import SECTIONS, Option, declared
from arena.wording import flag, options_as_flags, printable

Decorator = Callable[[Callable[..., Any]], Any]

BOARD_FORMATS = ("table", "markdown", "csv", "json", "latex", "html")
REAL_DAYS = ("days", "puzzles")
ABOUT_ENTRANTS = (
    "An ENTRANT is a strategy's name, a Python file, an entrant file (.toml), or another "
    "program's file of games. Its options follow it, as in entropy:opener=crane."
)


def command(
    name: str,
    options: type | None = None,
    but: tuple[str, ...] = (),
    formats: tuple[str, ...] = ("table", "json"),
    epilog: str | None = None,
) -> Decorator:
    """Make a function a command, with a flag for each of these options, and `--format`."""

    def decorate(function: Callable[..., Any]) -> click.Command:
        made = click.command(name, cls=Command, epilog=epilog)(function)
        flags = declared(options) if options else {}
        made.params += [Flag(key, each) for key, each in flags.items() if key not in but]
        if formats:
            choices, default = click.Choice(formats), formats[0]
            made.params += [
                click.Option(
                    ["--format", "form"], type=choices, default=default, help="What to print."
                )
            ]
        return made

    return decorate


def was_given(name: str) -> bool:
    return click.get_current_context().get_parameter_source(name) is not ParameterSource.DEFAULT


class Flag(click.Option):
    """An option of a public function, which checks its bounds."""

    def __init__(self, keyword: str, option: Option) -> None:
        settings: dict[str, Any] = {"type": option.kind, "default": option.default}
        name = flag(keyword)
        if option.kind is bool and option.default is None:
            name, settings = f"{name}/{flag(f'no_{keyword}')}", {"default": None}
        elif option.kind is bool:
            settings = {"is_flag": True}
        elif option.if_bare is not None:
            settings = {"is_flag": False, "flag_value": option.if_bare}
        elif option.kind is str and option.choices:
            settings["type"] = click.Choice(option.choices)
        names = [*filter(None, [option.short]), name]
        super().__init__(names, metavar=option.metavar, help=option.help, **settings)
        self.section = option.section


class Command(click.Command):
    """A command during which only `console` reaches stdout."""

    def invoke(self, ctx: click.Context) -> Any:
        with console.reserved(ctx), options_as_flags(), ExitStack() as stack:
            if "jobs" in ctx.params and (ctx.params["jobs"] != 0 or ctx.params.get("scheduler")):
                from arena.plugins.trust import may_confine
                from arena.tournament import PLAY_MODULES
                from arena.workers.local import head_start

                stack.enter_context(_interrupt_on_termination())
                pool = stack.enter_context(head_start(PLAY_MODULES))
                if may_confine(self._arguments(ctx), ctx.params["sandbox"]):
                    pool.expect_sandbox()
                ctx.params["jobs"] = ctx.params["jobs"] or "auto"
            if "sandbox" in ctx.params and _is_a_person_there():
                from arena.plugins.trust import asking_with

                stack.enter_context(asking_with(_ask_if_own_code))
            try:
                return self._invoke_or_ask(ctx)
            except EOFError as error:  # click would take it for Ctrl-C
                raise ArenaError(f"Some input ended early: {describe_with_line(error)}") from None

    def _arguments(self, ctx: click.Context) -> list[object]:
        """All that was typed besides options."""
        arguments: list[object] = []
        for parameter in self.params:
            if isinstance(parameter, click.Argument):
                value = ctx.params[str(parameter.name)]
                arguments += value if isinstance(value, tuple) else [value]
        return arguments

    def _invoke_or_ask(self, ctx: click.Context) -> Any:
        """No entry has run by the time that confinement fails, so the command can begin again."""
        try:
            return super().invoke(ctx)
        except CannotConfineError as error:
            question = (
                f"Entries cannot be confined here: {printable(error.cause)}\n"
                "Run them unconfined, able to read and change all that you can?"
            )
            if not (_is_a_person_there() and click.confirm(question, err=True)):
                raise
        ctx.params["sandbox"] = False
        return super().invoke(ctx)

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """Its own options first, and then the shared ones by topic."""
        for section in (None, *SECTIONS):
            flags = (each for each in self.get_params(ctx) if isinstance(each, click.Option))
            chosen = (each for each in flags if getattr(each, "section", None) == section)
            if rows := [row for each in chosen if (row := each.get_help_record(ctx))]:
                with formatter.section(section or "Options"):
                    formatter.write_dl(rows)


class Commands(click.Group):
    """A group whose help lists its commands by what the reader wants to do."""

    def __init__(self, *, topics: Mapping[str, list[click.Command]], **settings: Any) -> None:
        super().__init__(commands=[each for some in topics.values() for each in some], **settings)
        self._topics = topics

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self.commands))
        for heading, commands in self._topics.items():
            with formatter.section(heading):
                formatter.write_dl(
                    [(f"{c.name:<{width}}", c.get_short_help_str(limit=200)) for c in commands]
                )


def _is_a_person_there() -> bool:
    return all(stream and stream.isatty() for stream in (sys.stdin, sys.stderr))


def _ask_if_own_code(folder: str) -> bool:
    return click.confirm(
        "Other people's code is confined: it gets no network, no environment variables, and\n"
        "only a throwaway copy of its folder. Your own can do all that you can.\n"
        f"Does {printable(folder)} hold only your own code?",
        err=True,
    )


@contextmanager
def _interrupt_on_termination() -> Iterator[None]:
    """Unwind the block on SIGTERM or SIGHUP, so that workers end and results are saved; then die.

    It is not for a process that runs plugins, where C code could keep the handler from running.
    """
    received: list[int] = []
    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    is_main = threading.current_thread() is threading.main_thread()
    heeded = [each for each in numbers if is_main and signal.getsignal(each) is signal.SIG_DFL]

    def interrupt(number: int, _: object) -> None:
        received.append(number)
        if len(received) == 1:  # a closing terminal may send a second
            raise KeyboardInterrupt

    for number in heeded:
        signal.signal(number, interrupt)
    try:
        yield
    finally:
        for number in heeded:
            signal.signal(number, signal.SIG_DFL)
        if received:
            os.kill(os.getpid(), received[0])

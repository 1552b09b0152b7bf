"""Reading options from flags, on a command line or in a file such as a contest's rules.txt."""

from collections.abc import Sequence
from typing import Any

import click
from click.core import ParameterSource

from arena.errors import InputError
from arena.options import Option, declared_options
from arena.wording import flag


class Flag(click.Option):
    """An option from options.py, as a flag."""

    def __init__(self, keyword: str, option: Option) -> None:
        """Make the command-line flag for the library's option `keyword`, from its declaration.

        click only converts the text. The library checks the bounds, as it does for a Python call.
        """
        name = flag(keyword)
        settings: dict[str, Any]
        if option.kind is bool and option.default is None:  # it may be on, off or left open
            name = f"{name}/{flag(f'no_{keyword}')}"
            settings = {"default": None}
        elif option.kind is bool:
            settings = {"is_flag": True}
        elif option.is_paths:
            settings = {"multiple": True}
        elif option.if_bare is not None:  # the flag may come with no value, and then means this
            settings = {"is_flag": False, "flag_value": option.if_bare}
        elif option.kind is str and option.choices:
            settings = {"type": click.Choice(option.choices), "default": option.default}
        else:
            settings = {"type": option.kind, "default": option.default}

        names = [option.short, name] if option.short else [name]
        super().__init__(names, metavar=option.metavar, help=option.help, **settings)
        self.section = option.section  # its heading in `--help`


def parse_flags(words: Sequence[str], options: type) -> dict[str, Any]:
    """The options that some flags give, by keyword. Those that are left out are not among them.

    `words` are as a shell would pass them on, and `options` is the TypedDict that lists the flags.
    A word that does not fit raises `InputError`.
    """
    flags = [Flag(keyword, option) for keyword, option in declared_options(options).items()]
    parser = click.Command("flags", params=list(flags), add_help_option=False)
    try:
        context = parser.make_context("flags", list(words))
    except click.UsageError as error:
        raise InputError(error.format_message()) from None

    return {
        keyword: value
        for keyword, value in context.params.items()
        if context.get_parameter_source(keyword) is ParameterSource.COMMANDLINE
    }

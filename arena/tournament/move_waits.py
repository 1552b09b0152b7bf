"""Letting a strategy that waits for a program wait as long as the run allows for a move."""

from dataclasses import replace

from arena.option_flags import as_flag_value
from arena.plugins.entrant import Entrant
from arena.plugins.sources import EntrantFile


def with_move_wait(entrant: Entrant, move_timeout: float | None) -> Entrant:
    """The entrant, with `move_timeout` as the option that its trait `move_wait` names.

    It is returned as it is if the run has no such limit, or if that option has been given.
    """
    name = entrant.traits.move_wait
    source = entrant.source
    is_in_file = isinstance(source, EntrantFile) and name in source.options
    is_given = is_in_file or name in entrant.options
    if not move_timeout or is_given or name not in entrant.option_values:
        return entrant

    filled_in = {name: as_flag_value(move_timeout)}
    return replace(
        entrant,
        options=entrant.options | filled_in,
        options_from_run=filled_in,
        option_values=entrant.option_values | {name: move_timeout},
    )

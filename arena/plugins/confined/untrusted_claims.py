"""Checking what a confined entry says about itself as it is listed, since it could say anything."""

import json
from dataclasses import replace
from pathlib import Path

from arena.plugins.entrant import Entrant
from arena.plugins.sources import FileSource, Source
from arena.plugins.sources.contest_layout import place_in_contest
from arena.plugins.strategy_options.signature import OptionValues
from arena.plugins.traits import Traits
from arena.sandbox.description import Sandbox
from arena.wording import option, shortened
from arena.workers.diagnosis import as_fault_message

MAX_STRATEGIES = 100
"""The limit for one confined file, as each strategy gets a budget of its own, and a row."""

# These bound the room that one entry can take in a result.
_MAX_OPTIONS = 100
_LONGEST_OPTION = 200
_LONGEST_DIGEST = 64


def with_checked_claims(entrant: Entrant, sandbox: Sandbox) -> Entrant:
    """Correct the fields of an entrant that were reported by its own confined process.

    That process could have said anything. The entry cannot claim a file outside its `sandbox` as
    its own or as a helper, and its texts are cut short. If it says that it pays a server, it is
    marked as unable to load, since a sandbox has no network.
    """
    source = entrant.source
    entrant = replace(
        entrant,
        file=str(source.path) if isinstance(source, FileSource) else entrant.file,
        imported=tuple(path for path in entrant.imported if Path(path) in sandbox.files),
        digest=entrant.digest[:_LONGEST_DIGEST],
        option_values=_bounded_options(entrant.option_values),
    )
    if entrant.traits.costs_money:
        # Its traits are dropped, so that the run does not treat it as a paid entrant.
        return replace(entrant, why_not_loaded=_no_network_message(source), traits=Traits())
    if entrant.why_not_loaded:
        return replace(entrant, why_not_loaded=as_fault_message(entrant.why_not_loaded))
    return entrant


def _bounded_options(option_values: OptionValues) -> OptionValues:
    """Limit the number of a confined entry's options, and the length of each name and value.

    The entry reports these itself, and could otherwise make a result as big as it liked.
    """
    kept = list(option_values.items())[:_MAX_OPTIONS]
    return {shortened(key, _LONGEST_OPTION): _bounded_value(value) for key, value in kept}


def _bounded_value(value: object) -> object:
    """Return an option's value as it is, or only the beginning of its text if that is long.

    A confined entry reported the value, and must not be able to bloat a result with it.
    """
    try:
        text = value if isinstance(value, str) else json.dumps(value)
    except RecursionError:  # it is nested too deeply to write out
        return "..."
    if len(text) <= _LONGEST_OPTION:
        return value
    return shortened(text, _LONGEST_OPTION)


def _no_network_message(source: Source) -> str:
    """Say why a strategy that pays a server cannot play confined, and how to enter it instead."""
    cause = "it pays a server for its moves, and a confined entry has no network and no key."
    if isinstance(source, FileSource) and place_in_contest(source.origin):
        return f"{cause} Hand in a strategy that works its moves out itself."
    return (
        f"{cause} If you trust it, name its file, {source.origin}, without "
        f"{option('sandbox', True)}."
    )

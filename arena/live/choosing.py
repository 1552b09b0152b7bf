"""Which entrant plays a live game, when the user names none."""

import logging
from pathlib import Path

from arena.errors import ArenaError, InputError
from arena.game.rules import Rules
from arena.plugins.entrant import Entrant
from arena.plugins.loading import identify
from arena.plugins.resolving import resolve_one
from arena.plugins.sources import File
from arena.plugins.spec import with_options
from arena.tournament import storage
from arena.tournament.record import Entry, Record
from arena.tournament.standings import standings, winner

log = logging.getLogger(__name__)


def newest_fair_result(rules: Rules) -> tuple[Path, Record] | None:
    """The newest saved run under these rules in which there was someone to beat."""
    for path in storage.saved_runs():
        try:
            record = storage.load(path)
        except InputError as error:
            log.warning(f"Passing over a saved result: {error}")
            continue
        scored = sum(not entry.error for entry in record.entrants)
        if scored >= 2 and record.rules.as_rules() == rules:
            return path, record
    return None


def winner_of(record: Record, path: Path, rules: Rules) -> Entrant:
    """The result's winner with its options, found again among today's plugins."""
    name = winner(standings(record))
    if name is None:
        raise InputError(f"{path} has no winner, because every entrant failed. Name an entrant.")
    entry = record.entry(name)
    try:
        entrant = _find_again(entry, path, rules)
    except ArenaError as error:
        raise InputError(
            f"{name} won {path}, but its plugin ({entry.origin}) is gone or cannot play: {error} "
            "Name an entrant, or run the tournament again."
        ) from None
    if entrant.offer.digest != entry.digest:
        log.warning(f"{entry.origin} has changed since {name} won. It plays as it is now.")
    return entrant


def _find_again(entry: Entry, result: Path, rules: Rules) -> Entrant:
    if not entry.spec:
        raise InputError("it was a function handed to arena.run().")
    origin = entry.origin
    if entry.spec.startswith(origin):
        # The run may have been made in another folder, which the result is usually below.
        nearby = (folder / origin for folder in (Path(), *result.resolve().parents))
        files = [path for path in nearby if path.is_file()]
        unchanged = [path for path in files if identify(File(path, origin))[1] == entry.digest]
        if (best := unchanged or files) and best[0] != Path(origin):
            origin = str(best[0])
    return resolve_one(with_options(f"{origin}::{entry.strategy}", entry.options), rules)

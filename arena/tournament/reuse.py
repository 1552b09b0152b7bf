"""Which rows of an earlier result still hold, so that their games need not be played again."""

import logging
import math
import os
from collections import defaultdict
from collections.abc import Sequence
from operator import lt

from msgspec.structs import replace

from arena.game.games import PlayedGame
from arena.installation import VERSION
from arena.plugins.entrant import Entrant
from arena.plugins.own_files import changed_file
from arena.plugins.sources import Function
from arena.results.data import EntrantResult, Limits, ResultData, plain_origin

log = logging.getLogger(__name__)

_TIMES = "timeout", "move_timeout", "budget"


def reusable_rows(
    earlier: ResultData, entrants: Sequence[Entrant], limits: Limits, seed: int
) -> dict[str, EntrantResult]:
    """The rows to take over, by their entrants' present names. It logs why the others play."""
    unchanged, claimed = dict[str, EntrantResult](), set[str]()
    names_by_reason = defaultdict[str, list[str]](list)
    rows_by_origin = defaultdict[str, list[EntrantResult]](list)
    for row in earlier.entrants:
        rows_by_origin[_whole_path(row.origin)].append(row)
    for entrant in entrants:
        of_its_origin = rows_by_origin[_whole_path(entrant.source.origin)]
        rows = [row for row in of_its_origin if _has_same_strategy_and_options(row, entrant)]
        claimed.update(row.name for row in rows)
        changes = [_change(row, earlier, entrant, limits, seed) for row in rows]
        if usable := [row for row, change in zip(rows, changes, strict=True) if not change]:
            # A merged result can hold several.
            best = max(
                usable,
                key=lambda row: (
                    row.option_values == entrant.option_values,
                    row.games_played,
                    row.name == entrant.name,
                ),
            )
            has_more_time = _time(entrant, entrant, limits) != _time(entrant, best, best.limits)
            unchanged[entrant.name] = _without_timeouts(best) if has_more_time else best
        else:
            stopped = "it had no game yet" if entrant.name in earlier.unplayed else "it is new"
            names_by_reason[changes[-1] if rows else stopped].append(entrant.name)
    for reason, names in names_by_reason.items():
        log.info(f"Playing, as {reason}: {', '.join(names)}")
    entered = {entrant.name for entrant in entrants}
    if gone := [
        row.name + f" (from {row.origin})" * (row.name in entered)
        for row in earlier.entrants
        if row.name not in claimed
    ]:
        log.warning(f"Left out of the new result, as this run does not enter it: {', '.join(gone)}")
    return unchanged


def _whole_path(origin: str) -> str:
    try:
        return os.path.realpath(plain_origin(origin))
    except ValueError:  # a stored origin can be any text
        return origin


def _has_same_strategy_and_options(row: EntrantResult, entrant: Entrant) -> bool:
    """For a row and an entrant of one origin. Their names may depend on who else took part."""
    # A file that does not load stands in for all its strategies.
    if entrant.problem or not (row.digest or row.rounds):
        return True
    ours, theirs = map(entrant.traits.without_patience, (entrant.shown_options, row.options))
    return (row.strategy, theirs) == (entrant.strategy, ours)


def _change(
    row: EntrantResult, earlier: ResultData, entrant: Entrant, limits: Limits, seed: int
) -> str:
    """Why the row does not hold for the entrant; empty if it does."""
    source, traits = entrant.source, entrant.traits
    values = [traits.without_patience(each.option_values) for each in (entrant, row)]
    # A round is the same however many follow it, and a finished game however much time was left.
    as_now = replace(row.limits, **{key: getattr(limits, key) for key in ("rounds", *_TIMES)})
    now, then = _time(entrant, entrant, limits), _time(entrant, row, row.limits)
    files = "its files have" if entrant.sandbox else "a file that it names has"
    changes = {
        "it failed before": (row.error and not row.unfinished) or (row.timed_out and now == then),
        "it is a function, whose code cannot be compared": isinstance(source, Function),
        "another version of arena played it": {row.arena, earlier.arena_version} != {VERSION},
        f"it was {'' if row.sandboxed else 'not '}confined before": row.sandboxed
        != bool(entrant.sandbox),
        "its options have changed": values[0] != values[1] and not entrant.load_error,
        "its code has changed": row.digest != entrant.digest or not row.digest,
        f"{files} changed": row.files_digest != entrant.files_digest,
        "the limits have changed": as_now != limits or any(map(lt, now, then)),
        "the seed has changed": row.seed != seed,
    }
    if change := next((change for change, found in changes.items() if found), ""):
        return change
    file = changed_file(row.files)
    return f"a file that it opens has changed ({file})" if file else ""


def _time(entrant: Entrant, then: Entrant | EntrantResult, limits: Limits) -> tuple[float, ...]:
    """The limits past which it forfeits a game. Its own patience never replays a paid one."""
    shared = _TIMES if entrant.is_timed else ()
    own = () if entrant.traits.costs_money else entrant.traits.patience
    times = *(getattr(limits, key) for key in shared), *map(then.option_values.get, own)
    return tuple(each if each and isinstance(each, int | float) else math.inf for each in times)


def _without_timeouts(row: EntrantResult) -> EntrantResult:
    """The row, less the games that it forfeited on time."""
    rounds = tuple(
        replace(played, games=tuple(g for g in played.games if not _was_lost_on_time(g)))
        for played in row.rounds
    )
    return replace(row, rounds=rounds)


def _was_lost_on_time(game: PlayedGame) -> bool:
    return game.forfeit is not None and game.forfeit.kind.is_lack_of_time

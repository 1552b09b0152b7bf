"""The option `reuse`: which rows of an earlier result still hold, and need not be played again."""

import logging
import math
import os
from collections import defaultdict
from collections.abc import Sequence

from msgspec.structs import replace

from arena.game.game_list import GameList
from arena.game.games import PlayedGame
from arena.game.paid_calls import at_price, is_price
from arena.installation import VERSION
from arena.plugins.entrant import Entrant
from arena.plugins.sources import Function, Source, person_of
from arena.plugins.trusted.opened_files import first_changed_file
from arena.results.data import EntrantResult, ResultData, normalized_origin
from arena.results.entrant_limits import Limits
from arena.sandbox.description import Sandbox

log = logging.getLogger(__name__)


def reusable_rows(
    earlier: ResultData, entrants: Sequence[Entrant], limits: Limits, seed: int
) -> dict[str, EntrantResult]:
    """The rows of an earlier result that still hold, by their entrants' names in this run.

    `limits` and `seed` are this run's. It logs why the other entrants must play, and which earlier
    rows are left out.
    """
    rows_by_origin: dict[str, list[EntrantResult]] = defaultdict(list)
    for row in earlier.entrants:
        rows_by_origin[_real_origin(row.origin)].append(row)

    reusable = {}
    matched_names: set[str] = set()
    names_by_reason: dict[str, list[str]] = defaultdict(list)
    for entrant in entrants:
        rows_of_source = rows_by_origin[_real_origin(entrant.source.origin)]
        rows = [row for row in rows_of_source if _is_row_of(entrant, row)]
        matched_names.update(row.name for row in rows)

        # Why it must play, unless an outdated row gives a better reason.
        reason = "it had no game yet" if entrant.name in earlier.unplayed else "it is new"
        valid_rows = []
        for row in rows:
            if why_outdated := _why_outdated(row, earlier, entrant, limits, seed):
                reason = why_outdated
            else:
                valid_rows.append(row)
        if valid_rows:
            row = _row_to_reuse(valid_rows, entrant, limits)
            reusable[entrant.name] = _at_present_price(row, entrant)
        else:
            names_by_reason[reason].append(entrant.name)

    for reason, names in names_by_reason.items():
        log.info(f"Playing, as {reason}: {', '.join(names)}")
    _warn_of_dropped([row for row in earlier.entrants if row.name not in matched_names], entrants)
    return reusable


class UnchangedEntries:
    """Knows the entries of a contest whose rows stand as they are, so that they need not be loaded.

    An entry may take long to import. A confined one can read nothing but its folder, so if that is
    unchanged, loading it would show nothing new.
    """

    def __init__(self, earlier: ResultData, limits: Limits, seed: int) -> None:
        """Look for such rows in the `earlier` result, for a run with these limits and this seed."""
        self._earlier = earlier
        self._limits = limits
        self._seed = seed
        self._row_by_origin = {row.origin: row for row in earlier.entrants if row.person}

    def entrant_for(self, source: Source, sandbox: Sandbox) -> Entrant | None:
        """The entrant that a confined source was in the earlier result, if its row still stands.

        It has only what that row stores, which is enough as it will play no game.
        """
        row = self._row_by_origin.get(source.origin)
        if row is None or not person_of(source) or not is_settled(row, self._limits):
            return None
        entrant = Entrant(
            source,
            strategy=row.strategy,
            name=row.name,
            spec=row.spec,
            options=row.options,
            options_from_run=row.options,  # nobody types any for a contest's entry
            option_values=row.option_values,
            description=row.description,
            yields=row.game_by_game,
            digest=row.digest,
            has_timed_out=not row.digest,  # no other row is settled without having loaded
            sandbox=sandbox,
        )
        is_outdated = _why_outdated(row, self._earlier, entrant, self._limits, self._seed)
        return None if is_outdated else entrant


def is_settled(row: EntrantResult, limits: Limits) -> bool:
    """Whether a contest's row leaves nothing to play under these limits, if its entry is unchanged.

    That holds for a row with a score, and for one that ran out of time, since trying it again would
    take as long in every run. Any other failure is quick to try again, and the organiser may have
    installed what it lacked.
    """
    if not row.person or row.limits != limits:
        return False
    return row.fault is None or row.fault.kind.is_lack_of_time


def _real_origin(origin: str) -> str:
    """An origin as a real path, so that two spellings of one file are equal."""
    try:
        return os.path.realpath(normalized_origin(origin))
    except ValueError:  # a stored origin can be any text
        return origin


def _is_row_of(entrant: Entrant, row: EntrantResult) -> bool:
    """Whether a row from the entrant's own source has the entrant's strategy and options.

    Names are no guide, since they depend on who else took part. Options that only say how long the
    strategy waits, its "patience", are ignored.
    """
    row_did_not_load = not (row.digest or row.rounds)
    if entrant.why_not_loaded or row_did_not_load:
        # A file that does not load has one row, which stands in for all its strategies.
        return True
    options_now = entrant.traits.without_patience(entrant.shown_options)
    options_then = entrant.traits.without_patience(row.options)
    return row.strategy == entrant.strategy and options_then == options_now


def _why_outdated(
    row: EntrantResult, earlier: ResultData, entrant: Entrant, limits: Limits, seed: int
) -> str | None:
    """Why a row of the `earlier` result cannot be reused for the entrant. None if it can.

    It can if the entrant would play the same games under this run's `limits` and `seed`. More time,
    or another number of rounds, changes no finished game. The reason completes the sentence
    "Playing, as ...".
    """
    times_now = _time_limits(entrant, limits, entrant.option_values)
    times_then = _time_limits(entrant, row.limits, row.option_values)
    has_failed = bool(row.error) and not row.unfinished
    would_time_out = row.timed_out and times_now == times_then
    if (has_failed or would_time_out) and not is_settled(row, limits):
        return "it failed before"

    if isinstance(entrant.source, Function):
        return "it is a function, whose code cannot be compared"
    if row.arena != VERSION or earlier.arena_version != VERSION:
        return "another version of arena played it"
    if row.sandboxed != bool(entrant.sandbox):
        return "it was confined before" if row.sandboxed else "it was not confined before"

    # "Patience" is the options that only say how long the strategy waits. They count as times.
    values_now = entrant.traits.without_patience(entrant.option_values)
    values_then = entrant.traits.without_patience(row.option_values)
    # An entrant that does not load has no known options to compare.
    if values_now != values_then and not entrant.load_error:
        return "its options have changed"
    # Code that did not load has no digest. But that of a contest's files, below, covers it.
    is_code_unknown = not row.digest and not row.person
    if is_code_unknown or row.digest != entrant.digest:
        return "its code has changed"
    if row.files_digest != entrant.files_digest:
        if entrant.sandbox or entrant.person:
            return "its files have changed"
        return "a file that it names has changed"

    has_less_time = any(now < then for now, then in zip(times_now, times_then, strict=True))
    if has_less_time or _without_time_and_rounds(limits) != _without_time_and_rounds(row.limits):
        return "the limits have changed"
    if row.seed != seed:
        return "the seed has changed"
    if file := first_changed_file(row.files):
        return f"a file that it opens has changed ({file})"
    return None


def _without_time_and_rounds(limits: Limits) -> Limits:
    """The limits less those on time and rounds: what must be equal for a game to be reused.

    A round is the same however many follow it, and a finished game however much time was left.
    """
    return replace(limits, rounds=None, timeout=None, move_timeout=None, budget=None)


def _time_limits(entrant: Entrant, limits: Limits, option_values: dict[str, object]) -> list[float]:
    """The seconds past which the entrant loses a game, under these limits and with these options.

    They are the run's time limits, and the entrant's own options for how long it waits, which its
    traits call "patience". No limit is infinity. Two runs' lists can be compared item by item.
    """
    values: list[object] = []
    if entrant.is_timed:  # one that waits for a server may be exempt from the run's limits
        values += [limits.timeout, limits.move_timeout, limits.budget]
    if not entrant.traits.costs_money:  # changing how long it waits must never replay a paid game
        values += [option_values.get(name) for name in entrant.traits.patience]
    return [value if value and isinstance(value, int | float) else math.inf for value in values]


def _row_to_reuse(rows: list[EntrantResult], entrant: Entrant, limits: Limits) -> EntrantResult:
    """The best of the rows that hold for an entrant, of which a merged result can have several.

    If the entrant has more time under this run's `limits`, the games that it forfeited on time are
    left out, to be played again.
    """

    def fitness(row: EntrantResult) -> tuple[bool, int, bool]:
        """Rank a row for reuse: by equal options, then more games, and then the same name."""
        has_same_values = row.option_values == entrant.option_values
        return has_same_values, row.games_played, row.name == entrant.name

    row = max(rows, key=fitness)
    times_now = _time_limits(entrant, limits, entrant.option_values)
    if times_now == _time_limits(entrant, row.limits, row.option_values):
        return row

    # The entrant has more time now, since a row that was played with more does not hold.
    rounds = []
    for played in row.rounds:
        games = [game for game in played.games if not _was_lost_on_time(game)]
        rounds.append(replace(played, games=GameList.of(games, played.games.max_guesses)))
    return replace(row, rounds=tuple(rounds))


def _at_present_price(row: EntrantResult, entrant: Entrant) -> EntrantResult:
    """A model's row with its cost worked out again, if its option `price` is new or has changed."""
    price = entrant.option_values.get("price")
    if price == row.option_values.get("price") or not is_price(price):
        return row
    rounds = [replace(played, notes=at_price(played.notes, price)) for played in row.rounds]
    return replace(row, rounds=tuple(rounds))


def _was_lost_on_time(game: PlayedGame) -> bool:
    """Whether the game was forfeited for lack of time, so that a longer limit might save it."""
    return game.forfeit is not None and game.forfeit.kind.is_lack_of_time


def _warn_of_dropped(rows: Sequence[EntrantResult], entrants: Sequence[Entrant]) -> None:
    """Warn that some earlier `rows` are left out, as they belong to none of the `entrants`.

    A row whose name one of the entrants now has is told apart by its origin.
    """
    names_in_run = {entrant.name for entrant in entrants}
    labels = []
    for row in rows:
        is_name_taken = row.name in names_in_run
        labels.append(f"{row.name} (from {row.origin})" if is_name_taken else row.name)
    if labels:
        log.warning(
            f"Left out of the new result, as this run does not enter it: {', '.join(labels)}"
        )

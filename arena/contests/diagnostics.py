"""What only an entry's author is told: its whole messages, its tracebacks, and what it printed.

A result is published, so it holds none of this. A private file keeps it for the next run, which
writes feedback on an unchanged entry without playing it again.
"""

from collections.abc import Mapping
from pathlib import Path

from msgspec import DecodeError, Struct, json

from arena.files import write_atomically
from arena.keys import without_keys
from arena.results.data import EntrantResult
from arena.tournament.fault_log import DistinctFault
from arena.tournament.penalties import gravest_stop
from arena.tournament.rows import why_no_score
from arena.tournament.scorecard import Scorecard
from arena.wording import storable


class Diagnostics(Struct):
    """What one entry did as it played, beyond its games."""

    played_at: str
    """The time at which its row was made. That shows whether a later row has the same games."""
    error: str = ""
    """The whole of the reason why it has no score, if it has none and that is known."""
    error_traceback: str = ""
    has_failed_its_first_games: bool = False
    """Whether it has no score because its first games all ended in faults."""
    faults: list[DistinctFault] = []
    """Why it forfeited games."""
    printed: str | None = None
    """The end of its output. None if its games were played elsewhere, and so it is not known."""


def diagnostics_of(card: Scorecard, row: EntrantResult, earlier: Diagnostics | None) -> Diagnostics:
    """Gather the diagnostics of the entry that has this scorecard and this row.

    `earlier` are those that the last run kept for its author. They hold if the row was reused.
    """
    if earlier and row.reused and earlier.played_at == row.created:
        return earlier
    if row.reused:  # only the row itself is left to go by
        return Diagnostics(row.created, faults=card.fault_log.faults)

    error = why_no_score(card)
    return Diagnostics(
        played_at=row.created,
        error=_fit_to_keep(error.message) if error else "",
        error_traceback=_fit_to_keep(_traceback_of_failure(card)),
        has_failed_its_first_games=bool(card.failed_first_games),
        faults=card.fault_log.faults,
        printed=_fit_to_keep(card.output.text),
    )


def read_diagnostics(path: Path) -> dict[str, Diagnostics]:
    """The diagnostics that an earlier run kept in this file, by person."""
    try:
        return json.decode(path.read_bytes(), type=dict[str, Diagnostics])
    except (OSError, DecodeError, UnicodeError):  # the feedback then says what it lacks
        return {}


def write_diagnostics(path: Path, diagnostics: Mapping[str, Diagnostics]) -> None:
    """Keep the diagnostics, by person, for the next run."""
    write_atomically(path, json.encode(diagnostics))


def _traceback_of_failure(card: Scorecard) -> str:
    """The traceback of the exception that kept an entry from loading or stopped it, if any did."""
    if card.entrant.traceback:
        return card.entrant.traceback
    if not card.stops:
        return ""
    replies = gravest_stop(card).replies
    return replies[-1].traceback if replies else ""


def _fit_to_keep(text: str) -> str:
    """An entry's text with no API key in it, and with escapes for what UTF-8 cannot hold."""
    return storable(without_keys(text))

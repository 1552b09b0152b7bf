"""From an entrant's scorecard to its row of the result."""

from msgspec.structs import replace

from arena.faults import Fault, FaultKind
from arena.installation import VERSION
from arena.keys import keyless_excerpt, without_keys
from arena.results.data import LONGEST_DESCRIPTION, EntrantResult, utc_timestamp
from arena.tournament import failure_messages
from arena.tournament.penalties import keeps_games, why_given_up
from arena.tournament.scorecard import Scorecard


def row_of(card: Scorecard) -> EntrantResult:
    """The entrant's row, as it would be if the run ended now."""
    entrant = card.entrant
    # An unfinished row keeps its games, and a later run can play the rest.
    is_unfinished = keeps_games(card) if card.has_given_up else not card.is_over
    error = why_no_score(card)
    if error and entrant.person:
        error = error.with_first_line_only()

    limits = card.limits
    if card.is_copied_from_file:
        # The entrant is a file of games. They are one round, so the row omits `--rounds`.
        limits = replace(limits, rounds=None)

    return EntrantResult(
        name=entrant.name,
        spec=entrant.spec,
        strategy=entrant.shown_strategy,
        options=entrant.shown_options,
        option_values=entrant.option_values,
        description=keyless_excerpt(entrant.description, LONGEST_DESCRIPTION),
        origin=entrant.source.origin,
        digest=entrant.digest,
        seed=card.challenge.options["seed"],
        chance=card.chance,
        error=without_keys(str(error)) if error else None,  # API keys must never be saved
        error_kind=error.kind if error else None,
        error_hint=without_keys(error.hint) if error else "",
        arena=VERSION,
        created=utc_timestamp(),
        rounds=tuple(card.rounds()) if keeps_games(card) else (),
        unfinished=is_unfinished,
        game_by_game=not card.rounds_are_trees,
        timed_out=is_unfinished and error is not None and error.kind.is_lack_of_time,
        limits=limits,
        files_digest=card.files_digest,
        # The files that it opened, for `--reuse` to compare. Its digest covers those imported.
        # A file that it rewrites, such as a cache, is left out until its play is over.
        files=card.files.as_stored(card.working_folder, card.is_over, excluded=entrant.imported),
        folder=entrant.folder,
        person=entrant.person,
        sandboxed=bool(entrant.sandbox),
    )


def why_no_score(card: Scorecard) -> Fault | None:
    """The error of the entrant's row: why it gave up, or else that the run was cut short.

    It is None for an entrant that has played all its games.
    """
    # A contest's rules are not its entrants' to change.
    error = why_given_up(card, advise_forfeit=not card.entrant.person)
    if error is None:
        if card.is_over:
            return None
        games_in_row = sum(len(played.games) for played in card.rounds())
        cause = Fault(FaultKind.INTERRUPTED, "the run was cut short.")
        return failure_messages.stopped(card.entrant, games_in_row, card.games_expected, cause)

    if card.unrepeatable_at is None:  # it never gave two replies at one position
        return error
    # The entrant's hidden state may be the cause, and then one game alone will not show it.
    remark = failure_messages.unrepeatable_message(card.entrant, card.unrepeatable_at)
    return error._replace(message=f"{error.message}\n{remark}")

"""Reusing a result that was played on a smaller or a larger sample of the secrets."""

import dataclasses

from msgspec.structs import replace

from arena.challenges.challenge import Challenge
from arena.faults import FaultKind
from arena.game.game_list import GameList
from arena.results.data import EntrantResult, ResultData, Round
from arena.results.merging import rule_differences


def carried_over_to(challenge: Challenge, earlier: ResultData) -> ResultData:
    """An earlier result as an unfinished run on `challenge`, if that only adds or drops secrets.

    It is then resumed as any stopped run is, so that only new secrets are played. Any other result
    is returned as it is.
    """
    old_secrets = set(earlier.challenge.secrets)
    new_secrets = set(challenge.secrets)
    if earlier.challenge.days or not (old_secrets < new_secrets or new_secrets < old_secrets):
        return earlier
    with_new_secrets = dataclasses.replace(earlier.challenge, secrets=challenge.secrets)
    if rule_differences(with_new_secrets, challenge):
        return earlier

    rows = [_unfinished_on(new_secrets, row) for row in earlier.entrants]
    return replace(earlier, challenge=challenge, entrants=tuple(rows))


def _unfinished_on(secrets: set[str], row: EntrantResult) -> EntrantResult:
    """A row with only its games on these secrets, and with no score until it is resumed."""
    row = replace(row, rounds=tuple(_part_on(secrets, played) for played in row.rounds))
    if row.error:
        return row
    kind = FaultKind.INTERRUPTED
    return replace(row, unfinished=True, error=kind.summary, error_kind=kind)


def _part_on(secrets: set[str], played: Round) -> Round:
    """A round's games on these secrets.

    Seconds and notes are stored only for a whole round, so the games get their share of those.
    """
    games = [game for game in played.games if game.secret in secrets]
    if len(games) == len(played.games):
        return played
    share = len(games) / len(played.games)
    notes = {
        name: round(total * share) if isinstance(total, int) else total * share
        for name, total in played.notes.items()
    }
    return Round(GameList.of(games, played.games.max_guesses), played.seconds * share, notes)

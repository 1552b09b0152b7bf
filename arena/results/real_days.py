"""How a result of real days (`--days`) is stored, checked and compared with another.

Other results have one game for each secret. This kind has one for each date, so a secret may recur.
"""

from collections.abc import Iterable, Iterator
from datetime import date
from typing import Annotated

from msgspec import Meta, Struct

from arena.challenges.challenge import Challenge
from arena.days.days import Days
from arena.errors import VerificationError
from arena.lists.shipped import digest_in_order
from arena.results.data import EntrantResult, Round

# Sixteen hex digits, such as 9f86d081884c7d65.
_Digest = Annotated[str, Meta(pattern=r"^[0-9a-f]{16}\Z")]


class StoredDays(Struct, frozen=True):
    """A challenge's days as a result file holds them: two lists of one length, oldest first."""

    dates: list[date]
    answers: list[str]
    past: _Digest
    """The digest of the answers before the first day."""


def days_to_stored(days: Days) -> StoredDays:
    """A challenge's real days as a result file holds them: dates, answers and the past's digest."""
    return StoredDays(
        dates=[date.fromisoformat(day) for day in days.answers],
        answers=list(days.answers.values()),
        past=days.past_digest,
    )


def days_from_stored(stored: StoredDays) -> Days:
    """The real days that a result file describes.

    Of the answers before the first day, the file has only a digest, so that is all that is kept.
    """
    iso_dates = [day.isoformat() for day in stored.dates]
    return Days(dict(zip(iso_dates, stored.answers, strict=True)), stored.past)


def flaws_in_days(
    days: StoredDays, secrets: Iterable[str], round_lengths: Iterable[int]
) -> Iterator[str]:
    """Yield each way in which a file's days do not fit each other, its secrets or its rounds.

    Each is a phrase for an error message. `round_lengths` has the length of each stored round's
    list of games, in which an unplayed day has a place too.
    """
    if days.dates != sorted(set(days.dates)) or len(days.dates) != len(days.answers):
        yield "its dates are out of order, or do not match its answers"
    if set(days.answers) != set(secrets):
        yield "its secrets are not the answers of its days"
    if any(length != len(days.dates) for length in round_lengths):
        yield "a round does not have a place for each day"


def verify_dates(played: Round, entrant: EntrantResult, challenge: Challenge) -> None:
    """Raise VerificationError unless each day has a game against that day's answer.

    An unfinished entrant may lack some days.
    """
    secret_by_date = dict(zip(played.games.dates, played.games.secrets, strict=True))
    for day, answer in challenge.secret_by_key.items():
        if day not in secret_by_date:
            if not entrant.unfinished:
                raise VerificationError(f"{day} has no game.")
        elif secret_by_date[day] != answer:
            raise VerificationError(f'the game of {day} is not against its answer, "{answer}".')


def describe_days(days: Days | None) -> dict[str, str]:
    """What two results must share about their real days to be merged, as text for each subject.

    The texts are compared, and quoted in the error if they differ. `days` is None for a result
    whose games have no dates.
    """
    if days is None:
        return {"days": "none"}
    games_digest = digest_in_order(f"{day} {answer}" for day, answer in days.answers.items())
    return {
        "days": f"{days.first} to {days.last}, {games_digest}",
        "earlier answers": days.past_digest,
    }

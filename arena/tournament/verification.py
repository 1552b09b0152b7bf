"""Replaying a stored result with `compare` alone. No plugin runs."""

from pathlib import Path

from arena.errors import VerificationError
from arena.game import contest
from arena.game.evidence import replay_games, require_secrets, score, to_games
from arena.lists import shipped
from arena.tournament.record import Record, Round, Terms
from arena.tournament.storage import load


def load_verified(path: Path) -> Record:
    record = load(path)
    verify(record, path)
    return record


def verify(record: Record, label: object) -> None:
    """Raise, naming the first thing that is wrong, unless the result is what it claims to be."""
    subject = "its rules"
    try:
        _verify_names(record.rules)
        for entry in record.entrants:
            subject = entry.name
            if entry.chance == "none" and len(entry.rounds) > 1:
                raise VerificationError("it claims to use no chance, yet has several rounds.")
            for number, played in enumerate(entry.rounds, 1):
                subject = f"{entry.name}, round {number}"
                _verify_round(played, record.rules)
    except VerificationError as error:
        raise VerificationError(
            f"{label} fails verification at {subject}: {error} Run the tournament again."
        ) from None


def _verify_names(terms: Terms) -> None:
    rules = terms.as_rules()
    if terms.words not in (contest.CUSTOM, contest.name_words(rules)):
        raise VerificationError(f'its word lists are not the shipped "{terms.words}" lists.')
    true_names = {contest.CUSTOM}
    if set(terms.secrets) <= set(terms.answers):
        true_names.add(contest.ANSWERS if terms.secrets == terms.answers else contest.SAMPLE)
    if terms.secrets == shipped.played():
        true_names.add(shipped.PLAYED)
    if terms.secrets_name not in true_names:
        raise VerificationError(f'its secrets are not the "{terms.secrets_name}" that it claims.')


def _verify_round(played: Round, terms: Terms) -> None:
    games = to_games(played.games, terms.max_guesses)
    require_secrets(games, terms.secrets)
    if extra := sorted(games.keys() - set(terms.secrets)):
        raise VerificationError(f'it has a game for "{extra[0]}", which is not one of the secrets.')
    replay_games(games, terms.as_rules())
    for (secret, guesses), line in zip(games.items(), played.games, strict=True):
        if score(line) != len(guesses) + (guesses[-1] != secret):
            raise VerificationError(f'the game for "{secret}" goes on after its end.')
    total = sum(map(score, played.games))
    lost = sum(secret != guesses[-1] for secret, guesses in games.items())
    if (played.total, played.lost) != (total, lost):
        raise VerificationError(
            f"it claims a total of {played.total:,} with {played.lost:,} lost, "
            f"but its games give {total:,} with {lost:,} lost."
        )

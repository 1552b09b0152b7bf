"""Replaying a stored result with `compare` alone. No plugin runs."""

from arena.challenges.challenge import ANSWERS, CUSTOM, DAYS, SAMPLE, Challenge, words_name_of
from arena.errors import VerificationError
from arena.game.games import replay_games, require_secrets, secrets_played
from arena.game.modes import Mode
from arena.game.rules import mode_of
from arena.lists import shipped
from arena.options import WORDS
from arena.results.data import EntrantResult, ResultData, Round, usual_rounds
from arena.results.file_format import StoredResult, StoredRound, from_stored
from arena.wording import counted


def verified(stored: StoredResult, label: object) -> ResultData:
    """The result, if it is what it claims to be. Else raise, naming the first thing that is not."""
    data = from_stored(stored)
    subject = "its rules"
    try:
        _verify_names(data.challenge)
        for entrant, claims in zip(data.entrants, stored.entrants, strict=True):
            subject = entrant.name
            _verify_rounds(entrant)
            for number, played in enumerate(entrant.rounds):
                subject = f"{entrant.name}, round {number + 1}"
                verify_games = _verify_days if data.challenge.days else _verify_games
                verify_games(played, entrant, data.challenge)
                _verify_faults(played, entrant)
                _verify_claims(played, claims.rounds[number])
        subject = "its flags"
        _verify_flags(data.challenge)
    except VerificationError as error:
        raise VerificationError(
            f"{label} fails verification at {subject}: {error} Run the tournament again."
        ) from None
    return data


def _verify_names(challenge: Challenge) -> None:
    answers, secrets = challenge.rules.answers, challenge.secrets
    if challenge.words_name not in (CUSTOM, words_name_of(challenge.rules)):
        raise VerificationError(
            f'its word lists are not the shipped "{challenge.words_name}" lists.'
        )
    true_names = {CUSTOM}
    if set(secrets) <= set(answers):
        true_names.add(ANSWERS if secrets == answers else SAMPLE)
    if secrets == shipped.played():
        true_names.add(shipped.PLAYED)
    if challenge.secrets_name not in ({DAYS} if challenge.days else true_names):
        raise VerificationError(
            f'its secrets are not the "{challenge.secrets_name}" that it claims.'
        )
    size = challenge.sampled_from
    if challenge.secrets_name == SAMPLE:
        is_possible = size == len(answers)
    else:
        is_possible = size is None if challenge.days else not size or size > len(secrets)
    if not is_possible:
        raise VerificationError("its sample was not drawn from as many words as it claims.")


def _verify_flags(challenge: Challenge) -> None:
    """A board's "Reproduce" command is made of the flags. The files that they name are not read."""
    options, rules, days = challenge.options, challenge.rules, challenge.days
    agreements = {
        "mode": Mode.of(options["hard"], options["strict"]) is mode_of(rules),
        "limit of guesses": options["max_guesses"] == rules.max_guesses,
        "length of words": options["length"] in (None, rules.length),
        "days": options["days"] == (days and days.as_option),
        "word lists": _flags_give_lists(challenge),
        "secrets": _flags_give_secrets(challenge),
    }
    for subject, agrees in agreements.items():
        if not agrees:
            raise VerificationError(f"they disagree with its games about the {subject}.")


def _flags_give_lists(challenge: Challenge) -> bool:
    options, rules, name = challenge.options, challenge.rules, challenge.options["words"] or WORDS
    if options["answers"] is not None:
        return True
    if name not in shipped.GAMES or rules.answers != shipped.answers(name):
        return False
    return options["guesses"] is not None or rules.guesses == shipped.guesses(name)


def _flags_give_secrets(challenge: Challenge) -> bool:
    options, size = challenge.options, len(challenge.secrets)
    if challenge.sampled_from is not None and options["sample"] != size:
        return False
    if options["sample"] is not None and options["sample"] < size:
        return False
    if options["secrets"] == shipped.PLAYED and challenge.secrets_name == ANSWERS:
        return challenge.secrets == shipped.played()
    return options["secrets"] is not None or challenge.secrets_name in (ANSWERS, SAMPLE, DAYS)


def _verify_rounds(entrant: EntrantResult) -> None:
    count, asked = len(entrant.rounds), entrant.limits.rounds
    if entrant.chance == "none" and not entrant.game_by_game:
        if count > 1:
            raise VerificationError("it claims to use no chance, yet has several rounds.")
    elif not entrant.error:
        due = asked or usual_rounds(entrant.game_by_game, entrant.chance == "seeded")
        if count != due:
            raise VerificationError(f"it was to play {counted(due, 'round')}, yet has {count}.")


def _verify_games(played: Round, entrant: EntrantResult, challenge: Challenge) -> None:
    secrets = secrets_played(played.games)
    if not entrant.unfinished:
        require_secrets(secrets, challenge.secrets)
    if extra := sorted(secrets.difference(challenge.secrets)):
        raise VerificationError(f'it has a game for "{extra[0]}", which is not one of the secrets.')
    _, inconsistency = replay_games(played.games, challenge.rules)
    if inconsistency and not entrant.game_by_game:
        raise VerificationError(inconsistency)


def _verify_days(played: Round, entrant: EntrantResult, challenge: Challenge) -> None:
    secrets = {game.key: game.secret for game in played.games}
    for day, answer in challenge.games.items():
        if day not in secrets and not entrant.unfinished:
            raise VerificationError(f"{day} has no game.")
        if secrets.get(day, answer) != answer:
            raise VerificationError(f'the game of {day} is not against its answer, "{answer}".')
    replay_games(played.games, challenge.rules)


def _verify_faults(played: Round, entrant: EntrantResult) -> None:
    retries = entrant.limits.retries if entrant.game_by_game else 0
    for secret, guesses, unplayed, forfeit, refused, _ in played.games:
        if bool(unplayed) != bool(forfeit):
            fault = "was forfeited with no cause, or has a cause and was played to its end"
        elif forfeit and not (entrant.game_by_game or entrant.limits.forfeit):
            fault = "was forfeited, which its limits do not allow"
        elif refused > retries * len(guesses) + (retries + 1) * bool(forfeit):
            fault = "has more refused guesses than its retries allow"
        else:
            continue
        raise VerificationError(f'the game for "{secret}" {fault}.')


def _verify_claims(played: Round, claimed: StoredRound) -> None:
    for game, line in zip(played.games, filter(None, claimed.games), strict=True):
        if line != ",".join(game.words):
            raise VerificationError(f'the game for "{game.secret}" goes on after its end.')
    if (claimed.total, claimed.lost) != (played.total, played.lost):
        raise VerificationError(
            f"it claims a total of {claimed.total:,} with {claimed.lost:,} lost, "
            f"but its games give {played.total:,} with {played.lost:,} lost."
        )

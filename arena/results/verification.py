"""Checking that a stored result is what it claims to be, by replaying its games. No plugin runs."""

from collections.abc import Iterator
from contextlib import contextmanager

from arena.challenges.challenge import ANSWERS, CUSTOM, DAYS, SAMPLE, Challenge, words_name_of
from arena.errors import VerificationError
from arena.game.games import distinct_secrets, replay_games, require_secrets
from arena.game.modes import Mode
from arena.game.rules import mode_of
from arena.lists import shipped
from arena.options import DEFAULT_WORD_LIST
from arena.results.data import EntrantResult, ResultData, Round
from arena.results.entrant_limits import default_rounds
from arena.results.file_format import StoredResult, StoredRound, result_from_stored
from arena.results.real_days import verify_dates
from arena.wording import counted


def verify_result(stored: StoredResult, file_name: object) -> ResultData:
    """Return the result that a file holds, once its rules, games, totals and flags all agree.

    Raise VerificationError at the first thing that is not as the file claims. `file_name` is only
    for that error's message.
    """
    data = result_from_stored(stored)
    challenge = data.challenge

    with _verifying(file_name, "its rules"):
        _verify_list_names(challenge)
        _verify_sample_size(challenge)

    for entrant, stored_entrant in zip(data.entrants, stored.entrants, strict=True):
        with _verifying(file_name, entrant.name):
            _verify_number_of_rounds(entrant)

        for index, played in enumerate(entrant.rounds):
            with _verifying(file_name, f"{entrant.name}, round {index + 1}"):
                if challenge.days:
                    verify_dates(played, entrant, challenge)
                else:
                    _verify_secrets(played, entrant, challenge)
                _verify_games(played, entrant, challenge)
                _verify_forfeits_and_refusals(played, entrant)
                _verify_totals(played, stored_entrant.rounds[index])

    with _verifying(file_name, "its flags"):
        _verify_flags(challenge)
    return data


@contextmanager
def _verifying(file_name: object, part: str) -> Iterator[None]:
    """Make a VerificationError from this block name the file, and the part of it that is wrong."""
    try:
        yield
    except VerificationError as error:
        raise VerificationError(
            f"{file_name} fails verification at {part}: {error} Run the tournament again."
        ) from None


def _verify_list_names(challenge: Challenge) -> None:
    """Raise if a result gives its word lists or secrets a name, such as `nyt`, that is untrue.

    The name CUSTOM claims nothing, so any word lists may have it.
    """
    if challenge.words_name not in (CUSTOM, words_name_of(challenge.rules)):
        raise VerificationError(
            f'its word lists are not the shipped "{challenge.words_name}" lists.'
        )
    if challenge.secrets_name not in _true_names_of_secrets(challenge):
        raise VerificationError(
            f'its secrets are not the "{challenge.secrets_name}" that it claims.'
        )


def _true_names_of_secrets(challenge: Challenge) -> set[str]:
    """Each `secrets_name` that would be true of this challenge's secrets.

    A result file names where its secrets came from, and verification holds it to one of these.
    CUSTOM fits any list of secrets, and PLAYED is the shipped list of real puzzles' answers.
    """
    if challenge.days:
        return {DAYS}

    names = {CUSTOM}
    if challenge.secrets == challenge.rules.answers:
        names.add(ANSWERS)
    elif set(challenge.secrets) <= set(challenge.rules.answers):
        names.add(SAMPLE)
    if challenge.secrets == shipped.played():
        names.add(shipped.PLAYED)
    return names


def _verify_sample_size(challenge: Challenge) -> None:
    """Raise if the secrets cannot have been sampled from as many words as the result claims.

    The claim matters because the width of a board's intervals depends on it.
    """
    sampled_from = challenge.sampled_from
    if challenge.secrets_name == SAMPLE:  # A sample of the answers.
        is_possible = sampled_from == len(challenge.rules.answers)
    elif challenge.days:  # Real days are never sampled.
        is_possible = sampled_from is None
    else:
        # The secrets may be a sample of a longer list that the result does not hold. None is no
        # sample at all, and 0 is a sample from a list of unknown size.
        is_possible = not sampled_from or sampled_from > len(challenge.secrets)

    if not is_possible:
        raise VerificationError("its sample was not drawn from as many words as it claims.")


def _verify_number_of_rounds(entrant: EntrantResult) -> None:
    """Raise if an entrant has more or fewer rounds than a run would have given it.

    A function that uses no chance plays one round, since another would be the same. Any other
    entrant plays as many as `--rounds` asked for, or else the default.
    """
    count = len(entrant.rounds)
    if entrant.chance == "none" and not entrant.game_by_game:
        if count > 1:
            raise VerificationError("it claims to use no chance, yet has several rounds.")
        return
    if entrant.error:  # It may have stopped in any round.
        return

    uses_rng = entrant.chance == "seeded"  # Its random numbers came from `turn.rng`.
    expected = entrant.limits.rounds or default_rounds(entrant.game_by_game, uses_rng)
    if count != expected:
        raise VerificationError(f"it was to play {counted(expected, 'round')}, yet has {count}.")


def _verify_secrets(played: Round, entrant: EntrantResult, challenge: Challenge) -> None:
    """Raise unless a round has one game for each secret, and no other game.

    An unfinished entrant may lack some games.
    """
    secrets = distinct_secrets(played.games.secrets)
    if not entrant.unfinished:
        require_secrets(secrets, challenge.secrets)
    if extra := sorted(secrets.difference(challenge.secrets)):
        raise VerificationError(f'it has a game for "{extra[0]}", which is not one of the secrets.')


def _verify_games(played: Round, entrant: EntrantResult, challenge: Challenge) -> None:
    """Raise unless each of a round's games keeps the rules.

    A function's games must also be consistent, since one reply serves all the games that reach a
    position. A generator (`game_by_game`) is asked in every game, and may reply differently. So may
    any entrant on real days, as each day it was told other past answers.
    """
    from arena.game.game_arrays import GameArrays  # a run is spared numpy's import

    may_differ = entrant.game_by_game or challenge.days
    arrays = GameArrays(played.games, challenge.rules)
    if arrays.keep_the_rules() and (may_differ or arrays.shared_move_counts() is not None):
        return

    # Something is wrong, and the slow way finds out what.
    _, inconsistency = replay_games(played.games, challenge.rules)
    if inconsistency and not may_differ:
        raise VerificationError(inconsistency)
    for game, line in zip(played.games, played.games.lines, strict=True):
        # Reading a line drops any guess that follows a forfeit or passes the limit.
        if line != ",".join(game.words):
            raise VerificationError(f'the game for "{game.secret}" goes on after its end.')


def _verify_forfeits_and_refusals(played: Round, entrant: EntrantResult) -> None:
    """Raise if a game has a forfeit, or refused guesses, that the entrant's limits rule out.

    An entrant that plays game by game may always forfeit, and has its `--retries` after an illegal
    guess. A function has no retries, and may forfeit only under `--forfeit`.
    """
    may_forfeit = entrant.game_by_game or entrant.limits.forfeit
    retries = entrant.limits.retries if entrant.game_by_game else 0

    # Any other game was won, with no cause of a forfeit and no refusal.
    games = played.games
    for index in sorted({*games.lost_indexes, *games.forfeits, *games.refusals}):
        game = games[index]

        # Each guess may have taken every retry. The move that forfeits may take one refusal more.
        most_refused = retries * len(game.guesses)
        if game.forfeit:
            most_refused += retries + 1

        # `forfeit` is a forfeit's cause, and `unplayed` counts the guesses that it left unused.
        if bool(game.unplayed) != bool(game.forfeit):
            flaw = "was forfeited with no cause, or has a cause and was played to its end"
        elif game.forfeit and not may_forfeit:
            flaw = "was forfeited, which its limits do not allow"
        elif game.refused > most_refused:
            flaw = "has more refused guesses than its retries allow"
        else:
            continue
        raise VerificationError(f'the game for "{game.secret}" {flaw}.')


def _verify_totals(played: Round, stored: StoredRound) -> None:
    """Raise unless the totals that a file claims for a round are those of its games."""
    if stored.total != played.total or stored.lost != played.lost:
        raise VerificationError(
            f"it claims a total of {stored.total:,} with {stored.lost:,} lost, "
            f"but its games give {played.total:,} with {played.lost:,} lost."
        )


def _verify_flags(challenge: Challenge) -> None:
    """Raise if a result's flags would set up another challenge than the one that it holds.

    A board's "Reproduce" command is made of these flags. Files that they name are not read.
    """
    options = challenge.options
    rules = challenge.rules
    days_option = challenge.days.as_option if challenge.days else None

    agreements = {
        "mode": Mode.of(options["hard"], options["strict"]) is mode_of(rules),
        "limit of guesses": options["max_guesses"] == rules.max_guesses,
        "length of words": options["length"] in (None, rules.length),
        "days": options["days"] == days_option,
        "word lists": _flags_fit_word_lists(challenge),
        "secrets": _flags_fit_secrets(challenge),
    }
    for subject, agrees in agreements.items():
        if not agrees:
            # The caller puts "its flags" before this message.
            raise VerificationError(f"they disagree with its games about the {subject}.")


def _flags_fit_word_lists(challenge: Challenge) -> bool:
    """Whether a result's flags could have given its answers and its allowed guesses.

    A list that a flag takes from a file is trusted, since the file is not at hand. Any other must
    be the shipped list that `--words` names.
    """
    options = challenge.options
    if options["answers"] is not None:  # The allowed guesses then depend on that file too.
        return True

    words_name = options["words"] or DEFAULT_WORD_LIST
    if words_name not in shipped.GAMES or challenge.rules.answers != shipped.answers(words_name):
        return False
    return options["guesses"] is not None or challenge.rules.guesses == shipped.guesses(words_name)


def _flags_fit_secrets(challenge: Challenge) -> bool:
    """Whether a result's `--sample` and `--secrets` flags could have given its secrets.

    A file that `--secrets` names is not read, so it is taken to fit.
    """
    sample_flag = challenge.options["sample"]
    secrets_flag = challenge.options["secrets"]
    secret_count = len(challenge.secrets)

    is_sample = challenge.sampled_from is not None
    if is_sample and sample_flag != secret_count:  # A sample has just the size that was asked for.
        return False
    # `--sample` may ask for more words than the list has, which is then played whole. But it never
    # gives more secrets than it asks for.
    if sample_flag is not None and sample_flag < secret_count:
        return False

    if secrets_flag is None:
        return challenge.secrets_name in (ANSWERS, SAMPLE, DAYS)
    # `--secrets played` gives the shipped list of real puzzles' answers. Those secrets are named
    # ANSWERS only if the answers are that very list.
    if secrets_flag == shipped.PLAYED and challenge.secrets_name == ANSWERS:
        return challenge.secrets == shipped.played()
    return True

"""How large a run's result will be, so that one too large to open is refused early."""

from collections.abc import Iterable

from arena.tournament.tally import Tally

_BYTES_AROUND_A_GAME = 8
_MARGIN = 1.05  # later rounds may be longer than the first


def expected_bytes(tallies: Iterable[Tally]) -> int:
    """The estimated size of the result file.

    It rises when a function turns out to use chance, and so needs more rounds.
    """
    going = (each for each in tallies if not each.has_given_up)
    return int(_MARGIN * sum(each.games_expected * _bytes_a_game(each) for each in going))


def _bytes_a_game(tally: Tally) -> float:
    contest, rounds = tally.contest, tally.rounds()
    if rounds and len(rounds[0].games) == len(contest.games):
        words = rounds[0].total / len(contest.games)
    else:  # one that yields may go on for long before it has a whole round to judge by
        words = contest.rules.max_guesses + 1 if tally.is_game_by_game else 1
    return words * (len(contest.secrets[0].encode()) + 1) + _BYTES_AROUND_A_GAME

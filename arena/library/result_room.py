"""Making sure, while a run goes on, that its result will be small enough to open."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

from arena import limits
from arena.faults import Fault, FaultKind
from arena.options import ROUNDS
from arena.results.size import bytes_of_game, bytes_of_round, bytes_of_row, require_readable_size
from arena.tournament.tally import Tally

_MARGIN = 1.05  # later rounds may be longer than the first
_USUAL_ROW_BYTES = 4000  # for a name, a description and some options


def make_room(tallies: Sequence[Tally]) -> list[Tally]:
    """Fail confined entries that take more than their share, largest first, until the rest fit.

    It returns their tallies. It raises if the rest cannot fit, as the user asked for too much.
    """
    sizes = {tally: _expected_bytes(tally) for tally in tallies}
    by_owner = defaultdict[Path, list[Tally]](list)
    for tally in tallies:
        if tally.entrant.sandbox and tally.entrant.sandbox.owner:
            by_owner[tally.entrant.sandbox.owner].append(tally)
    owner_sizes = {owner: sum(sizes[each] for each in rows) for owner, rows in by_owner.items()}

    total = sum(sizes.values())
    failed: list[Tally] = []
    for owner, size in Counter(owner_sizes).most_common():
        entry = by_owner[owner]
        if total <= limits.RESULT_BYTES or size <= _share(entry[0]):
            break
        failed += entry
        for tally in entry:
            tally.disqualify(_too_big(tally, size))
            total += _expected_bytes(tally) - sizes[tally]
    require_readable_size(total)
    return failed


def _expected_bytes(tally: Tally) -> int:
    """The size of the entrant's row in the file."""
    entrant = tally.entrant
    texts = entrant.name, entrant.spec, entrant.description, entrant.option_values, tally.error()
    return bytes_of_row(texts) + (_bytes_of_games(tally) if tally.keeps_games else 0)


def _bytes_of_games(tally: Tally) -> int:
    """The room for the entrant's games. It rises if the entrant turns out to need more rounds."""
    challenge = tally.challenge
    rounds = tally.rounds()
    games_played = sum(len(each.games) for each in rounds)
    games_to_come = 0 if tally.has_given_up else tally.games_expected - games_played
    size = sum(bytes_of_round(each, challenge) for each in rounds)
    if games_played >= len(challenge.games):
        game = size / games_played
    elif tally.is_game_by_game:  # it may go on for long before it has a whole round to judge by
        game = bytes_of_game(challenge.rules.max_guesses + 1, challenge)
    else:
        game = bytes_of_game(1, challenge)
    return int(_MARGIN * (size + game * games_to_come))


def _share(tally: Tally) -> float:
    """The most that one strategy's row takes in this run, if it has no notes and no forfeits."""
    challenge = tally.challenge
    games = (tally.limits.rounds or ROUNDS) * len(challenge.games)
    longest_game = bytes_of_game(challenge.rules.max_guesses + 1, challenge)
    return _USUAL_ROW_BYTES + _MARGIN * games * longest_game


def _too_big(tally: Tally, size: int) -> Fault:
    return Fault(
        FaultKind.RESULT_SIZE,
        f"{tally.entrant.name} failed: its entry would take {size >> 20:,} MB of a result that may "
        f"hold {limits.RESULT_BYTES >> 20} MB. Offer fewer strategies, or let them note less.",
    )

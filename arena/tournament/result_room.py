"""Making sure, while a run goes on, that its result will be small enough to open."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

from arena import limits
from arena.faults import Fault, FaultKind
from arena.options import DEFAULT_ROUNDS
from arena.results.size import bytes_of_game, bytes_of_round, bytes_of_row, require_readable_size
from arena.tournament.penalties import keeps_games, why_given_up
from arena.tournament.scorecard import Scorecard

_MARGIN = 1.05  # later rounds may be longer than the first
_USUAL_ROW_BYTES = 4000  # for a name, a description and some options


def disqualify_oversized(scorecards: Sequence[Scorecard]) -> list[Scorecard]:
    """Fail confined entries that take more than a fair share, largest first, until the rest fit.

    It returns their scorecards. It raises if the rest cannot fit, as the user asked for too much.
    """
    sizes = {card: _expected_bytes(card) for card in scorecards}
    total = sum(sizes.values())

    # One entry may offer many strategies, and answers for them all.
    cards_of_entry: dict[Path, list[Scorecard]] = defaultdict(list)
    entry_sizes = Counter[Path]()
    for card in scorecards:
        sandbox = card.entrant.sandbox
        if sandbox and sandbox.owner:
            cards_of_entry[sandbox.owner].append(card)
            entry_sizes[sandbox.owner] += sizes[card]

    disqualified: list[Scorecard] = []
    for entry, entry_size in entry_sizes.most_common():
        cards = cards_of_entry[entry]
        if total <= limits.RESULT_BYTES or entry_size <= _fair_share(cards[0]):
            break
        for card in cards:
            card.disqualify(_too_big(card, entry_size))
            total -= sizes[card] - _expected_bytes(card)
        disqualified += cards
    require_readable_size(total)
    return disqualified


def _expected_bytes(card: Scorecard) -> int:
    """The size that the entrant's row will have in the result file."""
    entrant = card.entrant
    error = why_given_up(card)
    size = bytes_of_row(
        (entrant.name, entrant.spec, entrant.description, entrant.option_values, error)
    )
    if keeps_games(card):
        size += _expected_bytes_of_games(card)
    return size


def _expected_bytes_of_games(card: Scorecard) -> int:
    """The room in the result file for the entrant's games, both played and still to come."""
    challenge = card.challenge
    rounds = card.rounds()
    games_played = sum(len(played.games) for played in rounds)
    games_to_come = 0 if card.has_given_up else card.games_expected - games_played
    bytes_so_far = sum(bytes_of_round(played, challenge) for played in rounds)

    if games_played >= len(challenge.secret_by_key):
        bytes_per_game = bytes_so_far / games_played
    elif card.is_game_by_game:
        # It may play for long, and at a price, before a whole round shows. So assume the worst.
        bytes_per_game = bytes_of_game(challenge.rules.max_guesses + 1, challenge)
    else:
        # A function's first round will soon show the truth. Until then, assume the best.
        bytes_per_game = bytes_of_game(1, challenge)
    return int(_MARGIN * (bytes_so_far + bytes_per_game * games_to_come))


def _fair_share(card: Scorecard) -> float:
    """The most bytes that one strategy's row takes in this run, if it has no notes or forfeits."""
    challenge = card.challenge
    games = (card.limits.rounds or DEFAULT_ROUNDS) * len(challenge.secret_by_key)
    longest_game = bytes_of_game(challenge.rules.max_guesses + 1, challenge)
    return _USUAL_ROW_BYTES + _MARGIN * games * longest_game


def _too_big(card: Scorecard, entry_size: int) -> Fault:
    """The fault of an entrant whose entry would take so many bytes of the result."""
    return Fault(
        FaultKind.RESULT_SIZE,
        f"{card.entrant.name} failed: its entry would take {entry_size >> 20:,} MB of a result "
        f"that may hold {limits.RESULT_BYTES >> 20} MB. Offer fewer strategies, or let them note "
        "less.",
    )

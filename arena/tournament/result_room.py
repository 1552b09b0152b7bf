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

_MARGIN = 1.05
_USUAL_ROW_BYTES = 4000  # for a name, a description and some options


class RowSizes:
    """Estimates the bytes of each entrant's row. A run asks often, and few rows change."""

    def __init__(self) -> None:
        """Begin with no estimate."""
        self._last: dict[Scorecard, tuple[object, int]] = {}
        """For each scorecard, how far it had got at its last estimate, and that estimate."""

    def of(self, card: Scorecard) -> int:
        """The bytes that the entrant's row will take. They are estimated again only after play."""
        progress = (card.games_done, card.is_playing, card.has_given_up, card.disqualification)
        last_progress, size = self._last.get(card, (None, 0))
        if card.is_playing or progress != last_progress:
            size = _expected_bytes(card)
            self._last[card] = (progress, size)
        return size


def disqualify_oversized(scorecards: Sequence[Scorecard], row_sizes: RowSizes) -> list[Scorecard]:
    """If the result would be too big to open, fail confined entries until it fits.

    The largest go first, and only those that take more than one ordinary strategy could. It returns
    their scorecards. It raises if the rest cannot fit, as the user asked for too much.
    """
    sizes = {card: row_sizes.of(card) for card in scorecards}
    total = sum(sizes.values())
    if total <= limits.RESULT_BYTES:
        return []

    # One entry may offer many strategies, and answers for them all.
    cards_of_entry: dict[Path, list[Scorecard]] = defaultdict(list)
    entry_sizes = Counter[Path]()
    for card in scorecards:
        sandbox = card.entrant.sandbox
        if sandbox and sandbox.entry_path:  # the entry's own file or folder
            cards_of_entry[sandbox.entry_path].append(card)
            entry_sizes[sandbox.entry_path] += sizes[card]

    disqualified: list[Scorecard] = []
    for entry, entry_size in entry_sizes.most_common():
        cards = cards_of_entry[entry]
        if total <= limits.RESULT_BYTES or entry_size <= _fair_share(cards[0]):
            break
        for card in cards:
            card.disqualify(_too_big(card, entry_size))
            total -= sizes[card] - _expected_bytes(card)  # a failed row still takes a little
        disqualified += cards
    require_readable_size(total)
    return disqualified


def _expected_bytes(card: Scorecard) -> int:
    """An estimate of the bytes that the entrant's row will take in the final result file."""
    entrant = card.entrant
    error = why_given_up(card)
    size = bytes_of_row(
        (entrant.name, entrant.spec, entrant.description, entrant.option_values, error)
    )
    if keeps_games(card):
        size += _expected_bytes_of_games(card)
    return size


def _expected_bytes_of_games(card: Scorecard) -> int:
    """An estimate of the bytes in the result file for the entrant's games, played and to come.

    It has a margin, since later rounds may be longer than the first.
    """
    challenge = card.challenge
    rounds = card.rounds()
    games_played = sum(len(played.games) for played in rounds)
    games_to_come = 0 if card.has_given_up else card.games_expected - games_played
    bytes_so_far = sum(bytes_of_round(played, challenge) for played in rounds)

    if games_played >= len(challenge.secret_by_key):  # a whole round shows the average
        bytes_per_game = bytes_so_far / games_played
    elif not card.rounds_are_trees:  # a generator, or a file of games
        # A whole round may take long and cost money, so assume the worst now: every game is lost,
        # and is stored as all its guesses and its secret.
        bytes_per_game = bytes_of_game(challenge.rules.max_guesses + 1, challenge)
    else:
        # A function's first round will soon show the truth. Until then, assume one guess a game.
        bytes_per_game = bytes_of_game(1, challenge)
    return int(_MARGIN * (bytes_so_far + bytes_per_game * games_to_come))


def _fair_share(card: Scorecard) -> float:
    """The most bytes that one strategy's row takes in this run, if it has no notes or forfeits.

    An entry within this share is never failed for making the result too big.
    """
    challenge = card.challenge
    games = (card.limits.rounds or DEFAULT_ROUNDS) * len(challenge.secret_by_key)
    # The longest game is a lost one, which is stored as all its guesses and its secret.
    longest_game = bytes_of_game(challenge.rules.max_guesses + 1, challenge)
    return _USUAL_ROW_BYTES + _MARGIN * games * longest_game


def _too_big(card: Scorecard, entry_size: int) -> Fault:
    """The fault of an entrant that is disqualified because its entry makes the result too big.

    `entry_size` is the bytes that the rows of all the entry's entrants would take in the result
    file.
    """
    return Fault(
        FaultKind.RESULT_SIZE,
        f"{card.entrant.name} failed: its entry would take {entry_size >> 20:,} MB of a result "
        f"that may hold {limits.RESULT_BYTES >> 20} MB. Offer fewer strategies, or let them note "
        "less.",
    )

"""The leaderboard's rows: each entrant's figures and rank, all computed from the games.

To add a figure, give it a key in `LeaderboardRow`, and set that key in `_add_score`. The JSON and
the CSV then have it. To show it in the tables too, see arena/report/columns.py.
"""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from typing import Any, Literal, NamedTuple, TypedDict, cast

from arena.challenges.challenge import Challenge
from arena.game.notes import sum_notes
from arena.game.paid_calls import known_dollars
from arena.options import BY_LOSSES
from arena.results.consistency import consistency_of, is_barred_from_ranking
from arena.results.data import Chance, EntrantResult, ResultData
from arena.results.intervals import expected_ci95, half_width, sample_ci95
from arena.results.rank_ranges import rank_ranges
from arena.results.ranking import DEFAULT_RANKING, Ranking


class LeaderboardRow(TypedDict):
    """One entrant's row of a leaderboard, as `Result.rows` and `--format json` give it.

    Every row has every key, in this order. A figure that an entrant lacks is None: a failed entrant
    has no figures, and an unfinished one has only counts, which are over all its games so far.
    """

    rank: int | None
    strategy: str
    """The entrant's name."""
    status: Literal["ok", "failed", "unfinished"]
    error: str | None
    """Why the entrant has no score."""
    chance: Chance | None
    seed: int
    games: int | None
    """How many games a round has."""
    rounds: int | None
    total: float | None
    """The sum of the games' scores, per round."""
    mean: float | None
    ci95: float | None
    """The half-width of the mean's 95% interval, for the strategy's own randomness."""
    behind: float | None
    """This mean less the leader's; on a board that is ranked by it, the expected mean."""
    lost: float | None
    """Games lost, per round."""
    worst: int | None
    """The highest score of any game."""
    opener: str | None
    """The first guess, if every game had the same."""
    distribution: list[float] | None
    """Games won in 1, 2, ... guesses, and then games lost, per round."""
    seconds: float | None
    """The time taken, per round."""
    options: dict[str, Any]
    consistent: bool | None
    forfeits: float | None
    """Games lost by a fault, per round."""
    refused: float | None
    """Illegal guesses, per round."""
    sample_ci95: float | None
    """The half-width of the mean's 95% interval, for the luck of which games were played."""
    notes: dict[str, float] | None
    """The sum of each number that the entrant noted."""
    retries: int
    forfeit: bool
    timeout: float | None
    move_timeout: float | None
    sandboxed: bool
    rank_range: list[int] | None
    """The best and the worst rank that luck leaves open."""
    expected: float | None
    """The mean with luck taken out, on a board that is ranked by it."""
    expected_ci95: float | None
    """The half-width of its 95% interval."""
    cost: float | None
    """Dollars a game, if the entrant noted what all its games cost."""


ROW_KEYS = tuple(LeaderboardRow.__annotations__)

_DECIMALS = 4
_DECIMALS_OF_DOLLARS = 8
# Expected means are floats, and those that differ only by rounding must tie.
_DECIMALS_FOR_TIES = 9


def standings(data: ResultData, ranking: Ranking = DEFAULT_RANKING) -> list[LeaderboardRow]:
    """The leaderboard of a result, with one row for each entrant.

    The ranked entrants come first, best first. Next come those that have a score but are barred
    from ranking, and last those with no score. Ties are in the order of their names.
    """
    challenge = data.challenge

    entrants = sorted(data.entrants, key=lambda entrant: entrant.name)
    unscored = [entrant for entrant in entrants if entrant.error]
    scored = [entrant for entrant in entrants if not entrant.error]
    scored.sort(key=lambda entrant: _ranking_key(entrant, challenge, ranking))

    ranked = [entrant for entrant in scored if not is_barred_from_ranking(entrant, challenge)]
    barred = [entrant for entrant in scored if is_barred_from_ranking(entrant, challenge)]

    rows = _ranked_rows(ranked, challenge, ranking)
    rows += [_row_without_rank(entrant, challenge, ranking) for entrant in barred + unscored]
    return rows


def winner(rows: Sequence[LeaderboardRow]) -> str | None:
    """The name in the first row of a leaderboard, or None if no entrant has a rank."""
    if rows and rows[0]["rank"]:
        return rows[0]["strategy"]
    return None


def per_round(count: int, rounds: int) -> int | float:
    """A count over all of an entrant's rounds, as a mean for one. It stays an int for one round."""
    return count if rounds == 1 else round(count / rounds, _DECIMALS)


class _RankingKey(NamedTuple):
    """What entrants are ranked by. Lower is better."""

    lost_per_round: Fraction
    mean: Fraction | float


def _ranking_key(entrant: EntrantResult, challenge: Challenge, ranking: Ranking) -> _RankingKey:
    """The sort key of a finished entrant on a board: its games lost per round, then its mean.

    On a board that is not ranked by losses, those count as none. Fractions keep rounding from
    deciding ties.
    """
    if expected := ranking.expected.get(entrant.name):
        return _RankingKey(Fraction(0), round(expected.mean, _DECIMALS_FOR_TIES))

    rounds = len(entrant.rounds)
    lost = sum(played.lost for played in entrant.rounds) if ranking.by == BY_LOSSES else 0
    total = sum(played.total for played in entrant.rounds)
    return _RankingKey(
        Fraction(lost, rounds), Fraction(total, rounds * len(challenge.secret_by_key))
    )


def _ranked_rows(
    entrants: Sequence[EntrantResult], challenge: Challenge, ranking: Ranking
) -> list[LeaderboardRow]:
    """The rows of entrants that are sorted best first, with their ranks and gaps to the leader.

    Each also gets the range of ranks that luck leaves open.
    """
    keys = [_ranking_key(entrant, challenge, ranking) for entrant in entrants]
    # Tied entrants share the rank of the first of them, as in 1, 2, 2, 4.
    ranks = [keys.index(key) + 1 for key in keys]
    ranges = rank_ranges(entrants, ranks, challenge, ranking)

    rows = []
    for entrant, key, rank, rank_range in zip(entrants, keys, ranks, ranges, strict=True):
        row = _row_without_rank(entrant, challenge, ranking)
        row["rank"] = rank
        row["rank_range"] = [rank_range.best, rank_range.worst]
        row["behind"] = round(float(key.mean - keys[0].mean), _DECIMALS)
        rows.append(row)
    return rows


def _row_without_rank(
    entrant: EntrantResult, challenge: Challenge, ranking: Ranking
) -> LeaderboardRow:
    """All of an entrant's leaderboard row that does not depend on the other entrants.

    An entrant that was stopped through no fault of its own, as by an interrupt, gets only its
    counts so far. One that failed, or ran out of time, gets no figures.
    """
    row = cast(LeaderboardRow, dict.fromkeys(ROW_KEYS))  # Every key starts as None.
    row["strategy"] = entrant.name
    row["seed"] = entrant.seed
    row["options"] = entrant.option_values
    row["sandboxed"] = entrant.sandboxed
    row["retries"] = entrant.limits.retries
    row["forfeit"] = entrant.limits.forfeit  # Whether it played with `--forfeit`.
    row["timeout"] = entrant.limits.timeout
    row["move_timeout"] = entrant.limits.move_timeout

    if entrant.was_stopped:
        row["status"] = "unfinished"
        row["error"] = entrant.error
        row["games"] = entrant.games_played
        row["rounds"] = len(entrant.rounds)
        _add_counts(row, entrant, challenge, rounds=1)  # These are totals of all its games so far.
    elif entrant.error:
        row["status"] = "failed"
        row["error"] = entrant.error
    else:
        row["status"] = "ok"
        _add_score(row, entrant, challenge)
        _add_counts(row, entrant, challenge, rounds=len(entrant.rounds))

    if expected := ranking.expected.get(entrant.name):
        row["expected"] = _rounded(expected.mean)
        row["expected_ci95"] = _rounded(expected_ci95(expected, entrant, challenge))
    return row


def _add_score(row: LeaderboardRow, entrant: EntrantResult, challenge: Challenge) -> None:
    """Set the figures of a leaderboard row that only an entrant which has finished can have.

    The total, the losses, the distribution of scores and the time are each a mean for one round.
    """
    games = len(challenge.secret_by_key)
    rounds = len(entrant.rounds)
    total = sum(played.total for played in entrant.rounds)
    seconds = sum(played.seconds for played in entrant.rounds)
    round_means = [played.total / games for played in entrant.rounds]

    losing_score = challenge.rules.max_guesses + 1
    games_by_score: Counter[int] = Counter()
    for played in entrant.rounds:
        games_by_score.update(played.scores)

    row["games"] = games
    row["rounds"] = rounds
    row["total"] = per_round(total, rounds)
    row["mean"] = round(total / games / rounds, _DECIMALS)
    # Two half-widths: for the entrant's own randomness, and for which games were played.
    row["ci95"] = _rounded(half_width(round_means))
    row["sample_ci95"] = _rounded(sample_ci95(entrant, challenge))
    row["lost"] = per_round(games_by_score[losing_score], rounds)
    row["worst"] = max(games_by_score)
    row["opener"] = _only_opener(entrant)
    row["distribution"] = [
        per_round(games_by_score[score], rounds) for score in range(1, losing_score + 1)
    ]
    row["seconds"] = round(seconds / rounds, 3)


def _add_counts(
    row: LeaderboardRow, entrant: EntrantResult, challenge: Challenge, rounds: int
) -> None:
    """Set the figures of a leaderboard row that an unfinished entrant has too.

    The numbers of forfeits and of refused guesses are divided by `rounds`: the entrant's number of
    rounds for a mean, or 1 for a total. The notes are always totals.
    """
    refused = sum(played.refused for played in entrant.rounds)
    notes = sum_notes(played.notes for played in entrant.rounds)

    row["chance"] = entrant.chance
    row["consistent"] = consistency_of(entrant, challenge)
    row["forfeits"] = per_round(entrant.forfeits, rounds)
    row["refused"] = per_round(refused, rounds)
    row["notes"] = {name: round(value, 6) for name, value in notes.items()}

    dollars = known_dollars(notes)
    if dollars is not None and entrant.games_played:
        row["cost"] = round(dollars / entrant.games_played, _DECIMALS_OF_DOLLARS)


def _only_opener(entrant: EntrantResult) -> str | None:
    """The guess with which an entrant opened all its games; None if it had several, or none."""
    openers = {opener for played in entrant.rounds for opener in played.games.openers}
    return openers.pop() if len(openers) == 1 else None


def _rounded(figure: float | None) -> float | None:
    """A figure rounded to the decimals that a leaderboard row holds. None stays None."""
    return None if figure is None else round(figure, _DECIMALS)

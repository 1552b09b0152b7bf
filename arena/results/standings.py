"""The leaderboard's figures, every one computed from the games."""

from collections import Counter
from fractions import Fraction
from typing import Any, NamedTuple

from arena.challenges.challenge import Challenge
from arena.game.notes import sum_notes
from arena.options import RANK
from arena.results.comparing import rank_ranges
from arena.results.data import EntrantResult, ResultData, consistency, is_barred
from arena.results.intervals import half_width, sample_ci95

Row = dict[str, Any]

KEYS = ["rank", "strategy", "status", "error", "chance", "seed", "games", "rounds", "total", "mean"]
KEYS += ["ci95", "behind", "lost", "worst", "opener", "distribution", "seconds", "options"]
KEYS += ["consistent", "forfeits", "refused", "sample_ci95", "notes"]
LIMIT_KEYS = ["retries", "forfeit", "timeout", "move_timeout"]
KEYS += [*LIMIT_KEYS, "sandboxed", "rank_range"]


def standings(data: ResultData, rank: str = RANK) -> list[Row]:
    """One row for each entrant: the ranked, then those with a score and no rank, then the rest."""
    challenge = data.challenge
    entrants = sorted(data.entrants, key=lambda each: each.name)
    rows = {each.name: _row(each, challenge) for each in entrants}
    scores = {each.name: _score(each, challenge, rank) for each in entrants if not each.error}
    scored = sorted((each for each in entrants if not each.error), key=lambda it: scores[it.name])
    ranked = [each for each in scored if not is_barred(each, challenge)]
    barred = [each for each in scored if is_barred(each, challenge)]
    unscored = [each for each in entrants if each.error]

    ladder = [scores[each.name] for each in ranked]
    ranks = [(ladder.index(scores[each.name]) + 1, each) for each in ranked]
    ranges = rank_ranges(ranks, challenge, by_losses=rank == "lost")
    for (place, entrant), rank_range in zip(ranks, ranges, strict=True):
        behind = scores[entrant.name].mean - ladder[0].mean
        rows[entrant.name].update(rank=place, rank_range=rank_range, behind=round(float(behind), 4))
    return [rows[each.name] for each in (*ranked, *barred, *unscored)]


def winner(rows: list[Row]) -> str | None:
    return rows[0]["strategy"] if rows and rows[0]["rank"] else None


def per_round(count: int, rounds: int) -> int | float:
    return count if rounds == 1 else round(count / rounds, 4)


class _Score(NamedTuple):
    """What an entrant is ranked by, exactly. The lower is the better."""

    lost: Fraction
    mean: Fraction


def _score(entrant: EntrantResult, challenge: Challenge, rank: str) -> _Score:
    rounds = len(entrant.rounds)
    lost = sum(each.lost for each in entrant.rounds) if rank == "lost" else 0
    total = sum(each.total for each in entrant.rounds)
    return _Score(Fraction(lost, rounds), Fraction(total, rounds * len(challenge.games)))


def _row(entrant: EntrantResult, challenge: Challenge) -> Row:
    """All of an entrant's row that does not depend on the other entrants."""
    row = dict.fromkeys(KEYS) | {"strategy": entrant.name, "seed": entrant.seed}
    row |= {"options": entrant.option_values, "sandboxed": entrant.sandboxed}
    row |= {key: getattr(entrant.limits, key) for key in LIMIT_KEYS}
    if entrant.was_stopped:
        return row | _so_far(entrant, challenge)
    if entrant.error:
        return row | {"status": "failed", "error": entrant.error}
    return row | _figures(entrant, challenge)


def _so_far(entrant: EntrantResult, challenge: Challenge) -> Row:
    """An unfinished row has no score. Its counts are over all the games that it has."""
    return {
        "status": "unfinished",
        "error": entrant.error,
        "games": entrant.games_played,
        "rounds": len(entrant.rounds),
        **_counts(entrant, challenge, 1),
    }


def _counts(entrant: EntrantResult, challenge: Challenge, rounds: int) -> Row:
    notes = sum_notes(each.notes for each in entrant.rounds)
    return {
        "chance": entrant.chance,
        "consistent": consistency(entrant, challenge),
        "forfeits": per_round(entrant.forfeits, rounds),
        "refused": per_round(sum(each.refused for each in entrant.rounds), rounds),
        "notes": {name: round(value, 6) for name, value in notes.items()},
    }


def _figures(entrant: EntrantResult, challenge: Challenge) -> Row:
    loss, rounds, games = challenge.rules.max_guesses + 1, len(entrant.rounds), len(challenge.games)
    counts = sum((each.scores for each in entrant.rounds), Counter[int]())
    total = sum(each.total for each in entrant.rounds)
    spread = half_width([each.total / games for each in entrant.rounds])
    sample_spread = sample_ci95(entrant, challenge)
    openers = {game.guesses[0] for each in entrant.rounds for game in each.games if game.guesses}
    return {
        "status": "ok",
        "games": games,
        "rounds": rounds,
        "total": per_round(total, rounds),
        "mean": round(total / games / rounds, 4),
        "ci95": spread and round(spread, 4),
        "lost": per_round(counts[loss], rounds),
        "worst": max(counts),
        "opener": openers.pop() if len(openers) == 1 else None,
        "distribution": [per_round(counts[guesses], rounds) for guesses in range(1, loss + 1)],
        "seconds": round(sum(each.seconds for each in entrant.rounds) / rounds, 3),
        "sample_ci95": sample_spread and round(sample_spread, 4),
        **_counts(entrant, challenge, rounds),
    }

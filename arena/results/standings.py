"""The leaderboard's figures, every one computed from the games."""

from collections import Counter
from fractions import Fraction
from typing import Any

from arena.game.contest import Contest
from arena.game.notes import sum_notes
from arena.options import RANK
from arena.results.comparing import rank_ranges
from arena.results.data import EntrantResult, ResultData, consistency
from arena.results.intervals import half_width, sample_ci95

Row = dict[str, Any]

KEYS = ["rank", "strategy", "status", "error", "chance", "seed", "games", "rounds", "total", "mean"]
KEYS += ["ci95", "behind", "lost", "worst", "opener", "distribution", "seconds", "options"]
KEYS += ["consistent", "forfeits", "refused", "sample_ci95", "notes"]
LIMIT_KEYS = ["retries", "forfeit", "timeout", "move_timeout"]
KEYS += [*LIMIT_KEYS, "sandboxed", "rank_range"]


def standings(data: ResultData, rank: str = RANK) -> list[Row]:
    """One row for each entrant: the scored by rank and name, then the others."""
    rows: list[Row] = []
    keys: dict[object, tuple[Fraction | int, Fraction]] = {}
    for entrant in data.entrants:
        row = dict.fromkeys(KEYS) | {"strategy": entrant.name, "seed": entrant.seed}
        row |= {"options": entrant.option_values, "sandboxed": entrant.sandboxed}
        row |= {key: getattr(entrant.limits, key) for key in LIMIT_KEYS}
        if entrant.was_stopped:
            rows.append(row | _so_far(entrant, data.contest))
            continue
        if entrant.error:
            rows.append(row | {"status": "failed", "error": entrant.error})
            continue
        figures, lost, mean = _figures(entrant, data.contest)
        keys[entrant.name] = (lost if rank == "lost" else 0, mean)
        rows.append(row | figures)
    ladder = sorted(keys.values())
    for row in rows:
        if key := keys.get(row["strategy"]):
            row["rank"] = ladder.index(key) + 1
            row["behind"] = round(float(key[1] - ladder[0][1]), 4)
    last = len(rows) + 1
    rows.sort(key=lambda row: (row["rank"] or last, row["strategy"]))
    entrants = {each.name: each for each in data.entrants}
    ranked = [(row["rank"], entrants[row["strategy"]]) for row in rows if row["rank"]]
    for row, doubt in zip(rows, rank_ranges(ranked, data.contest, rank == "lost"), strict=False):
        row["rank_range"] = doubt
    return rows


def winner(rows: list[Row]) -> str | None:
    return rows[0]["strategy"] if rows and rows[0]["rank"] else None


def per_round(count: int, rounds: int) -> int | float:
    return count if rounds == 1 else round(count / rounds, 4)


def _so_far(entrant: EntrantResult, contest: Contest) -> Row:
    """An unfinished row has no score. Its counts are over all the games that it has."""
    return {
        "status": "unfinished",
        "error": entrant.error,
        "games": entrant.games_played,
        "rounds": len(entrant.rounds),
        **_counts(entrant, contest, 1),
    }


def _counts(entrant: EntrantResult, contest: Contest, rounds: int) -> Row:
    notes = sum_notes(each.notes for each in entrant.rounds)
    return {
        "chance": entrant.chance,
        "consistent": consistency(entrant, contest),
        "forfeits": per_round(entrant.forfeits, rounds),
        "refused": per_round(sum(each.refused for each in entrant.rounds), rounds),
        "notes": {name: round(value, 6) for name, value in notes.items()},
    }


def _figures(entrant: EntrantResult, contest: Contest) -> tuple[Row, Fraction, Fraction]:
    """A row's figures, and its exact losses and mean to rank by."""
    loss, rounds, games = contest.rules.max_guesses + 1, len(entrant.rounds), len(contest.games)
    counts = sum((each.scores for each in entrant.rounds), Counter[int]())
    total = sum(each.total for each in entrant.rounds)
    spread = half_width([each.total / games for each in entrant.rounds])
    sample_spread = sample_ci95(entrant, contest)
    openers = {game.guesses[0] for each in entrant.rounds for game in each.games if game.guesses}
    figures = {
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
        **_counts(entrant, contest, rounds),
    }
    return figures, Fraction(counts[loss], rounds), Fraction(total, games * rounds)

"""Two entrants on the same secrets."""

from dataclasses import dataclass
from itertools import cycle
from statistics import fmean

from arena.results.data import EntrantResult
from arena.results.interval import half_width


@dataclass(frozen=True)
class WordComparison:
    """How both entrants did against one secret."""

    secret: str
    scores: tuple[float, float]
    games: tuple[tuple[str, ...], tuple[str, ...]]
    """From the first round. A lost game ends with the secret, one past the limit."""


@dataclass(frozen=True)
class Comparison:
    """Everything is from the first entrant's side, and a word's score is its mean over rounds."""

    strategies: tuple[str, str]
    rounds: tuple[int, int]
    means: tuple[float, float]
    wins: int
    ties: int
    losses: int
    difference: float
    ci95: float | None
    words: list[WordComparison]
    """Where the two differ most."""


def compare_entrants(first: EntrantResult, second: EntrantResult, top: int) -> Comparison:
    ours, theirs = _scores(first), _scores(second)
    words = [
        WordComparison(one.secret, (mine, other), (one.words, two.words))
        for mine, other, one, two in zip(
            _by_word(ours),
            _by_word(theirs),
            first.rounds[0].games,
            second.rounds[0].games,
            strict=True,
        )
    ]
    differing = [each for each in words if each.scores[0] != each.scores[1]]
    differing.sort(key=lambda each: -abs(each.scores[0] - each.scores[1]))
    wins = sum(each.scores[0] < each.scores[1] for each in differing)
    # Rounds are paired, and the one round of an entrant without chance stands for all.
    pairs = zip(range(max(len(ours), len(theirs))), cycle(ours), cycle(theirs))
    differences = [fmean(mine) - fmean(other) for _, mine, other in pairs]
    spread = half_width(differences)
    return Comparison(
        strategies=(first.name, second.name),
        rounds=(len(ours), len(theirs)),
        means=(round(fmean(map(fmean, ours)), 4), round(fmean(map(fmean, theirs)), 4)),
        wins=wins,
        ties=len(words) - len(differing),
        losses=len(differing) - wins,
        difference=round(fmean(differences), 4),
        ci95=spread and round(spread, 4),
        words=differing[:top],
    )


def _scores(entrant: EntrantResult) -> list[list[int]]:
    return [[game.score for game in each.games] for each in entrant.rounds]


def _by_word(rounds: list[list[int]]) -> list[float]:
    return [round(fmean(scores), 4) for scores in zip(*rounds, strict=True)]

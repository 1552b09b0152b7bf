"""Two entrants on the same secrets."""

from dataclasses import dataclass
from itertools import cycle
from statistics import fmean

from arena.game.contest import Contest
from arena.game.games import Game
from arena.results.data import EntrantResult, consistency
from arena.results.interval import combined, half_width
from arena.results.sampling_luck import is_choice_of_games, paired_ci95
from arena.results.standings import per_round

# With five words or fewer, even winning them all is not significant at 5%, by a sign test.
_FEWEST_TELLING_WORDS = 6


@dataclass(frozen=True)
class WordComparison:
    """How both entrants did against one secret."""

    secret: str
    scores: tuple[float, float]
    games: tuple[tuple[str, ...], tuple[str, ...]]
    """From the first round. A lost game ends with the secret, one past the limit."""


@dataclass(frozen=True)
class DayComparison(WordComparison):
    """The same, on a real day."""

    date: str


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
    sample_ci95: float | None
    verdict: str
    """Whether the difference is more than luck, in words."""
    forfeits: tuple[float, float]
    consistent: tuple[bool | None, bool | None]


def compare_entrants(
    first: EntrantResult, second: EntrantResult, contest: Contest, top: int
) -> Comparison:
    ours, theirs = _scores(first), _scores(second)
    words = [
        _side_by_side(one, two, (mine, other))
        for mine, other, one, two in zip(
            _by_word(first),
            _by_word(second),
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
    difference, spread = fmean(differences), half_width(differences)
    sample_spread = paired_ci95(first, second, contest)
    consistent = consistency(first, contest), consistency(second, contest)
    luck = combined(spread, sample_spread, False not in consistent)
    return Comparison(
        strategies=(first.name, second.name),
        rounds=(len(ours), len(theirs)),
        means=(round(fmean(map(fmean, ours)), 4), round(fmean(map(fmean, theirs)), 4)),
        wins=wins,
        ties=len(words) - len(differing),
        losses=len(differing) - wins,
        difference=round(difference, 4),
        ci95=spread and round(spread, 4),
        words=differing[:top],
        sample_ci95=sample_spread and round(sample_spread, 4),
        verdict=_verdict(first, second, contest, difference, len(differing), luck),
        forfeits=(per_round(first.forfeits, len(ours)), per_round(second.forfeits, len(theirs))),
        consistent=consistent,
    )


def _side_by_side(one: Game, two: Game, scores: tuple[float, float]) -> WordComparison:
    if one.date:
        return DayComparison(one.secret, scores, (one.words, two.words), one.date)
    return WordComparison(one.secret, scores, (one.words, two.words))


def _verdict(
    first: EntrantResult,
    second: EntrantResult,
    contest: Contest,
    difference: float,
    differing_words: int,
    luck: float | None,
) -> str:
    better = first.name if difference < 0 else second.name
    is_choice = is_choice_of_games([first, second], contest)
    if not is_choice and first.chance == second.chance == "none":
        outcome = f"{better} takes fewer guesses" if difference else "They take as many guesses"
        return f"{outcome}. Every secret was played and neither uses chance, so this is exact."
    is_enough = not is_choice or differing_words >= _FEWEST_TELLING_WORDS
    if luck is not None and abs(difference) > luck and is_enough:
        return f"{better} takes fewer guesses, by more than luck would explain."
    more = "games" if is_choice else "rounds"
    return f"The difference could be luck. It would take more {more} to tell them apart."


def _scores(entrant: EntrantResult) -> list[list[int]]:
    return [[game.score for game in each.games] for each in entrant.rounds]


def _by_word(entrant: EntrantResult) -> list[float]:
    return [round(score, 4) for score in entrant.scores_by_game.values()]

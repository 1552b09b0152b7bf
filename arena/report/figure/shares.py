"""The bars of a figure: the share of an entrant's games that took each number of guesses."""

from collections.abc import Sequence
from typing import NamedTuple

from matplotlib import colormaps
from matplotlib.colors import to_hex

# Neighbouring shades of more bands could not be told apart in grey.
_MOST_BANDS_OF_WINS = 7

# This scale gets steadily darker, so its order survives grey print and colour blindness.
_COLOUR_SCALE = "YlGnBu"
_LIGHTEST = 0.06
_DARKEST = 0.96
_DARK_FROM = 0.68  # from this place on the scale, white text reads better than black


class Band(NamedTuple):
    """One part of every bar: the games that were won in some numbers of guesses, or else lost."""

    label: str
    scores: range
    colour: str
    text_colour: str = "black"
    hatch: str = ""

    def share(self, distribution: Sequence[float]) -> float:
        """The percentage of an entrant's games that are in this band, by its row's distribution."""
        games = sum(distribution[score - 1] for score in self.scores)
        return 100 * games / sum(distribution)


def bands_for(distributions: Sequence[Sequence[float]]) -> list[Band]:
    """The bands of a figure whose rows have these distributions. The last is for lost games."""
    lost_score = len(distributions[0])
    winning_scores = list(range(1, lost_score))
    # If there is room for every score, each has the same shade in all figures of one paper.
    if len(winning_scores) > _MOST_BANDS_OF_WINS:
        winning_scores = [
            score
            for score in winning_scores
            if any(distribution[score - 1] for distribution in distributions)
        ]
    ranges = _ranges_of_scores(winning_scores)

    bands = []
    for index, scores in enumerate(ranges):
        place = _LIGHTEST + (_DARKEST - _LIGHTEST) * index / max(len(ranges) - 1, 1)
        label = str(scores[0]) if len(scores) == 1 else f"{scores[0]}–{scores[-1]}"
        text_colour = "white" if place >= _DARK_FROM else "black"
        bands.append(Band(label, scores, to_hex(colormaps[_COLOUR_SCALE](place)), text_colour))
    return [*bands, Band("lost", range(lost_score, lost_score + 1), "white", hatch="//////")]


def _ranges_of_scores(scores: Sequence[int]) -> list[range]:
    """A range for each score from the lowest to the highest. The last of many share one."""
    if not scores:
        return []
    lowest = scores[0]
    highest = scores[-1]
    last_start = min(highest, lowest + _MOST_BANDS_OF_WINS - 1)
    single_scores = [range(score, score + 1) for score in range(lowest, last_start)]
    return [*single_scores, range(last_start, highest + 1)]

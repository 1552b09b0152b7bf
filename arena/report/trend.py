"""The chart of a board of real days: each entrant's mean so far, by date."""

import math
from collections.abc import Mapping, Sequence
from datetime import date
from itertools import accumulate
from typing import NamedTuple

_SETTLING_SHARE = 0.08  # of the days. Means swing so widely at first that they would set the scale.
_ENDS_IN_A_GUESS = 5  # a scale ends on a fifth of a guess, so that its quarters are round numbers
_DATES = 5
_MOST_POINTS = 300  # of one line. More would add to the page's size, and not to what it shows.


class Line(NamedTuple):
    points: str
    """For an SVG polyline: percent of the way across, and minus the mean."""
    low: float
    high: float
    """The ends of a scale that it fits."""


class Chart(NamedTuple):
    lines: list[Line]
    dates: dict[str, float]


def running_means(scores: Sequence[Mapping[str, float]]) -> Chart | None:
    """`scores` has each entrant's score by ISO date. One day alone makes no chart."""
    days = [date.fromisoformat(day).toordinal() for day in (scores[0] if scores else ())]
    if len(days) < 2:
        return None
    points = min(len(days), _MOST_POINTS)
    drawn = [(len(days) - 1) * n // (points - 1) for n in range(points)]

    def across(day: int) -> float:
        return round(100 * (day - days[0]) / (days[-1] - days[0]), 2)

    def line(by_date: Mapping[str, float]) -> Line:
        means = [total / count for count, total in enumerate(accumulate(by_date.values()), 1)]
        settled = means[int(_SETTLING_SHARE * len(days)) :]
        return Line(
            " ".join(f"{across(days[n])},{-means[n]:.3f}" for n in drawn),
            (math.ceil(min(settled) * _ENDS_IN_A_GUESS) - 1) / _ENDS_IN_A_GUESS,
            (math.floor(max(settled) * _ENDS_IN_A_GUESS) + 1) / _ENDS_IN_A_GUESS,
        )

    marked = [days[0] + (days[-1] - days[0]) * n // (_DATES - 1) for n in range(_DATES)]
    dates = {str(date.fromordinal(day)): across(day) for day in marked}
    return Chart(list(map(line, scores)), dates)

"""The chart of a real-days page: each entrant's mean so far, by date."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from itertools import accumulate

_SETTLING_SHARE = 0.08  # of the days. Means swing so widely at first that they would set the scale.
_MOST_LEVELS, _DATES = 6, 5
_MOST_POINTS = 300  # of one line. More would add to the page's size, and not to what it shows.
_STEPS = (0.02, 0.05, 0.1, 0.2, 0.25, 0.5, 1, 2, 5, 10, 20, 50)


@dataclass(frozen=True)
class Chart:
    """Places are percentages of the plot, from its top left."""

    lines: dict[str, str]
    """The points of each entrant's SVG polyline."""
    levels: dict[str, float]
    dates: dict[str, float]


def running_means(scores: Mapping[str, Mapping[str, float]]) -> Chart | None:
    """`scores` has each entrant's score by ISO date. One day alone makes no chart."""
    days = [date.fromisoformat(day).toordinal() for day in next(iter(scores.values()), ())]
    if len(days) < 2:
        return None
    means = {
        name: [total / count for count, total in enumerate(accumulate(each.values()), 1)]
        for name, each in scores.items()
    }
    settled = [mean for each in means.values() for mean in each[int(_SETTLING_SHARE * len(days)) :]]
    step = next(step for step in _STEPS if max(settled) - min(settled) < step * _MOST_LEVELS)
    low, high = math.ceil(min(settled) / step) - 1, math.floor(max(settled) / step) + 1

    def across(day: int) -> float:
        return round(100 * (day - days[0]) / (days[-1] - days[0]), 2)

    def down(mean: float) -> float:
        return round(100 * (high - mean / step) / (high - low), 2)

    marked = [days[0] + (days[-1] - days[0]) * n // (_DATES - 1) for n in range(_DATES)]
    last, points = len(days) - 1, min(len(days), _MOST_POINTS)
    drawn = [last * n // (points - 1) for n in range(points)]
    return Chart(
        lines={
            name: " ".join(f"{across(days[n])},{down(each[n])}" for n in drawn)
            for name, each in means.items()
        },
        levels={f"{n * step:.2f}": down(n * step) for n in range(low, high + 1)},
        dates={str(date.fromordinal(day)): across(day) for day in marked},
    )

"""The chart on the page of a board of real days: each entrant's mean so far, by date."""

import math
from collections.abc import Mapping, Sequence
from datetime import date
from itertools import accumulate
from typing import NamedTuple

# Means swing so widely at first that they would set the scale, so it ignores this share of days.
_SETTLING_SHARE = 0.08
# A scale ends on a fifth of a guess, so that its quarters are round numbers.
_SCALE_STEPS_PER_GUESS = 5
# More points on a line would add to the page's size, and not to what the chart shows.
_MOST_POINTS = 300
_DATE_LABELS = 5


class TrendLine(NamedTuple):
    """One entrant's line on the chart, with the ends of a scale that fits it."""

    points: str
    """For an SVG polyline, as in "0.0,-3.000 100.0,-3.500".

    Each x is a percentage of the way across. Each y is minus the mean, as SVG's y points down.
    """
    low: float
    high: float


class TrendChart(NamedTuple):
    """A line for each entrant, and the labels of the axis of dates."""

    lines: list[TrendLine]
    date_labels: dict[str, float]
    """Each label's ISO date, with its place as a percentage of the way across."""


def running_mean_chart(scores: Sequence[Mapping[str, float]]) -> TrendChart | None:
    """The chart of each entrant's mean up to each day; None with no entrant, or only one day.

    It is for the web page of a board of real days. `scores` has a mapping for each entrant, from
    ISO date to score, oldest first.
    """
    if not scores or len(scores[0]) < 2:
        return None

    days = [date.fromisoformat(day).toordinal() for day in scores[0]]
    lines = [_running_mean_line(list(by_date.values()), days) for by_date in scores]

    date_labels = {}
    for day in _evenly_spaced(days[0], days[-1], _DATE_LABELS):
        date_labels[date.fromordinal(day).isoformat()] = _percent_across(day, days)
    return TrendChart(lines, date_labels)


def _running_mean_line(scores: Sequence[float], days: Sequence[int]) -> TrendLine:
    """One entrant's line on a chart of its mean so far, given its score on each of these days.

    `days` are dates as ordinals. The points are for an SVG polyline: x is a percentage of the way
    across, and y is minus the mean, as SVG's y points down. `low` and `high` are the ends of a
    vertical scale that fits the line.
    """
    means = [total / count for count, total in enumerate(accumulate(scores), 1)]

    drawn_indexes = _evenly_spaced(0, len(days) - 1, min(len(days), _MOST_POINTS))
    points = [
        f"{_percent_across(days[index], days)},{-means[index]:.3f}" for index in drawn_indexes
    ]

    # The first days' means swing widely, so the scale ignores them. It ends on the nearest round
    # fractions of a guess that are strictly beyond the other means.
    settled_means = means[int(_SETTLING_SHARE * len(days)) :]
    step_below = math.ceil(min(settled_means) * _SCALE_STEPS_PER_GUESS) - 1
    step_above = math.floor(max(settled_means) * _SCALE_STEPS_PER_GUESS) + 1
    return TrendLine(
        points=" ".join(points),
        low=step_below / _SCALE_STEPS_PER_GUESS,
        high=step_above / _SCALE_STEPS_PER_GUESS,
    )


def _evenly_spaced(first: int, last: int, count: int) -> list[int]:
    """`count` whole numbers from `first` to `last` inclusive, as evenly spaced as they can be."""
    return [first + (last - first) * step // (count - 1) for step in range(count)]


def _percent_across(day: int, days: Sequence[int]) -> float:
    """Where a day lies on the chart, from 0 for the first of `days` to 100 for the last.

    The days are dates as ordinals.
    """
    return round(100 * (day - days[0]) / (days[-1] - days[0]), 2)

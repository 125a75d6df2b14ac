"""Estimates and histograms as text, to the digits that their intervals warrant."""

import itertools
import math
from collections.abc import Iterable

import numpy as np

from simulator.analysis.statistics.intervals import Estimate
from simulator.runs.matches.totals import Histogram

RATE_UNIT = "games in 100"
"""The unit of a difference between rates. "Points" are kept for a game's score."""

_BARS = " ▁▂▃▄▅▆▇█"
_MOST_DECIMALS = 4
_NOISE_DECIMALS = 9


def amount(number: float, like: Estimate, percent: bool = False, sign: str = "") -> str:
    """A number without its unit, to the digits that the interval of `like` warrants."""
    scale = 100 if percent else 1
    half = scale * like.half_width
    if not half > 0:
        number = round(number, _NOISE_DECIMALS)
        digits = ".0f" if abs(scale * number) >= 1000 else ".4g"
    else:
        # An end that is close to zero must show on which side of it it lies.
        ends = (round(scale * abs(end), _NOISE_DECIMALS) for end in (like.low, like.high))
        finest = min([half / 2, *filter(None, ends)])
        digits = f".{min(max(0, math.ceil(-math.log10(finest))), _MOST_DECIMALS)}f"
    return f"{scale * number:{sign}z,{digits}}"


def figure(estimate: Estimate, *, percent: bool = False, change: bool = False) -> str:
    """`62.5% ± 0.1`, or a range if the interval is lopsided. A change has a sign, and no %."""
    (value, low, high), half = estimate, estimate.half_width
    if math.isnan(value):
        return "–"
    if high == math.inf:
        return f"{low:,.0f} or more" if low < math.inf else "–"
    sign = "+" if change else ""
    text = amount(value, estimate, percent, sign) + ("%" if percent and not change else "")
    if not half > 0:
        return text
    if abs((high + low) / 2 - value) > half / 10:
        ends = (amount(end, estimate, percent, sign) if end else "0" for end in (low, high))
        text = text if value else "0" + ("%" if percent and not change else "")
        return f"{text} ({(' to ' if change or low < 0 else '–').join(ends)})"
    return f"{text} ± {amount(half, estimate, percent)}"


def change_unit(is_rate: bool) -> str:
    """What follows a difference in a sentence: ` games in 100` for a rate, and else nothing."""
    return f" {RATE_UNIT}" if is_rate else ""


def change_heading(label: str, is_rate: bool, unit: str = RATE_UNIT) -> str:
    """`Change (games in 100)`, for a column or an axis of differences between rates."""
    return f"{label} ({unit})" if is_rate else label


def common_margin(estimates: Iterable[Estimate], percent: bool = False) -> str:
    """A margin that covers each of these intervals, rounded up to two digits."""
    widest = max(each.margin for each in estimates if each.is_known) * (100 if percent else 1)
    decimals = max(0, 1 - math.floor(math.log10(widest)))
    return f"{math.ceil(widest * 10**decimals) / 10**decimals:,.{decimals}f}"


def bin_width(span: float, most_bins: int) -> int:
    """A round width. Scores that go in fives then fill every bin alike."""
    widths = (digit * 10**power for power in itertools.count() for digit in (1, 2, 5))
    return int(next(width for width in widths if width * most_bins >= span))


def is_sparkline(text: str) -> bool:
    return bool(text) and not text.strip(_BARS)


def sparkline(histogram: Histogram, low: float, high: float, width: int = 32) -> str:
    """The counts from `low` to `high` as small bars, each as wide in values as the next."""
    if not histogram.counts.any():
        return ""
    step = bin_width(high - low + 1, width)
    inside = (low <= histogram.values) & (histogram.values <= high)
    bins = (histogram.values[inside] - int(low)) // step
    heights = np.bincount(bins, histogram.counts[inside], int(high - low) // step + 1)
    levels = np.ceil(heights / max(heights.max(), 1) * (len(_BARS) - 1))
    return "".join(_BARS[int(level)] for level in levels)

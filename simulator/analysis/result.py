"""What every command's result can do, and the blocks from which it is shown."""

import json
import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from simulator.analysis.intervals import Estimate
from simulator.runs.totals import Histogram

if TYPE_CHECKING:
    import pandas as pd

_BARS = " ▁▂▃▄▅▆▇█"
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_MOST_DECIMALS = 4


class Table(NamedTuple):
    """Text ready to show. The first `labels` columns name things, and the rest hold figures."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    labels: int = 1


Block = Table | str
"""A table or a paragraph."""


class Result(ABC):
    seed: int
    partial: bool
    """Ctrl-C cut the run short."""

    @abstractmethod
    def summary(self) -> "pd.DataFrame":
        """The main table, which is also what `--format csv` prints."""

    @abstractmethod
    def to_dict(self) -> dict[str, Any]:
        """All the findings as plain data, which is also what `--format json` prints."""

    @abstractmethod
    def _blocks(self) -> Sequence[Block]:
        """The findings for people to read."""

    def __repr__(self) -> str:
        from simulator.analysis.terminal import as_text

        return as_text(self._blocks())


def as_json(data: Any) -> str:
    """Strict JSON: what could not be estimated is null."""
    return json.dumps(_without_nan(data), indent=2, allow_nan=False) + "\n"


def _without_nan(data: Any) -> Any:
    if isinstance(data, dict):
        return {key: _without_nan(value) for key, value in data.items()}
    if isinstance(data, list | tuple):
        return [_without_nan(value) for value in data]
    return None if isinstance(data, float) and not math.isfinite(data) else data


def as_csv(frame: "pd.DataFrame") -> str:
    """CSV in which no text is taken for a formula by a spreadsheet."""

    def inert(cell: Any) -> Any:
        return f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_STARTS) else cell

    safe = frame.astype(object).map(inert).rename(columns=inert)
    return safe.to_csv(index=False, lineterminator="\n")


def json_fields(estimates: dict[str, Estimate]) -> dict[str, Any]:
    """`win_rate` and `win_rate_ci`, and so on."""
    fields: dict[str, Any] = {}
    for name, (value, low, high) in estimates.items():
        fields |= {name: value, f"{name}_ci": [low, high]}
    return fields


def frame_columns(estimates: dict[str, Estimate]) -> dict[str, float]:
    """`win_rate`, `win_rate_low` and `win_rate_high`, and so on."""
    columns = {}
    for name, (value, low, high) in estimates.items():
        columns |= {name: value, f"{name}_low": low, f"{name}_high": high}
    return columns


def figure(estimate: Estimate, *, percent: bool = False) -> str:
    """`62.5% ± 0.1`, to the digits that the interval warrants, or a range if it is lopsided."""
    scale, unit = (100, "%") if percent else (1, "")
    value, low, high = (scale * number for number in estimate)
    half = (high - low) / 2
    if not half > 0:
        return "–" if math.isnan(value) else f"{value:,.4g}{unit}"
    decimals = min(max(0, math.ceil(-math.log10(half / 2))), _MOST_DECIMALS)
    if abs((high + low) / 2 - value) > half / 10:
        return f"{value:,.{decimals}f}{unit} ({low:,.{decimals}f}–{high:,.{decimals}f})"
    return f"{value:,.{decimals}f}{unit} ± {half:,.{decimals}f}"


def sparkline(histogram: Histogram, low: float, high: float, width: int = 24) -> str:
    """The counts from `low` to `high` as small bars, each as wide in values as the next."""
    if not len(histogram.counts):
        return ""
    step = math.ceil((high - low + 1) / width)
    inside = (low <= histogram.values) & (histogram.values <= high)
    bins = (histogram.values[inside] - int(low)) // step
    heights = np.bincount(bins, histogram.counts[inside], int(high - low) // step + 1)
    levels = np.ceil(heights / max(heights.max(), 1) * (len(_BARS) - 1))
    return "".join(_BARS[int(level)] for level in levels)

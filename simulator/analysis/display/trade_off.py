"""The chart of one measure against another, with a numbered point for each rule set."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes as Axes

from simulator.analysis.display.blocks import Scale
from simulator.analysis.display.charts import graduate
from simulator.analysis.display.style import COLOURS, INK, LEGEND_WIDTH, MUTED, canvas, plain
from simulator.analysis.statistics.intervals import Estimate

Span = tuple[float, float]
ANYWHERE = (-np.inf, np.inf)


class Scatter(NamedTuple):
    across: Scale
    up: Scale
    points: Mapping[str, tuple[Estimate, Estimate]]
    """The first is the one that the others are compared with."""
    others: Sequence[tuple[float, float]] = ()
    """These are drawn faintly, as far as they lie near."""
    wanted: tuple[Span, Span] = (ANYWHERE, ANYWHERE)


def draw_trade_off(ax: Axes | None, title: str, note: str, scatter: Scatter) -> Axes:
    ax = canvas(ax, title, note, legend=list(scatter.points))
    for number, (name, (x, y)) in enumerate(scatter.points.items()):
        colour = COLOURS[(number - 1) % len(COLOURS)] if number else MUTED
        ax.plot([x.low, x.high], [y.value] * 2, [x.value] * 2, [y.low, y.high], color=colour)
        label = plain(f"{number}. {name}" if number else name, LEGEND_WIDTH)
        ax.plot(
            x.value,
            y.value,
            "o" if number else "D",
            color=colour,
            ms=13 if number else 8,
            label=f" {label}",
            zorder=3,
        )
        if number and np.isfinite(x.value + y.value):
            ax.text(
                x.value,
                y.value,
                str(number),
                ha="center",
                va="center_baseline",
                size=8,
                weight="bold",
                color="white",
                zorder=3,
            )
    _frame(ax, scatter)
    graduate(ax.xaxis, scatter.across)
    graduate(ax.yaxis, scatter.up)
    ax.legend(
        loc="upper left",
        bbox_to_anchor=(0, -0.2),
        frameon=False,
        fontsize=9,
        markerscale=0.6,
        borderpad=0,
        labelspacing=0.3,
        labelcolor=INK,
    )
    return ax


def _frame(ax: Axes, scatter: Scatter) -> None:
    """Take in the points and the edges of what is wanted, and shade that."""
    limits = []
    for own, wanted in zip(zip(*scatter.points.values(), strict=True), scatter.wanted, strict=True):
        known = [each for each in (*np.ravel(own), *wanted) if np.isfinite(each)] or [0.0]
        low, high = min(known), max(known)
        room = max((0.5 if scatter.others else 0.15) * (high - low), 0.02 * abs(high)) or 1.0
        limits.append((low - room if low < 0 else max(low - room, -room / 10), high + room))
    if scatter.others:
        ax.plot(*np.transpose(scatter.others), ".", color=MUTED, alpha=0.3, ms=4, zorder=1)
    if scatter.wanted != (ANYWHERE, ANYWHERE):
        xs, ys = (np.clip(each, *limit) for each, limit in zip(scatter.wanted, limits, strict=True))
        ax.fill_between(xs, *ys, color=COLOURS[2], alpha=0.12, linewidth=0, zorder=0)
    ax.set(xlim=limits[0], ylim=limits[1])

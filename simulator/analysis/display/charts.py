"""The few kinds of chart from which every picture is made. Each takes and returns an `Axes`.

Every result imports this, so Matplotlib is imported only once something is drawn.
"""

import math
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from simulator.analysis.display import style
from simulator.analysis.display.blocks import Axes, DataFrame, Scale, Side
from simulator.analysis.display.figures import amount, bin_width, change_heading, figure
from simulator.analysis.display.style import COLOURS, DASHES, INK, MARKERS, MUTED, canvas, plain
from simulator.analysis.statistics.intervals import Estimate
from simulator.core.notation.errors import InputError, quoted, suggestion
from simulator.runs.matches.totals import Histogram

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axis import Axis

_MOST_TICKS = 12
_MOST_NAMES_DOWN = 60
_MOST_MARKERS = 30
_MOST_CELLS_ACROSS, _MOST_ROOMY_CELLS = 14, 8
_MOST_BINS = 60
_LETTERS_ACROSS = 44
_NARROWEST_LABELLED = 0.06


def intervals(
    ax: Axes | None,
    title: str,
    note: str,
    rows: Sequence[tuple[str, Estimate]],
    scale: Scale,
    reference: float | None = None,
    side: str = "",
) -> Axes:
    """A dot and a bar for each row, with its figure at the right."""
    names = [name for name, _ in rows]
    ax = canvas(ax, title, note, names)
    values, lows, highs = np.reshape([each for _, each in rows], (-1, 3)).T
    ax.hlines(range(len(rows)), lows, highs, color=COLOURS[0], linewidth=2)
    ax.plot([*lows, *highs], [*range(len(rows))] * 2, "|", color=COLOURS[0], markersize=9)
    ax.plot(values, range(len(rows)), "o", color=COLOURS[0], markersize=5)
    if reference is not None:
        ax.axvline(reference, color=MUTED, linewidth=1, linestyle="--")
    _name_rows(ax, Side(side, names))
    for row, (_, each) in enumerate(rows if len(rows) <= _MOST_NAMES_DOWN else ()):
        text = figure(each, percent=scale.percent, change=scale.change)
        ax.annotate(
            text, (1.02, row), xycoords=("axes fraction", "data"), va="center", size=9, color=INK
        )
    ax.margins(x=0.08)
    graduate(ax.xaxis, scale, most=5)
    return ax


def curves(
    ax: Axes | None,
    title: str,
    note: str,
    across: str,
    places: Sequence[float | str],
    lines: Mapping[str, Sequence[Estimate]],
    scale: Scale,
    reference: float | None = None,
) -> Axes:
    """Lines within bands, along numbers. Along names, which have no order, dots with bars."""
    ax = canvas(ax, title, note)
    named = any(isinstance(place, str) for place in places)
    xs = np.arange(len(places)) if named else np.array(places)
    order, drawn = np.argsort(xs), {}
    for index, (name, line) in enumerate(lines.items()):
        values, lows, highs = np.array(line)[order].T
        colour, marker = COLOURS[index % len(COLOURS)], MARKERS[index % len(MARKERS)]
        if named or len(xs) == 1:
            dodged = xs + named * 0.5 * ((index + 0.5) / len(lines) - 0.5)
            ax.vlines(dodged, lows, highs, color=colour, linewidth=2)
            [drawn[name]] = ax.plot(dodged, values, marker, color=colour, markersize=5)
        else:
            ax.fill_between(xs[order], lows, highs, color=colour, alpha=0.2, linewidth=0)
            size = 4 if len(xs) <= _MOST_MARKERS else 0
            dashes = DASHES[index % len(DASHES)]
            [drawn[name]] = ax.plot(xs[order], values, marker + dashes, c=colour, markersize=size)
    if reference is not None:
        ax.axhline(reference, color=MUTED, linewidth=1, linestyle="--")
    if named:
        _name_columns(ax, Side(across, [str(place) for place in places]))
    else:
        _place_ticks(ax.xaxis, _MOST_TICKS, whole=not (xs % 1).any())
        ax.set_xlabel(plain(across, _LETTERS_ACROSS))
    graduate(ax.yaxis, scale)
    if any(drawn):
        _legend(ax, drawn)
    return ax


def heat_map(
    ax: Axes | None,
    title: str,
    note: str,
    rows: Side,
    columns: Side,
    cells: Sequence[Sequence[Estimate]],
    scale: Scale,
    middle: float | None = None,
) -> Axes:
    """Cells in two colours if they lie on both sides of `middle`, or else from dark to light."""
    from matplotlib.colors import CenteredNorm, LinearSegmentedColormap, Normalize

    ax = canvas(ax, title, note, rows.names)
    values = np.array(cells)[..., 0]
    known = values[np.isfinite(values)]
    colours: Any = style.ONE_WAY
    norm = Normalize()
    if middle is not None and known.min(initial=middle) < middle < known.max(initial=middle):
        colours = LinearSegmentedColormap.from_list("two ways", style.TWO_WAYS)
        norm = CenteredNorm(middle)
    image = ax.imshow(values, colours, norm, aspect="auto", interpolation="none")
    bar = ax.figure.colorbar(image, ax=ax, pad=0.03, aspect=25)
    bar.ax.spines[:].set_visible(False)
    graduate(bar.ax.yaxis, scale)
    if len(columns.names) <= _MOST_CELLS_ACROSS and len(rows.names) <= _MOST_NAMES_DOWN:
        _label_cells(ax, cells, image.to_rgba(values), scale)
    _name_rows(ax, rows)
    _name_columns(ax, columns)
    ax.spines[:].set_visible(False)
    return ax


def _label_cells(
    ax: Axes, cells: Sequence[Sequence[Estimate]], colours: ArrayLike, scale: Scale
) -> None:
    roomy = len(cells[0]) <= _MOST_ROOMY_CELLS
    for row, (line, shades) in enumerate(zip(cells, np.asarray(colours), strict=True)):
        for column, (cell, shade) in enumerate(zip(line, shades, strict=True)):
            if not math.isnan(cell.value):
                text = f"{100 * cell.value:.{int(roomy)}f}"
                text = text if scale.percent else amount(cell.value, cell)
                size = 8.5 if roomy else 7.5
                ax.text(column, row, text, ha="center", va="center", size=size, c=_ink_on(shade))


def shares(ax: Axes | None, title: str, note: str, rows: Side, parts: Side, of: ArrayLike) -> Axes:
    """A bar for each row, split into ordered parts that make up the whole."""
    from matplotlib import colormaps

    ax = canvas(ax, title, note, [*rows.names, ""])
    widths = np.asarray(of).T
    shades = colormaps[style.ONE_WAY](np.linspace(0, 1, len(widths)))
    drawn = {}
    starts = widths.cumsum(axis=0) - widths
    for name, width, start, shade in zip(parts.names, widths, starts, shades, strict=True):
        bars = ax.barh(range(len(width)), width, 0.75, start, color=shade, edgecolor="white")
        drawn[name] = bars[0]
        for row in np.flatnonzero(width >= _NARROWEST_LABELLED).tolist():
            middle, text = start[row] + width[row] / 2, f"{100 * width[row]:.0f}"
            ax.text(middle, row, text, ha="center", va="center", size=8, color=_ink_on(shade))
    _name_rows(ax, rows)
    ax.set_xlim(0, 1)
    graduate(ax.xaxis, Scale(parts.label, percent=True), most=5)
    _legend(ax, drawn)
    return ax


def distributions(
    ax: Axes | None,
    title: str,
    note: str,
    across: str,
    histograms: Mapping[str, Histogram],
    low: int = 0,
    width: int = 1,
) -> Axes:
    """An outline for each histogram, but for the furthest tails. Value i is `low + i * width`."""
    ax = canvas(ax, title, note)
    filled = {name: each for name, each in histograms.items() if each.counts.any()}
    first = int(min((each.quantile(0.001) for each in filled.values()), default=0))
    last = int(max((each.quantile(0.995) for each in filled.values()), default=0))
    step = bin_width(last - first + 1, _MOST_BINS)
    first -= first % step
    edges = first + step * np.arange((last - first) // step + 2)
    shown = low + width * edges - 0.5 * (width == 1)
    drawn = {}
    for index, (name, each) in enumerate(filled.items()):
        heights = np.histogram(each.values, edges - 0.5, weights=each.counts)[0] / each.counts.sum()
        colour, dashes = COLOURS[index % len(COLOURS)], DASHES[index % len(DASHES)]
        ax.stairs(heights, shown, fill=True, color=colour, alpha=0.3 / len(filled))
        drawn[name] = ax.stairs(heights, shown, color=colour, linewidth=1.5, linestyle=dashes)
    _place_ticks(ax.xaxis, 8, whole=True)
    ax.xaxis.set_major_formatter("{x:,.0f}")
    ax.set_xlabel(across if step * width == 1 else f"{across}, in steps of {step * width:,}")
    graduate(ax.yaxis, Scale("Share", percent=True))
    if any(drawn):
        _legend(ax, drawn)
    return ax


def _place_ticks(axis: "Axis", most: int, *, whole: bool = False) -> None:
    from matplotlib.ticker import MaxNLocator

    fewest = 1 if whole else 3
    axis.set_major_locator(
        MaxNLocator(most, steps=[1, 2, 5, 10], integer=whole, min_n_ticks=fewest)
    )


def graduate(axis: "Axis", scale: Scale, most: int = 6) -> None:
    is_rate_change = scale.percent and scale.change
    axis.set_label_text(plain(change_heading(scale.label, is_rate_change), _LETTERS_ACROSS))
    _place_ticks(axis, most)
    if scale.percent:
        unit = "" if is_rate_change else "%"
        axis.set_major_formatter(lambda at, _: f"{round(100 * at, 9):zg}{unit}")
    else:
        axis.set_major_formatter(lambda at, _: f"{round(at, 9):z,.10g}")


def _name_rows(ax: Axes, rows: Side) -> None:
    step = math.ceil(len(rows.names) / _MOST_NAMES_DOWN)
    ax.set_yticks(range(0, len(rows.names), step), map(plain, rows.names[::step]), size=9)
    ax.set_ylim(len(rows.names) - 0.5, -0.5)
    ax.set_ylabel(plain(rows.label))
    ax.tick_params(axis="y", length=0)
    ax.grid(False, axis="y")


def _name_columns(ax: Axes, columns: Side) -> None:
    step = math.ceil(len(columns.names) / (2 * _MOST_TICKS))
    names = columns.names[::step]
    ax.set_xticks(range(0, len(columns.names), step), map(plain, names), size=9)
    if len(names) * (1 + max(map(len, names))) > _LETTERS_ACROSS:
        ax.tick_params(axis="x", labelrotation=90)
    ax.set_xlim(-0.5, len(columns.names) - 0.5)
    ax.set_xlabel(plain(columns.label, _LETTERS_ACROSS))
    ax.tick_params(axis="x", length=0)
    ax.grid(False, axis="x")


def _legend(ax: Axes, drawn: Mapping[str, "Artist"]) -> None:
    """Beside the axes, where it can hide nothing."""
    names = [plain(name) for name in drawn]
    ax.legend(
        drawn.values(), names, loc="upper left", bbox_to_anchor=(1, 1), frameon=False, fontsize=9
    )


def _ink_on(shade: ArrayLike) -> str:
    red, green, blue, _ = np.asarray(shade)
    return INK if 0.3 * red + 0.6 * green + 0.1 * blue > 0.48 else "white"


def plot_intervals(
    frame: "DataFrame",
    value: str,
    by: str | Sequence[str],
    ax: Axes | None = None,
    *,
    title: str = "",
    label: str | None = None,
    percent: bool | None = None,
    reference: float | None = None,
) -> Axes:
    """Draw each row's `value`, from `value_low` to `value_high`, under its name in `by`.

    `label` names the scale, and `reference` marks a point on it. By default it is in percent
    if the name of the column, or each name in a `metric` column, ends in `_rate`.
    """
    keys = [by] if isinstance(by, str) else list(by)
    columns = [value, f"{value}_low", f"{value}_high"]
    for name in (*columns, *keys):
        if name not in frame.columns:
            hint = suggestion(name, map(str, frame.columns))
            raise InputError(f"the table has no column {quoted(name)}; {hint}")
    if frame.empty:
        raise InputError("the table has no rows to draw")
    names = [", ".join(map(str, row)) for row in frame[keys].itertuples(index=False)]
    rows = list(zip(names, map(Estimate._make, frame[columns].to_numpy(float)), strict=True))
    is_rate = all(str(name).endswith("_rate") for name in frame.get("metric", [value]))
    scale = Scale(
        value.replace("_", " ").capitalize() if label is None else label,
        is_rate if percent is None else percent,
        change=value == "difference",
    )
    counts = set(frame.get("games", ()))
    note = f"{counts.pop():,} games each" if len(counts) == 1 else ""
    in_words = all(isinstance(name, str) for key in keys for name in frame[key])
    side = "" if in_words else ", ".join(keys)  # A bare "3" does not say what it counts.
    return intervals(ax, title, note, rows, scale, reference, side)

"""The one look of every picture. Its colours stay apart for colour-blind readers."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from simulator.analysis.display.blocks import Axes, broken
from simulator.core.notation.errors import InputError, quoted

# Okabe and Ito's palette, with its faint yellow darkened.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#222222", "#A89B00")
MARKERS = "osD^vPX"
DASHES = ("-", "--", "-.")
INK, MUTED, FAINT = "#222222", "#666666", "#E3E3E3"
TWO_WAYS = (COLOURS[1], "#F7F7F7", COLOURS[0])
ONE_WAY = "cividis"

WIDTH = 6.4
"""Of one picture, in inches."""

_NAME_WIDTH = 26
_TITLE_WIDTH = 44
LEGEND_WIDTH = 72
_MOST_NAME_LINES = 5
_PLAIN_HEIGHT, _TALLEST = 3.8, 14.0
_FRAME_HEIGHT, _ROW_GAP, _LINE_HEIGHT = 1.5, 0.14, 0.15


def plot_style() -> dict[str, Any]:
    """Upcard's look, for pictures of your own: `plt.style.use(simulator.plot_style())`."""
    return {
        "axes.axisbelow": True,
        "axes.edgecolor": MUTED,
        "axes.grid": True,
        "axes.labelcolor": INK,
        "axes.prop_cycle": f"cycler(color={list(COLOURS)})",
        "axes.spines.right": False,
        "axes.spines.top": False,
        "axes.titlelocation": "left",
        "axes.titlesize": 11,
        "axes.titleweight": "bold",
        "figure.constrained_layout.h_pad": 0.08,
        "figure.constrained_layout.w_pad": 0.08,
        "figure.constrained_layout.use": True,
        "figure.figsize": (WIDTH, _PLAIN_HEIGHT),
        "font.size": 10,
        "grid.color": FAINT,
        "image.cmap": ONE_WAY,
        "legend.frameon": False,
        "text.color": INK,
        "xtick.color": MUTED,
        "xtick.labelcolor": INK,
        "ytick.color": MUTED,
        "ytick.labelcolor": INK,
    }


def plain(text: str, width: int = _NAME_WIDTH) -> str:
    """Users' text, broken into lines and never read as a formula."""
    printable = "".join(each if each.isprintable() else " " for each in text)
    lines = broken(printable, width)
    if len(lines) > _MOST_NAME_LINES:  # Names that are alike tend to differ at the end.
        lines[_MOST_NAME_LINES - 2 : -1] = ["…"]
    return "\n".join(lines).replace("$", r"\$")


def height_for(rows: Sequence[str], legend: Sequence[str] = ()) -> float:
    """In inches, for a picture with these names down its side, or beneath it."""
    if not rows:
        lines = [1 + plain(name, LEGEND_WIDTH).count("\n") for name in legend]
        return _PLAIN_HEIGHT + sum(lines) * (_LINE_HEIGHT + _ROW_GAP / 4)
    lines = [1, *(1 + plain(name).count("\n") for name in rows), 1]
    pitch = _ROW_GAP + _LINE_HEIGHT * max(map(sum, pairwise(lines))) / 2
    return min(_FRAME_HEIGHT + len(rows) * pitch, _TALLEST)


def _new_axes(height: float) -> Axes:
    from matplotlib import pyplot, rc_context

    # The first figure starts a notebook's backend, whose settings `rc_context` would undo.
    figure = pyplot.figure(figsize=(WIDTH, height))
    with rc_context(plot_style()):  # type: ignore[arg-type]
        figure.set_layout_engine("constrained")
        return figure.add_subplot()


def canvas(
    ax: Axes | None, title: str, note: str, rows: Sequence[str] = (), legend: Sequence[str] = ()
) -> Axes:
    """The given axes, or new ones, in the house style and under a title."""
    from matplotlib import axes

    if ax is None:
        ax = _new_axes(height_for(rows, legend))
    if not isinstance(ax, axes.Axes):
        raise InputError(f"a picture is drawn on an Axes, not {quoted(ax)}; name other arguments")
    ax.spines[["top", "right"]].set_visible(False)
    ax.spines[["bottom", "left"]].set_color(MUTED)
    ax.tick_params(color=MUTED, labelcolor=INK)
    ax.set_axisbelow(True)
    ax.grid(color=FAINT)
    ax.set_title(
        plain(title, _TITLE_WIDTH), loc="left", size=11, weight="bold", pad=20 if note else 8
    )
    ax.annotate(note, (0, 1), (0, 6), "axes fraction", "offset points", color=MUTED, size=9)
    return ax

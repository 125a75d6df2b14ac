"""Draws pictures into files, without pyplot and whatever the user's own settings."""

import io
import warnings
from collections.abc import Sequence

from matplotlib import style as styles
from matplotlib.figure import Figure

from simulator.analysis.display.blocks import Picture
from simulator.analysis.display.style import WIDTH, height_for, plot_style

_DOTS_AN_INCH = 150
_MOST_IN_ONE_COLUMN = 2
_UNDATED = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}


def sheet(pictures: Sequence[Picture], file_format: str, *, live_text: bool = False) -> bytes:
    """The same pictures give the same bytes. `live_text` leaves an SVG's letters to the viewer."""
    svg = {"svg.hashsalt": "upcard", "svg.fonttype": "none" if live_text else "path"}
    content = io.BytesIO()
    with styles.context(["default", plot_style(), svg]), warnings.catch_warnings():
        if live_text:
            warnings.filterwarnings("ignore", "Glyph .* missing from")
        _laid_out(pictures).savefig(
            content, format=file_format, dpi=_DOTS_AN_INCH, metadata=_UNDATED.get(file_format)
        )
    return content.getvalue()


def _laid_out(pictures: Sequence[Picture]) -> Figure:
    across = 1 if len(pictures) <= _MOST_IN_ONE_COLUMN else 2
    rows = [pictures[start : start + across] for start in range(0, len(pictures), across)]
    heights = [max(height_for(picture.rows, picture.legend) for picture in row) for row in rows]
    figure = Figure((WIDTH * across, sum(heights)))
    panels = figure.subfigures(len(rows), across, squeeze=False, height_ratios=heights)
    for picture, panel in zip(pictures, panels.flat, strict=False):
        picture.draw(panel.add_subplot())
    return figure

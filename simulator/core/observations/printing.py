"""A title and some labelled lines, for a terminal and for Jupyter."""

import re
from collections.abc import Sequence
from html import escape

from simulator.core.contract.words import Line

_MOST_SHOWN = 12
_RED_CARD = re.compile(r"\w+[♦♥]")
_CELL = 'style="text-align:left"'


def some_of(actions: Sequence[object]) -> str:
    more = len(actions) - _MOST_SHOWN
    shown = ", ".join(map(str, actions[:_MOST_SHOWN]))
    return f"{shown}, and {more:,} more" if more > 0 else shown


def as_text(title: str, lines: Sequence[Line], indent: int = 2) -> str:
    width = max((len(label) for label, _ in lines), default=0)
    return "\n".join([title, *(f"{'':{indent}}{label:<{width}}  {text}" for label, text in lines)])


def as_html(title: str, lines: Sequence[Line]) -> str:
    def coloured(text: str) -> str:
        return _RED_CARD.sub(r'<span style="color:#d1342f">\g<0></span>', escape(text))

    rows = "".join(
        f"<tr><th {_CELL}>{escape(label)}</th><td {_CELL}>{coloured(text)}</td></tr>"
        for label, text in lines
    )
    return f"<p><b>{escape(title)}</b></p><table>{rows}</table>"

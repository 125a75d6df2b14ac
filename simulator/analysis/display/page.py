"""Shows blocks as HTML: a whole page that needs no other file, or a piece of a notebook."""

import base64
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.metadata import version

from jinja2 import Environment, PackageLoader, StrictUndefined

from simulator.analysis.display.blocks import Block, Board, Code, Picture, Table, Verdict
from simulator.analysis.display.figures import is_sparkline
from simulator.analysis.display.table_files import inlined_table


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.tests["table"] = lambda block: isinstance(block, Table)
    templates.tests["verdict"] = lambda block: isinstance(block, Verdict)
    templates.tests["picture"] = lambda block: isinstance(block, Picture)
    templates.tests["board"] = lambda block: isinstance(block, Board)
    templates.globals["inlined_table"] = inlined_table
    templates.filters["framed"] = lambda board: render("board.html", board=board)
    templates.filters["as_image"] = as_image
    templates.tests["code"] = lambda block: isinstance(block, Code)
    templates.tests["sparkline"] = is_sparkline
    return templates


def fragment(blocks: Sequence[Block]) -> str:
    return _templates().get_template("fragment.html").render(blocks=blocks)


def page(
    title: str,
    blocks: Sequence[Block],
    pictures: Sequence[Picture],
    rules: Mapping[str, Sequence[Block]],
    command: str,
) -> str:
    more = () if any(isinstance(each, Picture) for each in blocks) else pictures
    return render(
        "page.html", title=title, blocks=blocks, pictures=more, rules=rules, command=command
    )


def as_image(picture: Picture) -> str:
    from simulator.analysis.display.picture_files import sheet

    content = base64.b64encode(sheet([picture], "svg", live_text=True)).decode()
    return f"data:image/svg+xml;base64,{content}"


def render(template: str, **values: object) -> str:
    return _templates().get_template(template).render(**values, version=version("upcard"))

"""The files that are made from the code: golden transcripts, signatures and the docs' tables.

`scripts/rewrite` writes them, and a test fails when they are out of date.
"""

import importlib
import inspect
import re
from functools import partial
from pathlib import Path

import simulator
from simulator.analysis.shared.listings import keys_table, presets_table
from simulator.cli.main import COMMANDS
from simulator.core.contract.decision import fields_of, takes_action
from simulator.core.contract.phrases import RANK, Trait
from simulator.core.rules.rule_sets import resolve_rules
from simulator.policies.source_checks import public_fields
from tests.games.adapters import adapter
from tests.games.cases import GAMES, usual_size
from tests.games.signatures import behaviour_signature

ROOT = Path(__file__).parents[2]
GOLDEN = ROOT / "tests/games/golden"
POLICY_REFERENCE = ROOT / "docs/policy-reference.md"
COMMANDS_PAGE = ROOT / "docs/commands.md"
PAGES_OF_COMMANDS = {
    "commands": "simulate",
    "questions": "compare tournament sweep tune",
    "variants": "variants design",
    "explain": "guide explain",
    "players": "learn strategies",
    "advice": "advise",
    "play": "play serve",
    "review": "review",
    "replays": "replay",
    "stored-runs": "report",
    "house-rules": "rules",
}
_FIELD = re.compile(r"^    (\w+): (\w+).*?(?:  # (.*))?$", re.MULTILINE)


def generated():
    """Each file, with the function that gives its text."""
    files = {GOLDEN / "signatures.txt": _signatures, POLICY_REFERENCE: _policy_reference}
    files[COMMANDS_PAGE] = _commands
    for game in GAMES:
        files[ROOT / f"docs/{game.name}.md"] = partial(_rules_page, game)
        for preset in game.schema.presets:
            files[GOLDEN / f"{game.name}-{preset}.txt"] = partial(_transcript, game, preset)
    return files


def _signatures():
    return "".join(
        f"{game.name} {preset} {behaviour_signature(game, preset)}\n"
        for game in GAMES
        for preset in game.schema.presets
    )


def _transcript(game, preset):
    rules = resolve_rules(game.schema, preset, adapter(game).SHORT.items())
    options = {"rules": rules, "players": usual_size(game, rules), "seed": 1}
    replays = (
        simulator.replay(game.name, adapter(game).FIXED_SEATS, number=number, **options)
        for number in range(100)
    )
    return next(f"{each.text()}\n" for each in replays if each.to_dict()["result"]["finished"])


def _rules_page(game):
    keys, presets = keys_table(game), presets_table(game)
    key_rows = [[f"`{key}`", f"`{value}`", *rest] for key, value, *rest in keys.rows]
    preset_rows = [
        [f"`{name}`", summary, re.sub(r"[^ ,][^,]*", r"`\g<0>`", changes)]
        for name, summary, changes in presets.rows
    ]
    tables = {"keys": [keys.header, *key_rows], "presets": [presets.header, *preset_rows]}
    return _with_tables(ROOT / f"docs/{game.name}.md", tables)


def _policy_reference():
    tables = {}
    for game in GAMES:
        tables[f"{game.name} view"] = [["field", "type", "holds"], *_view_rows(game)]
        tables[f"{game.name} helpers"] = [["helper", "gives"], *_helper_rows(game)]
    tables["features"] = [["from", "features"], *(row for g in GAMES for row in _feature_rows(g))]
    return _with_tables(POLICY_REFERENCE, tables)


def _commands():
    pages = {name: page for page, names in PAGES_OF_COMMANDS.items() for name in names.split()}
    assert pages.keys() == COMMANDS.keys(), "Each command needs a page."
    rows = [
        [f"[`{name}`]({page}.md)", re.match(r"[^?.]*.", COMMANDS[name].help.strip())[0]]
        for name, page in pages.items()
    ]
    return _with_tables(COMMANDS_PAGE, {"commands": [["command", "answers"], *rows]})


def _feature_rows(game):
    """Each feature with the words in which `explain` speaks of it, if it does."""
    rows = {}
    for name, decision in game.decisions.items():
        terms = game.facets.phrases.decisions[name].terms
        for helper in decision.position_features.helpers + decision.action_features.helpers:
            call = f"{helper.__name__}(view{', action' * takes_action(helper)})"
            told = (f"`{field}`{_gloss(field, terms.get(field))}" for field in fields_of(helper))
            rows.setdefault(f"{game.title}: `{call}`", ", ".join(told))
    return rows.items()


def _gloss(field, term):
    if term is None or field.endswith(("_size", "cards_left")):
        return ""
    unit = "" if isinstance(term, Trait) or term.unit in ("", RANK) else f" {term.unit}s"
    words = term.yes if isinstance(term, Trait) else term.words.format("N" + unit)
    return f" ({words}{f': {term.meaning}' * bool(term.meaning)})"


def _view_rows(game):
    source = "".join(map(inspect.getsource, game.view.__mro__[:-1]))
    fields = {name: (kind, comment) for name, kind, comment in _FIELD.findall(source)}
    return [[f"`{name}`", *fields[name]] for name in public_fields(game.view)]


def _helper_rows(game):
    module = importlib.import_module(f"simulator.{game.name}")
    helpers = [(name, getattr(module, name)) for name in module.__all__]
    return [
        [f"`{name}({', '.join(inspect.signature(helper).parameters)})`", inspect.getdoc(helper)]
        for name, helper in helpers
        if inspect.isfunction(helper)
    ]


def _with_tables(page, tables):
    """The page, with each table put between its `<!-- name -->` and `<!-- /name -->`."""
    text = page.read_text(encoding="utf-8")
    for name, (header, *rows) in tables.items():
        before, rest = text.split(f"<!-- {name} -->\n")
        _, after = rest.split(f"<!-- /{name} -->")
        lines = [_row(map(str.lower, header)), "|---" * len(header) + "|\n", *map(_row, rows)]
        text = f"{before}<!-- {name} -->\n{''.join(lines)}<!-- /{name} -->{after}"
    return text


def _row(cells):
    return "".join(f"| {' '.join(cell.split()).replace('|', '&#124;')} " for cell in cells) + "|\n"


def rewrite():
    files = generated()
    for path in set(GOLDEN.glob("*.txt")) - set(files):
        path.unlink()
    for path, make in files.items():
        text = make()
        if not path.exists() or path.read_text(encoding="utf-8") != text:
            path.write_text(text, encoding="utf-8")
            print(f"Rewrote {path.relative_to(ROOT)}")


if __name__ == "__main__":
    rewrite()

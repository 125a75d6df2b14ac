"""What there is to choose from: rules, strategies and policies, for people to read."""

from simulator.analysis.display.blocks import Block, Table
from simulator.core.contract.game import Game
from simulator.core.notation.value_types import as_text
from simulator.core.rules.schema import STANDARD, RuleSet
from simulator.policies.catalog import catalog
from simulator.policies.counter import known_counters
from simulator.policies.policy import Policy
from simulator.policies.strategy_specs import parse_strategy


def _text_table(title: str, header: list[str], rows: list[list[str]]) -> Table:
    return Table(title, header, rows, labels=len(header))


def presets_table(game: Game) -> Table:
    schema = game.schema
    rows = []
    for name, preset in schema.presets.items():
        changes = schema.preset(name).changes_from(schema.preset())
        differences = ", ".join(f"{key}={as_text(value)}" for key, value in changes.items())
        rows.append([name, preset.summary, differences])
    return _text_table("Presets", ["Preset", "What it is", f"Differs from {STANDARD}"], rows)


def keys_table(game: Game) -> Table:
    standard = game.schema.preset()
    rows = [
        [key.name, as_text(standard[key.name]), str(key.kind), key.meaning]
        for key in game.schema.keys
    ]
    return _text_table("Keys", ["Key", "Standard", "Values", "Meaning"], rows)


def rule_choices(game: Game) -> list[Block]:
    return [
        presets_table(game),
        keys_table(game),
        f"To read one in plain words: upcard rules {game.name} {STANDARD}\n"
        f"To start a file of your own: upcard rules {game.name} --format toml > ours.toml",
    ]


def explained_rules(game: Game, rules: RuleSet) -> list[Block]:
    sizes = game.table_sizes(rules)
    seats = f"{sizes[0]} to {sizes[-1]}" if len(sizes) > 1 else sizes[0]
    standard = game.schema.preset()
    rows = [
        [key, as_text(value), as_text(standard[key]), game.schema.key(key).meaning]
        for key, value in rules.changes_from(standard).items()
    ]
    differences = _text_table(
        f"Differences from {STANDARD}", ["Key", "Here", "Standard", "Meaning"], rows
    )
    return [
        f"{game.title}, {rules.label} rules, for {seats} players",
        *game.schema.told(rules),
        differences if rows else f"These are the {STANDARD} rules.",
    ]


def strategy_choices(game: Game) -> list[Block]:
    found = catalog(game.name)
    rows = []
    for name, recipe in found.recipes.items():
        choices = parse_strategy(game, name).choices
        policies = " ".join(f"{decision}={each.policy.name}" for decision, each in choices.items())
        rows.append([name, f"{_unwrapped(recipe.doc)}\n  {policies}"])
    blocks: list[Block] = [_text_table("Strategies", ["Name", "What it does"], rows)]
    for decision, asked in game.decisions.items():
        rows = [[name, _described(policy)] for name, policy in found.policies[decision].items()]
        blocks.append(_text_table(f"{decision}: {asked.meaning}", ["Policy", "What it does"], rows))
    counters = known_counters(game).values()
    rows = [[each.name, each.decision, _unwrapped(each.doc)] for each in counters]
    blocks.append(_text_table("Counters, for --count and --by", ["Name", "At", "What"], rows))
    own = [each for features in found.features.values() for each in features.values()]
    if rows := [[each.name, each.decision, _unwrapped(each.doc)] for each in own]:
        blocks.append(_text_table("Your features", ["Name", "Of", "What"], rows))
    blocks.append(
        f"Mix them as in --seat {game.default_lineup[0]}. Any seat also takes recall=0 to 1: its "
        "chance of remembering each card that goes into another hand. master takes level=1 to 10."
    )
    return blocks


def _described(policy: Policy) -> str:
    lines = [_unwrapped(policy.doc)]
    for name, param in policy.params.items():
        setting = f"{policy.decision}.{name}={param.default:g} ({param.low:g} to {param.high:g})"
        lines.append(f"  {setting}{': ' if param.doc else ''}{param.doc}")
    for name, spec in policy.strategy_params.items():
        lines.append(f"  {policy.decision}.{name}={spec} (a strategy)")
    for name in policy.file_params:
        lines.append(f"  {policy.decision}.{name}=DIR (or {name}=DIR, for every decision)")
    return "\n".join(lines)


def _unwrapped(doc: str) -> str:
    """A docstring with a line for each paragraph or list item, for the terminal to wrap anew."""
    paragraphs = doc.replace("\n- ", "\n\n- ").split("\n\n")
    return "\n".join(" ".join(paragraph.split()) for paragraph in paragraphs if paragraph.strip())

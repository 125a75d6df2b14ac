"""Findings for people: a sentence for each rule set, then the tables and the small print."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from simulator.analysis.display.blocks import NO_GAMES, Block, Table, listed
from simulator.analysis.display.figures import change_heading, figure
from simulator.analysis.display.trade_off import Scatter
from simulator.analysis.shared.metrics import COMEBACK, WIN_RATE
from simulator.analysis.shared.result import as_options
from simulator.analysis.variants.findings import Findings, twin_of
from simulator.analysis.variants.levels import GAMES_TO_LEAD, SKILL, games_to_lead, share_ahead
from simulator.analysis.variants.measures import MINUTES, SEAT_ADVANTAGE, STALEMATES, Measure
from simulator.core.contract.game import Pace
from simulator.core.notation.value_types import as_text

LEVELS = ("random", "sensible", "strong")
_MOST_SIDE_BY_SIDE = 4
_MOST_CLAUSES = 3
_NOTABLE = 0.04  # of a figure, for a change to make the headline
_NOTABLE_RATE = 0.01


def named(found: Findings, index: int) -> str:
    """The rule set's name, with its changes unless they are in the name."""
    name = found.names[index]
    changes = found.variants[index].rules.changes_from(found.variants[0].rules)
    keys = ", ".join(f"{key}={as_text(value)}" for key, value in changes.items())
    is_spelt = keys and name.endswith(keys.replace(" ", ""))
    return name if is_spelt else f"{name} ({keys or 'the same rules'})"


def headline(found: Findings, index: int, first: Sequence[str] = ()) -> str:
    """One sentence on the few changes that players would notice most, and `first` on these."""
    if not found.games:
        return NO_GAMES
    moved, _, cut, unknown = found.changes(index)
    wins = [name for name in found.measures if name.startswith(f"{WIN_RATE.name}[")]
    foremost = [*first, STALEMATES, MINUTES, *wins[:1], SKILL, COMEBACK, SEAT_ADVANTAGE]
    told = [each for each in moved if each.name in first or _is_notable(found, each, index)]
    told = [each for each in told if each.name in foremost] or told
    told.sort(key=lambda each: foremost.index(each.name) if each.name in foremost else 0)
    by_news = {each.news: each for each in reversed(told)}  # Moves and minutes say the same.
    clauses = [clause(found, each, index) for each in told if by_news[each.news] is each]
    if clauses:
        text = listed(clauses[: max(_MOST_CLAUSES, len(first))])
        return f"{text[0].upper()}{text[1:]}."
    if cut or unknown:
        return "Too few games finish to tell what changes."
    return "Nothing changes enough to notice." if moved else "These games show no difference."


def on_skill(found: Findings, index: int) -> str:
    """To follow a headline whose silence on skill would be taken for "only length"."""
    moved, unmoved, *_ = found.changes(index) if found.games else ([], [])
    if not moved or SKILL not in [each.name for each in unmoved]:
        return ""
    change = figure(found.of[SKILL][index].difference, change=True)
    return f" Any change in skill is within luck ({change}{found.measures[SKILL].unit})."


def _is_notable(found: Findings, measure: Measure, index: int) -> bool:
    before, change = found.of[measure.name][0].value.value, found.of[measure.name][index].difference
    least = max(_NOTABLE * abs(before), _NOTABLE_RATE * measure.scale.percent)
    return abs(change.value) >= least


def clause(found: Findings, measure: Measure, index: int) -> str:
    before, after = found.of[measure.name][0], found.of[measure.name][index]
    if measure.name != SKILL:
        return measure.in_brief(before, after)
    news = measure.news[after.difference.sign < 0].lower()
    return f"{news} (a better player {skill_in_words(before.value.value, after.value.value)})"


def skill_in_words(before: float, after: float) -> str:
    """Nobody plays part of a game, so a wide gap is told by single games."""
    if games_to_lead(max(before, after)) < 1:
        old, new = (f"{100 * share_ahead(each):.1f}" for each in (before, after))
        return f"comes out ahead in {new} games of 100, against {old}"
    old, new = (_games(games_to_lead(each)) for each in (before, after))
    return f"takes {new} games to pull ahead, against {old}"


def _games(count: float) -> str:
    return "endless" if count == math.inf else f"{count:,.{int(count < 10)}f}"


def in_full(found: Findings, index: int) -> str:
    news = " ".join(_news(found, index)) if found.games else NO_GAMES
    return f"{named(found, index)}, against {found.names[0]}:\n{news}"


def _news(found: Findings, index: int) -> Iterator[str]:
    moved, *others = found.changes(index)
    unmoved, cut, unknown = (
        listed([each.noun for each in group if each.name != MINUTES], "or") for group in others
    )
    if found.unused[index]:
        who = "These" if found.company.seats else "Sensible"
        yield f"{who} players never use the change: their games are the very same."
    for measure in (each for each in moved if each.name != MINUTES):
        yield measure.told(found.of[measure.name][0], found.of[measure.name][index])
    if not (moved or cut or unknown):
        yield "These games show no difference."
    elif unmoved:
        yield f"There is no clear change in {unmoved}."
    yield from caveats(found, index)


def caveats(found: Findings, index: int) -> Iterator[str]:
    """What cannot be compared with the first rule set, and why."""
    cut, unknown = (
        listed([each.noun for each in group if each.name != MINUTES], "or")
        for group in found.changes(index)[2:]
    )
    if found.sides_differ(index):
        own, firsts = (found.outcomes[each].match.sides for each in (index, 0))
        sides = f"{own} sides, against {firsts}"
        yield f"Extra wins, comebacks and seat advantage do not compare: {sides}."
    elif reason := found.on_comebacks(index):
        yield reason
    if cut:
        yield f"Too many games reach {found.game.limit} to judge {cut}; raise it with --set."
    if unknown:
        yield f"There are too few finished games to judge {unknown}."


def shown(found: Findings, always: Sequence[str] = ()) -> dict[str, Measure]:
    """Length, skill and your own seats, and whatever else is news."""
    changes = [found.changes(index) for index in range(1, len(found.names))]
    news = {each.name for own in changes for each in (*own.moved, *own.cut)}
    news |= {*always, found.game.length, MINUTES, SKILL, GAMES_TO_LEAD}
    return {name: each for name, each in found.measures.items() if name in news or name[-1] == "]"}


def tables(
    found: Findings, names: Mapping[int, str], always: Sequence[str] = ()
) -> Iterator[Block]:
    """`names` head the columns, by rule set. What did not change takes one line."""
    measures = shown(found, always)
    yield from _side_by_side(found, names, measures, "Side by side", "value", list(names))
    title = f"Differences from {names[0]}"
    measures.pop(GAMES_TO_LEAD, None)
    yield from _side_by_side(found, names, measures, title, "difference", list(names)[1:])
    left_out = (each for name, each in found.measures.items() if name not in measures)
    if same := [each.noun for each in left_out if each.is_told and not twin_of(each)]:
        yield f"No clear change: {listed(same)}."


def _side_by_side(
    found: Findings,
    names: Mapping[int, str],
    measures: Mapping[str, Measure],
    title: str,
    field: str,
    indices: list[int],
) -> Iterator[Table]:
    for start in range(0, len(indices), _MOST_SIDE_BY_SIDE):
        columns, rows = indices[start : start + _MOST_SIDE_BY_SIDE], []
        for name, measure in measures.items():
            label, percent, signed = measure.scale
            change = signed or field == "difference"
            estimates = (getattr(found.of[name][index], field) for index in columns)
            cells = (figure(each, percent=percent, change=change) for each in estimates)
            rows.append([change_heading(label, percent and change, measure.out_of), *cells])
        header = ["Measure", *(names[index] for index in columns)]
        yield Table(title + (", continued" if start else ""), header, rows)


def games_played(found: Findings) -> Table:
    rows = [
        [each.who, f"{each.games * len(found.names):,}", f"{sum(each.unfinished):,}"]
        for each in found.seatings
    ]
    return Table("Games played, under all the rule sets", ["Table", "Games", "Unfinished"], rows)


def labels_of(found: Findings, level: str) -> list[str]:
    """One label if it is the same under every rule set."""
    labels = [getattr(variant, level).label for variant in found.variants]
    return labels if len(set(labels)) > 1 else labels[:1]


def on_pace(found: Findings) -> str:
    turn, deal = found.company.pace
    unit = found.game.game_columns[found.game.length].label.lower().removesuffix("s")
    return f"Minutes are an assumption: {turn:g} seconds a {unit}, and {deal:g} seconds a deal."


def remarks(found: Findings) -> Iterator[str]:
    company, played = found.company, {each.name for each in found.seatings}
    if company.seats:
        seats = listed([each.label for each in company.seats])
        yield f"A measure that names no players is that of your table: {seats}."
    else:
        yield "A measure that names no players is that of a table of sensible ones."
    if company.levels:
        better, worse = (each.label for each in company.levels)
        yield f"Skill is by how much {better} outranks {worse}."
        yield "It tells once the better player is ahead 9 times in 10."
    needs = {"random": {"skill_sensible"}, "strong": {"strong", "skill_strong"}}
    needs["sensible"] = {"skill_sensible", "skill_strong", "" if company.seats else "sensible"}
    for level in (each for each in LEVELS if needs[each] & played):
        yield f"{level.capitalize()} play is by {', then '.join(labels_of(found, level))}."
    if "skilled" in played and company.skilled:
        yield f"Skilled play is by {company.skilled.label}."
    yield "Lengths and counts leave out unfinished games, which reached the rules' limit."
    limit = found.game.limit
    limits = {each.rules[limit] for each in found.variants}
    if len(limits) > 1 and len({each.match.rules[limit] for each in found.outcomes}) == 1:
        yield f"All but stalemates are measured with {limit}={max(limits)}."
    yield "Intervals are 95%, and those of the differences are widened for their number."


def own_options(found: Findings) -> list[str]:
    """The command-line words for the table and the pace."""
    pace = zip(Pace._fields, found.company.pace, found.game.pace, strict=True)
    changed = {f"{name}_seconds": f"{own:g}" for name, own, usual in pace if own != usual}
    seats = [each.label for each in found.company.seats]
    return as_options(seat=seats, players=found.players, **changed)


def company_fields(found: Findings) -> dict[str, Any]:
    company = found.company
    return {
        "players": found.players,
        "lineup": [each.label for each in company.seats],
        "levels": [each.label for each in company.levels],
        "pace": {f"{name}_seconds": each for name, each in company.pace._asdict().items()},
        "games": found.games,
    }


def trade_off(found: Findings, names: Mapping[int, str], across: str, up: str) -> Scatter:
    points = {
        name: (found.of[across][at].value, found.of[up][at].value) for at, name in names.items()
    }
    return Scatter(found.measures[across].scale, found.measures[up].scale, points)

"""The result of `variants`."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from simulator.analysis.display import charts
from simulator.analysis.display.blocks import (
    NO_GAMES,
    Axes,
    Block,
    DataFrame,
    Picture,
    Side,
    Table,
    Verdict,
    distinct,
    listed,
)
from simulator.analysis.display.figures import change_heading, figure
from simulator.analysis.shared.metrics import COMEBACK, WIN_RATE
from simulator.analysis.shared.outcomes import Outcomes, histogram_rows, quantiles, spreads
from simulator.analysis.shared.result import (
    Result,
    Source,
    as_options,
    frame_columns,
    json_fields,
    tidy,
)
from simulator.analysis.statistics.intervals import UNKNOWN, Estimate, wilson
from simulator.analysis.statistics.moments import Means
from simulator.analysis.variants.measures import STALEMATES, Finding, Measure, Tables
from simulator.analysis.variants.skill import Measured
from simulator.core.notation.errors import counted, match_name
from simulator.core.notation.value_types import as_text
from simulator.core.rules.schema import RuleSet
from simulator.policies.policy import Strategy
from simulator.runs.matches.match import Match
from simulator.runs.matches.totals import Histogram

_LEVELS = ("random", "sensible", "strong")
_MOST_SIDE_BY_SIDE = 4


class Variant(NamedTuple):
    """A rule set, and who stands for each level of play under it."""

    rules: RuleSet
    random: Strategy
    sensible: Strategy
    strong: Strategy


class Variants(Result):
    def __init__(
        self,
        variants: Sequence[Variant],
        matches: Sequence[Match],
        tables: Tables,
        measured: Sequence[Measured],
        unused: Sequence[bool],
        skilled: str,
        seed: int,
        partial: bool,
    ) -> None:
        super().__init__(seed, partial)
        self._variants = variants
        self._game, self._players = matches[0].game, matches[0].players
        self._names = distinct(variant.rules.label for variant in variants)
        self._outcomes = list(map(Outcomes, matches, tables.totals))
        self._spreads = tables.lengths
        self._games = tables.moments.deals
        self._unused, self._skilled = unused, skilled
        self._seatings = [each for part in measured for each in part.seatings]
        self._measures = {each.name: each for at in self._seatings for each in at.measures}
        self._measured_at = {each.name: at for at in self._seatings for each in at.measures}
        self._told = {name: each for name, each in self._measures.items() if each.is_told}
        self._findings = self._find(Means.independent([part.means for part in measured]))

    def _find(self, means: Means) -> dict[str, list[Finding]]:
        count = len(self._variants)
        from_first = np.eye(count)[1:] - np.eye(count)[0]
        changes = iter(means.combined(np.kron(np.eye(len(self._measures)), from_first)).together())
        values = iter(zip(means.each(), means.deals, strict=True))
        found: dict[str, list[Finding]] = {name: [] for name in self._measures}
        for measure, index in product(self._measures.values(), range(count)):
            value = self._bounded(measure, *next(values), self._outcomes[index].match.sides)
            change = _possible(measure, next(changes)) if index else Estimate(0.0, 0.0, 0.0)
            is_unlike = index and measure.name.startswith(COMEBACK) and self._on_comebacks(index)
            found[measure.name].append(Finding(value, UNKNOWN if is_unlike else change))
        return found

    def _bounded(self, measure: Measure, found: Estimate, games: float, sides: int) -> Estimate:
        if measure.scale.change:
            return found.within(-1 / sides, 1 - 1 / sides)
        if not measure.scale.percent:
            return found.within(0, np.inf)
        if measure.name.startswith((COMEBACK, STALEMATES)):
            return wilson(round(np.nan_to_num(found.value) * games), int(games))
        return found.within(0, 1)

    def _on_comebacks(self, index: int) -> str:
        """Why they cannot be compared with the first rule set's, if they cannot."""
        rules = (self._variants[each].rules for each in (index, 0))
        own, firsts = map(self._game.comebacks.half_way, rules)
        if not (own and firsts):
            return "Comebacks do not compare, as a game may have no half-way."
        return "" if own == firsts else f"Comebacks do not compare: {own}, against {firsts}."

    def summary(self) -> "DataFrame":
        """One row for each rule set and measure, with its difference from the first rule set."""
        return tidy(
            {"rules": name, "measure": measure}
            | frame_columns(findings[index]._asdict())
            | {
                "games": self._measured_at[measure].games,
                "unfinished": self._measured_at[measure].unfinished[index],
            }
            for index, name in enumerate(self._names)
            for measure, findings in self._findings.items()
        )

    def seats(self) -> "DataFrame":
        """One row for each rule set and seat, at a table of sensible players."""
        return tidy(
            {"rules": name, "seat": seat, **frame_columns(figures), "games": self._games}
            | {"unfinished": found.totals.unfinished}
            for name, found in zip(self._names, self._outcomes, strict=True)
            for seat, figures in enumerate(found.by_seat())
        )

    def lengths(self) -> "DataFrame":
        """One row for each rule set, measure of length and value, with how many finished on it."""
        return tidy(
            {"rules": name, "measure": measure, **row}
            for index, name in enumerate(self._names)
            for measure, histograms in self._spreads.items()
            for row in histogram_rows(histograms[index], "games")
        )

    def to_dict(self) -> dict[str, Any]:
        return {
            **self._header(),
            "players": self._players,
            "games": self._games,
            "games_by_table": {each.name: each.games for each in self._seatings},
            "variants": [self._fields(index) for index in range(len(self._variants))],
        }

    def _fields(self, index: int) -> dict[str, Any]:
        variant, found = self._variants[index], self._outcomes[index]
        return {
            "name": self._names[index],
            "rules": variant.rules.to_dict(),
            **{level: getattr(variant, level).label for level in _LEVELS},
            "measures": {
                name: json_fields(findings[index]._asdict())
                for name, findings in self._findings.items()
            },
            "seats": [{"seat": at, **json_fields(row)} for at, row in enumerate(found.by_seat())],
            "quantiles": {name: quantiles(each[index]) for name, each in self._spreads.items()},
            "unfinished": {each.name: each.unfinished[index] for each in self._seatings},
            "sentence": self._sentence(index) if index else None,
        }

    def plot(self, ax: "Axes | None" = None, *, measure: str | None = None) -> "Axes":
        """One measure under each rule set, with its interval: by default, the length of a game."""
        name = match_name(measure or self._game.length, self._measures, "measure")
        values, scale = [each.value for each in self._findings[name]], self._measures[name].scale
        note = self._note(self._measured_at[name].games)
        rows = list(zip(self._names, values, strict=True))
        return charts.intervals(ax, scale.label, note, rows, scale, values[0].value)

    def plot_lengths(self, ax: "Axes | None" = None) -> "Axes":
        """How long the games were under each rule set."""
        named = dict(zip(self._names, self._lengths(), strict=True))
        note = f"{counted(self._games, 'game')} each"
        return charts.distributions(ax, "The spread of lengths", note, self._length_label(), named)

    def plot_seats(self, ax: "Axes | None" = None) -> "Axes":
        """Each seat's win rate under each rule set, with its interval."""
        seats = [str(seat) for seat in range(self._players)]
        rates = ([row[WIN_RATE.name] for row in found.by_seat()] for found in self._outcomes)
        lines = dict(zip(self._names, rates, strict=True))
        note = self._note(self._games)
        return charts.curves(ax, "Win rate by seat", note, "Seat", seats, lines, WIN_RATE.scale)

    def _lengths(self) -> Sequence[Histogram]:
        return self._spreads[self._game.length]

    def _length_label(self) -> str:
        return self._game.game_columns[self._game.length].label

    def _note(self, games: int) -> str:
        return f"{counted(games, 'game')} each, 95% intervals"

    def _pictures(self) -> Sequence[Picture]:
        each = (
            Picture(measure.scale.label, partial(self.plot, measure=name), self._names)
            for name, measure in self._shown().items()
        )
        return [
            *each,
            Picture("How long the games were", self.plot_lengths),
            Picture("Each seat's win rate", self.plot_seats),
        ]

    def _blocks(self) -> Sequence[Block]:
        effort = f"{counted(self._games, 'game')} for each rule set"
        return [
            f"{self._game.title}, {self._players} players: {self._with_seed(effort)}",
            *self._tables("Side by side", "value", range(len(self._names))),
            *self._tables(
                f"Differences from {self._names[0]}", "difference", range(1, len(self._names))
            ),
            spreads(self._length_label(), Side("Rules", self._names), self._lengths()),
            self._games_played(),
            " ".join(self._remarks()),
            *(Verdict(self._sentence(index)) for index in range(1, len(self._names))),
        ]

    def _tables(self, title: str, field: str, indices: range) -> Iterator[Table]:
        for start in range(0, len(indices), _MOST_SIDE_BY_SIDE):
            shown, rows = indices[start : start + _MOST_SIDE_BY_SIDE], []
            for name, measure in self._shown().items():
                label, percent, signed = measure.scale
                change = signed or field == "difference"
                found = (getattr(self._findings[name][index], field) for index in shown)
                cells = (figure(each, percent=percent, change=change) for each in found)
                rows.append([change_heading(label, percent and change), *cells])
            header = ["Measure", *(self._names[index] for index in shown)]
            yield Table(title + (", continued" if start else ""), header, rows)

    def _shown(self) -> dict[str, Measure]:
        """Of the further tables of equals, only whatever is news."""
        news = {each.name for at in range(1, len(self._names)) for each in self._changes(at)[0]}
        return {name: each for name, each in self._told.items() if name in news or not _twin(each)}

    def _level(self, level: str) -> list[str]:
        """One label if it is the same under every rule set."""
        labels = [getattr(variant, level).label for variant in self._variants]
        return labels if len(set(labels)) > 1 else labels[:1]

    def _games_played(self) -> Table:
        rows = [
            [each.who, f"{each.games * len(self._names):,}", f"{sum(each.unfinished):,}"]
            for each in self._seatings
        ]
        return Table(
            "Games played, under all the rule sets", ["Table", "Games", "Unfinished"], rows
        )

    def _remarks(self) -> Iterator[str]:
        for level in _LEVELS:
            yield f"{level.capitalize()} play is by {', then '.join(self._level(level))}."
        if any(each.name == "skilled" for each in self._seatings):
            yield f"Skilled play is by {self._skilled}."
        yield "A measure that names no players is that of a table of sensible ones."
        yield "Lengths and counts leave out unfinished games, which reached the rules' limit."
        if len(limits := {each.rules[self._game.limit] for each in self._variants}) > 1:
            played = {each.match.rules[self._game.limit] for each in self._outcomes}
            if len(played) == 1:
                yield f"All but stalemates are measured with {self._game.limit}={max(limits)}."
        yield "Intervals are 95%, and those of the differences are widened for their number."

    def _sentence(self, index: int) -> str:
        first, name = self._names[0], self._names[index]
        changes = self._variants[index].rules.changes_from(self._variants[0].rules)
        keys = ", ".join(f"{key}={as_text(value)}" for key, value in changes.items())
        if not keys or not name.endswith(keys.replace(" ", "")):
            name += f" ({keys or 'the same rules'})"
        opening = f"{name}, against {first}"
        if not self._games:
            return f"{opening}:\n{NO_GAMES}"
        return f"{opening}:\n{' '.join(self._news(index))}"

    def _changes(self, index: int) -> tuple[list[Measure], ...]:
        """The measures that moved, that did not, that the limit may have moved, and the unknown."""
        moved, unmoved, cut, unknown = groups = tuple[list[Measure], ...]([] for _ in range(4))
        for name, measure in self._told.items():
            change, twin = self._findings[name][index].difference, _twin(measure)
            leeway = self._measured_at[name].leeways.get(name)
            is_comeback = name.startswith(COMEBACK)
            if (self._sides_differ(index) and (measure.scale.change or is_comeback)) or (
                is_comeback and self._on_comebacks(index)
            ):
                continue
            if twin and change.sign in (0, self._findings[twin][index].difference.sign):
                continue
            if change.sign:
                (cut if leeway and leeway.may_explain(change, index) else moved).append(measure)
            else:
                (unmoved if change.is_known else unknown).append(measure)
        elsewhere = {each.twin for each in moved}
        unmoved[:] = [each for each in unmoved if each.name not in elsewhere]
        return groups

    def _sides_differ(self, index: int) -> bool:
        return self._outcomes[index].match.sides != self._outcomes[0].match.sides

    def _news(self, index: int) -> Iterator[str]:
        moved, *others = self._changes(index)
        unmoved, cut, unknown = (listed([each.noun for each in group], "or") for group in others)
        if self._unused[index]:
            yield "Sensible players never use the change: their games are the very same."
        for measure in moved:
            yield measure.told(self._findings[measure.name][0], self._findings[measure.name][index])
        if not (moved or cut or unknown):
            yield "These games show no difference."
        elif unmoved:
            yield f"There is no clear change in {unmoved}."
        if self._sides_differ(index):
            own, firsts = (self._outcomes[each].match.sides for each in (index, 0))
            sides = f"{own} sides, against {firsts}"
            yield f"Skill, comebacks and seat advantage do not compare: {sides}."
        elif reason := self._on_comebacks(index):
            yield reason
        if cut:
            yield f"Too many games reach {self._game.limit} to judge {cut}; raise it with --set."
        if unknown:
            yield f"There are too few finished games to judge {unknown}."

    def _source(self) -> Source:
        words = as_options(
            **{level: self._level(level) for level in _LEVELS}, players=self._players
        )
        rules = [variant.rules for variant in self._variants]
        return Source("variants", self._game, rules, words, self._games)


def _twin(measure: Measure) -> str:
    """The length among strong players is told in its own right."""
    return "" if measure.name == "length_strong" else measure.twin


def _possible(measure: Measure, change: Estimate) -> Estimate:
    return change.within(-1, 1) if measure.scale.percent else change

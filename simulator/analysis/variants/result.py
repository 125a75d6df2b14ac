"""The result of `variants`."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from simulator.analysis.display import charts
from simulator.analysis.display.blocks import Axes, Block, DataFrame, Picture, Side, Verdict
from simulator.analysis.display.trade_off import draw_trade_off
from simulator.analysis.shared.metrics import WIN_RATE
from simulator.analysis.shared.outcomes import histogram_rows, quantiles, spreads
from simulator.analysis.shared.result import (
    Result,
    Source,
    as_options,
    frame_columns,
    json_fields,
    tidy,
)
from simulator.analysis.variants import telling
from simulator.analysis.variants.findings import Findings
from simulator.analysis.variants.levels import GAMES_TO_LEAD, SKILL
from simulator.analysis.variants.measures import MINUTES
from simulator.core.notation.errors import counted, match_name
from simulator.runs.matches.totals import Histogram


class Variants(Result):
    def __init__(self, found: Findings, seed: int, partial: bool) -> None:
        super().__init__(seed, partial)
        self._found = found

    def summary(self) -> "DataFrame":
        """One row for each rule set and measure, with its difference from the first rule set."""
        return tidy(
            {"rules": name, "measure": measure}
            | frame_columns(findings[index]._asdict())
            | {
                "games": self._found.measured_at[measure].games,
                "unfinished": self._found.measured_at[measure].unfinished[index],
            }
            for index, name in enumerate(self._found.names)
            for measure, findings in self._found.of.items()
        )

    def seats(self) -> "DataFrame":
        """One row for each rule set and seat, at the first table."""
        return tidy(
            {"rules": name, "seat": seat, **frame_columns(figures), "games": self._found.games}
            | {"unfinished": found.totals.unfinished}
            for name, found in zip(self._found.names, self._found.outcomes, strict=True)
            for seat, figures in enumerate(found.by_seat())
        )

    def lengths(self) -> "DataFrame":
        """One row for each rule set, measure of length and value, with how many finished on it."""
        return tidy(
            {"rules": name, "measure": measure, **row}
            for index, name in enumerate(self._found.names)
            for measure, histograms in self._found.spreads.items()
            for row in histogram_rows(histograms[index], "games")
        )

    def to_dict(self) -> dict[str, Any]:
        return {
            **self._header(),
            **telling.company_fields(self._found),
            "games_by_table": {each.name: each.games for each in self._found.seatings},
            "variants": [self._fields(index) for index in range(len(self._found.variants))],
        }

    def _fields(self, index: int) -> dict[str, Any]:
        variant, found = self._found.variants[index], self._found.outcomes[index]
        return {
            "name": self._found.names[index],
            "rules": variant.rules.to_dict(),
            **{level: getattr(variant, level).label for level in telling.LEVELS},
            "measures": self._found.fields(index),
            "seats": [{"seat": at, **json_fields(row)} for at, row in enumerate(found.by_seat())],
            "quantiles": {
                name: quantiles(each[index]) for name, each in self._found.spreads.items()
            },
            "unfinished": {each.name: each.unfinished[index] for each in self._found.seatings},
            "headline": telling.headline(self._found, index) if index else None,
            "sentence": telling.in_full(self._found, index) if index else None,
        }

    def plot(self, ax: "Axes | None" = None, *, measure: str | None = None) -> "Axes":
        """One measure under each rule set, with its interval: by default, the length of a game."""
        name = match_name(measure or self._found.game.length, self._found.measures, "measure")
        values, scale = (
            [each.value for each in self._found.of[name]],
            self._found.measures[name].scale,
        )
        note = self._note(self._found.measured_at[name].games)
        rows = list(zip(self._found.names, values, strict=True))
        return charts.intervals(ax, scale.label, note, rows, scale, values[0].value)

    def plot_trade_off(self, ax: "Axes | None" = None) -> "Axes":
        """Each rule set's length and skill, with their intervals."""
        found = self._found
        skill = SKILL if found.company.levels else "skill_strong"
        scatter = telling.trade_off(found, dict(enumerate(found.names)), MINUTES, skill)
        note = f"{self._note(found.games)}; {found.measured_at[skill].games:,} games for skill"
        return draw_trade_off(ax, "Length and skill", note, scatter)

    def _trade_off(self) -> Picture:
        return Picture(
            "Each rule set's length and skill", self.plot_trade_off, legend=self._found.names
        )

    def plot_lengths(self, ax: "Axes | None" = None) -> "Axes":
        """How long the games were under each rule set."""
        named = dict(zip(self._found.names, self._lengths(), strict=True))
        note = f"{counted(self._found.games, 'game')} each"
        return charts.distributions(ax, "The spread of lengths", note, self._length_label(), named)

    def plot_seats(self, ax: "Axes | None" = None) -> "Axes":
        """Each seat's win rate under each rule set, with its interval."""
        seats = [str(seat) for seat in range(self._found.players)]
        rates = ([row[WIN_RATE.name] for row in found.by_seat()] for found in self._found.outcomes)
        lines = dict(zip(self._found.names, rates, strict=True))
        note = self._note(self._found.games)
        return charts.curves(ax, "Win rate by seat", note, "Seat", seats, lines, WIN_RATE.scale)

    def _lengths(self) -> Sequence[Histogram]:
        return self._found.spreads[self._found.game.length]

    def _length_label(self) -> str:
        return self._found.game.game_columns[self._found.game.length].label

    def _note(self, games: int) -> str:
        return f"{counted(games, 'game')} each, 95% intervals"

    def _pictures(self) -> Sequence[Picture]:
        each = (
            Picture(measure.scale.label, partial(self.plot, measure=name), self._found.names)
            for name, measure in telling.shown(self._found).items()
            if name != GAMES_TO_LEAD
        )
        return [
            self._trade_off(),
            *each,
            Picture("How long the games were", self.plot_lengths),
            Picture("Each seat's win rate", self.plot_seats),
        ]

    def _blocks(self) -> Sequence[Block]:
        found, others = self._found, range(1, len(self._found.names))
        effort = f"{counted(found.games, 'game')} for each rule set"
        table = f"{found.game.title}, {found.players} players, against {found.names[0]}"
        caveats = (
            (found.names[index], " ".join(telling.caveats(found, index))) for index in others
        )
        return [
            f"{table}: {self._with_seed(effort)}",
            *(
                Verdict(
                    f"{found.names[index]}: {telling.headline(found, index)}"
                    + telling.on_skill(found, index)
                )
                for index in others
            ),
            telling.on_pace(found),
            self._trade_off(),
            *telling.tables(found, dict(enumerate(found.names))),
            *(f"{name}: {text}" for name, text in caveats if text and found.games),
            spreads(self._length_label(), Side("Rules", found.names), self._lengths()),
            telling.games_played(found),
            " ".join(telling.remarks(found)),
        ]

    def _source(self) -> Source:
        found = self._found
        words = as_options(**{level: telling.labels_of(found, level) for level in telling.LEVELS})
        rules = [variant.rules for variant in found.variants]
        return Source(
            "variants", found.game, rules, [*words, *telling.own_options(found)], found.games
        )

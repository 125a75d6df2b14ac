"""An explanation: the lines, each with an example, its share of the decisions and its worth."""

import math
import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from matplotlib.axes import Axes as Axes
from pandas import DataFrame as DataFrame

from simulator.analysis.display.blocks import Block, Code, Picture, Scale, Verdict
from simulator.analysis.display.figures import RATE_UNIT, figure
from simulator.analysis.shared.metrics import WIN_RATE, how_charged
from simulator.analysis.shared.result import (
    Result,
    Source,
    as_options,
    frame_columns,
    json_fields,
    tidy,
    write_output,
)
from simulator.analysis.statistics.intervals import Estimate, Interval
from simulator.core.notation.errors import InputError, counted
from simulator.core.notation.specs import command_line
from simulator.explanation.lines import Line, Vocabulary
from simulator.explanation.plugin import free_name, plugin_path, plugin_source
from simulator.policies.catalog import plugin_options
from simulator.policies.policy import Strategy
from simulator.runs.matches.match import Match

_COLUMNS = ("line", "text", "example")
_FIGURES = ("share", "agreement", "worth")


@dataclass(frozen=True)
class ExplainSettings:
    vocabulary: Vocabulary
    table: Match
    """The owner, with the base's policy at this decision, among the opponent."""
    teacher: Strategy
    base: Strategy
    mends_base: bool
    most_lines: int
    games: int
    """For each line's last measurement. All other effort is in proportion."""

    @property
    def owner(self) -> Strategy:
        """Who follows the lines, and makes the other decisions."""
        return self.base if self.mends_base else self.teacher

    @property
    def opponent(self) -> Strategy:
        return self.table.lineup[1]


class MeasuredLine(NamedTuple):
    line: Line
    text: str
    example: str
    share: Estimate
    """Of the decisions with a choice, those that this line settles."""
    agreement: Estimate
    """Of those, the ones in which the teacher does the same."""
    worth: Estimate
    """What is lost by following all the other lines, but not this one."""

    def figures(self) -> dict[str, Estimate]:
        return {name: getattr(self, name) for name in _FIGURES}


class WinRates(NamedTuple):
    with_lines: Estimate
    without_lines: Estimate
    unfinished: int


class Explanation(Result):
    def __init__(
        self, plan: ExplainSettings, lines: Sequence[MeasuredLine], rates: WinRates, seed: int
    ) -> None:
        super().__init__(seed, partial=False)
        self.lines = lines
        self.win_rate = Interval(*rates.with_lines)
        """Of `spec`, among `against` or else the strategy that was explained."""
        self._plan, self._rates, self._decision = plan, rates, plan.vocabulary.decision
        self._name = free_name(self._decision, plan.teacher, plan.base, plan.opponent)
        self.spec = self._name if lines else None
        """The strategy that the written file defines, or None if there are no lines."""
        self._written = ""

    @cached_property
    def source(self) -> str:
        """The plug-in that `write` writes."""
        if not self.lines:
            raise InputError("no line helps, so there is no plug-in")
        plan, lines = self._plan, [each.line for each in self.lines]
        return plugin_source(plan.vocabulary, lines, self._name, plan.owner, plan.base)

    def write(self, path: str | os.PathLike[str]) -> None:
        """Write the plug-in, as `--write` does. It replaces only its own unedited work."""
        write_output(plugin_path(path), self.source.encode())
        self._written = os.fspath(path)

    def summary(self) -> "DataFrame":
        """A row for each line, in the order in which they apply."""
        rows = (
            {
                "line": number,
                "text": each.text,
                "example": each.example,
                **frame_columns(each.figures()),
            }
            for number, each in enumerate(self.lines, 1)
        )
        figures = [f"{name}{end}" for name in _FIGURES for end in ("", "_low", "_high")]
        return tidy(rows).reindex(columns=[*_COLUMNS, *figures])

    def to_dict(self) -> dict[str, Any]:
        plan, rates = self._plan, self._rates
        return {
            **self._header(),
            "players": plan.table.players,
            "strategy": plan.teacher.label,
            "decision": self._decision,
            "base": plan.base.label,
            "against": plan.opponent.label,
            "games": plan.games,
            "unfinished": rates.unfinished,
            "lines": [
                {"text": each.text, "example": each.example, **json_fields(each.figures())}
                for each in self.lines
            ],
            "otherwise": self._otherwise() if self.lines else "",
            "terms": self._terms() if self.lines else [],
            "spec": self.spec,
            "file": self._written or None,
            **json_fields({"win_rate": rates.with_lines, "base_win_rate": rates.without_lines}),
        }

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """What each line is worth."""
        from simulator.analysis.display import charts

        rows = [(f"Line {number}", each.worth) for number, each in enumerate(self.lines, 1)]
        scale, note = Scale(WIN_RATE.label, True, change=True), f"{self._plan.games:,} games each"
        return charts.intervals(ax, "What each line is worth", note, rows, scale, 0)

    def _pictures(self) -> Sequence[Picture]:
        names = [f"Line {number + 1}" for number in range(len(self.lines))]
        return [Picture("What each line is worth", self.plot, names)] if names else []

    def _source(self) -> Source:
        plan = self._plan
        words = as_options(decision=self._decision, base=plan.base.label, lines=plan.most_lines)
        words += as_options(against=plan.opponent.label) if plan.mends_base else []
        words = [plan.teacher.label, *words, *as_options(players=plan.table.players)]
        return Source("explain", plan.table.game, [plan.table.rules], words, plan.games)

    def _blocks(self) -> Sequence[Block]:
        plan = self._plan
        subject = f"{plan.teacher.label}'s {self._decision} in {counted(len(self.lines), 'line')}"
        blocks: list[Block] = [self._heading(plan.table, subject), Verdict(self._verdict())]
        if not self.lines:
            return blocks
        for number, each in enumerate(self.lines, 1):
            example = f"\nExample: {each.example}" if each.example else ""
            blocks += [Verdict(f"{number}. {each.text}"), self._figures(each) + example]
        blocks += [self._otherwise(), Verdict("Words"), "\n".join(self._terms()), self._remarks()]
        if self._written:
            words = [*plugin_options(), "--plugin", self._written, "--seat", self._name]
            blocks.append(Code(command_line(words)))
        return blocks

    def _figures(self, line: MeasuredLine) -> str:
        worth = figure(line.worth, percent=True, change=True)
        if math.isnan(line.agreement.value):
            return f"Worth {worth}. It seldom applies."
        share, agreement = (figure(each, percent=True) for each in (line.share, line.agreement))
        alike = f"{agreement} of them as {self._plan.teacher.label} would"
        return f"Worth {worth}. It settles {share} of decisions, {alike}."

    def _verdict(self) -> str:
        plan = self._plan
        with_lines, without_lines = (figure(each, percent=True) for each in self._rates[:2])
        who, whom = plan.owner.label, plan.opponent.label
        if not plan.mends_base:
            who = f"If {who} makes each {self._decision} as {plan.base.label} does, it"
        is_mirror = plan.table.lineup[0].plays_like(plan.opponent)
        before = "" if is_mirror else f"{who} wins {without_lines} against {whom}. "
        if not self.lines:
            return (
                f"No line was clearly worth anything, so nothing is written. {before}More "
                "--games, a weaker --base or features of your own may show some."
            )
        best = max(range(len(self.lines)), key=lambda at: self.lines[at].worth.value)
        first = f" Line {best + 1} is worth most." * (len(self.lines) > 1)
        after = f"{who} wins {with_lines} against itself" if is_mirror else f"it wins {with_lines}"
        return f"{before}With these lines {after}, where {1 / plan.table.sides:.0%} is even.{first}"

    def _otherwise(self) -> str:
        return (
            "Follow the first line whose conditions hold, and that allows a legal move. If none "
            f"does, decide as {self._plan.base.label} does. {self._plan.vocabulary.speech.ties}"
        ).rstrip()

    def _terms(self) -> list[str]:
        vocabulary = self._plan.vocabulary
        glossary = vocabulary.glossary([each.line for each in self.lines])
        told = (f"“{phrase}”: {meaning}." for phrase, meaning in glossary.items())
        return [vocabulary.game.facets.phrases.terms, *told]

    def _remarks(self) -> str:
        plan = self._plan
        text = (
            f"A line's worth is what you lose, in {RATE_UNIT}, by forgetting just that one. Each "
            f"was measured in {counted(plan.games, 'game')} that played no part in finding "
            "it, with a 95% interval. The lines go with the other decisions of "
            f"{plan.owner.label}, against {plan.opponent.label}, and may gain nothing elsewhere."
        )
        if not plan.mends_base:
            text += f" With --against, it finds lines for {plan.base.label} itself."
        if unfinished := self._rates.unfinished:
            text += f" With the lines, {unfinished:,} did not finish. {how_charged(WIN_RATE)}"
        return text

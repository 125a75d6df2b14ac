"""A guide: the tips under their headings, and how a player who follows them does."""

import os
from collections.abc import Sequence
from types import SimpleNamespace
from typing import Any, NamedTuple

from simulator.analysis.display.blocks import (
    Axes,
    Block,
    Code,
    DataFrame,
    Picture,
    Scale,
    Verdict,
    listed,
)
from simulator.analysis.display.figures import RATE_UNIT, figure
from simulator.analysis.guide.picking import Fit, GuideSettings
from simulator.analysis.shared.metrics import how_charged
from simulator.analysis.shared.result import (
    Result,
    Source,
    as_options,
    frame_columns,
    json_fields,
    tidy,
)
from simulator.analysis.statistics.intervals import Estimate
from simulator.core.notation.errors import counted
from simulator.core.notation.specs import command_line
from simulator.policies.tip_book import Tip

_COLUMNS = ("name", "title", "text", "example", "worth", "worth_low", "worth_high")


class WrittenTip(NamedTuple):
    name: str
    title: str
    text: str
    example: str
    worth: Estimate
    """What is lost by following all the other tips, but not this one."""

    @classmethod
    def of(cls, tip: Tip, fit: Fit, seen: Any, example: str, worth: Estimate) -> "WrittenTip":
        values = SimpleNamespace(**dict(zip(tip.settings, fit, strict=True)))
        return cls(tip.name, tip.title, tip.text(seen, values), example, worth)

    def words(self) -> dict[str, str]:
        return {"name": self.name, "title": self.title, "text": self.text, "example": self.example}


class Section(NamedTuple):
    decision: str
    question: str
    tips: Sequence[WrittenTip]
    habit: str
    """How the tips combine, and what to do when none applies."""


class Standings(NamedTuple):
    trials: Sequence[Estimate]
    """The tips against each opponent."""

    # Against the whole field. The gap is how much better `coach` is than `tips`.
    tips: Estimate
    coach: Estimate
    baseline: Estimate
    gap: Estimate

    against_coach: Estimate
    unfinished: int


class Guide(Result):
    def __init__(
        self,
        plan: GuideSettings,
        spec: str,
        sections: Sequence[Section],
        terms: str,
        standings: Standings,
        candidates: int,
        seed: int,
    ) -> None:
        super().__init__(seed, partial=False)
        self.spec = spec
        """A strategy that follows the tips, as `--seat` takes it."""

        self.tips = [tip for section in sections for tip in section.tips]
        self._plan, self._sections, self._terms = plan, sections, terms
        self._standings, self._candidates = standings, candidates
        self._opponents = [table.lineup[1].label for table in plan.tables]

    def summary(self) -> "DataFrame":
        """A row for each tip, in the order in which they apply."""
        rows = ({**tip.words(), **frame_columns({"worth": tip.worth})} for tip in self.tips)
        return tidy(rows).reindex(columns=_COLUMNS)

    def to_dict(self) -> dict[str, Any]:
        plan, found, metric = self._plan, self._standings, self._plan.metric.name
        return {
            **self._header(),
            "players": plan.tables[0].players,
            "metric": metric,
            "games": plan.games,
            "unfinished": found.unfinished,
            "spec": self.spec,
            "tips": [{**tip.words(), **json_fields({"worth": tip.worth})} for tip in self.tips],
            "otherwise": {each.decision: each.habit for each in self._sections if each.habit},
            "terms": self._terms,
            "candidates": self._candidates,
            "trials": [
                {"against": label, **json_fields({metric: trial})}
                for label, trial in zip(self._opponents, found.trials, strict=True)
            ],
            "baseline": json_fields({metric: found.baseline}),
            "coach": {
                "spec": plan.coach.label,
                **json_fields({metric: found.coach, "gap": found.gap}),
            },
            "against_coach": json_fields({metric: found.against_coach}),
        }

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """What each tip is worth."""
        from simulator.analysis.display import charts

        metric, rows = self._plan.metric, [(tip.title, tip.worth) for tip in self.tips]
        scale = Scale(metric.label, metric.is_rate, change=True)
        note = f"{self._plan.games:,} games each"
        return charts.intervals(ax, "What each tip is worth", note, rows, scale, 0)

    def _pictures(self) -> Sequence[Picture]:
        titles = [tip.title for tip in self.tips]
        return [Picture("What each tip is worth", self.plot, titles)] if titles else []

    def report(self, path: str | os.PathLike[str]) -> None:
        """Write one page to print, as `--report` does."""
        from simulator.analysis.display.page import render
        from simulator.analysis.shared.result import page_path, write_output

        target = page_path(path)
        text = render(
            "guide.html",
            title=f"{'How to play' if self.tips else 'No tips for'} {self._plan.game.title}",
            heading=self._first_line(),
            verdict=self._verdict(),
            sections=self._sections,
            worth=self._worth,
            terms=self._terms,
            remarks=self._remarks() if self.tips else "",
            spec=self.spec if self.tips else "",
            command=self._source().line(self.seed),
        )
        write_output(target, text.encode(errors="replace"))

    def _source(self) -> Source:
        plan, table = self._plan, self._plan.tables[0]
        words = as_options(players=table.players, coach=plan.coach.label, against=self._opponents)
        words += as_options(metric=plan.metric.name)
        return Source("guide", plan.game, [table.rules], words, plan.games)

    def _blocks(self) -> Sequence[Block]:
        blocks: list[Block] = [self._first_line(), Verdict(self._verdict())]
        if not self.tips:
            return blocks
        for section in self._sections:
            blocks.append(Verdict(section.question))
            for tip in section.tips:
                example = f"\nExample: {tip.example}" if tip.example else ""
                head = f"{self.tips.index(tip) + 1}. {tip.title} (worth {self._worth(tip)})"
                blocks.append(f"{head}\n{tip.text}{example}")
            blocks += filter(None, [section.habit])
        seat = Code(command_line(["--seat", self.spec]))
        return [*blocks, Verdict("Words"), self._terms, self._remarks(), seat]

    def _first_line(self) -> str:
        return self._heading(self._plan.tables[0], counted(len(self.tips), "tip"))

    def _figure(self, estimate: Estimate, change: bool = False) -> str:
        return figure(estimate, percent=self._plan.metric.is_rate, change=change)

    def _worth(self, tip: WrittenTip) -> str:
        return self._figure(tip.worth, change=True)

    def _verdict(self) -> str:
        found, metric, coach = self._standings, self._plan.metric, self._plan.coach.label
        trials = [
            f"{self._figure(trial)} against {label}"
            for label, trial in zip(self._opponents, found.trials, strict=True)
        ]
        in_your_place = f"In your place, {coach} gets {self._figure(found.coach)}."
        if not self.tips:
            return (
                "No tip was clearly worth anything, so there is no advice. More --games, or weaker "
                f"opponents, may show some. Play without tips gets {listed(trials)}. "
                + in_your_place
            )
        mean = f" That is {self._figure(found.tips)} on average." if len(trials) > 1 else ""
        meeting = f" Against {coach} itself you get {self._figure(found.against_coach)}."
        return (
            f"With these tips, your {metric.label.lower()} is {listed(trials)}.{mean} Without them "
            f"it is {self._figure(found.baseline)}. {in_your_place}"
            f"{'' if coach in self._opponents else meeting}"
        )

    def _remarks(self) -> str:
        plan, unfinished = self._plan, self._standings.unfinished
        unit = f"in {RATE_UNIT}" if plan.metric.is_rate else f"in {plan.metric.label.lower()}"
        text = (
            f"A tip's worth is what you lose, {unit}, by forgetting just that one. Each was"
            f" measured in {counted(plan.games, 'game')} that played no part in picking it, with a"
            " 95% interval."
        )
        if unfinished:
            text += f" With the tips, {unfinished:,} did not finish. {how_charged(plan.metric)}"
        return f"{text} This strategy follows the page, and nothing cleverer:"

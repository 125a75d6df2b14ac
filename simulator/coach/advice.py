"""The result of `advise`: one position's choices, best first, and what can be said of them."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from simulator.analysis.display import charts
from simulator.analysis.display.blocks import (
    Axes,
    Block,
    DataFrame,
    Picture,
    Scale,
    Table,
    Verdict,
    listed,
)
from simulator.analysis.display.figures import amount, change_unit
from simulator.analysis.shared.result import Result, Source, frame_columns, json_fields, tidy
from simulator.analysis.statistics.intervals import Estimate
from simulator.coach.choices.evaluator import Question
from simulator.coach.choices.reasons import NO_REASON
from simulator.coach.choices.weighing import Weighing
from simulator.core.contract.proofs import LOST, WON
from simulator.core.notation.errors import counted

_MOST_TIES_NAMED = 4
_MOST_ROWS_SHOWN = 30


class Ranking:
    def __init__(self, question: Question, weighing: Weighing) -> None:
        self.question, self.weighing = question, weighing
        self.actions: list[int] = weighing.task.choice_set.entrants["action"].tolist()
        self.names = names = [question.action(each).text for each in self.actions]
        figures = weighing.figures
        self._tied: list[bool] = figures["tied"].tolist()
        self.order: list[int] = np.argsort(figures["order"]).tolist()
        self.shown = self.order[:_MOST_ROWS_SHOWN]
        self.games = int(figures["games"].max(initial=0))
        has_best = len(names) == 1 or (figures["games"] > figures["unfinished"]).any()
        leaders = [names[row] for row in self.order if self._tied[row] and has_best]
        self.best, *self.ties = leaders or [""]

    @property
    def effort(self) -> str:
        is_uneven = self.weighing.figures["games"].min() < self.games
        return "up to " * bool(is_uneven) + counted(self.games, "game")

    def label(self, row: int) -> str:
        return self.question.label(self.actions[row])

    def said(self, name: str) -> str:
        return self.question.quoted(self.actions[self.names.index(name)])

    def rules_out(self, name: str) -> bool:
        return name in self.names and bool(self.best) and name not in (self.best, *self.ties)

    def estimates(self, row: int) -> dict[str, Estimate]:
        return {name: self.weighing.estimate(name, row) for name in ("value", "difference")}

    def rows(self, fields: Any) -> list[dict[str, Any]]:
        return [
            {
                "choice": self.names[row],
                **fields(self.estimates(row)),
                "tied": self._tied[row],
                "proved": self.question.outcome(self.actions[row]),
                **{name: int(self.weighing.figures[name][row]) for name in ("unfinished", "games")},
            }
            for row in self.order
        ]

    def to_dict(self) -> dict[str, Any]:
        choices = self.rows(json_fields)
        return {"games": self.games, "best": self.best, "ties": self.ties, "choices": choices}

    def table(self, title: str) -> Table:
        weighing = self.weighing
        rows = [[self.label(row), *weighing.cells(row), self._mark(row)] for row in self.shown]
        return Table(title, ["Choice", *weighing.cell_names("Gap to best"), "Tied"], rows)

    def _mark(self, row: int) -> str:
        if outcome := self.question.outcome(self.actions[row]):
            return f"proved {outcome}"
        return "=" if self.ties and self._tied[row] else ""

    @property
    def is_proved(self) -> bool:
        """Of the best choice."""
        return bool(self.best) and self.actions[self.order[0]] in self.question.proofs

    def _on_proofs(self) -> str:
        """If they settle it."""
        best, outcomes = (
            self.said(self.best),
            [self.question.outcome(self.actions[row]) for row in self.order],
        )
        if outcomes[0] == LOST:
            return f"Every choice is proved to lose against the best play. {best} has most hope."
        if outcomes[0] and (outcomes[0] == WON or None not in outcomes):
            alike = f" {self.rivals()} would {outcomes[0]} too." if self.ties else ""
            proved = self.question.proof_in_words(self.actions[self.order[0]])
            return f"Best: {best}. It is {proved}.{alike}"
        return f"Best: {best}. Every other choice is proved to lose." if outcomes[1] == LOST else ""

    def sentence(self) -> str:
        if len(self.names) == 1:
            return f"There is only one legal choice: {self.said(self.names[0])}."
        if self.best and (proved := self._on_proofs()):
            return proved
        if self.games < 2:
            return "There are too few games to tell the choices apart."
        if not self.best:
            return "No game was finished, so nothing tells the choices apart."
        best = self.said(self.best)
        if self.ties:
            return f"Best in these games: {best}. It cannot be told apart from {self.rivals()}."
        second = self.names[self.order[1]]
        return f"Best: {best}. It is ahead of {self.said(second)} {self.margin_over(second)}."

    def rivals(self) -> str:
        is_few = len(self.ties) <= _MOST_TIES_NAMED
        return listed([*map(self.said, self.ties)]) if is_few else f"{len(self.ties)} others"

    def margin_over(self, name: str) -> str:
        """`by 29 (95% interval 24 to 33)`, for a choice that is ruled out."""
        gap = self.estimates(self.names.index(name))["difference"]
        if not gap.half_width or gap.low <= 0 <= gap.high:
            return "by a proof"
        rate = self.weighing.objective.metric.is_rate
        near, far = sorted([abs(gap.low), abs(gap.high)])
        least, most = amount(near, gap, rate), amount(far, gap, rate)
        if not least.strip("0."):  # Rounded to zero, it would deny the lead.
            near *= 100 if rate else 1
            least = f"{near:.{-math.floor(math.log10(near))}f}"
        lead = amount(abs(gap.value), gap, rate) + change_unit(rate)
        return f"by {lead} (95% interval {least} to {most})"


class Findings(NamedTuple):
    ranking: Ranking
    remarks: list[str]
    """Why it has its metric and its choices, where that needs saying."""
    reasons: dict[str, str]
    inferences: list[str]
    ordinary: Ranking | None
    seed: int
    partial: bool


class Advice(Result):
    def __init__(self, findings: Findings, assumptions: Sequence[str], source: Source) -> None:
        question = findings.ranking.question
        super().__init__(findings.seed, findings.partial)
        self._ranking, self._ordinary = findings.ranking, findings.ordinary
        self._weighing, self._question, self._asked = findings.ranking.weighing, question, source
        self._match, self._metric = self._weighing.objective.match, self._weighing.objective.metric
        self._position = self._match.game.facets.positions.describe(question.position)
        self.best: str = self._ranking.best
        """The choice that did best, or "" if no game was finished."""

        self.ties: list[str] = self._ranking.ties
        """The other choices that cannot be told from it."""

        self.assumptions: list[str] = [*assumptions, self._who_plays_on()]
        self.assumptions += [*question.reading.remarks(self._match.game, 0), *findings.remarks]
        self.inferences: list[str] = findings.inferences
        """What the play so far suggests of the hidden cards."""

        self.reasons: dict[str, str] = findings.reasons
        """By choice, for the nearest rivals: why the best is better."""

    @property
    def against_ordinary(self) -> dict[str, Any] | None:
        """The same choices against ordinary opponents, or None if `seats` were given."""
        if not self._ordinary:
            return None
        return {
            "lineup": [each.label for each in self._ordinary.weighing.objective.match.lineup],
            "unfinished": self._ordinary.weighing.unfinished,
            "differs": self._differs(),
            "sentence": self._on_ordinary(),
            **self._ordinary.to_dict(),
        }

    def summary(self) -> "DataFrame":
        """A row for each choice, best first: its value, and its difference from the best."""
        return tidy(self._ranking.rows(frame_columns))

    def to_dict(self) -> dict[str, Any]:
        return {
            **self._weighing.to_dict(self._header(), str(self._question.seen.decision)),
            "position": list(self._position),
            "assumptions": self.assumptions,
            "inferences": self.inferences,
            "sentence": self._sentence(),
            "reason": next(iter(self.reasons.values()), ""),
            "reasons": self.reasons,
            **self._ranking.to_dict(),
            "against_ordinary": self.against_ordinary,
        }

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Each choice's difference from the best, with its interval."""
        ranking = self._ranking
        rows = [(ranking.label(row), ranking.estimates(row)["difference"]) for row in ranking.shown]
        scale = Scale(f"{self._metric.label}: gap to best", self._metric.is_rate, change=True)
        note = f"{ranking.effort} each, 95% intervals"
        if unfinished := self._weighing.unfinished:
            note += f"; {unfinished:,} unfinished in all"
        return charts.intervals(ax, "What each choice gives up", note, rows, scale, 0)

    def _pictures(self) -> Sequence[Picture]:
        names = [self._ranking.label(row) for row in self._ranking.shown]
        return [Picture("What each choice gives up against the best", self.plot, names)]

    def _who_plays_on(self) -> str:
        own, *others = (strategy.label for strategy in self._match.lineup)
        if set(others) == {own}:
            return f"From here on everyone, you too, plays as {own}."
        theirs = others[0] if len(set(others)) == 1 else f"{listed(others)}, in playing order"
        return f"From here on you play as {own}, against {theirs}."

    def _sentence(self) -> str:
        sentence = self._ranking.sentence()
        return f"{sentence} {self._on_ordinary()}" if self._differs() else sentence

    def _differs(self) -> bool:
        """Whether the best choice is clearly not the best against ordinary opponents."""
        return bool(self._ordinary and self._ordinary.rules_out(self.best))

    def _on_ordinary(self) -> str:
        assert self._ordinary
        other, best = self._ordinary, self.best
        against = f"an ordinary opponent ({other.weighing.objective.match.lineup[1].label})"
        if not (best and other.best) or other.games < 2:
            return f"Too few games were finished against {against} to check this."
        ours, theirs = other.said(best), other.said(other.best)
        if self._differs():
            return (
                f"But it depends on the opponent: against {against}, {theirs} is ahead of "
                f"{ours} {other.margin_over(best)}."
            )
        if other.best != best:
            return f"Against {against}, {theirs} did best, but cannot be told apart from {ours}."
        unsure = f", but cannot be told apart from {other.rivals()}" if other.ties else ""
        return f"Against {against}, {ours} did best too{unsure}."

    def _blocks(self) -> Sequence[Block]:
        ranking = self._ranking
        remarks = ["Intervals are 95%. Those of the differences allow for the number of choices."]
        if ranking.question.proofs:
            remarks.append("What is proved holds against any play, whatever the hidden cards are.")
        if (self.ties and not ranking.is_proved) or (
            self._ordinary and self._differs() and self._ordinary.ties
        ):
            remarks.append("Choices marked = cannot be told apart; more --games may settle it.")
        if len(set(self._weighing.figures["games"])) > 1:
            remarks.append("A choice that fell behind got fewer games, and its gap is from those.")
        if hidden := len(ranking.order) - len(ranking.shown):
            remarks.append(f"--format csv has the other {counted(hidden, 'choice')}.")
        return [
            self._heading(self._match, f"{ranking.effort} for each choice"),
            "\n".join([*self._position, self._question.prompt]),
            *self._answer(),
            *self._weighing.on_unfinished(),
            *self._weighing.on_repeats(),
            *self._ordinary_blocks(),
            *_bullets("Assumed:", self.assumptions),
            " ".join(remarks),
        ]

    def _answer(self) -> list[Block]:
        return [
            Verdict(self._sentence()),
            self._ranking.table("Choices"),
            *_bullets("Why:", [each for each in self.reasons.values() if each != NO_REASON]),
            *_bullets("Hidden cards:", self.inferences),
        ]

    def _ordinary_blocks(self) -> Sequence[Block]:
        other = self._ordinary
        if not other or len(other.names) == 1 or (self._ranking.is_proved and not self._differs()):
            return []
        unfinished = other.weighing.on_unfinished()
        if not self._differs():
            return [" ".join([self._on_ordinary(), *unfinished])]
        title = f"Against an ordinary opponent, {other.effort} for each choice"
        return [other.table(title), *unfinished]

    def _source(self) -> Source:
        return self._asked


def _bullets(title: str, lines: Sequence[str]) -> list[str]:
    return ["\n".join([title, *(f"- {each}" for each in lines)])] if lines else []

"""The result of `review`."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any, NamedTuple

from simulator.analysis.display.blocks import (
    Axes,
    Block,
    Board,
    DataFrame,
    Picture,
    Scale,
    Table,
    Verdict,
)
from simulator.analysis.display.figures import figure
from simulator.analysis.shared.result import Result, Source, frame_columns, json_fields, tidy
from simulator.analysis.statistics.intervals import UNKNOWN, Estimate
from simulator.coach.choices.objective import Objective
from simulator.coach.choices.styles import Reading
from simulator.coach.judgements import (
    GRADES,
    Account,
    Findings,
    Judgement,
    RealDecision,
    plot_chances,
    plot_luck,
    running_costs,
    settled,
    total,
)
from simulator.coach.review.levels import Level, level_from
from simulator.coach.review.many import GameSummary, SeatSummary, costs_by_kind, over_games
from simulator.coach.review.table import showing
from simulator.core.contract.rollouts import WINNING
from simulator.core.contract.words import Line
from simulator.core.notation.errors import InputError, counted, printable
from simulator.interactive.game import GameInPlay

_MOST_SHOWN = 5
_RESULT_OF = {WINNING: "wins", "loss_rate": "losses", "mean_place": "places"}


class Reviewed(NamedTuple):
    """The game that a review is of."""

    played: GameInPlay
    seats: Sequence[int]
    """Those that are reviewed."""
    people: Sequence[int]
    """Those of them whose mistakes are listed."""
    source: Source
    reading: Reading


class Review(Result):
    def __init__(self, objective: Objective, findings: Findings, game: Reviewed) -> None:
        super().__init__(findings.seed, findings.partial)
        self._match, self._findings, self._game = objective.match, findings, game
        self._metric = objective.metric
        self._judged, self._unit = findings.judgements, objective.unit
        self._worst = sorted(
            (each for each in self._judged if each.is_mistake), key=lambda each: -each.cost.value
        )
        self._listed = [each for each in self._worst if each.made.seat in game.people]
        self._knows_all = self._match.sides == 2 and len(game.seats) == self._match.players

        self._result_of = {**_RESULT_OF, objective.match.game.rollouts.chance: "wins"}
        self.metric: str = objective.name

    @property
    def mistakes(self) -> list[dict[str, Any]]:
        """Those of the `decisions` of `to_dict()` that clearly cost something, worst first."""
        return [self._row(each, json_fields) for each in self._worst]

    def summary(self) -> "DataFrame":
        """A row for each decision, in the order of play."""
        return tidy(self._row(each, frame_columns) for each in self._judged)

    def to_dict(self) -> dict[str, Any]:
        return {
            **self._header(),
            "players": self._match.players,
            "coach": self._match.lineup[0].label,
            "metric": self.metric,
            "unfinished": self._findings.unfinished,
            "assumptions": self._assumptions(),
            "sentence": self._sentence(),
            "seats": [self._seat_row(seat) for seat in self._game.seats],
            "decisions": [self._row(each, json_fields) for each in self._judged],
            **over_games([self._in_brief()]),
        }

    def _in_brief(self) -> GameSummary:
        seats = [
            SeatSummary(self._seat_row(seat), self._mean_cost(seat), costs_by_kind(self._of(seat)))
            for seat in self._game.seats
        ]
        source, is_rate = self._game.source, self._metric.is_rate
        return GameSummary(source.file, source.game, self.metric, self._unit, is_rate, seats)

    def _showing(self, seat: int) -> dict[str, Any]:
        """The game from that seat, with its moves graded, for the card table."""
        about = {
            "level": str(self._level(seat) or ""),
            "unit": self._unit,
            "mean_cost": self._figure(self._mean_cost(seat)),
        }
        shown = showing(self._game.played, seat, self._of(seat), self._metric.is_rate)
        return shown | {"review": about}

    def _page_blocks(self) -> Sequence[Block]:
        heading, verdict, *rest = self._blocks()
        return [heading, verdict, Board(self._showing(self._game.people[0])), *rest]

    def plot(self, ax: "Axes | None" = None, seat: int | None = None) -> "Axes":
        """A seat's chance of winning through the game, with its mistakes marked."""
        seat = self._game.people[0] if seat is None else seat
        if not (own := self._of(seat)):
            raise InputError(f"no decision of seat {seat!r} was reviewed, so there is no picture")
        ending = self._ending(seat, WINNING)
        chances = [each.chance for each in own] + ([ending] if ending.is_known else [])
        label = self._match.game.rollouts.metrics[self._match.game.rollouts.chance].label
        marks = {at: self._rank(each) for at, each in enumerate(own) if each.is_mistake}
        return plot_chances(ax, self._who(seat), self._places(own), chances, label, marks)

    def _plot_luck(self, seat: int, ax: "Axes") -> "Axes":
        scale = Scale(
            "Change in place" if self._metric.is_place else "Change in chance",
            self._metric.is_rate,
            change=True,
        )
        lines = dict(zip(self._parts(), zip(*self._accounts(seat), strict=True), strict=True))
        lines.pop("", None)
        return plot_luck(ax, self._who(seat), self._places(self._of(seat)), lines, scale)

    def _pictures(self) -> Sequence[Picture]:
        found = []
        for seat in filter(self._of, self._game.people):
            who = self._who(seat)
            found.append(Picture(f"{who}: the chance of winning", partial(self.plot, seat=seat)))
            if self._accounts(seat):
                found.append(Picture(f"{who}: luck and play", partial(self._plot_luck, seat)))
        return found

    def _of(self, seat: int) -> list[Judgement]:
        return [each for each in self._judged if each.made.seat == seat]

    def _places(self, own: Sequence[Judgement]) -> list[int]:
        return [*(each.made.place + 1 for each in own), len(self._game.played.history) + 1]

    def _rank(self, mistake: Judgement) -> str:
        shown = [each.made.place for each in self._listed[:_MOST_SHOWN]]
        return str(shown.index(mistake.made.place) + 1) if mistake.made.place in shown else ""

    def _ending(self, seat: int, metric: str) -> Estimate:
        result = self._game.played.result
        if not result or self.partial:
            return UNKNOWN
        return Estimate(*[float(result[self._result_of[metric]][seat])] * 3)

    def _accounts(self, seat: int) -> list[Account]:
        """After each of the seat's decisions, and at the end if the game came to one."""
        if self.metric not in self._result_of or self.partial:
            return []
        better, sides = -1 if self._metric.lower_is_better else 1, self._match.sides
        plays = running_costs(self._judged, seat, sides, better, self._knows_all)
        standings = [*(each.value for each in self._of(seat)), self._ending(seat, self.metric)]
        return [
            settled(play, standing, self._even)
            for play, standing in zip(plays, standings, strict=True)
            if standing.is_known
        ]

    @property
    def _even(self) -> float:
        sides = self._match.sides
        return (sides + 1) / 2 if self._metric.is_place else 1 / sides

    def _parts(self) -> list[str]:
        if self._knows_all:
            return ["Own play", "Their play", "Luck"]
        return ["Own play", "", "Luck and their play"]

    def _mean_cost(self, seat: int) -> Estimate:
        own = self._of(seat)
        return total((each.part for each in own), 1 / max(len(own), 1))

    def _spelt(self, judged: Judgement) -> tuple[str, str]:
        action = judged.made.question.action
        return action(judged.made.action).text, action(judged.best).text

    def _said(self, judged: Judgement) -> tuple[str, str]:
        """As a person types them in `play`, where `_spelt` is as replays have them."""
        said = judged.made.question.quoted
        return said(judged.made.action), said(judged.best)

    def _row(self, judged: Judgement, fields: Any) -> dict[str, Any]:
        made, (action, best) = judged.made, self._spelt(judged)
        return {
            "index": made.place,
            "seat": made.seat,
            "decision": made.question.seen.decision,
            "choices": len(made.question.seen.legal_actions),
            "action": action,
            "best": best,
            **fields({"cost": judged.cost, "chance": judged.chance}),
            "grade": judged.grade,
            "proved": made.question.outcome(made.action),
            "mistake": judged.is_mistake,
            "kind": judged.kind,
            "reason": judged.reason,
            "position": "\n".join(f"{label}: {text}" for label, text in self._lines(made)),
        }

    def _lines(self, made: RealDecision) -> Iterable[Line]:
        return self._match.game.facets.text.lines(made.question.seen)

    def _seat_row(self, seat: int) -> dict[str, Any]:
        own, account = self._of(seat), (self._accounts(seat) or [Account(*[UNKNOWN] * 3)])[-1]
        if not self._knows_all:
            account = account._replace(others_play=UNKNOWN)
        return {
            "seat": seat,
            "label": self._game.played.labels[seat],
            "decisions": len(own),
            "mistakes": sum(each.is_mistake for each in own),
            "grades": self._grades(seat),
            "level": level.about if (level := self._level(seat)) else None,
            "level_ci": level and [level.lowest, level.highest],
            "games": self._findings.games.get(seat, 0),
            **json_fields({"mean_cost": self._mean_cost(seat), **account._asdict()}),
        }

    def _grades(self, seat: int) -> dict[str, int]:
        return {name: sum(each.grade == name for each in self._of(seat)) for name in GRADES}

    def _level(self, seat: int) -> Level | None:
        return level_from([each.shares for each in self._of(seat)])

    def _who(self, seat: int) -> str:
        return f"Seat {seat} ({printable(self._game.played.labels[seat])})"

    def _figure(self, estimate: Estimate, change: bool = False) -> str:
        text = figure(estimate, percent=self._metric.is_rate, change=change)
        return text.replace("%", "")

    def _sentence(self) -> str:
        people = self._game.people
        decisions = counted(sum(len(self._of(seat)) for seat in people), "real decision")
        who = self._who(people[0]) if len(people) == 1 else "The players"
        if not self._listed:
            return f"{who} made no clear mistake in {decisions}."
        worst = self._listed[0]
        action, best = self._said(worst)
        by = f" by seat {worst.made.seat}" if len(people) > 1 else ""
        return (
            f"{who} made {counted(len(self._listed), 'clear mistake')} in {decisions}. "
            f"{'The worst' if self._listed[1:] else 'It'} was {action}{by}, in place of {best}."
        )

    def _blocks(self) -> Sequence[Block]:
        shown = self._listed[:_MOST_SHOWN]
        return [
            self._heading(self._match, f"reviewed by {self._match.lineup[0].label}"),
            Verdict(self._sentence()),
            *(block for each in shown for block in self._mistake_blocks(each)),
            self._cost_table(),
            *self._luck_table(),
            " ".join(self._remarks()),
        ]

    def _mistake_blocks(self, judged: Judgement) -> list[Block]:
        made, (action, best) = judged.made, self._said(judged)
        lines = [*self._lines(made), ("Asked", made.question.prompt)]
        header = [f"Decision {made.place + 1}", f"as seat {made.seat} saw it"]
        return [
            Table(f"{self._rank(judged)}. {action} ({best} was better)", header, lines, 2),
            f"A {judged.grade}: it cost {self._figure(judged.cost)} {self._unit}. {judged.reason}",
        ]

    def _cost_table(self) -> Table:
        rows = [
            [
                self._who(seat),
                *map(str, self._grades(seat).values()),
                self._figure(self._mean_cost(seat)),
                str(self._level(seat) or ""),
            ]
            for seat in self._game.seats
        ]
        header = ["", *map(str.capitalize, GRADES), "Mean cost", "Level, roughly"]
        return Table(f"Costs ({self._unit})", header, rows)

    def _luck_table(self) -> list[Table]:
        rows, scale = [], 100 if self._metric.is_rate else 1
        for seat in self._game.seats:
            if found := self._accounts(seat):
                named = zip(self._parts(), found[-1], strict=True)
                end = self._even + total(found[-1]).value
                start, end_text = (f"{scale * each:z.3g}" for each in (self._even, round(end, 6)))
                parts = [self._figure(part, change=True) for name, part in named if name]
                rows.append([self._who(seat), start, *parts, end_text])
        end_name = "Result" if self._game.played.result else "So far"
        header = ["", "Start", *filter(None, self._parts()), end_name]
        return [Table(f"Luck and play ({self._unit})", header, rows)] if rows else []

    def _assumptions(self) -> list[str]:
        own = self._game.seats[0] if len(self._game.seats) == 1 else None
        return self._game.reading.remarks(self._match.game, own)

    def _remarks(self) -> list[str]:
        remarks = [
            f"Choices are valued by {self.metric} ({self._metric.label.lower()}), from what the "
            f"seat knew, with {self._match.lineup[0].label} playing on in every seat.",
            *self._assumptions(),
            "Own play adds up every cost, so a long game's can exceed a whole result"
            + ("; a low place is best, so + is bad." if self._metric.is_place else "."),
            "`upcard play FILE --from N` plays on from decision N.",
            "Intervals are 95%. Those of mistakes are widened for the number of decisions.",
            "More --games may show smaller mistakes.",
        ]
        if len(self._worst) > len(self._listed[:_MOST_SHOWN]):
            remarks.append("--format csv has every decision.")
        if cut := sum(each.is_shortlisted for each in self._judged):
            remarks.append(f"In {counted(cut, 'decision')} there were too many choices to try all.")
        if unfinished := self._findings.unfinished:
            remarks.append(
                f"{counted(unfinished, 'unfinished rollout')} counted as the worst result."
            )
        return remarks

    def _source(self) -> Source:
        return self._game.source

"""What a review found of each decision, how much it leaves to luck, and pictures of both."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from simulator.analysis.display import charts
from simulator.analysis.display.blocks import Axes, Scale
from simulator.analysis.display.style import COLOURS, INK
from simulator.analysis.statistics.intervals import Estimate, Z, critical_value
from simulator.coach.choices.evaluator import Question
from simulator.coach.choices.objective import Objective, unseen_error
from simulator.coach.choices.weighing import Sums, gain_estimate

GRADES = BEST, FINE, DOUBTFUL, MISTAKE, BLUNDER = "best", "fine", "doubtful", "mistake", "blunder"
NOTHING = Estimate(0.0, 0.0, 0.0)
_ACROSS = "Decision"
_ROOM_BELOW = 0.1  # Numbers go above and below in turn, as mistakes often come together.


class RealDecision(NamedTuple):
    """A decision of the game that had more than one legal action."""

    question: Question
    place: int
    """In the game's history."""
    action: int

    @property
    def seat(self) -> int:
        return int(self.question.seen.seat)


class Judgement(NamedTuple):
    made: RealDecision
    tried: Mapping[int, Estimate]
    """By action, how much better than the coach's own, which is the first, it seemed."""
    best: int
    grade: str
    cost: Estimate
    """Its interval allows for the number of decisions."""

    part: Estimate
    """The same, with its share of the interval of a sum of costs."""

    reason: str
    value: Estimate
    """Of the action that was taken. So is `chance`, that of winning."""

    chance: Estimate
    shares: tuple[float, ...]
    """How often each level of the coach, if it has any, takes that action."""

    @property
    def is_shortlisted(self) -> bool:
        return len(self.tried) < len(self.made.question.seen.legal_actions)

    @property
    def is_mistake(self) -> bool:
        return self.cost.low > 0

    @property
    def kind(self) -> str:
        """Of mistake, unless the move was the best."""
        question, made = self.made.question, self.made.action
        if made == self.best:
            return ""
        scenes = question.seen._observer.game.facets.scenes
        return scenes.kind_of_mistake(
            question.seen, question.action(made), question.action(self.best)
        )


class Findings(NamedTuple):
    judgements: list[Judgement]
    games: dict[int, int]
    """By seat."""

    unfinished: int
    seed: int
    partial: bool


class Account(NamedTuple):
    """Why a seat stands where it does: an even start, with these three added."""

    own_play: Estimate
    others_play: Estimate
    luck: Estimate


def total(parts: Iterable[Estimate], times: float = 1) -> Estimate:
    """Of independent estimates."""
    listed = list(parts)
    value = times * math.fsum(each.value for each in listed) + 0.0
    half = abs(times) * math.hypot(*(each.margin for each in listed))
    return Estimate(value, value - half, value + half)


def running_costs(
    judgements: Sequence[Judgement], seat: int, sides: int, better: int, counts_others: bool
) -> list[tuple[Estimate, Estimate]]:
    """After each of a seat's decisions, and at the end: what each side's play has brought it."""
    own, others, found = NOTHING, NOTHING, []
    for each in judgements:
        if (each.made.seat - seat) % sides == 0:
            own = total([own, total([each.part], -better)])
        elif counts_others:
            others = total([others, total([each.part], better)])
        if each.made.seat == seat:
            found.append((own, others))
    return [*found, (own, others)]


def settled(play: tuple[Estimate, Estimate], standing: Estimate, even: float) -> Account:
    """Luck is all that play does not explain."""
    return Account(*play, total([standing.shifted(-even), total(play, -1)]))


def grade_of(objective: Objective, gap: Sums | None, among: int) -> str:
    """A mistake must be clear among so many decisions, and a doubtful move only by itself."""
    if not gap:
        return BEST
    cost = gain_estimate(objective, gap, among)
    if cost.low > 0:
        return BLUNDER if cost.value >= objective.blunder else MISTAKE
    return DOUBTFUL if gain_estimate(objective, gap).low > 0 else FINE


def part_of_sum(objective: Objective, gap: Sums | None, parts: int) -> Estimate:
    """The parts share one allowance for outcomes that are too rare to have come up."""
    if not gap:
        return Estimate(0.0, 0.0, 0.0)
    value = gap.total / gap.games
    variance = max(gap.squares - gap.total * value, 0) / (gap.games - 1) / gap.games
    variance += unseen_error(gap.games, objective.swing) ** 2 / parts
    variance = max(variance, (objective.least_margin(gap.different) / Z) ** 2) * bool(gap.different)
    half = critical_value(gap.games - 1) * math.sqrt(variance)
    return Estimate(value, value - half, value + half)


def plot_chances(
    ax: Axes | None,
    who: str,
    places: Sequence[int],
    line: Sequence[Estimate],
    label: str,
    mistakes: Mapping[int, str],
) -> Axes:
    """`mistakes` are by index in the line, each with the number that it has in the list, if any."""
    note = "After each choice, from what the seat knew" + (
        "; ▼ marks a mistake" if mistakes else ""
    )
    title, scale = f"{who}: the chance of winning", Scale(label, percent=True)
    ax = charts.curves(ax, title, note, _ACROSS, places[: len(line)], {"": line}, scale)
    numbered = [index for index in mistakes if mistakes[index]]
    for index, number in mistakes.items():
        rise = -15 if index in numbered[1::2] and line[index].value > _ROOM_BELOW else 7
        point = places[index], line[index].value
        ax.plot(*point, "v", color=COLOURS[1], markersize=8, clip_on=False)
        ax.annotate(number, point, (0, rise), textcoords="offset points", ha="center", color=INK)
    ax.set_ylim(-0.02, 1.08)
    return ax


def plot_luck(
    ax: Axes,
    who: str,
    places: Sequence[int],
    lines: Mapping[str, Sequence[Estimate]],
    scale: Scale,
) -> Axes:
    note, length = "Running totals, with 95% intervals", max(map(len, lines.values()))
    title = f"{who}: luck and play"
    return charts.curves(ax, title, note, _ACROSS, places[:length], lines, scale, 0)

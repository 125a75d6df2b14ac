"""What `variants` measures of a rule set, and the words for a change in each."""

from collections.abc import Sequence
from typing import NamedTuple

from simulator.analysis.display.blocks import Scale, distinct
from simulator.analysis.display.figures import RATE_UNIT, amount
from simulator.analysis.shared.metrics import COMEBACK, LOSS_RATE, WIN_RATE, Metric, a_game
from simulator.analysis.statistics.intervals import Estimate
from simulator.core.contract.game import Column, Game

TAIL = 0.05
"""The share of the games that count as the longest."""

LONGEST, STALEMATES, SEAT_ADVANTAGE = "tail", "stalemates", "seat_advantage"
MINUTES = "minutes"
SEAT_RATES = (WIN_RATE, LOSS_RATE)


class Finding(NamedTuple):
    value: Estimate
    difference: Estimate
    """From the first rule set."""


class Measure(NamedTuple):
    name: str
    scale: Scale

    noun: str
    """What it is called within a sentence."""

    news: tuple[str, str]
    """What to say if it rises, and if it falls."""

    unit: str = ""

    is_told: bool = True
    """A count that grows with the number of hands is only data. Its share of them is told."""

    twin: str = ""
    """The sensible players' measure, if this is the same at another table."""

    out_of: str = RATE_UNIT
    """The unit of a change, if this is a rate."""

    def among(self, level: str, name: str) -> "Measure":
        """The same at a table of other equals."""
        players = f"{level} players"
        more, less = (f"Among {players}, {each[0].lower()}{each[1:]}" for each in self.news)
        return self._replace(
            name=f"{name}_{level}",
            scale=self.scale._replace(label=f"{self.scale.label} among {players}"),
            noun=f"{self.noun} among {players}",
            news=(more, less),
            twin=self.name,
        )

    def told(self, before: Finding, after: Finding) -> str:
        """A sentence on a change that is clear."""
        old, new = (self._amount(each.value.value, after.difference) for each in (before, after))
        return f"{self.news[after.difference.sign < 0]}: {new}{self.unit}, against {old}."

    def in_brief(self, before: Finding, after: Finding) -> str:
        """The same as a clause, with no more digits than tell the two apart."""
        gap = max(abs(after.difference.value), after.difference.half_width)
        like = Estimate(0, -gap, gap)
        old, new = (self._amount(each.value.value, like) for each in (before, after))
        news = self.news[after.difference.sign < 0]
        return f"{news[0].lower()}{news[1:]} ({new}{self.unit}, against {old})"

    def _amount(self, value: float, like: Estimate) -> str:
        _, percent, signed = self.scale
        return amount(value, like, percent, "+" * signed) + "%" * (percent and not signed)


def either(sentence: str, up: str, down: str) -> tuple[str, str]:
    return sentence.format(up), sentence.format(down)


def table_measures(game: Game, seats: Sequence[str] = ()) -> list[Measure]:
    """Those of one table, in the order of `Tables.moments`. `seats` labels a table of one's own."""
    label = game.game_columns[game.length].label
    unit = f" {label.lower()}"
    return [
        Measure(
            game.length,
            Scale(a_game(label)),
            "length",
            either("Games are {}", "longer", "shorter"),
            unit,
        ),
        Measure(
            MINUTES,
            Scale("Minutes a game"),
            "minutes",
            either("Games are {}", "longer", "shorter"),
            " minutes",
        ),
        Measure(
            LONGEST,
            Scale(f"{label} in the longest {TAIL:.0%} of games"),
            "the longest games",
            either(f"The longest {TAIL:.0%} are {{}}", "longer", "shorter"),
            unit,
        ),
        _frequency(STALEMATES, "Stalemates"),
        Measure(
            SEAT_ADVANTAGE,
            Scale("Extra wins of seat 0", percent=True, change=True),
            "seat advantage",
            either("Seat 0 is {} off", "better", "worse"),
            f" {RATE_UNIT}",
        ),
        *(_count(name, each) for name, each in game.game_columns.items() if name != game.length),
        *(
            _frequency(f"{name}_share", each.label)._replace(out_of="hands in 100")
            for name, each in shares_of_hands(game).items()
        ),
        *(_of_seat(rate, *each) for each in enumerate(distinct(seats)) for rate in SEAT_RATES),
    ]


def _of_seat(rate: Metric, index: int, label: str) -> Measure:
    verb = "wins" if rate == WIN_RATE else "comes last"
    news = (f"Your {label} {verb} more often", f"Your {label} {verb} less often")
    scale = Scale(f"{rate.label} of {label}", percent=True)
    return Measure(f"{rate.name}[{index}]", scale, f"the {rate.label.lower()} of {label}", news)


def _frequency(name: str, label: str) -> Measure:
    news = either(f"{label} are {{}}", "commoner", "rarer")
    return Measure(name, Scale(label, percent=True), label.lower(), news)


def _count(name: str, column: Column) -> Measure:
    label = column.label
    if name == COMEBACK:
        return _frequency(name, label)
    news = either(f"There are {{}} {label.lower()}", "more", "fewer")
    return Measure(name, Scale(a_game(label)), label.lower(), news, " a game", not column.share_of)


def shares_of_hands(game: Game) -> dict[str, Column]:
    return {name: each for name, each in game.game_columns.items() if each.share_of}

"""Finds the one line that gains most over some cases, by a beam search over its conditions.

Libraries for rules and trees predict a label. Here each position has its own actions, each with its
own worth, and a condition on the action changes which one a line makes.
"""

import itertools
from collections.abc import Iterator, Sequence
from typing import Any, Final, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from simulator.compiler.native import native
from simulator.core.contract.phrases import RANK, Amount
from simulator.core.jit import kernel
from simulator.core.notation.ranks import RANKS
from simulator.explanation.cases import Cases
from simulator.explanation.lines import MOST_CONDITIONS, Condition, Line, Vocabulary
from simulator.runs.matches.match import Counts
from simulator.runs.matches.totals import Floats

NO_PICK: Final = -1
_BINS: Final = 64
_BEAM = 10
_OF_A_LINE = 3  # so many ways to add to a line go forward, each on another column
_ROUND = np.array(
    [*range(16), *range(20, 50, 5), *range(50, 101, 10), 125, 150, 200, 250, 300, 400, 500]
)
_FEW_VALUES = 16


def round_thresholds(values: NDArray[Any], is_rank: bool) -> Floats:
    """Numbers that a person would remember, each of which parts these values in its own way."""
    distinct = np.unique(values)
    if len(distinct) < 2:
        return np.zeros(0)
    spread = np.quantile(values, np.linspace(0.05, 0.95, 19), method="lower")
    wanted = [float(f"{each:.1g}") for each in spread] + [
        float(f"{each:.2g}") for each in spread[::3]
    ]
    if np.all(distinct % 1 == 0):
        below = -_ROUND[(_ROUND % 10 == 0) | (_ROUND <= 5)]
        wanted = [*_ROUND, *below, *(each for each in wanted if abs(each) > _ROUND[-1])]
    elif len(distinct) <= _FEW_VALUES:
        wanted += [float(f"{each:.2g}") for each in distinct]
    ordered = np.array(sorted(set(wanted), key=lambda each: (_digits(each), abs(each), each)))
    ordered = ordered[ordered >= min(RANKS)] if is_rank else ordered
    cuts, first = np.unique(distinct.searchsorted(ordered), return_index=True)
    return np.sort(ordered[np.sort(first[(cuts > 0) & (cuts < len(distinct))])[: _BINS - 2]])


def _digits(number: float) -> int:
    """Of two thresholds that part the values alike, 1 reads best, and then the shorter."""
    return 0 if number == 1 else len(f"{abs(number):g}".replace(".", "").strip("0"))


@kernel
def _tally(
    fitting: list[int],
    owners: list[int],
    gains: list[int],
    of_positions: list[list[int]],
    of_actions: list[list[int]],
    at_least: list[list[int]],
    under: list[list[int]],
) -> None:
    """By column and bin, how the line's gain changes as a further threshold passes that bin."""
    start = 0
    while start < len(fitting):
        owner, end = owners[fitting[start]], start + 1
        while end < len(fitting) and owners[fitting[end]] == owner:
            end += 1
        bins, gain = of_positions[owner], gains[fitting[start]]
        for column in range(len(bins) if gain else 0):
            at_least[column][0] += gain
            at_least[column][int(bins[column]) + 1] -= gain
            under[column][int(bins[column]) + 1] += gain
        _tally_actions(
            fitting[start:end], gains, of_actions, at_least[len(bins) :], under[len(bins) :]
        )
        start = end


@kernel
def _tally_actions(
    fitting: list[int],
    gains: list[int],
    of_actions: list[list[int]],
    at_least: list[list[int]],
    under: list[list[int]],
) -> None:
    """An action is made at the thresholds that it passes, and that none before it does."""
    for column in range(len(at_least)):
        highest, lowest = -1, _BINS - 1
        for action in fitting:
            own, gain = int(of_actions[action][column]), gains[action]
            if own > highest:
                at_least[column][highest + 1] += gain
                at_least[column][own + 1] -= gain
                highest = own
            if own < lowest:
                under[column][own + 1] += gain
                under[column][lowest + 1] -= gain
                lowest = own


class Scored(NamedTuple):
    score: int
    """Its gain, less the price of the line and of each condition."""
    line: Line


class LineSearch:
    def __init__(self, vocabulary: Vocabulary, cases: Cases) -> None:
        self._vocabulary, self._cases = vocabulary, cases
        self._split = vocabulary.first_of_action
        self.owners = np.arange(len(cases.sizes), dtype=np.int32).repeat(cases.sizes)
        columns = range(len(vocabulary.columns))
        self._thresholds = [self._thresholds_of(column) for column in columns]
        bins = [
            self._thresholds[column].searchsorted(self._numbers(column), "right").astype(np.uint8)
            for column in columns
        ]
        self._bins = [np.column_stack(each) for each in (bins[: self._split], bins[self._split :])]
        self._orders = [self._order(move) for move in range(len(vocabulary.moves))]

    def _numbers(self, column: int) -> NDArray[Any]:
        if column < self._split:
            return self._cases.of_positions[:, column]
        return self._cases.of_actions[:, column - self._split]

    def _thresholds_of(self, column: int) -> Floats:
        term = self._vocabulary.term(column)
        is_rank = isinstance(term, Amount) and term.unit == RANK
        return round_thresholds(self._numbers(column), is_rank) if term else np.zeros(0)

    def _order(self, move: int) -> NDArray[np.int32]:
        """The actions that are such a move, by position and then as the move prefers them."""
        actions = np.arange(len(self.owners), dtype=np.int32)
        actions = self._meeting(actions, self._vocabulary.needs(move))
        keys = [sign * self._numbers(at)[actions] for at, sign in self._vocabulary.keys(move)]
        return actions[np.lexsort((*reversed(keys), self.owners[actions]))]

    def _meeting(self, actions: Any, conditions: Sequence[Condition]) -> NDArray[np.int32]:
        for column, at_least, threshold in conditions:
            meets = (self._numbers(column) >= threshold) == at_least
            actions = actions[meets[self.owners[actions] if column < self._split else actions]]
        return cast(NDArray[np.int32], actions)

    def picks(self, line: Line) -> Counts:
        """By position, the action that the line makes, or NO_PICK."""
        fitting = self._meeting(self._orders[line.move], line.conditions)
        firsts = fitting[np.diff(self.owners[fitting], prepend=-1) != 0]
        picks = np.full(len(self._cases.sizes), NO_PICK)
        picks[self.owners[firsts]] = firsts
        return picks

    def best(self, is_open: Any, gains: Counts, price: int, seeds: Sequence[Line]) -> list[Scored]:
        """Good lines for the open positions, best first. The `seeds` are tried with one change."""
        orders = [each[is_open[self.owners[each]]] for each in self._orders]
        found: dict[Line, int] = {}

        def grow(lines: Sequence[Line]) -> list[Line]:
            grown: dict[Line, int] = {}
            for line in lines:
                for gain, longer in self._longer(line, orders[line.move], gains):
                    found[longer] = gain - price * (1 + len(longer.conditions))
                    grown |= {longer: gain} if longer != line else {}
            return sorted(grown, key=lambda line: -grown[line])[:_BEAM]

        def ranked() -> list[Line]:
            return sorted(found, key=lambda line: (-found[line], len(line.conditions)))

        beam = [Line(move, ()) for move, order in enumerate(orders) if len(order)]
        for _ in range(MOST_CONDITIONS):
            beam = grow(beam)
        for lines in (seeds, ranked()[:2]):
            grow(list(dict.fromkeys(each for line in lines for each in _shorter(line))))
        grow(_shorter(ranked()[0]) if found else [])
        return [Scored(found[line], line) for line in ranked()]

    def _longer(self, line: Line, order: Any, gains: Counts) -> Iterator[tuple[int, Line]]:
        """The line itself, and the best with one more condition, each with its gain."""
        sums = np.zeros((2, len(self._thresholds), _BINS + 1), np.int64)
        fitting = self._meeting(order, line.conditions)
        native(_tally)(fitting, self.owners, gains, *self._bins, *sums)  # type: ignore[arg-type]
        sums = sums.cumsum(axis=2)
        own = int(sums[0, 0, 0])
        yield own, line
        options = []
        for column, thresholds in enumerate(self._thresholds):
            if len(thresholds) and self._vocabulary.may_ask(line.move, column):
                by_way = sums[:, column, 1 : len(thresholds) + 1]
                way, at = np.unravel_index(by_way.argmax(), by_way.shape)
                condition = Condition(column, bool(way == 0), float(thresholds[at]))
                options.append((int(by_way[way, at]), condition))
        options = sorted((each for each in options if each[0] != own), key=lambda each: -each[0])
        for gain, condition in options[:_OF_A_LINE]:
            yield gain, Line(line.move, tuple(sorted((*line.conditions, condition))))


def _shorter(line: Line) -> list[Line]:
    kept = itertools.combinations(line.conditions, max(len(line.conditions) - 1, 0))
    return [Line(line.move, each) for each in kept]

"""Fits an ordered list of lines to cases: adds the best line, and refits each in its place."""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np

from simulator.explanation.cases import Cases
from simulator.explanation.line_search import NO_PICK, LineSearch
from simulator.explanation.lines import MOST_LINES, Line, Vocabulary
from simulator.runs.matches.match import Counts

_GRAIN = 1000  # Worths are whole numbers, so that sums are the same on any processor.
_PRICE = 0.2  # of a line and of a condition, in standard errors of all that there is to gain
_PRICE_IN_COPYING = 0.002  # of the positions in which the teacher departs from the base
_BONUS = 0.5  # for doing as the teacher does, in mean costs of not doing so, at even odds
_MOST_ODDS = 200
_LEAST_COST = 0.02  # of a difference's standard deviation
_CHECKED = 12
_SWEEPS = 2

Lines = tuple[Line, ...]


def first_applying(picks: Sequence[Counts], otherwise: Counts) -> Counts:
    """By position, the action of the first line that has one."""
    for each in reversed(picks):
        otherwise = np.where(each == NO_PICK, otherwise, each)
    return otherwise


class Fitter:
    def __init__(
        self, vocabulary: Vocabulary, cases: Cases, most: int, stop: Callable[[], bool]
    ) -> None:
        self._search, self._most, self._stop = LineSearch(vocabulary, cases), most, stop
        self._values = cases.values
        self._taught, self._usual = cases.starts + cases.taught, cases.starts + cases.usual
        self._departures = int(np.count_nonzero(self._taught != self._usual))
        self._is_taught = np.zeros(len(cases.actions), np.int64)
        self._is_taught[self._taught] = 1
        self._picks = lru_cache(4 * MOST_LINES)(self._search.picks)
        self._worths, self._price = self._is_taught, 1

    def copying(self) -> tuple[Lines, float]:
        """The lines that do most nearly as the teacher does, and the share of its departures from
        the base that they account for."""
        self._worths = self._is_taught
        self._price = math.ceil(_PRICE_IN_COPYING * self._departures)
        lines = self._fit(())
        return lines, self._agreement(lines) / max(self._departures, 1)

    def gaining(self, start: Lines, copied: float, leniency: float) -> Lines:
        """The lines that gain most, beginning from these. The more of the teacher that lines can
        copy, the more it counts to do just as it does, which no luck blurs. With `leniency`,
        a line need gain so many times less."""
        costs = self._values[self._taught] - self._values[self._usual]
        noise, count = math.sqrt(math.fsum(costs**2)), max(self._departures, 1)
        cost = max(math.fsum(costs) / count, _LEAST_COST * noise / math.sqrt(count)) or 1.0
        bonus = _BONUS * min(copied / max(1 - copied, 1 / _MOST_ODDS), _MOST_ODDS)
        worths = self._values / cost + bonus * self._is_taught
        self._worths = np.rint(_GRAIN * worths).astype(np.int64)
        price = _PRICE / leniency * noise / cost + bonus * _PRICE_IN_COPYING * count
        self._price = math.ceil(_GRAIN * price)
        return self._fit(start)

    def _fit(self, lines: Lines) -> Lines:
        for _ in range(_SWEEPS + (not lines)):
            before = lines
            lines = self._grown(self._refitted(lines))
            if lines == before:
                break
        return lines

    def _grown(self, lines: Lines) -> Lines:
        """Once it is full, a new line may still take the place of the weakest."""
        for _ in range(2 * self._most):
            slots = dict.fromkeys([0, len(lines)])
            longer = self._best([self._with_line(lines, slot) for slot in slots])
            if len(longer) > self._most:
                longer = self._best([without(longer, at) for at in range(len(longer))])
            if self._score(longer) <= self._score(lines):
                break
            lines = longer
        return lines

    def _refitted(self, lines: Lines) -> Lines:
        for line in lines:
            if line in lines:
                slot = lines.index(line)
                others = without(lines, slot)
                lines = self._best([others, lines, self._with_line(others, slot, [line])])
        return lines

    def _with_line(self, lines: Lines, slot: int, seeds: Sequence[Line] = ()) -> Lines:
        """With the best line for that slot that brings play nearer to the teacher's, if any does.
        It is then moved to wherever it does most."""
        if self._stop():
            raise KeyboardInterrupt
        picks = [self._picks(line) for line in lines]
        is_open = first_applying(picks[:slot], np.full(len(self._usual), NO_PICK)) == NO_PICK
        otherwise = self._worths[first_applying(picks[slot:], self._usual)]
        gains = self._worths - otherwise[self._search.owners]
        agreement = self._agreement(lines)
        for score, line in self._search.best(is_open, gains, self._price, seeds)[:_CHECKED]:
            placed = [(*lines[:at], line, *lines[at:]) for at in (slot, *range(len(lines) + 1))]
            if score > 0 and self._agreement(placed[0]) > agreement:
                return self._best(placed)
        return lines

    def _chosen(self, lines: Lines) -> Counts:
        return first_applying([self._picks(line) for line in lines], self._usual)

    def _agreement(self, lines: Lines) -> int:
        """In how many more positions than the base they do as the teacher does."""
        agreeing = int(np.count_nonzero(self._chosen(lines) == self._taught))
        return agreeing - (len(self._taught) - self._departures)

    def _score(self, lines: Lines) -> int:
        parts = sum(1 + len(line.conditions) for line in lines)
        return int(self._worths[self._chosen(lines)].sum()) - self._price * parts

    def _best(self, lists: Sequence[Lines]) -> Lines:
        return max(lists, key=self._score)


def without(lines: Lines, index: int) -> Lines:
    return (*lines[:index], *lines[index + 1 :])

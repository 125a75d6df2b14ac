"""What is kept of two candidates' games, the difference that they show, and when that is enough."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from simulator.analysis.shared.metrics import Judging, Metric
from simulator.analysis.shared.paired import Scores, measured
from simulator.analysis.statistics.intervals import Bets, Estimate
from simulator.analysis.statistics.moments import by_deal
from simulator.runs.matches.match import Batch, Counts, Summable
from simulator.runs.matches.totals import Floats, Histogram

_HEADROOM = 2  # for a metric without bounds, over the largest difference so far


@dataclass(frozen=True)
class PairedScores(Summable):
    """The scores of A and B, or of A alone if B's figure is the fair share."""

    fixed = ("sides", "flatters_b")

    scores: Scores
    sides: int
    leads: Histogram
    """Of A's total less B's in each deal, in the metric's whole numbers."""

    flatters_b: bool = False
    """B leaves games unfinished and so gets less than the fair share, but was not played."""

    @classmethod
    def of(cls, metric: Metric, sides: int, batches: Sequence[Batch]) -> "PairedScores":
        players = batches[0].seats.shape[1]
        judging = Judging(sides)
        totals = by_deal(judging.charged(metric, measured(metric, batches), batches), players)
        fair = round((metric.fair_share(sides) or 0) * metric.unit(players) * players)
        leads = totals[0] - (totals[1] if len(batches) > 1 else fair)
        return cls(Scores.of(metric, judging, batches), sides, Histogram.of(leads))

    @property
    def fair_share(self) -> float | None:
        """B's figure, if it was not played."""
        return None if len(self.scores.squares) > 1 else self.scores.metric.fair_share(self.sides)

    @property
    def never_differed(self) -> bool:
        return not self.differences()[0].any()

    def differences(self) -> tuple[Floats, Counts]:
        """Each difference that a deal has shown, a game, and how many deals did."""
        seen, scores = self.leads.counts > 0, self.scores
        unit = scores.metric.unit(scores.players) * scores.players
        return self.leads.values[seen] / unit, self.leads.counts[seen]

    def figures(self) -> list[Estimate]:
        """A's and B's."""
        bounds, fair = self.scores.metric.bounds(self.sides), self.fair_share
        played = [each.within(*bounds) for each in self.scores.means().each()]
        return played if fair is None else [*played, Estimate(fair, fair, fair)]

    def difference(self, *, anytime: bool = False) -> Estimate:
        """A less B. `anytime` gives the wider interval that allows for stopping once it decides."""
        means, fair = self.scores.means(), self.fair_share
        found = means.less(1).each()[0] if fair is None else means.each()[0].shifted(-fair)
        if anytime:
            found = self.bets().interval()._replace(value=found.value)
        least, most = self._bounds()
        if self.flatters_b and fair is not None:  # B's figure may be anywhere down to the worst.
            metric = self.scores.metric
            room = fair - metric.bounds(self.sides)[metric.better < 0]
            low, high = found.within(least, most)[1:]
            return Estimate(found.value, low + min(room, 0), high + max(room, 0))
        return found.within(least, most)

    def winner(self, difference: Estimate, at_table: Sequence[bool]) -> int | None:
        """0 for A and 1 for B, if the difference shows one of them to be better.

        One that is also an opponent, by `at_table`, may have stalled the other's games. Its lead
        must then survive the other's doing as well as itself in the extra unfinished ones.
        """
        metric = self.scores.metric
        if not difference.sign:
            return None
        leader = int(difference.sign != metric.better)
        unfinished = [*self.scores.unfinished.tolist(), 0]
        extra = at_table[leader] * (unfinished[1 - leader] - unfinished[leader]) / self.scores.games
        worst = metric.bounds(self.sides)[metric.better < 0]
        worth = abs(self.figures()[leader].value - (worst if math.isfinite(worst) else 0))
        return leader if min(abs(difference.low), abs(difference.high)) > extra * worth else None

    def bets(self) -> Bets:
        values, counts = self.differences()
        least, most = self._bounds()
        if math.isinf(most):
            spread = math.sqrt(self.scores.game_variances().sum())
            most = _HEADROOM * max(abs(values).max(initial=1), spread)
            least = -most
        return Bets(values, counts, least, most)

    def _bounds(self) -> tuple[float, float]:
        metric, fair = self.scores.metric, self.fair_share
        if fair is None:
            return metric.difference_bounds(self.sides)
        least, most = metric.bounds(self.sides)
        return least - fair, most - fair

    def games_if_independent(self) -> int:
        """How many games each, all dealt afresh, would have given as tight an interval."""
        means = self.scores.means()
        error = (means.less(1) if self.fair_share is None else means).errors[0]
        # The allowance for rare events is made on both sides, or it would count against pairing.
        variance = self.scores.game_variances().sum() + means.slack.max() * self.scores.games
        return int(np.rint(variance / error**2)) if self.scores.deals > 1 else self.scores.games


class Stopping(NamedTuple):
    games: int
    precision: float | None
    until_decided: bool
    at_table: tuple[bool, ...]
    """Whether A, and whether B, is also one of the opponents."""

    @property
    def early(self) -> bool:
        return self.until_decided or self.precision is not None

    def is_met(self, pair: PairedScores) -> bool:
        is_clear = self.until_decided and pair.bets().rule_out(0)
        if is_clear and pair.winner(pair.difference(anytime=True), self.at_table) is not None:
            return True
        return self.precision is not None and self._half_width(pair) <= self.precision

    def games_expected(self, pair: PairedScores) -> int:
        """A guess at the games for each candidate, for the progress bar."""
        if self.precision is None or pair.scores.deals < 2:
            return self.games
        shortfall = self._half_width(pair) / self.precision
        needed = pair.scores.games * shortfall * shortfall
        return int(min(self.games, max(needed, pair.scores.games)))

    def _half_width(self, pair: PairedScores) -> float:
        return pair.difference(anytime=self.until_decided).half_width

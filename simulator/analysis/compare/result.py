"""The result of `compare`."""

from collections.abc import Iterator, Sequence
from typing import Any

from simulator.analysis.compare.paired_scores import PairedScores, Stopping
from simulator.analysis.display import charts
from simulator.analysis.display.blocks import (
    NO_GAMES,
    Axes,
    Block,
    DataFrame,
    Picture,
    Scale,
    Table,
    Verdict,
)
from simulator.analysis.display.figures import amount, change_heading, change_unit, figure
from simulator.analysis.shared.metrics import how_charged
from simulator.analysis.shared.result import (
    Result,
    Source,
    as_options,
    frame_columns,
    json_fields,
    tidy,
)
from simulator.analysis.statistics.intervals import Estimate, Interval
from simulator.core.notation.errors import counted
from simulator.core.notation.value_types import MOST_GAMES
from simulator.runs.matches.match import Match

_NOTABLE_SHARE = 0.01  # of unfinished games, for the verdict to name it


class Comparison(Result):
    def __init__(
        self, a: Match, b: Match, pair: PairedScores, stopping: Stopping, seed: int, partial: bool
    ) -> None:
        super().__init__(seed, partial)
        self._match = a
        self._labels = [a.lineup[0].label, b.lineup[0].label]
        self._pair = pair
        self._scores = pair.scores
        self._metric = pair.scores.metric
        self._stopping = stopping

        self._difference = pair.difference(anytime=stopping.until_decided)
        self.a, self.b = (Interval(*each) for each in pair.figures())
        """Each one's figure, as (value, low, high)."""
        self.difference = Interval(*self._difference)
        """A less B, as (value, low, high)."""

        winner = pair.winner(self._difference, stopping.at_table)
        self.verdict: str = "undecided" if winner is None else "ab"[winner]
        """Which is better: `a`, `b` or `undecided`."""

    def summary(self) -> "DataFrame":
        """One row: both figures, their difference and the verdict."""
        names = {"strategy_a": self._labels[0], "strategy_b": self._labels[1]}
        found = {"metric": self._metric.name, **frame_columns(self._estimates())}
        return tidy([{**names, **found, "verdict": self.verdict, **self._counts()}])

    def to_dict(self) -> dict[str, Any]:
        return {
            **self._header(),
            "players": self._match.players,
            "strategy_a": self._labels[0],
            "strategy_b": self._labels[1],
            "against": self._opponents(),
            **self._counts(),
            "metric": self._metric.name,
            **json_fields(self._estimates()),
            "verdict": self.verdict,
            "sentence": self._sentence(),
            "b_played": self._pair.fair_share is None,
            "sequential": self._stopping.until_decided,
            "stopped": self._why_stopped(),
        }

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """A's and B's figures, with their intervals."""
        scale = self._metric.scale
        rows = list(zip(self._names(), self._pair.figures(), strict=True))
        fair = self._metric.fair_share(self._pair.sides)
        return charts.intervals(ax, "A and B on the same deals", self._note(), rows, scale, fair)

    def plot_difference(self, ax: "Axes | None" = None) -> "Axes":
        """A less B, with its interval, against zero."""
        label = f"Difference in {self._metric.label.lower()}"
        scale = Scale(label, self._metric.is_rate, change=True)
        title = {"a": "A is better", "b": "B is better"}.get(self.verdict, "Undecided")
        return charts.intervals(ax, title, self._note(), [("A − B", self._difference)], scale, 0)

    def _pictures(self) -> Sequence[Picture]:
        return [
            Picture("How A and B did", self.plot, self._names()),
            Picture("The difference between A and B", self.plot_difference, self._names()),
        ]

    def _note(self) -> str:
        return f"{counted(self._scores.games, 'game')} each, 95% intervals"

    def _names(self) -> list[str]:
        return [f"{letter}: {label}" for letter, label in zip("AB", self._labels, strict=True)]

    def _opponents(self) -> list[str]:
        return [strategy.label for strategy in self._match.opponents]

    def _estimates(self) -> dict[str, Estimate]:
        a, b = self._pair.figures()
        return {"a": a, "b": b, "difference": self._difference}

    def _counts(self) -> dict[str, int]:
        scores, tables = self._scores, len(self._scores.unfinished)
        return {
            "deals": scores.deals,
            "games": scores.games,
            "games_played": tables * scores.games,
            "games_saved": tables * max(self._pair.games_if_independent() - scores.games, 0),
            "unfinished": int(scores.unfinished.sum()),
            "unfinished_a": int(scores.unfinished[0]),
            "unfinished_b": int(scores.unfinished[1:].sum()),
        }

    def _why_stopped(self) -> str:
        if self.partial:
            return "interrupted"
        if self._stopping.until_decided and self.verdict != "undecided":
            return "decided"
        return (
            "precision"
            if self._difference.half_width <= (self._stopping.precision or 0)
            else "games"
        )

    def _sentence(self) -> str:
        return " ".join([self._finding(), *self._caveats()])

    def _caveats(self) -> Iterator[str]:
        unfinished, games = self._scores.unfinished.tolist(), self._scores.games
        if self._pair.never_differed and self._scores.deals > 1 and not any(unfinished):
            yield "They came out level on every deal, so they may play alike under these rules."
        if max(unfinished) > _NOTABLE_SHARE * games:
            shares = (
                f"{n / games:.1%} of {who}'s" for who, n in zip("AB", unfinished, strict=False)
            )
            yield f"Of the games, {' and '.join(shares)} were unfinished."
        if self._pair.flatters_b:
            yield (
                "B leaves games unfinished, and this run does not hold its games: "
                "repeat the command to play them."
            )

    def _finding(self) -> str:
        (a, b), what, rate = self._labels, self._metric.label.lower(), self._metric.is_rate
        value, low, high = found = self._difference
        if not self._scores.deals:
            return NO_GAMES
        if not found.half_width > 0:
            return f"Undecided: there are too few games to tell {a} from {b}."
        if self.verdict == "undecided":
            span = f"{amount(low, found, rate, '+')} and {amount(high, found, rate, '+')}"
            leader, other = (a, b) if value * self._metric.better > 0 else (b, a)
            doubt = (
                f" That favours {leader}, but as an opponent it may have stalled games that "
                f"{other} would have won."
            )
            return (
                f"Undecided: the {what} of {a} minus that of {b} "
                f"lies between {span}{change_unit(rate)}.{doubt if found.sign else ''}"
            )
        better, worse = (a, b) if self.verdict == "a" else (b, a)
        least, most = (amount(each, found, rate) for each in sorted([abs(low), abs(high)]))
        return (
            f"{better} is better than {worse}: its {what} is "
            f"{'higher' if self._metric.better > 0 else 'lower'} "
            f"by {amount(abs(value), found, rate)}{change_unit(rate)} "
            f"(95% interval {least} to {most})."
        )

    def _blocks(self) -> Sequence[Block]:
        rate, counts = self._metric.is_rate, self._counts()
        rows = [
            [name, figure(each, percent=rate)]
            for name, each in zip(self._names(), self._pair.figures(), strict=True)
        ]
        rows.append(
            [change_heading("A − B", rate), figure(self._difference, percent=rate, change=True)]
        )
        effort = f"{counted(counts['games'], 'game')} each on {counted(counts['deals'], 'deal')}"
        opponents = ", ".join(dict.fromkeys(self._opponents()))
        return [
            self._heading(self._match, effort),
            Verdict(self._sentence()),
            Table(f"Against {opponents}", ["Strategy", self._metric.label], rows),
            " ".join(self._remarks()),
        ]

    def _remarks(self) -> list[str]:
        counts, remarks = self._counts(), []
        if not self._pair.never_differed:
            remarks.append(_about_pairing(counts["games_played"], counts["games_saved"]))
        if self._pair.fair_share is not None and not self._pair.flatters_b:
            remarks.append("B was not played: against copies of itself it gets an even share.")
        if self._stopping.early and self._why_stopped() == "games":
            remarks.append("The run reached its limit of games; raise --games to go on.")
        remarks.append(f"Unfinished games: {counts['unfinished']:,}.")
        if counts["unfinished"]:
            remarks.append(how_charged(self._metric))
        remarks.append("Intervals are 95%.")
        if self._stopping.until_decided:
            remarks.append("The difference's interval is wider, to allow for stopping early.")
        return remarks

    def _source(self) -> Source:
        stopping, opponents = self._stopping, self._opponents()
        words = self._labels + as_options(
            against=set(opponents) != {self._labels[1]} and opponents,
            players=self._match.players,
            metric=self._metric.name,
            precision=stopping.precision,
            until_decided=stopping.until_decided,
        )
        games = self._scores.games if self.partial else stopping.games
        cap = None if games == MOST_GAMES else games
        return Source("compare", self._match.game, [self._match.rules], words, cap)


def _about_pairing(played: int, saved: int) -> str:
    if not saved:
        return "Using the same deals saved no games here: separate deals would have done as well."
    return (
        f"Using the same deals saved {counted(saved, 'game')}: separate deals would have taken "
        f"{1 + saved / played:,.2f} times as many."
    )

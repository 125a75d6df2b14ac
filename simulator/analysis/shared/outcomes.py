"""The estimates that a match's totals give, where every game had its own deal, and their tables."""

from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from simulator.analysis.display.blocks import NO_GAMES, Block, Side, Table, Verdict, distinct
from simulator.analysis.display.figures import RATE_UNIT, common_margin, figure, sparkline
from simulator.analysis.shared.metrics import COMEBACK, WIN_RATE, Metric, strategy_metrics
from simulator.analysis.shared.paired import side_labels
from simulator.analysis.statistics.intervals import Estimate, bounded_mean, mean_of, rate_of, wilson
from simulator.core.notation.errors import ordinal
from simulator.runs.matches.match import PARTNERSHIPS, Counts, Match
from simulator.runs.matches.totals import Histogram, Standings, Totals

QUANTILES = {"p5": 0.05, "median": 0.5, "p95": 0.95, "p99": 0.99}

Figures = dict[str, Estimate]
"""By the name of the metric."""
_QUANTILE_HEADS = ("5%", "Median", "95%", "99%")


def quantiles(histogram: Histogram) -> dict[str, float]:
    return {name: histogram.quantile(share) for name, share in QUANTILES.items()}


def histogram_rows(
    histogram: Histogram, count: str, low: int = 0, width: int = 1
) -> list[dict[str, float]]:
    """A row for each value that came up. Value `i` stands for `low + i * width`."""
    total = int(histogram.counts.sum())
    pairs = zip(histogram.values.tolist(), histogram.counts.tolist(), strict=True)
    return [
        {"value": low + value * width, count: times, "share": times / total}
        for value, times in pairs
        if times
    ]


class Outcomes(NamedTuple):
    match: Match
    totals: Totals

    @property
    def labels(self) -> list[str]:
        return [strategy.label for strategy in self.match.lineup]

    def by_entry(self) -> list[Figures]:
        return self._each(self.totals.standings.sum(axis=1), self.totals.by_entry)

    def by_seat(self) -> list[Figures]:
        return self._each(self.totals.standings.sum(axis=0), self.totals.by_seat)

    def _each(self, standings: Counts, columns: Mapping[str, Sequence[Histogram]]) -> list[Figures]:
        return [
            self.figures_of(counts)
            | {f"mean_{name}": histogram_mean(parts[index]) for name, parts in columns.items()}
            for index, counts in enumerate(standings)
        ]

    def figures_of(self, standings: Counts) -> Figures:
        """From how often each of `Standings.every` came up, in one seat of each of some games."""
        every = Standings.every(self.match.players)
        return {
            "win_rate": rate_of(every.win, standings),
            "loss_rate": rate_of(every.loss, standings),
            "mean_place": bounded_mean(every.mean_place, standings, 1, self.match.sides),
        }

    def places(self) -> list[list[Estimate]]:
        """By entry, its share of each place."""
        every = Standings.every(self.match.players)
        shares = [every.share_of_place(place + 1) for place in range(self.match.sides)]
        by_entry = self.totals.standings.sum(axis=1)
        return [[rate_of(share, counts) for share in shares] for counts in by_entry]

    def means(self) -> Figures:
        return {
            name: histogram_mean(self.totals.by_game[name]) for name in self.match.game.game_columns
        }

    def unfinished(self) -> Estimate:
        return wilson(self.totals.unfinished, self.totals.games)

    def lengths(self) -> dict[str, Histogram]:
        columns = self.match.game.game_columns.items()
        return {name: self.totals.by_game[name] for name, each in columns if each.distribution}

    def tally(self, name: str) -> list[Histogram]:
        """By entry, over the tally's bins."""
        return [Histogram(0, counts) for counts in self.totals.tallies[name]]

    def even_share(self, metric: Metric) -> float | None:
        """What each entry would get if all were equal: less where some games have no winner."""
        if metric.fair_share(self.match.sides) is None or not self.totals.games:
            return None
        return fmean(figures[metric.name].value for figures in self.by_entry())

    @property
    def side_labels(self) -> list[str]:
        """With partners, the first two entries stand for their sides."""
        return side_labels(self.labels, self.match.partners)

    def partnerships(self) -> list[list[int]]:
        """The entries of each. Partners have the same results."""
        entries = list(range(self.match.players))
        return [entries[side::PARTNERSHIPS] for side in range(PARTNERSHIPS * self.match.partners)]


def histogram_mean(histogram: Histogram) -> Estimate:
    """Of a count that has only ever been 0 or 1, it is a rate."""
    if histogram.low >= 0 and histogram.low + len(histogram.counts) <= 2:
        return rate_of(histogram.values, histogram.counts)
    return mean_of(histogram.values, histogram.counts)


def simulation_blocks(found: Outcomes) -> Iterator[Block]:
    labels, by_entry = distinct(found.labels), found.by_entry()
    by_side = Side("Side" if found.match.partners else "Strategy", distinct(found.side_labels))
    yield (
        _verdict(found, by_side.names[0], by_entry[0]) if found.totals.games else Verdict(NO_GAMES)
    )
    yield _results(found, *by_side, by_entry[: len(by_side.names)])
    if found.match.sides > 2 and found.totals.games:
        yield _places(found)
    yield _results(found, "Seat", list(map(str, range(len(labels)))), found.by_seat())
    game = found.match.game
    for name, column in game.seat_columns.items():
        yield spreads(column.label, by_side, found.totals.by_entry[name][: len(by_side.names)])
    for name, tally in game.tallies.items():
        yield spreads(
            tally.label, Side("Strategy", labels), found.tally(name), tally.low, tally.width
        )
    yield _in_a_game(found)
    unfinished = figure(found.unfinished(), percent=True)
    yield f"Unfinished games: {found.totals.unfinished:,}, or {unfinished}. Intervals are 95%."


def _verdict(found: Outcomes, name: str, figures: Figures) -> Verdict:
    rate, fair = figures[WIN_RATE.name], found.even_share(WIN_RATE) or 0.0
    unwon = f"{1 - fair * found.match.sides:z.1%}"
    caveat = "" if unwon == "0.0%" else f" Nobody wins {unwon} of them."
    relation = {1: "more than", -1: "less than", 0: "not clearly different from"}
    return Verdict(
        f"{name} wins {figure(rate, percent=True)} of the games, "
        f"{relation[rate.shifted(-fair).sign]} an even share of {100 * fair:.3g}%.{caveat}"
    )


def _results(found: Outcomes, heading: str, names: Sequence[str], rows: Sequence[Figures]) -> Table:
    metrics = strategy_metrics(found.match.game)
    cells = [
        [name, *(figure(row[metric.name], percent=metric.is_rate) for metric in metrics)]
        for name, row in zip(names, rows, strict=True)
    ]
    return Table(f"By {heading.lower()}", [heading, *(each.label for each in metrics)], cells)


def _places(found: Outcomes) -> Table:
    places = found.places()
    widest = common_margin((each for row in places for each in row), percent=True)
    rows = [
        [label, *(f"{each.value:.1%}" for each in row)]
        for label, row in zip(distinct(found.labels), places, strict=True)
    ]
    header = ["Strategy", *(ordinal(place + 1) for place in range(len(places)))]
    return Table(f"Places (each within ± {widest} {RATE_UNIT})", header, rows)


def _in_a_game(found: Outcomes) -> Table:
    rows, lengths = [], found.lengths()
    for name, mean in found.means().items():
        spread = [""] * (len(QUANTILES) + 1)
        if each := lengths.get(name):
            bars = sparkline(each, each.quantile(0), each.quantile(QUANTILES["p99"]))
            spread = [*map(_whole, quantiles(each).values()), bars]
        label = found.match.game.game_columns[name].label
        rows.append([label, figure(mean, percent=name == COMEBACK), *spread])
    return Table("In a game", ["Count", "Mean", *_QUANTILE_HEADS, "Spread, up to 99%"], rows)


def spreads(
    title: str, side: Side, parts: Sequence[Histogram], low: int = 0, width: int = 1
) -> Table:
    """Quantiles and small histograms on one scale. Value `i` stands for `low + i * width`."""
    pooled = sum(parts[1:], parts[0])
    first, last = pooled.quantile(0.001), pooled.quantile(0.999)
    rows = []
    for label, part in zip(side.names, parts, strict=True):
        values = [low + value * width for value in quantiles(part).values()]
        shown = map(_whole, values) if part.counts.any() else ["–"] * len(values)
        rows.append([label, *shown, sparkline(part, first, last)])
    scale = f"{_whole(low + first * width)} to {_whole(low + last * width)}"
    title = title if width == 1 else f"{title} (rounded down to {width}s)"
    return Table(title, [side.label, *_QUANTILE_HEADS, scale], rows)


def _whole(value: float) -> str:
    return f"{value:,.0f}".replace("nan", "–")

"""Candidates that play the same deals from every seat, and how many deals they play."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from simulator.analysis.shared.metrics import Judging, Metric
from simulator.analysis.statistics.moments import Integers, Means, Moments, by_deal
from simulator.analysis.study import RunOptions
from simulator.core.contract.game import Game
from simulator.core.jit import Rows
from simulator.core.notation.errors import InputError, counted, notice
from simulator.core.notation.value_types import MOST_GAMES
from simulator.core.rules.schema import RuleSet
from simulator.policies.policy import Policy, Strategy
from simulator.runs.execution.runner import Runner
from simulator.runs.matches.match import PARTNERSHIPS, Batch, Match, Summable, table_size
from simulator.runs.matches.totals import Floats

_SLOWNESS = (1000, 20, 5, 1)  # of search, plain Python, a network and rules of thumb


def deals_for(games: int, games_a_deal: int) -> int:
    return -(-games // games_a_deal)


def fresh_deals(count: int, stretch: int = 1) -> range:
    """Deals that no run reaches from the start, nor from any other stretch."""
    return range(stretch * MOST_GAMES, stretch * MOST_GAMES + count)


def round_effort(games: float, digits: int = 1) -> int:
    """A default number of games, rounded down to so many significant digits."""
    whole = str(max(int(games), 1))
    return int(whole[:digits].ljust(len(whole), "0"))


def slowness(lineup: Sequence[Strategy]) -> float:
    """How many times fewer games it plays by default than rules of thumb do."""

    def of(policy: Policy) -> int:
        kinds = (policy.strategy_params, policy.is_python, policy.file_params, True)
        return next(factor for factor, is_one in zip(_SLOWNESS, kinds, strict=True) if is_one)

    seats = [max(of(choice.policy) for choice in each.all_choices()) for each in lineup]
    return sum(seats) / len(seats) if seats else 1


def announce(options: RunOptions, games: int, plan: str) -> None:
    if options.get("progress"):
        notice(f"Playing {counted(games, 'game')}: {plan}.")


def challenge(
    game: Game, rules: RuleSet, candidate: Strategy, against: Sequence[Strategy], players: object
) -> Match:
    """The candidate in one seat, or on one side. The last opponent fills the table."""
    if not game.has_partners(rules):
        size = table_size(game, rules, players, 1 + len(against))
        lineup = (candidate, *against, *[against[-1]] * (size - 1 - len(against)))
        return Match(game, rules, lineup, rotate=True)
    if len(against) > PARTNERSHIPS:
        raise InputError(f"with partners there are two opponents, not {len(against)}")
    table_size(game, rules, players, 1)
    return Match(game, rules, (candidate, against[0], candidate, against[-1]), rotate=True)


def common_table(game: Game, rule_sets: Sequence[RuleSet], players: object, entries: int) -> int:
    """The size that was asked for, or else the smallest at which all these rules can be played."""
    return max(table_size(game, rules, players, entries) for rules in rule_sets)


def side_labels(labels: Sequence[str], partners: bool) -> list[str]:
    """A name for each side of a whole line-up, as in `expert & greedy`."""
    if not partners:
        return list(labels)
    return [" & ".join(labels[side::PARTNERSHIPS]) for side in range(PARTNERSHIPS)]


def stacked(parts: Sequence[Rows]) -> Rows:
    """As `np.stack`, which is slow for records: it would weigh on a run of many matches."""
    joined = np.frombuffer(b"".join(part.tobytes() for part in parts), parts[0].dtype)
    return joined.reshape(len(parts), *parts[0].shape)


def first_entry(batches: Sequence[Batch]) -> Rows:
    """Entry 0's rows, by match and then by game."""
    seats = stacked([batch.seats for batch in batches])
    return seats.take(np.flatnonzero(seats["entry"] == 0)).reshape(seats.shape[:2])


def measured(metric: Metric, batches: Sequence[Batch]) -> Integers:
    """Entry 0's values as they were played, or the games' own, by match and then by game."""
    if metric.better:
        return metric.whole(first_entry(batches), batches[0].seats.shape[1])
    return np.array([batch.games[metric.column] for batch in batches], np.int64)


def _leads(metric: Metric, batches: Sequence[Batch], sides: int) -> Integers:
    """As `measured`. Partners have the same score, so a side's is the mean of its seats'."""
    scores = stacked([batch.seats for batch in batches])[metric.column].astype(np.int64)
    players, own = scores.shape[2], first_entry(batches)[metric.column].astype(np.int64)
    opponents = players - players // sides
    leads: Integers = (own * players - scores.sum(axis=2)) * (metric.unit(players) // opponents)
    return leads


def count_unfinished(batches: Sequence[Batch]) -> Integers:
    counts: Integers = (~stacked([batch.games for batch in batches])["finished"]).sum(axis=1)
    return counts


@dataclass(frozen=True)
class Scores(Summable):
    """How entry 0 did by one metric in some matches, all rotated and of one table size."""

    fixed = ("metric", "players")

    metric: Metric
    players: int
    moments: Moments
    squares: Integers
    """By match, the sum of the squares of single games' values."""

    unfinished: Integers
    uncharged: Integers
    """By match, the sum of the values with unfinished games as they stood."""

    @classmethod
    def of(cls, metric: Metric, judging: Judging | None, batches: Sequence[Batch]) -> "Scores":
        players = batches[0].seats.shape[1]
        if metric.is_lead:
            played = _leads(metric, batches, judging.sides if judging else players)
        else:
            played = measured(metric, batches)
        values = judging.charged(metric, played, batches) if judging else played
        moments, squares = (
            Moments.of(by_deal(values, players)),
            np.einsum("mg,mg->m", values, values),
        )
        return cls(metric, players, moments, squares, count_unfinished(batches), played.sum(axis=1))

    @property
    def deals(self) -> int:
        return self.moments.deals

    @property
    def games(self) -> int:
        """In each match."""
        return self.deals * self.players

    def game_variances(self) -> Floats:
        """By match, the variance of a single game's value."""
        games, unit = max(self.games, 1), self.metric.unit(self.players)
        means = self.moments.sums.astype(float) / games
        variances: Floats = (self.squares.astype(float) / games - means**2).clip(0) / unit**2
        return variances

    def means(self) -> Means:
        """Each match's mean, a game."""
        steps = np.sqrt(self.game_variances()).clip(1) / self.players
        return self.moments.means(self.metric.unit(self.players) * self.players, steps)

    def uncharged_means(self) -> Floats:
        """Each match's mean, with unfinished games as they stood."""
        return replace(self, moments=replace(self.moments, sums=self.uncharged)).means().values


def play_paired(
    runner: Runner, matches: Sequence[Match], deals: range, metric: Metric, judging: Judging | None
) -> Scores:
    """Play rotated matches of one table size on these deals, and score them."""
    return runner.total(matches, deals, partial(Scores.of, metric, judging))

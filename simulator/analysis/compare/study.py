"""`compare`: is A better than B, and by how much?"""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from typing import ClassVar, Unpack

import numpy as np

from simulator.analysis.compare.paired_scores import PairedScores, Stopping
from simulator.analysis.compare.result import Comparison
from simulator.analysis.display.figures import RATE_UNIT
from simulator.analysis.shared.metrics import Metric, find_metric, still_playing
from simulator.analysis.shared.paired import challenge, deals_for
from simulator.analysis.study import RunOptions, begin, execute, flag_option, not_given
from simulator.core.contract.game import find_game
from simulator.core.notation.errors import InputError, quoted
from simulator.core.notation.value_types import MOST_GAMES, parse_games
from simulator.core.rules.rule_sets import RulesLike, resolve_rules
from simulator.policies.strategy_specs import parse_strategies
from simulator.runs.execution.runner import Runner
from simulator.runs.matches.match import Batch, Match

LOOKS = tuple(sorted({16 * math.floor(1.05**look) for look in range(512)}))
"""The numbers of deals after which a run may stop. They do not depend on chunks or on the cap."""

_COARSEST_RATE = 0.25
_DEFAULT_CAP = 10  # times the game's default effort
_TRIAL_GAMES = 5  # times the square root of the games played


def compare(
    game: str,
    a: str,
    b: str,
    *,
    against: str | Sequence[str] | None = None,
    metric: str = "win_rate",
    games: int | float | str | None = None,
    precision: float | str | None = None,
    until_decided: bool = False,
    players: int | None = None,
    rules: RulesLike = None,
    **options: Unpack[RunOptions],
) -> Comparison:
    """Put A, then B, against the same opponents, on the same deals and in every seat.

    `against` has a spec for each opponent, of which the last fills the table; by default it is B.
    `games` is the effort for each of the two. With `precision`, the half-width to reach, or with
    `until_decided`, the run stops as soon as it can, and `games` is its cap.
    """
    begin(options, compare)
    found = find_game(game)
    rule_set = resolve_rules(found.schema, rules)
    candidates, opponents = parse_strategies(found, [a, b]), parse_strategies(found, against or b)
    first, second = (challenge(found, rule_set, each, opponents, players) for each in candidates)
    measure = find_metric(found, metric)
    half_width = None if precision is None else _parse_precision(precision, measure)
    until_decided = flag_option("until_decided", until_decided)
    unset = not_given(
        against=against, games=games, precision=precision, players=players, rules=rules
    )
    if games is None:
        cap = MOST_GAMES if half_width else _DEFAULT_CAP * found.default_games
        games = cap if half_width or until_decided else found.default_games
    study = CompareStudy(first, second, measure.name, parse_games(games), half_width, until_decided)
    return execute(study, unset, **options)


def _parse_precision(written: object, metric: Metric) -> float:
    text = str(written).strip().removeprefix("±")
    try:
        precision = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        precision = math.nan
    if not 0 < precision < math.inf:
        raise InputError(
            f"precision must be a number above 0, such as 0.002 or 0.2%, not {quoted(written)}"
        )
    if text.endswith("%") and not metric.is_rate:
        raise InputError(f"{metric.name} is not a rate, so give the precision without a %")
    if metric.is_rate and precision >= _COARSEST_RATE and not text.endswith("%"):
        raise InputError(
            f"a precision of {text} is ± {100 * precision:g} {RATE_UNIT}; did you mean {text}%?"
        )
    return precision


@dataclass(frozen=True)
class CompareStudy:
    kind: ClassVar[str] = "compare"

    a: Match
    b: Match
    metric: str
    games: int
    precision: float | None
    until_decided: bool

    def run(self, runner: Runner) -> Comparison:
        metric = find_metric(self.a.game, self.metric)
        opponents = self.a.opponents
        at_table = tuple(
            any(map(each.lineup[0].plays_like, opponents)) for each in (self.a, self.b)
        )
        stopping = Stopping(self.games, self.precision, self.until_decided, at_table)
        pair = self._by_symmetry(runner, metric, stopping)
        if pair is None and not runner.available([self.a, self.b], range(1)):
            # A stored run may have taken B's unfinished games for ties, and left B out.
            pair = replace(self._play(runner, [self.a], metric, stopping), flatters_b=True)
        pair = pair or self._play(runner, [self.a, self.b], metric, stopping)
        return Comparison(self.a, self.b, pair, stopping, runner.seed, runner.interrupted)

    def _by_symmetry(
        self, runner: Runner, metric: Metric, stopping: Stopping
    ) -> PairedScores | None:
        """Play A's games alone, if B among its own kind can only get a fair share."""
        at_one_table = all(each.plays_like(self.b.lineup[0]) for each in self.b.lineup)
        if not at_one_table or metric.fair_share(self.b.sides) is None:
            return None
        tried = _trial_games(min(LOOKS[0], self.games) if stopping.early else self.games)
        if not self._shares_out(runner, metric, range(tried)):
            return None
        pair = self._play(runner, [self.a], metric, stopping)
        enough = _trial_games(pair.scores.games)
        return pair if self._shares_out(runner, metric, range(tried, enough)) else None

    def _shares_out(self, runner: Runner, metric: Metric, deals: range) -> bool:
        """Whether B's own table has a whole win, say, in each game. A stalemate may have none."""
        reduce = partial(_is_shared_out, metric, self.b.sides)
        own_table = [replace(self.b, rotate=False)]
        return all(runner.run(own_table, runner.available(own_table, deals), reduce))

    def _play(
        self, runner: Runner, matches: Sequence[Match], metric: Metric, stopping: Stopping
    ) -> PairedScores:
        measure = partial(PairedScores.of, metric, self.a.sides)
        pair = measure([match.blank_batch() for match in matches])
        reduce = partial(_between_looks, measure, LOOKS if stopping.early else ())
        before = runner.progress.games
        runner.expect(before + len(matches) * self.games)
        deals = range(deals_for(self.games, self.a.players))
        runner.may_stop_early = stopping.early
        if stopping.early:  # A stored run ends where it stopped, whatever would stop it today.
            deals = runner.available(matches, deals) or deals
        for parts in runner.run(matches, deals, reduce):
            for part in parts:
                pair += part
                if stopping.early and pair.scores.deals in LOOKS and stopping.is_met(pair):
                    return pair
            runner.expect(before + len(matches) * stopping.games_expected(pair))
        return pair


def _trial_games(games: int) -> int:
    """What so many games do not meet is too rare to move B's figure by much of the interval."""
    return int(_TRIAL_GAMES * math.sqrt(games))


def _is_shared_out(metric: Metric, sides: int, batches: Sequence[Batch]) -> bool:
    seats = batches[0].seats
    if metric.better < 0 and still_playing(batches[0]).any():
        return False
    players = seats.shape[1]
    whole = (metric.fair_share(sides) or 0) * players * metric.unit(players)
    return bool(np.all(metric.whole(seats, players).sum(axis=1) == round(whole)))


def _between_looks(
    measure: "partial[PairedScores]", looks: Sequence[int], batches: Sequence[Batch]
) -> list[PairedScores]:
    """Measure a chunk in parts, cut wherever the run might stop."""
    games, players = batches[0].seats.shape
    first = batches[0].first // players
    inside = looks[bisect_right(looks, first) : bisect_left(looks, first + games // players)]
    cuts = [0, *((look - first) * players for look in inside), games]
    return [
        measure([each._replace(games=each.games[a:b], seats=each.seats[a:b]) for each in batches])
        for a, b in pairwise(cuts)
    ]

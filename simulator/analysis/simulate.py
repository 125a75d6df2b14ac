"""`simulate`: how does this line-up do?"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Unpack

from simulator.analysis.simulation import MOST_ROWS_KEPT, Simulation
from simulator.core.game import find_game
from simulator.core.rule_sets import Rules, resolve_rules
from simulator.runs.counts import parse_games
from simulator.runs.match import Batch, Match, line_up
from simulator.runs.runner import Runner
from simulator.runs.study import RunOptions, begin, execute
from simulator.runs.totals import Totals


def simulate(
    game: str,
    seats: str | Sequence[str] | None = None,
    *,
    games: int | float | str | None = None,
    players: int | None = None,
    rules: Rules = None,
    fixed_seats: bool = False,
    keep_games: bool = True,
    **options: Unpack[RunOptions],
) -> Simulation:
    """Play a line-up many times, each game with a fresh deal and a random seating.

    `seats` has a spec for each entry, such as `"lowest:swap=high"`; the last one fills the table up
    to `players`. `rules` is a preset's name, a rule file's path or a dict of keys. With
    `keep_games=False` the result has no `games` table, and memory stays flat.
    """
    begin(options)
    found = find_game(game)
    rule_set = resolve_rules(found.schema, rules)
    match = Match(found, rule_set, line_up(found, rule_set, seats, players), fixed_seats)
    count = found.default_games if games is None else parse_games(games)
    keep = keep_games and count * match.players <= MOST_ROWS_KEPT
    return execute(SimulateStudy(match, count, keep), **options)


@dataclass(frozen=True)
class SimulateStudy:
    match: Match
    games: int
    keep_games: bool

    def run(self, runner: Runner) -> Simulation:
        runner.expect(self.games)
        kept = [self.match.blank_batch()]
        totals = Totals.of(kept[0])
        reduce = _totals_and_rows if self.keep_games else _totals_alone
        for part, batches in runner.run([self.match], range(self.games), reduce):
            totals += part
            kept += batches
        rows = kept if self.keep_games else None
        return Simulation(self.match, runner.seed, totals, rows, partial=runner.interrupted)


def _totals_alone(batches: Sequence[Batch]) -> tuple[Totals, Sequence[Batch]]:
    return Totals.of(batches[0]), ()


def _totals_and_rows(batches: Sequence[Batch]) -> tuple[Totals, Sequence[Batch]]:
    return Totals.of(batches[0]), batches

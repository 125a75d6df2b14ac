"""`tournament`: who is best?"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import ClassVar, Unpack

from simulator.analysis.shared.metrics import strategy_metrics
from simulator.analysis.shared.paired import announce, deals_for, round_effort
from simulator.analysis.study import RunOptions, begin, execute, not_given
from simulator.analysis.tournament.result import Tournament
from simulator.analysis.tournament.scoreboard import Schedule, Scoreboard
from simulator.core.contract.game import Game, find_game
from simulator.core.notation.errors import counted
from simulator.core.notation.value_types import parse_games
from simulator.core.rules.rule_sets import RulesLike, resolve_rules
from simulator.core.rules.schema import RuleSet
from simulator.policies.policy import Strategy
from simulator.policies.strategy_specs import parse_strategies
from simulator.runs.execution.runner import Runner
from simulator.runs.matches.match import Match, table_size

_DEFAULT_TOTAL = 4  # times the game's default effort, in games for two


def tournament(
    game: str,
    entrants: Sequence[str],
    *,
    games: int | float | str | None = None,
    players: int | None = None,
    rules: RulesLike = None,
    **options: Unpack[RunOptions],
) -> Tournament:
    """Play every pairing of the entrants, or every table of `players`, on the same deals.

    `games` is how many each entrant plays. With partners, an entrant plays both seats of a side.
    """
    begin(options, tournament)
    found = find_game(game)
    rule_set = resolve_rules(found.schema, rules)
    strategies = tuple(parse_strategies(found, entrants))
    size = table_size(found, rule_set, players, 1)
    schedule = Schedule(len(strategies), size, found.has_partners(rule_set))
    tables = len(schedule.tables)
    unset = not_given(games=games, players=players, rules=rules)
    if games is None:
        deals = _DEFAULT_TOTAL * found.default_games * 2 / (size * size * tables)
        games = round_effort(min(found.default_games, deals * schedule.games_a_deal))
    study = TournamentStudy(found, rule_set, strategies, size, parse_games(games))
    plan = (
        f"{study.deals * schedule.games_a_deal:,} for each entrant, at {counted(tables, 'table')}"
    )
    announce(options, study.deals * size * tables, plan)
    return execute(study, unset, **options)


@dataclass(frozen=True)
class TournamentStudy:
    kind: ClassVar[str] = "tournament"

    game: Game
    rules: RuleSet
    entrants: tuple[Strategy, ...]
    players: int
    games: int

    @property
    def schedule(self) -> Schedule:
        return Schedule(len(self.entrants), self.players, self.game.has_partners(self.rules))

    @property
    def deals(self) -> int:
        return deals_for(self.games, self.schedule.games_a_deal)

    def run(self, runner: Runner) -> Tournament:
        schedule = self.schedule
        lineups = (tuple(self.entrants[index] for index in table) for table in schedule.tables)
        matches = [Match(self.game, self.rules, lineup, rotate=True) for lineup in lineups]
        runner.expect(self.deals * self.players * len(matches))
        reduce = partial(Scoreboard.of, schedule, strategy_metrics(self.game))
        board = runner.total(matches, range(self.deals), reduce)
        labels = [strategy.label for strategy in self.entrants]
        return Tournament(matches[0], labels, board, runner.seed, runner.interrupted)

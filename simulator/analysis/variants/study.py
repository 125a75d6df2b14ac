"""`variants`: what do these house rules do to the game?"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import ClassVar, Unpack

from simulator.analysis.shared.metrics import LOSS_RATE, WIN_RATE, Metric
from simulator.analysis.shared.paired import (
    announce,
    challenge,
    common_table,
    deals_for,
    fresh_deals,
    round_effort,
    slowness,
)
from simulator.analysis.study import RunOptions, begin, execute, not_given
from simulator.analysis.variants.findings import Company, Findings, Variant
from simulator.analysis.variants.levels import Leads
from simulator.analysis.variants.measures import TAIL
from simulator.analysis.variants.result import Variants
from simulator.analysis.variants.skill import LEVEL_BELOW, Gains, Measured, at_one_table
from simulator.analysis.variants.tables import Reckoning, Tables, lengths_of
from simulator.core.contract.game import Game, Pace, find_game
from simulator.core.notation.errors import InputError
from simulator.core.notation.value_types import parse_games
from simulator.core.rules.rule_sets import RulesLike, resolve_rules
from simulator.core.rules.schema import STANDARD, RuleSet
from simulator.network.player import weights_of
from simulator.policies.policy import Param, Strategy, parse_param
from simulator.policies.strategy_specs import parse_strategies, parse_strategy
from simulator.runs.execution.runner import Runner
from simulator.runs.matches.match import Match, filled

MOST_RULE_SETS = 40
TABLES = 4
_DEFAULT_SHARE = 0.2  # of the game's default effort, for each of a few rule sets of two players
_FEW = 4
_LEARNED_SHARE = 0.1  # of the games, at the tables where a learned player is the strong one
_NEVER_ASKED_FOR = {"tables", "strong_share", "limit", "skilled", "levels"}
_PILOT_SHARE, _LEAST_PILOT = 8, 2000
_SECONDS = Param(1.0, low=0.0, high=3600.0)
_OF_STRONG_TABLE, _OF_SKILLED_TABLE, _OF_LEVELS = 3, 4, 5  # stretches of fresh deals

FIRST = "sensible"
"""The name of the first table, whoever sits at it."""

Players = str | Sequence[str] | None


def variants(
    game: str,
    rules: Sequence[RulesLike] | Mapping[str, RulesLike],
    *,
    seats: Players = None,
    turn_seconds: float | None = None,
    deal_seconds: float | None = None,
    random: Players = None,
    sensible: Players = None,
    strong: Players = None,
    games: int | float | str | None = None,
    players: int | None = None,
    **options: Unpack[RunOptions],
) -> Variants:
    """Set rule sets side by side, each against the first, on the same deals.

    `rules` is a list of rule sets, or a dict from names of your own to rule sets. `seats` is your
    own table, which takes the place of the sensible one; the last spec fills it. `turn_seconds` and
    `deal_seconds` are the pace that minutes assume. `random`, `sensible` and `strong` replace the
    game's three levels of play: each is one strategy, or a list with one for each rule set. `games`
    is the effort for each rule set at each table. Those of `master` get a tenth.
    """
    begin(options, variants)
    found = find_game(game)
    rule_sets = _rule_sets(found, rules)
    given = {"random": random, "sensible": sensible, "strong": strong}
    pace = read_pace(found, turn_seconds, deal_seconds)
    study = planned(found, rule_sets, seats, players, games, pace, **given)
    plan = f"up to {study.games:,} at each of five tables"
    announce(options, study.total_games, f"for each rule set, {plan}")
    return execute(
        study,
        left_out(seats, players, games, turn_seconds, deal_seconds) | not_given(**given),
        **options,
    )


def left_out(seats: object, players: object, games: object, turn: object, deal: object) -> set[str]:
    """The fields that a stored run keeps."""
    return (
        not_given(seats=seats, players=players, games=games, turn=turn, deal=deal)
        | _NEVER_ASKED_FOR
    )


def read_pace(game: Game, turn: object, deal: object) -> Pace:
    typed = zip(Pace._fields, (turn, deal), game.pace, strict=True)
    return Pace(
        *(
            round(parse_param(_SECONDS, f"{name}_seconds", usual if own is None else own), 1)
            for name, own, usual in typed
        )
    )


def planned(
    game: Game,
    rule_sets: Sequence[RuleSet],
    seats: Players,
    players: object,
    games: object,
    pace: Pace,
    **given: Players,
) -> "VariantsStudy":
    own = tuple(parse_strategies(game, seats or ()))
    size = common_table(game, rule_sets, players, max(len(own), 1))
    levels = [_level(game, name, given.get(name), len(rule_sets)) for name in Variant._fields[1:]]
    if games is None:
        share = _DEFAULT_SHARE * min(1, _FEW / len(rule_sets)) * 2 / size
        games = round_effort(game.default_games * share / slowness(filled(own, size)))
    entries = tuple(map(Variant, rule_sets, *levels))
    return VariantsStudy(
        game,
        entries,
        size,
        parse_games(games),
        TABLES,
        _LEARNED_SHARE if any(weights_of(each.strong) for each in entries) else 1.0,
        max(rules[game.limit] for rules in rule_sets),
        parse_strategy(game, game.baselines.skilled),
        own,
        tuple(parse_strategies(game, game.baselines.levels)),
        *pace,
    )


def _rule_sets(game: Game, rules: Sequence[RulesLike] | Mapping[str, RulesLike]) -> list[RuleSet]:
    if isinstance(rules, Mapping):
        named = {str(name): resolve_rules(game.schema, each) for name, each in rules.items()}
        found = [RuleSet(name, each.settings) for name, each in named.items()]
    elif isinstance(rules, Iterable) and not isinstance(rules, str):
        found = [resolve_rules(game.schema, each) for each in rules]
    else:
        found = [resolve_rules(game.schema, rules)]
    if not 2 <= len(found) <= MOST_RULE_SETS:
        hint = f"; name the one to compare with first, such as {STANDARD}" if len(found) < 2 else ""
        raise InputError(f"give 2 to {MOST_RULE_SETS} rule sets, not {len(found)}{hint}")
    return found


def _level(game: Game, name: str, specs: Players, count: int) -> list[Strategy]:
    # Against Rummy's plain baseline, skill would mostly measure its careless discards.
    usual = getattr(game.baselines, "ordinary" if name == "sensible" else name)
    strategies = parse_strategies(game, specs or usual)
    if len(strategies) not in (1, count):
        raise InputError(
            f"give one {name} strategy, or one for each of the {count} rule sets, "
            f"not {len(strategies)}"
        )
    return strategies * (count // len(strategies))


@dataclass(frozen=True)
class VariantsStudy:
    kind: ClassVar[str] = "variants"

    game: Game
    variants: tuple[Variant, ...]
    players: int
    games: int

    tables: int = 3
    """With a fourth, at which all are strong, skill is also measured by last places."""

    strong_share: float = 1.0
    """Of `games`, at the tables that seat a strong player."""

    limit: int = 0
    """The limit on a game's length under every rule set, but for stalemates. 0 leaves their own."""

    skilled: Strategy | None = None
    """It gets a table of its own if sensible players never use some change."""
    seats: tuple[Strategy, ...] = ()
    """Those who sit at the first table in place of sensible players."""
    levels: tuple[Strategy, ...] = ()
    """A better and a worse, who have a table of their own."""
    turn: float | None = None
    deal: float | None = None
    """These two are the pace."""

    @property
    def strong_games(self) -> int:
        return max(round(self.games * self.strong_share), 1)

    @property
    def level_games(self) -> int:
        return max(round(self.games * _LEARNED_SHARE), 1)

    @property
    def pilot_games(self) -> int:
        return min(self.games, max(_LEAST_PILOT, self.games // _PILOT_SHARE))

    @property
    def total_games(self) -> int:
        efforts = (self.games, self.strong_games, self.level_games * bool(self.levels))
        rotated = sum(deals_for(each, self.players) * self.players for each in efforts)
        all_strong = self.strong_games if self._has_strong_table else 0
        return len(self.variants) * (self.pilot_games + self.games + rotated + all_strong)

    @property
    def _has_strong_table(self) -> bool:
        return self.tables > 3

    @property
    def pace(self) -> Pace:
        return (
            self.game.pace if self.turn is None or self.deal is None else Pace(self.turn, self.deal)
        )

    def reckoning(self, level: str) -> Reckoning:
        seats = tuple(each.label for each in self.seats) if level == FIRST else ()
        return Reckoning(self.game, self.pace, seats)

    def run(self, runner: Runner) -> Variants:
        runner.expect(self.total_games)
        return Variants(self.findings(runner), runner.seed, runner.interrupted)

    def findings(self, runner: Runner, only: Collection[str] | None = None) -> Findings:
        """Of the first table, and of all others or `only` of those so named."""
        first, measure = self.tables_of(FIRST), partial(lengths_of, self.game.length)
        pilot = runner.total(first, range(self.pilot_games), measure)
        starts = [int(each.quantile(1 - TAIL)) if each.counts.any() else 0 for each in pilot]
        tables, at_first = self._played(runner, FIRST, range(self.games), starts)
        measured = [at_first, *self._skills(runner, only)]
        unused = [
            is_alike and match.rules != first[0].rules
            for match, is_alike in zip(first, tables.stand_as_first(), strict=True)
        ]
        if self._has_strong_table and (only is None or "strong" in only):
            deals = fresh_deals(self.strong_games, _OF_STRONG_TABLE)
            measured.append(self._played(runner, "strong", deals, starts)[1])
        skilled = self.skilled
        is_other = skilled and not all(skilled.plays_like(each.strong) for each in self.variants)
        if any(unused) and is_other if only is None else "skilled" in only:
            runner.expect(runner.progress.games + (self.games + self.level_games) * len(first))
            deals = fresh_deals(self.games, _OF_SKILLED_TABLE)
            measured.append(self._played(runner, "skilled", deals, starts)[1])
        if self.levels:
            matches = [*map(self.between_levels, self.variants)]
            deals = fresh_deals(deals_for(self.level_games, self.players), _OF_LEVELS)
            leads = runner.total(matches, deals, partial(Leads.of, opponents_at(matches)))
            measured.insert(1, leads.measured(self.players))
        who = Company(self.seats, self.levels, skilled, self.pace)
        return Findings(self.variants, who, first, tables, measured, unused)

    def _rules(self, variant: Variant) -> RuleSet:
        if self.limit in (0, variant.rules[self.game.limit]):
            return variant.rules
        return self.game.schema.change(variant.rules, (self.game.limit, self.limit))

    def tables_of(self, level: str) -> list[Match]:
        return [self.table_of(level, each) for each in self.variants]

    def table_of(self, level: str, variant: Variant) -> Match:
        player = getattr(self if level == "skilled" else variant, level)
        seats = self.seats if self.seats and level == FIRST else (player,)
        return Match(self.game, self._rules(variant), filled(seats, self.players))

    def _played(
        self, runner: Runner, level: str, deals: range, starts: list[int]
    ) -> tuple[Tables, Measured]:
        """A rule set with a lower limit is played to that too, to count its stalemates."""
        matches, own_limits = self.tables_of(level), list(range(len(self.variants)))
        for index, variant in enumerate(self.variants):
            if variant.rules != matches[index].rules:
                own_limits[index] = len(matches)
                matches.append(replace(matches[index], rules=variant.rules))
        reckoning = self.reckoning(level)
        tables = runner.total(
            matches, deals, partial(Tables.of, reckoning, matches, starts, own_limits)
        )
        return tables, at_one_table(reckoning, tables, self.players, level)

    def rates(self, sides: Iterable[int]) -> tuple[Metric, ...]:
        """Between two sides, not coming last is the same as winning."""
        return (WIN_RATE, LOSS_RATE) if max(sides) > 2 and self._has_strong_table else (WIN_RATE,)

    def _skills(self, runner: Runner, only: Collection[str] | None) -> Iterator[Measured]:
        sides = [each.sides for each in self.tables_of(FIRST)]
        rates, plans = self.rates(sides), [(["sensible", "strong"], self.games)]
        if self.strong_share < 1:
            plans = [(["sensible"], self.games), (["strong"], self.strong_games)]
        for stretch, (levels, games) in enumerate(plans, 1):
            if only is None or any(f"skill_{level}" in only for level in levels):
                matches = [
                    self.challenge(level, each) for level in levels for each in self.variants
                ]
                deals = fresh_deals(deals_for(games, self.players), stretch)
                gains = runner.total(matches, deals, partial(Gains.of, rates, sides))
                yield gains.measured(levels, rates, self.players)

    def challenge(self, level: str, variant: Variant) -> Match:
        better, worse = getattr(variant, level), getattr(variant, LEVEL_BELOW[level])
        return challenge(self.game, self._rules(variant), better, [worse], self.players)

    def between_levels(self, variant: Variant) -> Match:
        better, worse = self.levels
        return challenge(self.game, self._rules(variant), better, [worse], self.players)


def opponents_at(matches: Iterable[Match]) -> tuple[int, ...]:
    return tuple(len(match.opponents) for match in matches)

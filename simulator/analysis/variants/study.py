"""`variants`: what do these house rules do to the game?"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import ClassVar, Unpack

from simulator.analysis.shared.metrics import LOSS_RATE, WIN_RATE
from simulator.analysis.shared.paired import (
    announce,
    challenge,
    common_table,
    deals_for,
    fresh_deals,
    round_effort,
)
from simulator.analysis.study import RunOptions, begin, execute, not_given
from simulator.analysis.variants.measures import TAIL, Tables, lengths_of
from simulator.analysis.variants.result import Variant, Variants
from simulator.analysis.variants.skill import LEVEL_BELOW, Gains, Measured, among_equals
from simulator.core.contract.game import Game, find_game
from simulator.core.notation.errors import InputError
from simulator.core.notation.value_types import parse_games
from simulator.core.rules.rule_sets import RulesLike, resolve_rules
from simulator.core.rules.schema import STANDARD, RuleSet
from simulator.network.player import weights_of
from simulator.policies.policy import Strategy
from simulator.policies.strategy_specs import parse_strategies
from simulator.runs.execution.runner import Runner
from simulator.runs.matches.match import Match

MOST_RULE_SETS = 40
TABLES = 4
_DEFAULT_SHARE = 0.2  # of the game's default effort, for each of a few rule sets of two players
_FEW = 4
_LEARNED_SHARE = 0.1  # of the games, at the tables where a learned player is the strong one
_NEVER_ASKED_FOR = {"tables", "strong_share", "limit", "skilled"}
_PILOT_SHARE, _LEAST_PILOT = 8, 2000

Players = str | Sequence[str] | None


def variants(
    game: str,
    rules: Sequence[RulesLike] | Mapping[str, RulesLike],
    *,
    random: Players = None,
    sensible: Players = None,
    strong: Players = None,
    games: int | float | str | None = None,
    players: int | None = None,
    **options: Unpack[RunOptions],
) -> Variants:
    """Set rule sets side by side, each against the first, on the same deals.

    `rules` is a list of rule sets, or a dict from names of your own to rule sets. `random`,
    `sensible` and `strong` replace the game's three levels of play: each is one strategy, or a list
    with one for each rule set. `games` is the effort for each rule set at each of four tables. The
    two with strong players get a tenth of it if those are learned ones, as `master` is.
    """
    begin(options, variants)
    found = find_game(game)
    rule_sets = _rule_sets(found, rules)
    size = common_table(found, rule_sets, players, 1)
    given = {"random": random, "sensible": sensible, "strong": strong}
    levels = [_level(found, name, specs, len(rule_sets)) for name, specs in given.items()]
    unset = not_given(**given, games=games, players=players) | _NEVER_ASKED_FOR
    if games is None:
        share = _DEFAULT_SHARE * min(1, _FEW / len(rule_sets)) * 2 / size
        games = round_effort(found.default_games * share)
    entries = tuple(map(Variant, rule_sets, *levels))
    strong_share = _LEARNED_SHARE if any(weights_of(each.strong) for each in entries) else 1.0
    limit = max(rules[found.limit] for rules in rule_sets)
    skilled = parse_strategies(found, found.baselines.skilled)[0]
    study = VariantsStudy(
        found, entries, size, parse_games(games), TABLES, strong_share, limit, skilled
    )
    plan = f"{study.games:,} at each of two tables, and {study.strong_games:,} at each of two more"
    announce(options, study.total_games, f"for each rule set, {plan} with strong players")
    return execute(study, unset, **options)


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

    @property
    def strong_games(self) -> int:
        return max(round(self.games * self.strong_share), 1)

    @property
    def pilot_games(self) -> int:
        return min(self.games, max(_LEAST_PILOT, self.games // _PILOT_SHARE))

    @property
    def total_games(self) -> int:
        efforts = (self.games, self.strong_games)
        rotated = sum(deals_for(each, self.players) * self.players for each in efforts)
        all_strong = self.strong_games if self._has_strong_table else 0
        return len(self.variants) * (self.pilot_games + self.games + rotated + all_strong)

    @property
    def _has_strong_table(self) -> bool:
        return self.tables > 3

    def run(self, runner: Runner) -> Variants:
        game, size = self.game, self.players
        sensible = self._equals("sensible")
        runner.expect(self.total_games)
        measure = partial(lengths_of, game.length)
        pilot = runner.total(sensible, range(self.pilot_games), measure)
        starts = [int(each.quantile(1 - TAIL)) if each.counts.any() else 0 for each in pilot]
        tables = self._tables(runner, "sensible", range(self.games), starts)
        measured = [among_equals(game, tables, size, "sensible"), *self._skills(runner, sensible)]
        unused = [
            is_alike and match.rules != sensible[0].rules
            for match, is_alike in zip(sensible, tables.stand_as_first(), strict=True)
        ]
        if self._has_strong_table:
            found = self._tables(runner, "strong", fresh_deals(self.strong_games, 3), starts)
            measured.append(among_equals(game, found, size, "strong"))
        skilled = self.skilled
        if any(unused) and skilled and not all(skilled.plays_like(v.strong) for v in self.variants):
            runner.expect(runner.progress.games + self.games * len(sensible))
            found = self._tables(runner, "skilled", fresh_deals(self.games, 4), starts)
            measured.append(among_equals(game, found, size, "skilled"))
        findings = tables, measured, unused, skilled.label if skilled else ""
        return Variants(self.variants, sensible, *findings, runner.seed, runner.interrupted)

    def _rules(self, variant: Variant) -> RuleSet:
        if self.limit in (0, variant.rules[self.game.limit]):
            return variant.rules
        return self.game.schema.change(variant.rules, (self.game.limit, self.limit))

    def _equals(self, level: str) -> list[Match]:
        players = (self.skilled if level == "skilled" else getattr(v, level) for v in self.variants)
        lineups = ((each,) * self.players for each in players)
        return list(map(partial(Match, self.game), map(self._rules, self.variants), lineups))

    def _tables(self, runner: Runner, level: str, deals: range, starts: list[int]) -> Tables:
        """A rule set with a lower limit is played to that too, to count its stalemates."""
        matches, own_limits = self._equals(level), list(range(len(self.variants)))
        for index, variant in enumerate(self.variants):
            if variant.rules != matches[index].rules:
                own_limits[index] = len(matches)
                matches.append(replace(matches[index], rules=variant.rules))
        return runner.total(matches, deals, partial(Tables.of, matches, starts, own_limits))

    def _skills(self, runner: Runner, equals: Sequence[Match]) -> list[Measured]:
        """Between two sides, not coming last is the same as winning."""
        sides = [each.sides for each in equals]
        rates = (WIN_RATE, LOSS_RATE) if max(sides) > 2 and self._has_strong_table else (WIN_RATE,)
        plans = [(["sensible", "strong"], self.games)]
        if self.strong_share < 1:
            plans = [(["sensible"], self.games), (["strong"], self.strong_games)]
        found = []
        for stretch, (levels, games) in enumerate(plans, 1):
            matches = [self._challenge(each, level) for level in levels for each in self.variants]
            deals = fresh_deals(deals_for(games, self.players), stretch)
            gains = runner.total(matches, deals, partial(Gains.of, rates, sides))
            found.append(gains.measured(levels, rates, self.players))
        return found

    def _challenge(self, variant: Variant, level: str) -> Match:
        better, worse = getattr(variant, level), getattr(variant, LEVEL_BELOW[level])
        return challenge(self.game, self._rules(variant), better, [worse], self.players)

"""Where the learner plays, and against whom."""

import random
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from simulator.core.contract.game import Game
from simulator.core.notation.errors import InputError
from simulator.core.notation.ranks import JOKER, RANKS, rank_value
from simulator.core.notation.value_types import Flag, FlagOr, OneOf, OneRank, Ranks, Whole
from simulator.core.rules.customs import changes_of, household
from simulator.core.rules.schema import Key, RuleSet
from simulator.network.weights import FIRST_OPPONENT, ITSELF, PAST_SELF, Weights
from simulator.policies.policy import Strategy

_SHARE_OF_PAST = 0.25  # in self-play
_SHARE_OF_FIRST = 0.7  # in the rest, which is against the built-ins
_PAST_SELVES = 8
_SHARE_OF_HOUSEHOLDS = 0.85  # of varied tables. The others are presets
_SHARE_OF_DRILLS = 0.5  # of varied tables
_SHARE_OF_ODDITIES = 0.25  # of varied tables, which have any keys at all changed too
_MOST_CHANGES = 4
_SIZE_EXPONENT = 3.0  # two tables in three are for two
_FEW_VALUES = 12
_EVEN_ENTRIES = 0x155
_ALL_ENTRIES = 0x3FF


class Scenario(NamedTuple):
    """Some games at one table."""

    rules: RuleSet
    players: int
    learners: int  # a bit for each entry that the learner plays
    opponent: Strategy | Weights  # who plays the others
    kind: int  # of opponent, for the critic
    most_games: int


@dataclass
class Curriculum:
    game: Game
    rules: RuleSet
    players: int
    opponents: Sequence[Strategy]
    self_play: bool
    varied: float
    """The share of scenarios that are under other rules, and at any size of table."""

    past_selves: list[Weights] = field(default_factory=list)

    def remember(self, weights: Weights, chance: random.Random) -> None:
        """The older a past self is, the less likely it is to be kept."""
        if len(self.past_selves) == _PAST_SELVES:
            del self.past_selves[chance.randrange(_PAST_SELVES)]
        self.past_selves.append(weights)

    def scenario(self, chance: random.Random, most_games: int) -> Scenario:
        rules, players = self.rules, self.players
        if chance.random() < self.varied:
            rules, players = varied_table(self.game, chance)
        kind = self._kind(chance)
        # Against a named strategy it sits alone, as it will in the trial. Otherwise it takes every
        # other seat, which gives more to learn from.
        shares_table = self.self_play or self.game.has_partners(rules)
        learners = _ALL_ENTRIES if kind == ITSELF else _EVEN_ENTRIES if shares_table else 1
        opponent: Strategy | Weights = self.opponents[max(kind - FIRST_OPPONENT, 0)]
        if kind == PAST_SELF:
            opponent = chance.choice(self.past_selves)
        return Scenario(rules, players, learners, opponent, kind, most_games)

    def is_measured(self, scenario: Scenario) -> bool:
        """Whether it counts for the learning curve."""
        table = scenario.rules, scenario.players
        return scenario.kind == FIRST_OPPONENT and table == (self.rules, self.players)

    def _kind(self, chance: random.Random) -> int:
        if not self.self_play:
            return FIRST_OPPONENT + chance.randrange(len(self.opponents))
        if chance.random() < self.game.facets.network.self_play:
            return PAST_SELF if chance.random() < _SHARE_OF_PAST else ITSELF
        if chance.random() < _SHARE_OF_FIRST:
            return FIRST_OPPONENT
        return FIRST_OPPONENT + chance.randrange(1, len(self.opponents))


def varied_table(game: Game, chance: random.Random) -> tuple[RuleSet, int]:
    """A household's rules or a preset, at a table that is most often small."""
    schema, values, drills = game.schema, _odd_values(game), game.facets.network.drills
    while True:
        with suppress(InputError):
            rules = schema.preset(chance.choice(list(schema.presets)))
            if chance.random() < _SHARE_OF_HOUSEHOLDS:
                rules = household(schema, game.facets.customs, chance)
            if chance.random() < _SHARE_OF_DRILLS:
                rules = schema.change(rules, *changes_of(chance.choice(drills)))
            changes = chance.randint(1, _MOST_CHANGES) * (chance.random() < _SHARE_OF_ODDITIES)
            changed = chance.sample(list(values), changes)
            rules = schema.change(rules, *((name, chance.choice(values[name])) for name in changed))
            sizes = game.table_sizes(rules)
            return rules, chance.choices(sizes, [size**-_SIZE_EXPONENT for size in sizes])[0]


@cache
def _odd_values(game: Game) -> dict[str, Sequence[object]]:
    return {key.name: found for key in game.schema.keys if (found := _values(game, key))}


def _values(game: Game, key: Key) -> Sequence[object]:
    """Those worth training on."""
    kind, ranks = key.kind, [rank_value(rank) for rank in RANKS if rank != JOKER]
    if key.name in (variations := game.facets.network.variations):
        return variations[key.name]
    if isinstance(kind, Flag):
        return False, True
    if isinstance(kind, FlagOr):
        return False, True, kind.word
    if isinstance(kind, OneOf):
        return kind.words
    if isinstance(kind, Whole) and kind.high - kind.low <= _FEW_VALUES:
        return [*range(kind.low, kind.high + 1), *kind.words]
    if isinstance(kind, Whole) and isinstance(key.standard, int):
        return max(key.standard // 2, kind.low), min(key.standard * 2, kind.high)
    return [*ranks, "none"] if isinstance(kind, Ranks | OneRank) else ()

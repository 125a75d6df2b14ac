"""Where the learner plays, and against whom."""

import random
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from simulator.core.contract.game import Game
from simulator.core.network.weights import Weights
from simulator.core.notation.errors import InputError
from simulator.core.notation.ranks import JOKER, RANKS, rank_value
from simulator.core.notation.value_types import Flag, FlagOr, OneOf, OneRank, Ranks, Whole
from simulator.core.policies.policy import Strategy
from simulator.core.rules.keys import Key, RuleSet
from simulator.learning.self_play import Lesson

ITSELF, PAST_SELF, FIRST_OPPONENT = range(3)
"""Kinds of opponent. The other fixed ones follow the first."""

_SHARE_OF_PAST = 0.25  # in self-play
_SHARE_OF_FIRST = 0.7  # in the rest, which is against the built-ins
_PAST_SELVES = 8
_MOST_CHANGES = 6
_FEW_VALUES = 12
_EVEN_ENTRIES = 0x155
_ALL_ENTRIES = 0x3FF


@dataclass
class Curriculum:
    game: Game
    rules: RuleSet
    players: int
    opponents: Sequence[Strategy]
    self_play: bool
    varied: float
    """The share of lessons that are under other rules, and at any size of table."""

    past_selves: list[Weights] = field(default_factory=list)

    def remember(self, weights: Weights, chance: random.Random) -> None:
        """The older a past self is, the less likely it is to be kept."""
        if len(self.past_selves) == _PAST_SELVES:
            del self.past_selves[chance.randrange(_PAST_SELVES)]
        self.past_selves.append(weights)

    def lesson(self, chance: random.Random, most_games: int) -> Lesson:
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
        return Lesson(rules, players, learners, opponent, kind, most_games)

    def is_measured(self, lesson: Lesson) -> bool:
        """Whether it counts for the learning curve."""
        table = lesson.rules, lesson.players
        return lesson.kind == FIRST_OPPONENT and table == (self.rules, self.players)

    def _kind(self, chance: random.Random) -> int:
        if not self.self_play:
            return FIRST_OPPONENT + chance.randrange(len(self.opponents))
        if chance.random() < self.game.facets.network.self_play:
            return PAST_SELF if chance.random() < _SHARE_OF_PAST else ITSELF
        if chance.random() < _SHARE_OF_FIRST:
            return FIRST_OPPONENT
        return FIRST_OPPONENT + chance.randrange(1, len(self.opponents))


def varied_table(game: Game, chance: random.Random) -> tuple[RuleSet, int]:
    """A preset, half the time with some keys changed, and a table, most often a small one."""
    schema = game.schema
    values = {key.name: found for key in schema.keys if (found := _values(game, key))}
    while True:
        rules = schema.preset(chance.choice([*schema.presets, *[next(iter(schema.presets))] * 2]))
        changed = chance.sample(
            list(values), chance.randint(1, _MOST_CHANGES) * chance.randrange(2)
        )
        with suppress(InputError):
            rules = schema.change(rules, *((name, chance.choice(values[name])) for name in changed))
            sizes = game.table_sizes(rules)
            return rules, chance.choices(sizes, [1 / size for size in sizes])[0]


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

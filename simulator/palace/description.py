"""Palace, as the rest of the program sees it."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from simulator.core.contract.game import Baselines, Column, Comebacks, Encoding, Game, Pace, Replays
from simulator.core.contract.network import NetworkKit, ReadingKit
from simulator.core.contract.phrases import Phrases
from simulator.core.contract.positions import PositionKit
from simulator.core.contract.proofs import Prover
from simulator.core.contract.rollouts import Consequences
from simulator.core.contract.scenes import Scenes
from simulator.core.contract.words import Text, TypedMoves
from simulator.core.engine.base_table import Standing
from simulator.core.rules.customs import Custom
from simulator.core.rules.schema import RuleSet
from simulator.palace.decisions import DECISIONS
from simulator.palace.engine.hidden_cards import redeal
from simulator.palace.engine.rollout import ROLLOUTS
from simulator.palace.engine.steps import STEPS, GameRow, Table, play_batch
from simulator.palace.engine.views import write_view_rules
from simulator.palace.features import CARD_COLUMNS
from simulator.palace.model.rule_keys import row_size
from simulator.palace.model.rule_schema import SCHEMA, write_rules
from simulator.palace.view.table_queries import View

if TYPE_CHECKING:
    from simulator.palace.observation import PalaceObservation


def set_rules(table: Table, rules: RuleSet, players: int) -> None:
    write_rules(table.rules, rules, players)
    write_view_rules(table.seat_view, table.rules)


def half_way(rules: RuleSet) -> str:
    has_table = row_size(rules, "face_up") or row_size(rules, "face_down")
    return "when the first hand is played out" if has_table else ""


class Facets:
    @cached_property
    def observation(self) -> Callable[..., "PalaceObservation"]:
        from simulator.palace.observation import PalaceObservation

        return PalaceObservation

    @cached_property
    def text(self) -> Text["PalaceObservation"]:
        from simulator.palace import text

        return text

    @cached_property
    def typed_moves(self) -> TypedMoves["PalaceObservation"]:
        from simulator.palace import typed_moves

        return typed_moves

    @cached_property
    def replays(self) -> Replays:
        from simulator.palace import events, replay

        return Replays(replay.record, events.story)

    @cached_property
    def positions(self) -> PositionKit:

        from simulator.palace.positions.reader import POSITIONS

        return POSITIONS

    @cached_property
    def consequences(self) -> Consequences:
        from simulator.palace.engine.rollout import CONSEQUENCES

        return CONSEQUENCES

    @cached_property
    def encoding(self) -> Encoding:
        from simulator.palace.observation import ENCODING

        return ENCODING

    @cached_property
    def network(self) -> NetworkKit:
        from simulator.palace.network.kit import KIT

        return KIT

    @cached_property
    def customs(self) -> Sequence[Custom]:
        from simulator.palace.model.customs import CUSTOMS

        return CUSTOMS

    @cached_property
    def reading(self) -> ReadingKit:
        from simulator.palace.network.reading import READING

        return READING

    @cached_property
    def scenes(self) -> Scenes["PalaceObservation"]:
        from simulator.palace import scenes

        return scenes

    @cached_property
    def phrases(self) -> Phrases:
        from simulator.palace.phrases import PHRASES

        return PHRASES

    @cached_property
    def prover(self) -> Prover:
        from simulator.palace.proofs import prove

        return prove


GAME = Game(
    name="palace",
    title="Palace",
    schema=SCHEMA,
    decisions=DECISIONS,
    baselines=Baselines(
        random="random",
        sensible="lowest:swap=high",
        ordinary="lowest:swap=high",
        skilled="expert",
        strong="master",
        levels=("master:level=9", "master:level=3"),
    ),
    default_lineup=("lowest:swap=high", "lowest"),
    default_games=1_000_000,
    view=View,
    table=Table,
    game_row=GameRow,
    seat_row=Standing,
    game_columns={
        "moves": Column("Moves", "plays, flips, pick-ups, passes and accepted offers", True),
        "pickups": Column("Pick-ups", "times that anyone took the pile"),
        "decisions": Column("Real decisions", "decisions with more than one legal action"),
        "comeback": Column(
            "Comebacks",
            "1 if the winner held the most cards when the first hand was played out",
        ),
    },
    seat_columns={},
    length="moves",
    limit="max_moves",
    pace=Pace(turn=5, deal=90),
    comebacks=Comebacks(half_way),
    set_rules=set_rules,
    steps=STEPS,
    play_batch=play_batch,
    redeal=redeal,
    rollouts=ROLLOUTS,
    facets=Facets(),
    cards=CARD_COLUMNS,
)

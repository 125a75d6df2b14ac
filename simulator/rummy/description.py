"""500 Rummy, as the rest of the program sees it."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from simulator.core.contract.game import (
    Baselines,
    Column,
    Comebacks,
    Encoding,
    Game,
    Pace,
    Replays,
    Tally,
)
from simulator.core.contract.network import NetworkKit, ReadingKit
from simulator.core.contract.phrases import Phrases
from simulator.core.contract.positions import PositionKit
from simulator.core.contract.proofs import Prover
from simulator.core.contract.rollouts import Consequences
from simulator.core.contract.scenes import Scenes
from simulator.core.contract.words import Text, TypedMoves
from simulator.core.rules.customs import Custom
from simulator.core.rules.schema import RuleSet
from simulator.rummy.decisions import DECISIONS
from simulator.rummy.engine.hidden_cards import redeal
from simulator.rummy.engine.records import (
    HAND_SCORE_STEP,
    LOWEST_HAND_SCORE,
    GameRow,
    SeatRow,
    Table,
    set_rules,
)
from simulator.rummy.engine.rollout import ROLLOUTS
from simulator.rummy.engine.steps import STEPS, play_batch
from simulator.rummy.features import CARD_COLUMNS, HAND
from simulator.rummy.model.presets import SCHEMA
from simulator.rummy.view.table_queries import View

if TYPE_CHECKING:
    from simulator.rummy.observation import RummyObservation


def half_way(rules: RuleSet) -> str:
    if not (hands := rules["hands"]):
        return "at half the target"
    if hands % 2 == 0:
        return "after half the hands"
    return f"after {(hands + 1) // 2} hands of {hands}" if hands > 1 else ""


class Facets:
    @cached_property
    def observation(self) -> Callable[..., "RummyObservation"]:
        from simulator.rummy.observation import RummyObservation

        return RummyObservation

    @cached_property
    def text(self) -> Text["RummyObservation"]:
        from simulator.rummy import text

        return text

    @cached_property
    def typed_moves(self) -> TypedMoves["RummyObservation"]:
        from simulator.rummy import typed_moves

        return typed_moves

    @cached_property
    def replays(self) -> Replays:
        from simulator.rummy import events, replay

        return Replays(replay.record, events.story)

    @cached_property
    def positions(self) -> PositionKit:

        from simulator.rummy.positions.reader import POSITIONS

        return POSITIONS

    @cached_property
    def consequences(self) -> Consequences:
        from simulator.rummy.engine.rollout import CONSEQUENCES

        return CONSEQUENCES

    @cached_property
    def encoding(self) -> Encoding:
        from simulator.rummy.observation import ENCODING

        return ENCODING

    @cached_property
    def network(self) -> NetworkKit:
        from simulator.rummy.network.kit import KIT

        return KIT

    @cached_property
    def customs(self) -> Sequence[Custom]:
        from simulator.rummy.model.customs import CUSTOMS

        return CUSTOMS

    @cached_property
    def reading(self) -> ReadingKit:
        from simulator.rummy.network.reading import READING

        return READING

    @cached_property
    def scenes(self) -> Scenes["RummyObservation"]:
        from simulator.rummy import scenes

        return scenes

    @cached_property
    def phrases(self) -> Phrases:
        from simulator.rummy.phrases import PHRASES

        return PHRASES

    @cached_property
    def prover(self) -> Prover:
        from simulator.rummy.proofs import prove

        return prove


GAME = Game(
    name="rummy",
    title="500 Rummy",
    schema=SCHEMA,
    decisions=DECISIONS,
    baselines=Baselines(
        random="random",
        sensible="greedy",
        ordinary="greedy:discard=safe",
        skilled="expert",
        strong="master",
        levels=("master:level=8", "master:level=6"),
    ),
    default_lineup=("greedy:discard=safe", "greedy"),
    default_games=200_000,
    view=View,
    table=Table,
    game_row=GameRow,
    seat_row=SeatRow,
    game_columns={
        "hands": Column("Hands", "hands dealt", True),
        "turns": Column("Turns", "draws and calls, in all hands", True),
        "went_out": Column(
            "Hands that end by going out", "hands in which somebody went out", share_of="hands"
        ),
        "stock_outs": Column(
            "Hands that end with no stock", "hands that ended for want of stock", share_of="hands"
        ),
        "capped": Column("Hands that are capped", "hands that reached max_turns", share_of="hands"),
        "decisions": Column("Real decisions", "decisions with more than one legal action"),
        "comeback": Column("Comebacks", "1 if the winner was behind at half-way"),
    },
    seat_columns={"score": Column("Score", "the final total, which partners share", True)},
    length="turns",
    limit="max_hands",
    pace=Pace(turn=15, deal=90),
    comebacks=Comebacks(
        half_way, {"half_way": Column("Half-way", "1 if half-way came before the last hand")}
    ),
    set_rules=lambda table, rules, players: set_rules(table.seat_view, rules, players),
    steps=STEPS,
    play_batch=play_batch,
    redeal=redeal,
    rollouts=ROLLOUTS,
    facets=Facets(),
    cards=CARD_COLUMNS,
    hands=HAND,
    deals="hands",
    stalls=("capped",),
    tallies={
        "hand_scores": Tally("Score in a hand", LOWEST_HAND_SCORE, HAND_SCORE_STEP),
        "takes": Tally("Cards in a take", 1),
    },
    has_partners=lambda rules: bool(rules["partners"]),
)

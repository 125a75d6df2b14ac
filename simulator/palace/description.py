"""Palace, as the rest of the program sees it."""

from simulator.core.contract.game import Baselines, Column, Comebacks, Game
from simulator.core.engine.standings import Standing
from simulator.core.rules.keys import RuleSet
from simulator.palace.engine.batch import play_batch
from simulator.palace.engine.records import GameRow, Table
from simulator.palace.engine.rollout import ROLLOUTS
from simulator.palace.engine.steps import STEPS
from simulator.palace.engine.views import write_view_rules
from simulator.palace.model.actions import action_text
from simulator.palace.model.deal_keys import row_size
from simulator.palace.model.rule_schema import SCHEMA
from simulator.palace.model.rule_tables import write_rules
from simulator.palace.positions.features import POSITIONS
from simulator.palace.replay.replay_json import record
from simulator.palace.replay.transcript import narrate, question
from simulator.palace.view.record import View


def set_rules(table: Table, rules: RuleSet, players: int) -> None:
    write_rules(table.rules, rules, players)
    write_view_rules(table.seat_view, table.rules)


def idle_decisions(rules: RuleSet) -> list[str]:
    brought_by = {
        "name": rules["any_rank"],
        "order": rules["choose_order"],
        "victim": rules["give_pile"] and rules["give_to"] == "chosen",
        "gift": rules["give_pile"],
    }
    return [decision for decision, is_on in brought_by.items() if not is_on]


def half_way(rules: RuleSet) -> str:
    has_table = row_size(rules, "face_up") or row_size(rules, "face_down")
    return "when the first hand is played out" if has_table else ""


GAME = Game(
    name="palace",
    title="Palace",
    schema=SCHEMA,
    decisions={
        "swap": "which cards lie face up",
        "play": "what to play in a turn, or whether to pick up, take a chance or pass",
        "offer": "whether to add a drawn match, or cards out of turn",
        "name": "which rank an `any_rank` card stands for",
        "order": "whether play goes higher or lower from a `choose_order` card",
        "victim": "who is given the pile, where the giver chooses",
        "gift": "whether to answer a gift of the pile, and with which rank",
    },
    baselines=Baselines(
        random="random",
        sensible="lowest:swap=high",
        ordinary="lowest:swap=high",
        skilled="expert",
        strong="master",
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
    comebacks=Comebacks(half_way),
    set_rules=set_rules,
    steps=STEPS,
    play_batch=play_batch,
    question=question,
    action_text=lambda table, action: action_text(table.state.phase, action),
    record=record,
    narrate=narrate,
    rollouts=ROLLOUTS,
    positions=POSITIONS,
    forced_steps={
        "play": "a pick-up, a flip or a pass with no alternative",
        "name": "naming the only plain rank",
        "victim": "giving to the only other player",
        "gift": "taking a gift that cannot be answered",
    },
    default_policies={"name": "low", "order": "higher", "victim": "neighbour", "gift": "answer"},
    idle_decisions=idle_decisions,
    ordinary_share=2 / 3,
)

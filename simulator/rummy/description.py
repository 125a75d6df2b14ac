"""500 Rummy, as the rest of the program sees it."""

from simulator.core.contract.game import Baselines, Column, Comebacks, Game, Tally
from simulator.core.rules.keys import RuleSet
from simulator.rummy.engine.batch import play_batch
from simulator.rummy.engine.records import (
    HAND_SCORE_STEP,
    LOWEST_HAND_SCORE,
    GameRow,
    SeatRow,
    Table,
)
from simulator.rummy.engine.rollout import ROLLOUTS
from simulator.rummy.engine.steps import STEPS
from simulator.rummy.engine.views import set_rules
from simulator.rummy.model.card_text import action_text, with_symbols
from simulator.rummy.model.presets import SCHEMA
from simulator.rummy.positions.kit import POSITIONS
from simulator.rummy.replay.replay_json import record
from simulator.rummy.replay.transcript import narrate, question
from simulator.rummy.view.record import View


def idle_decisions(rules: RuleSet) -> list[str]:
    brought_by = {"call": rules["call"] != "off", "swap": rules["wild_swap"]}
    return [decision for decision, is_on in brought_by.items() if not is_on]


def half_way(rules: RuleSet) -> str:
    if not (hands := rules["hands"]):
        return "at half the target"
    if hands % 2 == 0:
        return "after half the hands"
    return f"after {(hands + 1) // 2} hands of {hands}" if hands > 1 else ""


GAME = Game(
    name="rummy",
    title="500 Rummy",
    schema=SCHEMA,
    decisions={
        "draw": "whether to draw from the stock, or how deep to take from the pile",
        "meld": "which play to make next, or whether to stop",
        "discard": "which card to discard",
        "call": "whether to call for a discard out of turn, where the rules have calls",
        "swap": "whether to put a natural in a melded wild's place, where the rules have swaps",
    },
    forced_steps={
        "draw": "a draw with nothing to take",
        "meld": "a stop with nothing to play",
        "discard": "the only possible discard",
    },
    default_policies={"swap": "always"},
    idle_decisions=idle_decisions,
    baselines=Baselines(
        random="random",
        sensible="greedy",
        ordinary="greedy:discard=safe",
        skilled="expert",
        strong="master",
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
    comebacks=Comebacks(
        half_way, {"half_way": Column("Half-way", "1 if half-way came before the last hand")}
    ),
    set_rules=lambda table, rules, players: set_rules(table.seat_view, rules, players),
    steps=STEPS,
    play_batch=play_batch,
    question=question,
    action_text=lambda _table, action: with_symbols(action_text(action)),
    record=record,
    narrate=narrate,
    rollouts=ROLLOUTS,
    positions=POSITIONS,
    tallies={
        "hand_scores": Tally("Score in a hand", LOWEST_HAND_SCORE, HAND_SCORE_STEP),
        "takes": Tally("Cards in a take", 1),
    },
    has_partners=lambda rules: bool(rules["partners"]),
)

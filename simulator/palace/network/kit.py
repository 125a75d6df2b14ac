"""Palace for a network: the actions that it weighs, what its critic sees, and its reward."""

from simulator.core.contract.network import Cutting, InputList, Inputs, NetworkKit, row, see_amount
from simulator.core.contract.rollouts import PLACE, WINNING
from simulator.core.jit import each, kernel, rarely
from simulator.network.layers import MOST_ACTIONS, Workspace, add_action
from simulator.palace.endgame.look_ahead import LOOK_AHEAD
from simulator.palace.engine.rollout import Scratch
from simulator.palace.engine.steps import Table
from simulator.palace.model.actions import PLAY_CARDS, make_action
from simulator.palace.model.cards import (
    RANK_BITS,
    Cards,
    count,
    highest_cards,
    lowest_cards,
    one_of_each,
    only,
    rank_count,
    size,
    without,
)
from simulator.palace.model.state import OVER, PLAY, SWAP, face_down_cards
from simulator.palace.network import actions, position, rule_effects
from simulator.palace.network.rivals import seat_after
from simulator.palace.network.strengths import bunch, see_cards, strengths_of
from simulator.palace.view.legal_actions import legal_action, legal_count, next_swap
from simulator.palace.view.table_queries import View

_MOST_TO_SWAP = 8  # of more cards than these, only the best are weighed for the table
_SPARE = 2
_BRISK_MOVES = 75  # these two are for each player
_DRAGGING_MOVES = 425
_DRAGGING = 0.3
"""What it costs everyone if a game goes on for so many moves more than a brisk one."""

_SECRETS = Inputs()
_NEXT_HAND = bunch(_SECRETS, "next's hidden cards", 3)
_OWN_FACE_DOWN = bunch(_SECRETS, "own face down", 2)
_NEXT_FACE_DOWN = bunch(_SECRETS, "next's face down", 2)
_RANKS = _SECRETS.amount("next's plain ranks", 12)
_WILDS = _SECRETS.amount("wilds", 8, ("next's", "others'"))


@kernel
def list_actions(view: View, work: Workspace) -> None:
    if view._phase == SWAP:
        cards = _worth_laying_out(view)
        swap = lowest_cards(cards, view.table_size)
        while swap:
            add_action(work, swap)
            swap = next_swap(cards, swap)
        return
    legal = legal_count(view)
    if rarely(legal > MOST_ACTIONS):
        for index in range(MOST_ACTIONS):
            add_action(work, legal_action(view, index * (legal - 1) // (MOST_ACTIONS - 1)))
        return
    for bit in each(one_of_each(view.playable) if view._phase == PLAY else 0):
        for number in range(1, count(view.playable, bit // RANK_BITS) + 1):
            add_action(work, make_action(PLAY_CARDS, bit // RANK_BITS, number))
    for index in range(work.choices, legal):
        add_action(work, legal_action(view, index))


@kernel
def _worth_laying_out(view: View) -> Cards:
    cards = view.hand + view.face_up
    if size(cards) <= _MOST_TO_SWAP:
        return cards
    wilds = highest_cards(only(cards, view.wilds), view.table_size + _SPARE)
    return wilds + highest_cards(without(cards, view.wilds), view.table_size + _SPARE - size(wilds))


@kernel
def see_secrets(table: Table, seen: InputList) -> None:
    view, seats = table.seat_view, table.state.seats
    strengths, after = strengths_of(view), seat_after(view, view.seat, view.direction)
    rival, others = seats[after], 0
    for seat in range(view.players):
        if seat != after and seat != view.seat:
            others += size(only(seats[seat].hand, view.wilds))
    see_amount(seen, _RANKS, rank_count(without(rival.hand, view.wilds)))
    see_amount(seen, row(_WILDS, 0), size(only(rival.hand, view.wilds)))
    see_amount(seen, row(_WILDS, 1), others)
    see_cards(seen, _NEXT_HAND, strengths, rival.hand - rival.seen, 3)
    see_cards(seen, _OWN_FACE_DOWN, strengths, face_down_cards(seats[view.seat]), 2)
    see_cards(seen, _NEXT_FACE_DOWN, strengths, face_down_cards(rival), 2)


@kernel
def is_settled(table: Table) -> bool:
    return table.state.phase == OVER


@kernel
def values(table: Table, seat: int) -> tuple[float, float, float]:
    """What it earns, the share of the others that it beats, and whether it wins.

    A game that drags on costs everyone, so that whoever is behind gains little by blocking.
    """
    place, players = table.state.seats[seat].place, table.run.players
    beaten = (players - place) / (players - 1) if place else 0.0
    overtime = max(table.state.moves / players - _BRISK_MOVES, 0.0)
    return beaten - _DRAGGING * overtime / _DRAGGING_MOVES, beaten, 1.0 if place == 1 else 0.0


@kernel
def in_metric(scratch: Scratch, value: float) -> float:
    players, gone = scratch.rules.players, scratch.rules.players - scratch.state.players_left
    if scratch.metric == PLACE:
        return min(max(players - value * (players - 1), gone + 1.0), float(players))
    return 0.0 if gone else min(max(value, 0.0), 1.0)


KIT = NetworkKit(
    workspace=rule_effects.Work,
    prepare=rule_effects.prepare,
    look_ahead=LOOK_AHEAD,
    temperatures=(200, 163, 135, 111, 90, 73, 56, 38, 21, 0),
    list_actions=list_actions,
    see_position=position.see_position,
    see_actions=actions.see_actions,
    see_secrets=see_secrets,
    position_inputs=rule_effects.INPUTS,
    action_inputs=actions.INPUTS,
    secret_inputs=_SECRETS,
    is_settled=is_settled,
    values=values,
    cutting=Cutting(
        judged={"mean_place": 1, WINNING: 2},
        in_metric=in_metric,
        horizon=10,
        games=300,
        doubts=dict.fromkeys(("mean_place", WINNING), (0.075, 0.037)),
    ),
    opponents=("expert", "lowest:swap=high"),
    self_play=0.75,
    drills=(  # With these, the deal or the end of the game is not the usual one.
        *("hand_size=5", "hand_size=7", "hand_size=9,table_size=2", "hand_size=6,table_size=1"),
        *("table_size=0", "face_up=0,face_down=5", "packs=2", "voluntary_pickup=true"),
    ),
    variations={
        "max_moves": (),
        "hand_size": (1, 2, 4, 5, 6, 7, 8, 10),
        "table_size": (0, 1, 2, 4, 5),
        "stock": (0, 10, 20),
        "only_on": ("2=3-K", "3=2-Q", "7=2-7", "8=8-A", "10=2-9", "10=3-K", "2+10=3-K", "A=10-A"),
    },
)

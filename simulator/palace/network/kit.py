"""Palace for a network: the actions that it weighs, what its critic sees, and its reward."""

from simulator.core.contract.network import InputList, Inputs, NetworkKit, row, see_amount
from simulator.core.jit import kernel
from simulator.network.layers import MOST_ACTIONS, Workspace, add_action
from simulator.palace.engine.steps import Table
from simulator.palace.model.actions import play
from simulator.palace.model.cards import (
    Cards,
    count,
    highest_cards,
    lowest,
    lowest_cards,
    only,
    rank_count,
    size,
    without,
)
from simulator.palace.model.state import OVER, PLAY, SWAP, face_down_cards
from simulator.palace.network import actions, position
from simulator.palace.network.position import bunch, seat_after, see_cards, strengths_of
from simulator.palace.view.legal_actions import legal_action, legal_count, next_swap
from simulator.palace.view.table_queries import View

_MOST_TO_SWAP = 8  # of more cards than these, only the best are weighed for the table
_SPARE = 2
_PATIENCE = 750  # moves
_OWN_MOVE_EVERY = 7
_BRISK_MOVES = 75  # these two are for each player
_HALVING_MOVES = 300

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
    if _is_out_of_patience(view):
        plain = without(view.playable, view.wilds)
        rank = lowest(plain if plain else view.playable)
        add_action(work, play(rank, max(count(plain, rank), 1)))
        return
    legal = legal_count(view)
    listed = min(legal, MOST_ACTIONS)
    for index in range(listed):
        spread = index if listed == legal else index * (legal - 1) // (listed - 1)
        add_action(work, legal_action(view, spread))


@kernel
def _is_out_of_patience(view: View) -> bool:
    """Two good players can block each other for ever. Two who play as `lowest` soon finish."""
    can_play = view._phase == PLAY and view.playable != 0
    return can_play and view.moves > _PATIENCE and view.moves % _OWN_MOVE_EVERY != 0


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
def prospects(table: Table, seat: int) -> float:
    """The share of the others that a seat beat. To be still in is to lose: stalling never pays."""
    place, players = table.state.seats[seat].place, table.run.players
    return (players - place) / (players - 1) if place else 0.0


@kernel
def earnings(table: Table, seat: int) -> float:
    """A place is worth less, the longer the game has dragged on."""
    overtime = max(table.state.moves / table.run.players - _BRISK_MOVES, 0.0)
    return prospects(table, seat) * _HALVING_MOVES / (_HALVING_MOVES + overtime)


KIT = NetworkKit(
    list_actions=list_actions,
    see_position=position.see_position,
    see_actions=actions.see_actions,
    see_secrets=see_secrets,
    position_inputs=position.INPUTS,
    action_inputs=actions.INPUTS,
    secret_inputs=_SECRETS,
    is_settled=is_settled,
    earnings=earnings,
    prospects=prospects,
    opponents=("expert", "lowest:swap=high"),
    self_play=0.5,
    variations={
        "max_moves": (),
        "hand_size": (1, 2, 4, 5, 6, 7),
        "table_size": (0, 1, 2, 4, 5),
        "stock": (0, 10, 20),
    },
)

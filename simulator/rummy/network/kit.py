"""500 Rummy for a network: the actions that it weighs, what its critic sees, and its reward."""

import math

from simulator.core.contract.network import Cutting, InputList, Inputs, NetworkKit, row, see_amount
from simulator.core.jit import each, kernel
from simulator.network.layers import Workspace, add_action, add_new_action
from simulator.rummy.endgame.way_out import LOOK_AHEAD
from simulator.rummy.engine.records import Table
from simulator.rummy.engine.rollout import LEAD, Scratch, lead_in_game, luck_left, usual_hand_score
from simulator.rummy.engine.scoring import sides
from simulator.rummy.melds.play_counting import list_plays, take_listed
from simulator.rummy.melds.takes import may_take
from simulator.rummy.model.actions import KEEP, STOP, call, discard, take
from simulator.rummy.model.cards import size
from simulator.rummy.model.meld_records import PLAYS_A_WALK
from simulator.rummy.model.state import CAPPED, DISCARD, DRAW, MELD, SCORED, SWAP, side_of
from simulator.rummy.network import actions, position, single_cards
from simulator.rummy.network.position import MOST_UNITS, holding, in_units, read_table, see_holding
from simulator.rummy.view.legal_actions import legal_action, legal_count
from simulator.rummy.view.move_queries import completing, greedy_play, play_with
from simulator.rummy.view.pile_reading import deepest, meldable, takeable
from simulator.rummy.view.table_queries import View, is_opponent, pile_cards, points

_POINTS_SHARE = 0.3
"""What it earns to score a usual hand's points more than the others. A win earns 1."""

_LEAD_SCALE = 0.5  # so that it varies about as much as the other values
_STALLING = 0.5
"""What everyone loses by a hand that reaches the limit of turns."""

_SECRETS = Inputs()
_THEIR_HAND = holding(_SECRETS, "rival's hand")
_TAKE_DEPTH = _SECRETS.amount("depth of a take", 24, ("the rival's", "another's"))
_TAKE_GAIN = _SECRETS.amount("gain of the rival's take", MOST_UNITS)
_FEWEST_LOOSE = _SECRETS.amount("fewest loose cards of another", 12)
_LIVE_OUTS = _SECRETS.amount("outs in the stock", 24, ("own", "the rival's"))


@kernel
def list_actions(view: View, work: Workspace) -> None:
    board = view._board
    if board.phase == MELD:
        _list_plays(view, work)
    elif board.phase == DISCARD:
        for card in each(board.discardable):
            add_action(work, discard(card))
        if view.may_keep:
            add_action(work, KEEP)
    elif board.phase == SWAP:
        for index in range(legal_count(view)):
            add_action(work, legal_action(view, index))
    else:
        add_action(work, legal_action(view, 0))
        for depth in range(1, board.pile.length + 1):
            if may_take(board, depth):
                add_action(work, take(depth) if board.phase == DRAW else call(depth))


@kernel
def _list_plays(view: View, work: Workspace) -> None:
    """Of more than one walk lists, only a shortlist is weighed."""
    tableau = view._board.tableau
    if not view.must_play:
        add_action(work, STOP)
    plays = list_plays(tableau, 0, PLAYS_A_WALK) if view.playable else 0
    are_few = work.choices + plays <= PLAYS_A_WALK
    for index in range(min(plays, PLAYS_A_WALK)):
        play = take_listed(tableau, index)
        if are_few:
            add_action(work, play)
    if not are_few:
        add_new_action(work, greedy_play(view))
        for card in each(view.playable):
            play = play_with(view, card)
            if play != STOP:
                add_new_action(work, play)


@kernel
def see_secrets(table: Table, seen: InputList) -> None:
    view, hands = table.seat_view, table.state.hands
    reading, pile = read_table(view), pile_cards(view)
    theirs, stock = hands[reading.rival], reading.unseen
    takes, fewest = 0, 0
    for seat in range(view.players):
        cards = hands[seat].once
        stock &= ~cards
        if seat != reading.rival and is_opponent(view, seat):
            takes |= takeable(view, cards, pile)
            loose = 1 + size(cards & ~meldable(view, cards, hands[seat].twice))
            fewest = min(fewest, loose) if fewest else loose
    gain = meldable(view, theirs.once | pile, 0) & ~meldable(view, theirs.once, 0)
    see_holding(seen, _THEIR_HAND, view, reading, theirs.once, theirs.twice)
    see_amount(seen, row(_TAKE_DEPTH, 0), deepest(view, takeable(view, theirs.once, pile)))
    see_amount(seen, row(_TAKE_DEPTH, 1), deepest(view, takes))
    see_amount(seen, _TAKE_GAIN, in_units(reading.unit, points(view, gain)))
    see_amount(seen, _FEWEST_LOOSE, fewest)
    see_amount(seen, row(_LIVE_OUTS, 0), size(completing(view, view.hand | pile) & stock))
    see_amount(seen, row(_LIVE_OUTS, 1), size(completing(view, theirs.once | pile) & stock))


@kernel
def is_settled(table: Table) -> bool:
    return table.seat_view._board.phase == SCORED


@kernel
def values(table: Table, seat: int) -> tuple[float, float, float]:
    """What it earns, its outlook, and its lead in this hand, in usual hands' points.

    It earns its prospects of winning, and a little for points, so that a lopsided game teaches too.
    """
    board, settled = table.seat_view._board, is_settled(table)
    a_hand, own, others = usual_hand_score(board), _hand_score(table, seat), sides(board) - 1
    luck = luck_left(board) + (0.0 if settled else a_hand * a_hand)
    edge = gains = odds_against = 0.0
    for side in range(sides(board)):
        if side != side_of(board.rules, seat):
            gain = own - _hand_score(table, side)
            lead = board.seats[seat].total - board.seats[side].total + gain
            lead = lead_in_game(board, seat, side) if settled else lead
            reach = math.sqrt(lead * lead + luck + 1)
            edge, gains = edge + lead / reach / 2, gains + gain / a_hand
            odds_against += (reach - lead) / (reach + lead)
    earned = (edge + _POINTS_SHARE * gains) / others - _STALLING * (
        settled and board.ending == CAPPED
    )
    return earned, 1 / (1 + odds_against), _LEAD_SCALE * gains / others


@kernel
def in_metric(scratch: Scratch, value: float) -> float:
    if scratch.metric == LEAD:
        return value / _LEAD_SCALE * usual_hand_score(scratch.seat_view._board)
    return min(max(value, 0.0), 1.0)


@kernel
def _hand_score(table: Table, seat: int) -> int:
    """Until the hand is scored, what the side has played and what it holds ready to play."""
    if is_settled(table):
        return table.state.scores[seat]
    view, score = table.seat_view, 0
    for other in range(view.players):
        if side_of(view._board.rules, other) == side_of(view._board.rules, seat):
            hand = table.state.hands[other]
            score += view._board.seats[other].played
            score += points(view, meldable(view, hand.once, hand.twice))
    return score


KIT = NetworkKit(
    workspace=Workspace,
    prepare=position.prepare,
    look_ahead=LOOK_AHEAD,
    temperatures=(1000, 470, 300, 218, 168, 133, 103, 76, 47, 0),
    list_actions=list_actions,
    see_position=position.see_position,
    see_actions=actions.see_actions,
    see_secrets=see_secrets,
    position_inputs=position.INPUTS,
    action_inputs=single_cards.INPUTS,
    secret_inputs=_SECRETS,
    is_settled=is_settled,
    values=values,
    cutting=Cutting(
        judged={"outlook": 1, "mean_lead": 2},
        in_metric=in_metric,
        horizon=4,
        games=250,
        doubts={"outlook": (0.028, 0.02), "mean_lead": (0.06, 0.04)},
    ),
    opponents=("expert", "greedy"),
    self_play=0.85,
    drills=(  # With these, hands seldom end by going out, or the pile works otherwise.
        *("lay_off=none", "lay_off=none,top_discard=free", "lay_off=own", "min_run=4"),
        *("top_discard=free", "top_discard=free,stock_out=end", "take_depth=1", "pile_penalty=50"),
    ),
    variations={
        "max_turns": (),
        "max_hands": (),
        "hand_size": (3, 5, 7, 10, 13, "upcard"),
        "min_run": (4, 5),
        "hands": (1, 2, 3),
        "target": (100, 250, 1000),
        "out_bonus": (10, 25, 100),
        "game_bonus": (),
        "first_meld": (20, 30, 50),
        "take_depth": (1, 2, 5),
        "call_depth": (1, 3),
        "low_ace_value": (5, 15),
        "ace_value": (1, 10, 25, 100),
        "pile_penalty": (0, 25, 50),
        "values": ("QS=40", "2=20", "10=5", "J+Q+K=15"),
    },
)

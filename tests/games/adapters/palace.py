from simulator.core.jit import copy_record, new
from simulator.core.notation.ranks import RANKS
from simulator.palace.engine.pile import known_to
from simulator.palace.engine.views import fill_view, write_view_rules
from simulator.palace.model.cards import cards_of, count, size
from simulator.palace.model.state import COMPLETE, MATCH, SWAP, State
from simulator.palace.view.table_queries import View

SHORT = {"max_moves": 120}
FIXED_SEATS = ["lowest:swap=high", "lowest"]
ODD_RULES = [
    "standard:packs=2,jokers=4,reverse=joker,transparent=3+joker,four_through_transparent=yes",
    "pub:chance_draw=yes,no_finish_on=2+10+A,hand_size=5,table_size=2,again=5,drawn_match=yes",
    "standard:jokers=2,any_rank=joker,choose_order=7,mirror=3,skip=8,out_of_turn=match,stock=9,"
    "again_must=no,start_card=yes,face_down=1,hand_with_face_up=yes,failed_face_up=take_rank",
    "vandtia:give_pile=A,give_to=chosen,four_burns=one_play,equal_allowed=no,face_up_sets=no,"
    "after_pickup=same,start=table,face_up=2,drawn_match=yes",
    "standard:most_cards=2,after_burn=next,no_lead=2+10+A,hand_size=8,packs=auto,out_of_turn=match",
]


def _ranks(cards):
    return [rank for rank in RANKS for _ in range(count(cards, rank))]


def _bunch(ranks):
    return sum(cards_of(rank, 1) for rank in ranks)


def check_cards(table):
    state, rules = table.state, table.rules
    found = _ranks(state.pile) + _ranks(state.burnt) + state.stock[: state.stock_size].tolist()
    found += _ranks(state.set_aside)
    assert state.pile_size == size(state.pile)
    for seat in state.seats[: rules.players]:
        assert seat.hand_size == size(seat.hand)
        assert all(count(seat.seen, rank) <= count(seat.hand, rank) for rank in RANKS)
        found += _ranks(seat.hand) + _ranks(seat.face_up)
        found += seat.face_down[: seat.face_down_size].tolist()
    assert sorted(found) == sorted(rules.deck[: rules.deck_size].tolist())


def check_view(table, _actions, rng):
    view, state, other_view = table.seat_view, new(State), new(View)
    copy_record(state, table.state)
    _reshuffle(state, table.rules, rng)
    write_view_rules(other_view, table.rules)
    fill_view(other_view, state, table.rules)
    other_view["_private"], other_view["_games_begun"] = view["_private"], view["_games_begun"]
    assert other_view.tobytes() == view.tobytes()
    return state.stock.tobytes() != table.state.stock.tobytes()


def _reshuffle(state, rules, rng):
    seats = state.seats[: rules.players]
    others = [index for index in range(rules.players) if index != state.asked]
    known = {index: known_to(state, state.asked, index) for index in others}
    hidden = state.stock[: state.stock_size].tolist() + _ranks(state.set_aside)
    hidden += [rank for seat in seats for rank in seat.face_down[: seat.face_down_size].tolist()]
    hidden += [rank for index in others for rank in _ranks(seats[index].hand - known[index])]
    rng.shuffle(hidden)

    def take(number):
        return [hidden.pop() for _ in range(number)]

    for index in others:
        unknown = seats[index].hand_size - size(known[index])
        seats[index].hand = known[index] + _bunch(take(unknown))
        seats[index].seen = known[index]
    for seat in seats:
        seat.face_down[: seat.face_down_size] = take(seat.face_down_size)
    state.stock[: state.stock_size] = take(state.stock_size)
    state.set_aside = _bunch(hidden)
    if state.phase == SWAP:
        state.swaps[:] = 0
    if state.phase not in (MATCH, COMPLETE):
        state.offer_rank = state.offer_count = 0

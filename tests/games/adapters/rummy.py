"""Rummy's view lasts through a hand, so the whole hand is played again with other hidden cards."""

from collections import Counter

from simulator.core.engine.base_table import NO_ACTION
from simulator.core.jit import copy_record, each, new
from simulator.rummy.engine.records import Table
from simulator.rummy.engine.steps import STEPS
from simulator.rummy.engine.turns import deal
from simulator.rummy.model.actions import DECLINE, NO_SWAP
from simulator.rummy.model.cards import PACK, count, plain
from simulator.rummy.model.state import CALL, SWAP
from simulator.rummy.view.table_queries import View

SHORT = {"hands": 1, "max_turns": 60}
FIXED_SEATS = ["greedy:draw=random", "greedy"]
ODD_RULES = [
    "throw-down:packs=2,jokers=4,call=rummy,show_takes=yes",
    "pagat:hand_size=13,stock_out=reshuffle,top_discard=free",
    "pagat:hand_size=12,wild_swap=yes,stock_out=turn_over,upcard=discard,go_out=keep,lay_off=own",
    "standard:hand_size=10,jokers=4,take_with=hand,take_brings=pile,first_meld=25,wild_swap=yes",
    "pagat:pile_penalty=50,take_needs_meld=yes,discard_taken=yes,leftovers=to_winner,hands=3,"
    "meld_points=no",
]

_SHARE_PLAYED_AGAIN = 0.06


def _listed(bunch):
    return [plain(card) for cards in (bunch.once, bunch.twice) for card in each(cards)]


def check_cards(table):
    state, board = table.state, table.seat_view._board
    pile = board.pile.cards[: board.pile.length].tolist()
    assert sorted(pile) == sorted(_listed(board.pile.held))
    found = pile + state.stock[: board.stock_size].tolist() + _listed(board.tableau.melded)
    for seat in range(board.rules.players):
        hand = _listed(state.hands[seat])
        assert board.seats[seat].hand_size == len(hand)
        assert Counter(_listed(state.seen[seat])) <= Counter(hand)
        found += hand
    assert sorted(found) == sorted(board.rules.deck[: board.rules.deck_size].tolist())


def check_view(table, actions, rng):
    view, board = table.seat_view, table.seat_view._board
    for seat in set(range(view.players)) - {view.seat}:
        assert Counter(_listed(view._known[seat])) <= Counter(_listed(table.state.seen[seat]))
    reshuffled = count(board.stock_from) < count(board.rules.pack)
    if reshuffled or rng.random() > _SHARE_PLAYED_AGAIN:
        return False
    # A play does not say which wild it uses, so those stay where they are.
    hidden = list(each(PACK & ~_ever_seen(table) & ~view.wilds))
    renamed = dict(zip(hidden, rng.sample(hidden, len(hidden)), strict=True))
    real, other = _dealt_again(table, {}), _dealt_again(table, renamed)
    if not _follow(real, other, actions):
        return False
    assert _contents(real) == _contents(table) == _contents(other)
    return real.state.stock.tobytes() != other.state.stock.tobytes()


def _ever_seen(table):
    state, board = table.state, table.seat_view._board
    seen = state.hands[board.asked].once | board.pile.held.once | board.tableau.melded.once
    for seat in range(board.rules.players):
        seen |= state.seen[seat].once | board.seats[seat].discarded
    return seen


def _dealt_again(table, renamed):
    """The same hand, with each of some cards in another's place."""
    copy = new(Table)
    copy_record(copy, table)
    board, deck = copy.seat_view._board, table.seat_view._board.rules.deck
    board.rules.deck[:] = [renamed.get(card, card) for card in deck.tolist()]
    deal(copy.state, board, table.run.key)
    board.rules.deck[:] = deck
    return copy


def _follow(real, other, actions):
    """Take the same actions at both tables. It fails where a lost call needed a hidden card."""
    board, other_board = real.seat_view._board, other.seat_view._board
    calls = {}
    for action in actions:
        if board.phase == CALL:
            calls[board.asked] = action
        elif action != NO_SWAP or other_board.phase == SWAP:
            _apply(other, action)
        _apply(real, action)
        if board.phase != CALL and not _make_calls(other, calls):
            return False
        if other_board.phase == SWAP != board.phase:  # Who may swap depends on their cards too.
            _apply(other, NO_SWAP)
    while other_board.phase == CALL and other_board.asked != board.asked:
        _apply(other, DECLINE)
    for table in (real, other):
        STEPS.show(table)
    return True


def _make_calls(table, calls):
    """Who is asked to call depends on their cards, so it may differ between the tables."""
    board = table.seat_view._board
    while board.phase == CALL:
        answer = calls.pop(board.asked, DECLINE)
        if STEPS.check(table, answer) == NO_ACTION:
            return False
        _apply(table, answer)
    unmade = set(calls.values()) - {DECLINE}
    calls.clear()
    return not unmade


def _apply(table, action):
    assert STEPS.check(table, action) == action
    STEPS.apply(table, action)


def _contents(table):
    """All of a view but its scratch space, and what lies beyond the ends of its lists."""
    view = new(View)
    copy_record(view, table.seat_view)
    board = view._board
    view["_trial"] = board.tableau["spent"] = board.tableau["walk"] = 0
    board.tableau["vetted"] = 0
    board.turned_stock[board.stock_size * board.stock_is_known :] = 0
    board.melded_wilds[board.wild_count :] = 0
    board.pile.cards[board.pile.length :] = board.pile.throws[board.pile.length :] = 0
    board.tableau.melds[board.tableau.meld_count + 1 :] = 0
    return dict(_fields(view))


def _fields(record, prefix=""):
    for name in record.dtype.names:
        value = record[name]
        if value.dtype.names:
            yield from _fields(value, f"{prefix}{name}.")
        else:
            yield f"{prefix}{name}", value.tolist()

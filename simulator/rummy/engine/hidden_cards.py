"""Deals the cards that a seat cannot see, in one of the ways that agree with all that it knows."""

from simulator.core.engine.base_table import NO_ACTION, NOBODY
from simulator.core.engine.random_streams import (
    DEAL,
    TABLE_CHANCE,
    Stream,
    below,
    shuffle,
    start_stream,
)
from simulator.core.jit import copy_record, each, kernel
from simulator.rummy.engine.records import Table
from simulator.rummy.engine.steps import forced, observe, to_move
from simulator.rummy.engine.turns import (
    ask_floating_player,
    ask_for_discard,
    ask_for_play,
    open_calls,
)
from simulator.rummy.melds.play_counting import play_count
from simulator.rummy.melds.playable_cards import playable
from simulator.rummy.melds.takes import find_takes
from simulator.rummy.model.actions import STOP
from simulator.rummy.model.cards import (
    Bunch,
    Cards,
    add,
    any_of,
    count,
    fill,
    just,
    plain,
    remove,
    remove_all,
    size,
)
from simulator.rummy.model.rule_keys import NO_CALL, OWN_MELD
from simulator.rummy.model.state import CALL, DISCARD, DRAW, MELD, SWAP, Board, State, may_lay_off
from simulator.rummy.view.table_queries import View, write_unseen

_MOST_EXCHANGES = 16
_MOST_DEALS = 10**8


@kernel
def imagine_state(state: State, view: View, stream: Stream, unseen: Bunch) -> None:
    """Fill in the hands and the stock. `unseen` is scratch space."""
    board = view._board
    write_unseen(unseen, view)
    any_may_be_stock = not board.stock_is_known and count(unseen) == _may_be_stock(board, unseen)
    listed = (
        _list_turned(state, board, unseen)
        if board.stock_is_known
        else _list_shuffled(state, board, unseen, stream)
    )
    for seat in range(view.players):
        known = view._known[seat]
        fill(state.seen[seat], known.once, known.twice)
        fill(state.shown[seat], 0, 0)
        if seat == view.seat:
            fill(state.hands[seat], view.hand, view.doubles)
            continue
        listed = _deal_rest(state, board, seat, listed, stream)
        if any_may_be_stock and board.stock_size and board.seats[seat].discarded:
            _avoid_plays(state, board, seat, stream)


@kernel
def _may_be_stock(board: Board, unseen: Bunch) -> int:
    return size(unseen.once & board.stock_from.once) + size(unseen.twice & board.stock_from.twice)


@kernel
def _list_shuffled(state: State, board: Board, unseen: Bunch, stream: Stream) -> int:
    """After a reshuffle only some cards can be in the stock, so it is made first, from those."""
    may_be_stock = board.stock_from
    listed = _list(state, 0, unseen.once & may_be_stock.once)
    listed = _list(state, listed, unseen.twice & may_be_stock.twice)
    shuffle(stream, state.stock, listed)
    listed = _list(state, listed, unseen.once & ~may_be_stock.once)
    return _list(state, listed, unseen.twice & ~may_be_stock.twice)


@kernel
def _list_turned(state: State, board: Board, unseen: Bunch) -> int:
    """A stock that was turned over lies as everyone saw it, and the rest are listed beyond it."""
    for index in range(board.stock_size):
        state.stock[index] = board.turned_stock[index]
        remove(unseen, just(int(state.stock[index])))
    return _list(state, _list(state, board.stock_size, unseen.once), unseen.twice)


@kernel
def _list(state: State, listed: int, cards: Cards) -> int:
    for card in each(cards):
        state.stock[listed] = plain(card)
        listed += 1
    return listed


@kernel
def _deal_rest(state: State, board: Board, seat: int, listed: int, stream: Stream) -> int:
    """Make up a hand from its known cards and from those that are listed beyond the stock."""
    hand, known = state.hands[seat], state.seen[seat]
    fill(hand, known.once, known.twice)
    for _ in range(board.seats[seat].hand_size - count(known)):
        index = board.stock_size + below(stream, listed - board.stock_size)
        listed -= 1
        add(hand, just(int(state.stock[index])))
        state.stock[index] = state.stock[listed]
    return listed


@kernel
def _avoid_plays(state: State, board: Board, seat: int, stream: Stream) -> None:
    """Whoever has had a turn has likely played what they could, so trade such cards away."""
    hand, known = state.hands[seat], state.seen[seat]
    if board.rules.first_meld and not board.seats[seat].has_melded:
        return
    lays_off = may_lay_off(board, seat) and board.rules.lay_off != OWN_MELD
    for _ in range(_MOST_EXCHANGES):
        hidden = hand.once & ~known.once
        unlikely = hidden & playable(board.tableau, hand.once, hand.twice, lays_off)
        if unlikely == 0:
            return
        card, index = any_of(unlikely, stream), below(stream, board.stock_size)
        remove(hand, just(card))
        add(hand, just(int(state.stock[index])))
        state.stock[index] = plain(card)


@kernel
def redeal(table: Table, spare: Table, seat: int) -> int:
    """A take shows that its card can be played, so deals that deny it are passed over."""
    state, board, view = table.state, table.seat_view._board, spare.seat_view
    forgetful, state.forgetful = state.forgetful, 0
    observe(table, seat, view)  # What has been forgotten could still have been known.
    state.forgetful = forgetful
    for index in range(view.players):
        view._board.seats[index].discarded = 0  # So no guess is made from how a seat has played.
    start_stream(state.shuffler, table.run.key, DEAL, board.hand_number)
    start_stream(state.chance, table.run.key, TABLE_CHANCE, board.hand_number)
    if board.phase == CALL:
        _forget_calls(state, board, seat)
    is_other = to_move(table) != seat and to_move(table) != NOBODY
    held_back = view._trial.usable  # Under `take_with`, the cards that came with the chosen one.
    copy_record(held_back, state.hands[board.asked])
    remove_all(held_back, board.tableau.usable)
    for _ in range(_MOST_DEALS):
        imagine_state(spare.state, view, state.shuffler, view._trial.spent)
        _copy_hidden_cards(state, spare.state, board)
        if not is_other:
            return NO_ACTION
        if _ask_again(state, board, held_back):
            return forced(table)
    raise ValueError("no other deal was found that allows the take")


@kernel
def _forget_calls(state: State, board: Board, seat: int) -> None:
    """Nobody knows what the others have said, so they are still to be asked."""
    own = 1 << seat
    answered, called = own & ~state.unasked, own & state.callers
    open_calls(state, board)
    state.unasked &= ~(answered | 1 << board.asked)
    state.callers = called


@kernel
def _copy_hidden_cards(state: State, dealt: State, board: Board) -> None:
    for index in range(board.stock_size):
        state.stock[index] = dealt.stock[index]
    for seat in range(board.rules.players):
        copy_record(state.hands[seat], dealt.hands[seat])


@kernel
def _ask_again(state: State, board: Board, held_back: Bunch) -> bool:
    """Work out the choices of the seat that is asked. Returns whether its hand is possible."""
    tableau, hand, seat = board.tableau, state.hands[board.asked], board.seats[board.asked]
    if board.phase == MELD and tableau.must_play and seat.last_take:
        if board.called == NO_CALL:
            copy_record(tableau.usable, hand)
            remove_all(tableau.usable, held_back)
        tableau.vetted = STOP
        return play_count(tableau) > 0
    copy_record(tableau.usable, hand)
    if board.phase == DRAW:
        find_takes(board)
    elif board.phase == DISCARD:
        ask_for_discard(state, board)
    elif board.floating:
        ask_floating_player(state, board)
    elif board.phase != CALL:
        phase = board.phase  # It stays, though this hand may have no swap, or one to decline.
        ask_for_play(state, board)
        board.phase, board.swappable = phase, board.swappable if phase == SWAP else 0
    return True

"""Sets up a game from one seat's view, and from the hidden cards that were dealt for it."""

from simulator.core.contract.dealing import dealer
from simulator.core.engine.base_table import NO_ACTION, NOBODY
from simulator.core.engine.random_streams import (
    DEAL,
    TABLE_CHANCE,
    Stream,
    next_word,
    shuffle,
    start_stream,
)
from simulator.core.jit import copy_record, each, kernel
from simulator.rummy.engine.dealing import DEALING, Dealing, Hidden
from simulator.rummy.engine.records import Table
from simulator.rummy.engine.steps import forced, observe, to_move
from simulator.rummy.engine.turns import (
    ask_floating_player,
    ask_for_discard,
    ask_for_play,
    open_calls,
)
from simulator.rummy.melds.play_counting import play_count
from simulator.rummy.melds.takes import find_takes
from simulator.rummy.model.actions import STOP
from simulator.rummy.model.cards import Bunch, Cards, fill, plain, remove_all
from simulator.rummy.model.rule_keys import NO_CALL
from simulator.rummy.model.state import CALL, DISCARD, DRAW, MELD, SWAP, Board, State
from simulator.rummy.view.table_queries import View

_deal_hidden = dealer(DEALING)
_MOST_DEALS = 10**8


@kernel
def imagine_state(state: State, view: View, hidden: Hidden, stream: Stream, rest: Bunch) -> None:
    """Fill in the hands and the stock. `rest` is scratch space."""
    board = view._board
    fill(rest, board.rules.pack.once, board.rules.pack.twice)
    remove_all(rest, board.pile.held)
    remove_all(rest, board.tableau.melded)
    for seat in range(view.players):
        copy_record(state.hands[seat], hidden.hands[seat])
        copy_record(state.seen[seat], view._known[seat])
        fill(state.shown[seat], 0, 0)
        remove_all(rest, hidden.hands[seat])
    if board.stock_is_known:
        for index in range(board.stock_size):
            state.stock[index] = board.turned_stock[index]
    else:
        shuffle(stream, state.stock, _list(state, _list(state, 0, rest.once), rest.twice))


@kernel
def _list(state: State, listed: int, cards: Cards) -> int:
    for card in each(cards):
        state.stock[listed] = plain(card)
        listed += 1
    return listed


@kernel
def redeal(table: Table, spare: Table, dealing: Dealing, seat: int) -> int:
    """A take shows that its card can be played, so deals that deny it are passed over."""
    state, board, view = table.state, table.seat_view._board, spare.seat_view
    forgetful, state.forgetful = state.forgetful, 0
    observe(table, seat, view)  # What has been forgotten could still have been known.
    state.forgetful = forgetful
    start_stream(state.shuffler, table.run.key, DEAL, board.hand_number)
    start_stream(state.chance, table.run.key, TABLE_CHANCE, board.hand_number)
    if board.phase == CALL:
        _forget_calls(state, board, seat)
    is_other = to_move(table) != seat and to_move(table) != NOBODY
    held_back = view._trial.usable  # Under `take_with`, the cards that came with the chosen one.
    copy_record(held_back, state.hands[board.asked])
    remove_all(held_back, board.tableau.usable)
    for _ in range(_MOST_DEALS):
        _deal_hidden(dealing, view, next_word(state.shuffler))
        imagine_state(spare.state, view, dealing.hidden, state.shuffler, view._trial.spent)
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

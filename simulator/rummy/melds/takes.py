"""Which cards of the pile the seat that is asked may take, or call for.

Only the deepest is found before the seat is asked. Any other is worked out if someone wants it.
Both read the seat's hand from the tableau's usable cards.
"""

from simulator.core.jit import kernel, rarely, usually
from simulator.rummy.melds.play_counting import legal_cards
from simulator.rummy.melds.playable_cards import playable
from simulator.rummy.model.actions import PASS, STOCK
from simulator.rummy.model.cards import (
    PACK,
    Bunch,
    Card,
    Cards,
    add,
    add_all,
    count,
    fill,
    has,
    joined,
    just,
    of_rank,
    of_suit,
    parted,
    rank_of,
    suit_of,
)
from simulator.rummy.model.meld_records import Tableau, set_limits
from simulator.rummy.model.pile import card_at, index_of_oldest, is_on_top, list_take, with_top
from simulator.rummy.model.rule_keys import (
    CARD_CALL,
    FREE_TOP,
    NEW_MELD,
    NO_PENALTY,
    RUMMY_CALL,
    SCATTERED,
    WHOLE_PILE,
    WITH_HAND,
)
from simulator.rummy.model.state import CALL, DRAW, Board, may_lay_off


@kernel(inline=True)
def find_takes(board: Board) -> None:
    hand, rules = board.tableau.usable, board.rules
    board.deepest_take = 0
    if rarely(rules.pile_penalty != NO_PENALTY):
        _find_pile_or_top(board)
    elif rules.plain_pile and rules.plain_takes and not rules.take_depth:
        _find_deepest_in_plain_pile(board, hand.once & PACK)
    elif hand.once:  # A floating player never takes.
        _find_deepest(board, hand.once, hand.twice, _reach(board, rules.take_depth))


@kernel
def _find_pile_or_top(board: Board) -> None:
    """The whole pile counts as playable if a new meld could then be made."""
    pile, tableau, seat = board.pile, board.tableau, board.seats[board.asked]
    once, twice = tableau.usable.once, tableau.usable.twice
    board.takeable = 0
    if once and pile.length and _could_play(board, 1):
        board.deepest_take, board.takeable = 1, just(card_at(pile, 1))
    if is_whole_pile(board, pile.length):
        add_all(tableau.usable, pile.held)
        set_limits(tableau, seat.has_melded, seat.hand_size + pile.length)
        tableau.may_lay_off = False
        board.deepest_take = pile.length if legal_cards(tableau) else board.deepest_take
        fill(tableau.usable, once, twice)
        set_limits(tableau, seat.has_melded, seat.hand_size)


@kernel
def is_whole_pile(board: Board, depth: int) -> bool:
    """Whether this is a take of the pile that `pile_penalty` allows, which binds no card."""
    rules, seat = board.rules, board.seats[board.asked]
    if usually(rules.pile_penalty == NO_PENALTY) or board.phase != DRAW:
        return False
    is_allowed = seat.hand_size > 0 and (seat.has_melded or not rules.take_needs_meld)
    return is_allowed and 1 < depth == board.pile.length == _reach(board, rules.take_depth)


@kernel
def find_calls(board: Board) -> None:
    rules = board.rules
    board.deepest_take = 0
    if rules.call == RUMMY_CALL or calls_lay_offs(board, board.asked):
        _find_deepest(
            board, 0, 0, _reach(board, rules.call_depth) if rules.call == RUMMY_CALL else 1
        )


@kernel
def calls_lay_offs(board: Board, seat: int) -> bool:
    needs_meld = board.rules.call == CARD_CALL
    return board.seats[seat].has_melded if needs_meld else may_lay_off(board, seat)


@kernel
def _reach(board: Board, limit: int) -> int:
    is_cut = 0 < limit < board.pile.length and board.rules.discards != SCATTERED
    return limit if rarely(is_cut) else board.pile.length


@kernel(inline=True)
def _find_deepest(board: Board, once: Cards, twice: Cards, reach: int) -> None:
    """Start with all that could come, and work upwards. Fewer cards never make more plays."""
    pile, tableau = board.pile, board.tableau
    brings_pile = board.rules.take_brings == WHOLE_PILE and board.phase != CALL
    if rarely(reach < pile.length and not brings_pile):
        once, twice = with_top(pile, reach, once, twice)
    else:
        once, twice = joined(once, twice | pile.held.twice, pile.held.once)
    found, depth = pile.held.once, reach
    while depth:
        found &= playable(tableau, once, twice, tableau.may_lay_off)
        if found == 0:
            return
        is_found = has(found, card_at(pile, depth))
        if is_found and (board.rules.plain_takes or _could_play(board, depth)):
            board.deepest_take, board.takeable = depth, found
            return
        while True:  # On to the next card that may be playable.
            if not brings_pile:
                once, twice = parted(once, twice, just(card_at(pile, depth)))
            depth -= 1
            if depth == 0 or has(found, card_at(pile, depth)):
                break


@kernel(inline=True)
def _find_deepest_in_plain_pile(board: Board, hand: Cards) -> None:
    """The same as `_find_deepest`, in fewer steps."""
    pile, tableau = board.pile, board.tableau
    brought = pile.held.once & PACK if hand else 0
    found = brought & playable(tableau, hand | brought, 0, tableau.may_lay_off)
    while found:
        index = index_of_oldest(pile, found)
        brought &= ~pile.beneath[index]
        found &= playable(tableau, hand | brought, 0, tableau.may_lay_off)
        if has(found, int(pile.cards[index])):
            board.deepest_take, board.takeable = pile.length - index, found
            return


@kernel
def plays_at_once(board: Board, depth: int) -> bool:
    if not 1 <= depth <= board.deepest_take:
        return False
    return depth == board.deepest_take or (
        has(board.takeable, card_at(board.pile, depth)) and _could_play(board, depth)
    )


@kernel
def _could_play(board: Board, depth: int) -> bool:
    """Make the take in thought, by all the rules, and leave the tableau as it was."""
    rules, tableau, seat = board.rules, board.tableau, board.seats[board.asked]
    hand, taken = tableau.usable, tableau.spent
    once, twice = hand.once, hand.twice
    list_take(taken, board, depth)
    limit = rules.call_depth if board.phase == CALL else rules.take_depth
    if rules.discards == SCATTERED and 0 < limit < count(taken):
        return False
    only_top = rules.pile_penalty != NO_PENALTY or (rules.take_needs_meld and not seat.has_melded)
    if only_top and board.phase != CALL and (count(taken) > 1 or not is_on_top(board, depth)):
        return False
    set_limits(tableau, seat.has_melded, seat.hand_size + count(taken))
    card = card_at(board.pile, depth)
    ready_first_play(tableau, board, card, taken, is_free(board, depth))
    if tableau.least_points and not has(tableau.rules.wilds, card):  # Only its own meld counts.
        company = of_suit(suit_of(card)) | of_rank(rank_of(card)) | tableau.rules.wilds
        fill(hand, hand.once & company, hand.twice & company)
    found = legal_cards(tableau)
    fill(hand, once, twice)
    set_limits(tableau, seat.has_melded, seat.hand_size)
    return has(found, card)


@kernel(inline=True)
def ready_first_play(
    tableau: Tableau, board: Board, chosen: Card, taken: Bunch, free: bool
) -> None:
    """Change the usable cards, which are the hand, to those for the play that a take demands."""
    if rarely(board.phase == CALL):
        fill(tableau.usable, taken.once, taken.twice)
        return
    if rarely(board.rules.take_with == WITH_HAND):
        add(tableau.usable, just(chosen))
    else:
        add_all(tableau.usable, taken)
    tableau.may_lay_off &= free or board.rules.take_for != NEW_MELD


@kernel
def has_free_take(board: Board) -> bool:
    if board.rules.top_discard != FREE_TOP or board.phase == CALL:
        return False
    return board.pile.length > 0 and board.seats[board.asked].hand_size > 0


@kernel
def is_free(board: Board, depth: int) -> bool:
    """Whether the card at a depth may be taken without being played."""
    return has_free_take(board) and 1 <= depth <= board.pile.length and is_on_top(board, depth)


@kernel
def may_take(board: Board, depth: int) -> bool:
    return plays_at_once(board, depth) or is_free(board, depth) or is_whole_pile(board, depth)


@kernel
def without_taking(board: Board) -> int:
    return STOCK if board.stock_size else PASS

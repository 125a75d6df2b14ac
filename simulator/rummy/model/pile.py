"""The discards, stacked or scattered. A card's *depth* is 1 for the newest."""

import math

from simulator.core.engine.random_streams import Stream, uniform
from simulator.core.jit import copy_record, kernel, rarely
from simulator.rummy.model.cards import (
    Bunch,
    Card,
    Cards,
    add,
    fill,
    has,
    joined,
    just,
    remove,
    remove_all,
)
from simulator.rummy.model.rule_keys import ALONE, FREE_TOP, SCATTERED, WHOLE_PILE
from simulator.rummy.model.state import CALL, Board, Pile, Throw

_FEW = 6
HALF_WIDTH = 63 / 2
HALF_LENGTH = 88 / 2
_FURTHEST_SQUARED = 4 * (HALF_WIDTH**2 + HALF_LENGTH**2)


@kernel
def land(throw: Throw, stream: Stream, area: int) -> None:
    """A uniform centre in the square, and the direction of a uniform point in half a disc."""
    throw.x, throw.y = area * uniform(stream), area * uniform(stream)
    while True:
        across, up = 2 * uniform(stream) - 1, uniform(stream)
        distance = math.sqrt(across * across + up * up)
        if 0 < distance <= 1:
            throw.cos, throw.sin = across / distance, up / distance
            return


@kernel
def overlap(one: Throw, other: Throw) -> bool:
    """Two rectangles overlap unless they lie apart along one of their four edges' directions."""
    dx, dy = other.x - one.x, other.y - one.y
    if dx * dx + dy * dy >= _FURTHEST_SQUARED:
        return False
    cos = abs(one.cos * other.cos + one.sin * other.sin)
    sin = abs(one.cos * other.sin - one.sin * other.cos)
    across = HALF_WIDTH * (1 + cos) + HALF_LENGTH * sin
    along = HALF_LENGTH * (1 + cos) + HALF_WIDTH * sin
    return _within(one, dx, dy, across, along) & _within(other, dx, dy, across, along)


@kernel
def _within(card: Throw, dx: float, dy: float, across: float, along: float) -> bool:
    near_across = abs(dx * card.cos + dy * card.sin) < across
    return near_across & (abs(dy * card.cos - dx * card.sin) < along)


@kernel
def card_at(pile: Pile, depth: int) -> Card:
    return int(pile.cards[pile.length - depth])


@kernel
def throw_at(pile: Pile, depth: int) -> Throw:
    return pile.throws[pile.length - depth]


@kernel
def clear_pile(pile: Pile) -> None:
    pile.length = 0
    fill(pile.held, 0, 0)


@kernel(inline=True)
def drop(board: Board, card: Card, chance: Stream) -> None:
    pile = board.pile
    if rarely(board.rules.discards == SCATTERED):
        _throw(pile, card, chance, board.rules.throw_area)
    pile.cards[pile.length], pile.beneath[pile.length] = card, pile.held.once
    pile.length += 1
    add(pile.held, just(card) & board.rules.pack.once)


@kernel
def _throw(pile: Pile, card: Card, chance: Stream, area: int) -> None:
    throw = pile.throws[pile.length]
    land(throw, chance, area)
    fill(throw.cover, 0, 0)
    for index in range(pile.length):
        if overlap(pile.throws[index], throw):
            add(pile.throws[index].cover, just(card))


@kernel
def is_on_top(board: Board, depth: int) -> bool:
    is_scattered = board.rules.discards == SCATTERED
    return throw_at(board.pile, depth).cover.once == 0 if is_scattered else depth == 1


@kernel
def stack_taken(board: Board, depth: int) -> int:
    """How many cards come off a stacked pile when the card at a depth is chosen."""
    rules = board.rules
    if rarely(rules.take_brings == WHOLE_PILE and board.phase != CALL):
        return 1 if depth == 1 and rules.top_discard == FREE_TOP else board.pile.length
    return depth


@kernel(inline=True)
def list_take(taken: Bunch, board: Board, depth: int) -> None:
    """Write the card at a depth, and all that would come with it."""
    pile = board.pile
    once, twice = just(card_at(pile, depth)), 0
    if rarely(board.rules.discards == SCATTERED):
        cover = throw_at(pile, depth).cover
        if board.rules.throw_take != ALONE:
            once, twice = joined(once, cover.twice, cover.once)
    elif board.rules.plain_pile:
        once = pile.held.once & ~pile.beneath[pile.length - depth]
    else:
        once, twice = with_top(pile, stack_taken(board, depth), 0, 0)
    fill(taken, once, twice)


@kernel
def with_top(pile: Pile, cards: int, once: Cards, twice: Cards) -> tuple[Cards, Cards]:
    """A bunch, with so many of the newest discards added."""
    for depth in range(1, cards + 1):
        once, twice = joined(once, twice, just(card_at(pile, depth)))
    return once, twice


@kernel(inline=True)
def index_of_oldest(pile: Pile, cards: Cards) -> int:
    """Of those of a plain pile, which must not be none. The first few need no branch."""
    index = 0
    for above in range(1, _FEW + 1):
        index += int(pile.beneath[above] & cards == 0) & int(above < pile.length)
    while rarely(index >= _FEW) and not has(cards, int(pile.cards[index])):
        index += 1
    return index


@kernel(inline=True)
def lift(board: Board, depth: int, taken: Bunch) -> None:
    """Remove the card at a depth and all that comes with it, which `list_take` has listed."""
    pile = board.pile
    remove_all(pile.held, taken)
    if rarely(board.rules.discards == SCATTERED):
        _lift_scattered(pile, pile.length - depth, board.rules.throw_take == ALONE)
    else:
        pile.length -= stack_taken(board, depth)


@kernel
def _lift_scattered(pile: Pile, chosen: int, singly: bool) -> None:
    if not singly:
        for index in range(pile.length - 1, chosen, -1):
            if overlap(pile.throws[chosen], pile.throws[index]):
                _slide_out(pile, index)
    _slide_out(pile, chosen)


@kernel
def _slide_out(pile: Pile, index: int) -> None:
    card = just(int(pile.cards[index]))
    for earlier in range(index):
        throw = pile.throws[earlier]
        if throw.cover.once & card and overlap(throw, pile.throws[index]):
            remove(throw.cover, card)
    pile.length -= 1
    for later in range(index, pile.length):
        pile.cards[later] = pile.cards[later + 1]
        copy_record(pile.throws[later], pile.throws[later + 1])


@kernel
def keep_only_newest(pile: Pile) -> None:
    copy_record(pile.throws[0], throw_at(pile, 1))
    pile.cards[0] = card_at(pile, 1)
    pile.length = 1
    fill(pile.held, just(card_at(pile, 1)), 0)

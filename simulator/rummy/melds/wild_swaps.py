"""The melded wilds, and putting a natural in the place of one. The usable cards are the hand."""

from simulator.core.engine.base_table import NO_ACTION
from simulator.core.jit import copy_record, each, kernel, lowest_bit
from simulator.rummy.melds.run_arithmetic import survey
from simulator.rummy.melds.single_play import is_doubled
from simulator.rummy.model.actions import (
    RUN,
    SET,
    cards_in,
    jokers_of,
    kind_of,
    meld_of,
    swap,
    wilds_of,
)
from simulator.rummy.model.cards import (
    ALL_SUITS,
    JOKER_CARD,
    NO_CARD,
    PACK,
    SUIT_BITS,
    Card,
    Cards,
    add,
    has,
    just,
    parted,
    remove,
    suit_of,
)
from simulator.rummy.model.meld_records import Tableau, wild_rank_cards, worth
from simulator.rummy.model.state import Board, MeldedWild

NO_WILD = -1


@kernel
def note_wilds(board: Board, play: int, owner: int) -> None:
    """List those of the play that has just been put down."""
    spent, of_wild_rank = board.tableau.spent, wild_rank_cards(board.tableau.rules)
    for slot in each(jokers_of(play)):
        _note(board, play, owner, JOKER_CARD, slot)
    once, twice = spent.once & of_wild_rank, spent.twice & of_wild_rank
    for slot in each(wilds_of(play)):
        _note(board, play, owner, lowest_bit(once), slot)
        once, twice = parted(once, twice, just(lowest_bit(once)))


@kernel
def _note(board: Board, play: int, owner: int, card: Card, slot: int) -> None:
    tableau, wild = board.tableau, board.melded_wilds[board.wild_count]
    wild.card, wild.slot, wild.owner = card, slot, owner
    wild.meld = meld_of(play) if meld_of(play) else tableau.meld_count
    named = cards_in(play, ALL_SUITS if kind_of(play) == SET else 1 << slot)
    wild.naturals = named & PACK & ~tableau.rules.wilds
    wild.doubled = is_doubled(tableau.rules, play)
    board.wild_count += 1


@kernel
def _held_for(tableau: Tableau, wild: MeldedWild) -> Cards:
    """The cards in hand that could replace a wild."""
    meld = tableau.melds[wild.meld]
    is_covered = (
        tableau.rules.natural_for_wild and meld.kind != SET and not has(meld.open_wilds, wild.slot)
    )
    return 0 if is_covered else wild.naturals & tableau.usable.once


@kernel
def swappable(board: Board) -> Cards:
    found = 0
    for index in range(board.wild_count):
        found |= _held_for(board.tableau, board.melded_wilds[index])
    return found


@kernel
def wild_taken_by(board: Board, action: int) -> int:
    """The index of the wild that a legal swap takes, which is the oldest of equals; or NO_WILD."""
    for index in range(board.wild_count):
        wild = board.melded_wilds[index]
        for card in each(_held_for(board.tableau, wild)):
            if action == swap(card, wild.card, wild.meld):
                return index
    return NO_WILD


@kernel
def swap_at(board: Board, left: int) -> int:
    """The legal swap with this index, or NO_ACTION."""
    for index in range(board.wild_count):
        wild = board.melded_wilds[index]
        for card in each(_held_for(board.tableau, wild)):
            action = swap(card, wild.card, wild.meld)
            left -= int(wild_taken_by(board, action) == index)
            if left < 0:
                return action
    return NO_ACTION


@kernel
def swap_count(board: Board) -> int:
    found = 0
    while swap_at(board, found) != NO_ACTION:
        found += 1
    return found


@kernel
def points_change(tableau: Tableau, wild: MeldedWild, natural: Card) -> int:
    """What a swap adds to the points of the seat that played the wild."""
    meld = tableau.melds[wild.meld]
    place = meld.key * SUIT_BITS + wild.slot if meld.kind == RUN else natural
    change = worth(tableau.rules, just(place)) - worth(tableau.rules, just(wild.card))
    if not tableau.rules.meld_points:
        return 0
    return 2 * change if wild.doubled else change


@kernel
def exchange(tableau: Tableau, wild: MeldedWild, natural: Card) -> None:
    """Make a swap between the melds and the usable cards."""
    meld = tableau.melds[wild.meld]
    if meld.kind == SET:
        meld.slots |= 1 << suit_of(natural)
    else:
        meld.open_wilds &= ~(1 << wild.slot)
    survey(tableau, wild.meld)
    remove(tableau.melded, just(wild.card))
    add(tableau.melded, just(natural))
    remove(tableau.usable, just(natural))
    add(tableau.usable, just(wild.card))
    tableau.chosen = NO_CARD if tableau.chosen == natural else tableau.chosen


@kernel
def strike_off(board: Board, index: int) -> None:
    board.wild_count -= 1
    for later in range(index, board.wild_count):
        copy_record(board.melded_wilds[later], board.melded_wilds[later + 1])

"""What the reader sees of a hand of 500 Rummy, and of each card that may be dealt to it next.

Above all, it is what the card would go with: the hand so far, the pile that its holder has left
lying, and the cards that they threw away.
"""

from typing import Final, NamedTuple

from simulator.core.contract.dealing import MOST_OPTIONS
from simulator.core.contract.network import (
    InputList,
    Inputs,
    ReadingKit,
    Trait,
    row,
    see,
    see_amount,
    see_difference,
    see_flag,
    see_if,
)
from simulator.core.jit import kernel
from simulator.core.notation.cards import with_symbols
from simulator.core.notation.ranks import RANKS, rank_name
from simulator.network.layers import Workspace
from simulator.rummy.engine.dealing import Dealing
from simulator.rummy.engine.evidence import assume_discards_in_turn, recent_discard
from simulator.rummy.melds.playable_cards import playable
from simulator.rummy.model.cards import (
    JOKER_CARD,
    JOKERS,
    LOW_ACES,
    MAX_CARDS,
    NO_CARD,
    PACK,
    Card,
    Cards,
    card_name,
    count,
    fill,
    has,
    joined,
    just,
    neighbours,
    of_rank,
    paired,
    rank_of,
    same_ranks,
    size,
)
from simulator.rummy.model.state import CALL, MAX_PLAYERS
from simulator.rummy.network.position import (
    COARSE,
    MOST_UNITS,
    holding,
    in_units,
    read_table,
    see_holding,
    unit_of,
    with_played,
)
from simulator.rummy.view.move_queries import completing, lay_offs
from simulator.rummy.view.pile_reading import deepest, meldable, takeable
from simulator.rummy.view.table_queries import (
    View,
    hand_size,
    is_opponent,
    known,
    pile_cards,
    points,
    value,
)

_RECENT = ("last", "second last", "third last")

HOLDER: Final = Inputs()
_PHASE = HOLDER.kinds("phase", range(10))
_PLAYERS = HOLDER.amount("players", MAX_PLAYERS)
_SEATS_ON = HOLDER.amount("seats on", MAX_PLAYERS)
_STOCK = HOLDER.amount("stock", MAX_CARDS)
_LAPS = HOLDER.amount("laps", 48)
_PILE_SIZE = HOLDER.amount("pile size", 48)
_MELDS = HOLDER.amount("melds", 16)
_SIZE = HOLDER.amount("cards", 32, ("held", "hidden", "still to deal", "shed", "last taken"))
_SHORTEST = HOLDER.amount("fewest cards of another", 32, ("in all", "not known to be playable"))
_FLAG = HOLDER.flag("holder", ("has melded", "is the partner", "gets an old card"))
_PLAYED = HOLDER.amount("played", 2 * MOST_UNITS)
_LEAD = HOLDER.difference("lead with what is played", 64)
_TO_GO = HOLDER.difference("short of the target", 80, ("own", "the asker"))
_SO_FAR = holding(HOLDER, "hand so far")
_KNOWN = holding(HOLDER, "known cards")
_DEALT = HOLDER.amount("dealt", 14, ("to meld", "to lay off", "connected", "alone", "dear"))
_OPTIONS = HOLDER.amount("options", 54, ("all", "that meld", "connected", "that give a take"))
_TAKE_DEPTH = HOLDER.amount("depth of a take", 24, ("now", "declined"))
_TAKE_GAIN = HOLDER.amount("gain of a take", MOST_UNITS, ("now", "declined"))
_SHED_MELDS = HOLDER.amount("own discards that the hand would meld", 8)
_SHED_WORTH = HOLDER.amount("worth of its discard", 16, _RECENT)
_SHED_TIES = HOLDER.amount("cards that go with its discard", 4, _RECENT)

OPTION: Final = Inputs()
_PLACES = ("in hand", "loose in hand", "in the pile", "shed", "unseen", "known of the asker")
_RANK = OPTION.scale("card", map(rank_name, RANKS))
_TRAIT = OPTION.flag("card", ("is wild", "is doubled", "lays off", "opens the pile", "was passed"))
_TIES = OPTION.kinds("same rank, next and next but one", range(36), _PLACES)
_GAIN = OPTION.amount("gains to meld", 64)
_MELDED = OPTION.amount("makes cards playable", 6)
_OPENS_DEPTH = OPTION.amount("gives a take at depth", 24, ("now", "declined"))
_OPENS_WORTH = OPTION.amount("gives a take worth", 64, ("now", "declined"))
_REGRETS = OPTION.amount("would meld its discards", 3)
_GOES_WITH = OPTION.kinds(
    "goes with its discard", ("rank", "next", "next but one", "meld"), _RECENT
)
_DEARER = OPTION.difference("is dearer than its discard", 12, _RECENT[:2])


class _Hand(NamedTuple):
    """The hand so far, with what is the same for every option."""

    cards: Cards
    doubles: Cards
    melded: Cards
    pile: Cards
    declined: Cards  # those that it left in the pile, wherever they are now
    shed: Cards  # its discards, unless it has them again
    takes: Cards  # those of the pile that it could play
    declined_takes: Cards
    regrets: Cards  # those of its discards that it could play


@kernel
def _hand(dealing: Dealing) -> _Hand:
    view, seat = dealing.seat_view, dealing.seat_view._board.seats[dealing.seat]
    hand, pile = dealing.hidden.hands[dealing.seat], pile_cards(view)
    cards, declined, shed = hand.once, seat.declined & ~hand.once, seat.discarded & ~hand.once
    melded = meldable(view, cards, hand.twice)
    takes, declined_takes = takeable(view, cards, pile), takeable(view, cards, declined)
    regrets = takeable(view, cards, shed)
    return _Hand(cards, hand.twice, melded, pile, declined, shed, takes, declined_takes, regrets)


@kernel
def _near(view: View, cards: Cards) -> Cards:
    return same_ranks(cards & PACK) | neighbours(cards, view.low_aces)


@kernel
def see_holder(dealing: Dealing, work: Workspace) -> None:
    view, seen = dealing.seat_view, work.position
    table, hand = read_table(view), _hand(dealing)
    _see_table(seen, dealing, table.unit)
    see_holding(seen, _SO_FAR, view, table, hand.cards, hand.doubles)
    see_holding(seen, _KNOWN, view, table, known(view, dealing.seat), 0)
    dealt = hand.cards & ~known(view, dealing.seat)
    loose, tied = dealt & ~hand.melded, paired(hand.cards) | neighbours(hand.cards, view.low_aces)
    dear = loose & ~(of_rank(10) - LOW_ACES)
    kinds = dealt & hand.melded, dealt & table.lay_offs, loose & tied, loose & ~tied, dear
    for place, cards in enumerate(kinds):
        see_amount(seen, row(_DEALT, place), size(cards))
    pool = dealing.others.once | dealing.old.once
    melding = completing(view, hand.cards) | table.lay_offs
    opening = completing(view, hand.cards | hand.pile) & ~melding
    for place, cards in enumerate((PACK, melding, _near(view, hand.cards), opening)):
        see_amount(seen, row(_OPTIONS, place), size(pool & cards))
    for place, takes in enumerate((hand.takes, hand.declined_takes)):
        see_amount(seen, row(_TAKE_DEPTH, place), deepest(view, takes))
        see_amount(seen, row(_TAKE_GAIN, place), in_units(table.unit, points(view, takes)))
    see_amount(seen, _SHED_MELDS, size(hand.regrets))
    for age in range(len(_RECENT)):
        card = recent_discard(view._board.seats[dealing.seat], age)
        if card != NO_CARD:
            see_amount(seen, row(_SHED_WORTH, age), in_units(table.unit, value(view, card)))
            see_amount(seen, row(_SHED_TIES, age), size(_near(view, just(card)) & hand.cards))


@kernel
def _see_table(seen: InputList, dealing: Dealing, unit: int) -> None:
    view, seat, board = dealing.seat_view, dealing.seat, dealing.seat_view._board
    own = board.seats[seat]
    see(seen, _PHASE, board.phase)
    see_amount(seen, _PLAYERS, view.players - 2)
    see_amount(seen, _SEATS_ON, (seat - view.seat) % view.players)
    see_amount(seen, _STOCK, view.stock_size)
    see_amount(seen, _LAPS, 0 if dealing.is_stated else view.turns // view.players)
    see_amount(seen, _PILE_SIZE, view.pile_size)
    see_amount(seen, _MELDS, view.meld_count)
    hidden, wanted = own.hand_size - count(view._known[seat]), dealing.wanted[seat]
    for place, size_ in enumerate(
        (own.hand_size, hidden, wanted, size(own.discarded), own.last_take)
    ):
        see_amount(seen, row(_SIZE, place), size_)
    fewest = unplayable = MAX_CARDS
    for other in range(view.players):
        if other != seat:
            held, shown = hand_size(view, other), view._known[other].once
            fewest = min(fewest, held)
            unplayable = min(unplayable, held - size(meldable(view, shown, 0)))
    see_amount(seen, row(_SHORTEST, 0), fewest)
    see_amount(seen, row(_SHORTEST, 1), unplayable)
    see_flag(seen, row(_FLAG, 0), own.has_melded)
    see_flag(seen, row(_FLAG, 1), not is_opponent(view, seat))
    see_flag(seen, row(_FLAG, 2), dealing.old_wanted[seat] > 0)
    see_amount(seen, _PLAYED, in_units(unit, own.played))
    theirs, ours, coarse = with_played(view, seat), with_played(view, view.seat), unit >> COARSE
    see_difference(seen, _LEAD, in_units(coarse, theirs - ours))
    if not view.hands:
        see_difference(seen, row(_TO_GO, 0), in_units(coarse, view.target - theirs))
        see_difference(seen, row(_TO_GO, 1), in_units(coarse, view.target - ours))


@kernel
def see_options(dealing: Dealing, work: Workspace) -> None:
    view, hand = dealing.seat_view, _hand(dealing)
    seat, unit, fitting = view._board.seats[dealing.seat], unit_of(view), lay_offs(view)
    pool, asker = dealing.others.once | dealing.old.once, view._known[view.seat].once
    places = hand.cards, hand.cards & ~hand.melded, hand.pile, hand.shed, pool, asker
    traits = (
        view.wilds,
        hand.cards,
        fitting,
        completing(view, hand.pile),
        _near(view, seat.passed_over),
    )
    for index in range(dealing.options):
        seen, card = work.described[index], int(dealing.cards[index])
        alone = just(card)
        same, beside = same_ranks(alone) & ~alone, neighbours(alone, view.low_aces)
        beyond = neighbours(beside, view.low_aces) & ~alone
        see(seen, _RANK, rank_of(card) - 2)
        for place, cards in enumerate(traits):
            see_flag(seen, row(_TRAIT, place), has(cards, card))
        for place, cards in enumerate(places):
            ties = 9 * size(cards & same) + 3 * size(cards & beside) + size(cards & beyond)
            see_if(seen, row(_TIES, place), ties, ties > 0)
        regrets = _see_gains(seen, view, unit, hand, card)
        for age in range(len(_RECENT)):
            shed = recent_discard(seat, age)
            if shed != NO_CARD:
                for kind, cards in enumerate((same, beside, beyond, regrets)):
                    see_if(seen, row(_GOES_WITH, age), kind, has(cards, shed))
                if age < 2:
                    dearer = in_units(unit, value(view, card) - value(view, shed))
                    see_difference(seen, row(_DEARER, age), dearer)


@kernel
def _see_gains(seen: InputList, view: View, unit: int, hand: _Hand, card: Card) -> Cards:
    """Returns the discards that the card would have made playable."""
    cards, doubles = joined(hand.cards, hand.doubles, just(card))
    melded = meldable(view, cards, doubles) & ~hand.melded
    see_amount(seen, _GAIN, in_units(unit, points(view, melded)))
    see_amount(seen, _MELDED, size(melded))
    takes = takeable(view, cards, hand.pile) & ~hand.takes
    declined = takeable(view, cards, hand.declined) & ~hand.declined_takes
    for place, opened in enumerate((takes, declined)):
        if opened:
            see_amount(seen, row(_OPENS_DEPTH, place), deepest(view, opened))
            see_amount(seen, row(_OPENS_WORTH, place), in_units(unit, points(view, opened)))
    regrets = takeable(view, cards, hand.shed) & ~hand.regrets
    see_amount(seen, _REGRETS, size(regrets))
    return regrets


@kernel
def forget_past(view: View) -> None:
    board = view._board
    before = board.turn if board.phase == CALL else (board.turn - 1) % view.players
    assume_discards_in_turn(board, before)
    fill(view._known[view.seat], 0, 0)
    for seat in range(view.players):
        board.seats[seat].passed_over = board.seats[seat].last_take = 0


_TRAITS = (
    Trait("hold a meld", "hold no meld"),
    Trait("hold a card to lay off", "hold nothing to lay off"),
    Trait("could play a card of the pile", "could play no card of the pile"),
    Trait("are ready to go out", "are not ready to go out"),
)


@kernel
def traits_of(dealing: Dealing, seat: int) -> int:
    view, hand = dealing.seat_view, dealing.hidden.hands[seat]
    holds_meld = playable(view._board.tableau, hand.once, hand.twice, False) != 0
    lays_off, takes = hand.once & lay_offs(view), takeable(view, hand.once, pile_cards(view))
    is_ready = size(hand.once & ~meldable(view, hand.once, hand.twice)) <= 1
    return int(holds_meld) | int(lays_off != 0) << 1 | int(takes != 0) << 2 | int(is_ready) << 3


@kernel
def dealt_to(dealing: Dealing, seat: int) -> int:
    hand, shown = dealing.hidden.hands[seat], dealing.seat_view._known[seat]
    cards = hand.once & ~shown.once | hand.twice & ~shown.twice
    return cards & PACK | (just(JOKER_CARD) if cards & JOKERS else 0)


@kernel
def ruled_out(dealing: Dealing, seat: int) -> int:
    """No play is forced by a hidden card."""
    return 0


READING = ReadingKit(
    see_holder=see_holder,
    see_options=see_options,
    holder_inputs=HOLDER,
    option_inputs=OPTION,
    most_options=MOST_OPTIONS,
    forget_past=forget_past,
    traits=_TRAITS,
    traits_of=traits_of,
    dealt_to=dealt_to,
    ruled_out=ruled_out,
    card_name=lambda card: with_symbols(card_name(card)),
)

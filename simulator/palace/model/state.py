"""The state of a game of Palace: where every card is, and who is asked what."""

from typing import Final

from simulator.core.engine.base_view import MAX_SEATS
from simulator.core.engine.random_streams import Stream
from simulator.core.jit import Int8, Record, array, kernel
from simulator.palace.model.cards import MAX_CARDS, Cards, RankSet, cards_of, size
from simulator.palace.model.rule_keys import MAX_TABLE_SIZE

# What the game is waiting for.
SWAP: Final = 0
PLAY: Final = 1
MATCH: Final = 2  # an offer to add drawn cards
COMPLETE: Final = 3  # an offer to play out of turn
NAME: Final = 4  # the rank that an `any_rank` card stands for
ORDER: Final = 5  # which way play goes from a `choose_order` card
VICTIM: Final = 6  # who is given the pile
GIFT: Final = 7  # whether the victim answers
OVER: Final = 8


class SeatState(Record):
    hand: Cards
    face_up: Cards
    seen: Cards  # the part of the hand that a perfect memory knows of
    hand_size: int
    face_down_size: int
    last_action: int
    place: int  # 0 until the seat is out
    face_down: list[Int8] = array(MAX_TABLE_SIZE)  # flipped from the end


class Memories(Record):
    """What the seats with imperfect recall know. The others go by `SeatState.seen`."""

    forgetful: int  # one bit a seat
    recall: list[float] = array(MAX_SEATS)
    streams: list[Stream] = array(MAX_SEATS)
    known: list[list[Cards]] = array(MAX_SEATS, MAX_SEATS)  # by observer, then by holder


class State(Record):
    phase: int
    asked: int  # the seat that acts next
    turn: int  # the seat whose turn it is, even while another is offered a completion
    plays_again: bool
    playable: Cards  # in PLAY and GIFT: the most of each rank that may be played
    offer_rank: int  # in MATCH and COMPLETE
    offer_count: int

    # These are in the view's order, so that several are copied at once.
    pile: Cards
    pile_size: int
    top: int
    counts_as: int  # the same, unless that is a mirror of another card
    to_follow: int  # NO_RANK when anything goes
    allowed: RankSet  # the ranks that may go on the pile
    streaks: Cards  # the cards on top that count towards four of a kind
    stock_size: int
    moves: int
    burnt: Cards
    direction: int  # 1 or -1
    players_left: int
    gone: int  # a bit for each seat that is out
    skips: int  # turns that will be missed when this one ends

    streak_ranks: RankSet
    pickups: int
    decisions: int
    reached_table: bool  # whether anyone has yet played out their hand
    trailing: int  # who then held the most cards, or NOBODY on a tie

    seats: list[SeatState] = array(MAX_SEATS)
    stock: list[Int8] = array(MAX_CARDS)  # drawn from the end
    set_aside: Cards
    swaps: list[Cards] = array(MAX_SEATS)  # chosen, but hidden until everyone has chosen
    memories: Memories


@kernel
def decision_of(phase: int) -> int:
    """Each phase has its own, but for the two offers, which share one."""
    return phase - (phase > MATCH)


@kernel
def open_cards(seat: SeatState) -> Cards:
    """The cards that a seat plays from: the hand or, once that is empty, the face-up ones."""
    hand, face_up = seat.hand, seat.face_up  # Read both first, and the choice needs no branch.
    return hand if hand else face_up


@kernel
def cards_held(seat: SeatState) -> int:
    return seat.hand_size + size(seat.face_up) + seat.face_down_size


@kernel
def face_down_cards(seat: SeatState) -> Cards:
    cards = 0
    for index in range(seat.face_down_size):
        cards += cards_of(int(seat.face_down[index]), 1)
    return cards


@kernel
def is_out(seat: SeatState) -> bool:
    return (seat.hand | seat.face_up | seat.face_down_size) == 0


@kernel
def beside(seat: int, direction: int, players: int) -> int:
    """The next seat round the table, whether or not it is still in."""
    seat += direction
    seat = 0 if seat == players else seat
    return players - 1 if seat < 0 else seat

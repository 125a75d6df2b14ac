"""What one seat knows, and the helpers with which a policy reads the table."""

from simulator.core.engine.base_view import MAX_SEATS, BaseView, checked_seat
from simulator.core.jit import Int8, Int32, Record, Shown, array, kernel
from simulator.core.notation.ranks import JOKER, Rank
from simulator.palace.model.actions import LOWER
from simulator.palace.model.cards import FOUR, NO_RANK, Cards, RankSet, count, has, size
from simulator.palace.model.state import beside


class SeatView(Shown):
    face_up: Cards
    known: Cards
    hand_size: int
    face_down_size: int
    last_action: int


class Clues(Record):
    """What one seat's play tells of its hidden cards. All but `kept` are `model/slots`."""

    certain: int
    kept: Cards  # known too, though `known` let them go for equal cards that had just been drawn
    # These two are only likely: they would hold of a sensible player.
    passed_over: int  # it would have played them before what it did play
    swapped: int  # it would have put them face up


class Opening(Record):
    """What the first lead tells. Nobody says which card gave it, so each rank has its own account.

    The account of NO_RANK is that of a lead by a card that was dealt face up.
    """

    accounts: int  # a bit for each that may be true
    leader: int
    dealt_face_up: list[Cards] = array(MAX_SEATS)
    claims: list[Int8] = array(MAX_SEATS)  # each is for that seat's eyes alone; 0 if not known
    leading_claims: list[Int8] = array(JOKER + 1)  # by account
    certain: list[list[int]] = array(JOKER + 1, MAX_SEATS)  # by account, then by seat


class Evidence(Record):
    seats: list[Clues] = array(MAX_SEATS)
    pick_ups: int
    recent: list[Int32] = array(32)  # a hash of the position at each of the latest pick-ups
    repeats: int  # it grows while those keep coming back
    is_circling: bool  # whether the latest was one of them


class View(BaseView):
    hand: Cards  # the cards that you play from: your hand or, once that is empty, those face up
    face_up: Cards  # your face-up cards
    playable: Cards  # in a turn or a gift: the most of each rank that you may play
    can_pick_up: bool  # whether PICK_UP is legal
    can_take_chance: bool  # whether CHANCE is legal
    can_pass: bool  # whether you may PASS rather than play again
    offer_rank: Rank  # in an offer: the rank that you may add
    offer_count: int  # in an offer: how many cards
    out_of_turn: bool  # the offer is to play out of turn, and is not a drawn match

    pile: Cards  # the cards in the pile
    pile_size: int  # how many they are
    top: Rank  # the rank on top, or NO_RANK
    counts_as: Rank  # the same or, for a mirror, the rank that it copies
    to_follow: Rank  # the rank to follow, or NO_RANK when anything goes
    allowed: RankSet  # the ranks that may go on the pile
    streaks: Cards  # the cards on top of the pile that count towards four of a kind
    stock_size: int  # how many cards are left to draw
    moves: int  # how many moves the game has had
    burnt: Cards  # the cards that have left the game
    direction: int  # 1 for clockwise, or -1
    players_left: int  # how many are not yet out
    _skips: int

    # The rules.
    wilds: RankSet  # the ranks that go on anything
    burns: RankSet  # those that burn the pile
    resets: RankSet  # those that anything may follow
    transparents: RankSet  # those that leave the rank to follow as it was
    lowers: RankSet  # those that must be followed by the same rank or lower
    skips: RankSet  # those that skip the next player
    reverses: RankSet  # those that turn play round
    plays_again: RankSet  # those after which their player plays again, short of a burn
    mirrors: RankSet  # those that copy the card beneath
    any_ranks: RankSet  # those whose player names a rank
    choose_orders: RankSet  # those whose player says higher or lower
    gifts: RankSet  # those that give the pile away
    plain_ranks: RankSet  # those of the pack that are not wild, and so may be named
    no_finish: RankSet  # those on which nobody may go out
    no_lead: RankSet  # those that may be led only by a player who has nothing else
    most_cards: int  # the most in one play, or 0 for no limit
    burner_leads: bool  # whether whoever burns the pile plays again
    four_burns: bool  # whether four of a kind burns
    draws_up_to: int  # the rules' `hand_size`
    table_size: int  # how many cards lie face up after the swap

    _phase: int
    _to_turn: int  # added to `seat`, it gives the seat whose turn it is
    _plays_again: bool
    _failed_face_up: int
    _deck: Cards
    _legal_on: list[RankSet] = array(JOKER + 1)
    _going_up: list[RankSet] = array(JOKER + 1)
    _going_down: list[RankSet] = array(JOKER + 1)
    _seats: list[SeatView] = array(MAX_SEATS)
    # These stay blank unless somebody needs them. The engine keeps them here, and nowhere else.
    _evidence: Evidence
    _opening: Opening


@kernel
def _seat(view: View, seat: int) -> SeatView:
    return view._seats[checked_seat(view, seat)]


@kernel
def hand_size(view: View, seat: int) -> int:
    """How many cards a seat has in hand."""
    return _seat(view, seat).hand_size


@kernel
def face_up(view: View, seat: int) -> Cards:
    """A seat's face-up cards."""
    return _seat(view, seat).face_up


@kernel
def face_down_size(view: View, seat: int) -> int:
    """How many cards a seat has face down."""
    return _seat(view, seat).face_down_size


@kernel
def cards_left(view: View, seat: int) -> int:
    """How many cards a seat has in all. It is 0 for a seat that is out."""
    shown = _seat(view, seat)
    return shown.hand_size + size(shown.face_up) + shown.face_down_size


@kernel
def known(view: View, seat: int) -> Cards:
    """The cards that you know to be in a seat's hand."""
    shown = _seat(view, seat)
    if seat == view.seat:
        return view.hand if shown.hand_size else 0
    return shown.known


@kernel
def last_action(view: View, seat: int) -> int:
    """A seat's latest move, or 0. A pick-up has the rank that was not followed, and the size."""
    return _seat(view, seat).last_action


@kernel
def next_seat(view: View) -> int:
    """The next seat in the direction of play that is still in the game."""
    seat = beside(view.seat, view.direction, view.players)
    while cards_left(view, seat) == 0:
        seat = beside(seat, view.direction, view.players)
    return seat


@kernel
def unseen(view: View) -> Cards:
    """The cards whose place you do not know: in the stock, set aside, face down or in hands."""
    cards = view._deck - view.pile - view.burnt
    for seat in range(view.players):
        cards -= known(view, seat) + face_up(view, seat)
    return cards


@kernel
def _checked_rank(rank: Rank) -> Rank:
    if not 0 <= rank <= JOKER:
        raise IndexError("there is no such rank: ranks run from 2 to 15")
    return rank


@kernel
def may_follow(view: View, rank: Rank) -> RankSet:
    """The set of ranks that could follow if you now played this rank, short of a burn by four."""
    if has(view.transparents | view.mirrors, _checked_rank(rank)):
        return view.allowed
    opens = view.burns | view.resets | view.any_ranks | view.gifts
    return view._legal_on[NO_RANK if has(opens, rank) else rank]


@kernel
def may_follow_if(view: View, rank: Rank, order: int) -> RankSet:
    """The set of ranks that could follow a rank that is named, going HIGHER or LOWER from it."""
    rank = _checked_rank(rank)
    return view._going_down[rank] if order == LOWER else view._going_up[rank]


@kernel
def goes_lower(view: View) -> bool:
    """Whether the next play must go down from the rank to follow."""
    return view.allowed != view._going_up[view.to_follow]


@kernel
def would_burn(view: View, rank: Rank, number: int) -> bool:
    """Whether playing so many cards of a rank would burn the pile."""
    streak = count(view.streaks, view.counts_as if has(view.mirrors, rank) else rank)
    return has(view.burns, rank) or (view.four_burns and streak + number >= FOUR)

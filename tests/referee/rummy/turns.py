"""500 Rummy: whose decision is due in a hand, from the first turn to its ending.

Each function that ends a turn says whether there was a discard.
"""

from tests.referee.rummy.hand import HandOver
from tests.referee.rummy.limits import limits
from tests.referee.transcript import Disagreement, agree_on_cards


def follow_turns(hand, leader):
    seat = leader
    try:
        while True:
            discarded = turn(hand, seat)
            end_turn(hand)
            seat = hand.left_of(calls(hand, seat) if discarded else seat)
    except HandOver as over:
        hand.ending, hand.out = over.ending, over.out
    hand.steps.close()


def turn(hand, seat):
    if hand.turns == 0 and hand.rules["upcard"] == "discard":
        hand.turns += 1
        return play_on(hand, seat, may_swap=True)
    is_floating = not hand.hands[seat]
    new_stock = renew_stock(hand, is_floating)
    legal = ["stock" if hand.stock else "pass", *([] if is_floating else legal_takes(hand, seat))]
    action = hand.ask(seat, "draw", legal, **new_stock)
    if action == "pass":
        raise HandOver("stock")
    hand.turns += 1
    if action == "stock":
        hand.draw(seat)
        if is_floating and (lay_offs := list(free_plays(hand, seat))):
            hand.meld(seat, lay_offs)
    elif is_at_a_price(hand, depth_in(action)):
        hand.take_at_a_price(seat, depth_in(action))
    elif is_free(hand, depth_in(action)):
        hand.take(seat, depth_in(action))
    else:
        take_and_play(hand, seat, depth_in(action))
    return play_on(hand, seat, may_swap=not is_floating)


def free_plays(hand, seat):
    cards = hand.hands[seat]
    return limits(hand, seat).in_a_hand_of(len(cards)).plays(cards)


def play_on(hand, seat, may_swap):
    while hand.hands[seat]:
        while may_swap and hand.swap(seat):
            pass
        if not hand.meld(seat, free_plays(hand, seat), may_stop=True):
            return hand.discard(seat)
    return False


def end_turn(hand):
    hand.unplayed, hand.at_stake = None, 0
    if hand.turns == hand.rules["max_turns"]:
        raise HandOver("capped")


def renew_stock(hand, is_floating):
    """Deal with an empty stock when a draw is due. Return what the step must say of it."""
    if hand.stock:
        return {}
    how = hand.rules["stock_out"]
    if how in ("reshuffle", "turn_over") and (cards := hand.pile.cards()[:-1]):
        hand.is_stock_known = how == "turn_over"
        hand.stock = cards if how == "turn_over" else list(hand.steps.peek().get("reshuffled", []))
        agree_on_cards("the next step's `reshuffled`", hand.stock, cards)
        hand.pile.keep_newest()
        return {"reshuffled": hand.stock}
    if is_floating or how != "continue":
        raise HandOver("stock")
    return {}


def depth_in(action):
    return int(action.split()[1])


# Takes


def is_free(hand, depth):
    return hand.rules["top_discard"] == "free" and not hand.pile.above(depth)


def is_at_a_price(hand, depth):
    """Whether this takes the whole pile under `pile_penalty`. A pile of one is the top card."""
    return hand.pile_has_a_price and depth == len(hand.pile.cards()) > 1


def brings_the_pile(hand):
    """Whether a take that demands a play brings the cards beneath the chosen one."""
    return hand.rules["take_brings"] == "pile" and not hand.pile_has_a_price


def is_lone_top_card(hand, depth):
    whole = brings_the_pile(hand) and not is_free(hand, depth)
    return not hand.pile.above(depth) and len(hand.pile.offer(depth, whole)) == 1


def depths_in_reach(hand, seat):
    """Those that a seat may choose in a take, if it has any play that the take demands."""
    depths = hand.pile.depths(hand.rules["take_depth"])
    if hand.pile_has_a_price:
        depths = [depth for depth in depths if depth == 1 or is_at_a_price(hand, depth)]
    if hand.rules["take_needs_meld"] and seat not in hand.melders:
        depths = [depth for depth in depths if is_lone_top_card(hand, depth)]
    return depths


def legal_takes(hand, seat):
    allowed = limits(hand, seat)
    for depth in depths_in_reach(hand, seat):
        needs_no_play = is_at_a_price(hand, depth) or is_free(hand, depth)
        if needs_no_play or any(demanded_plays(hand, seat, depth, allowed)[1]):
            yield f"take {depth}"


def demanded_plays(hand, seat, depth, allowed):
    """Before a take: the cards that its first play may use, and the plays that would justify it."""
    rules, held = hand.rules, hand.hands[seat]
    taken = hand.pile.offer(depth, whole=brings_the_pile(hand))
    source = held + (taken[:1] if rules["take_with"] == "hand" else taken)
    if rules["take_for"] == "new_meld":
        allowed = allowed.new_melds_only()
    return source, allowed.in_a_hand_of(len(held) + len(taken)).plays(source, holding=taken[0])


def take_and_play(hand, seat, depth):
    source, plays = demanded_plays(hand, seat, depth, limits(hand, seat))
    hand.take(seat, depth, whole=brings_the_pile(hand))
    hand.meld(seat, plays, source=source)


# Calls. Their first play uses no card from the hand, so it always leaves a discard to keep.


def calls(hand, first_discarder):
    """Follow a discard with any chain of calls. Return the seat on whose left play goes on."""
    seat, discarded = first_discarder, True
    while discarded and (call := winning_call(hand, seat)):
        seat, depth = call
        discarded = callers_turn(hand, seat, depth)
        end_turn(hand)
    return seat if hand.rules["call"] == "rummy" else first_discarder


def legal_calls(hand, allowed):
    depths = hand.pile.depths(hand.rules["call_depth"]) if hand.rules["call"] == "rummy" else [1]
    offers = {depth: hand.pile.offer(depth) for depth in depths}
    return [f"call {depth}" for depth, cards in offers.items() if allowed.can_play(cards, cards[0])]


def winning_call(hand, discarder):
    """Ask all who can call. Return the seat that was drawn and its card's depth, or None."""
    if hand.rules["call"] == "off":
        return None
    others = [hand.left_of(discarder, distance) for distance in hand.seats[1:]]
    if hand.rules["call"] == "card":
        others = [seat for seat in others if seat in hand.melders]
    # No hand has a part in a call, so seats differ only in their limits.
    by_seat = {seat: limits(hand, seat) for seat in others}
    legal = {allowed: legal_calls(hand, allowed) for allowed in set(by_seat.values())}
    answers = {
        seat: hand.ask(seat, "call", [*legal[allowed], "decline"])
        for seat, allowed in by_seat.items()
        if legal[allowed]
    }
    if not answers:
        return None
    callers = [seat for seat, answer in answers.items() if answer != "decline"]
    caller = hand.steps.chance("caller")
    if caller not in (callers or [None]):
        raise Disagreement(f"`caller` is {caller}, but the seats that called are {callers}")
    return (caller, depth_in(answers[caller])) if callers else None


def callers_turn(hand, seat, depth):
    hand.turns += 1
    cards = hand.take(seat, depth)
    hand.meld(seat, limits(hand, seat).plays(cards, holding=cards[0]), source=cards)
    if hand.rules["call"] == "rummy":
        return play_on(hand, seat, may_swap=True)
    if hand.rules["call"] == "stop" and hand.hands[seat]:
        return hand.discard(seat, may_keep=True)
    return False

"""500 Rummy: one hand, from the first draw to its ending."""

from tests.referee.rummy_cards import RANK, in_order, value
from tests.referee.rummy_melds import WILD, Table
from tests.referee.rummy_pile import Pile
from tests.referee.transcript import Disagreement, Transcript, agree_on_cards, without

FOUR = 4


class HandOver(Exception):
    def __init__(self, ending, out=None):
        self.ending = ending
        self.out = out


class Hand:
    def __init__(self, rules, deal, wild_rank, steps):
        self.rules = rules
        self.wild_rank = wild_rank
        self.steps = Transcript(steps)
        self.seats = range(len(deal["hands"]))
        self.hands = list(deal["hands"])
        self.known = [[card] for card in deal["face_up"] or []] or [[] for _ in self.seats]
        self.stock = list(deal["stock"])
        self.pile = Pile(rules)
        self.pile.add(deal["upcard"], deal["throw"])
        self.table = Table(rules, wild_rank)
        self.played = [0 for _ in self.seats]
        self.melders = []
        self.turns = 0
        self.decisions = 0
        self.unplayed = None  # The chosen card of this turn's take or call, until it is played.
        self.ending = self.out = None

    def play(self, leader):
        seat = leader
        try:
            while True:
                discarded = self.turn(seat)
                self.end_turn()
                seat = self.left_of(self.calls(seat) if discarded else seat)
        except HandOver as over:
            self.ending, self.out = over.ending, over.out
        self.steps.close()

    def left_of(self, seat, distance=1):
        return (seat + distance) % len(self.seats)

    def ask(self, seat, decision, legal, **more):
        if decision in ("draw", "call"):
            more["known"] = self.known
        is_demanded = decision == "meld" and "stop" not in legal
        self.decisions += len(legal) > 1 and not is_demanded
        return self.steps.ask(seat, decision, legal, hand=self.hands[seat], **more)

    def may_lay_off(self, seat):
        return seat in self.melders or not self.rules["lay_off_needs_meld"]

    # A turn. Each method that ends one says whether there was a discard.

    def turn(self, seat):
        is_floating = not self.hands[seat]
        reshuffle = self.renew_stock(is_floating)
        legal = ["stock" if self.stock else "pass", *([] if is_floating else self.takes(seat))]
        action = self.ask(seat, "draw", legal, **reshuffle)
        if action == "pass":
            raise HandOver("stock")
        self.turns += 1
        if action == "stock":
            self.draw(seat)
            if is_floating and (lay_offs := self.plays(seat, self.hands[seat])):
                self.meld(seat, lay_offs)
        else:
            is_free = self.is_free(depth_in(action))
            self.take(seat, depth_in(action))
            if not is_free:
                lay_off = self.rules["take_for"] == "any"
                self.meld(seat, self.plays(seat, self.hands[seat], self.unplayed, lay_off))
        return self.play_on(seat)

    def play_on(self, seat):
        while self.hands[seat]:
            if not self.meld(seat, self.plays(seat, self.hands[seat]), may_stop=True):
                return self.discard(seat)
        return False

    def end_turn(self):
        self.unplayed = None
        if self.turns == self.rules["max_turns"]:
            raise HandOver("capped")

    def renew_stock(self, is_floating):
        """Deal with an empty stock when a draw is due. Return what the step must say of it."""
        if self.stock:
            return {}
        if self.rules["stock_out"] == "reshuffle" and (cards := self.pile.cards()[:-1]):
            self.stock = list(self.steps.peek().get("reshuffled", []))
            agree_on_cards("the next step's `reshuffled`", self.stock, cards)
            self.pile.keep_newest()
            return {"reshuffled": self.stock}
        if is_floating or self.rules["stock_out"] != "continue":
            raise HandOver("stock")
        return {}

    def draw(self, seat):
        card = self.stock.pop(0)
        self.steps.confirm("drew", card)
        self.hands[seat] = in_order([*self.hands[seat], card])

    def is_free(self, depth):
        return self.rules["top_discard"] == "free" and not self.pile.above(depth)

    def takes(self, seat):
        lay_off = self.may_lay_off(seat) and self.rules["take_for"] == "any"
        for depth in self.pile.depths():
            cards = self.pile.offer(depth)
            if self.is_free(depth) or self.table.can_play(
                self.hands[seat] + cards, cards[0], lay_off=lay_off
            ):
                yield f"take {depth}"

    def take(self, seat, depth):
        cards = self.pile.offer(depth)
        self.pile.remove(depth)
        self.unplayed = cards[0]
        self.steps.confirm("chosen", cards[0])
        self.steps.confirm("taken", in_order(cards))
        self.hands[seat] = in_order(self.hands[seat] + cards)
        self.known[seat] = in_order(self.known[seat] + cards)
        return cards

    def plays(self, seat, cards, holding=None, lay_off=True):
        plays = self.table.plays(cards, holding, lay_off=lay_off and self.may_lay_off(seat))
        return {str(play): play for play in plays}

    def meld(self, seat, plays, may_stop=False, source=None):
        """One `meld` step, with cards from `source` or else the hand. False if the player stops."""
        action = self.ask(seat, "meld", [*plays, *["stop"] * may_stop])
        if action == "stop":
            return False
        play = plays[action]
        cards = self.cards_of(play, source or self.hands[seat])
        points = self.points(play, cards)
        if play.is_new:
            self.melders.append(seat)
        self.table.make(play)
        self.steps.confirm("cards", in_order(cards))
        self.steps.confirm("points", points)
        self.steps.confirm("meld", play.meld.number)
        self.played[seat] += points
        if self.unplayed in cards:
            self.unplayed = None
        self.give_up(seat, cards)
        if not self.hands[seat] and self.rules["go_out"] == "any":
            raise HandOver("out", seat)
        return True

    def cards_of(self, play, source):
        """The card for each piece. Of the wild rank, the chosen card goes first, then low suits."""
        wilds = [card for card in in_order(source) if RANK[card] == self.wild_rank]
        if self.unplayed in wilds:
            wilds = [self.unplayed, *without(wilds, [self.unplayed])]
        return [wilds.pop(0) if token == WILD else token for token in play.tokens]

    def points(self, play, cards):
        points = sum(
            value(card, self.rules, self.wild_rank, piece.slot.low)
            for card, piece in zip(cards, play.pieces, strict=True)
        )
        is_four = play.is_new and play.meld.verb == "set" and len(cards) >= FOUR
        return 2 * points if is_four and self.rules["four_doubles"] else points

    def give_up(self, seat, cards):
        self.hands[seat] = without(self.hands[seat], cards)
        self.known[seat] = without(self.known[seat], cards)

    def discard(self, seat, may_keep=False):
        # Only a free top card can still be unplayed.
        cards = set(self.hands[seat]) - {self.unplayed} or self.hands[seat][:1]
        legal = [f"discard {card}" for card in cards] + ["keep"] * may_keep
        action = self.ask(seat, "discard", legal)
        if action == "keep":
            return False
        card = action.removeprefix("discard ")
        self.give_up(seat, [card])
        self.pile.add(card, self.steps.chance("throw") if self.pile.is_scattered else None)
        if not self.hands[seat]:
            raise HandOver("out", seat)
        return True

    # Calls

    def calls(self, first_discarder):
        """Follow a discard with any chain of calls. Return the seat on whose left play goes on."""
        seat, discarded = first_discarder, True
        while discarded and (call := self.winning_call(seat)):
            seat, depth = call
            discarded = self.callers_turn(seat, depth)
            self.end_turn()
        return seat if self.rules["call"] == "rummy" else first_discarder

    def legal_calls(self, may_lay_off):
        depths = self.pile.depths() if self.rules["call"] == "rummy" else [1]
        offers = {depth: self.pile.offer(depth) for depth in depths}
        return [
            f"call {depth}"
            for depth, cards in offers.items()
            if self.table.can_play(cards, cards[0], lay_off=may_lay_off)
        ]

    def winning_call(self, discarder):
        """Ask all who can call. Return the seat that was drawn and its card's depth, or None."""
        if self.rules["call"] == "off":
            return None
        others = [self.left_of(discarder, distance) for distance in self.seats[1:]]
        if self.rules["call"] == "card":
            others = [seat for seat in others if seat in self.melders]
        # No hand has a part in a call, so seats differ only in whether they may lay off.
        calls = {able: self.legal_calls(able) for able in set(map(self.may_lay_off, others))}
        answers = {
            seat: self.ask(seat, "call", [*legal, "decline"])
            for seat in others
            if (legal := calls[self.may_lay_off(seat)])
        }
        if not answers:
            return None
        callers = [seat for seat, answer in answers.items() if answer != "decline"]
        caller = self.steps.chance("caller")
        if caller not in (callers or [None]):
            raise Disagreement(f"`caller` is {caller}, but the seats that called are {callers}")
        return (caller, depth_in(answers[caller])) if callers else None

    def callers_turn(self, seat, depth):
        self.turns += 1
        cards = self.take(seat, depth)
        self.meld(seat, self.plays(seat, cards, cards[0]), source=cards)
        if self.rules["call"] == "rummy":
            return self.play_on(seat)
        if self.rules["call"] == "stop" and self.hands[seat]:
            return self.discard(seat, may_keep=True)
        return False


def depth_in(action):
    return int(action.split()[1])

"""500 Rummy: the cards of one hand, and what each action does to them."""

from tests.referee.rummy.cards import RANK, in_order
from tests.referee.rummy.melds import WILD, Table
from tests.referee.rummy.pile import Pile
from tests.referee.rummy.swaps import MeldedWilds
from tests.referee.transcript import Transcript, agree, without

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
        self.is_stock_known = False
        self.pile = Pile(rules)
        if rules["upcard"] == "turned":
            self.pile.add(deal["upcard"], deal["throw"])
        else:
            agree("the upcard and its throw", [deal["upcard"], deal["throw"]], [None, None])
        self.table = Table(rules, wild_rank)
        self.wilds = MeldedWilds(rules, wild_rank)
        self.played = [0 for _ in self.seats]
        self.pile_has_a_price = rules["pile_penalty"] != "none"
        self.penalties = [0 for _ in self.seats]
        self.at_stake = 0  # The penalty for this turn's take, until a new meld lifts it.
        self.melders = []  # By meld: the seat that began it.
        self.first_played = {}  # By seat: the turn of its first play.
        self.turns = 0
        self.decisions = 0
        self.unplayed = None  # The chosen card of this turn's take or call, until it is played.
        self.ending = self.out = None

    def left_of(self, seat, distance=1):
        return (seat + distance) % len(self.seats)

    def partner(self, seat):
        """Without partners, the seat itself."""
        return self.left_of(seat, 2) if self.rules["partners"] else seat

    def went_rummy(self):
        """Whether somebody went out, and had made no play in an earlier turn."""
        return self.out is not None and self.first_played.get(self.out, self.turns) == self.turns

    def ask(self, seat, decision, legal, **more):
        if decision in ("draw", "call"):
            more["known"] = self.known
        is_demanded = decision == "meld" and "stop" not in legal
        self.decisions += len(legal) > 1 and not is_demanded
        return self.steps.ask(seat, decision, legal, hand=self.hands[seat], **more)

    def receive(self, seat, cards, seen=True):
        self.hands[seat] = in_order(self.hands[seat] + cards)
        if seen:
            self.known[seat] = in_order(self.known[seat] + cards)

    def give_up(self, seat, cards):
        self.hands[seat] = without(self.hands[seat], cards)
        self.known[seat] = without(self.known[seat], cards)
        if self.unplayed in cards:
            self.unplayed = None

    def draw(self, seat):
        card = self.stock.pop(0)
        self.steps.confirm("drew", card)
        self.receive(seat, [card], seen=self.is_stock_known)

    def take(self, seat, depth, whole=False, binds=True):
        cards = self.pile.offer(depth, whole)
        self.pile.remove(depth, whole)
        self.unplayed = cards[0] if binds else None
        self.steps.confirm("chosen", self.unplayed)
        self.steps.confirm("taken", in_order(cards))
        self.receive(seat, cards)
        return cards

    def take_at_a_price(self, seat, depth):
        """The penalty is charged at once, so that it stands however the turn ends."""
        self.take(seat, depth, binds=False)
        self.at_stake = self.rules["pile_penalty"]
        self.penalties[seat] += self.at_stake

    def note_new_meld(self, seat):
        self.melders.append(seat)
        self.penalties[seat] -= self.at_stake
        self.at_stake = 0

    def times(self, play):
        """How many times the cards of a play score their values."""
        if not self.rules["meld_points"]:
            return 0
        is_four = play.is_new and play.meld.verb == "set" and len(play.pieces) >= FOUR
        return 2 if is_four and self.rules["four_doubles"] else 1

    def meld(self, seat, plays, may_stop=False, source=None):
        """One `meld` step, with cards from `source` or else the hand. False if the player stops."""
        plays = {str(play): play for play in plays}
        action = self.ask(seat, "meld", [*plays, *["stop"] * may_stop])
        if action == "stop":
            return False
        play = plays[action]
        cards = self.cards_of(play, source or self.hands[seat])
        times = self.times(play)
        points = times * self.table.points(play)
        if play.is_new:
            self.note_new_meld(seat)
        self.table.make(play)
        self.wilds.note(play, cards, seat, times)
        self.steps.confirm("cards", in_order(cards))
        self.steps.confirm("points", points)
        self.steps.confirm("meld", play.meld.number)
        self.played[seat] += points
        self.first_played.setdefault(seat, self.turns)
        self.give_up(seat, cards)
        if not self.hands[seat] and self.rules["go_out"] == "any":
            raise HandOver("out", seat)
        return True

    def cards_of(self, play, source):
        """The card for each piece. Of the wild rank, the chosen card goes first and then low suits,
        and those that go take their places in the order of their suits."""
        wilds = [card for card in in_order(source) if RANK[card] == self.wild_rank]
        if self.unplayed in wilds:
            wilds = [self.unplayed, *without(wilds, [self.unplayed])]
        wilds = in_order(wilds[: play.tokens.count(WILD)])
        return [wilds.pop(0) if token == WILD else token for token in play.tokens]

    def swap(self, seat):
        """One `swap` step, if there is a legal swap. False if none is made."""
        swaps = self.wilds.swaps(self.hands[seat])
        if not swaps or (action := self.ask(seat, "swap", [*swaps, "no_swap"])) == "no_swap":
            return False
        natural, wild = swaps[action]
        change = self.wilds.swap(natural, wild)
        self.steps.confirm("meld", wild.meld.number)
        self.steps.confirm("wild_of", wild.seat)
        self.steps.confirm("change", change)
        self.played[wild.seat] += change
        self.give_up(seat, [natural])
        self.receive(seat, [wild.card])
        return True

    def discard(self, seat, may_keep=False):
        """One `discard` step. False if the player keeps their cards."""
        # Only a free top card can still be unplayed.
        banned = set() if self.rules["discard_taken"] else {self.unplayed}
        cards = set(self.hands[seat]) - banned or self.hands[seat][:1]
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

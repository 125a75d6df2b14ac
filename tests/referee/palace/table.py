"""Palace: where the cards lie, and what each player may do with theirs."""

from functools import cache

from tests.referee.palace.pile import Pile
from tests.referee.palace.ranks import Effects, in_order
from tests.referee.transcript import without


@cache
def spelt(verb, rank, most):
    """`play 7`, `play 7 7` and so on, up to this many cards."""
    return tuple(verb + f" {rank}" * count for count in range(1, most + 1))


class Table:
    def __init__(self, rules, deal):
        self.rules = rules
        self.effects = Effects(rules)
        self.pile = Pile(rules, self.effects)
        self.stock = list(deal["stock"])
        self.hands = list(deal["hands"])
        self.face_up = list(deal["face_up"])
        self.face_down = list(map(list, deal["face_down"]))
        self.known = [[] for _ in self.hands]

    # Moving cards

    def give_up(self, seat, cards):
        """Take cards of one rank from the hand, and any beyond those from the face-up cards."""
        from_hand = cards[: self.hands[seat].count(cards[0])]
        if from_hand:
            self.hands[seat] = without(self.hands[seat], from_hand)
            self.known[seat] = without(self.known[seat], from_hand)
        if from_face_up := cards[len(from_hand) :]:
            self.face_up[seat] = without(self.face_up[seat], from_face_up)

    def take_openly(self, seat, cards):
        self.hands[seat] = in_order(self.hands[seat] + cards)
        self.known[seat] = in_order(self.known[seat] + cards)

    def draw(self, seat):
        drawn = self.stock[: max(0, self.rules["hand_size"] - len(self.hands[seat]))]
        if drawn:
            del self.stock[: len(drawn)]
            self.hands[seat] = in_order(self.hands[seat] + drawn)
        return drawn

    # What a player has to play

    def cards_in_play(self, seat):
        return self.hands[seat] or self.face_up[seat]

    def card_count(self, seat):
        return len(self.hands[seat]) + len(self.face_up[seat]) + len(self.face_down[seat])

    def may_shed(self, seat, rank, count):
        """False if playing these cards would take the player out on a barred rank."""
        barred = rank in self.effects.no_finish_on
        return not (barred and count == self.card_count(seat) and not self.stock)

    def capped(self, count):
        """As many of this many cards as one play may hold."""
        return min(count, self.rules["most_cards"] or count)

    def most_face_up(self, seat, rank):
        """How many face-up cards of this rank one play could hold."""
        count = self.face_up[seat].count(rank)
        return count if self.rules["face_up_sets"] else min(count, 1)

    def most_at_once(self, seat, rank):
        """From the hand or, once that is empty, from the face-up cards."""
        hand = self.hands[seat]
        return self.capped(hand.count(rank) if hand else self.most_face_up(seat, rank))

    def most_in_turn(self, seat, rank):
        most = self.most_at_once(seat, rank)
        if self.rules["hand_with_face_up"] and not self.stock and most == len(self.hands[seat]):
            most = self.capped(most + self.most_face_up(seat, rank))
        return most if self.may_shed(seat, rank, most) else most - 1

    # What is legal

    def playable_ranks(self, cards):
        ranks = self.pile.playable().intersection(cards)
        return ranks if self.pile else (ranks - self.effects.no_lead or ranks)

    def actions_in_turn(self, seat, lead_lowest, may_pass):
        cards = self.cards_in_play(seat)
        ranks = self.playable_ranks(cards)
        if lead_lowest and ranks:
            ranks = [min(ranks, key=self.effects.start_order)]
        legal = [] if cards else ["flip"]
        for rank in ranks:
            legal += spelt("play", rank, self.most_in_turn(seat, rank))
        stuck = not legal
        if self.pile and (stuck or self.rules["voluntary_pickup"]):
            legal += self.ways_to_pick_up(seat)
        if may_pass or not legal:
            legal.append("pass")
        may_chance = stuck if self.rules["chance_draw"] == "stuck" else self.rules["chance_draw"]
        if may_chance and self.stock and not lead_lowest:
            legal.append("chance")
        return legal

    def ways_to_pick_up(self, seat):
        face_up, rule = self.face_up[seat], self.rules["failed_face_up"]
        if self.hands[seat] or not face_up or rule == "stay":
            return ["pick_up"]
        return [
            action
            for rank in set(face_up)
            for action in spelt("pick_up", rank, 1 if rule == "take_one" else face_up.count(rank))
        ]

    def replies_to_a_gift(self, seat):
        ranks = self.effects.give_pile.intersection(self.cards_in_play(seat))
        return ["pick_up", *(f"answer {rank}" for rank in ranks if self.may_shed(seat, rank, 1))]

    def offers_out_of_turn(self, seats):
        """Each seat with the cards that it could add to the pile, in the order of asking."""
        rule = self.rules["out_of_turn"]
        if rule == "match" and (rank := self.pile.rank_to_match()):
            for seat in seats:
                if count := self.most_at_once(seat, rank):
                    yield seat, [rank] * count
        elif rule in ("any", "triple"):
            wanted = [each for each in self.pile.completions() if rule == "any" or len(each) == 3]
            for seat in seats:
                for cards in wanted:
                    if self.most_at_once(seat, cards[0]) >= len(cards):
                        yield seat, cards

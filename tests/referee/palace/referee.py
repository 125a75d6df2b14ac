"""The referee of Palace. It follows docs/palace.md, and reads the JSON of docs/replays.md."""

from itertools import combinations

from tests.referee.palace.deal import check_deal
from tests.referee.palace.ranks import in_order
from tests.referee.palace.table import Table
from tests.referee.transcript import (
    Disagreement,
    Transcript,
    agree_on_fields,
    shared_places,
    without,
)

ANSWERS = ["accept", "decline"]


def judge(replay):
    """Raise a Disagreement unless the replay is a game of Palace, rightly played and scored."""
    check_deal(replay["rules"], replay["players"], replay["deal"])
    game = Palace(replay)
    try:
        game.play()
    except Disagreement as error:
        pile = " ".join(game.pile.cards) or "empty"
        raise Disagreement(f"{error}\n{game.steps.where()}\nThe pile is {pile}.") from None
    agree_on_fields(replay["result"], **game.result())


class Palace:
    """Whose decision is due, and what comes of it."""

    def __init__(self, replay):
        self.rules = replay["rules"]
        self.deal = replay["deal"]
        self.steps = Transcript(replay["steps"])
        self.seats = range(replay["players"])
        self.table = Table(self.rules, self.deal)
        self.pile = self.table.pile
        self.effects = self.table.effects
        self.direction = 1
        self.skips = 0
        self.may_pass = False
        self.out = []
        self.moves = 0
        self.pickups = 0
        self.decisions = 0
        self.counts_at_first_empty_hand = []

    def play(self):
        if self.rules["swap"] and self.deal["face_up"][0]:
            self.swap()
        if (card := self.deal.get("start_card")) and card not in self.effects.burn:
            self.pile.add([card])
        seat = self.starter()
        while not self.finished() and self.moves < self.rules["max_moves"]:
            seat = self.turn(seat)
        self.steps.close()

    def finished(self):
        return len(self.out) == len(self.seats) - 1

    def result(self):
        last = len(self.out)
        standings = [self.out.index(seat) if seat in self.out else last for seat in self.seats]
        return {
            "finished": self.finished(),
            "moves": self.moves,
            "pickups": self.pickups,
            "decisions": self.decisions,
            "comeback": self.is_comeback(),
            "places": shared_places(standings),
            "wins": [seat in self.out[:1] for seat in self.seats],
            "losses": [self.finished() and seat not in self.out for seat in self.seats],
        }

    def is_comeback(self):
        counts = self.counts_at_first_empty_hand
        furthest_behind = [seat for seat, count in enumerate(counts) if count == max(counts)]
        return bool(self.out) and furthest_behind == self.out[:1]

    def ask(self, seat, decision, legal, **more):
        self.decisions += len(legal) > 1
        top = self.pile.cards[-1] if self.pile.cards else None
        if top and self.pile.counted[-1] != top:
            more["mirrored"] = self.pile.counted[-1]
        hand, face_up, known = self.table.hands[seat], self.table.face_up[seat], self.table.known
        return self.steps.ask(
            seat, decision, legal, hand=hand, face_up=face_up, top=top, known=known, **more
        )

    # Before play

    def swap(self):
        """All choose at once, so nothing changes until the last has chosen."""
        table = self.table
        cards = [in_order(table.hands[seat] + table.face_up[seat]) for seat in self.seats]
        choices = []
        for seat in self.seats:
            rows = set(combinations(cards[seat], len(table.face_up[seat])))
            action = self.ask(seat, "swap", ["swap " + " ".join(row) for row in rows])
            choices.append(action.split()[1:])
        for seat, chosen in enumerate(choices):
            table.known[seat] = without(table.face_up[seat], chosen)
            table.hands[seat] = without(cards[seat], chosen)
            table.face_up[seat] = chosen

    def starter(self):
        rows = {
            "hand": [self.table.hands],
            "face_up": [self.deal["face_up"], self.table.hands],
            "table": [self.table.face_up],
            "first_seat": [],
        }[self.rules["start"]]
        claims = [
            (self.effects.start_order(card), precedence, seat)
            for precedence, row in enumerate(rows)
            for seat in self.seats
            for card in row[seat]
        ]
        return min(claims)[-1] if claims else 0

    # A turn. Each method that ends one returns the seat whose turn is next, if there is one.

    def turn(self, seat):
        lead_lowest = self.rules["lead_lowest"] and self.moves == 0
        legal = self.table.actions_in_turn(seat, lead_lowest, self.may_pass)
        verb, *cards = self.ask(seat, "play", legal).split()
        self.moves += 1
        self.may_pass = False
        if verb == "pass":
            return self.pass_on(seat)
        if verb == "pick_up":
            self.table.face_up[seat] = without(self.table.face_up[seat], cards)
            return self.pick_up(seat, cards, self.rules["after_pickup"])
        if verb == "play":
            self.table.give_up(seat, cards)
            return self.play_in_turn(seat, cards)
        return self.play_blind(seat, verb)

    def play_blind(self, seat, verb):
        source = self.table.face_down[seat] if verb == "flip" else self.table.stock
        card = source[0]
        self.steps.confirm("turned_up", card)
        allowed = verb == "chance" or self.table.may_shed(seat, card, 1)
        del source[0]
        if allowed and card in self.pile.playable():
            return self.play_in_turn(seat, [card])
        return self.pick_up(seat, [card], self.rules["after_pickup"])

    def pick_up(self, seat, extra, leader):
        cards = in_order(self.pile.take() + extra)
        self.steps.confirm("picked_up", cards)
        self.table.take_openly(seat, cards)
        self.skips = 0
        self.pickups += 1
        return seat if leader == "same" else self.others_in(seat)[0 if leader == "next" else -1]

    def play_in_turn(self, seat, cards):
        if cards[0] in self.effects.give_pile and not self.pile.would_burn(cards):
            return self.give(seat, cards)
        return self.follow_play(seat, cards)

    def follow_play(self, seat, cards):
        """The manual's "order of a play", over again for each offer that is accepted."""
        while True:
            rank = cards[0]
            self.lay(cards)
            drawn = self.draw_or_go_out(seat)
            if self.finished():
                return None
            if not self.pile:
                return self.leader_after_burn(seat)
            plays_again = self.pile.counted[-1] in self.effects.again
            if self.rules["drawn_match"] and rank in drawn and not plays_again:
                cards = [rank] * self.table.capped(drawn.count(rank))
                if self.accepts(seat, "match", cards):
                    continue
            self.name_what_follows(seat, rank)
            if not (play := self.play_out_of_turn(seat)):
                break
            seat, cards = play
        if plays_again and seat not in self.out:
            self.may_pass = not self.rules["again_must"]
            return seat
        return self.pass_on(seat)

    def leader_after_burn(self, seat):
        leads = self.rules["after_burn"] == "same" and seat not in self.out
        return seat if leads else self.pass_on(seat)

    def lay(self, cards):
        """Put cards on the pile. It burns, or else they have their effects."""
        burns = self.pile.would_burn(cards)
        self.pile.add(cards)
        if burns:
            self.steps.confirm("burnt", self.pile.take())
            self.skips = 0
            return
        rank = self.pile.counted[-1]
        if rank in self.effects.skip:
            self.skips = self.skips + len(cards) if self.rules["skip_stacks"] else 1
        if rank in self.effects.reverse and len(cards) % 2:
            self.direction = -self.direction
            self.steps.confirm("reversed", True)

    def draw_or_go_out(self, seat):
        """Return the cards that were drawn from the stock."""
        table = self.table
        if drawn := table.draw(seat):
            self.steps.confirm("drew", drawn)
        if table.hands[seat]:
            return drawn
        if not self.counts_at_first_empty_hand:
            self.counts_at_first_empty_hand = list(map(table.card_count, self.seats))
        if self.rules["face_up_to_hand"] and table.face_up[seat]:
            self.steps.confirm("took_face_up", table.face_up[seat])
            table.take_openly(seat, table.face_up[seat])
            table.face_up[seat] = []
        if not table.card_count(seat):
            self.out.append(seat)
            self.steps.confirm("out", len(self.out))
        return []

    def name_what_follows(self, seat, rank):
        if rank in self.effects.any_rank:
            action = self.ask(seat, "name", [f"name {each}" for each in self.effects.plain])
            self.pile.demand(action.split()[1])
        elif rank in self.effects.choose_order:
            order = self.ask(seat, "order", ["higher", "lower"])
            self.pile.demand(rank, downwards=order == "lower")

    def play_out_of_turn(self, player):
        """Make the offers round the table. Return the seat and cards of any that is accepted."""
        for seat, cards in self.table.offers_out_of_turn(self.others_in(player)):
            if self.accepts(seat, "complete", cards):
                return seat, cards
        return None

    def accepts(self, seat, decision, cards):
        if not self.table.may_shed(seat, cards[0], len(cards)):
            return False
        if self.ask(seat, decision, ANSWERS, offered=cards) == "decline":
            return False
        self.moves += 1
        self.table.give_up(seat, cards)
        return True

    def give(self, seat, cards):
        """A gift and its answers, until somebody takes the pile."""
        while cards:
            self.steps.confirm("burnt", cards)
            self.draw_or_go_out(seat)
            if self.finished():
                return None
            if not self.pile:
                return self.pass_on(seat)
            seat = self.victim(seat)
            cards = self.ask(seat, "gift", self.table.replies_to_a_gift(seat)).split()[1:]
            self.moves += 1
            if cards:
                self.table.give_up(seat, cards)
        return self.pick_up(seat, [], "next")

    def victim(self, giver):
        others = self.others_in(giver)
        if self.rules["give_to"] == "next":
            return others[0]
        return int(self.ask(giver, "victim", [f"give {seat}" for seat in others]).split()[1])

    def pass_on(self, seat):
        others = self.others_in(seat)
        skips, self.skips = self.skips, 0
        if skips < len(others):
            return others[skips]
        return others[0] if seat in self.out else seat

    def others_in(self, seat):
        """The other players who are still in, in playing order."""
        seats = [*self.seats[seat + 1 :], *self.seats[:seat]][:: self.direction]
        return [each for each in seats if each not in self.out] if self.out else seats

"""The referee of Palace. It follows docs/palace.md, and reads the JSON of docs/replays.md."""

from itertools import chain, combinations

from tests.referee.palace_pile import FOUR, RANKS, Effects, in_order
from tests.referee.transcript import (
    Disagreement,
    Transcript,
    agree,
    agree_on_cards,
    agree_on_fields,
    shared_places,
    without,
)

SEATS_A_PACK = 5
ANSWERS = ["accept", "decline"]
PLAYS = {rank: ["play" + f" {rank}" * count for count in range(1, 9)] for rank in RANKS}
"""For each rank, the plays of one card, of two, and so on up to all that two packs hold."""


def judge(replay):
    """Raise a Disagreement unless the replay is a game of Palace, rightly played and scored."""
    check_deal(replay["rules"], replay["players"], replay["deal"])
    game = Palace(replay)
    try:
        game.play()
    except Disagreement as error:
        pile = " ".join(game.pile) or "empty"
        raise Disagreement(f"{error}\n{game.steps.where()}\nThe pile is {pile}.") from None
    agree_on_fields(replay["result"], **game.result())


def check_deal(rules, players, deal):
    if not 2 <= players <= SEATS_A_PACK * rules["packs"]:
        raise Disagreement(f"{rules['packs']} packs do not seat {players} players")
    sizes = {"hands": "hand_size", "face_up": "table_size", "face_down": "table_size"}
    cards = list(deal["stock"])
    for part, key in sizes.items():
        agree(f"the deal of `{part}`", list(map(len, deal[part])), [rules[key]] * players)
        cards += chain(*deal[part])
    for part in ("hands", "face_up"):
        agree(f"the deal of `{part}`", deal[part], list(map(in_order, deal[part])))
    pack = RANKS[:-1] * FOUR * rules["packs"] + ["joker"] * rules["jokers"]
    agree_on_cards("the cards dealt", cards, pack)


class Palace:
    def __init__(self, replay):
        deal = replay["deal"]
        self.rules = replay["rules"]
        self.effects = Effects(self.rules)
        self.steps = Transcript(replay["steps"])
        self.seats = range(replay["players"])
        self.hands = list(deal["hands"])
        self.dealt_face_up = deal["face_up"]
        self.face_up = list(deal["face_up"])
        self.face_down = list(map(list, deal["face_down"]))
        self.known = [[] for _ in self.seats]
        self.stock = list(deal["stock"])
        self.pile = []
        self.direction = 1
        self.skips = 0
        self.out = []
        self.moves = 0
        self.pickups = 0
        self.decisions = 0
        self.counts_at_first_empty_hand = []

    def play(self):
        if self.rules["swap"] and self.rules["table_size"]:
            self.swap()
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
        return self.steps.ask(
            seat,
            decision,
            legal,
            hand=self.hands[seat],
            face_up=self.face_up[seat],
            top=self.pile[-1] if self.pile else None,
            known=self.known,
            **more,
        )

    # Before play

    def swap(self):
        """All choose at once, so nothing changes until the last has chosen."""
        cards = [in_order(self.hands[seat] + self.face_up[seat]) for seat in self.seats]
        choices = []
        for seat in self.seats:
            rows = set(combinations(cards[seat], self.rules["table_size"]))
            action = self.ask(seat, "swap", [" ".join(["swap", *row]) for row in rows])
            choices.append(action.split()[1:])
        for seat, chosen in enumerate(choices):
            self.known[seat] = without(self.face_up[seat], chosen)
            self.hands[seat] = without(cards[seat], chosen)
            self.face_up[seat] = chosen

    def starter(self):
        if self.rules["start"] == "first_seat":
            return 0
        rows = [self.dealt_face_up] if self.rules["start"] == "face_up" else []
        claims = [
            (self.effects.start_order(card), precedence, seat)
            for precedence, row in enumerate([*rows, self.hands])
            for seat in self.seats
            for card in row[seat]
        ]
        return min(claims)[-1]

    # What is legal

    def cards_in_play(self, seat):
        return self.hands[seat] or self.face_up[seat]

    def card_count(self, seat):
        return len(self.hands[seat]) + len(self.face_up[seat]) + len(self.face_down[seat])

    def may_shed(self, seat, rank, count):
        """False if playing these cards would take the player out on a barred rank."""
        barred = rank in self.effects.no_finish_on
        return not (barred and count == self.card_count(seat) and not self.stock)

    def legal_actions(self, seat):
        cards = self.cards_in_play(seat)
        must_lead_lowest = self.rules["lead_lowest"] and self.moves == 0
        ranks = {min(cards, key=self.effects.start_order)} if must_lead_lowest else set(cards)
        legal = []
        for rank in ranks & self.effects.playable(self.pile):
            count = cards.count(rank)
            legal += PLAYS[rank][: count if self.may_shed(seat, rank, count) else count - 1]
        if not cards:
            legal.append("flip")
        if self.pile and (self.rules["voluntary_pickup"] or not legal):
            legal += self.ways_to_pick_up(seat)
        if not legal:
            legal.append("pass")
        if self.rules["chance_draw"] and self.stock and not must_lead_lowest:
            legal.append("chance")
        return legal

    def ways_to_pick_up(self, seat):
        on_face_up = self.face_up[seat] and not self.hands[seat]
        if on_face_up and self.rules["failed_face_up"] == "take_one":
            return [f"pick_up {rank}" for rank in set(self.face_up[seat])]
        return ["pick_up"]

    # A turn. Each method that ends one returns the seat whose turn is next.

    def turn(self, seat):
        verb, *cards = self.ask(seat, "play", self.legal_actions(seat)).split()
        self.moves += 1
        if verb == "pass":
            return self.next_in(seat, self.direction)
        if verb == "pick_up":
            self.face_up[seat] = without(self.face_up[seat], cards)
            return self.pick_up(seat, cards)
        if verb == "play":
            self.give_up(seat, cards)
            return self.follow_play(seat, cards)
        source = self.face_down[seat] if verb == "flip" else self.stock
        card = source[0]
        self.steps.confirm("turned_up", card)
        fits = card in self.effects.playable(self.pile)
        allowed = verb == "chance" or self.may_shed(seat, card, 1)
        del source[0]
        return self.follow_play(seat, [card]) if fits and allowed else self.pick_up(seat, [card])

    def pick_up(self, seat, extra):
        cards = in_order(self.pile + extra)
        self.steps.confirm("picked_up", cards)
        self.hands[seat] = in_order(self.hands[seat] + cards)
        self.known[seat] = in_order(self.known[seat] + cards)
        self.pile = []
        self.skips = 0
        self.pickups += 1
        onwards = self.rules["after_pickup"] == "next"
        return self.next_in(seat, self.direction if onwards else -self.direction)

    def follow_play(self, seat, cards):
        """A play, then its drawn matches, then any completion out of turn."""
        rank = cards[0]
        drawn = self.lay(seat, cards)
        while self.pile and rank not in self.effects.again and rank in drawn:
            match = [rank] * drawn.count(rank)
            if not (self.rules["drawn_match"] and self.accepts(seat, "match", match)):
                break
            drawn = self.lay(seat, match)
        if self.finished():
            return None
        if self.pile and (completer := self.completion(seat)) is not None:
            seat = completer
        plays_again = not self.pile or rank in self.effects.again
        if self.finished() or (plays_again and seat not in self.out):
            return seat
        return self.pass_on(seat)

    def completion(self, player):
        """Offer four of a kind round the table. Return the seat that completed it, if one did."""
        if not self.rules["four_burns"] or self.rules["out_of_turn"] == "never":
            return None
        wanted = [
            [rank] * (FOUR - self.effects.on_top(rank, self.pile))
            for rank in self.effects.open_ranks(self.pile)
        ]
        if self.rules["out_of_turn"] == "triple":
            wanted = [cards for cards in wanted if len(cards) == 3]
        for distance in self.seats[1:]:
            seat = (player + distance * self.direction) % len(self.seats)
            for cards in wanted:
                holds_them = self.cards_in_play(seat).count(cards[0]) >= len(cards)
                if holds_them and self.accepts(seat, "complete", cards):
                    self.lay(seat, cards)
                    return seat
        return None

    def accepts(self, seat, decision, cards):
        if not self.may_shed(seat, cards[0], len(cards)):
            return False
        if self.ask(seat, decision, ANSWERS, offered=cards) == "decline":
            return False
        self.moves += 1
        self.give_up(seat, cards)
        return True

    def give_up(self, seat, cards):
        if self.hands[seat]:
            self.hands[seat] = without(self.hands[seat], cards)
            self.known[seat] = without(self.known[seat], cards)
        else:
            self.face_up[seat] = without(self.face_up[seat], cards)

    def lay(self, seat, cards):
        """Put cards on the pile, with all that they bring about. Return the cards drawn."""
        self.pile += cards
        if self.effects.burns(self.pile):
            self.steps.confirm("burnt", in_order(self.pile))
            self.pile = []
            self.skips = 0
        else:
            self.skip_and_reverse(cards)
        drawn = self.draw(seat)
        if not self.hands[seat] and not self.counts_at_first_empty_hand:
            self.counts_at_first_empty_hand = list(map(self.card_count, self.seats))
        if not self.card_count(seat):
            self.out.append(seat)
            self.steps.confirm("out", len(self.out))
        return drawn

    def skip_and_reverse(self, cards):
        if cards[0] in self.effects.skip:
            self.skips = self.skips + len(cards) if self.rules["skip_stacks"] else 1
        if cards[0] in self.effects.reverse and len(cards) % 2:
            self.direction = -self.direction
            self.steps.confirm("reversed", True)

    def draw(self, seat):
        drawn = self.stock[: max(0, self.rules["hand_size"] - len(self.hands[seat]))]
        if drawn:
            del self.stock[: len(drawn)]
            self.hands[seat] = in_order(self.hands[seat] + drawn)
            self.steps.confirm("drew", drawn)
        return drawn

    def pass_on(self, seat):
        others = len(self.seats) - len(self.out) - (seat not in self.out)
        for _ in range(1 + min(self.skips, others)):
            seat = self.next_in(seat, self.direction)
        self.skips = 0
        return seat

    def next_in(self, seat, direction):
        """The nearest player in that direction who is still in."""
        seat = (seat + direction) % len(self.seats)
        return self.next_in(seat, direction) if seat in self.out else seat

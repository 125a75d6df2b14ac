"""The referee of 500 Rummy. It follows docs/rummy.md, and reads the JSON of docs/replays.md."""

from itertools import chain

from tests.referee.rummy.cards import JOKER, PACK, RANK, in_order, pips, value
from tests.referee.rummy.hand import Hand
from tests.referee.rummy.turns import follow_turns
from tests.referee.transcript import (
    Disagreement,
    agree,
    agree_on_cards,
    agree_on_fields,
    shared_places,
)

TABLE_SIZES = range(2, 9)
PARTNERS_TABLE = 4
TWO_PACKS_FROM = 5


def judge(replay):
    """Raise a Disagreement unless the replay is a game of 500 Rummy, rightly played and scored."""
    check_rules(replay["rules"], replay["players"])
    game = Rummy(replay["rules"], replay["players"])
    for record in replay["hands"]:
        if game.is_over():
            raise Disagreement(f"the game is over after {len(game.hands)} hands, but more follow")
        game.follow_hand(record)
    if not game.is_over():
        raise Disagreement(f"the hands end after {len(game.hands)}, but the game is not over")
    agree_on_fields(replay, game_bonus=game.by_seat(game.bonuses()))
    agree_on_fields(replay["result"], **game.result())


def check_rules(rules, players):
    if players not in TABLE_SIZES or (rules["partners"] and players != PARTNERS_TABLE):
        raise Disagreement(f"these rules do not seat {players} players")
    if rules["hands"] > rules["max_hands"]:
        raise Disagreement("`hands` is above `max_hands`")
    if rules["wild_rank"] == "dealer" and rules["hand_size"] != "upcard":
        raise Disagreement("the dealer has no face-up card to make a rank wild")
    if rules["take_brings"] == "pile" and rules["discards"] == "scattered":
        raise Disagreement("scattered discards make no pile to take")
    if rules["pile_penalty"] != "none" and rules["discards"] == "scattered":
        raise Disagreement("scattered discards make no pile to take at a price")
    if not rules["meld_points"] and rules["leftovers"] != "to_winner":
        raise Disagreement("melds score nothing, and nobody wins the leftovers")
    if rules["lay_off"] == "none" and rules["call"] in ("stop", "card"):
        raise Disagreement("these calls are lay-offs, and nobody lays off")


def all_cards(rules, players):
    packs = 1 + (players >= TWO_PACKS_FROM) if rules["packs"] == "auto" else rules["packs"]
    jokers = 2 * packs if rules["jokers"] == "auto" else rules["jokers"]
    return PACK * packs + [JOKER] * jokers


def hand_sizes(rules, players, face_up):
    if rules["hand_size"] == "upcard":
        return [1 + (11 if RANK[card] in ("A", JOKER) else pips(RANK[card])) for card in face_up]
    if rules["hand_size"] == "auto":
        return [13 if players == 2 else 7] * players
    return [rules["hand_size"]] * players


def check_deal(rules, players, deal, leader):
    hands, face_up = deal["hands"], deal["face_up"]
    is_turned = rules["upcard"] == "turned"
    cards = [*chain(*hands), *[deal["upcard"]] * is_turned, *deal["stock"]]
    agree_on_cards("the cards dealt", cards, all_cards(rules, players))
    agree("the deal of `hands`", hands, list(map(in_order, hands)))
    agree("the number of hands dealt", len(hands), players)
    if rules["hand_size"] == "upcard":
        agree("the number of face-up cards", len(face_up or []), players)
        for card, hand in zip(face_up, hands, strict=True):
            if card not in hand:
                raise Disagreement(f"{card} was dealt face up, but is not in the hand {hand}")
    else:
        agree("`face_up`", face_up, None)
    sizes = hand_sizes(rules, players, face_up)
    sizes[leader] += not is_turned
    agree("the size of each hand", list(map(len, hands)), sizes)


def wild_rank(rules, deal, dealer):
    if rules["wild_rank"] == "dealer":
        rank = RANK[deal["face_up"][dealer]]
        return None if rank == JOKER else rank
    return None if rules["wild_rank"] == "none" else str(rules["wild_rank"])


class Rummy:
    """The scores of a game. A side is one seat, or two partners."""

    def __init__(self, rules, players):
        self.rules = rules
        self.seats = range(players)
        self.sides = range(2) if rules["partners"] else self.seats
        self.hands = []
        self.totals = [0 for _ in self.sides]
        self.totals_by_hand = []

    def side(self, seat):
        return seat % len(self.sides)

    def by_seat(self, by_side):
        return [by_side[self.side(seat)] for seat in self.seats]

    def follow_hand(self, record):
        number, hand = len(self.hands), None
        leader = number % len(self.seats)
        dealer = self.seats[leader - 1]
        try:
            check_deal(self.rules, len(self.seats), record["deal"], leader)
            wild = wild_rank(self.rules, record["deal"], dealer)
            agree_on_fields(record, leader=leader, dealer=dealer, wild_rank=wild)
            hand = Hand(self.rules, record["deal"], wild, record["steps"])
            follow_turns(hand, leader)
            self.score(hand, record)
        except Disagreement as error:
            where = hand.steps.where() if hand else "at the deal"
            pile = f"\nThe pile is {' '.join(hand.pile.cards()) or 'empty'}." if hand else ""
            raise Disagreement(f"{error}\nin hands[{number}], {where}{pile}") from None

    def seat_scores(self, hand):
        rules, out = self.rules, hand.out
        left = [sum(value(card, rules, hand.wild_rank) for card in held) for held in hand.hands]
        scores = list(hand.played)
        is_forgiven = hand.ending == "stock" and not rules["stock_out_penalty"]
        if rules["leftovers"] == "subtract" and not is_forgiven:
            scores = [scores[seat] - left[seat] for seat in self.seats]
        if out is not None:
            scores[out] += rules["out_bonus"]
            if rules["leftovers"] == "to_winner":
                scores[out] += sum(left[seat] for seat in self.seats if seat != hand.partner(out))
            if rules["rummy_doubles"] and hand.went_rummy():
                scores[out] *= 2
        return [scores[seat] - hand.penalties[seat] for seat in self.seats]

    def score(self, hand, record):
        scores = [0 for _ in self.sides]
        for seat, score in enumerate(self.seat_scores(hand)):
            scores[self.side(seat)] += score
        self.hands.append(hand)
        self.totals = [self.totals[side] + scores[side] for side in self.sides]
        self.totals_by_hand.append(self.totals)
        agree("whether there are `penalties`", "penalties" in record, hand.pile_has_a_price)
        if hand.pile_has_a_price:
            agree_on_fields(record, penalties=hand.penalties)
        agree_on_fields(
            record,
            ending=hand.ending,
            out=hand.out,
            turns=hand.turns,
            played=hand.played,
            left=hand.hands,
            scores=self.by_seat(scores),
            totals=self.by_seat(self.totals),
        )

    def out_at_the_target(self):
        """The side that has just won by going out, or None."""
        counts = self.rules["target_winner"] == "out" and not self.rules["hands"]
        if not counts or not self.hands or self.hands[-1].out is None:
            return None
        side = self.side(self.hands[-1].out)
        return side if self.totals[side] >= self.rules["target"] else None

    def sole_leader(self):
        if (side := self.out_at_the_target()) is not None:
            return side
        best = max(self.totals)
        return self.totals.index(best) if self.totals.count(best) == 1 else None

    def is_finished(self):
        if self.rules["hands"]:
            return len(self.hands) == self.rules["hands"]
        return max(self.totals) >= self.rules["target"] and self.sole_leader() is not None

    def is_over(self):
        return self.is_finished() or len(self.hands) == self.rules["max_hands"]

    def winner(self):
        """The one side that won, or None."""
        return self.sole_leader() if self.is_finished() else None

    def bonuses(self):
        return [self.rules["game_bonus"] * (side == self.winner()) for side in self.sides]

    def is_half_way(self, hands, totals):
        if self.rules["hands"]:
            return 2 * hands >= self.rules["hands"]
        return 2 * max(totals) >= self.rules["target"]

    def is_comeback(self):
        if (winner := self.winner()) is None:
            return False
        for hands, totals in enumerate(self.totals_by_hand[:-1], start=1):
            if self.is_half_way(hands, totals):
                return totals[winner] < max(totals)
        return any(self.side(seat) != winner for seat in self.hands[-1].melders[:1])

    def result(self):
        finals = list(map(sum, zip(self.totals, self.bonuses(), strict=True)))
        standings = [(side != self.winner(), -finals[side]) for side in self.sides]
        endings = [hand.ending for hand in self.hands]

        def shares(standing):
            share = self.is_finished() / standings.count(standing)
            return self.by_seat([share * (own == standing) for own in standings])

        return {
            "finished": self.is_finished(),
            "hands": len(self.hands),
            "turns": sum(hand.turns for hand in self.hands),
            "decisions": sum(hand.decisions for hand in self.hands),
            "went_out": endings.count("out"),
            "stock_outs": endings.count("stock"),
            "capped": endings.count("capped"),
            "comeback": self.is_comeback(),
            "score": self.by_seat(finals),
            "places": self.by_seat(shared_places(standings)),
            "wins": shares(min(standings)),
            "losses": shares(max(standings)),
        }

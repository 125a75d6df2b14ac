"""500 Rummy: the cards, and what they count. A card is its text, such as `10H` or `joker`."""

SUITS = "CDHS"
RANKS = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"]
JOKER = "joker"
PACK = [rank + suit for suit in SUITS for rank in RANKS]
ORDER = {card: order for order, card in enumerate([*PACK, JOKER])}
RANK = {card: card[:-1] for card in PACK} | {JOKER: JOKER}
SUIT = {card: card[-1] for card in PACK} | {JOKER: None}


def in_order(cards):
    return sorted(cards, key=ORDER.get)


def pips(rank):
    """Of 2 to K."""
    return 10 if rank in ("J", "Q", "K") else int(rank)


def value(card, rules, wild_rank, low=False):
    """What a card counts, played or in hand. `low` says that it was played as a low ace."""
    rank = RANK[card]
    if rank == JOKER:
        return rules["joker_value"]
    if rank == wild_rank:
        return rules["wild_ace_value" if rank == "A" else "wild_value"]
    if rank == "A":
        return rules["low_ace_value" if low else "ace_value"]
    return 5 if rules["pips"] == "five" and pips(rank) < 10 else pips(rank)

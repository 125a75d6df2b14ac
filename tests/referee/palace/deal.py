"""Palace: the rules and tables that are refused, and what a deal must hold."""

from itertools import chain

from tests.referee.palace.ranks import Effects, cards_of, in_order, listed
from tests.referee.transcript import Disagreement, agree, agree_on_cards

MOST_PLAYERS = 10
ONE_TO_A_RANK = ["any_rank", "choose_order", "mirror", "give_pile"]


def row_sizes(rules):
    """How many cards each player is dealt to each place."""
    return {
        "hands": rules["hand_size"],
        **{
            row: rules["table_size"] if rules[row] == "auto" else rules[row]
            for row in ("face_up", "face_down")
        },
    }


def cards_dealt(rules, players):
    return players * sum(row_sizes(rules).values())


def packs(rules, players):
    if rules["packs"] != "auto":
        return rules["packs"]
    return 1 if cards_dealt(rules, players) <= len(cards_of(1, rules["jokers"])) else 2


def all_cards(rules, players):
    return cards_of(packs(rules, players), rules["jokers"])


def cards_left_over(rules, players):
    return len(all_cards(rules, players)) - cards_dealt(rules, players)


def refusal(rules, players):
    """Why this many cannot play by these rules, or None if they can."""
    if not 2 <= players <= MOST_PLAYERS:
        return f"no table seats {players}"
    if cards_left_over(rules, players) < 0:
        return "the deal needs more cards than there are"
    if rules["start"] == "table" and not row_sizes(rules)["face_up"]:
        return "there are no face-up cards to say who starts"
    if len(listed(rules, *ONE_TO_A_RANK)) < sum(len(rules[key]) for key in ONE_TO_A_RANK):
        return f"a rank is in more than one of {ONE_TO_A_RANK}"
    if rules["any_rank"] and not Effects(rules).plain:
        return "there is no plain rank to name"
    return None


def check_deal(rules, players, deal):
    if reason := refusal(rules, players):
        raise Disagreement(f"the game should have been refused: {reason}")
    cards = list(deal["stock"])
    for part, size in row_sizes(rules).items():
        agree(f"the deal of `{part}`", list(map(len, deal[part])), [size] * players)
        cards += chain(*deal[part])
    for part in ("hands", "face_up"):
        agree(f"the deal of `{part}`", deal[part], list(map(in_order, deal[part])))

    left_over = cards_left_over(rules, players)
    kept = left_over if rules["stock"] == "all" else min(left_over, rules["stock"])
    turned_up = bool(rules["start_card"] and kept)
    agree("the size of the stock", len(deal["stock"]), kept - turned_up)
    agree("whether there is a `start_card`", "start_card" in deal, turned_up)
    agree("whether any cards are `set_aside`", "set_aside" in deal, kept < left_over)
    set_aside = deal.get("set_aside", [])
    cards += set_aside + ([deal["start_card"]] if turned_up else [])
    agree_on_cards("the cards dealt", cards, all_cards(rules, players))
    agree("`set_aside`", set_aside, in_order(set_aside))

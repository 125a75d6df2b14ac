"""The rule keys of the deal and the start: for each, its field, its values and its sentence."""

from typing import Final

from simulator.core.jit.records import Record
from simulator.core.notation.value_types import Flag, OneOf, Whole
from simulator.core.rules.keys import RuleSet, key
from simulator.palace.model.cards import MAX_CARDS, MAX_JOKERS, MAX_PACKS, PACK_SIZE
from simulator.palace.model.rank_keys import listed, pack_ranks, ranks_in, wild_ranks

MAX_HAND_SIZE: Final = 12
MAX_TABLE_SIZE: Final = 6

# The engine reads a choice of words as the word's place among them.
START_HAND, START_FACE_UP, START_FIRST_SEAT, START_TABLE = range(4)
_STARTS = {
    "hand": "The holder of the lowest card in hand leads,",
    "face_up": "Whoever has the lowest card, in hand or dealt face up, leads,",
    "first_seat": "The player on the dealer's left leads,",
    "table": "Whoever has the lowest face-up card leads,",
}
_OTHER_STARTS = (
    *((word, "seats are drawn at random, so give first_seat") for word in ("random", "cut", "any")),
    *((word, "give first_seat") for word in ("dealer", "left", "youngest", "oldest", "loser")),
    ("lowest", "give hand for the lowest card in hand, or face_up or table"),
)
_ROW = Whole(0, MAX_TABLE_SIZE, ("auto",))


def row_size(rules: RuleSet, row: str) -> int:
    """How many cards are dealt `face_up` or `face_down`."""
    return int(rules["table_size" if rules[row] == "auto" else row])


def pack_size(rules: RuleSet) -> int:
    return int(PACK_SIZE * rules["packs"] + rules["jokers"])


def cards_each(rules: RuleSet) -> int:
    return int(rules["hand_size"]) + row_size(rules, "face_up") + row_size(rules, "face_down")


def _first_stock(rules: RuleSet, players: int) -> int:
    left = pack_size(rules) - players * cards_each(rules)
    return left if rules["stock"] == "all" else min(left, int(rules["stock"]))


def _has_swap(rules: RuleSet) -> bool:
    return bool(rules["swap"] and row_size(rules, "face_up"))


def _packs(rules: RuleSet) -> str:
    jokers = f" and {rules['jokers']} joker{'s' * (rules['jokers'] > 1)}" * bool(rules["jokers"])
    highest = "jokers are highest, then aces" if jokers else "aces are high"
    packs = "one pack" if rules["packs"] == 1 else "two packs"
    return f"Use {packs}{jokers}. Suits do not matter, and {highest}."


def _deal(rules: RuleSet) -> str:
    sizes = {row.replace("_", " "): row_size(rules, row) for row in ("face_down", "face_up")}
    table = ", ".join(f"{size} {row}" for row, size in sizes.items() if size)
    return f"Each player gets {table}{' and ' * bool(table)}{{hand_size}} in hand."


def _stock(rules: RuleSet) -> str:
    if rules["stock"] == "all":
        return "The rest are the stock."
    if not rules["stock"]:
        return "The rest are set aside unseen: there is no stock."
    return "The stock is {stock} of the rest, and any others are set aside unseen."


def has_stock(rules: RuleSet) -> bool:
    return bool(rules["stock"] != 0)


def _start_card(rules: RuleSet) -> str:
    if not (rules["start_card"] and has_stock(rules)):
        return ""
    burns = ranks_in(rules, "burn") & pack_ranks(rules)
    effect = f"does nothing else, but that {listed(burns)} burn" if burns else "does nothing else"
    return (
        f"The top of the stock is turned up to start the pile. It settles what may follow, and "
        f"{effect}."
    )


def _start(rules: RuleSet) -> str:
    is_by_hand = rules["start"] == "face_up" and not row_size(rules, "face_up")
    return _STARTS["hand" if is_by_hand else rules["start"]]


def _lead(rules: RuleSet) -> str:
    lowest, anything = "with their lowest rank in hand.", "with any card."
    if _start_card(rules):
        lowest, anything = "with the lowest rank that they can.", "on that card."
    text, wilds = (
        lowest if rules["lead_lowest"] else anything,
        wild_ranks(rules) & pack_ranks(rules),
    )
    if wilds and (rules["lead_lowest"] or rules["start"] != "first_seat"):
        text += f" For this, {listed(wilds)} count above all other cards."
    return text


# fmt: off
class DealKeys(Record):
    packs: int = key(1, Whole(1, MAX_PACKS), "Packs of 52.", topic="deal", says=_packs,
        also_called=("decks", "deck", "number of decks", "double deck"))
    jokers: int = key(0, Whole(0, MAX_JOKERS), "Jokers, which rank above aces and take any effect.",
        also_called=("use jokers", "with jokers"))
    hand_size: int = key(3, Whole(1, MAX_HAND_SIZE),
        "Cards dealt to the hand, and drawn back up to.", topic="deal", says=_deal,
        also_called=("hand", "hand cards", "cards in hand", "draw up to", "refill", "hand limit"))
    table_size: int = key(3, Whole(0, MAX_TABLE_SIZE), "Cards face up, and as many face down.",
        also_called=("table", "table cards", "palace", "palace size", "castle"))
    face_down: int = key("auto", _ROW, "Cards dealt face down, if not `table_size`.",
        packs=lambda rules, _: row_size(rules, "face_down"),
        also_called=("down cards", "blind", "blind cards", "hidden cards", "back row"))
    face_up: int = key("auto", _ROW, "Cards dealt face up, if not `table_size`.",
        packs=lambda rules, _: row_size(rules, "face_up"),
        also_called=("up cards", "open cards", "visible cards", "shown cards"))
    stock: int = key("all", Whole(0, MAX_CARDS, ("all",)),
        "The stock is cut to this many cards after the deal. The rest are set aside unseen.",
        packs=_first_stock, topic="deal", says=_stock,
        also_called=("draw pile", "stock size", "talon", "set aside"))
    swap: bool = key(True, Flag(), "Players choose their face-up cards before play.",
        packs=lambda rules, _: _has_swap(rules), topic="deal",
        says=lambda rules: "Everyone may then swap cards between their hand and their face-up "
        "cards." * _has_swap(rules),
        also_called=("exchange", "switch", "trade"))
    start_card: bool = key(False, Flag(),
        "After the swap, the top of the stock is turned up as the pile.", topic="deal",
        says=_start_card,
        also_called=("upcard", "starter card", "first card", "turn up", "flip first"))
    start: int = key("hand", OneOf(tuple(_STARTS), _OTHER_STARTS),
        "Who leads: the lowest card in hand, the lowest in hand or dealt face up, seat 0, or the "
        "lowest face up after the swap.", topic="deal", says=_start,
        also_called=("first player", "who starts", "goes first", "starter", "leader"))
    lead_lowest: bool = key(False, Flag(), "The first play must be of the starter's lowest rank.",
        topic="deal", says=_lead, also_called=("open with lowest", "lowest first"))
# fmt: on

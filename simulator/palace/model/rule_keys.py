"""Palace's rule keys, but for those of special ranks: each one's field, values and sentence."""

from typing import Final

from simulator.core.jit import Record
from simulator.core.notation.value_types import Flag, FlagOr, OneOf, Whole
from simulator.core.rules.schema import RuleSet, key
from simulator.palace.model.cards import FOUR, MAX_CARDS, MAX_JOKERS, MAX_PACKS, PACK_SIZE, RankSet
from simulator.palace.model.rank_keys import (
    RankKeys,
    leads_after_burn,
    listed,
    pack_ranks,
    ranks_in,
    ranks_key,
    wild_ranks,
)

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
# The engine reads a choice of words as the word's place among them.
NO_FOURS, ANY_FOUR, FOUR_IN_ONE_PLAY = range(3)
ANY_COMPLETION, TRIPLE_COMPLETION, NO_COMPLETION, ANY_MATCH = range(4)
NO_CHANCE, ANY_CHANCE, CHANCE_IF_STUCK = range(3)
STAY, TAKE_ONE, TAKE_RANK = range(3)
NEXT_LEADS, PREVIOUS_LEADS, SAME_LEADS = range(3)
BURNER_LEADS: Final = 0

TOPICS = dict.fromkeys(["deal", "play", "cards", "fours", "pick-up", "table", "ending"], "") | {
    "play": "Take turns clockwise."
}
_BLIND = "play the top of the stock blind, and pick it up with the pile if it fails."
_CHANCES = {True: f"You may instead {_BLIND}", "stuck": f"If you cannot play, you may {_BLIND}"}


def row_size(rules: RuleSet, row: str) -> int:
    """How many cards are dealt `face_up` or `face_down`."""
    return int(rules["table_size" if rules[row] == "auto" else row])


def packs_for(rules: RuleSet, players: int) -> int:
    fits_one = players * cards_each(rules) <= PACK_SIZE + rules["jokers"]
    return int(rules["packs"]) if rules["packs"] != "auto" else 1 if fits_one else MAX_PACKS


def pack_size(rules: RuleSet, players: int) -> int:
    return int(PACK_SIZE * packs_for(rules, players) + rules["jokers"])


def cards_each(rules: RuleSet) -> int:
    return int(rules["hand_size"]) + row_size(rules, "face_up") + row_size(rules, "face_down")


def _first_stock(rules: RuleSet, players: int) -> int:
    left = pack_size(rules, players) - players * cards_each(rules)
    return left if rules["stock"] == "all" else min(left, int(rules["stock"]))


def _has_swap(rules: RuleSet) -> bool:
    return bool(rules["swap"] and row_size(rules, "face_up"))


def _packs(rules: RuleSet) -> str:
    jokers = (
        f" and {rules['jokers']} joker{'s' if rules['jokers'] > 1 else ''}"
        if rules["jokers"]
        else ""
    )
    highest = "jokers are highest, then aces" if jokers else "aces are high"
    packs = "two packs" if rules["packs"] == MAX_PACKS else "one pack"
    more = ", and a second pack if the deal needs it" if rules["packs"] == "auto" else ""
    return f"Use {packs}{jokers}{more}. Suits do not matter, and {highest}."


def _deal(rules: RuleSet) -> str:
    sizes = {row.replace("_", " "): row_size(rules, row) for row in ("face_down", "face_up")}
    table = ", ".join(f"{size} {row}" for row, size in sizes.items() if size)
    return f"Each player gets {table}{' and ' if table else ''}{{hand_size}} in hand."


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
    packs: int = key(1, Whole(1, MAX_PACKS, ("auto",)),
        "Packs of 52. Auto is one if the deal fits it, and otherwise two.",
        packs=packs_for, topic="deal", says=_packs,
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
        says=lambda rules: ("Everyone may then swap cards between their hand and their face-up "
        "cards." if _has_swap(rules) else ""),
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


def out_of_turn(rules: RuleSet) -> str:
    """A completion needs fours that burn over several plays."""
    is_possible = rules["out_of_turn"] == "match" or rules["four_burns"] is True
    return str(rules["out_of_turn"]) if is_possible else "never"


_OUT_OF_TURN = {
    "any": "Anyone may complete the four out of turn, and {lead}.",
    "triple": "Anyone may complete the four out of turn, but only with three cards on one, and "
    "{lead}.",
    "never": "",
    "match": "Anyone may add {cards} of the top rank out of turn, and play goes on from them.",
}


def _play(rules: RuleSet) -> str:
    most, barred = rules["most_cards"], ranks_in(rules, "no_lead") & pack_ranks(rules)
    cards = {0: "one or more cards of one rank", 1: "one card"}.get(
        most, f"up to {most} cards of one rank"
    )
    height = "at least as high as" if rules["equal_allowed"] else "higher than"
    text = f"Play {cards}, {height} the top of the pile. Anything goes on an empty pile"
    if not barred:
        return f"{text}."
    return f"{text}, but you may lead {listed(barred, 'or')} only if you have nothing else."


def _draw(rules: RuleSet) -> str:
    if not has_stock(rules):
        return ""
    draw = "Then draw back up to {hand_size} while the stock lasts."
    match = "If you draw the rank that you have just played, you may add it at once."
    return f"{draw} {match}" if rules["drawn_match"] else draw


def _chance(rules: RuleSet) -> str:
    return _CHANCES.get(rules["chance_draw"], "") if has_stock(rules) else ""


def _when_to_pick_up(rules: RuleSet) -> str:
    if rules["voluntary_pickup"]:
        return "If you cannot play, or prefer not to,"
    if _chance(rules):
        return "Unless you take that chance, you must play if you can. If you cannot,"
    return "If you can play, you must. If you cannot,"


def _with_face_up(rules: RuleSet) -> str:
    if not (rules["hand_with_face_up"] and row_size(rules, "face_up")):
        return ""
    cards = "face-up cards" if rules["face_up_sets"] else "one face-up card"
    text = f"{cards} of the same rank may go with the last of your hand."
    return f"With no stock left, {text}" if has_stock(rules) else text.capitalize()


def _no_finish(rules: RuleSet) -> str:
    if not (ranks := ranks_in(rules, "no_finish_on") & pack_ranks(rules)):
        return ""
    flip = ": flipped last, such a card is picked up" if row_size(rules, "face_down") else ""
    return f"Nobody may go out on {listed(ranks, 'or')}{flip}."


def _fours(rules: RuleSet) -> str:
    if not rules["four_burns"]:
        return "Four of a kind does not burn the pile."
    if rules["four_burns"] == "one_play":
        lead = f"and {leads_after_burn(rules)}"
        text = f"Four of a kind burns the pile, {lead}, but only if you play all four at once."
        return "Four of a kind does not burn the pile." if fours_never_fit(rules) else text
    through = rules["four_through_transparent"] and bool(rules["transparent"])
    even = ", even through see-through cards" if through else ""
    lead = leads_after_burn(rules, "whoever played the last of them leads")
    return f"Four of a kind on top burns the pile{even}, and {lead}."


def fours_never_fit(rules: RuleSet) -> bool:
    return bool(rules["four_burns"] == "one_play" and 0 < rules["most_cards"] < FOUR)


def _joining_in(rules: RuleSet) -> str:
    kind, most = out_of_turn(rules), rules["most_cards"]
    if kind == "triple" and 0 < most < FOUR - 1:
        return ""
    cards = {0: "all their cards", 1: "one card"}.get(most, f"their cards, up to {most},")
    lead = "then leads" if rules["after_burn"] == "same" else "the player after them leads"
    return _OUT_OF_TURN[kind].format(cards=cards, lead=lead)


def _table(rules: RuleSet) -> str:
    steps = []
    if row_size(rules, "face_up") and rules["face_up_to_hand"]:
        steps.append("take your face-up cards into your hand and play them")
    elif row_size(rules, "face_up"):
        steps.append(
            "play your face-up cards" + ("" if rules["face_up_sets"] else " one at a time")
        )
    if row_size(rules, "face_down"):
        steps.append("flip your face-down cards one at a time, and pick up if one cannot be played")
    gone = "the stock and your hand" if has_stock(rules) else "your hand"
    return f"With {gone} gone, {', then '.join(steps)}." if steps else ""


def _failed_face_up(rules: RuleSet) -> str:
    if rules["failed_face_up"] == "stay" or not plays_from_face_up(rules):
        return ""
    cards = "one of them goes" if rules["failed_face_up"] == "take_one" else "any of one rank go"
    return f"If you pick up while on your face-up cards, {cards} with the pile."


def plays_from_face_up(rules: RuleSet) -> bool:
    return row_size(rules, "face_up") > 0 and not rules["face_up_to_hand"]


# fmt: off
class Keys(RankKeys, DealKeys):
    equal_allowed: bool = key(True, Flag(), "A plain card may go on one of the same rank.",
        topic="play", says=_play,
        also_called=("equal", "equal or higher", "meet or beat", "must beat", "strictly higher"))
    most_cards: int = key(0, Whole(0, FOUR * MAX_PACKS),
        "The most cards in one play, or 0 for no limit.",
        also_called=("max cards", "one card", "single cards", "cards per turn", "multiples"))
    no_lead: RankSet = ranks_key([],
        "Ranks that may not be played on an empty pile, unless you have nothing else.",
        lambda rules: ranks_in(rules, "no_lead"),
        also_called=("cannot lead", "cannot start with", "not on empty", "no opening"))
    after_burn: int = key("same", OneOf(("same", "next")),
        "Who leads after a burn: whoever burnt, or the next player.",
        also_called=("lead after burn", "burn ends turn", "again after burn"))
    four_burns: int = key(True, FlagOr("one_play"),
        "Four of a kind on top of the pile burns it; or only four in one play.",
        topic="fours", says=_fours,
        also_called=("four of a kind", "fours", "quads", "quartet", "four clears"))
    four_through_transparent: bool = key(False, Flag(),
        "Transparent cards of another rank do not break four of a kind.", needs="transparent",
        also_called=("four through invisible", "four through glass"))
    out_of_turn: int = key("any", OneOf(tuple(_OUT_OF_TURN)),
        "Completing four of a kind out of turn: with any number of cards, only three, or never; "
        "or adding cards of the top rank, whether or not they make four.",
        packs=lambda rules, _: list(_OUT_OF_TURN).index(out_of_turn(rules)),
        topic="fours", says=_joining_in,
        also_called=("jump in", "cut in", "butt in", "snap", "interrupt", "completion", "slap"))
    drawn_match: bool = key(True, Flag(),
        "A drawn card of the rank just played may be added at once.",
        topic="play", says=_draw,
        also_called=("quick play", "quick draw", "play drawn card", "add drawn card"))
    voluntary_pickup: bool = key(False, Flag(),
        "A player may pick up the pile though able to play.", topic="pick-up",
        says=_when_to_pick_up,
        also_called=("pick up by choice", "optional pickup", "tactical pickup", "must play"))
    chance_draw: int = key(False, FlagOr("stuck"),
        "A player may play the top of the stock blind; or only one who has no legal play.",
        topic="play",
        says=_chance,
        also_called=("chance", "take a chance", "gamble", "risk", "blind draw", "chansa"))
    face_up_to_hand: bool = key(False, Flag(),
        "With the stock and the hand gone, the face-up cards are taken into the hand.",
        topic="table", says=_table, also_called=("pick up face up", "final hand", "second hand"))
    face_up_sets: bool = key(True, Flag(), "Several face-up cards of one rank may go in one play.",
        also_called=("one at a time", "face up singly", "multiple face up", "face up pairs"))
    hand_with_face_up: bool = key(False, Flag(),
        "With no stock, a play that empties the hand may take face-up cards of its rank with it.",
        topic="table", says=_with_face_up,
        also_called=("combine", "play through", "hand and table", "mix hand and face up"))
    failed_face_up: int = key("stay", OneOf(("stay", "take_one", "take_rank")),
        "On a pick-up from the face-up cards, they all stay, or one goes with the pile, or any "
        "number of one rank do.", topic="table", says=_failed_face_up,
        also_called=("face up penalty", "face up with pile"))
    after_pickup: int = key("next", OneOf(("next", "previous", "same")),
        "Who leads after a pick-up.", topic="pick-up",
        says={"next": "pick up the pile; the next player leads.",
            "previous": "pick up the pile; the previous player leads.",
            "same": "pick up the pile, and lead."},
        also_called=("lead after pickup", "picker leads", "pickup ends turn"))
    no_finish_on: RankSet = ranks_key([], "Ranks on which nobody may go out.",
        lambda rules: ranks_in(rules, "no_finish_on"), topic="ending",
        says=_no_finish,
        also_called=("last card", "cannot end on", "cannot win on", "no out on", "no special last"))
    max_moves: int = key(1000, Whole(1, 100_000), "Moves after which a game is left unfinished.",
        topic="ending", says="With no cards left you are out. The first player out wins, and the "
        "last one left loses. A game that reaches {max_moves:,} moves is unfinished.",
        also_called=("stalemate", "move limit", "turn limit", "max turns"))
# fmt: on

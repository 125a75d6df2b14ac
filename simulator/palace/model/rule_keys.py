"""All of Palace's rule keys. Those of a turn and of the ending are declared here."""

from simulator.core.notation.value_types import Flag, FlagOr, OneOf, Whole
from simulator.core.rules.keys import RuleSet, key
from simulator.palace.model.cards import RankSet
from simulator.palace.model.deal_keys import DealKeys, has_stock, row_size
from simulator.palace.model.rank_keys import RankKeys, listed, pack_ranks, ranks_in, ranks_key

# The engine reads a choice of words as the word's place among them.
NO_FOURS, ANY_FOUR, FOUR_IN_ONE_PLAY = range(3)
ANY_COMPLETION, TRIPLE_COMPLETION, NO_COMPLETION, ANY_MATCH = range(4)
NO_CHANCE, ANY_CHANCE, CHANCE_IF_STUCK = range(3)
STAY, TAKE_ONE, TAKE_RANK = range(3)
NEXT_LEADS, PREVIOUS_LEADS, SAME_LEADS = range(3)

TOPICS = dict.fromkeys(["deal", "play", "cards", "fours", "pick-up", "table", "ending"], "") | {
    "play": "Take turns clockwise. Play one or more cards of one rank,"
}
_EMPTY_PILE = "the top of the pile. Anything goes on an empty pile."
_BLIND = "play the top of the stock blind, and pick it up with the pile if it fails."
_CHANCES = {True: f"You may instead {_BLIND}", "stuck": f"If you cannot play, you may {_BLIND}"}


def out_of_turn(rules: RuleSet) -> str:
    """A completion needs fours that burn over several plays."""
    is_possible = rules["out_of_turn"] == "match" or rules["four_burns"] is True
    return str(rules["out_of_turn"]) if is_possible else "never"


_OUT_OF_TURN = {
    "any": "Anyone may complete the four out of turn, and then leads.",
    "triple": "Anyone may complete the four out of turn, but only with three cards on one, and "
    "then leads.",
    "never": "",
    "match": "Anyone may add all their cards of the top rank out of turn, and play goes on from "
    "them.",
}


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
        return "Four of a kind burns the pile, and you lead, but only if you play all four at once."
    through = rules["four_through_transparent"] and bool(rules["transparent"])
    return (
        f"Four of a kind on top burns the pile{', even through see-through cards' * through}, and "
        "whoever played the last of them leads."
    )


def _table(rules: RuleSet) -> str:
    steps = []
    if row_size(rules, "face_up") and rules["face_up_to_hand"]:
        steps.append("take your face-up cards into your hand and play them")
    elif row_size(rules, "face_up"):
        steps.append("play your face-up cards" + " one at a time" * (not rules["face_up_sets"]))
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
        topic="play",
        says={True: f"at least as high as {_EMPTY_PILE}", False: f"higher than {_EMPTY_PILE}"},
        also_called=("equal", "equal or higher", "meet or beat", "must beat", "strictly higher"))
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
        topic="fours", says=lambda rules: _OUT_OF_TURN[out_of_turn(rules)],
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

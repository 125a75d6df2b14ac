"""500 Rummy's rule keys: what each may be, what it means, and how the engine reads it.

Those for scoring are in `score_keys`.
"""

from typing import Final

from simulator.core.jit import Record
from simulator.core.notation.errors import counted
from simulator.core.notation.ranks import parse_rank
from simulator.core.notation.value_types import Flag, OneOf, OneRank, Whole
from simulator.core.rules.schema import RuleSet, key
from simulator.rummy.model.cards import LONGEST_RUN, MAX_CARDS
from simulator.rummy.model.score_keys import MANY_POINTS, ScoreKeys

# The engine reads a word as its place among its key's words.
FREE_TOP: Final = 1
NEW_MELD: Final = 1
SCATTERED: Final = 1
ALONE: Final = 1
NO_UPCARD: Final = 1
WHOLE_PILE: Final = 1
WITH_HAND: Final = 1
ANY_MELD, OWN_MELD, NO_MELD = range(3)
ANY_CARD, FLOATING, KEEP_ONE = range(3)
NO_CALL, RUMMY_CALL, STOP_CALL, CARD_CALL = range(4)
PLAY_ON, END_HAND, RESHUFFLE, TURN_OVER = range(4)

NO_PENALTY: Final = -1
NO_RANK: Final = 0
BY_DEALER: Final = -1
BY_UPCARD: Final = 0
MOST_DEALT: Final = 12
"""Under BY_UPCARD: an ace or a joker, and eleven more."""

TOPICS = dict.fromkeys(("deal", "melds", "wilds", "turn", "ending", "score", "game"), "")

_SEATS_FOR_ONE_PACK, _JOKERS_A_PACK = 4, 2
_HAND_FOR_TWO, _USUAL_HAND = 13, 7
_DEPTH = Whole(0, MAX_CARDS)


def packs_for(rules: RuleSet, players: int) -> int:
    return 1 + (players > _SEATS_FOR_ONE_PACK) if rules["packs"] == "auto" else int(rules["packs"])


def jokers_for(rules: RuleSet, players: int) -> int:
    usual = _JOKERS_A_PACK * packs_for(rules, players)
    return usual if rules["jokers"] == "auto" else int(rules["jokers"])


def hand_size_for(rules: RuleSet, players: int) -> int:
    usual = _HAND_FOR_TWO if players == 2 else _USUAL_HAND
    return int({"auto": usual, "upcard": BY_UPCARD}.get(rules["hand_size"], rules["hand_size"]))


def _wild_rank_for(rules: RuleSet, _players: int) -> int:
    rank, words = rules["wild_rank"], {"none": NO_RANK, "dealer": BY_DEALER}
    return words[rank] if rank in words else parse_rank(rank)


def has_wilds(rules: RuleSet) -> bool:
    return rules["wild_rank"] != "none" or bool(rules["jokers"] and rules["joker_role"] == "wild")


def has_penalty(rules: RuleSet) -> bool:
    return bool(rules["pile_penalty"] != "none")


def brings_pile(rules: RuleSet) -> bool:
    return rules["take_brings"] == "pile" and not has_penalty(rules)


def _packs_text(rules: RuleSet) -> str:
    packs = {"auto": "one pack, or two for five or more players", 1: "one pack", 2: "two packs"}
    jokers = "two jokers a pack" if rules["jokers"] == "auto" else counted(rules["jokers"], "joker")
    return f"Use {packs[rules['packs']]}{f', with {jokers}' if rules['jokers'] else ''}."


def _deal_text(rules: RuleSet) -> str:
    return {
        "auto": "Each player gets seven cards, or thirteen if two play.",
        "upcard": "Your first card is dealt face up, and says how many more you get: its pips, 10 "
        "for a picture card, and 11 for an ace or a joker.",
    }.get(rules["hand_size"]) or f"Each player gets {counted(rules['hand_size'], 'card')}."


def _joker_text(rules: RuleSet) -> str:
    role = "are wild" if rules["joker_role"] == "wild" else "meld only with each other, as a set"
    return f"Jokers {role}." if rules["jokers"] else ""


def _wild_text(rules: RuleSet) -> str:
    words = {"none": "", "dealer": "The rank of the dealer's face-up card is wild. "}
    if not has_wilds(rules):
        return ""
    own_set = "" if rules["wild_rank"] == "none" else ", unless it is a set of the wild rank"
    use = f"A wild stands for the card that you name, and a meld needs one natural card{own_set}."
    return words.get(rules["wild_rank"], "The rank {wild_rank} is wild. ") + use


def _draw_text(rules: RuleSet) -> str:
    if has_penalty(rules):
        cost = " If you take the pile and make no new meld in that turn, you lose {pile_penalty}."
        take = "In your turn, draw from the stock, or take the top discard or the whole pile."
        return take + cost if rules["pile_penalty"] else take
    others = "with the whole pile" if rules["take_brings"] == "pile" else "with all those above it"
    which = "a discard" if rules["take_depth"] else "any discard"
    if rules["discards"] == "scattered":
        others = "alone" if rules["throw_take"] == "single" else "with all those that cover it"
    elif rules["take_brings"] == "pile" and rules["top_discard"] == "free":
        which = "the top discard alone, or a deeper one"
    return f"In your turn, draw from the stock, or take {which} {others}."


def _take_text(rules: RuleSet) -> str:
    is_free = rules["top_discard"] == "free"
    must = f"You must play {'a top card' if has_penalty(rules) else 'that card'} at once"
    if rules["take_for"] == "new_meld":
        must += " in a new meld"
    sentences = [f"{must}, unless nothing lay on it" if is_free else must]
    if is_free and has_penalty(rules):
        sentences = ["You need not play a top card"]
    if is_free and not rules["discard_taken"]:
        sentences += ["Such a card may not be discarded in the same turn, unless it is your last"]
    if rules["take_with"] == "hand" and not has_penalty(rules):
        sentences += ["The card that you must play may go with no other card that you took"]
    return ". ".join([*sentences, "Then play as much as you like, and discard one card."])


def _ending_text(rules: RuleSet) -> str:
    if rules["go_out"] == "any":
        return "The hand ends when someone has no cards."
    text = "The hand ends when someone discards their last card."
    if rules["go_out"] == "keep":
        return f"{text} No play may empty your hand."
    then = (
        "discard that card" if rules["lay_off"] == "none" else "lay the card off or else discard it"
    )
    return (
        f"{text} If you play it instead you float: draw from the stock each turn, and {then}. "
        "With no stock for that, the hand ends."
    )


def _depth_text(rules: RuleSet, what: str) -> str:
    depth = rules[f"{what}_depth"]
    if not depth or (what == "call" and rules["call"] != "rummy"):
        return ""
    if rules["discards"] == "scattered":
        return f"A {what} may bring {counted(depth, 'card')} at most."
    return f"A {what} must be for {f'one of the top {depth}' if depth > 1 else 'the top card'}."


def _lay_off_text(rules: RuleSet) -> str:
    own = "your side's melds" if rules["partners"] else "your own melds"
    melds = own if rules["lay_off"] == "own" else "anyone's meld"
    once = (
        ", once you have made one yourself"
        if rules["lay_off_needs_meld"] or bool(rules["first_meld"])
        else ""
    )
    if rules["lay_off"] == "none":
        return "Nobody may add to a meld."
    return f"You may lay cards off on {melds}{once}."


# fmt: off
class PlayKeys(Record):
    packs: int = key(
        "auto", Whole(1, 2, ("auto",)), "Packs of 52. Auto is two from five players up.",
        topic="deal", says=_packs_text, packs=packs_for,
        also_called=("decks", "deck", "number_of_decks", "pack"))
    jokers: int = key(
        0, Whole(0, 4, ("auto",)), "Jokers in all. Auto is two a pack.", packs=jokers_for,
        also_called=("joker", "number_of_jokers", "use_jokers"))
    hand_size: int = key(
        "auto", Whole(1, 50, ("auto", "upcard")),
        "Cards dealt. Auto is 13 for two players, else 7. With upcard, your first card says.",
        topic="deal", says=_deal_text, packs=hand_size_for,
        also_called=("deal", "cards_dealt", "cards_each", "starting_hand", "cards"))
    upcard: int = key(
        "turned", OneOf(("turned", "discard")),
        "The pile starts with a card turned up, or with the discard of a leader who has one more.",
        topic="deal", says={
            "turned": "One card is turned up to start the discards.",
            "discard": "The leader gets one more, and has a first turn without a draw."},
        also_called=("up_card", "start_card", "turn_up", "flip", "first_discard"))
    partners: bool = key(
        False, Flag(), "Four play, and those who sit opposite share a score.",
        topic="deal", says="Four play, and those who sit opposite share one score.",
        also_called=("teams", "partnerships", "team", "doubles", "pairs"))

    set_duplicates: bool = key(
        True, Flag(), "A set may hold equal cards, and more than four.",
        topic="melds", says={
            True: "A set is three or more cards of one rank.",
            False: "A set is three or four different cards of one rank."},
        also_called=("duplicates", "same_suit_sets", "books", "groups"))
    min_run: int = key(
        3, Whole(3, LONGEST_RUN), "The shortest new run.",
        topic="melds", says="A run is {min_run} or more in suit and order.",
        also_called=("min_sequence", "run_length", "sequence", "straight", "min_straight"))
    aces: int = key(
        "both", OneOf(("both", "high", "low", "around")),
        "The ends of a run at which an ace may lie. Around allows K-A-2.",
        topic="melds", says={
            "both": "An ace is high or low, but a run does not turn the corner.",
            "high": "An ace is only high.",
            "low": "An ace is only low.",
            "around": "An ace is high or low, and a run may turn the corner, as in K-A-2."},
        also_called=("ace", "ace_high", "ace_low", "wrap", "wrap_around", "round_the_corner"))
    first_meld: int = key(
        0, MANY_POINTS, "The least that your first meld in a hand must count, before any lay-off.",
        topic="melds", says="Your first meld in a hand must count {first_meld} or more.",
        also_called=("opening", "initial_meld", "minimum_meld", "opening_meld", "min_meld"))
    lay_off: int = key(
        "any", OneOf(("any", "own", "none")),
        "The melds that take your lay-offs. Own includes a partner's.",
        topic="melds", says=_lay_off_text,
        also_called=("layoff", "layoffs", "lay_offs", "build", "add_on", "hitting"))
    lay_off_needs_meld: bool = key(
        False, Flag(), "You may lay off only after a meld of your own.",
        also_called=("meld_first", "must_meld_first", "must_open"))

    joker_role: int = key(
        "wild", OneOf(("wild", "set")), "Jokers are wild, or meld only as a set.",
        topic="wilds", says=_joker_text, needs="jokers", also_called=("jokers_wild", "wild_jokers"))
    wild_rank: int = key(
        "none", OneRank(("none", "dealer")),
        "A rank that is wild. Dealer is that of the dealer's face-up card, with hand_size upcard.",
        topic="wilds", says=_wild_text, packs=_wild_rank_for,
        also_called=("wild", "wilds", "wild_card", "wild_cards", "deuces_wild"))
    natural_for_wild: bool = key(
        False, Flag(), "The card that a melded wild names may be laid off.",
        topic="wilds", says=lambda rules:
        "Whoever holds the card that a melded wild stands for may lay it off."
        if has_wilds(rules) and rules["natural_for_wild"] and rules["lay_off"] != "none" else "",
        also_called=("cover_wild", "play_on_wild"))
    wild_swap: bool = key(
        False, Flag(), "The card that a melded wild names may be swapped for the wild.",
        topic="wilds", says=lambda rules: "" if not (has_wilds(rules) and rules["wild_swap"]) else
        "In your turn, you may put the card that a melded wild stands for in its place, and take "
        "the wild. Whoever played the wild then scores that card instead.",
        also_called=("swap", "joker_swap", "steal_joker", "replace_joker", "exchange_joker"))

    discards: int = key(
        "pile", OneOf(("pile", "scattered")), "Discards are stacked, or thrown.",
        topic="turn", says={"scattered": "Discards are thrown into a square of {throw_area} mm."},
        also_called=("discard_pile", "scatter", "scattered", "throw_down"))
    throw_area: int = key(
        300, Whole(1, 2000), "The side in mm of the square where thrown cards land.",
        also_called=("table_size", "throw_size"))
    throw_take: int = key(
        "covering", OneOf(("covering", "single")),
        "A thrown card is taken with those that cover it, or alone.", topic="turn", says=_draw_text,
        also_called=("slide_out",))
    take_brings: int = key(
        "above", OneOf(("above", "pile")), "A take brings the cards above, or the whole pile.",
        packs=lambda rules, _: brings_pile(rules),
        also_called=("whole_pile", "take_all", "take_pile", "pick_up_pile"))
    pile_penalty: int = key(
        "none", Whole(0, MANY_POINTS.high, ("none",)),
        "Take the top card or the whole pile. Take the pile and make no new meld, and lose these.",
        packs=lambda rules, _: rules["pile_penalty"] if has_penalty(rules) else NO_PENALTY,
        also_called=("pickup_penalty", "take_penalty", "minus", "scandinavian"))
    take_needs_meld: bool = key(
        False, Flag(), "Only a player who has melded in this hand may take more than the top card.",
        topic="turn", says="Until you have made a meld of your own, you may take only a top card, "
        "and only by itself.", also_called=("meld_before_take", "open_to_take", "open_to_dig"))
    take_depth: int = key(
        0, _DEPTH, "The deepest card that may be taken, or 0 for no limit.",
        topic="turn", says=lambda rules: _depth_text(rules, "take"),
        also_called=("max_take", "dig", "dig_depth", "top_only", "pickup_limit"))
    take_with: int = key(
        "any", OneOf(("any", "hand")),
        "The card that you take for may be played with those that came too, or only with your own.",
        also_called=("strict_take", "meld_from_hand"))
    top_discard: int = key(
        "meld", OneOf(("meld", "free")), "Whether a top card must be played.",
        also_called=("free_top", "top_card", "top_card_free"))
    discard_taken: bool = key(
        False, Flag(), "A free top card may be thrown straight back.",
        also_called=("throw_back", "discard_same_card", "same_discard"))
    take_for: int = key(
        "any", OneOf(("any", "new_meld")),
        "The card that you take for may go in any play, or only in a new meld.",
        topic="turn", says=_take_text, also_called=("must_meld", "take_to_meld", "pickup_meld"))
    show_takes: bool = key(
        False, Flag(), "Cards taken and not played lie face up for a round.",
        topic="turn", says="Cards that you took and did not play lie face up until your next turn.",
        also_called=("shown_takes", "open_takes"))
    call: int = key(
        "off", OneOf(("off", "rummy", "stop", "card")),
        "Out of turn: call a playable pile card, stop a discard, or just lay a discard off.",
        topic="turn", says={
            "rummy": "After a discard, anyone else may call for a discard that they can play with "
            "no card from a hand. They take it as usual, play and discard, and play goes on from "
            "their left.",
            "stop": 'Anyone else may call "stop" on a discard that they could lay off, lay it off, '
            "and then discard or not. Play goes on from the first discarder's left.",
            "card": "Anyone else who has melded may call a discard that they could lay off, and "
            "lay it off. Play goes on from the discarder's left."},
        also_called=("rummy", "call_rummy", "rummy_call", "calls", "stop"))
    call_depth: int = key(
        0, _DEPTH, "The deepest card that may be called under call=rummy, or 0 for no limit.",
        topic="turn", says=lambda rules: _depth_text(rules, "call"),
        also_called=("rummy_depth", "call_limit"))

    go_out: int = key(
        "any", OneOf(("any", "discard", "keep")),
        "You may play your last card and go out, or play it and float, or must keep it to discard.",
        topic="ending", says=_ending_text,
        also_called=("going_out", "floating", "float", "must_discard", "discard_to_go_out"))
    stock_out: int = key(
        "continue", OneOf(("continue", "end", "reshuffle", "turn_over")),
        "With no stock, play goes on, the hand ends, or the pile is shuffled or turned over.",
        topic="ending", says={
            "continue": "With no stock, play goes on until someone cannot or will not take from "
            "the pile.",
            "end": "The hand also ends when a draw is due and there is no stock.",
            "reshuffle": "When the stock runs out, all but the newest discard are shuffled into a "
            "new one.",
            "turn_over": "When the stock runs out, all but the newest discard are turned over, "
            "unshuffled, as a new one."},
        also_called=("reshuffle", "turn_over", "empty_stock", "empty_deck", "out_of_cards"))
# fmt: on


class Keys(ScoreKeys, PlayKeys):
    """All of them."""

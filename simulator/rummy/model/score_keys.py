"""The rule keys for what a hand scores, and for how the game ends."""

from typing import Final

from simulator.core.jit import Record
from simulator.core.notation.errors import counted
from simulator.core.notation.ranks import ACE
from simulator.core.notation.value_types import Flag, OneOf, Whole
from simulator.core.rules.rank_tables import CardValues, card_values
from simulator.core.rules.schema import RuleSet, key
from simulator.rummy.model.cards import MAX_VALUE

TO_WINNER: Final = 1
OUT_WINS: Final = 1

MANY_POINTS = Whole(0, 10_000)
_VALUE = Whole(0, MAX_VALUE)


def _score_text(rules: RuleSet) -> str:
    if rules["leftovers"] == "subtract":
        return "Score the cards that you played, less those in your hand."
    if not rules["meld_points"]:
        return "Cards that you play score nothing. Whoever goes out scores the opposing hands."
    return "Score the cards that you played. Whoever goes out also scores the opposing hands."


def _values_text(rules: RuleSet) -> str:
    pips = "their pips" if rules["pips"] == "face" else "5"
    low_differs = rules["low_ace_value"] != rules["ace_value"] and rules["aces"] != "high"
    low = ", or {low_ace_value} at the low end of a run" if low_differs else ""
    return f"2 to 9 count {pips}, 10 to K count 10, and an ace counts {rules['ace_value']}{low}."


def _length_text(rules: RuleSet) -> str:
    if rules["hands"]:
        return f"A game is {counted(rules['hands'], 'hand')}, and the highest total wins."
    limit = f"A game that reaches {counted(rules['max_hands'], 'hand')} is unfinished."
    return "The highest total wins, once someone has {target:,}; on a tie, play on. " + limit


def _own_values_text(rules: RuleSet) -> str:
    values = card_values(rules["values"])
    by_points = {
        points: [str(card) for card in values if values[card] == points]
        for points in values.values()
    }
    entries = "; ".join(
        f"{' '.join(cards)} {'count' if cards[1:] else 'counts'} {points}"
        for points, cards in by_points.items()
    )
    cases = (
        ["a low ace"]
        if rules["aces"] != "high" and any(card.rank == ACE for card in values)
        else []
    )
    cases += ["of the wild rank"] if rules["wild_rank"] != "none" else []
    return (
        f"But {entries}{', unless it is ' if cases else ''}{' or '.join(cases)}." if values else ""
    )


def _wild_value_text(rules: RuleSet) -> str:
    return {
        "none": "",
        "dealer": "The wild rank counts {wild_value}, or {wild_ace_value} for aces.",
        "A": "But as they are wild, aces count {wild_ace_value}.",
    }.get(rules["wild_rank"], "The wild rank counts {wild_value}.")


def _pardon_text(rules: RuleSet) -> str:
    if rules["stock_out_penalty"] or rules["leftovers"] != "subtract":
        return ""
    return "If the hand ends for want of stock, nothing comes off for cards in hand."


# fmt: off
class ScoreKeys(Record):
    leftovers: int = key(
        "subtract", OneOf(("subtract", "to_winner")),
        "Cards left in hand count against their holder, or for whoever went out.",
        topic="score", says=_score_text, also_called=("deadwood", "penalty", "cards_left"))
    meld_points: bool = key(
        True, Flag(), "Cards that are played score. Otherwise only those left in hand count.",
        also_called=("score_melds", "melds_score", "basic_rummy"))
    pips: int = key(
        "face", OneOf(("face", "five")), "2 to 9 count their pips, or 5 each.",
        topic="score", says=_values_text,
        also_called=("simple_scoring", "five_points", "number_cards"))
    ace_value: int = key(
        15, _VALUE, "What an ace counts, but at the low end of a run.",
        also_called=("ace_points", "high_ace", "high_ace_value"))
    low_ace_value: int = key(
        1, _VALUE, "What an ace counts at the low end of a run.",
        also_called=("low_ace", "low_ace_points"))
    joker_value: int = key(
        15, _VALUE, "What a joker counts.", needs="jokers",
        topic="score", says=lambda rules:
        "A joker counts {joker_value}." if rules["jokers"] else "",
        also_called=("joker_points",))
    wild_value: int = key(
        100, _VALUE, "What a card of the wild rank counts.",
        topic="score", says=_wild_value_text,
        also_called=("wild_points",))
    wild_ace_value: int = key(
        200, _VALUE, "What an ace counts when aces are wild.", also_called=("wild_ace_points",))
    values: bool = key(
        "none", CardValues(MAX_VALUE), "What some ranks or single cards count, played or in hand.",
        topic="score", says=_own_values_text, packs=lambda rules, _: rules["values"] != "none",
        also_called=("points", "card_values", "card_points", "scoring", "queen_of_spades"))
    four_doubles: bool = key(
        False, Flag(), "Four of a kind melded in one play counts double.",
        topic="score", says=lambda rules: "Four of a kind melded in one play counts double."
        if rules["four_doubles"] and rules["meld_points"] else "",
        also_called=("four_of_a_kind", "double_fours"))
    out_bonus: int = key(
        0, MANY_POINTS, "Points for going out.",
        topic="score", says="Going out scores {out_bonus}.",
        also_called=("going_out_bonus", "knock_bonus"))
    rummy_doubles: bool = key(
        False, Flag(), "Going out in one turn, with no earlier play, doubles your score.",
        topic="score", says="If you go out in one turn, having played nothing before it, your "
        "score for the hand is doubled.",
        also_called=("going_rummy", "rummy_bonus", "concealed", "hand_rummy"))
    stock_out_penalty: bool = key(
        True, Flag(), "Cards in hand are subtracted when a hand ends for want of stock, too.",
        topic="score",
        says=_pardon_text,
        also_called=("stalemate", "no_penalty"))

    target: int = key(
        500, Whole(1, 100_000), "The total that ends the game.",
        also_called=("goal", "winning_score", "play_to", "points_to_win"))
    hands: int = key(
        0, Whole(0, 1000), "Hands in a game, or 0 to play to the target.",
        topic="game", says=_length_text, also_called=("rounds", "deals"))
    target_winner: int = key(
        "highest", OneOf(("highest", "out")),
        "If several reach the target, the highest wins, or the one who went out.",
        topic="game", says=lambda rules:
        "" if rules["target_winner"] != "out" or rules["hands"] else
        "But whoever goes out and has reached the target wins, whatever the others have.",
        also_called=("out_wins", "tie_break", "must_go_out_to_win"))
    game_bonus: int = key(
        0, MANY_POINTS, "Points for ending the game alone in the lead.",
        topic="game", says="A sole winner gets {game_bonus} more.",
        also_called=("win_bonus", "winner_bonus"))
    max_turns: int = key(
        500, Whole(1, 10_000), "Turns after which a hand is scored as it stands.",
        topic="game", says=lambda rules:
        f"A hand that reaches {counted(rules['max_turns'], 'turn')} is scored as it stands.",
        also_called=("turn_limit",))
    max_hands: int = key(
        200, Whole(1, 1000), "Hands after which a game is left unfinished.",
        also_called=("hand_limit", "round_limit", "max_rounds"))
# fmt: on

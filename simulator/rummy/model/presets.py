"""Rummy's presets, the rule sets that are refused, and the tables in which the engine reads one."""

from collections.abc import Iterator, Sequence

from simulator.core.jit import each
from simulator.core.notation.cards import WrittenCard
from simulator.core.notation.errors import InputError
from simulator.core.notation.ranks import ACE, JOKER, RANKS
from simulator.core.notation.value_types import as_text
from simulator.core.rules.rank_tables import card_values
from simulator.core.rules.schema import Preset, RuleSet, Schema, keys_of, write_keys
from simulator.rummy.model.cards import (
    ACES,
    JOKER_CARD,
    JOKERS,
    LOW_ACES,
    MAX_CARDS,
    PACK,
    SUITS,
    Card,
    as_held,
    card,
    in_suit,
    jokers,
    just,
    size,
)
from simulator.rummy.model.meld_records import (
    FIRST_SLOT,
    WHOLE_LINE,
    MeldRules,
    make_wild,
    set_worth,
)
from simulator.rummy.model.rule_keys import (
    BY_DEALER,
    BY_UPCARD,
    MOST_DEALT,
    NO_RANK,
    TOPICS,
    Keys,
    hand_size_for,
    has_penalty,
    has_wilds,
    jokers_for,
    packs_for,
)
from simulator.rummy.model.state import MAX_PLAYERS, Board

PARTNERS_TABLE = 4

PRESETS = {
    "standard": Preset("Take as deep as you like, if you play the card at once.", {}),
    "rummy-call": Preset("Anyone may call a playable card from the pile.", {"call": "rummy"}),
    "free-top": Preset("The top discard need not be played.", {"top_discard": "free"}),
    "throw-down": Preset("Discards are thrown on the table.", {"discards": "scattered"}),
    "shown-takes": Preset("Taken cards lie face up for a round.", {"show_takes": True}),
    "persian": Preset(
        "Partners play two hands, with a set of jokers and double fours.",
        {
            "partners": True,
            "jokers": 4,
            "joker_role": "set",
            "joker_value": 20,
            "aces": "high",
            "four_doubles": True,
            "hands": 2,
            "out_bonus": 25,
            "game_bonus": 50,
        },
    ),
    "michigan": Preset(
        "One hand, in which a discard can be stopped.", {"call": "stop", "hands": 1}
    ),
    "5000": Preset(
        "Hillbilly Rummy: uneven hands, a wild rank, big aces and floating.",
        {
            "target": 5000,
            "hand_size": "upcard",
            "wild_rank": "dealer",
            "natural_for_wild": True,
            "pips": "five",
            "ace_value": 100,
            "low_ace_value": 100,
            "go_out": "discard",
            "leftovers": "to_winner",
            "call": "card",
            "stock_out": "end",
        },
    ),
    "pagat": Preset(
        "The game as pagat.com describes it, with wild jokers.",
        {"jokers": "auto", "top_discard": "free", "set_duplicates": False, "call": "rummy"},
    ),
    "family": Preset(
        "As often played at home: seven cards, easy sums, and a discard to go out.",
        {"pips": "five", "low_ace_value": 5, "hand_size": 7, "go_out": "discard"},
    ),
}

_IDLE_WHILE: dict[str, tuple[str, Sequence[object]]] = {
    "wild_value": ("wild_rank", ["none", "A"]),
    "wild_ace_value": ("wild_rank", ["none"]),
    "low_ace_value": ("aces", ["high"]),
    "throw_area": ("discards", ["pile"]),
    "throw_take": ("discards", ["pile"]),
    "discard_taken": ("top_discard", ["meld"]),
    "four_doubles": ("meld_points", [False]),
    "call_depth": ("call", ["off", "stop", "card"]),
    "stock_out_penalty": ("leftovers", ["to_winner"]),
    **dict.fromkeys(("lay_off_needs_meld", "take_for", "natural_for_wild"), ("lay_off", ["none"])),
}
_USUAL_RUN = 3
_TEN = 10
_FIVE = 5
_PLAIN_TAKES = {"discards": "pile", "take_brings": "above", "take_for": "any", "take_with": "any"}
_BARRED_ACES = {"high": LOW_ACES, "low": ACES}


def check(rules: RuleSet, players: int) -> None:
    if rules["wild_rank"] == "dealer" and rules["hand_size"] != "upcard":
        raise InputError(
            f"wild_rank=dealer needs hand_size=upcard, not hand_size={rules['hand_size']}"
        )
    if rules["lay_off"] == "none" and rules["call"] in ("stop", "card"):
        raise InputError(f"call={rules['call']} is a lay-off, which lay_off=none forbids")
    if rules["take_brings"] == "pile" and rules["discards"] == "scattered":
        raise InputError("take_brings=pile needs discards=pile, not discards=scattered")
    if has_penalty(rules) and rules["discards"] == "scattered":
        raise InputError(
            f"pile_penalty={rules['pile_penalty']} needs discards=pile, not discards=scattered"
        )
    if not rules["meld_points"] and rules["leftovers"] != "to_winner":
        raise InputError("meld_points=false needs leftovers=to_winner, not leftovers=subtract")
    if rules["hands"] > rules["max_hands"]:
        raise InputError(f"hands={rules['hands']} is more than max_hands={rules['max_hands']}")
    if rules["partners"] and players != PARTNERS_TABLE:
        raise InputError(f"partners=true needs {PARTNERS_TABLE} players, not {players}")
    if not 2 <= players <= MAX_PLAYERS:
        raise InputError(f"500 Rummy seats 2 to {MAX_PLAYERS} players, not {players}")
    each = hand_size_for(rules, players)
    needed = players * (MOST_DEALT if each == BY_UPCARD else each) + 1
    held = deck_of(rules, players)
    if needed > len(held):
        raise InputError(
            f"hand_size={rules['hand_size']} needs up to {needed} cards for {players} players, but "
            f"packs={packs_for(rules, players)} and jokers={jokers_for(rules, players)} make only "
            f"{len(held)}"
        )


def idle(rules: RuleSet) -> Iterator[tuple[str, str]]:
    for name, (other, values) in _IDLE_WHILE.items():
        if rules[other] in values:
            yield name, f"does nothing while {other}={as_text(rules[other])}"
    for name in ("target", "target_winner") if rules["hands"] else ():
        yield name, f"does nothing while hands={rules['hands']}"
    for name in () if has_wilds(rules) else ("natural_for_wild", "wild_swap"):
        yield name, "does nothing while no card is wild"
    for name in ("take_brings", "take_with") if has_penalty(rules) else ():
        yield name, f"does nothing while pile_penalty={rules['pile_penalty']}"
    if rules["first_meld"]:
        yield "lay_off_needs_meld", f"does nothing while first_meld={rules['first_meld']}"


SCHEMA = Schema(keys_of(Keys), PRESETS, check, topics=TOPICS, idle=idle)


def deck_of(rules: RuleSet, players: int) -> list[int]:
    return [*each(PACK)] * packs_for(rules, players) + [JOKER_CARD] * jokers_for(rules, players)


def write_rules(board: Board, rules: RuleSet, players: int) -> None:
    tables, deck = board.rules, deck_of(rules, players)
    write_keys(tables, Keys, rules, players)
    tables.players = players
    tables.deck[: len(deck)] = deck
    tables.deck_size = len(deck)
    tables.pack.once = PACK | jokers(tables.jokers)
    tables.pack.twice = PACK * (tables.packs - 1)
    write_keys(board.tableau.rules, Keys, rules, players)
    _write_melds(board.tableau.rules, rules)
    _write_values(board.tableau.rules, rules)
    is_stack = rules["discards"] == "pile" and rules["take_brings"] == "above"
    tables.plain_pile = is_stack and len(deck) == size(PACK)
    all_differ, melds = (
        len(deck) == size(PACK) and rules["wild_rank"] == "none",
        board.tableau.rules,
    )
    melds.plain_melds = all_differ and melds.plain_runs and rules["lay_off"] == "any"
    is_plain = all(rules[name] == value for name, value in _PLAIN_TAKES.items())
    tables.plain_takes = is_plain and not (
        board.tableau.rules.limits_plays or rules["take_needs_meld"]
    )


def _write_melds(tables: MeldRules, rules: RuleSet) -> None:
    places = (PACK | LOW_ACES) & ~_BARRED_ACES.get(rules["aces"], 0)
    starts = places
    for step in range(rules["min_run"]):
        starts &= places >> step
    tables.around = rules["aces"] == "around"
    tables.plain_runs = rules["min_run"] == _USUAL_RUN and not tables.around
    tables.run_places = places
    tables.run_starts = PACK if tables.around else as_held(starts)
    tables.line = WHOLE_LINE if tables.around else in_suit(places, 0) << FIRST_SLOT
    tables.set_limit = MAX_CARDS if rules["set_duplicates"] else SUITS
    tables.lays_off_unmelded = not (rules["lay_off_needs_meld"] or rules["first_meld"])
    tables.limits_plays = rules["first_meld"] > 0 or rules["go_out"] == "keep"


def natural_values(rules: RuleSet) -> dict[Card, int]:
    """What each card counts, unless it is a low ace or of the wild rank."""
    by_rank = {rank: min(rank, _TEN) for rank in RANKS}
    if rules["pips"] == "five":
        by_rank |= dict.fromkeys(range(2, _TEN), _FIVE)
    by_rank |= {ACE: rules["ace_value"], JOKER: rules["joker_value"]}
    own = card_values(rules["values"])
    return {
        card(rank, suit): own.get(WrittenCard(rank, suit), own.get(WrittenCard(rank, None), usual))
        for rank, usual in by_rank.items()
        for suit in range(SUITS)
    }


def _write_values(tables: MeldRules, rules: RuleSet) -> None:
    values = natural_values(rules)
    wild_values = (
        [rules["wild_value"], rules["wild_ace_value"]] if rules["wild_rank"] != "none" else []
    )
    tables.value_bits = max(*values.values(), rules["low_ace_value"], *wild_values).bit_length()
    for each_card, value in values.items():
        tables.natural_values[each_card] = value
        set_worth(tables, just(each_card), value)
    set_worth(tables, LOW_ACES, rules["low_ace_value"])
    tables.wilds = JOKERS if rules["joker_role"] == "wild" else 0
    tables.dealt_wilds = tables.wilds if tables.jokers else 0
    tables.changes_in_play = tables.wild_rank == BY_DEALER
    make_wild(tables, NO_RANK if tables.changes_in_play else tables.wild_rank)

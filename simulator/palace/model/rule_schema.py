"""Palace's presets, the checks of a rule set, and the tables in which the engine reads one."""

from collections.abc import Iterator
from itertools import combinations

from simulator.core.engine.base_view import MAX_SEATS
from simulator.core.jit import Int8, array
from simulator.core.notation.errors import InputError
from simulator.core.notation.ranks import JOKER, RANKS
from simulator.core.notation.value_types import Ranks, as_text
from simulator.core.rules.rank_tables import ranks_on
from simulator.core.rules.schema import Preset, RuleSet, Schema, keys_of, write_keys
from simulator.palace.model.cards import (
    ALL_RANKS,
    FOUR,
    FOUR_OR_MORE,
    MAX_CARDS,
    NO_RANK,
    Cards,
    RankSet,
    from_rank,
    has,
    just,
    rank_set,
)
from simulator.palace.model.rank_keys import CANCELLED_BY, EXCLUSIVE, pack_ranks, wild_ranks
from simulator.palace.model.rule_keys import (
    TOPICS,
    Keys,
    cards_each,
    fours_never_fit,
    out_of_turn,
    pack_size,
    plays_from_face_up,
    row_size,
)

_ROWS = ("face_down", "face_up")
_IN_TURN_ONLY = {"drawn_match": False, "out_of_turn": "never"}
_PASKAHOUSU = {
    "hand_size": 5,
    "table_size": 0,
    "swap": False,
    "reset": [],
    "wild": [2],
    "burn": [10, "A"],
    "only_on": "3=3/4=3-4/5=3-5/6=3-6/7=3-7/8=3-8/9+10=3-9/J=7-J/Q=7-Q/K=7-K/A=J-K",
    "voluntary_pickup": True,
}
_SHITHEAD = {
    "start": "face_up",
    "reset_plays_again": False,
    **_IN_TURN_ONLY,
    "voluntary_pickup": True,
    "failed_face_up": "take_one",
}

PRESETS = {
    "standard": Preset("2s reset, 10s burn, and fours can be completed out of turn.", {}),
    "shithead": Preset("The game as pagat.com mainly describes it.", _SHITHEAD),
    "pub": Preset(
        "Shithead with the commonest extra cards: see-through 3s, lowering 7s and skipping 8s.",
        _SHITHEAD | {"transparent": [3], "lower": [7], "skip": [8]},
    ),
    "vandtia": Preset(
        "The Swedish game: if you cannot play, you may chance the top of the stock.",
        _IN_TURN_ONLY | {"chance_draw": "stuck"},
    ),
    "paskahousu": Preset(
        "The Finnish game, in one common form: five cards in hand, and none on the table.",
        _IN_TURN_ONLY | _PASKAHOUSU,
    ),
}


def check(rules: RuleSet, players: int) -> None:
    for first, second in combinations(EXCLUSIVE, 2):
        if both := _shared(rules, first, second):
            raise InputError(f"{first} and {second} contradict each other for {both}; keep one")
    if rules["any_rank"] and pack_ranks(rules) <= wild_ranks(rules):
        raise InputError("any_rank needs a plain rank to name, but all are wild; see in_rank")
    if rules["start"] == "table" and not row_size(rules, "face_up"):
        raise InputError(f"start=table needs face-up cards, but {_row(rules, 'face_up')}")
    if not 2 <= players <= MAX_SEATS:
        raise InputError(f"Palace seats 2 to {MAX_SEATS} players, not {players}")
    if (dealt := players * cards_each(rules)) > pack_size(rules, players):
        rows = " and ".join(dict.fromkeys(_row(rules, row) for row in _ROWS))
        way_out = "try packs=2" if rules["packs"] == 1 else "deal fewer"
        raise InputError(
            f"hand_size={rules['hand_size']} and {rows} deal {dealt} cards to {players} players, "
            f"but packs={rules['packs']} and jokers={rules['jokers']} make only "
            f"{pack_size(rules, players)}; {way_out}"
        )


def _row(rules: RuleSet, row: str) -> str:
    """The setting that says how long a row is."""
    return f"{'table_size' if rules[row] == 'auto' else row}={row_size(rules, row)}"


def _shared(rules: RuleSet, first: str, second: str) -> str:
    ranks = [rank for rank in rules[first] if rank in rules[second]]
    return as_text(ranks) if ranks else ""


def idle(rules: RuleSet) -> Iterator[tuple[str, str]]:
    for key in SCHEMA.keys:
        if isinstance(key.kind, Ranks) and "joker" in rules[key.name] and not rules["jokers"]:
            yield key.name, "does nothing for jokers while jokers=0"
    for name, stronger in CANCELLED_BY.items():
        for other in stronger:
            if both := _shared(rules, name, other):
                why = "a burn cancels other effects" if other == "burn" else f"{other} comes first"
                yield name, f"does nothing for {both}, as {why}"
    if not (rules["lower"] or rules["choose_order"]):
        yield "lower_blocks", "does nothing while lower=none"
    if out_of_turn(rules) != rules["out_of_turn"]:
        yield "out_of_turn", f"does nothing while four_burns={as_text(rules['four_burns'])}"
    if not (rules["again"] or (rules["reset"] and rules["reset_plays_again"])):
        yield "again_must", "does nothing while no card makes its player play again"
    if fours_never_fit(rules):
        yield "four_burns", f"does nothing while most_cards={rules['most_cards']}"
    if not (rules["burn"] or rules["four_burns"]):
        yield "after_burn", "does nothing while nothing burns the pile"
    yield from _idle_in_the_deal(rules)


def _idle_in_the_deal(rules: RuleSet) -> Iterator[tuple[str, str]]:
    if "auto" not in (rules[row] for row in _ROWS):
        yield "table_size", "does nothing while face_up and face_down are both set"
    if rules["stock"] == 0:
        for name in ("start_card", "chance_draw"):
            yield name, "does nothing while stock=0"
    if not row_size(rules, "face_up"):
        for name in ("failed_face_up", "face_up_sets", "hand_with_face_up", "face_up_to_hand"):
            yield name, f"does nothing while {_row(rules, 'face_up')}"
    elif not plays_from_face_up(rules):
        yield "failed_face_up", "does nothing while face_up_to_hand=true"


SCHEMA = Schema(keys_of(Keys), PRESETS, check, topics=TOPICS, idle=idle)


class Rules(Keys):
    players: int
    deck: list[Int8] = array(MAX_CARDS)
    deck_size: int
    legal_on: list[RankSet] = array(JOKER + 1)  # by the rank to follow, or NO_RANK
    going_up: list[RankSet] = array(JOKER + 1)  # the same, where the order is said to be upwards
    going_down: list[RankSet] = array(JOKER + 1)
    plain: RankSet  # those of the pack that are not wild
    plays_again: RankSet
    see_through: RankSet  # these leave the rank to follow as it was
    opens: RankSet  # these leave none
    asks: RankSet  # their player names a rank or an order
    limited: RankSet  # of these, a seat may not always play just as many as it has
    keeps_evidence: int  # how much: see `engine/evidence.py`
    chance_or_pass: bool  # whether a turn ever offers either
    burning_streaks: Cards  # FOUR_OR_MORE, or nothing if fours do not burn


def write_rules(rules: Rules, rule_set: RuleSet, players: int) -> None:
    write_keys(rules, Keys, rule_set, players)
    deck = [rank for rank in RANKS if rank != JOKER for _ in range(FOUR * rules.packs)]
    deck += [JOKER for _ in range(rules.jokers)]
    rules.players = players
    rules.deck[: len(deck)], rules.deck_size = deck, len(deck)
    rules.burning_streaks = FOUR_OR_MORE if rules.four_burns else 0
    rules.chance_or_pass = bool(rules.chance_draw) or not rules.again_must
    _write_rank_sets(rules, rule_set)
    only_on = ranks_on(rule_set["only_on"])
    rules.legal_on[NO_RANK] = rules.going_up[NO_RANK] = rules.going_down[NO_RANK] = ALL_RANKS
    for rank in RANKS:
        up, down = _followers(rules, rank, only_on)
        rules.going_up[rank], rules.going_down[rank] = up, down
        rules.legal_on[rank] = down if has(rules.lower, rank) else up


def _write_rank_sets(rules: Rules, rule_set: RuleSet) -> None:
    rules.plain = rank_set(pack_ranks(rule_set)) & ~rules.wild
    rules.plays_again = rules.again | (rules.reset if rules.reset_plays_again else 0)
    # As to what may follow, transparent comes before reset, and reset before lower.
    rules.reset &= ~rules.transparent
    rules.lower &= ~(rules.transparent | rules.reset)
    rules.see_through = rules.transparent | rules.mirror
    rules.opens = rules.reset | rules.any_rank | rules.give_pile
    rules.asks = rules.any_rank | rules.choose_order
    limits_all = rules.hand_with_face_up or not rules.face_up_sets or rules.most_cards
    rules.limited = ALL_RANKS if limits_all else rules.no_finish_on | rules.no_lead


def _followers(
    rules: Rules, top: int, only_on: dict[int, tuple[int, ...]]
) -> tuple[RankSet, RankSet]:
    """The ranks that may go on a rank to follow, upwards and downwards."""
    free = rules.wild | (just(top) if rules.equal_allowed else 0)
    up = from_rank(top + 1) | free
    down = (ALL_RANKS & ~from_rank(top) | free) & ~rules.lower_blocks
    listed = rank_set(rank for rank, beneath in only_on.items() if top in beneath)
    unlisted = ~rank_set(only_on)
    return up & unlisted | listed, down & unlisted | listed

"""The records that meld arithmetic works on: the melds, and the cards that could join them."""

from typing import Final

from simulator.core.jit import Int16, Record, array, bit_count, each, kernel, rarely
from simulator.core.notation.ranks import ACE, JOKER
from simulator.rummy.model.cards import (
    JOKERS,
    LONGEST_RUN,
    MAX_CARDS,
    MAX_VALUE,
    SUIT_BITS,
    SUITS,
    Bunch,
    Card,
    Cards,
    count,
    fill,
    just,
    of_rank,
)
from simulator.rummy.model.rule_keys import KEEP_ONE, NO_RANK, Keys

SHORTEST_SET: Final = 3
PLAYS_A_WALK: Final = 32
MAX_MELDS: Final = MAX_CARDS // SHORTEST_SET
_USUAL_DIGITS = 4  # in binary, of a card's value. `worth` adds these up with no loop

FIRST_SLOT: Final = LONGEST_RUN
"""Where a run's slots begin on the line: see `run_arithmetic`."""

WHOLE_LINE: Final = (1 << 3 * LONGEST_RUN) - 1

# What a walk is for: the plays from an index, the best play, or all the cards in some play.
COUNTING, RANKING, COLLECTING = range(3)


class MeldRules(Keys):
    around: bool
    plain_runs: bool  # runs of three that do not turn the corner, which have a quicker test
    run_places: Cards  # where aces may lie is settled here
    run_starts: Cards  # the lowest cards of the shortest runs
    line: int  # see `run_arithmetic`
    set_limit: int
    plain_melds: bool  # plain runs, which all may add to; no card is there twice, and none is wild
    lays_off_unmelded: bool
    limits_plays: bool  # whether a play may count too little, or use too many cards

    # The deal changes these, and `wild_rank`, where the dealer's card sets it.
    changes_in_play: bool  # if so, a specialised engine does not take these rules for constants
    wilds: Cards
    dealt_wilds: Cards  # those that the pack has: with none, a specialised engine never looks
    value_bits: int
    valued: list[Cards] = array(MAX_VALUE.bit_length())  # those whose value has each binary digit

    natural_values: list[Int16] = array(SUITS * SUIT_BITS)  # by card


class Meld(Record):
    kind: int  # as for plays: see `actions`
    key: int
    slots: int  # in a SET, only the suits of its naturals
    open_wilds: int  # the slots of wilds whose naturals may still be laid off
    length: int  # without the naturals for wilds
    owner: int


class Walk(Record):
    """The state of a pass over the legal plays: see `play_counting`."""

    needed: Card  # a card that every play must hold, or NO_CARD
    jokers: int  # how many wild ones there are to use
    wilds: int
    purpose: int
    wanted: int  # plays to list
    left: int  # plays to pass over
    listed: int  # so many of those after them are in `plays`
    plays: list[int] = array(PLAYS_A_WALK)
    merit: int
    found: int  # a play
    cards: Cards


class Tableau(Record):
    rules: MeldRules

    # What the next play is made from.
    usable: Bunch
    chosen: Card  # the card that was taken for, until it is played
    must_play: bool
    may_lay_off: bool
    least_points: int
    whole_hand: int  # how many cards it holds, where a play may not use them all; otherwise 0
    vetted: int  # a play that a helper has worked out, and that needs no check; or STOP

    # What the melds that take this seat's lay-offs are open to, all together.
    above_runs: Cards  # these two are places, and leave out the corner
    below_runs: Cards
    places_in_runs: Cards  # kept only for `plain_melds`
    in_runs_for_wilds: Cards
    aces_in_runs: Cards
    on_sets: Cards
    open_melds: int  # these four have a bit for each meld
    open_to_wilds: int
    runs_in: list[int] = array(SUITS)
    sets_of: list[int] = array(JOKER + 1)

    melded: Bunch
    meld_count: int
    melds: list[Meld] = array(MAX_MELDS + 1)  # from 1; a new meld is added to the blank one at 0

    # Scratch space, always written before it is read.
    spent: Bunch
    walk: Walk


@kernel
def clear_melds(tableau: Tableau) -> None:
    tableau.meld_count = tableau.least_points = tableau.whole_hand = 0
    fill(tableau.melded, 0, 0)
    close_melds(tableau)


@kernel
def close_melds(tableau: Tableau) -> None:
    tableau.open_melds = tableau.open_to_wilds = tableau.on_sets = 0
    tableau.above_runs = tableau.below_runs = tableau.places_in_runs = 0
    tableau.in_runs_for_wilds = tableau.aces_in_runs = 0
    for suit in range(SUITS):
        tableau.runs_in[suit] = 0
    for rank in range(JOKER + 1):
        tableau.sets_of[rank] = 0


@kernel
def set_limits(tableau: Tableau, has_melded: bool, hand_size: int) -> None:
    """Note what the next play of such a player must be."""
    rules = tableau.rules
    tableau.may_lay_off = has_melded | rules.lays_off_unmelded
    if rarely(rules.limits_plays):
        tableau.least_points = 0 if has_melded else rules.first_meld
        tableau.whole_hand = hand_size if rules.go_out == KEEP_ONE else 0


@kernel
def wild_rank_cards(rules: MeldRules) -> Cards:
    return rules.wilds & ~JOKERS


@kernel
def worth(rules: MeldRules, cards: Cards) -> int:
    """What some cards count. A low ace's place counts as a low ace."""
    total = _worth_by(rules, cards, 0) + _worth_by(rules, cards, 1)
    total += _worth_by(rules, cards, 2) + _worth_by(rules, cards, 3)
    if rarely(rules.value_bits > _USUAL_DIGITS):
        for digit in range(_USUAL_DIGITS, rules.value_bits):
            total += _worth_by(rules, cards, digit)
    return total


@kernel
def _worth_by(rules: MeldRules, cards: Cards, digit: int) -> int:
    return bit_count(cards & rules.valued[digit]) << digit


@kernel
def bunch_worth(rules: MeldRules, bunch: Bunch) -> int:
    return worth(rules, bunch.once) + (worth(rules, bunch.twice) if bunch.twice else 0)


@kernel
def set_worth(rules: MeldRules, cards: Cards, value: int) -> None:
    for digit in range(rules.value_bits):
        rules.valued[digit] = rules.valued[digit] & ~cards | cards * (value >> digit & 1)


@kernel
def make_wild(rules: MeldRules, rank: int) -> None:
    """Make this the wild rank, in place of any other. It may be NO_RANK."""
    for card in each(wild_rank_cards(rules)):
        set_worth(rules, just(card), int(rules.natural_values[card]))
    rules.wild_rank = rank
    rules.wilds = rules.wilds & JOKERS | (of_rank(rank) if rank != NO_RANK else 0)
    rules.dealt_wilds = rules.dealt_wilds & JOKERS | wild_rank_cards(rules)
    value = rules.wild_ace_value if rank == ACE else rules.wild_value
    set_worth(rules, wild_rank_cards(rules), value)


@kernel
def usable_naturals(tableau: Tableau) -> Cards:
    """Jokers that are not wild are among them."""
    return tableau.usable.once & ~tableau.rules.dealt_wilds


@kernel
def usable_wilds(tableau: Tableau) -> int:
    return count(tableau.usable, tableau.rules.dealt_wilds)

"""The arithmetic of runs, and of what the melds on the table are open to as they grow.

A run's *slots* are one suit's bits, from the low ace to the high one. To follow a run round the
corner, the suit is written out three times as a *line*, on which any run is an unbroken *arc*:

    bit      0  1 ... 12   13  14 ... 25  26   27 ... 38
    rank     A  2 ...  K    A   2 ...  K   A    2 ...  K
                           '---- the slots ---'

`MeldRules.line` is the part of the line that the rules allow.
"""

from typing import Final

from simulator.core.jit import bit_count, each, highest_bit, kernel, lowest_bit
from simulator.core.notation.ranks import ACE, JOKER
from simulator.rummy.model.actions import RUN, SET
from simulator.rummy.model.cards import (
    ACE_BIT,
    ACES,
    ALL_SUITS,
    LONGEST_RUN,
    PACK,
    SUIT_BITS,
    Cards,
    as_held,
    card,
    in_suit,
    just,
    of_rank,
    of_suit,
    of_suits,
    with_low_aces,
)
from simulator.rummy.model.meld_records import FIRST_SLOT, Meld, MeldRules, Tableau, close_melds
from simulator.rummy.model.rule_keys import NO_MELD

LOW_ACE: Final = 1
HIGH_ACE: Final = 1 << ACE_BIT
BOTH_ACES: Final = LOW_ACE | HIGH_ACE
ACE_TO_KING: Final = HIGH_ACE - 1
TWO_TO_ACE: Final = ACE_TO_KING << 1

_KING = HIGH_ACE >> 1
_ALL_SLOTS = ACE_TO_KING | TWO_TO_ACE
_THRICE = 1 | 1 << LONGEST_RUN | 1 << 2 * LONGEST_RUN
EVERYONE = -1


@kernel
def slots_for(cards: Cards, suit: int) -> int:
    """The slots that some cards could fill in a run of this suit."""
    return in_suit(with_low_aces(cards & PACK), suit)


@kernel
def line_of(rules: MeldRules, slots: int) -> int:
    return _circle(slots) * _THRICE & rules.line


@kernel
def _circle(slots: int) -> int:
    """The ranks alone, with the ace first."""
    return (slots | slots >> ACE_BIT) & ACE_TO_KING


@kernel
def arc(start: int, length: int) -> int:
    return (1 << length) - 1 << start


@kernel
def slots_of(line: int) -> int:
    """The slots of an arc. One that turns the corner has its ace high."""
    if line & ~(_ALL_SLOTS << FIRST_SLOT) == 0:
        return line >> FIRST_SLOT
    circle = (line | line >> LONGEST_RUN | line >> 2 * LONGEST_RUN) & ACE_TO_KING
    return circle & ~LOW_ACE | (circle & LOW_ACE) << ACE_BIT


@kernel
def _starts(slots: int) -> int:
    """The ranks that do not follow another one, round the circle."""
    circle = _circle(slots)
    return circle & ~(circle << 1 | circle >> LONGEST_RUN - 1)


@kernel
def start_of(run: Meld) -> int:
    """Where a run begins on the line."""
    return FIRST_SLOT + lowest_bit(_starts(run.slots) if run.length < LONGEST_RUN else run.slots)


@kernel
def beyond(run: Meld, slots: int) -> int:
    """The slots whose ranks the run does not have yet."""
    return slots & ~(run.slots | (BOTH_ACES if run.slots & BOTH_ACES else 0))


@kernel
def steps_up(line: int, start: int, wilds: int) -> int:
    """How far the line is unbroken from `start` on, once wilds fill the first gaps."""
    ahead = line >> start
    for _ in range(wilds):
        ahead |= ahead + 1
    return lowest_bit(~ahead)


@kernel
def steps_down(line: int, start: int, wilds: int) -> int:
    """How far the line is unbroken below `start`, once wilds fill the first gaps."""
    gaps = ~line & arc(0, start)
    for _ in range(wilds):
        gaps &= ~(1 << highest_bit(gaps | 1))
    return start - 1 - highest_bit(gaps)


@kernel
def widened(line: int, start: int, length: int) -> int:
    """The slots of an arc that has grown along the line as far as it can, upwards first."""
    length += min(steps_up(line, start + length, 0), LONGEST_RUN - length)
    down = min(steps_down(line, start, 0), LONGEST_RUN - length)
    return slots_of(arc(start - down, length + down))


@kernel
def stretch(slots: int, slot: int) -> int:
    """The unbroken row of slots that holds one, or none. It does not turn the corner."""
    beneath = (1 << highest_bit(~slots & arc(0, slot)) + 1) - 1
    above = slots & ~beneath
    return above & ~(above + beneath + 1) if slots >> slot & 1 else 0


@kernel
def makes_run(rules: MeldRules, old: int, added: int) -> bool:
    """Whether some new slots, with a run's old ones, are in sequence and name the ace rightly."""
    slots = old | added
    if slots & BOTH_ACES == BOTH_ACES or slots & ~rules.run_places:
        return False
    if not rules.around:
        return slots + (slots & -slots) & slots == 0
    if bit_count(slots) == LONGEST_RUN:
        return True
    wrong_ace = LOW_ACE if slots & _KING else HIGH_ACE
    return bit_count(_starts(slots)) == 1 and added & wrong_ace == 0


@kernel
def open_only(tableau: Tableau, owners: int) -> None:
    """Let only the melds of these seats, which have a bit each, take lay-offs."""
    close_melds(tableau)
    for number in range(1, tableau.meld_count + 1):
        if owners >> tableau.melds[number].owner & 1:
            open_meld(tableau, number)
            survey(tableau, number)


@kernel
def open_meld(tableau: Tableau, number: int) -> None:
    meld, bit = tableau.melds[number], int(tableau.rules.lay_off != NO_MELD) << number
    if meld.kind == RUN:
        tableau.runs_in[meld.key] |= bit
    else:
        tableau.sets_of[meld.key] |= bit
    tableau.open_melds |= bit
    tableau.open_to_wilds |= bit


@kernel(inline=True)
def survey(tableau: Tableau, number: int) -> None:
    """Take note of a change in a meld."""
    meld = tableau.melds[number]
    longest = LONGEST_RUN if meld.kind == RUN else tableau.rules.set_limit
    if meld.length == longest or meld.key == JOKER:
        tableau.open_to_wilds &= ~(1 << number)
    if tableau.rules.plain_melds:
        _survey_alone(tableau, meld)
    elif meld.kind == RUN:
        _survey_runs(tableau, meld.key)
    else:
        _survey_sets(tableau, meld.key)


@kernel(inline=True)
def _survey_alone(tableau: Tableau, meld: Meld) -> None:
    """Where all cards differ, no other meld is open to the same ones in the same way."""
    if meld.kind == RUN:
        places, suit = meld.slots << meld.key * SUIT_BITS, of_suit(meld.key)
        tableau.above_runs = (tableau.above_runs | places << 1 & suit) & ~(places & places << 1)
        below = tableau.below_runs | meld.slots >> 1 << meld.key * SUIT_BITS
        tableau.below_runs = below & ~(places & places >> 1)
        tableau.aces_in_runs |= as_held(places) & ACES
        tableau.places_in_runs |= places
    else:
        tableau.on_sets = tableau.on_sets & ~of_rank(meld.key) | of_suits(
            suits_open(meld), meld.key
        )


@kernel
def _survey_runs(tableau: Tableau, suit: int) -> None:
    """Note what the runs of one suit are now open to."""
    above = below = for_wilds = aces = 0
    for number in each(tableau.runs_in[suit]):
        run = tableau.melds[number]
        above |= run.slots << 1 & ~run.slots
        below |= run.slots >> 1 & ~run.slots
        for_wilds |= run.open_wilds
        aces |= run.slots & BOTH_ACES
    shift = suit * SUIT_BITS
    others = ~(of_suit(suit) | LOW_ACE << shift)
    tableau.above_runs = tableau.above_runs & others | above << shift & of_suit(suit)
    tableau.below_runs = tableau.below_runs & others | below << shift
    tableau.in_runs_for_wilds = tableau.in_runs_for_wilds & others | as_held(for_wilds << shift)
    tableau.aces_in_runs |= just(card(ACE, suit)) if aces else 0


@kernel
def suits_open(meld: Meld) -> int:
    """The suits of the naturals that can be laid off on a set."""
    return ALL_SUITS if meld.kind == SET else ALL_SUITS & ~meld.slots | meld.open_wilds


@kernel
def _survey_sets(tableau: Tableau, rank: int) -> None:
    suits = 0
    for number in each(tableau.sets_of[rank]):
        suits |= suits_open(tableau.melds[number])
    tableau.on_sets = tableau.on_sets & ~of_rank(rank) | of_suits(suits, rank)

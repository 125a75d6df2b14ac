"""The play that most people would make: the order of preference that `greedy` follows."""

from simulator.core.engine.base_table import NO_ACTION
from simulator.core.jit import each, highest_bit, kernel, lowest_bit, rarely, usually
from simulator.core.notation.ranks import ACE, JOKER
from simulator.rummy.melds.play_counting import thriftiest_play
from simulator.rummy.melds.playable_cards import in_plain_runs, in_runs, in_sets, on_runs
from simulator.rummy.melds.run_arithmetic import (
    BOTH_ACES,
    LOW_ACE,
    arc,
    beyond,
    line_of,
    slots_for,
    start_of,
    stretch,
    suits_open,
    widened,
)
from simulator.rummy.melds.single_play import is_within_limits, set_kind
from simulator.rummy.model.actions import RUN, STOP, head_of, with_cards
from simulator.rummy.model.cards import (
    ALL_SUITS,
    LONGEST_RUN,
    NO_CARD,
    SUITS,
    Card,
    Cards,
    card,
    has,
    highest,
    just,
    rank_of,
    size,
    suit_of,
    suits_among,
)
from simulator.rummy.model.meld_records import (
    FIRST_SLOT,
    SHORTEST_SET,
    Tableau,
    usable_naturals,
    usable_wilds,
)

_ANY_CARD = -1


@kernel(inline=True)
def preferred_play(tableau: Tableau, needed: Card) -> int:
    """The preferred play that holds a card or, for NO_CARD, of all. It is STOP if there is none."""
    play = natural_play(tableau, _ANY_CARD if needed == NO_CARD else just(needed))
    is_barred = (
        tableau.rules.limits_plays and play != NO_ACTION and not is_within_limits(tableau, play)
    )
    if rarely(is_barred or (play == NO_ACTION and usable_wilds(tableau))):
        play = thriftiest_play(tableau, needed)
    return STOP if play == NO_ACTION else play


@kernel(inline=True)
def natural_play(tableau: Tableau, wanted: Cards) -> int:
    """A new run, a new set or a lay-off with one of the wanted cards and no wild, or NO_ACTION."""
    rules, naturals = tableau.rules, usable_naturals(tableau)
    found = wanted & in_runs(rules, naturals, 0)
    if found:
        return _new_run(tableau, highest(found))
    found = wanted & in_sets(rules, naturals, tableau.usable.twice & naturals, SHORTEST_SET)
    if found:
        return _set_play(tableau, rank_of(highest(found)), 0, ALL_SUITS)
    if not tableau.may_lay_off:
        return NO_ACTION
    if rules.plain_melds:
        found = wanted & in_plain_runs(rules, naturals, tableau.places_in_runs)
    else:
        found = wanted & on_runs(tableau, naturals)
    while found:
        play = _on_run(tableau, highest(found))
        if play != NO_ACTION:
            return play
        found &= ~just(highest(found))
    found = wanted & naturals & tableau.on_sets
    return _on_set(tableau, highest(found)) if found else NO_ACTION


@kernel
def _new_run(tableau: Tableau, held: Card) -> int:
    """The longest run with a card that is in one. An ace goes high if it can."""
    rules, suit = tableau.rules, suit_of(held)
    if usually(rank_of(held) != ACE and not rules.around):
        slots = stretch(
            slots_for(usable_naturals(tableau), suit) & rules.run_places, rank_of(held) - 1
        )
        slots &= ~int(slots & BOTH_ACES == BOTH_ACES)  # A whole suit has its ace high.
        return with_cards(head_of(RUN, suit, 0), slots, 0, 0)
    line = line_of(rules, slots_for(usable_naturals(tableau), suit))
    place = FIRST_SLOT + rank_of(held) - 1
    slots = widened(line, place, 1)
    king_and_ace = arc(place - 1, 2)
    if rank_of(held) == ACE and (size(slots) < rules.min_run or king_and_ace & ~line):
        slots = widened(line, FIRST_SLOT, 1)
    return with_cards(head_of(RUN, suit, 0), slots, 0, 0)


@kernel
def _on_run(tableau: Tableau, held: Card) -> int:
    """The best lay-off of a card on a run. There is none for an ace that is better on a set."""
    suit = suit_of(held)
    wanted, best, play = slots_for(just(held), suit), 0, NO_ACTION
    for number in each(tableau.runs_in[suit]):
        slots = _longest_lay_off(tableau, number)
        merit = highest_bit(slots & wanted) * LONGEST_RUN + size(slots) if slots & wanted else 0
        if merit > best:
            best, play = merit, with_cards(head_of(RUN, suit, number), slots, 0, 0)
    return play


@kernel
def _longest_lay_off(tableau: Tableau, number: int) -> int:
    run = tableau.melds[number]
    held = slots_for(usable_naturals(tableau), run.key)
    if usually(not (held & BOTH_ACES or tableau.rules.around)):
        return stretch(held | run.slots, lowest_bit(run.slots)) & ~run.slots | held & run.open_wilds
    line = line_of(tableau.rules, held)
    slots = beyond(run, widened(line, start_of(run), run.length)) | held & run.open_wilds
    if slots & LOW_ACE and has(tableau.on_sets, card(ACE, run.key)):
        line = line_of(tableau.rules, held & ~BOTH_ACES)
        slots = beyond(run, widened(line, start_of(run), run.length)) | held & run.open_wilds
        return slots & ~LOW_ACE
    return slots


@kernel
def _on_set(tableau: Tableau, held: Card) -> int:
    if tableau.rules.plain_melds:  # There is only one, and it is open to the last of its rank.
        return _set_play(
            tableau, rank_of(held), lowest_bit(tableau.sets_of[rank_of(held)]), ALL_SUITS
        )
    for number in each(tableau.sets_of[rank_of(held)]):
        suits = suits_open(tableau.melds[number])
        if suits >> suit_of(held) & 1:
            return _set_play(tableau, rank_of(held), number, suits)
    return NO_ACTION


@kernel
def _set_play(tableau: Tableau, rank: int, number: int, suits: int) -> int:
    """Every usable card of a rank in these suits."""
    head = head_of(set_kind(tableau.rules, rank), rank, number)
    slots = suits_among(tableau.usable.once, rank) & suits
    if rank == JOKER:
        return with_cards(head, 0, slots, 0)
    if tableau.rules.set_duplicates:
        slots |= suits_among(tableau.usable.twice, rank) << SUITS
    return with_cards(head, slots, 0, 0)

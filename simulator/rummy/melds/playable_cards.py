"""Which of some cards are part of a legal play, worked out for all of them at once."""

from simulator.core.jit import each, kernel, rarely
from simulator.rummy.melds.run_arithmetic import (
    arc,
    line_of,
    slots_for,
    slots_of,
    start_of,
    steps_down,
    steps_up,
)
from simulator.rummy.model.cards import (
    ACE_BIT,
    ACES,
    JOKERS,
    LONGEST_RUN,
    LOW_ACES,
    ONE_SUIT,
    PACK,
    SUIT_BITS,
    SUITS,
    Cards,
    as_held,
    paired,
    same_ranks,
    size,
    with_low_aces,
)
from simulator.rummy.model.meld_records import (
    SHORTEST_SET,
    Meld,
    MeldRules,
    Tableau,
    wild_rank_cards,
)

_TWOS = LOW_ACES << 1
_TWO_TO_ACE = ACE_BIT - 1


@kernel(inline=True)
def playable(tableau: Tableau, once: Cards, twice: Cards, may_lay_off: bool) -> Cards:
    """None of the cards may lie in a meld already."""
    rules = tableau.rules
    if rules.plain_melds:
        runs, sets = (tableau.places_in_runs, tableau.on_sets) if may_lay_off else (0, 0)
        return (
            in_plain_runs(rules, once, runs) | in_sets(rules, once, 0, SHORTEST_SET) | once & sets
        )
    return playable_among_any(tableau, once, twice, may_lay_off)


@kernel(inline=True)
def playable_among_any(tableau: Tableau, once: Cards, twice: Cards, may_lay_off: bool) -> Cards:
    rules = tableau.rules
    if rarely(once & rules.dealt_wilds):
        return _playable_with_wilds(tableau, once, twice, may_lay_off)
    found = in_runs(rules, once, 0) | in_sets(rules, once, twice, SHORTEST_SET)
    if may_lay_off:
        found |= on_runs(tableau, once) | once & tableau.on_sets
    return found


@kernel
def _playable_with_wilds(tableau: Tableau, once: Cards, twice: Cards, may_lay_off: bool) -> Cards:
    rules = tableau.rules
    naturals, wild_cards = once & ~rules.wilds, once & rules.wilds
    wilds = size(wild_cards) + size(twice & rules.wilds)
    found = in_runs(rules, naturals, wilds)
    found |= in_sets(rules, naturals & PACK, twice & naturals, SHORTEST_SET - wilds)
    wild_set = wilds >= SHORTEST_SET and once & wild_rank_cards(rules) != 0
    if found or wild_set or (may_lay_off and tableau.open_to_wilds):
        found |= wild_cards
    found |= in_sets(rules, naturals & JOKERS, 0, SHORTEST_SET)
    if may_lay_off:
        found |= on_each_run(tableau, naturals, wilds, LONGEST_RUN) | naturals & tableau.on_sets
    return found


@kernel(inline=True)
def in_sets(rules: MeldRules, once: Cards, twice: Cards, least: int) -> Cards:
    """The cards of each rank of which at least so many, three at most, could go in one set."""
    either, both = once | once >> 2 * SUIT_BITS, once & once >> 2 * SUIT_BITS
    threes = (both & either >> SUIT_BITS | either & both >> SUIT_BITS) & ONE_SUIT
    found = threes * LOW_ACES if least == SHORTEST_SET else paired(once) if least > 1 else once
    if rarely(twice and rules.set_duplicates):
        found |= same_ranks(twice) & (paired(once) if least == SHORTEST_SET else once)
    return once & found


@kernel(inline=True)
def in_runs(rules: MeldRules, naturals: Cards, wilds: int) -> Cards:
    """The naturals that lie in a new run, with so many wilds to fill its gaps."""
    if rarely(wilds or not rules.plain_runs):
        return naturals & _short_runs(rules, naturals, wilds)
    return in_plain_runs(rules, naturals, 0)


@kernel(inline=True)
def in_plain_runs(rules: MeldRules, naturals: Cards, melded: Cards) -> Cards:
    """Those that lie three in a row, with each other or with some places of melded runs."""
    own = with_low_aces(naturals) & rules.run_places
    places = own | melded
    starts = places & places >> 1 & places >> 2
    return as_held(own & (starts | starts << 1 | starts << 2))


@kernel(inline=True)
def one_short_of_runs(rules: MeldRules, naturals: Cards, wilds: int) -> Cards:
    """The cards that would lie in a new run if they joined these naturals and wilds."""
    if rarely(wilds or not rules.plain_runs):
        return _short_runs(rules, naturals, wilds + 1)
    places = with_low_aces(naturals) & rules.run_places
    above, below = places << 1, places >> 1
    return as_held((above & above << 1 | above & below | below & below >> 1) & rules.run_places)


@kernel
def _short_runs(rules: MeldRules, naturals: Cards, most_gaps: int) -> Cards:
    """All the cards of each run of the least length in which these naturals leave few gaps."""
    # Each start has its own count of the gaps that it can still afford, as four binary digits.
    most_gaps = min(most_gaps, LONGEST_RUN)
    ones, twos = -(most_gaps & 1), -(most_gaps >> 1 & 1)
    fours, eights = -(most_gaps >> 2 & 1), -(most_gaps >> 3 & 1)
    starts, gaps = rules.run_starts, PACK & ~naturals
    for _ in range(rules.min_run):
        ones, borrow = ones ^ gaps, gaps & ~ones
        twos, borrow = twos ^ borrow, borrow & ~twos
        fours, borrow = fours ^ borrow, borrow & ~fours
        eights, borrow = eights ^ borrow, borrow & ~eights
        starts &= ~borrow
        gaps = _one_down(gaps)
    cards = starts
    for _ in range(rules.min_run - 1):
        cards |= _one_up(cards)
    return cards


@kernel
def _one_up(cards: Cards) -> Cards:
    return cards << 1 & PACK | (cards & ACES) >> _TWO_TO_ACE


@kernel
def _one_down(cards: Cards) -> Cards:
    return cards >> 1 & PACK | (cards & _TWOS) << _TWO_TO_ACE


@kernel(inline=True)
def on_runs(tableau: Tableau, naturals: Cards) -> Cards:
    """The naturals that can be laid off on a run, alone or with others, and with no wild."""
    places = with_low_aces(naturals) & tableau.rules.run_places
    up, down = places & tableau.above_runs, places & tableau.below_runs
    up |= places & ~(places + up)  # The carry runs up through each unbroken stretch.
    down |= down >> 1 & places
    while rarely(down >> 1 & places & ~down):
        down |= down >> 1 & places
    found = as_held(up | down)
    if rarely(found & tableau.aces_in_runs or tableau.rules.around):
        return on_each_run(tableau, naturals, 0, LONGEST_RUN)
    return found | naturals & tableau.in_runs_for_wilds


@kernel
def on_each_run(tableau: Tableau, naturals: Cards, wilds: int, longest: int) -> Cards:
    """As `on_runs`, but run by run, with wilds, and with so many cards at most at one end."""
    found = tableau.in_runs_for_wilds
    for suit in range(SUITS):
        line = line_of(tableau.rules, slots_for(naturals, suit))
        for number in each(tableau.runs_in[suit]):
            reach = _reach(tableau.melds[number], line, wilds, longest)
            found |= as_held(reach << suit * SUIT_BITS)
    return naturals & found


@kernel
def _reach(run: Meld, line: int, wilds: int, longest: int) -> int:
    """The slots on the line that a lay-off at either end of a run could reach."""
    start, room = start_of(run), min(LONGEST_RUN - run.length, longest)
    up = min(steps_up(line, start + run.length, wilds), room)
    down = min(steps_down(line, start, wilds), room)
    return slots_of(line & (arc(start + run.length, up) | arc(start - down, down)))

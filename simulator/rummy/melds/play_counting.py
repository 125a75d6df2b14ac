"""Walks over every legal play, without ever listing them.

A *shape* is a meld's kind and the slots that a play would add. With wilds one shape can be filled
in thousands of ways, which `wild_assignments` counts, or ranks, without going through them.
"""

from simulator.core.engine.base_table import NO_ACTION
from simulator.core.jit import bit_count, each, kernel, rarely
from simulator.core.notation.ranks import JOKER
from simulator.rummy.melds.playable_cards import in_runs, in_sets, on_runs, playable
from simulator.rummy.melds.run_arithmetic import (
    ACE_TO_KING,
    BOTH_ACES,
    TWO_TO_ACE,
    arc,
    beyond,
    line_of,
    slots_for,
    slots_of,
    start_of,
    steps_down,
    steps_up,
)
from simulator.rummy.melds.single_play import set_kind
from simulator.rummy.melds.wild_assignments import visit_play, visit_shape
from simulator.rummy.model.actions import (
    RUN,
    SUITED_SET,
    head_of,
    key_of,
    meld_of,
    play_size,
    with_cards,
)
from simulator.rummy.model.cards import (
    ALL_SUITS,
    JOKERS,
    LONGEST_RUN,
    NO_CARD,
    PACK,
    SUITS,
    Card,
    Cards,
    count,
    fill,
    highest,
    in_any_suit,
    of_rank,
    of_suit,
    rank_of,
    size,
    suit_of,
    suits_among,
    with_low_aces,
)
from simulator.rummy.model.meld_records import (
    COLLECTING,
    COUNTING,
    FIRST_SLOT,
    RANKING,
    SHORTEST_SET,
    MeldRules,
    Tableau,
    usable_naturals,
    usable_wilds,
    wild_rank_cards,
    worth,
)


@kernel
def play_count(tableau: Tableau) -> int:
    return list_plays(tableau, 0, 0)


@kernel
def play_at(tableau: Tableau, index: int) -> int:
    """The legal play with this index, or NO_ACTION."""
    return take_listed(tableau, 0) if list_plays(tableau, index, 1) > index else NO_ACTION


@kernel
def list_plays(tableau: Tableau, first: int, wanted: int) -> int:
    """Note up to PLAYS_A_WALK from an index on, and return how many there are in all."""
    walk = tableau.walk
    walk.purpose, walk.left, walk.wanted, walk.listed = COUNTING, first, wanted, 0
    _walk(tableau, tableau.chosen if tableau.must_play else NO_CARD)
    return first - walk.left


@kernel
def take_listed(tableau: Tableau, index: int) -> int:
    """It is struck off, as the board must keep nothing of one seat's hand for the next to see."""
    play, tableau.walk.plays[index] = tableau.walk.plays[index], 0
    return play


@kernel
def thriftiest_play(tableau: Tableau, needed: Card) -> int:
    """The play with the fewest wilds, then the most cards, then the highest; or NO_ACTION."""
    tableau.walk.purpose, tableau.walk.merit = RANKING, 0
    return _walk(tableau, needed)


@kernel
def cards_in_plays(tableau: Tableau) -> Cards:
    """The usable cards that are part of some legal play."""
    tableau.walk.purpose, tableau.walk.cards = COLLECTING, 0
    _walk(tableau, NO_CARD)
    return tableau.walk.cards & tableau.usable.once


@kernel
def _walk(tableau: Tableau, needed: Card) -> int:
    rules, walk = tableau.rules, tableau.walk
    walk.needed, walk.found = needed, NO_ACTION
    walk.jokers = count(tableau.usable, rules.wilds & JOKERS)
    walk.wilds = count(tableau.usable, wild_rank_cards(rules))
    naturals, wilds = usable_naturals(tableau), walk.jokers + walk.wilds
    suits = in_runs(rules, naturals, wilds)
    for suit in range(SUITS):
        if suits & of_suit(suit):
            _new_runs(tableau, suit)
    ranks = in_sets(rules, naturals & PACK, tableau.usable.twice & naturals, SHORTEST_SET - wilds)
    for place in each(in_any_suit(ranks | tableau.usable.once & ~(naturals & PACK))):
        rank = rank_of(place)
        _sets(tableau, head_of(set_kind(rules, rank), rank, 0))
    if tableau.may_lay_off:
        anything = PACK | JOKERS if wilds else 0
        _lay_offs(tableau, on_runs(tableau, naturals) | anything, naturals | anything)
    return walk.found


@kernel
def _lay_offs(tableau: Tableau, for_runs: Cards, for_sets: Cards) -> None:
    """A meld that has none of these cards' suits, or ranks, is passed over."""
    for number in each(tableau.open_melds):
        meld = tableau.melds[number]
        if meld.kind == RUN and for_runs & of_suit(meld.key):
            _run_lay_offs(tableau, head_of(RUN, meld.key, number))
        elif meld.kind != RUN and for_sets & of_rank(meld.key):
            _sets(tableau, head_of(meld.kind, meld.key, number))


@kernel
def _new_runs(tableau: Tableau, suit: int) -> None:
    rules, head = tableau.rules, head_of(RUN, suit, 0)
    held, wilds = slots_for(usable_naturals(tableau), suit), usable_wilds(tableau)
    if held == 0 or bit_count(held) + wilds < rules.min_run:
        return
    line = line_of(rules, held)
    for start in each((rules.line if wilds else line) & arc(FIRST_SLOT, LONGEST_RUN)):
        longest = min(steps_up(line, start, wilds), steps_up(rules.line, start, 0), LONGEST_RUN - 1)
        for length in range(rules.min_run, longest + 1):
            visit_shape(tableau, head, slots_of(arc(start, length)))
    _whole_suits(tableau, head)


@kernel
def _run_lay_offs(tableau: Tableau, head: int) -> None:
    rules, run, wilds = tableau.rules, tableau.melds[meld_of(head)], usable_wilds(tableau)
    if run.length == LONGEST_RUN:
        visit_shape(tableau, head, 0)
        return
    line = line_of(rules, slots_for(usable_naturals(tableau), run.key))
    start, room = start_of(run), LONGEST_RUN - 1 - run.length
    most_down = min(steps_down(line, start, wilds), steps_down(rules.line, start, 0))
    end = start + run.length
    most_up = min(steps_up(line, end, wilds), steps_up(rules.line, end, 0))
    for down in range(min(most_down, room) + 1):
        for up in range(min(most_up, room - down) + 1):
            slots = slots_of(arc(start - down, down + run.length + up))
            visit_shape(tableau, head, beyond(run, slots))
    _whole_suits(tableau, head)


@kernel
def _whole_suits(tableau: Tableau, head: int) -> None:
    """A run of 13 has no ends, and differs from another only in what it calls its ace."""
    run = tableau.melds[meld_of(head)]
    if (
        run.length + count(tableau.usable, of_suit(key_of(head)) | tableau.rules.wilds)
        < LONGEST_RUN
    ):
        return
    if run.slots & BOTH_ACES:
        visit_shape(tableau, head, beyond(run, TWO_TO_ACE))
        return
    for slots in (TWO_TO_ACE, ACE_TO_KING):
        if slots & ~tableau.rules.run_places == 0:
            visit_shape(tableau, head, beyond(run, slots))


@kernel
def _sets(tableau: Tableau, head: int) -> None:
    meld = tableau.melds[meld_of(head)]
    least = SHORTEST_SET if meld_of(head) == 0 else 0
    if set_kind(tableau.rules, key_of(head)) == SUITED_SET:
        for suits in range(ALL_SUITS + 1):
            if suits & meld.slots == 0 and bit_count(suits) >= least:
                visit_shape(tableau, head, suits)
    elif key_of(head) == JOKER:
        held = count(tableau.usable, JOKERS & ~tableau.rules.wilds)
        for number in range(max(least, 1), held + 1):
            visit_play(tableau, with_cards(head, 0, arc(0, number), 0))
    else:
        _suitless_sets(tableau, head, max(least, 1))


@kernel
def _suitless_sets(tableau: Tableau, head: int, least: int) -> None:
    naturals, rank = usable_naturals(tableau), key_of(head)
    held = suits_among(naturals, rank) | suits_among(naturals & tableau.usable.twice, rank) << SUITS
    if bit_count(held) + usable_wilds(tableau) < least:
        return
    slots = held
    while True:
        if slots >> SUITS & ~slots == 0:  # A second copy goes only with the first.
            _add_wilds(tableau, head, slots, least)
        if slots == 0 or (tableau.walk.purpose == RANKING and not tableau.rules.limits_plays):
            break  # The best has all its naturals.
        slots = slots - 1 & held


@kernel
def _add_wilds(tableau: Tableau, head: int, naturals: int, least: int) -> None:
    rules, meld = tableau.rules, tableau.melds[meld_of(head)]
    for wilds in range(tableau.walk.wilds + 1):
        if meld.length or (wilds if key_of(head) == rules.wild_rank else naturals):
            for jokers in range(tableau.walk.jokers + 1):
                play = with_cards(head, naturals, arc(0, jokers), arc(0, wilds))
                if least <= play_size(play) <= rules.set_limit - meld.length:
                    visit_play(tableau, play)


@kernel(inline=True)
def legal_cards(tableau: Tableau) -> Cards:
    """The usable cards that are part of some legal play."""
    found = playable(tableau, tableau.usable.once, tableau.usable.twice, tableau.may_lay_off)
    return _within_limits(tableau, found) if rarely(tableau.rules.limits_plays and found) else found


@kernel
def _within_limits(tableau: Tableau, found: Cards) -> Cards:
    """The plays are walked over only where a quick look cannot settle it."""
    rules, once, twice = tableau.rules, tableau.usable.once, tableau.usable.twice
    if tableau.least_points:
        if worth(rules, with_low_aces(found)) + worth(rules, twice & found) < tableau.least_points:
            return 0
    elif (
        found != once
        or size(once) + size(twice) != tableau.whole_hand
        or not _are_alike(rules, once)
    ):
        return found
    if tableau.whole_hand == 1:
        return 0
    fill(tableau.usable, found, twice & found)
    found = cards_in_plays(tableau)
    fill(tableau.usable, once, twice)
    return found


@kernel
def _are_alike(rules: MeldRules, cards: Cards) -> bool:
    """Whether the naturals are all of one rank, or all of one suit, as those of one play are."""
    naturals = cards & ~rules.wilds
    return size(in_any_suit(naturals)) <= 1 or naturals & ~of_suit(suit_of(highest(naturals))) == 0

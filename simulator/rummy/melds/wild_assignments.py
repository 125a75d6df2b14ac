"""The ways to fill a shape with naturals, jokers and wilds: counted, picked by index, or ranked."""

from simulator.core.jit import bit_count, each, highest_bit, kernel, rarely
from simulator.rummy.melds.run_arithmetic import slots_for
from simulator.rummy.melds.single_play import is_within_limits, natural_cards
from simulator.rummy.model.actions import (
    RUN,
    cards_in,
    jokers_of,
    key_of,
    kind_of,
    meld_of,
    naturals_of,
    play_size,
    stand_ins_of,
    wilds_of,
    with_cards,
)
from simulator.rummy.model.cards import (
    JOKER_CARD,
    JOKERS,
    MAX_CARDS,
    NO_CARD,
    SUIT_BITS,
    Cards,
    has,
    just,
    suits_among,
)
from simulator.rummy.model.meld_records import (
    COLLECTING,
    COUNTING,
    RANKING,
    Tableau,
    Walk,
    usable_naturals,
    wild_rank_cards,
)


@kernel
def visit_play(tableau: Tableau, play: int) -> None:
    walk = tableau.walk
    if not _is_wanted(tableau, play):
        return
    if walk.purpose == COUNTING:
        if walk.left <= 0 and walk.listed < walk.wanted:
            _note(walk, play)
        walk.left -= 1
    elif walk.purpose == COLLECTING:
        walk.cards |= natural_cards(play)[0] | (JOKERS if jokers_of(play) else 0)
        walk.cards |= wild_rank_cards(tableau.rules) if wilds_of(play) else 0
    elif _merit(play) > walk.merit:
        walk.found, walk.merit = play, _merit(play)


@kernel
def _note(walk: Walk, play: int) -> None:
    walk.plays[walk.listed] = play
    walk.listed += 1


@kernel
def _is_wanted(tableau: Tableau, play: int) -> bool:
    if tableau.walk.needed != NO_CARD and not _holds_needed(tableau, play):
        return False
    return not tableau.rules.limits_plays or is_within_limits(tableau, play)


@kernel
def _holds_needed(tableau: Tableau, play: int) -> bool:
    needed = tableau.walk.needed
    if needed == JOKER_CARD:
        return jokers_of(play) != 0
    if has(wild_rank_cards(tableau.rules), needed):
        return wilds_of(play) != 0
    return has(natural_cards(play)[0], needed)


@kernel
def _merit(play: int) -> int:
    """Fewest wilds, most cards, highest card named; then new melds, and runs before sets."""
    named = stand_ins_of(play) if stand_ins_of(play) else naturals_of(play)
    is_run = kind_of(play) == RUN
    merit = MAX_CARDS - bit_count(jokers_of(play)) - bit_count(wilds_of(play))
    merit = merit * MAX_CARDS + play_size(play)
    merit = merit * SUIT_BITS + (highest_bit(named) if is_run else key_of(play) - 1)
    return merit * 4 + 2 * (meld_of(play) == 0) + is_run


@kernel
def _slots_of(head: int, cards: Cards) -> int:
    if kind_of(head) == RUN:
        return slots_for(cards, key_of(head))
    return suits_among(cards, key_of(head))


@kernel
def visit_shape(tableau: Tableau, head: int, slots: int) -> None:
    """Visit the plays that add these slots, each with any naturals for the meld's wilds."""
    walk = tableau.walk
    held = _slots_of(head, usable_naturals(tableau))
    extras = held & tableau.melds[meld_of(head)].open_wilds
    gaps = slots & ~held
    if bit_count(gaps) > walk.jokers + walk.wilds:
        return
    needs_natural = has(usable_naturals(tableau), walk.needed)
    needed = _slots_of(head, just(walk.needed)) & (slots | extras) if needs_natural else 0
    if needs_natural and needed == 0:
        return
    uses_whole_hand = bit_count(slots | extras) == tableau.whole_hand
    if rarely(tableau.least_points or uses_whole_hand or walk.purpose == COLLECTING):
        _sift(tableau, head, gaps, slots & held, extras)
    elif walk.purpose == RANKING:
        _rank_best(tableau, head, slots, gaps, extras)
    elif walk.jokers | walk.wilds | extras == 0:
        if slots:
            visit_play(tableau, head | slots)
    else:
        _count(tableau, head | needed, gaps, slots & held & ~needed, extras & ~needed)


@kernel
def _rank_best(tableau: Tableau, head: int, slots: int, gaps: int, extras: int) -> None:
    """The best filling has all the naturals that it can, and spends the wild rank before jokers."""
    walk = tableau.walk
    if has(tableau.rules.wilds, walk.needed) and gaps == 0 and slots != 0:
        gaps = 1 << highest_bit(slots)
    naturals = slots & ~gaps | extras
    if naturals == 0 and (meld_of(head) == 0 or gaps == 0):
        return
    jokers = max(bit_count(gaps) - walk.wilds, int(walk.needed == JOKER_CARD and gaps != 0))
    joker_slots = _subset(gaps, jokers, 0)
    visit_play(tableau, with_cards(head, naturals, joker_slots, gaps & ~joker_slots))


@kernel
def _sift(tableau: Tableau, head: int, gaps: int, held: int, extras: int) -> None:
    """Where some fillings may break a limit, try each choice of naturals in turn."""
    walk, wilds = tableau.walk, tableau.usable.once & tableau.rules.wilds
    if walk.purpose == COLLECTING and (cards_in(head, held | extras) | wilds) & ~walk.cards == 0:
        return
    spare = walk.jokers + walk.wilds - bit_count(gaps)
    for replaced in range(min(spare, bit_count(held) - (meld_of(head) == 0)) + 1):
        for replacing in range(_choose(bit_count(held), replaced)):
            stand_ins = gaps | _subset(held, replaced, replacing)
            for digits in range(int(gaps | held == 0), 1 << bit_count(extras)):
                _sift_wilds(tableau, head | held & ~stand_ins | _picked(extras, digits), stand_ins)


@kernel
def _sift_wilds(tableau: Tableau, base: int, stand_ins: int) -> None:
    """Which of its stand-ins are the jokers changes neither a play's points nor its size."""
    walk, number = tableau.walk, bit_count(stand_ins)
    for jokers in range(max(number - walk.wilds, 0), min(number, walk.jokers) + 1):
        joker_slots = _subset(stand_ins, jokers, 0)
        play = with_cards(base, 0, joker_slots, stand_ins & ~joker_slots)
        if walk.purpose != COUNTING:
            visit_play(tableau, play)
        elif _is_wanted(tableau, play):
            _count_group(walk, base, stand_ins, 0, 0, 0, jokers)


@kernel
def _count(tableau: Tableau, base: int, gaps: int, held: int, extras: int) -> None:
    """`base` has the natural that is needed, if any. Wilds may also stand in for `held` cards."""
    walk = tableau.walk
    spare = walk.jokers + walk.wilds - bit_count(gaps)
    keeps_a_natural = meld_of(base) == 0 and naturals_of(base) == 0
    needs_joker = walk.needed == JOKER_CARD
    needs_wild = has(wild_rank_cards(tableau.rules), walk.needed)
    for replaced in range(min(spare, bit_count(held) - keeps_a_natural) + 1):
        stand_ins = bit_count(gaps) + replaced
        fewest = max(stand_ins - walk.wilds, int(needs_joker))
        for jokers in range(fewest, min(stand_ins - needs_wild, walk.jokers) + 1):
            _count_group(walk, base, gaps, held, extras, replaced, jokers)


@kernel
def _count_group(
    walk: Walk, base: int, gaps: int, held: int, extras: int, replaced: int, jokers: int
) -> None:
    """The fillings that replace so many held cards, and use so many jokers."""
    replacings = _choose(bit_count(held), replaced)
    jokerings = _choose(bit_count(gaps) + replaced, jokers)
    empty = int(naturals_of(base) | gaps | held == 0)  # One filling has no card, and is no play.
    ways = (replacings * jokerings << bit_count(extras)) - empty
    first = max(walk.left, 0)
    for number in range(first, min(ways, first + walk.wanted - walk.listed)):
        index, replacing = divmod(number + empty, replacings)
        extra_digits, jokering = divmod(index, jokerings)
        stand_ins = gaps | _subset(held, replaced, replacing)
        joker_slots = _subset(stand_ins, jokers, jokering)
        naturals = held & ~stand_ins | _picked(extras, extra_digits)
        _note(walk, with_cards(base, naturals, joker_slots, stand_ins & ~joker_slots))
    walk.left -= ways


@kernel
def _choose(items: int, number: int) -> int:
    ways = 1
    for taken in range(number):
        ways = ways * (items - taken) // (taken + 1)
    return ways


@kernel
def _subset(slots: int, number: int, index: int) -> int:
    """One of the ways to pick so many of the slots. The first picks the lowest."""
    picked, left = 0, bit_count(slots)
    for slot in each(slots):
        left -= 1
        with_this = _choose(left, number - 1) if number else 0
        if index < with_this:
            picked, number = picked | 1 << slot, number - 1
        else:
            index -= with_this
    return picked


@kernel
def _picked(slots: int, digits: int) -> int:
    """The slots for which, in their order, a binary number has a 1."""
    picked = 0
    for slot in each(slots):
        picked |= (digits & 1) << slot
        digits >>= 1
    return picked

"""One play: whether it is legal, which cards it uses, what it scores, and putting it down."""

from simulator.core.jit import bit_count, each, kernel, lowest_bit, rarely
from simulator.core.notation.ranks import ACE, JOKER
from simulator.rummy.melds.run_arithmetic import LOW_ACE, makes_run, open_meld, survey
from simulator.rummy.model.actions import (
    RUN,
    SET,
    SUITED_SET,
    cards_in,
    is_play,
    jokers_of,
    key_of,
    kind_of,
    meld_of,
    naturals_of,
    play_size,
    stand_ins_of,
    wilds_of,
)
from simulator.rummy.model.cards import (
    ALL_SUITS,
    JOKERS,
    NO_CARD,
    SUITS,
    Cards,
    add,
    add_all,
    card,
    count,
    fill,
    has,
    jokers,
    just,
)
from simulator.rummy.model.meld_records import (
    SHORTEST_SET,
    Meld,
    MeldRules,
    Tableau,
    bunch_worth,
    usable_naturals,
    wild_rank_cards,
)


@kernel(inline=True)
def is_legal_play(tableau: Tableau, play: int) -> bool:
    if not (is_play(play) and _names_its_meld(tableau, play) and _fits(tableau, play)):
        return False
    if not _has_the_cards(tableau, play):
        return False
    gather(tableau, play)
    if rarely(tableau.rules.limits_plays) and not is_within_limits(tableau, play):
        return False
    return has(tableau.spent.once, tableau.chosen) or not tableau.must_play


@kernel
def is_within_limits(tableau: Tableau, play: int) -> bool:
    """Whether a play counts enough, and leaves a card where it must. It is gathered on the way."""
    gather(tableau, play)
    counts_enough = _undoubled_points(tableau, play) >= tableau.least_points
    return counts_enough and play_size(play) != tableau.whole_hand


@kernel(inline=True)
def _names_its_meld(tableau: Tableau, play: int) -> bool:
    number, key = meld_of(play), key_of(play)
    if number == 0:
        return key < SUITS if kind_of(play) == RUN else key >= 2
    if not has(tableau.open_melds, number) or not tableau.may_lay_off:
        return False
    meld = tableau.melds[number]
    return (meld.kind == kind_of(play)) & (meld.key == key) & (play_size(play) > 0)


@kernel
def set_kind(rules: MeldRules, rank: int) -> int:
    """Whether a set of this rank is a SET or a SUITED_SET."""
    suitless = rules.set_duplicates or rank == JOKER or rank == rules.wild_rank
    return SET if suitless else SUITED_SET


@kernel(inline=True)
def _fits(tableau: Tableau, play: int) -> bool:
    rules, meld = tableau.rules, tableau.melds[meld_of(play)]
    kind, is_new = kind_of(play), meld_of(play) == 0
    if kind != RUN and kind != set_kind(rules, key_of(play)):
        return False
    if is_new and play_size(play) < (rules.min_run if kind == RUN else SHORTEST_SET):
        return False
    if kind == SET:
        return _fits_set(rules, meld, play)
    naturals, stand_ins = naturals_of(play), stand_ins_of(play)
    added = naturals & ~meld.open_wilds | stand_ins
    clashes = bit_count(naturals | stand_ins) != play_size(play) or added & meld.slots != 0
    if clashes or (is_new and naturals == 0):
        return False
    return makes_run(rules, meld.slots, added) if kind == RUN else added <= ALL_SUITS


@kernel
def _fits_set(rules: MeldRules, meld: Meld, play: int) -> bool:
    naturals, joker_slots, wild_slots = naturals_of(play), jokers_of(play), wilds_of(play)
    misspelt = joker_slots & joker_slots + 1 | wild_slots & wild_slots + 1
    misspelt |= naturals >> SUITS & ~(naturals & ALL_SUITS)
    if misspelt or meld.length + play_size(play) > rules.set_limit:
        return False
    if key_of(play) == JOKER:
        return naturals | wild_slots == 0
    founders = wild_slots if key_of(play) == rules.wild_rank else naturals
    return meld.length > 0 or founders != 0


@kernel(inline=True)
def natural_cards(play: int) -> tuple[Cards, Cards]:
    """The naturals of a play, and those of them that it has twice."""
    seconds = 0 if kind_of(play) == RUN else naturals_of(play) >> SUITS
    return cards_in(play, naturals_of(play)), cards_in(play, seconds)


@kernel(inline=True)
def _has_the_cards(tableau: Tableau, play: int) -> bool:
    once, twice = natural_cards(play)
    if once & ~usable_naturals(tableau) | twice & ~tableau.usable.twice:
        return False
    if stand_ins_of(play) == 0:
        return True
    rules = tableau.rules
    allowed = JOKERS & ~rules.wilds if key_of(play) == JOKER else JOKERS & rules.wilds
    has_jokers = bit_count(jokers_of(play)) <= count(tableau.usable, allowed)
    return has_jokers and bit_count(wilds_of(play)) <= count(tableau.usable, wild_rank_cards(rules))


@kernel(inline=True)
def gather(tableau: Tableau, play: int) -> None:
    """Write the cards that a legal play uses into `tableau.spent`."""
    once, twice = natural_cards(play)
    fill(tableau.spent, once, twice)
    if rarely(stand_ins_of(play)):
        add(tableau.spent, jokers(bit_count(jokers_of(play))))
        for _ in each(wilds_of(play)):
            add(tableau.spent, just(_next_wild(tableau)))


@kernel
def _next_wild(tableau: Tableau) -> int:
    """The chosen card goes first, and then the lowest suits."""
    usable, spent = tableau.usable, tableau.spent
    unused = usable.once & ~spent.once & wild_rank_cards(tableau.rules)
    if has(unused, tableau.chosen):
        return tableau.chosen
    return lowest_bit(unused | usable.twice & ~spent.twice & wild_rank_cards(tableau.rules))


@kernel(inline=True)
def points_for(tableau: Tableau, play: int) -> int:
    """What a play scores, once it has been gathered."""
    if rarely(not tableau.rules.meld_points):
        return 0
    return _undoubled_points(tableau, play) << int(is_doubled(tableau.rules, play))


@kernel(inline=True)
def _undoubled_points(tableau: Tableau, play: int) -> int:
    rules = tableau.rules
    points = bunch_worth(rules, tableau.spent)
    if rarely((kind_of(play) == RUN) & (naturals_of(play) & LOW_ACE != 0)):
        points += rules.low_ace_value - int(rules.natural_values[card(ACE, key_of(play))])
    return points


@kernel
def is_doubled(rules: MeldRules, play: int) -> bool:
    if not rules.four_doubles:
        return False
    return kind_of(play) != RUN and meld_of(play) == 0 and play_size(play) >= SUITS


@kernel(inline=True)
def put_down(tableau: Tableau, play: int, owner: int) -> int:
    """Meld a play that has been gathered, and give its points. Nobody's hand is changed."""
    number = meld_of(play) if meld_of(play) else _begin_meld(tableau, play, owner)
    meld = tableau.melds[number]
    naturals, stand_ins = naturals_of(play), stand_ins_of(play)
    meld.length += play_size(play) - bit_count(naturals & meld.open_wilds)
    if meld.kind == SET:
        meld.slots |= naturals & ALL_SUITS
    else:
        meld.slots |= naturals | stand_ins
        meld.open_wilds &= ~naturals
        meld.open_wilds |= stand_ins if tableau.rules.natural_for_wild else 0
    survey(tableau, number)
    add_all(tableau.melded, tableau.spent)
    tableau.chosen = NO_CARD if has(tableau.spent.once, tableau.chosen) else tableau.chosen
    tableau.must_play = False
    return points_for(tableau, play)


@kernel
def _begin_meld(tableau: Tableau, play: int, owner: int) -> int:
    tableau.meld_count += 1
    number = tableau.meld_count
    meld = tableau.melds[number]
    meld.slots = meld.open_wilds = meld.length = 0
    meld.kind, meld.key, meld.owner = kind_of(play), key_of(play), owner
    open_meld(tableau, number)
    return number

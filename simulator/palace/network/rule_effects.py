"""What the network sees of the rules: not their keys, but what they do to each rank."""

from typing import Final

from simulator.core.contract.network import Inputs, row, see, see_amount
from simulator.core.jit import array, each, kernel
from simulator.core.notation.ranks import JOKER, RANKS
from simulator.network.layers import Workspace
from simulator.palace.engine.steps import Table
from simulator.palace.model.cards import (
    MAX_CARDS,
    RANK_BITS,
    Cards,
    RankSet,
    from_rank,
    has,
    just,
    one_of_each,
    only,
    rank_set,
    ranks_of,
    size,
    without,
)
from simulator.palace.model.rule_keys import MAX_HAND_SIZE
from simulator.palace.network.strengths import STRENGTHS, strength, strengths_of

INPUTS: Final = Inputs()
"""Those of a position. `position` adds to them."""

_POWERS = (
    *("lowers", "skips", "reverses", "plays again", "orders", "cannot finish", "cannot lead"),
    *("burns in rank", "resets in rank", "is see-through in rank", "goes on less", "goes on more"),
)
_POWER = INPUTS.scale("rule power", STRENGTHS, _POWERS)
_SPECIAL = INPUTS.amount("rule gives cards that", 20, ("burn", "reset", "see through", "are wild"))
_DEALT = INPUTS.scale("rule deals", range(MAX_HAND_SIZE + 1), ("to hand", "face up", "face down"))
_STOCK_EACH = INPUTS.amount("rule leaves in the stock for each", MAX_CARDS)


class Work(Workspace):
    strengths: int  # see `strengths_of`
    tops: RankSet  # those that, once played, are the rank to follow
    powers: RankSet  # those that do more than go on the pile, burn it or reset it
    is_irregular: bool  # whether some rank does not simply go on all lower ones and itself
    goes_on: list[RankSet] = array(JOKER + 1)  # by rank


def prepare(table: Table, work: Work) -> None:
    rules, view, seen = table.rules, table.seat_view, work.position
    work.strengths = strengths_of(view)
    work.tops = without(ranks_of(view._deck), rules.burn | rules.opens | rules.see_through)
    work.powers = (
        rules.lower | rules.skip | rules.reverse | rules.mirror | rules.asks | rules.give_pile
    )
    on_less = on_more = 0
    legal_on, tops, wilds = list(map(int, rules.legal_on)), int(work.tops), int(rules.wild)
    for rank in RANKS:
        goes_on = tops & rank_set(top for top in RANKS if has(legal_on[top], rank))
        usual = tops if has(wilds, rank) else without(tops, from_rank(rank + 1))
        on_less |= just(rank) if without(usual, goes_on) else 0
        on_more |= just(rank) if without(goes_on, usual) else 0
        work.goes_on[rank] = goes_on
    work.is_irregular = bool(only(view._deck, on_less | on_more) or rules.choose_order)

    in_rank = (without(ranks, rules.wild) for ranks in (rules.burn, rules.reset, rules.see_through))
    turning = rules.lower, rules.skip, rules.reverse, rules.again, rules.choose_order
    powers = *turning, rules.no_finish_on, rules.no_lead, *in_rank
    if rules.lower or not rules.equal_allowed:  # That says what it does to all the plain ranks.
        on_less, on_more = only(on_less, rules.wild), 0
    powers += on_less, on_more
    for index, ranks in enumerate(powers):
        dealt = only(view._deck, ranks)
        for step in {strength(work.strengths, rank) for rank in RANKS if has(dealt, rank)}:
            see(seen, row(_POWER, index), step)
    for index, ranks in enumerate((rules.burn, rules.reset, rules.see_through, rules.wild)):
        see_amount(seen, row(_SPECIAL, index), size(only(view._deck, ranks)))
    for index, cards in enumerate((rules.hand_size, rules.face_up, rules.face_down)):
        see(seen, row(_DEALT, index), cards)
    see_amount(seen, _STOCK_EACH, rules.stock // rules.players)


@kernel
def answered_by(work: Work, cards: Cards) -> RankSet:
    """The ranks on which one of these cards could go."""
    tops = 0
    for bit in each(one_of_each(cards)):
        tops |= work.goes_on[bit // RANK_BITS]
    return tops

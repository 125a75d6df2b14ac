"""What the network sees of an action: what goes, what is kept, and how the next player is left."""

from typing import Final, NamedTuple

from simulator.core.contract.network import (
    InputList,
    Inputs,
    row,
    see,
    see_amount,
    see_flag,
    see_if,
)
from simulator.core.engine.base_view import MAX_SEATS
from simulator.core.jit import kernel, rarely, usually
from simulator.core.notation.ranks import Rank
from simulator.palace.model.actions import (
    HIGHER,
    PASS,
    PICK_UP,
    PLAY_CARDS,
    action_count,
    action_kind,
    action_rank,
)
from simulator.palace.model.cards import (
    ALL_RANKS,
    FOUR,
    FOUR_OR_MORE,
    NO_RANK,
    Cards,
    RankSet,
    cards_of,
    count,
    from_rank,
    has,
    highest,
    just,
    lowest,
    only,
    rank_count,
    ranks_of,
    size,
    without,
)
from simulator.palace.model.state import GIFT, NAME, ORDER, PLAY, SWAP, VICTIM
from simulator.palace.network.rivals import (
    CHANCES,
    Rival,
    chance_of_none,
    in_sixteenths,
    read_rival,
    seat_after,
)
from simulator.palace.network.rule_effects import Work, answered_by
from simulator.palace.network.strengths import STRENGTHS, bunch, see_cards, see_rank, strength
from simulator.palace.view.table_queries import (
    View,
    cards_left,
    face_up,
    known,
    may_follow,
    may_follow_if,
    unseen,
    would_burn,
)

INPUTS: Final = Inputs()
_KIND = INPUTS.kinds("kind", range(12))
_DECLINES = INPUTS.scale("declines", STRENGTHS)
_TO_TABLE = bunch(INPUTS, "lays face up", 3)
_TO_HAND = bunch(INPUTS, "keeps in hand", 3)
_GIVES_UP = INPUTS.scale("picks up with", STRENGTHS)

_PLAYS = bunch(INPUTS, "plays")
_KEEPS_SAME = INPUTS.scale("keeps of the rank", STRENGTHS, range(1, FOUR))
_FACE_UP_SAME = INPUTS.amount("face up of the rank", 2)
_UNSEEN_SAME = INPUTS.amount("unseen of the rank", FOUR)
_THEIR_SAME = INPUTS.amount("theirs of the rank", 3)
_PASSES_OVER = INPUTS.amount("lower playable ranks", 6)
_STREAK = INPUTS.amount("streak", 3)
_EFFECT = INPUTS.flag("effect", ("burns", "again", "lower", "skip", "reverse"))
_BURNS, _AGAIN, _LOWER, _SKIP, _REVERSE = range(5)
_POWER = INPUTS.flag("power", ("mirror", "names", "orders", "gives"))
_GOES_OUT = INPUTS.flag("goes out")
_EMPTIES = INPUTS.flag("empties the hand")
_DRAWS = INPUTS.amount("draws", 3)
_ENDS_STOCK = INPUTS.scale("leaves in the stock", range(5))

_KEPT_SIZE = INPUTS.amount("keeps cards", 16)
_KEPT_RANKS = INPUTS.amount("keeps plain ranks", 10)
_KEPT_WILDS = INPUTS.amount("keeps wilds", 5)
_KEPT_LOWEST = INPUTS.scale("keeps as lowest", STRENGTHS)
_KEPT_SECOND = INPUTS.scale("keeps as second lowest", STRENGTHS)
_KEPT_HIGHEST = INPUTS.scale("keeps as highest", STRENGTHS)
_STRANDED = INPUTS.amount("keeps ranks that cannot follow", 6)
_CANNOT_FINISH = INPUTS.flag("keeps only ranks that cannot finish")
_NO_FOLLOW_UP = INPUTS.flag("cannot follow its own card")

_STUCK = INPUTS.scale("next cannot follow", CHANCES)
_NEEDS_WILD = INPUTS.scale("next has no plain card to follow", CHANCES)
_NO_THREAT = INPUTS.scale("next has no card beyond those kept", CHANCES)
_NO_FOUR = INPUTS.scale("next cannot make four", CHANCES)
_REPLY = bunch(INPUTS, "next's cheapest known reply", 2)
_REPLY_ANSWERS = INPUTS.scale("plain ranks kept for that reply", range(4))
_THEIR_REPLIES = INPUTS.amount("next's known plain replies", 6)
_THEIR_STRANDED = INPUTS.amount("next's known ranks that cannot follow", 8)
_NEW_TO_THEM = INPUTS.amount("plain ranks in the pile that next lacks", 8)
_NEW_TO_SELF = INPUTS.amount("plain ranks in the pile that it lacks", 8)
_THEIR_CARDS = INPUTS.amount("cards of a player reached out of order", 16)

_SEEMS_STUCK = INPUTS.scale("by their play, next cannot follow", CHANCES)
_UNANSWERED = INPUTS.amount("next's known replies that no plain card kept answers", 4)
_GOES_ON = INPUTS.scale("share of their cards that it goes on", CHANCES)
_FOLLOWED = INPUTS.scale("share of their cards that could follow", CHANCES)
_KEPT_ANSWERS = INPUTS.scale("share of their replies that the plain cards kept answer", CHANCES)
_KEPT_POWERS = INPUTS.amount("keeps cards that", 3, ("lower", "turn", "burn"))
_MAKES_FOURS = INPUTS.amount("picks up to make fours", 3)

_NAMES = INPUTS.scale("names", STRENGTHS)
_SAYS_LOWER = INPUTS.flag("says lower")
_VICTIM_CARDS = INPUTS.amount("victim's cards", 32)
_VICTIM_SEAT = INPUTS.amount("seats to the victim", MAX_SEATS)
_VICTIM_TAKES = INPUTS.scale("victim cannot answer", CHANCES)
_ANSWERS = INPUTS.flag("answers a gift")


class _Sight(NamedTuple):
    """What is the same for every action."""

    hidden: Cards
    next: Rival
    likely: Rival  # the same, as if they played sensibly
    theirs: Cards  # all that the next may come to play


@kernel(inline=True)
def _rival(view: View, work: Work, seat: int, hidden: Cards) -> Rival:
    slots = view._evidence.seats[seat].certain * int(work.reads_evidence)
    return read_rival(view, seat, hidden, slots)


@kernel(inline=True)
def _sight_of(view: View, work: Work, seat: int) -> _Sight:
    hidden, slots = unseen(view), view._evidence.seats[seat].passed_over * int(work.reads_evidence)
    rival, likely = _rival(view, work, seat, hidden), read_rival(view, seat, hidden, slots)
    return _Sight(hidden, rival, likely, known(view, seat) + face_up(view, seat) + hidden)


@kernel
def see_actions(view: View, work: Work) -> None:
    sight = _sight_of(view, work, seat_after(view, view.seat, view.direction))
    for index in range(work.choices):
        seen, action = work.described[index], work.actions[index]
        rank, number = _cards_played(view, action)
        see_if(seen, _KIND, action_kind(action) // PLAY_CARDS, view._phase == PLAY)
        if usually(number):
            _see_play(seen, view, work, sight, rank, number)
        else:
            _see_other(seen, view, work, sight, action)


@kernel
def _cards_played(view: View, action: int) -> tuple[Rank, int]:
    if view._phase == PLAY and action_kind(action) == PLAY_CARDS:
        return action_rank(action), action_count(action)
    return view.offer_rank, view.offer_count if action else 0


@kernel
def _see_other(seen: InputList, view: View, work: Work, sight: _Sight, action: int) -> None:
    if view._phase == SWAP:
        see_cards(seen, _TO_TABLE, work.strengths, action, 3)
        see_cards(seen, _TO_HAND, work.strengths, view.hand + view.face_up - action, 3)
    elif view._phase == PLAY:
        _see_move(seen, view, work, sight, action)
    elif view._phase in (NAME, ORDER):
        _see_demand(seen, view, work, sight, action)
    elif view._phase == VICTIM:
        _see_victim(seen, view, _rival(view, work, action, sight.hidden))
    elif view._phase == GIFT:
        see_flag(seen, _ANSWERS, action != NO_RANK)
        see_flag(seen, _GOES_OUT, action != NO_RANK and cards_left(view, view.seat) == 1)
        kept = view.hand - cards_of(action, 1) if action else view.hand + view.pile
        _see_kept(seen, view, work, kept)
    else:
        see_rank(seen, _DECLINES, work.strengths, view.offer_rank)
        _see_kept(seen, view, work, view.hand)


@kernel
def _see_move(seen: InputList, view: View, work: Work, sight: _Sight, action: int) -> None:
    kind, rank = action_kind(action), action_rank(action)
    if kind == PICK_UP:
        see_rank(seen, _GIVES_UP, work.strengths, rank)
        held = cards_of(rank, max(action_count(action), 1)) if rank else known(view, view.seat)
        _see_kept(seen, view, work, held + view.pile)
        see_amount(seen, _MAKES_FOURS, rank_count(held + view.pile & FOUR_OR_MORE & ~held))
    elif kind == PASS:
        _see_kept(seen, view, work, view.hand)
        _see_reply(seen, view, work, sight, view.allowed, view.hand)


@kernel
def _see_demand(seen: InputList, view: View, work: Work, sight: _Sight, action: int) -> None:
    """A rank that is named, or an order."""
    rank, order = (action, HIGHER) if view._phase == NAME else (view.top, action)
    follow = may_follow_if(view, rank, order)
    see_rank(seen, _NAMES, work.strengths, rank)
    see_flag(seen, _SAYS_LOWER, order != HIGHER)
    see_amount(seen, _STRANDED, rank_count(without(view.hand, follow)))
    _see_reply(seen, view, work, sight, follow, view.hand)


@kernel
def _see_victim(seen: InputList, view: View, victim: Rival) -> None:
    plain = without(view.pile, view.wilds)
    see_amount(seen, _VICTIM_CARDS, cards_left(view, victim.seat))
    see_amount(seen, _VICTIM_SEAT, (victim.seat - view.seat) * view.direction % view.players)
    see(seen, _VICTIM_TAKES, chance_of_none(victim, view.gifts))
    see_amount(seen, _NEW_TO_THEM, rank_count(without(plain, ranks_of(victim.known))))


@kernel(inline=True)
def _see_play(
    seen: InputList, view: View, work: Work, sight: _Sight, rank: Rank, number: int
) -> None:
    rest = view.hand - cards_of(rank, min(number, count(view.hand, rank)))  # Some may lie face up.
    burns = would_burn(view, rank, number)
    skips_round = has(view.skips, rank) and view.players_left == 2
    again = view.burner_leads if burns else skips_round or has(view.plays_again, rank)
    follow = ALL_RANKS if burns else may_follow(view, rank)
    _see_played(seen, view, work, rank, number, rest)
    see_flag(seen, row(_EFFECT, _BURNS), burns)
    see_flag(seen, row(_EFFECT, _AGAIN), again)
    see_amount(seen, _STREAK, (count(view.streaks, rank) + number) * int(not burns))
    see_amount(seen, _UNSEEN_SAME, count(sight.hidden, rank))
    kept = _to_play_next(view, rest)
    _see_kept(seen, view, work, kept)
    see_amount(seen, _STRANDED, rank_count(without(kept, follow)))
    see_flag(seen, _NO_FOLLOW_UP, again and kept != 0 and only(kept, follow) == 0)
    if work.is_irregular:
        see(seen, _GOES_ON, in_sixteenths(only(sight.theirs, work.tops), work.goes_on[rank]))
    if not again:
        if rarely(has(view.skips | view.reverses, rank)):
            sight = _sight_of(view, work, _follower(view, rank, number))
            see_amount(seen, _THEIR_CARDS, cards_left(view, sight.next.seat))
        if not burns:
            _see_pressure(seen, view, sight.next, rank, number, rest)
        _see_reply(seen, view, work, sight, follow, kept)


@kernel
def _to_play_next(view: View, rest: Cards) -> Cards:
    """The rest of the hand or, if that is the last of it, the face-up cards."""
    from_hand = view._seats[view.seat].hand_size != 0
    return view.face_up if rest == 0 and from_hand and view.stock_size == 0 else rest


@kernel
def _see_played(
    seen: InputList, view: View, work: Work, rank: Rank, number: int, rest: Cards
) -> None:
    same = count(rest, rank)
    own = strength(work.strengths, rank)
    see(seen, row(_PLAYS, min(number, FOUR) - 1), own)
    see_if(seen, row(_KEEPS_SAME, min(same, FOUR - 1) - 1), own, same > 0)
    see_amount(seen, _FACE_UP_SAME, count(view.face_up, rank))
    plain = without(view.playable, view.wilds)
    cheaper = plain if has(view.wilds, rank) else without(plain, from_rank(rank))
    see_amount(seen, _PASSES_OVER, rank_count(cheaper))
    powers = view.mirrors, view.any_ranks, view.choose_orders, view.gifts
    if rarely(has(work.powers, rank)):
        see_flag(seen, row(_EFFECT, _LOWER), has(view.lowers, rank))
        see_flag(seen, row(_EFFECT, _SKIP), has(view.skips, rank))
        see_flag(seen, row(_EFFECT, _REVERSE), has(view.reverses, rank))
        for power, ranks in enumerate(powers):
            see_flag(seen, row(_POWER, power), has(ranks, rank))
    draws = max(min(view.draws_up_to - size(rest), view.stock_size), 0)
    if view.stock_size:
        see_amount(seen, _DRAWS, draws)
        see_if(seen, _ENDS_STOCK, view.stock_size - draws, view.stock_size < draws + FOUR)
    elif rest == 0:
        see_flag(seen, _EMPTIES, True)
        see_flag(seen, _GOES_OUT, number == cards_left(view, view.seat))


@kernel(inline=True)
def _see_kept(seen: InputList, view: View, work: Work, kept: Cards) -> None:
    plain, strengths = without(kept, view.wilds), work.strengths
    see_amount(seen, _KEPT_SIZE, size(kept))
    see_amount(seen, _KEPT_RANKS, rank_count(plain))
    see_amount(seen, _KEPT_WILDS, size(kept - plain))
    see_rank(seen, _KEPT_LOWEST, strengths, lowest(plain))
    see_rank(seen, _KEPT_SECOND, strengths, lowest(without(plain, just(lowest(plain)))))
    see_rank(seen, _KEPT_HIGHEST, strengths, highest(plain))
    see_flag(seen, _CANNOT_FINISH, kept != 0 and without(kept, view.no_finish) == 0)
    see_amount(seen, row(_KEPT_POWERS, 2), size(only(kept, view.burns)))
    if view.lowers | view.skips | view.reverses:
        see_amount(seen, row(_KEPT_POWERS, 0), size(only(kept, view.lowers)))
        see_amount(seen, row(_KEPT_POWERS, 1), size(only(kept, view.skips | view.reverses)))


@kernel
def _follower(view: View, rank: Rank, number: int) -> int:
    """Who must follow a play, roughly: it takes any skip for one."""
    turns_round = has(view.reverses, rank) and number % 2 == 1
    direction = -view.direction if turns_round else view.direction
    seat = seat_after(view, view.seat, direction)
    return seat_after(view, seat, direction) if has(view.skips, rank) else seat


@kernel
def _see_pressure(
    seen: InputList, view: View, rival: Rival, rank: Rank, number: int, rest: Cards
) -> None:
    """What the pile would be to whoever picks it up, and whether a four is set up."""
    plain = without(view.pile + cards_of(rank, number), view.wilds)
    see_amount(seen, _NEW_TO_THEM, rank_count(without(plain, ranks_of(rival.known))))
    see_amount(seen, _NEW_TO_SELF, rank_count(without(plain, ranks_of(rest))))
    see_amount(seen, _THEIR_SAME, count(rival.known, rank))
    missing = FOUR - count(view.streaks, rank) - number - count(rival.known, rank)
    if view.four_burns and missing <= 1:
        unknown = Rival(rival.seat, 0, rival.hidden, rival.unseen, rival.old, rival.old_unseen)
        see(seen, _NO_FOUR, chance_of_none(unknown, just(rank)) if missing == 1 else 0)


@kernel(inline=True)
def _see_reply(
    seen: InputList, view: View, work: Work, sight: _Sight, follow: RankSet, kept: Cards
) -> None:
    rival, plain_follow, kept_plain = (
        sight.next,
        without(follow, view.wilds),
        without(kept, view.wilds),
    )
    beyond = only(plain_follow, from_rank(highest(kept_plain) + 1))
    see(seen, _STUCK, chance_of_none(rival, follow))
    see(seen, _NEEDS_WILD, chance_of_none(rival, plain_follow))
    see(seen, _NO_THREAT, chance_of_none(rival, beyond))
    if sight.likely.old and not only(rival.known, follow):
        see(seen, _SEEMS_STUCK, chance_of_none(sight.likely, follow))
    replies = only(rival.known, plain_follow)
    see_amount(seen, _THEIR_REPLIES, rank_count(replies))
    see_amount(seen, _THEIR_STRANDED, rank_count(without(rival.known, follow)))
    if replies:
        reply = lowest(replies)
        see_cards(seen, _REPLY, work.strengths, only(replies, just(reply)), 2)
        see(seen, _REPLY_ANSWERS, rank_count(only(kept_plain, view._legal_on[reply])))
    threats, answered = only(follow, work.tops), ~beyond
    if work.is_irregular:
        answered = answered_by(work, kept_plain)
        see(seen, _FOLLOWED, in_sixteenths(sight.theirs, follow))
        see(seen, _KEPT_ANSWERS, in_sixteenths(only(sight.theirs, threats), answered))
    see_amount(seen, _UNANSWERED, rank_count(without(only(rival.known, threats), answered)))

"""Helpers with which a policy weighs a take, a play, a swap or a discard."""

from typing import NamedTuple

from simulator.core.jit import copy_record, kernel, rarely
from simulator.rummy.melds import takes
from simulator.rummy.melds.greedy_order import preferred_play
from simulator.rummy.melds.play_counting import legal_cards
from simulator.rummy.melds.playable_cards import (
    on_each_run,
    one_short_of_runs,
    playable,
    playable_among_any,
)
from simulator.rummy.melds.run_arithmetic import EVERYONE, open_only
from simulator.rummy.melds.single_play import gather, is_legal_play, points_for, put_down
from simulator.rummy.melds.wild_swaps import (
    NO_WILD,
    exchange,
    points_change,
    swap_at,
    swap_count,
    wild_taken_by,
)
from simulator.rummy.model.actions import NO_SWAP, STOP, swap_gives
from simulator.rummy.model.cards import (
    NO_CARD,
    PACK,
    Card,
    Cards,
    as_held,
    count,
    fill,
    has,
    joined,
    just,
    of_paired_ranks,
    plain,
    remove_all,
    same_ranks,
    size,
)
from simulator.rummy.model.meld_records import SHORTEST_SET, Tableau, bunch_worth, set_limits
from simulator.rummy.model.pile import card_at, list_take, stack_taken
from simulator.rummy.model.rule_keys import NEW_MELD, OWN_MELD, RUMMY_CALL, SCATTERED
from simulator.rummy.model.state import CALL, DRAW, MELD, SWAP, MeldedWild
from simulator.rummy.view.table_queries import View, checked_depth, is_opponent, known


@kernel
def can_take(view: View, depth: int) -> bool:
    """Whether you may take, or call for, the card at a depth."""
    board = view._board
    return (board.phase == DRAW or board.phase == CALL) and takes.may_take(board, depth)


@kernel
def plays_at_once(view: View, depth: int) -> bool:
    """Whether you may take the card at a depth, and could then play it at once.

    For the whole pile under `pile_penalty`: whether you could then make a new meld.
    """
    return takes.plays_at_once(view._board, depth)


@kernel
def take_size(view: View, depth: int) -> int:
    """How many cards come with the one at a depth, itself included."""
    if view._board.rules.discards != SCATTERED:
        return stack_taken(view._board, checked_depth(view, depth))
    take_cards(view, depth)
    return count(view._trial.spent)


@kernel
def take_cards(view: View, depth: int) -> Cards:
    """The card at a depth, with all that come with it."""
    list_take(view._trial.spent, view._board, checked_depth(view, depth))
    return view._trial.spent.once


@kernel(inline=True)
def greedy_play(view: View) -> int:
    """The play that `greedy` would make next, or STOP."""
    board = view._board
    if board.phase != MELD or board.playable == 0:
        return STOP
    chosen = board.tableau.chosen
    return _vetted(board.tableau, chosen if has(board.playable, chosen) else NO_CARD)


@kernel
def play_with(view: View, card: Card) -> int:
    """The play with this card that `greedy` would like best, or STOP if none is legal."""
    board = view._board
    if board.phase != MELD or not has(board.playable, card):
        return STOP
    return _vetted(board.tableau, plain(card))


@kernel(inline=True)
def _vetted(tableau: Tableau, needed: Card) -> int:
    """The engine need not work out again that this play is legal."""
    tableau.vetted = preferred_play(tableau, needed)
    return tableau.vetted


@kernel
def _gathered(view: View, play: int) -> Tableau:
    board = view._board
    if board.phase != MELD or not is_legal_play(board.tableau, play):
        raise ValueError("that is not a legal play now")
    return board.tableau


@kernel
def play_cards(view: View, play: int) -> Cards:
    """The cards that a legal play takes from your hand. STOP takes none."""
    return 0 if play == STOP else _gathered(view, play).spent.once


@kernel
def play_points(view: View, play: int) -> int:
    """What a legal play scores. STOP scores nothing."""
    return 0 if play == STOP else points_for(_gathered(view, play), play)


@kernel
def swap_with(view: View, card: Card) -> int:
    """The swap of this card for the oldest wild that it could replace, or NO_SWAP."""
    board = view._board
    for index in range(swap_count(board) if board.phase == SWAP else 0):
        if swap_gives(swap_at(board, index)) == card:
            return swap_at(board, index)
    return NO_SWAP


@kernel
def wild_taken(view: View, swap: int) -> MeldedWild:
    board = view._board
    index = wild_taken_by(board, swap)
    if board.phase != SWAP or index == NO_WILD:
        raise ValueError("that is not a legal swap now")
    return board.melded_wilds[index]


@kernel
def swap_points(view: View, swap: int) -> int:
    """What a legal swap takes off an opponent's points played, or adds to your own side's."""
    if swap == NO_SWAP:
        return 0
    wild = wild_taken(view, swap)
    change = points_change(view._board.tableau, wild, swap_gives(swap))
    return -change if is_opponent(view, wild.owner) else change


@kernel
def playable_from(view: View, cards: Cards) -> Cards:
    """Those of some cards that, with the others' help, make a meld or fit one open to you."""
    return playable_among_any(view._board.tableau, cards, 0, True)


@kernel
def lay_offs(view: View) -> Cards:
    """All the cards that fit one of the melds by themselves, whoever holds them."""
    tableau = view._board.tableau
    if rarely(tableau.rules.lay_off == OWN_MELD):
        copy_record(view._trial, tableau)
        tableau = view._trial
        open_only(tableau, EVERYONE)
    wilds = tableau.rules.wilds
    ends = (tableau.above_runs | tableau.below_runs) & tableau.rules.run_places
    on_runs = as_held(ends)
    if tableau.rules.around or on_runs & tableau.aces_in_runs:
        on_runs = on_each_run(tableau, PACK, 0, 1)
    naturals = (on_runs | tableau.in_runs_for_wilds | tableau.on_sets) & ~wilds
    return (naturals | (wilds if tableau.open_to_wilds else 0)) & view._board.rules.pack.once


@kernel
def can_lay_off(view: View, card: Card) -> bool:
    """Whether a card fits one of the melds by itself."""
    return has(lay_offs(view), card)


@kernel(inline=True)
def completing(view: View, cards: Cards) -> Cards:
    """The other natural cards that would each make a new meld with some of these."""
    rules = view._board.tableau.rules
    naturals, wilds = cards & PACK & ~rules.wilds, size(cards & rules.dealt_wilds)
    if wilds >= SHORTEST_SET - 1:
        return PACK & ~(naturals | rules.wilds)
    sets = same_ranks(naturals) if wilds else of_paired_ranks(naturals)
    return (sets | one_short_of_runs(rules, naturals, wilds)) & ~(naturals | rules.wilds)


@kernel
def completes_pile(view: View, card: Card) -> bool:
    """Whether a discard would make a meld with cards of the pile."""
    pile = view._board.pile.held
    return _makes_meld(view, pile.once, pile.twice, card)


@kernel
def completes_hand(view: View, seat: int, card: Card) -> bool:
    """Whether a discard would make a meld with the cards that you know a seat to hold."""
    once = known(view, seat)
    twice = view.doubles if seat == view.seat else view._known[seat].twice
    return _makes_meld(view, once, twice, card)


@kernel
def _makes_meld(view: View, once: Cards, twice: Cards, card: Card) -> bool:
    pool, doubles = joined(once, twice, just(card))
    return has(playable(view._board.tableau, pool, doubles, False), plain(card))


class Outcome(NamedTuple):
    """What would come of a take or a swap, if you then played all that you could."""

    points: int  # melded at once, less any `pile_penalty`
    deadwood: int  # the change in what your hand counts; below 0 if that falls
    hand: Cards  # what you would hold before your discard
    hand_size: int


@kernel
def try_take(view: View, depth: int) -> Outcome:
    """Take the card at a depth in thought, and play as `greedy` would. For 0, take nothing."""
    trial = _begin_trial(view)
    before = bunch_worth(trial.rules, trial.usable)
    melded = _play_take(view, checked_depth(view, depth)) if depth else _play_all(view)
    return _outcome(trial, melded, before)


@kernel
def try_swap(view: View, swap: int) -> Outcome:
    """Make a legal swap in thought, and play as `greedy` would. For NO_SWAP, swap nothing."""
    trial = _begin_trial(view)
    before = bunch_worth(trial.rules, trial.usable)
    if swap != NO_SWAP:
        exchange(trial, wild_taken(view, swap), swap_gives(swap))
    return _outcome(trial, _play_all(view), before)


@kernel
def _begin_trial(view: View) -> Tableau:
    copy_record(view._trial, view._board.tableau)
    fill(view._trial.usable, view.hand, view.doubles)
    _set_limits(view, view.hand_size)
    return view._trial


@kernel
def _set_limits(view: View, hand_size: int) -> None:
    board, trial = view._board, view._trial
    has_melded = board.seats[view.seat].has_melded | (trial.meld_count > board.tableau.meld_count)
    set_limits(trial, has_melded, hand_size)


@kernel
def _outcome(trial: Tableau, melded: int, before: int) -> Outcome:
    left = trial.usable
    return Outcome(melded, bunch_worth(trial.rules, left) - before, left.once, count(left))


@kernel
def _play_take(view: View, depth: int) -> int:
    """A legal take begins with the play that it demands. Only a "rummy" call has others after."""
    board, trial = view._board, view._trial
    taken, hand = trial.spent, trial.usable
    list_take(taken, board, depth)
    once, twice = joined(hand.once, hand.twice | taken.twice, taken.once)
    _set_limits(view, size(once) + size(twice))
    if rarely(takes.is_whole_pile(board, depth)):
        fill(hand, once, twice)
        melded = _play_all(view)
        return melded if trial.meld_count > view.meld_count else melded - view.pile_penalty
    trial.chosen = card_at(board.pile, depth)
    if not takes.plays_at_once(board, depth):
        fill(hand, once, twice)
        is_bound = board.rules.take_for == NEW_MELD and board.phase == DRAW
        trial.may_lay_off &= takes.is_free(board, depth) or not is_bound
        return _play_all(view)
    takes.ready_first_play(trial, board, trial.chosen, taken, takes.is_free(board, depth))
    play = preferred_play(trial, trial.chosen)
    gather(trial, play)
    fill(hand, once, twice)
    melded = _put_down(view, play)
    plays_on = board.phase != CALL or board.rules.call == RUMMY_CALL
    return melded + (_play_all(view) if plays_on else 0)


@kernel
def _put_down(view: View, play: int) -> int:
    trial = view._trial
    remove_all(trial.usable, trial.spent)
    points = put_down(trial, play, view.seat)
    _set_limits(view, count(trial.usable))
    return points


@kernel
def _play_all(view: View) -> int:
    trial, melded = view._trial, 0
    while True:
        found = legal_cards(trial)
        if found == 0:
            return melded
        play = preferred_play(trial, trial.chosen if has(found, trial.chosen) else NO_CARD)
        gather(trial, play)
        melded += _put_down(view, play)

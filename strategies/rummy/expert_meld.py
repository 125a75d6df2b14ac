"""The expert's plays: when to keep a meld in hand, and when to go out."""

from simulator import Param, Params, rummy
from simulator.rummy import View
from strategies.rummy.expert_draw import USUAL_CARD, scale


def would_lose_the_game(view: View, points: int) -> bool:
    """Whether going out with so many more points would likely end the game with another ahead."""
    own, best = rummy.total(view, view.seat) + points + 0.0, 0.0
    for seat in range(view.players):
        deadwood = USUAL_CARD * scale(view) * rummy.hand_size(view, seat)
        if rummy.is_opponent(view, seat):
            best = max(best, rummy.total(view, seat) + rummy.played(view, seat) - deadwood)
        else:
            own += rummy.played(view, seat)
    return view.hands == 0 and not view.leftovers_to_winner and own < best >= view.target


def due_cards(view: View, params: Params) -> int:
    """The playable cards that it is no longer safe to hold."""
    danger = params.danger + params.table * (view.players - 2) - params.pile * view.pile_size
    cards_to_spare = rummy.shortest_opposing_hand(view) - danger
    if cards_to_spare <= 0 or view.stock_size <= params.last_rounds * view.players:
        return view.playable
    due = rummy.paired(view.playable) if cards_to_spare <= params.set else 0
    due |= rummy.lay_offs(view) if cards_to_spare <= params.lay_off else 0
    return rummy.without(rummy.only(view.playable, due), view.wilds)


@rummy.policy(
    "meld",
    danger=Param(3.8, low=0.0, high=30.0, doc="the opposing hand size at which to put down a run"),
    set=Param(0.9, low=0.0, high=8.0, doc="how many cards sooner to put down a set"),
    lay_off=Param(0.7, low=0.0, high=8.0, doc="how many cards sooner to lay off"),
    pile=Param(0.14, low=-0.3, high=0.6, doc="how many cards later for each card in the pile"),
    table=Param(0.5, low=-1.0, high=4.0, doc="how many cards sooner for each player beyond two"),
    last_rounds=Param(1, low=0, high=4, doc="the rounds of stock left at which to play it all"),
)
def expert(view: View, params: Params) -> int:
    """Keep your melds in hand until an opponent's hand is short.

    - On the table a meld takes their lay-offs. In hand it keeps them from going out, and any card
      of it that you discard is one that you can take the pile with.
    - Go out when you can, unless that would hand the game to someone else.
    """
    if view.must_play:
        return rummy.greedy_play(view)
    if rummy.size(rummy.without(view.hand, view.playable)) <= 1:
        everything, play = rummy.try_take(view, 0), rummy.greedy_play(view)
        if everything.hand_size <= 1:
            stays_in = view.hand_size - rummy.play_size(play) > 1
            goes_on = stays_in or not would_lose_the_game(view, everything.points)
            return play if goes_on else rummy.STOP
    due = due_cards(view, params)
    if due == view.playable:
        return rummy.greedy_play(view)
    return rummy.play_with(view, rummy.highest(due))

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


def danger_point(view: View, params: Params, play: int) -> float:
    """The size of the shortest opposing hand at which this play should be made."""
    size: float = params.danger + params.table * (view.players - 2) - params.pile * view.pile_size
    size += params.points * rummy.play_points(view, play) / scale(view)
    if rummy.meld_of(play):
        size += params.lay_off
    elif rummy.paired(rummy.play_cards(view, play)):
        size += params.set
    return size


@rummy.policy(
    "meld",
    danger=Param(3.3, low=0.0, high=30.0, doc="the opposing hand size at which to put down a run"),
    set=Param(0.9, low=-4.0, high=8.0, doc="how many cards sooner to put down a set"),
    lay_off=Param(0.7, low=-4.0, high=8.0, doc="how many cards sooner to lay off"),
    points=Param(0.025, low=-0.1, high=0.2, doc="how many cards sooner for each point"),
    pile=Param(0.14, low=-0.3, high=0.6, doc="how many cards later for each card in the pile"),
    table=Param(0.5, low=-1.0, high=4.0, doc="how many cards sooner for each player beyond two"),
)
def expert(view: View, params: Params) -> int:
    """Keep your melds in hand until an opponent's hand is short.

    - On the table a meld takes their lay-offs. In hand it keeps them from going out, and any card
      of it that you discard is one that you can take the pile with.
    - Go out when you can, unless that would hand the game to someone else.
    """
    play = rummy.greedy_play(view)
    if view.must_play or view.stock_size <= view.players:
        return play
    if rummy.size(rummy.without(view.hand, view.playable)) <= 1:
        everything = rummy.try_take(view, 0)
        if everything.hand_size <= 1:
            stays_in = view.hand_size - rummy.play_size(play) > 1
            goes_on = stays_in or not would_lose_the_game(view, everything.points)
            return play if goes_on else rummy.STOP
    shortest, untried = rummy.shortest_opposing_hand(view), view.playable
    while shortest > danger_point(view, params, play):
        untried = rummy.without(untried, rummy.play_cards(view, play))
        untried = rummy.without(untried, view.wilds)
        if not untried:
            return rummy.STOP
        play = rummy.play_with(view, rummy.lowest(untried))
    return play

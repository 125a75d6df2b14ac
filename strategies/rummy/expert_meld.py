"""The expert's plays: when to keep a meld in hand, and when to go out."""

from simulator import Param, Params, rummy
from simulator.rummy import View

from .reading import crowding, mean_card


def would_lose_the_game(view: View, points: int) -> bool:
    """Whether going out with so many more points would likely end the game with another ahead."""
    own, best = rummy.total(view, view.seat) + points + 0.0, 0.0
    for seat in range(view.players):
        deadwood = mean_card(view) * rummy.hand_size(view, seat)
        if rummy.is_opponent(view, seat):
            best = max(best, rummy.total(view, seat) + rummy.played(view, seat) - deadwood)
        else:
            own += rummy.played(view, seat)
    if view.out_wins and own >= view.target:
        return False
    return view.hands == 0 and not view.leftovers_to_winner and own < best >= view.target


def is_time_to_play(view: View, params: Params) -> bool:
    danger: float = params.danger + params.crowd_danger * crowding(view)
    last_chance: float = params.last_cards + params.crowd_last_cards * (view.players - 2)
    return rummy.shortest_opposing_hand(view) <= danger or view.stock_size <= last_chance


@rummy.policy(
    "meld",
    danger=Param(4, low=0, high=20, doc="the opposing hand size at which to play it all"),
    last_cards=Param(0, low=0, high=10, doc="the stock at which to play it all"),
    crowd_danger=Param(0.28, low=-3.0, high=15.0, doc="how much more `danger` is at a big table"),
    crowd_last_cards=Param(
        1.93, low=0.0, high=8.0, doc="what each further player adds to the stock"
    ),
)
def expert(view: View, params: Params) -> int:
    """Keep your melds in hand until an opponent's hand is short, or the stock is nearly gone.

    - On the table a meld takes their lay-offs. In hand it keeps them from going out, and any card
      of it that you discard is one that you can take the pile with.
    - Among scattered discards that does not work, so play at once.
    - Go out when you can, unless that would hand the game to someone else.
    """
    if rummy.has(view.playable, view.chosen) or view.scattered or view.owes_meld:
        return rummy.greedy_play(view)
    if rummy.size(rummy.without(view.hand, view.playable)) <= 1:
        everything, play = rummy.try_take(view, 0), rummy.greedy_play(view)
        if everything.hand_size <= 1:
            stays_in = view.hand_size - rummy.play_size(play) > 1
            goes_on = stays_in or not would_lose_the_game(view, everything.points)
            return play if goes_on else rummy.STOP
    return rummy.greedy_play(view) if is_time_to_play(view, params) else rummy.STOP

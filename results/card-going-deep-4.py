# Written by upcard explain, which replaces it only while it is unedited: 920612f11037
from simulator import rummy
from simulator.rummy import features

NO_LINE = (99, 0)


def first_line(now, move):
    """The first line that allows a move, and its place among that line's moves."""
    # If the pile counts 7 or more points, take the deepest card that lets you play 10 or more
    # points extra and that adds under 35 points to your deadwood.
    if now.pile_points >= 7 and move.depth >= 1 and move.points >= 10 and move.deadwood < 35:
        return 1, -move.depth
    # If you hold under 4 unplayable cards and your deepest take has 3 or more cards, draw from the
    # stock.
    if now.unready_cards < 4 and now.own_take >= 3 and move.depth < 1:
        return 2, 0
    return NO_LINE


@rummy.policy("draw")
def explained_draw(view, params):
    now = features.position(view)
    best, chosen = NO_LINE, rummy.DEFER
    for index in range(rummy.legal_count(view)):
        action = rummy.legal_action(view, index)
        place = first_line(now, features.take(view, action))
        if place < best:
            best, chosen = place, action
    return chosen


rummy.strategy("unexplained_draw", base="master", draw="greedy")
rummy.strategy("explained_draw", base="unexplained_draw", draw=explained_draw)

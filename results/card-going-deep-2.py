# Written by upcard explain, which replaces it only while it is unedited: 30331f9258b9
from simulator import rummy
from simulator.rummy import features

NO_LINE = (99, 0)


def first_line(now, move):
    """The first line that allows a move, and its place among that line's moves."""
    # If you hold no playable cards, your deepest take has under 2 cards and their deepest known
    # take has at least one card, draw from the stock.
    if now.ready_cards < 1 and now.own_take < 2 and now.their_take >= 1 and move.depth < 1:
        return 1, 0
    # Take the deepest card that would leave you under 3 cards.
    if move.depth >= 1 and move.cards_left < 3:
        return 2, -move.depth
    # If the stock has 2 or more cards, your deepest take has under 4 cards and their deepest known
    # take has under 2 cards, draw from the stock.
    if now.stock_size >= 2 and now.own_take < 4 and now.their_take < 2 and move.depth < 1:
        return 3, 0
    # If you hold under 2 unplayable cards, draw from the stock.
    if now.unready_cards < 2 and move.depth < 1:
        return 4, 0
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

# Written by upcard explain, which replaces it only while it is unedited: bb3ec1904973
from simulator import rummy
from simulator.rummy import features

NO_LINE = (99, 0, 0, 0)


def first_line(now, move):
    """The first line that allows a move, and its place among that line's moves."""
    # If the pile has no cards, discard your safest card that is playable and that gives them no
    # known take.
    if now.pile_size < 1 and move.rank >= 1 and move.ready and not move.feeds:
        return 1, move.unseen_pairs, move.points, move.rank
    # If the stock has under 3 cards, discard your safest card.
    if now.stock_size < 3 and move.rank >= 1:
        return 2, move.unseen_pairs, move.points, move.rank
    # If you hold 7 or more unplayable cards, discard your lowest card that opens the pile to no
    # unseen cards and that has no partners in the pile.
    if now.unready_cards >= 7 and move.rank >= 1 and move.opens_pile < 1 and move.pile_partners < 1:
        return 3, move.points, move.rank, 0
    # Discard your cheapest spare card that is not playable.
    if move.rank >= 1 and not move.ready:
        return 4, move.outs, move.points, move.rank
    return NO_LINE


@rummy.policy("discard")
def explained_discard(view, params):
    now = features.position(view)
    best, chosen = NO_LINE, rummy.DEFER
    for index in range(rummy.legal_count(view)):
        action = rummy.legal_action(view, index)
        place = first_line(now, features.discard(view, action))
        if place < best:
            best, chosen = place, action
    return chosen


rummy.strategy("unexplained_discard", base="master", discard="loose")
rummy.strategy("explained_discard", base="unexplained_discard", discard=explained_discard)

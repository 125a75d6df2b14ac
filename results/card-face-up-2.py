# Written by upcard explain, which replaces it only while it is unedited: 206c188d8685
from simulator import palace
from simulator.palace import features

NO_LINE = (99, 0, 0, 0)


def first_line(now, move):
    """The first line that allows a move, and its place among that line's moves."""
    # If you were dealt under 2 wild cards in hand and face up, make the swap that puts under 3
    # different ranks up and that leaves the lowest plain card in hand below 7 with most wild cards
    # up.
    if now.wilds < 2 and move.ranks_up < 3 and move.lowest_kept < 7:
        return 1, -move.wilds_up, -move.lowest_up, move.highest_kept
    return NO_LINE


@palace.policy("swap")
def explained_swap(view, params):
    now = features.dealt(view)
    best, chosen = NO_LINE, palace.DEFER
    for index in range(palace.legal_count(view)):
        action = palace.legal_action(view, index)
        place = first_line(now, features.swap(view, action))
        if place < best:
            best, chosen = place, action
    return chosen


palace.strategy("unexplained_swap", base="master", swap="high")
palace.strategy("explained_swap", base="unexplained_swap", swap=explained_swap)

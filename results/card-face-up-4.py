# Written by upcard explain, which replaces it only while it is unedited: 5b218956ef13
from simulator import palace
from simulator.palace import features

NO_LINE = (99, 0, 0, 0, 0)


def first_line(now, move):
    """The first line that allows a move, and its place among that line's moves."""
    # If you were dealt no wild cards in hand and face up and you were dealt under 5 different ranks
    # in hand and face up, make the swap with fewest ranks up.
    if now.wilds < 1 and now.ranks < 5:
        return 1, move.ranks_up, -move.wilds_up, -move.lowest_up, move.highest_kept
    # Make the swap that puts under 2 wild cards up and that puts under 3 different ranks up with
    # most wild cards up.
    if move.wilds_up < 2 and move.ranks_up < 3:
        return 2, -move.wilds_up, -move.lowest_up, move.highest_kept, 0
    # Make the swap that puts 3 or more different ranks up, that leaves the lowest plain card face
    # up below 10 and that leaves the highest plain card in hand 8 or higher with fewest ranks up.
    if move.ranks_up >= 3 and move.lowest_up < 10 and move.highest_kept >= 8:
        return 3, move.ranks_up, -move.wilds_up, -move.lowest_up, move.highest_kept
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

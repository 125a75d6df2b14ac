# Written by upcard explain, which replaces it only while it is unedited: 9a7b97ecaa04
from simulator import palace
from simulator.palace import features

NO_LINE = (99, 0, 0)


def first_line(now, move):
    """The first line that allows a move, and its place among that line's moves."""
    # If you can play no plain ranks, make the highest wild play, with as few cards as you can.
    if now.plain_plays < 1 and move.wild:
        return 1, -move.rank, move.number
    # If the rank to follow is 2 or higher and their lowest known plain card is 5 or higher, make
    # the lowest plain play that no known plain cards of theirs can follow, with as few cards as you
    # can.
    if now.to_follow >= 2 and now.next_lowest >= 5 and move.plain and move.next_answers < 1:
        return 2, move.rank, move.number
    # If they have 4 or more cards in all, you have no wild cards and you have 4 or more plain ranks
    # that cannot be played, make the highest plain play, with as few cards as you can.
    if now.next_cards_left >= 4 and now.wilds < 1 and now.stuck_ranks >= 4 and move.plain:
        return 3, -move.rank, move.number
    # If you have 5 or more plain ranks, make the highest plain play that is of rank below K and
    # that leaves you no cover, with as few cards as you can.
    if now.hand_ranks >= 5 and move.rank < 13 and move.plain and not move.keeps_cover:
        return 4, -move.rank, move.number
    # If they have under 2 cards in all and the pile has under 2 wild cards, make the highest plain
    # play that is of rank below Q, with as few cards as you can.
    if now.next_cards_left < 2 and now.pile_wilds < 2 and move.rank < 12 and move.plain:
        return 5, -move.rank, move.number
    # If the rank to follow is 8 or higher and you have at least one plain rank that cannot be
    # played, make the lowest plain play, with as few cards as you can.
    if now.to_follow >= 8 and now.stuck_ranks >= 1 and move.plain:
        return 6, move.rank, move.number
    # Make the lowest plain play that leaves you none of its rank, that shuts out under 7 known
    # cards of theirs and that does not let them make four, with as many cards as you can.
    if not move.splits and move.plain and move.next_too_low < 7 and not move.sets_up_four:
        return 7, move.rank, -move.number
    return NO_LINE


@palace.policy("play")
def explained_play(view, params):
    now = features.position(view)
    best, chosen = NO_LINE, palace.DEFER
    for index in range(palace.legal_count(view)):
        action = palace.legal_action(view, index)
        place = first_line(now, features.play(view, action))
        if place < best:
            best, chosen = place, action
    return chosen


palace.strategy("unexplained_play", base="master", play="lowest")
palace.strategy("explained_play", base="unexplained_play", play=explained_play)

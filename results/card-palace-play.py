# Written by upcard explain, which replaces it only while it is unedited: e847ec3e2a65
from simulator import palace
from simulator.palace import features

NO_LINE = (99, 0, 0)


def first_line(now, move):
    """The first line that allows a move, and its place among that line's moves."""
    # If you can play no plain ranks, make the highest wild play, with as few cards as you can.
    if now.plain_plays < 1 and move.wild:
        return 1, -move.rank, move.number
    # If they hold no cards and they have under 3 cards in all, make the highest plain play that is
    # of rank below 10, with as few cards as you can.
    if now.next_hand_size < 1 and now.next_cards_left < 3 and move.rank < 10 and move.plain:
        return 2, -move.rank, move.number
    # If you hold 9 or more cards and you have no wild cards, make the highest plain play that
    # leaves you no cover, with as few cards as you can.
    if now.hand_size >= 9 and now.wilds < 1 and move.plain and not move.keeps_cover:
        return 3, -move.rank, move.number
    # Make the lowest plain play that is of rank below 9 and that no known plain cards of theirs can
    # follow, with as many cards as you can.
    if move.rank < 9 and move.plain and move.next_answers < 1:
        return 4, move.rank, -move.number
    # If they are known to have under 2 plain ranks, make the lowest plain play that shuts out at
    # least one known card of theirs, with as few cards as you can.
    if now.next_ranks < 2 and move.plain and move.next_too_low >= 1:
        return 5, move.rank, move.number
    # If you have at least one plain rank that cannot be played, make the lowest plain play, with as
    # few cards as you can.
    if now.stuck_ranks >= 1 and move.plain:
        return 6, move.rank, move.number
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

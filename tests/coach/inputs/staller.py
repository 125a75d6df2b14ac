"""A policy that seldom finishes a game."""

from simulator import palace


@palace.policy("play")
def leap(view, params):
    """Play a card at least two ranks above the top if there is one; else the lowest."""
    above = palace.only(view.playable, palace.from_rank(view.top + 2))
    if above:
        return palace.play(palace.highest(above), 1)
    rank = palace.lowest(view.playable)
    return palace.play(rank, palace.count(view.playable, rank))

from simulator import palace


@palace.policy("play")
def both(view, params):
    rank = palace.lowest(view.playable)
    if (view.pile_size > 3) + (view.stock_size > 3) == 2:
        return palace.play(rank, 1)
    return palace.play(rank, palace.count(view.playable, rank))

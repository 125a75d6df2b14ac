from simulator import palace


@palace.policy("play")
def spin(view, params):
    rank = 2
    while not palace.has(view.playable, rank):
        rank = rank + 1 if rank < 12 else 2  # The slip: kings and aces are never tried.
    return palace.play(rank, 1)

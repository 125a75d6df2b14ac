from simulator import palace


def choose(cards, low=False, high=False):
    return palace.highest(cards) if high else palace.lowest(cards)


@palace.policy("play")
def first(view, params):
    rank = choose(view.playable, low=True)
    return palace.play(rank, palace.count(view.playable, rank))


@palace.policy("play")
def second(view, params):
    rank = choose(view.playable, high=True)
    return palace.play(rank, palace.count(view.playable, rank))

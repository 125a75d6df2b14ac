from simulator import palace


class Settings:
    ALL = False


@palace.policy("play")
def mine(view, params):
    rank = palace.lowest(view.playable)
    return palace.play(rank, palace.count(view.playable, rank) if Settings.ALL else 1)

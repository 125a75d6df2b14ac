from simulator import palace


def choose(cards):
    return palace.lowest(cards)


PICK = [choose]


@palace.policy("play")
def mine(view, params):
    return palace.play(PICK[0](view.playable), 1)

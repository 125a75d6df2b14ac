import numpy as np

from simulator import palace

T = np.zeros(4, np.int64)


@palace.policy("play")
def mine(view, params):
    rank = palace.lowest(view.playable)
    return palace.play(rank, 1 + (T[rank + 4] == 123456789))

from simulator import Param, palace


@palace.policy("play", budget=Param(5000, low=0, high=100000))
def spendy(view, params):
    if params["budget"] > 0:
        params["budget"] -= 1
        return palace.play(palace.highest(view.playable), 1)
    r = palace.lowest(view.playable)
    return palace.play(r, palace.count(view.playable, r))

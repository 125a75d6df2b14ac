from simulator import rummy


def choose(view, cards):
    cards = rummy.only(cards, view.discardable)
    return rummy.discard(rummy.lowest(cards or view.discardable))


@rummy.policy("discard")
def direct(view, params):
    return choose(view, view.hand)


@rummy.policy("discard")
def remember(view, params):
    rummy.set_note(view, 0, view.hand)
    return choose(view, int(rummy.note(view, 0)))

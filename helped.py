from simulator import rummy


@rummy.policy("discard")
def tidy(view, params):
    for card in rummy.each(view.discardable):
        if rummy.can_lay_off(view, card) or rummy.try_take(view, 0).points > rummy.note(view, 0):
            return rummy.discard(card)
    return rummy.legal_action(view, rummy.random_below(view, rummy.legal_count(view)))


@rummy.policy("draw", python=True)
def shy(seen, params):
    return seen.legal_actions[-1] if rummy.size(seen.view.hand) > 5 else seen.legal_actions[0]


@rummy.counter("meld")
def sizes(view, action):
    return rummy.play_size(action)

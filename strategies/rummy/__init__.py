"""500 Rummy's built-in strategies. Each decision's policies have a file of their own."""

from simulator import rummy
from strategies.rummy import call, discard, draw, meld

rummy.strategy(
    "greedy",
    "The baseline: take as deep as you can, play all that you can, and shed high loose cards.",
    draw=draw.greedy,
    meld=meld.at_once,
    discard=discard.loose,
    call=call.alert,
)
rummy.strategy(
    "random",
    "Any legal action, each as likely as the next.",
    draw=draw.random,
    meld=meld.random,
    discard=discard.random,
    call=call.random,
)

"""Palace's built-in strategies. Each decision's policies have a file of their own."""

from simulator import palace
from strategies.palace import offer, play, swap

palace.strategy(
    "lowest",
    "The baseline: no swap, the lowest legal cards first, and every offer accepted.",
    swap=swap.none,
    play=play.lowest,
    offer=offer.always,
)
palace.strategy(
    "random",
    "Any legal action, each as likely as the next.",
    swap=swap.random,
    play=play.random,
    offer=offer.random,
)

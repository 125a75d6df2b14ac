"""500 Rummy's built-in strategies. Each decision's policies have a file of their own."""

from pathlib import Path

from simulator import rummy

from . import call, discard, draw, expert_discard, expert_draw, expert_meld, meld, swap, tips
from .tip_words import TIP_BOOK as TIP_BOOK

rummy.strategy(
    "greedy",
    "The baseline: take as deep as you can, play all that you can, and shed high loose cards.",
    draw=draw.greedy,
    meld=meld.at_once,
    discard=discard.loose,
    call=call.alert,
    swap=swap.always,
)
rummy.strategy(
    "random",
    "Any legal action, each as likely as the next.",
    draw=draw.random,
    meld=meld.random,
    discard=discard.random,
    call=call.random,
    swap=swap.random,
)
rummy.strategy(
    "expert",
    "Tuned rules of thumb, which a person could follow.",
    draw=expert_draw.expert,
    meld=expert_meld.expert,
    discard=expert_discard.expert,
    call=call.alert,
    swap=swap.expert,
)
rummy.strategy(
    "tips",
    "Plays as `greedy`, but for the tips that its parameters turn on. `guide` sets them.",
    draw=tips.draw_tips,
    meld=tips.meld_tips,
    discard=tips.discard_tips,
    call=tips.call_tips,
    swap=tips.swap_tips,
)
rummy.strategy(
    "search",
    "Try every action in many imagined hands, and take the one that does best.",
    draw=rummy.searcher("draw", "search", rollout="expert", rollouts=200, trust=6.0),
    meld=rummy.searcher("meld", "search", rollout="expert", rollouts=150, trust=8.0),
    discard=rummy.searcher("discard", "search", rollout="expert", rollouts=400, trust=15.0),
    call=rummy.searcher("call", "search", rollout="expert", rollouts=100, trust=6.0),
    swap=rummy.searcher("swap", "search", rollout="expert", rollouts=100, trust=6.0),
)
rummy.learned(
    "master",
    "A small network that taught itself by self-play, at every table size and under many rules.",
    weights=Path(__file__).with_name("master.safetensors"),
)

READER = Path(__file__).with_name("reader.safetensors")

RESERVED = {
    "strategy": ("expert", "greedy", "random", "search"),
    "draw": ("deep", "expert", "greedy", "random", "search", "stock", "top", "weigh"),
    "call": ("alert", "never", "random", "search", "shallow"),
    "discard": ("bait", "expert", "high", "loose", "random", "safe", "search"),
    "meld": ("at_once", "expert", "hold", "random", "search"),
}
"""The names that users cannot take. It never grows: theirs take the place of any later built-in."""


def define_counters() -> None:
    """Most runs count nothing, so they wait until they are asked for."""
    from . import counters  # noqa: F401

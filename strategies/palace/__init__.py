"""Palace's built-in strategies. Each decision's policies have a file of their own."""

from pathlib import Path

from simulator import palace

from . import expert_play, offer, play, special_cards, swap, tips
from .tip_words import TIP_BOOK as TIP_BOOK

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
    name=special_cards.random,
    order=special_cards.random,
    victim=special_cards.random,
    gift=special_cards.random,
)
palace.strategy(
    "expert",
    "Tuned rules of thumb, which a person could follow.",
    swap=swap.expert,
    play=expert_play.expert,
    offer=offer.expert,
    name=special_cards.hardest_rank,
    order=special_cards.hardest_way,
    victim=special_cards.leader,
    gift=special_cards.answer,
)
palace.strategy(
    "tips",
    "Plays as `lowest`, but for the tips that its parameters turn on. `guide` sets them.",
    swap=tips.swap_tips,
    play=tips.play_tips,
    offer=tips.offer_tips,
    name=tips.name_tips,
    order=tips.order_tips,
    victim=tips.victim_tips,
)
palace.strategy(
    "search",
    "Try every action in many imagined games, and take the one that does best.",
    swap=palace.searcher("swap", "search", rollout="expert", rollouts=600, trust=8.0),
    play=palace.searcher("play", "search", rollout="expert", rollouts=400),
    offer=palace.searcher("offer", "search", rollout="expert", rollouts=100, trust=6.0),
    name=palace.searcher("name", "search", rollout="expert", rollouts=400),
    order=palace.searcher("order", "search", rollout="expert", rollouts=200),
    victim=palace.searcher("victim", "search", rollout="expert", rollouts=200),
    gift=palace.searcher("gift", "search", rollout="expert", rollouts=100, trust=6.0),
)
palace.learned(
    "master",
    "A small network that taught itself by self-play, at every table size and under many rules.",
    weights=Path(__file__).with_name("master.safetensors"),
)

READER = Path(__file__).with_name("reader.safetensors")

RESERVED = {
    "strategy": ("expert", "lowest", "random", "search"),
    "play": ("aim", "expert", "hoard", "lowest", "random", "search", "spend", "split"),
    "offer": ("always", "expert", "never", "random", "search"),
    "swap": ("expert", "high", "keep_wilds", "none", "pairs", "random", "search"),
}
"""The names that users cannot take. It never grows: theirs take the place of any later built-in."""


def define_counters() -> None:
    """Most runs count nothing, so they wait until they are asked for."""
    from . import counters  # noqa: F401

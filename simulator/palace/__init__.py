"""All that a Palace policy needs: the decorator, and helpers for cards, views and actions."""

from simulator.core.catalog import Definitions
from simulator.core.ranks import ACE, JACK, JOKER, KING, QUEEN
from simulator.core.views import note, random_below, random_float, set_note
from simulator.palace.actions import (
    CANNOT_PLAY,
    CHANCE,
    FLIP,
    PASS,
    PICK_UP,
    PLAY_CARDS,
    action_count,
    action_kind,
    action_rank,
    pick_up_with,
    play,
)
from simulator.palace.cards import (
    NO_RANK,
    cards_of,
    count,
    from_rank,
    has,
    highest,
    highest_cards,
    just,
    lowest,
    lowest_cards,
    only,
    show,
    size,
    without,
)
from simulator.palace.choices import legal_action, legal_count
from simulator.palace.counting import rank_count
from simulator.palace.view import (
    View,
    cards_left,
    face_down_size,
    face_up,
    hand_size,
    known,
    last_action,
    may_follow,
    next_seat,
    unseen,
    would_burn,
)

_definitions = Definitions("palace")
policy = _definitions.policy
searcher = _definitions.searcher
strategy = _definitions.strategy

__all__ = [
    "ACE",
    "CANNOT_PLAY",
    "CHANCE",
    "FLIP",
    "JACK",
    "JOKER",
    "KING",
    "NO_RANK",
    "PASS",
    "PICK_UP",
    "PLAY_CARDS",
    "QUEEN",
    "View",
    "action_count",
    "action_kind",
    "action_rank",
    "cards_left",
    "cards_of",
    "count",
    "face_down_size",
    "face_up",
    "from_rank",
    "hand_size",
    "has",
    "highest",
    "highest_cards",
    "just",
    "known",
    "last_action",
    "legal_action",
    "legal_count",
    "lowest",
    "lowest_cards",
    "may_follow",
    "next_seat",
    "note",
    "only",
    "pick_up_with",
    "play",
    "policy",
    "random_below",
    "random_float",
    "rank_count",
    "searcher",
    "set_note",
    "show",
    "size",
    "strategy",
    "unseen",
    "without",
    "would_burn",
]

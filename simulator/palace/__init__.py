"""All that a Palace policy needs: the decorator, and helpers for cards, views and actions."""

# ruff: noqa: F401
# mypy: implicit-reexport
from inspect import ismodule as _is_module

from simulator.authoring import Definitions as _Definitions
from simulator.core.engine.base_table import DEFER
from simulator.core.engine.base_view import (
    note,
    random_below,
    random_float,
    set_note,
    set_whole_note,
    whole_note,
)
from simulator.core.notation.ranks import ACE, JACK, JOKER, KING, QUEEN
from simulator.palace.model.actions import (
    CANNOT_PLAY,
    CHANCE,
    FLIP,
    HIGHER,
    LOWER,
    PASS,
    PICK_UP,
    PLAY_CARDS,
    action_count,
    action_kind,
    action_rank,
    pick_up_with,
    pick_up_with_several,
    play,
)
from simulator.palace.model.cards import (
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
    rank_count,
    ranks_of,
    show,
    size,
    without,
)
from simulator.palace.view.legal_actions import legal_action, legal_count
from simulator.palace.view.table_queries import (
    View,
    cards_left,
    face_down_size,
    face_up,
    goes_lower,
    hand_size,
    known,
    last_action,
    may_follow,
    may_follow_if,
    next_seat,
    unseen,
    would_burn,
)

_definitions = _Definitions("palace")
counter = _definitions.counter
feature = _definitions.feature
learned = _definitions.learned
policy = _definitions.policy
searcher = _definitions.searcher
strategy = _definitions.strategy

__all__ = sorted(
    name for name, value in globals().items() if name[0] != "_" and not _is_module(value)
)

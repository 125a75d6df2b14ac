"""All that a 500 Rummy policy needs: the decorator, and helpers for cards, views and actions."""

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
from simulator.core.jit import each
from simulator.core.notation.ranks import ACE, JACK, JOKER, KING, QUEEN
from simulator.rummy.model.actions import (
    DECLINE,
    KEEP,
    NO_SWAP,
    STOCK,
    STOP,
    call,
    card_of,
    depth_of,
    discard,
    meld_of,
    play_size,
    swap_gives,
    swap_takes,
    take,
)
from simulator.rummy.model.cards import (
    CLUBS,
    DIAMONDS,
    HEARTS,
    NO_CARD,
    SPADES,
    card,
    has,
    highest,
    just,
    lowest,
    neighbours,
    of_rank,
    of_suit,
    only,
    paired,
    rank_of,
    same_ranks,
    show,
    size,
    suit_of,
    without,
)
from simulator.rummy.view.legal_actions import legal_action, legal_count
from simulator.rummy.view.move_queries import (
    can_lay_off,
    can_take,
    completes_hand,
    completes_pile,
    completing,
    greedy_play,
    lay_offs,
    play_cards,
    play_points,
    play_with,
    playable_from,
    plays_at_once,
    swap_points,
    swap_with,
    take_cards,
    take_size,
    try_swap,
    try_take,
)
from simulator.rummy.view.table_queries import (
    View,
    discarded,
    hand_size,
    has_melded,
    has_played,
    is_opponent,
    known,
    last_take,
    meld_cards,
    meld_owner,
    next_seat,
    passed_over,
    pile_card,
    pile_cards,
    played,
    points,
    shortest_opposing_hand,
    stock_card,
    total,
    unseen,
    value,
)

_definitions = _Definitions("rummy")
counter = _definitions.counter
feature = _definitions.feature
learned = _definitions.learned
policy = _definitions.policy
searcher = _definitions.searcher
strategy = _definitions.strategy

__all__ = sorted(name for name, it in globals().items() if name[0] != "_" and not _is_module(it))

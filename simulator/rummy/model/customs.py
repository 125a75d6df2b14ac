"""How households change 500 Rummy."""

from collections.abc import Sequence

from simulator.core.rules.customs import Custom

# fmt: off
CUSTOMS: Sequence[Custom] = (
    {"top_discard=free": 0.35, "top_discard=free,discard_taken=true": 0.03},
    {"low_ace_value=15": 0.3, "low_ace_value=5": 0.2},
    {"pips=five": 0.35},
    {"set_duplicates=false": 0.25},
    {"hand_size=7": 0.25, "hand_size=10": 0.08, "hand_size=5": 0.02, "hand_size=6": 0.02},
    {"jokers=auto": 0.2, "jokers=4": 0.04},
    {"wild_rank=2": 0.04, "wild_rank=2,wild_value=20": 0.05,
     "hand_size=upcard,wild_rank=dealer": 0.03},
    {"wild_swap=true": 0.25, "natural_for_wild=true": 0.05},
    {"packs=2": 0.12},
    {"aces=around": 0.12, "aces=low": 0.08, "aces=high": 0.04},
    {"stock_out=end": 0.15, "stock_out=reshuffle": 0.12, "stock_out=turn_over": 0.05},
    {"go_out=discard": 0.17, "go_out=keep": 0.08},
    {"call=rummy": 0.17, "call=card": 0.04, "call=stop": 0.03},
    {"lay_off_needs_meld=true": 0.15, "lay_off=none": 0.04, "lay_off=own": 0.03},
    {"first_meld=30": 0.06},
    {"take_brings=pile": 0.05, "pile_penalty=50": 0.04, "pile_penalty=25": 0.01,
     "take_depth=1": 0.03,
     "take_depth=3": 0.01},
    {"take_for=new_meld": 0.1},
    {"take_with=hand": 0.05},
    {"take_needs_meld=true": 0.05},
    {"min_run=4": 0.04},
    {"out_bonus=25": 0.06, "rummy_doubles=true": 0.04},
    {"leftovers=to_winner": 0.05, "leftovers=to_winner,meld_points=false,target=100": 0.02},
    {"values=QS=40": 0.03, "ace_value=25": 0.02,
     "ace_value=100,low_ace_value=100,target=2000": 0.02},
    {"target=250": 0.05, "target=1000": 0.04, "hands=1": 0.03},
    {"upcard=discard": 0.05},
    {"partners=true": 0.03},
)
# fmt: on

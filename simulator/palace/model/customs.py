"""How households change Palace."""

from collections.abc import Sequence

from simulator.core.rules.customs import Custom

# fmt: off
CUSTOMS: Sequence[Custom] = (
    {"reset_plays_again=false": 0.7},
    {"out_of_turn=never": 0.65, "out_of_turn=triple": 0.02, "out_of_turn=match": 0.04},
    {"drawn_match=false": 0.65},
    {"lower=7": 0.28, "lower=9": 0.03, "lower=6": 0.01, "lower=5": 0.01, "lower=7,wild=7": 0.03,
     "lower=5,wild=5": 0.02, "lower=7,lower_blocks=10": 0.04, "choose_order=7": 0.02},
    {"transparent=3": 0.16, "transparent=8": 0.05, "transparent=4": 0.02, "transparent=5": 0.01,
     "transparent=7": 0.02, "mirror=3": 0.02, "mirror=8": 0.01},
    {"skip=8": 0.14, "skip=4": 0.02, "skip=7": 0.02, "skip=J": 0.03, "skip=K": 0.01},
    {"reverse=J": 0.03, "reverse=9": 0.02, "reverse=Q": 0.02, "again=4": 0.01, "again=5": 0.01},
    {"burn=10+A": 0.04, "burn=2+10,reset=none": 0.04, "burn=2,reset=none": 0.02, "burn=none": 0.03,
     "burn=8": 0.02, "reset=none,wild=2": 0.04, "reset=2+A": 0.01, "reset=A": 0.01,
     "in_rank=10": 0.03},
    {"only_on=10=2-K": 0.02, "only_on=10=2-9": 0.02, "only_on=7=7-A": 0.01, "only_on=A=10-A": 0.02,
     "only_on=2+3+10=2-K": 0.02},
    {"four_burns=false": 0.2, "four_burns=one_play": 0.05},
    {"voluntary_pickup=true": 0.38},
    {"chance_draw=true": 0.12, "chance_draw=stuck": 0.12},
    {"swap=false": 0.2},
    {"start=first_seat": 0.2, "start=face_up": 0.1, "start=table": 0.04},
    {"lead_lowest=true": 0.15},
    {"start_card=true": 0.07},
    {"packs=2": 0.08},
    {"jokers=2,burn=10+joker": 0.03, "jokers=2,give_pile=joker": 0.03,
     "jokers=2,any_rank=joker": 0.02,
     "jokers=2,reverse=joker,transparent=joker": 0.02},
    {"hand_size=4": 0.03, "hand_size=5": 0.05, "hand_size=6": 0.01, "hand_size=8": 0.01},
    {"table_size=4": 0.04, "table_size=2": 0.02, "table_size=1": 0.01, "table_size=0": 0.03,
     "face_up=0": 0.02, "face_up=0,face_down=5": 0.01},
    {"stock=20": 0.01, "stock=10": 0.01},
    {"no_finish_on=2+10": 0.06, "no_finish_on=2+10+A": 0.02},
    {"failed_face_up=take_one": 0.1, "failed_face_up=take_rank": 0.03,
     "face_up_to_hand=true": 0.04},
    {"face_up_sets=false": 0.06},
    {"hand_with_face_up=true": 0.07},
    {"after_pickup=previous": 0.03, "after_pickup=same": 0.04},
    {"after_burn=next": 0.05},
    {"equal_allowed=false": 0.03},
    {"most_cards=1": 0.02, "most_cards=2": 0.01},
    {"no_lead=2+10": 0.02, "no_lead=J-A": 0.01},
)
# fmt: on

"""What the random rule sets of 500 Rummy need, beyond a value for each key."""

from tests.referee.rummy.cards import RANKS

SMALL_HAND, HUGE_HAND = 3, 24
RUMMY_USUAL = {
    "hand_size": (1, 10),
    "throw_area": (50, 400),
    "min_run": (3, 4),
    "first_meld": (0, 35),
    "pile_penalty": (0, 60),
    **dict.fromkeys(["take_depth", "call_depth"], (0, 4)),
    **dict.fromkeys(["ace_value", "low_ace_value", "joker_value"], (0, 30)),
    **dict.fromkeys(["wild_value", "wild_ace_value", "out_bonus", "game_bonus"], (0, 60)),
}


def rummy_length(rng, rules):
    """A few short hands, or one longer one. The more cards a hand holds, the more a turn costs to
    judge, so small hands get the turns to go out, and huge ones only a few."""
    size = rules["hand_size"] if isinstance(rules["hand_size"], int) else 7
    hands = rng.choice([1] * 10 + [2, 2, 3, 5]) if size <= HUGE_HAND else 1
    if size <= SMALL_HAND:
        turns = rng.choice([6, 8, 12, 18])
    else:
        turns = rng.choice([3, 4, 5, 6, 8, 18] if size <= HUGE_HAND else [2, 3, 4])
    is_race = rules["target_winner"] == "out"  # That needs a target, which two sides reach.
    return {
        "hands": rng.choice([0, 0 if is_race else rng.randint(1, hands)]),
        "max_hands": hands,
        "max_turns": max(1, rng.randint(turns // 2, turns) // hands),
        "target": rng.choice([1, 1, 20, 50] if is_race else [1, 20, 50, 100, 300]),
    }


def rummy_slant(rng, rules):
    changes = thinned(rng) | play_slant(rng) | take_slant(rng)
    return changes | reconciled(rng, rules | changes)


def thinned(rng):
    """These keys rule out most takes or most points, so a fair draw would hide the other keys."""
    standard = {"pile_penalty": "none", "take_needs_meld": False, "meld_points": True}
    return {key: value for key, value in standard.items() if rng.random() < 0.5}


def take_slant(rng):
    """Keys that must meet for a top card to be thrown back, or a penalty to be paid or lifted."""
    thrown_back = {"top_discard": "free", "discard_taken": True}
    priced = {"pile_penalty": rng.randint(1, 60), "discards": "pile", "take_needs_meld": False}
    doubled = priced | {"rummy_doubles": True, "take_depth": 0, "hand_size": rng.randint(1, 2)}
    doubled |= {"jokers": 4, "joker_role": "wild", "wild_rank": rng.choice(RANKS), "first_meld": 0}
    return rng.choices([{}, thrown_back, priced, doubled], weights=[20, 1, 1, 1])[0]


def reconciled(rng, rules):
    """Settle two clashes, or rules with many keys changed would mostly be refused."""
    changes = {}
    if not rules["meld_points"]:
        changes["leftovers"] = "to_winner"
    if rules["pile_penalty"] != "none" and rules["discards"] == "scattered":
        changes |= rng.choice([{"pile_penalty": "none"}, {"discards": "pile"}])
    return changes


def play_slant(rng):
    """Keys that must meet to reach an empty stock, a floating player's call, a long lay-off, a
    swap or a quick way out."""
    short_stock = {"packs": 1, "hand_size": rng.choice([6, 7, 8, 10, 12, 16, 24])}
    short_stock["stock_out_penalty"] = rng.random() < 0.5
    reshuffling = short_stock | {"stock_out": rng.choice(["reshuffle", "turn_over"])}
    long_plays = {"packs": 2, "hand_size": rng.randint(25, 45), "jokers": 0, "wild_rank": "none"}
    easy_melds = {
        "jokers": rng.randint(2, 4),
        "joker_role": "wild",
        "wild_rank": rng.choice(RANKS),
        "min_run": 3,
        "first_meld": 0,
    }
    quick = easy_melds | {"hand_size": rng.choice([2, 2, 3]), "go_out": "any"}
    floating = quick | {"go_out": "discard", "call": rng.choice(["rummy", "stop", "card"])}
    floating |= {"hand_size": rng.choice([2, 3, 3]), "target_winner": "out"}
    swapping = easy_melds | {"wild_swap": True, "call": rng.choice(["off", "rummy"])}
    slants = [{}, short_stock, reshuffling, long_plays, quick, floating, swapping]
    return rng.choices(slants, weights=[15, 2, 3, 1, 7, 3, 3])[0]

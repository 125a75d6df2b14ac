"""What the random rule sets of Palace need, beyond a value for each key."""

from tests.referee.palace.deal import ONE_TO_A_RANK
from tests.referee.palace.ranks import RANKS

PALACE_USUAL = {
    "hand_size": (1, 5),
    **dict.fromkeys(["table_size", "face_up", "face_down"], (0, 4)),
    "stock": (0, 20),
    "most_cards": (0, 4),
}


def draw_only_on(rng, ranks):
    """A few ranks, or all, each with a span or a scattering of ranks to go on."""
    table = {}
    for rank in rng.sample(ranks, rng.choice([0, 1, 1, 2, 2, len(ranks)])):
        low, high = sorted(rng.sample(range(len(RANKS) + 1), 2))
        table[rank] = rng.choice([RANKS[low:high], rng.sample(RANKS, rng.randint(0, len(RANKS)))])
    return table


def palace_slant(rng, rules):
    changes = deal_slant(rng) | play_slant(rng) | limit_slant(rng)
    return changes | one_to_a_rank(rng, rules | changes)


def deal_slant(rng):
    """Keys that must meet to reach the table cards, the end of a game or a table of ten."""
    short_stock = {"stock": rng.choice([0, 1, 2, 4, 8])}
    small_deal = {
        "hand_size": rng.randint(1, 3),
        "face_up": rng.randint(0, 3),
        "face_down": rng.randint(0, 2),
    }
    many_alike = {"packs": 2, "stock": 0, "hand_size": rng.randint(1, 2), "face_up": 5}
    # Some table is dealt all of one pack with its jokers, or a card more or fewer.
    hand_size, jokers = rng.choice([(7, 0), (7, 1), (12, 1), (12, 2), (3, 1), (3, 2)])
    tight = {"packs": "auto", "hand_size": hand_size, "jokers": jokers}
    tight |= {"face_up": 3, "face_down": 3}
    slants = [{}, short_stock, short_stock | small_deal, many_alike, tight]
    return rng.choices(slants, weights=[3, 2, 5, 1, 0.6])[0]


def play_slant(rng):
    """Keys that must meet to reach plays out of turn, a four with gaps, or a chain of gifts."""
    out_of_turn = {
        "packs": 2,
        "four_burns": True,
        "out_of_turn": rng.choice(["any", "any", "triple", "match"]),
        "mirror": rng.sample(RANKS, rng.randint(0, 3)),
    }
    see_through = out_of_turn | {
        "transparent": rng.sample(RANKS, rng.randint(2, 6)),
        "four_through_transparent": rng.random() < 0.7,
    }
    gifts = {"give_pile": rng.sample(RANKS, rng.randint(2, 5)), "face_down": rng.randint(0, 1)}
    return rng.choices([{}, out_of_turn, see_through, gifts], weights=[12, 3, 2, 3])[0]


def limit_slant(rng):
    """Keys that must meet for `most_cards` to cut a match short, for a hand to hold only ranks of
    `no_lead`, or for a burn out of turn to pass the lead on."""
    capped = {"packs": 2, "most_cards": rng.choice([1, 2, 2, 2, 3]), "drawn_match": True}
    matching = capped | {"out_of_turn": "match", "hand_with_face_up": rng.random() < 0.5}
    no_lead = {
        "no_lead": rng.sample(RANKS, rng.randint(3, 11)),
        "lead_lowest": rng.random() < 0.5,
    }
    passing = {"packs": 2, "after_burn": "next", "four_burns": True, "out_of_turn": "any"}
    slants = [{}, capped, matching, no_lead, passing]
    return rng.choices(slants, weights=[20, 1, 1, 2, 1])[0]


def one_to_a_rank(rng, rules):
    """Keep apart the keys that may not share a rank, or rules with many would all be refused."""
    changes, taken = {}, set()
    for key in rng.sample(ONE_TO_A_RANK, len(ONE_TO_A_RANK)):
        changes[key] = [rank for rank in map(str, rules[key]) if rank not in taken]
        taken.update(changes[key])
    return changes


def palace_length(rng, rules):
    """Random play is slow to end, so most games are cut off well before the standard limit, and
    sooner if the stock is whole, as then only a long game would get beyond it."""
    limits = [rng.randint(1, 15), 20, 35, 70, 300]
    weights = [20, 50, 20, 8, 2] if rules["stock"] == "all" else [15, 30, 40, 14, 1]
    return {"max_moves": rng.choices(limits, weights)[0]}

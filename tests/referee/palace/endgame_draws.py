"""Random small endgames of Palace for two, under random rules, as `advise` is told of them.

A few cards of a few ranks are dealt, and played at random for a while, so the pile and whatever is
pending on it can really arise. The rules give their effects to those same ranks.
"""

from collections import Counter
from itertools import permutations
from typing import NamedTuple

from tests.referee.palace.deal import ONE_TO_A_RANK, all_cards, refusal
from tests.referee.palace.endgames import OVER, Game, State
from tests.referee.palace.ranks import RANKS, in_order
from tests.referee.transcript import without

RANK_KEYS = [
    *ONE_TO_A_RANK,
    *["wild", "in_rank", "burn", "reset", "transparent", "lower", "lower_blocks", "skip"],
    *["reverse", "again", "no_lead", "no_finish_on"],
]
FLAGS = [
    *["reset_plays_again", "skip_stacks", "again_must", "equal_allowed", "drawn_match"],
    *["four_through_transparent", "voluntary_pickup", "face_up_to_hand", "face_up_sets"],
    "hand_with_face_up",
]
VALUES = {
    **dict.fromkeys(FLAGS, (False, True)),
    "give_to": ("next", "chosen"),
    "most_cards": (0, 1, 2, 3),
    "after_burn": ("same", "next"),
    "four_burns": (True, False, "one_play"),
    "out_of_turn": ("any", "triple", "never", "match"),
    "chance_draw": (False, True, "stuck"),
    "failed_face_up": ("stay", "take_one", "take_rank"),
    "after_pickup": ("next", "previous", "same"),
}
PLAY_KEYS = [*RANK_KEYS, *VALUES, "only_on"]
"""Every key that has a say once the deal and the first move are over, but for `max_moves`."""

SIZES = {4: 6, 5: 14, 6: 14, 7: 3, 8: 1}
"""How many cards are dealt, with a weight for each number."""


class Endgame(NamedTuple):
    """Seat 0 is to decide."""

    rules: dict
    position: dict
    """In the keys of docs/advice.md."""

    lies: list
    """A state for each way in which the hidden cards may lie."""


def draw_endgame(rng, presets, hidden=False, sizes=SIZES):
    while True:
        ranks = rng.sample(RANKS, rng.choice([2, 3, 3, 4, 4, 5]))
        rules = draw_rules(rng, presets, ranks)
        rules["face_down"] = rng.choice([0, 1, 1, 2]) if hidden else 0
        if refusal(rules, 2):
            continue
        game = Game(rules)
        size = rng.choices(list(sizes), list(sizes.values()))[0]
        if not (state := play_a_while(rng, game, deal(rng, game, ranks, size))):
            continue
        if not any(state.face_up + state.face_down):
            rules["face_down"] = "auto"
        if not hidden:
            return Endgame(rules, describe(game, state), [state])
        if endgame := hide(rng, game, state):
            return endgame


def draw_rules(rng, presets, ranks):
    """A preset, as it is or with some keys changed."""
    rules = dict(presets[rng.choice(sorted(presets))])
    rules["jokers"] = 4 if "joker" in ranks else 0
    share = rng.choice([0, 0.15, 0.3, 0.3, 0.5])
    if rng.random() < share:
        rules["packs"] = 2
    for key in RANK_KEYS:
        if rng.random() < share:
            rules[key] = rng.sample(ranks, rng.choice([0, 1, 1, 1, 1, 2]))
    for key, values in VALUES.items():
        if rng.random() < 2 * share:
            rules[key] = rng.choice(values)
    if rng.random() < share:
        beneath = "+".join(rng.sample(ranks, rng.randint(0, len(ranks)))) or "none"
        rules["only_on"] = f"{rng.choice(ranks)}={beneath}"
    return rules | (slant(rng, ranks) if share else {})


def slant(rng, ranks):
    """Keys that must meet for some of them to matter."""
    first, second = [ranks[0]], [ranks[1]]
    gapped_four = {"transparent": second, "four_through_transparent": True, "four_burns": True}
    slants = [
        gapped_four,
        gapped_four | {"out_of_turn": "any"},
        {"lower": first, "wild": second, "lower_blocks": second},
        {"reset": first, "reset_plays_again": True, "again_must": False},
        {"again": first, "skip": rng.choice([first, second])},
        {"wild": first, "in_rank": first, "burn": rng.choice([first, second])},
        {"face_up_to_hand": True, "face_up_sets": False},
        {"give_pile": first, "give_to": rng.choice(VALUES["give_to"])},
    ]
    return rng.choice(slants) if rng.random() < 0.4 else {}


def deal(rng, game, ranks, size):
    """Often with four of the first rank. Face-up cards lie only on a full face-down row."""
    rules = game.rules
    pack = [card for card in all_cards(rules, 2) if card in ranks]
    cards = [ranks[0]] * rng.choice([0, 0, 4])
    if pile := gapped_pile(rng, game, *ranks[:2]):
        cards, size = [ranks[0]] * 4 + [ranks[1]], max(size, 7)
    cards += rng.sample(without(pack, cards), min(size, len(pack)) - len(cards))
    cards = without(cards, pile)
    rng.shuffle(cards)
    cut = rng.randint(1, len(cards) - 1)
    hands, face_up, face_down = [], [], []
    for own in cards[:cut], cards[cut:]:
        down = min(rng.randint(0, rules["face_down"]), len(own))
        most_up = rules["table_size"] if down == rules["face_down"] else 0
        up = min(most_up, rng.choice([0, 0, 1, 2, 3]))
        if rules["face_up_to_hand"]:
            up = min(most_up, max(0, len(own) - down - 1))
        face_down.append(tuple(own[:down]))
        face_up.append(tuple(in_order(own[down : down + up])))
        hands.append(tuple(in_order(own[down + up :])))
    game.pile.take()
    for card in pile:
        game.pile.add([card])
    follow = game.pile.to_follow, game.pile.downwards
    return State(tuple(hands), tuple(face_up), tuple(face_down), pile, *follow)


def gapped_pile(rng, game, rank, cover):
    """Part of a four under a transparent card, where that counts. Random play seldom builds it."""
    effects = game.effects
    if not game.rules["four_through_transparent"] or cover not in effects.transparent:
        return ()
    if rank in effects.burn | effects.give_pile | effects.any_rank | effects.choose_order:
        return ()
    if not {rank, cover} <= effects.followers(rank, rank in effects.lower):
        return ()
    return (rank,) * rng.randint(2, 3) + (cover,)


def play_a_while(rng, game, state):
    """One of the states along some random moves or, more likely if they are all dull, None."""
    met = []
    for _ in range(8):
        if state.decision == OVER:
            break
        met += [state, *drawn_matches(game, state)]
        state = rng.choice(list(game.moves(state).values()))
    met = [each for each in met if can_be_told(game, each)]
    weights = [interest(game, each) for each in met]
    if rng.uniform(0, 20) > sum(weights):
        return None
    state = rng.choices(met, weights)[0]
    if state.seat == 0:
        return state
    return State(*(row[::-1] for row in state[:3]), *state[3:])._replace(seat=0)


def interest(game, state):
    """Most for the rare decisions, and least for a play with no choice."""
    if state.decision != "play":
        return {"gift": 8, "complete": 5}.get(state.decision, 2)
    if len(game.moves(state)) == 1:
        return 0.05
    return 4 if state.again else 2 if state.pile else 0.5


def drawn_matches(game, state):
    """The state as it would be if its player had just played the top card, and drawn its like."""
    hand, effects = state.hands[state.seat], game.effects
    if not (game.rules["drawn_match"] and state.decision == "play" and state.pile):
        return []
    top = state.pile[-1]
    unsettled = effects.again | effects.mirror | effects.any_rank | effects.choose_order
    if top in unsettled or hand.count(top) != 1 or len(hand) != game.rules["hand_size"]:
        return []
    return [state._replace(decision="match", skip=top in effects.skip, again=False)]


def can_be_told(game, state):
    """No key says that a skip is waiting, so it must be one that the top card shows. Nor does any
    say that an offer was declined. At a drawn match, nothing has been named yet."""
    if state.decision == "match" and what_was_named(game, state):
        return False
    game.lay_out(state)
    mid_turn = state.again or state.decision in ("match", "complete", "name", "order")
    shown = mid_turn and game.pile.counted[-1] in game.effects.skip
    return state.skip == shown and not state.declined


def spell(cards):
    return " ".join(cards) or "none"


def describe(game, state):
    position = {
        "hand": spell(state.hands[0]),
        "face_up": spell(state.face_up[0]),
        "face_down": len(state.face_down[0]),
        "their_hand_size": len(state.hands[1]),
        "their_known": spell(state.hands[1]),
        "their_face_up": spell(state.face_up[1]),
        "their_face_down": len(state.face_down[1]),
        "pile": spell(state.pile),
        "stock": 0,
        "decision": state.decision,
    }
    if state.decision in ("match", "complete"):
        position |= {"decision": "offer", "whose_turn": int(state.decision == "complete")}
    if state.again:
        position["again"] = "yes"
    return position | (
        what_was_named(game, state) if state.decision in ("play", "complete") else {}
    )


def what_was_named(game, state):
    """The key `named` or `order`, if the card to follow calls for one."""
    effects = game.effects
    solid = [card for card in state.pile if card not in effects.transparent | effects.mirror]
    if solid and solid[-1] in effects.any_rank:
        return {"named": state.to_follow}
    if solid and solid[-1] in effects.choose_order:
        return {"order": "lower" if state.downwards else "higher"}
    return {}


def hide(rng, game, state):
    """Hide the face-down cards and some of the other hand, or return None if that is no cards or
    too many. Mostly, all but a few of the other cards are named as burnt, to keep the lies few."""
    theirs = state.hands[1]
    unknown = rng.sample(theirs, min(rng.choice([0, 1, 1, 2]), len(theirs)))
    known = without(theirs, unknown)
    hidden = [*unknown, *state.face_down[0], *state.face_down[1]]
    if not 1 <= len(hidden) <= 3:
        return None
    in_play = [card for row in state[:3] for cards in row for card in cards] + list(state.pile)
    gone = without(all_cards(game.rules, 2), in_play)
    is_open = len(hidden) == 1 and len(in_play) <= 5 and rng.random() < 0.5
    spare = gone if is_open else rng.sample(gone, rng.randint(0, 4 - len(hidden)))
    position = describe(game, state)
    position |= {"their_known": spell(known), "burnt": spell(without(gone, spare))}

    pool = Counter(hidden + spare)
    pool = [rank for rank in in_order(pool) for _ in range(min(pool[rank], len(hidden)))]
    first, second = len(unknown), len(unknown) + len(state.face_down[0])
    lies = [
        state._replace(
            hands=(state.hands[0], tuple(in_order([*known, *cards[:first]]))),
            face_down=(cards[first:second], cards[second:]),
        )
        for cards in permutations(pool, len(hidden))
    ]
    return Endgame(game.rules, position, list(dict.fromkeys(lies)))

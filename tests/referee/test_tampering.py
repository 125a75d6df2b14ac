"""The referee can fail: a sound replay with any one thing changed is rejected."""

import json
import random
from collections import Counter
from functools import cache

import pytest

import simulator
from simulator.core.contract.game import find_game, game_names
from tests.referee.draws import USUAL, draw_value
from tests.referee.palace.ranks import RANKS
from tests.referee.transcript import Disagreement
from tests.referee.trials import Trial, judge

SEED = 7
MOST_REPLAYS = 1500
TAMPERED_REPLAYS = 60
CHANGES_OF_EACH_KIND = 3
NOT_JUDGED = {"game", "seed", "number", "seats", "entries", "rules", "x", "y", "angle"}
"""What labels a game, the rules (which have their own test), and what falls to chance."""

SELDOM_FELT = {"target_winner": "standard:target=1"}
"""Keys that random rules too seldom bring into play, with rules that do."""

each_game = pytest.mark.parametrize("game", game_names())


@cache
def replay_text(game, index):
    judge(replay := Trial(game, SEED, index).replay(0))
    return json.dumps(replay)


def replays(game, count):
    """Fresh copies of sound replays, each under other rules."""
    return (json.loads(replay_text(game, index)) for index in range(count))


def telling_replays(game, name):
    if name not in SELDOM_FELT:
        return replays(game, MOST_REPLAYS)
    options = {"rules": SELDOM_FELT[name], "seed": SEED}
    sound = (simulator.replay(game, number=number, **options).to_dict() for number in range(200))
    return (replay for replay in sound if judge(replay) is None)


def is_rejected(replay):
    try:
        judge(replay)
    except Disagreement:
        return True
    return False


def places(node, path=()):
    """Every list or dict in a replay, with each of its keys and the names that lead there."""
    for key, value in node.items() if isinstance(node, dict) else enumerate(node):
        if key not in NOT_JUDGED:
            here = (*path, key if isinstance(key, str) else "*")
            yield node, key, "/".join(here)
            if isinstance(value, dict | list):
                yield from places(value, here)


def changes(value, game):
    """Wrong values of much the same form."""
    match value:
        case bool():
            return {"negated": not value}
        case int() | float():
            return {"raised": value + 1}
        case None:
            return {"set": 0}
        case str():
            cards = ["2", "3"] if game == "palace" else ["2C", "3C"]
            return {"replaced": cards[value == cards[0]]}
        case [*front, last]:
            return {"shortened": front, "lengthened": [*value, last]}
    return {}


@each_game
def test_any_changed_field_is_rejected(game):
    rng = random.Random(SEED)
    tried, missed = Counter(), set()
    for replay in replays(game, TAMPERED_REPLAYS):
        found = list(places(replay))
        for node, key, path in rng.sample(found, len(found)):
            value = node[key]
            for how, wrong in changes(value, game).items():
                if tried[kind := f"{path} {how}"] < CHANGES_OF_EACH_KIND:
                    tried[kind] += 1
                    node[key] = wrong
                    missed |= set() if is_rejected(replay) else {kind}
                    node[key] = value
    assert len(tried) > 50
    assert not missed


@each_game
@pytest.mark.parametrize(
    ("tamper", "message"),
    [
        (lambda step: step["legal"].remove(step["action"]), "legal actions: missing"),
        (lambda step: step["legal"].append("cheat"), r"legal actions: extra \['cheat'\]"),
        (lambda step: step["legal"].append(step["action"]), "legal actions: too often"),
        (lambda step: step.update(action="cheat"), "not a legal action"),
        (lambda step: step.update(seat=step["seat"] + 1), "by the rules, seat . has a"),
        (lambda step: step.update(peeked=True), "by the rules there is none"),
        (lambda step: step.pop("known"), "`known` is 'missing'"),
    ],
)
def test_a_rejection_says_what_is_wrong_and_where(game, tamper, message):
    replay = Trial(game, SEED, "standard").replay(0)
    tamper(replay.get("hands", [replay])[0]["steps"][0])
    with pytest.raises(Disagreement, match=rf"(?s){message}.*at steps\[0\]"):
        judge(replay)


@pytest.mark.parametrize(
    ("game", "name"),
    [
        (game, key.name)
        for game in game_names()
        for key in find_game(game).schema.keys
        if key.name != "show_takes"  # It changes nothing that a perfect memory knows.
    ],
)
def test_the_referee_heeds_each_key(game, name):
    kind = next(key.kind for key in find_game(game).schema.keys if key.name == name)
    rng = random.Random(SEED)
    for replay in telling_replays(game, name):
        replay["rules"][name] = draw_value(rng, kind, USUAL[game].get(name), RANKS)
        if is_rejected(replay):
            return
    pytest.fail(f"every game passed under another `{name}` than it was played with")


@pytest.mark.parametrize(
    ("game", "rules", "name", "played", "claimed"),
    [
        ("palace", {}, "most_cards", 1, 2),
        ("palace", {}, "most_cards", 2, 0),
        ("palace", {}, "after_burn", "next", "same"),
        ("palace", {}, "no_lead", [2, 3], []),
        ("palace", {}, "packs", "auto", 2),
        ("rummy", {}, "pile_penalty", 50, 25),
        ("rummy", {}, "take_needs_meld", True, False),
        ("rummy", {"top_discard": "free"}, "discard_taken", True, False),
        ("rummy", {"leftovers": "to_winner"}, "meld_points", False, True),
    ],
)
def test_two_values_that_are_both_allowed_are_told_apart(game, rules, name, played, claimed):
    """A value that is drawn at random may be rejected only because it makes rules to refuse."""
    rules = rules | ({"hands": 1} if game == "rummy" else {})
    for one, other in [(played, claimed), (claimed, played)]:
        options = {"rules": rules | {name: one}, "seed": SEED}
        rejected = 0
        for number in range(5):
            replay = simulator.replay(game, ["random"] * 2, number=number, **options).to_dict()
            judge(replay)
            replay["rules"][name] = other
            rejected += is_rejected(replay)
        assert rejected

"""The PettingZoo environment."""

import copy
import importlib.util
import pickle
import re

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

import simulator
from simulator import InputError
from simulator.core.contract.game import find_game
from simulator.interactive.environment import ActionBuilder
from tests.games.cases import each_game, each_preset
from tests.interactive.cases import each_rule_set, random_play, short, until

WILD = "standard:packs=2,jokers=4,wild_rank=2,hand_size=15,hands=1"


@each_preset
@pytest.mark.filterwarnings("ignore::UserWarning:pettingzoo")  # Its own masked games get these.
def test_pettingzoos_own_tests_pass(game, preset):
    api_test(simulator.env(game.name, **short(game, preset)), num_cycles=40)
    seed_test(lambda: simulator.env(game.name, **short(game, preset)), num_cycles=40)


def built_by(builder):
    """Every action to which the masks lead, by parts in order. None may be a dead end."""
    assert builder.mask.any()
    last = max(np.flatnonzero(builder.taken), default=0)
    for step in np.flatnonzero(builder.mask):
        further = copy.copy(builder)
        further.taken = builder.taken.copy()
        if (action := further.take(step)) is not None:
            yield action
        elif step >= last:
            yield from built_by(further)
        else:
            assert further.mask.any()


def check_masks(builder, played):
    builder.begin(played.decision, played.legal_actions())
    assert set(built_by(builder)) == set(played.legal_actions())


@each_rule_set
def test_the_masks_lead_to_every_legal_action_and_to_no_dead_end(game, rules):
    builder = ActionBuilder(game)
    for played in random_play(game, rules):
        if 0 < len(played.legal_actions()) < 100:
            check_masks(builder, played)


def test_the_masks_lead_to_each_of_a_thousand_plays():
    played = until(
        "rummy", lambda seen: 1000 < len(seen.legal_actions) < 2000, "random", rules=WILD
    )
    check_masks(ActionBuilder(find_game("rummy")), played)


def test_random_masked_play_reaches_every_kind_of_rummy_play():
    env, chance, texts = simulator.env("rummy", rules=WILD), np.random.default_rng(1), []
    for seed in range(25):
        env.reset(seed)
        while not env.game.over:
            env.step(chance.choice(np.flatnonzero(env._builder.mask)))
        texts += [move.action.text for move in env.game.history]
    kinds = [
        f"^{kind} {cards}"
        for kind in ("run", "set", "lay_off")
        for cards in ("[^=]*$", ".*joker=", ".*wild=")
    ]
    for kind in [
        *kinds,
        r"^run A.\(low\)",
        r"^set .*(\w\w) \1",
        r"^lay_off \S+ \S+ on",
        "^take [2-9]",
    ]:
        assert any(re.search(kind, text) for text in texts), kind


@each_game
def test_an_episode_is_the_game_of_its_seed_and_rewards_the_winner(game):
    env, rewards = simulator.env(game.name), {}
    env.reset(seed=3)
    env.reset()
    for agent in env.agent_iter():
        _, reward, terminated, truncated, _ = env.last(observe=False)
        if terminated or truncated:
            rewards[agent] = reward
            env.step(None)
        else:
            env.step_as("expert")
    replay = simulator.replay(game.name, ["expert"], seed=3, number=1, fixed_seats=True).to_dict()
    assert env.game.to_dict() == replay
    assert [rewards[agent] for agent in env.possible_agents] == [
        2 * win - 1 for win in replay["result"]["wins"]
    ]


def test_a_game_that_reaches_its_limit_is_truncated():
    env = simulator.env("palace", rules={"max_moves": 10})
    while not env.game.over:
        env.step_as("random")
    assert env.last()[1:4] == (0, False, True)


@pytest.mark.parametrize("action", [-1, 10**6, None, 1.5, "stop"])
def test_an_action_outside_the_mask_is_refused_and_changes_nothing(action):
    env = simulator.env("palace")
    before = env.last()[0]
    with pytest.raises(InputError, match=r"mask does not allow .* \(face up |is a whole number"):
        env.step(action)
    assert all(np.array_equal(before[key], env.last()[0][key]) for key in before)
    assert not env.observe("player_1")["action_mask"].any()


def test_a_missing_extra_says_how_to_install_it(monkeypatch):
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    with pytest.raises(InputError, match=r"pip install '\.\[rl\]'"):
        simulator.env("palace")


@pytest.mark.parametrize("name", ["palace", "rummy"])
def test_a_pickled_copy_carries_on_from_the_same_position(name):
    env = simulator.env(name)
    env.reset(seed=1)
    env.step_as("random")
    twin = pickle.loads(pickle.dumps(env))
    for each in (env, twin):
        each.step_as("random")
    assert (twin.last()[0]["observation"] == env.last()[0]["observation"]).all()


def test_a_player_who_went_out_is_terminated_though_the_rest_are_truncated():
    env, seen = simulator.env("palace", players=3, rules={"max_moves": 70}), set()
    for seed in range(60):
        env.reset(seed=seed)
        while not env.game.over:
            env.step_as("lowest")
        for agent, seat in zip(env.agents, env.game.observe(0).seats, strict=True):
            has_ended = env.game.result["finished"] or not seat.cards_left
            assert (env.terminations[agent], env.truncations[agent]) == (has_ended, not has_ended)
        seen.add(sum(env.terminations.values()))
    assert seen == {0, 1, 3}


def test_an_array_of_one_is_played_and_any_other_shape_or_type_is_blamed():
    env = simulator.env("palace")
    env.reset(seed=1)
    legal = np.flatnonzero(env.last()[0]["action_mask"])
    for action, blame in [(legal[:2], r"shape \(2,\)"), (float(legal[0]), "not the float")]:
        with pytest.raises(simulator.InputError, match=blame):
            env.step(action)
    before = env.last()[0]["observation"]
    env.step(legal[:1])
    assert (env.last()[0]["observation"] != before).any()


@pytest.mark.parametrize("game", ["palace", "rummy"])
def test_an_agent_takes_a_seat_and_plays_as_it_did_in_the_environment(game):
    def choose(observed):
        allowed = np.flatnonzero(observed["action_mask"])
        return allowed[int(observed["observation"].sum() * 100) % len(allowed)]

    table = simulator.env(game, rules={"hands": 1} if game == "rummy" else None)
    table.reset(seed=4)
    seated, spec = table.game.copy(), table.policy(choose)
    first = table.encode(seated.observe())
    assert all(np.array_equal(first[key], each) for key, each in table.last()[0].items())
    while not table.game.over:
        table.step(choose(table.last()[0]))
    while not seated.over:
        seated.step(spec)
    assert seated.history == table.game.history
    found = simulator.tournament(game, [spec, "random"], games=4, seed=1, progress=False)
    assert set(found.summary()["strategy"]) == {"choose", "random"}
    with pytest.raises(simulator.RunError, match="2 players"):
        simulator.new_game(game, players=3, seed=1).step(spec)

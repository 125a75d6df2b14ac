"""A policy that returns DEFER leaves the decision to the policy that it replaced."""

import pytest

import simulator
from simulator import InputError, Param, palace, rummy
from simulator.policies.strategy_specs import parse_strategy
from tests.runs.helpers import QUIET


def games(game, spec, **more):
    options = {"games": 60, "seed": 2, **QUIET, **more}
    return (
        simulator.simulate(game, [spec, "random"], **options)
        .games.drop(columns="strategy")
        .to_dict()
    )


@pytest.mark.parametrize("python", [False, True])
@pytest.mark.parametrize("base", ["expert", "random", "lowest:play=split,play.split_from=9"])
def test_one_that_always_defers_plays_the_games_of_its_base(base, python):
    @palace.policy("play", python=python)
    def silent(view, params):
        return palace.DEFER

    palace.strategy("quiet", base=base, play=silent)
    assert games("palace", "quiet") == games("palace", base)


@pytest.mark.parametrize("more", [{}, {"jit": False, "games": 3}])
def test_one_habit_on_a_base_is_the_base_with_that_habit_written_in(more):
    @rummy.policy("draw", under=Param(3, low=0, high=9))
    def wait(view, params):
        return rummy.STOCK if view.pile_size < params.under and view.stock_size else rummy.DEFER

    assert games("rummy", "greedy:draw=wait,draw.under=0", **more) == games(
        "rummy", "greedy", **more
    )
    habit, usual = (games("rummy", each, **more) for each in ("greedy:draw=wait", "greedy"))
    assert habit != usual


def test_it_defers_only_where_it_has_no_opinion():
    @palace.policy("play")
    def high_early(view, params):
        return palace.play(palace.highest(view.playable), 1) if view.stock_size else palace.DEFER

    played, asked = simulator.new_game("palace", seed=1), set()
    while not played.over:
        if played.decision == "play":
            seen, own = played.observe(), played.action_of("master:play=high_early")
            asked.add(bool(seen.stock_size))
            if seen.stock_size:
                assert own.cards == (max(seen.playable),)
            else:
                assert own == played.action_of("master")
        played.step("lowest")
    assert asked == {False, True}


def test_habits_stack_and_keys_reach_the_policy_beneath():
    @palace.policy("play")
    def first(view, params):
        return palace.DEFER

    @palace.policy("play")
    def second(view, params):
        return palace.DEFER

    palace.strategy("one", base="master", play=first)
    game = simulator.new_game("palace")._setup.game
    chain = parse_strategy(game, "one:play=second,level=3").choices["play"].chain()
    assert [each.policy.name for each in chain[:2]] == ["second", "first"]
    assert games("palace", "one:play=second,level=3") == games("palace", "master:level=3")


def test_it_defers_in_rollouts():
    @palace.policy("play")
    def silent(view, params):
        return palace.DEFER

    def values(coach):
        asked = {"hand": "3 5 9", "pile": "3", "games": 200, "seed": 1, "seats": coach}
        return simulator.advise("palace", **asked, **QUIET).summary()["value"].tolist()

    assert values("expert:play=silent") == values("expert")


def test_a_person_cannot_defer():
    with pytest.raises(InputError):
        simulator.new_game("palace", seed=1).apply(palace.DEFER)

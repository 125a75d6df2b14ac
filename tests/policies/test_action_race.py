"""How a budget of rollouts is spent."""

from collections import Counter

from simulator.core.contract.rollouts import MOST_CANDIDATES, Race
from simulator.core.jit import new
from simulator.policies.search import begin_race, end_lap, enter, is_open, leader, set_race


def run(values, rollouts=300, patience=0.5, trust=0.0):
    """The winner, and each action's rollouts. Action 0 is the favourite."""
    race, spent = new(Race), Counter()
    set_race(race, rollouts, patience, trust, spread=0.5)
    begin_race(race, 0)
    for action in range(len(values)):
        enter(race, action)
    while is_open(race):
        for index in range(race.running):
            race.totals[index] += values[race.actions[index]]
            spent[race.actions[index]] += 1
        end_lap(race)
    return race.actions[leader(race)], spent


def test_a_poor_action_is_dropped_early_and_the_rest_share_the_budget():
    winner, spent = run([0.5, 0.0, 0.501])
    assert winner == 2
    assert spent[1] < 10 and spent[0] == spent[2] > 100
    assert spent.total() <= 300


def test_an_easy_decision_leaves_the_budget_unspent():
    winner, spent = run([0.0, 1.0])
    assert (winner, spent.total()) == (1, 10)


def test_the_favourite_wins_a_tie_and_with_trust_a_close_race():
    assert run([0.5, 0.5])[0] == 0
    assert run([0.5, 0.51], trust=0)[0] == 1
    assert run([0.5, 0.51], trust=4)[0] == 0
    assert run([0.5, 0.6], trust=4)[0] == 1


def test_with_too_small_a_budget_the_favourite_is_taken():
    assert run([0.0, 1.0, 1.0], rollouts=2) == (0, {})


def test_a_full_race_takes_no_more():
    assert len(run([0.5] * 2 * MOST_CANDIDATES)[1]) == MOST_CANDIDATES

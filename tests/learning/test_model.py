"""The loss, its gradients and the credit for actions, against answers worked out by hand."""

import math

import jax
import numpy as np
import pytest

from simulator.core.contract.game import find_game
from simulator.core.jit import new, new_rows
from simulator.learning.backward import Outputs
from simulator.learning.curriculum import Scenario
from simulator.learning.model import Trainer, loss
from simulator.learning.samples import ABSENT, Sample, Trajectory, explore, give_credit, note_turn
from simulator.learning.self_play import SelfPlay
from simulator.network.layers import SCORE_UNIT, SUM_BITS, Workspace
from simulator.network.weights import Weights
from simulator.policies.strategy_specs import parse_strategy
from tests.games.cases import each_game
from tests.learning.agreement import agreement, in_floats, master_weights

PALACE = find_game("palace")


def loss_of(chance_before, advantage, exploration=0.0, critic=0.0, heat=1.0):
    """Of one sample, whose action now has a chance of 3 in 4 at the usual heat."""
    outputs = Outputs(np.log([[3.0, 1.0, 9.0, 9.0]]), np.array([[critic, 0, 0]]))
    targets = {"log_chance": math.log(chance_before), "advantage": advantage, "weight": 2.0}
    targets |= {"boosts": [0, 0, ABSENT, ABSENT], "values": [0.0] * 3, "heat": heat}
    return float(
        loss(outputs, {key: np.array([each]) for key, each in targets.items()}, exploration)
    )


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ((0.75, 2.0), -2.0),
        ((0.375, 2.0), -1.5 * 2.0),  # Twice as likely, but the gain stops at half as likely again.
        ((0.375, -2.0), 2 * 2.0),  # A loss does not stop.
        ((1.0, -2.0), 0.75 * 2.0),
        ((0.75, 0.0, 0.1), 0.1 * (0.75 * math.log(0.75) + 0.25 * math.log(0.25))),
        ((0.75, 0.0, 0.0, 0.5), 8 * 0.5**2 / 2),
        ((math.sqrt(3) / (math.sqrt(3) + 1), 2.0, 0.0, 0.0, 2.0), -2.0),
    ],
)
def test_the_loss_is_ppos(given, expected):
    assert loss_of(*given) == pytest.approx(expected, abs=1e-5)


def test_credit_passes_back_through_a_seats_own_decisions():
    trajectory, samples = new(Trajectory), new_rows(Sample, 3)
    trajectory.length, trajectory.outlooks[0][0] = 3, 1.0
    for index, (seat, forecast, critic) in enumerate([(0, 0.1, 0.3), (1, 0, 0.5), (0, 0, 0.6)]):
        turn = trajectory.turns[index]
        turn.seat, turn.sample = seat, index
        turn.forecasts[0], turn.expected[0] = forecast, forecast + critic
    give_credit(trajectory, samples)
    first = 0.6 + 0.8 * (1 - 0.6)
    assert samples["targets"]["advantage"] == pytest.approx([first - 0.4, -0.5, 0.4])
    assert samples["targets"]["values"][:, 0] == pytest.approx([first - 0.1, 0.0, 1.0])


def test_a_few_compared_actions_stand_for_all_and_weights_undo_the_thinning():
    chances = np.array([0.8, 0.08, 0.05, 0.03, 0.02, 0.01, 0.01])
    trajectory, work, samples, turns = new(Trajectory), new(Workspace), new_rows(Sample, 1500), 1500
    work.choices, work.scores[: len(chances)] = len(chances), np.log(chances) * SCORE_UNIT
    for index in range(len(chances)):
        work.described[index].items[0] = index
    with np.errstate(over="ignore"):
        for _ in range(turns):
            note_turn(trajectory, samples, work, explore(trajectory, work), 0, (0.0,) * 3)
    kept = samples[: trajectory.samples]
    actions, targets = kept["compared"]["items"][:, :, 0], kept["targets"]
    sums = (chances[actions] * np.exp(targets["boosts"])).sum(axis=1)
    assert abs(sums.mean() - 1) < 4 * sums.std() / math.sqrt(len(sums))
    shares = np.bincount(actions[:, 0], targets["weight"]) / turns
    assert shares == pytest.approx(chances, abs=4 * math.sqrt(0.8 * 1.25 * 0.36 / turns))


def rounded(sums):
    """As the player rounds, so that a unit near zero is awake for both or for neither."""
    return sums + jax.lax.stop_gradient(jax.numpy.floor(sums * 2**SUM_BITS) / 2**SUM_BITS - sums)


@each_game
def test_our_gradients_are_those_that_jax_finds(game):
    weights, expert = master_weights(game), parse_strategy(game, "expert")
    scenario = Scenario(game.schema.preset(), 2, 1, expert, 2, 100)
    played = SelfPlay(weights, expert, {0: scenario}, 1000).chunk_player(1, True).play(range(1))
    samples, floats = played["samples"][:128], weights.floats()
    targets = {name: samples["targets"][name] for name in samples["targets"].dtype.names}
    lists = [samples[name] for name in ("position", "compared", "secrets")]
    expected = jax.grad(lambda own: loss(in_floats(own, *lists, rounded), targets, 0.01))(floats)
    found = Trainer(game, floats).gradients(samples, np.arange(len(samples)), 0.01)
    for name, gradient in expected.items():
        assert np.linalg.norm(found[name] - gradient) < 0.02 * np.linalg.norm(gradient), name


@each_game
def test_whole_numbers_choose_as_floats_do(game):
    """The floats are the shipped weights, moved at random by as much as rounding can have."""
    generator, weights = np.random.default_rng(1), master_weights(game)
    blurred = {
        name: each + generator.uniform(-0.49, 0.49, each.shape)
        for name, each in weights.tensors.items()
    }
    assert agreement(game, Weights(game, blurred).floats(), 1000) >= 0.98

"""The vector primitives give known answers, compiled as in Python, even where sums wrap round."""

import math

import numpy as np
import pytest

from simulator.compiler.native import native
from simulator.core.engine.random_streams import Stream
from simulator.core.jit import new
from simulator.network.layers import (
    DEGREES,
    LANES,
    SCORE_UNIT,
    Workspace,
    dot,
    evaluate,
    in_pairs,
    sum_rows,
    weigh,
)
from simulator.network.softmax import LIKELIEST, draw_action, odds
from simulator.network.weights import Weights, shapes
from tests.games.cases import GAMES


def whole(*numbers):
    return np.resize(np.array(numbers, np.int16), LANES)


def test_rows_are_summed_onto_the_start():
    total, table = whole(0), np.array([whole(1, 2), whole(10, 20), whole(100, 200)])
    sum_rows(total, whole(5), table, np.array([2, 0, 2, 1]), 3)
    assert total.tolist() == whole(206, 407).tolist()


def test_products_are_summed_in_32_bits():
    assert dot(whole(300, -2), whole(400, 5)) == 32 * (120_000 - 10)


def test_a_matrix_in_pairs_multiplies_as_the_matrix_does():
    matrix = np.array([whole(1, 0), whole(0, 1), whole(2, -2), whole(8, 0)])
    outputs = whole(0)
    weigh(outputs, np.array([4, 12, 20, 1], np.int16), in_pairs(matrix), 2)
    assert outputs.tolist() == whole((4 + 40 + 8) // 4, (12 - 40) // 4).tolist()


@pytest.mark.parametrize("largest", [200, 32767])
def test_machine_code_scores_as_python_does(largest):
    generator, game = np.random.default_rng(1), GAMES[0]
    tensors = {
        name: generator.integers(-largest, largest, shape, np.int16)
        for name, shape in shapes(game).items()
    }
    network, sheets = Weights(game, tensors).network(), [new(Workspace), new(Workspace)]
    for _ in range(20):
        sheets[0].choices = generator.integers(1, 9)
        for seen in (sheets[0].position, sheets[0].secrets, *sheets[0].described[:8]):
            seen.count = generator.integers(1, len(seen.items))
            seen.items[:] = generator.integers(0, 100, len(seen.items))
        sheets[0].start[:] = network.trunk_bias
        sheets[1].base[:] = sheets[0].base
        assert evaluate(sheets[0], network) == native(evaluate)(sheets[1], network)
        assert sheets[0].tobytes() == sheets[1].tobytes()
        assert len(set(sheets[0].scores[: sheets[0].choices])) == sheets[0].choices


def test_scores_become_chances_as_the_exponential_makes_them():
    for gap in (0, 0.1, 0.7, 1, 2.5, 6):
        assert odds(round(gap * SCORE_UNIT)) / LIKELIEST == pytest.approx(math.exp(-gap), rel=0.01)


@pytest.mark.parametrize("temperature", [DEGREES // 2, 3 * DEGREES])
def test_a_near_best_action_is_drawn_more_often_than_an_absurd_one(temperature):
    scores, work, stream, draws = np.array([-1, 0, -4]), new(Workspace), new(Stream), 3000
    work.choices, work.scores[:3], work.temperature = 3, scores * SCORE_UNIT, temperature
    shares = np.bincount([native(draw_action)(work, 1, stream) for _ in range(draws)], minlength=3)
    chances = np.exp(scores * DEGREES / temperature)
    assert shares / draws == pytest.approx(chances / chances.sum(), abs=4 * 0.5 / draws**0.5)

"""What runs is what the user wrote, and a run that cannot follow its seed says so."""

import collections
import functools
import random
import sys

import numba
import numpy as np
import pytest

import simulator
from simulator import palace

QUIET = {"seed": 1, "progress": False}


def plain_half(x):
    return x / 2


def narrow_sum(x):
    total = x + 255
    return total  # noqa: RET504


def inverse(x):
    return 1 / (x - 1) < np.inf


plain_third = numba.njit("int64(int64)")(lambda x: x / 3)


@numba.njit("int64(int64)")
def halved_down(x):
    return plain_third(x) if x < 2 else halved_down(x - 1)


def moves(name, **options):
    run = simulator.simulate("palace", [f"lowest:play={name}", "lowest"], **(QUIET | options))
    return run.games["moves"].tolist()


ZERO_AT_ONE = {
    "signature": lambda: numba.njit("int64(int64)")(plain_half),
    "two signatures": lambda: numba.njit(["int64(int64)", "float64(float64)"])(plain_half),
    "recursive": lambda: halved_down,
    "cfunc": lambda: numba.cfunc("int64(int64)")(plain_half),
    "vectorize": lambda: numba.vectorize(["int64(int64)"])(plain_half),
    "locals": lambda: numba.njit(locals={"total": numba.uint8})(narrow_sum),
    "error_model": lambda: numba.njit(error_model="numpy")(inverse),
}


@pytest.mark.parametrize("kind", ZERO_AT_ONE)
def test_a_decorators_options_are_honoured(kind):
    helper = ZERO_AT_ONE[kind]()
    assert getattr(helper, "ctypes", helper)(1) == 0

    @palace.policy("play")
    def mine(view, params):
        return palace.play(palace.highest(view.playable) if helper(1) else low(view), 1)

    @palace.policy("play")
    def meant(view, params):
        return palace.play(low(view), 1)

    assert moves("mine", games=20) == moves("meant", games=20)
    if kind == "signature":
        assert moves("mine", games=2, jit=False) == moves("meant", games=2)


def low(view):
    return palace.lowest(view.playable)


@pytest.mark.parametrize("jit", [True, False])
def test_an_exit_in_a_policy_is_a_failure_with_its_line(jit):
    @palace.policy("play", python=True)
    def exits(seen, params):
        sys.exit()

    with pytest.raises(simulator.RunError, match=r"(?s)exits tried to exit.*`sys.exit\(\)`"):
        moves("exits", games=5, jit=jit)
    game = simulator.new_game("palace", rules={"swap": False}, seed=1)
    with pytest.raises(simulator.RunError, match="tried to exit"):
        game.step("lowest:play=exits")


@functools.cache
def table():
    return collections.Counter()


@functools.cache
def doubled(rank):
    return 2 * rank


def cached(seen, params):
    table()[seen.top] += 1
    return seen.legal_actions[table()[seen.top] % len(seen.legal_actions)]


def imported(seen, params):
    import random

    return random.choice(seen.legal_actions)


def global_random(seen, params):
    return random.choice(seen.legal_actions)


def unseeded(seen, params):
    return np.random.default_rng().choice(seen.legal_actions)


def set_order(seen, params):
    return next(iter({str(action) for action in seen.legal_actions}))


def innocent(seen, params):
    best = min({doubled(action.rank) for action in seen.legal_actions})
    return seen.rng.choice([each for each in seen.legal_actions if doubled(each.rank) == best])


@pytest.mark.parametrize(
    ("policy", "threads"),
    [(cached, 2), (imported, 2), (global_random, 1), (unseeded, 1), (set_order, 1), (innocent, 2)],
)
def test_a_python_policy_that_does_not_follow_the_seed_is_found_out(policy, threads, capsys):
    palace.policy("play", python=True)(policy)
    moves(policy.__name__, games=30, threads=threads)
    notes = capsys.readouterr().err
    assert notes.count("follow the seed") == (policy is not innocent)
    assert (policy.__name__ in notes) == (policy is not innocent)

"""The losses, their gradients, and Adam. No other file imports JAX or Optax."""

import os
from functools import partial
from typing import Any, Final
from unittest.mock import patch

import numpy as np

from simulator.compiler.native import native
from simulator.core.contract.game import Game
from simulator.core.contract.network import VALUES
from simulator.core.jit import Rows, aligned_zeros, dtype_of, new
from simulator.learning.backward import Layers, Outputs, Slopes, backward, forward, round_into
from simulator.network.layers import Network, Workspace
from simulator.network.weights import (
    BITS,
    MATRICES,
    PLAYER,
    READER,
    Tensors,
    lay_out_matrices,
    layout,
    shapes,
)

with patch.dict(os.environ):  # JAX sets variables as it starts, which are not ours to leave behind.
    import jax
    import jax.numpy as jnp
    import optax

    jax.devices()

CLIP: Final = 0.5
"""PPO's ε: an action gains nothing by becoming more than this much likelier, as a share."""

VALUE_WEIGHTS: Final = (8.0, 6.0, 3.0)
_LONGEST_GRADIENT = 1.0
_WEIGHT_DECAY = 0.02
_ADAM = optax.scale_by_adam(b2=0.995, eps=1e-6)
_NEIGHBOURS = (0.65, 0.3, 0.15)
"""How much an input shares of the changes to itself, and to those one and two steps from it."""

_SPREADS = {"position": 0.08, "action": 0.12, "secret": 0.05, "gate_bias": 0.1}
_SPREADS |= {"context": 0.06, "gate": 0.01, "critic": 0.1, "values": 0.03}
"""Of the weights at the start. The others are 0."""

_WAKING_BIAS = -0.2  # so that most units are at rest, and cost nothing

Params = dict[str, Any]


def loss(outputs: Outputs, targets: Params, exploration: Any) -> Any:
    """PPO's clipped objective, with a bonus for entropy and the errors of the values."""
    boosts, advantage = targets["boosts"], targets["advantage"]
    log_chances = jax.nn.log_softmax(outputs.scores / targets["heat"][:, None] + boosts)
    ratio = jnp.exp(jnp.minimum(log_chances[:, 0] - targets["log_chance"], 1.0))
    gain = jnp.minimum(ratio * advantage, ratio.clip(1 - CLIP, 1 + CLIP) * advantage)
    entropy = -(jnp.exp(log_chances) * (log_chances - boosts)).sum(axis=1)
    errors = optax.l2_loss(outputs.values, targets["values"]) @ jnp.array(VALUE_WEIGHTS)
    return jnp.average(errors - gain - exploration * entropy, weights=targets["weight"])


def reading_loss(outputs: Outputs, targets: Params, _exploration: Any) -> Any:
    """How surprising the real cards are."""
    log_chances = jax.nn.log_softmax(outputs.scores + targets["boosts"])
    return -(targets["shares"] * log_chances).sum(axis=1).mean()


_LOSSES = {PLAYER: loss, READER: reading_loss}


@partial(jax.jit, static_argnums=3)
@jax.grad
def _slopes(outputs: Outputs, targets: Params, exploration: Any, role: str) -> Any:
    return _LOSSES[role](outputs, targets, exploration)


def _smoothed(changes: Params, follows: Params) -> Params:
    """Shares each change with the neighbouring steps of its scale: 7 cards are much like 8."""
    shared = dict(changes)
    for name, links in follows.items():
        change, linked = changes[name], jnp.ones_like(links)
        shared[name] = _NEIGHBOURS[0] * change
        for distance, share in enumerate(_NEIGHBOURS[1:], 1):
            linked *= jnp.roll(links, distance - 1, axis=0)  # to the row so far before
            near = linked[distance:] * share
            shared[name] += jnp.pad(near * change[:-distance], ((distance, 0), (0, 0)))
            shared[name] += jnp.pad(near * change[distance:], ((0, distance), (0, 0)))
    return shared


@partial(jax.jit, donate_argnums=(0, 1))
def _update(params: Params, adam: Any, gradients: Params, follows: Params, rate: Any) -> Any:
    scale = jnp.minimum(1, _LONGEST_GRADIENT / optax.tree.norm(gradients))
    steps, adam = _ADAM.update(optax.tree.scale(scale, _smoothed(gradients, follows)), adam)
    steps = optax.tree.add_scale(_smoothed(steps, follows), _WEIGHT_DECAY, params)
    return optax.tree.add_scale(params, -rate, steps), adam


def random_weights(game: Game, seed: int, role: str = PLAYER) -> Tensors:
    """Those for the rules are 0, so that a rule that is never trained on changes nothing."""
    generator = np.random.default_rng(seed)
    floats = {
        name: generator.normal(0, _SPREADS.get(name, 0), shape).astype(np.float32)
        for name, shape in shapes(game, role).items()
    }
    names = layout(game, role)["position"].names
    floats["position"][[name.startswith("rule ") for name in names]] = 0
    smoothed = _smoothed(floats, _follows(game, role))
    return {name: np.asarray(each) for name, each in smoothed.items()}


def with_all_units(game: Game, floats: Tensors, seed: int) -> Tensors:
    """A unit with no weights can never learn, so it gets some, but as yet no say in the scores."""
    fresh, woken = random_weights(game, seed), dict(floats)
    is_idle = ~floats["position"].any(axis=0)
    woken["position"] = np.where(is_idle, fresh["position"], floats["position"])
    woken["trunk_bias"] = np.where(is_idle, np.float32(_WAKING_BIAS), floats["trunk_bias"])
    for name in ("action", "secret"):
        woken[name] = np.where(floats[name].any(axis=0), floats[name], fresh[name])
    return woken


def _follows(game: Game, role: str) -> Params:
    return {name: jnp.float32(each.follows)[:, None] for name, each in layout(game, role).items()}


def _on_cpu(tensors: Tensors) -> Params:
    """Our kernels read them where they lie. JAX then works there too, whatever else it may have."""
    return {name: jnp.array(each, device=jax.devices("cpu")[0]) for name, each in tensors.items()}


class Trainer:
    def __init__(self, game: Game, state: Tensors, role: str = PLAYER) -> None:
        """`state` is the weights as floats, and may have all else that `state` gave too."""
        self._params = _on_cpu({name: state[name] for name in shapes(game, role)})
        self._adam: Any = _ADAM.init(self._params)
        if "mu/position" in state:
            mu, nu = (_on_cpu({n: state[f"{m}/{n}"] for n in self._params}) for m in ("mu", "nu"))
            self._adam = self._adam._replace(count=jnp.int32(1 << 20), mu=mu, nu=nu)
        self._role, self._follows = role, _follows(game, role)
        self._round_into = native(round_into)
        self._network: Any = aligned_zeros((1,), dtype_of(Network))[0]
        self._work, self._slopes = new(Workspace), new(Slopes)
        self._gradients = Layers(*(_aligned(each.shape) for each in self._rounded()))
        self._forward, self._backward = native(forward), native(backward)

    def floats(self) -> Tensors:
        return {name: np.array(each) for name, each in self._params.items()}

    def state(self) -> Tensors:
        moments = {"mu": self._adam.mu, "nu": self._adam.nu}
        named = {f"{m}/{name}": each for m in moments for name, each in moments[m].items()}
        return self.floats() | {name: np.array(each) for name, each in named.items()}

    def gradients(self, samples: Rows, order: Any, exploration: float) -> Params:
        """For the samples whose numbers are in `order`. They are good until the next call."""
        weights, found = self._rounded(), self._gradients
        targets, size = samples["targets"][order], len(order)
        columns = {name: np.ascontiguousarray(targets[name]) for name in targets.dtype.names}
        outputs = Outputs(*map(_aligned, (columns["boosts"].shape, (size, VALUES))))
        way = self._work, self._network, samples, order
        self._forward(outputs, *way)
        given = Outputs(*map(np.asarray, _slopes(outputs, columns, exploration, self._role)))
        for each in found:
            each.fill(0)
        self._backward(found, weights, self._slopes, given, *way)
        named = found._asdict()
        return (
            dict(zip(MATRICES, np.hsplit(named.pop("heads"), len(MATRICES)), strict=True)) | named
        )

    def step(self, samples: Rows, order: Any, rate: float, exploration: float) -> None:
        gradients = self.gradients(samples, order, exploration)
        updated = _update(self._params, self._adam, gradients, self._follows, rate)
        self._params, self._adam = jax.block_until_ready(updated)

    def _rounded(self) -> Layers:
        """Bring the network up to date, and return the floats."""
        floats = {name: np.asarray(each) for name, each in self._params.items()}
        wholes = {name: np.empty(floats[name].shape, np.int16) for name in MATRICES}
        for name, each in floats.items():
            target = wholes[name] if name in MATRICES else self._network[name]
            self._round_into(target.reshape(-1), each.reshape(-1), 1 << BITS[name])
        lay_out_matrices(self._network, wholes)
        self._work.start[:] = self._network.trunk_bias
        heads = np.hstack([floats.pop(name) for name in MATRICES])
        return Layers(heads=heads, **floats)


def _aligned(shape: tuple[int, ...]) -> Any:
    """Zeros that JAX can read where they lie."""
    return aligned_zeros(shape, np.dtype(np.float32))

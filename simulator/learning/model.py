"""The network in floating point, PPO's loss, and Adam. No other file imports JAX or Optax."""

import os
from functools import partial
from typing import Any, Final, NamedTuple
from unittest.mock import patch

import numpy as np

from simulator.compiler.native import native
from simulator.core.contract.game import Game
from simulator.core.jit import Rows, aligned_zeros
from simulator.learning.samples import Layers, spread_gradients, sum_inputs
from simulator.network.layers import HEAD, TRUNK
from simulator.network.weights import PLAYER, READER, Tensors, layout, shapes

with patch.dict(os.environ):  # JAX sets variables as it starts, which are not ours to leave behind.
    import jax
    import jax.numpy as jnp
    import optax

    jax.devices()

CLIP: Final = 0.5
"""PPO's ε: an action gains nothing by becoming more than this much likelier, as a share."""

CRITIC_WEIGHT: Final = 12.0
VIEW_VALUE_WEIGHT: Final = 3.0

_LONGEST_GRADIENT = 1.0
_WEIGHT_DECAY = 0.02
_ADAM = optax.scale_by_adam(b2=0.995, eps=1e-6)
_NEIGHBOURS = (0.65, 0.3, 0.15)
"""How much an input shares of the changes to itself, and to those one and two steps from it."""

_SPREADS = {"position": 0.08, "action": 0.12, "secret": 0.05, "gate_bias": 0.1}
_SPREADS |= {"context": 0.06, "gate": 0.01, "critic": 0.1, "critic_value": 0.03}
"""Of the weights at the start. The others are 0."""

Params = dict[str, Any]


class Outputs(NamedTuple):
    scores: Any  # by compared action, then by sample
    critic: Any
    view_value: Any


def forward(params: Params, sums: Layers) -> Outputs:
    """As `network.layers.evaluate`."""
    trunk = jax.nn.relu(sums.position + params["trunk_bias"])
    traits = jax.nn.relu(sums.action + trunk @ params["context"])
    scores = (traits * (trunk @ params["gate"] + params["gate_bias"])).sum(axis=-1)
    critic = jax.nn.relu(sums.secret + trunk @ params["critic"]) @ params["critic_value"]
    return Outputs(scores, critic, trunk @ params["view_value"])


def loss(outputs: Outputs, targets: Params, exploration: Any) -> Any:
    """PPO's clipped objective, with a bonus for entropy and the errors of the two values."""
    boosts, advantage = targets["boosts"].T, targets["advantage"]
    log_chances = jax.nn.log_softmax(outputs.scores + boosts, axis=0)
    ratio = jnp.exp(jnp.minimum(log_chances[0] - targets["log_chance"], 1.0))
    gain = jnp.minimum(ratio * advantage, ratio.clip(1 - CLIP, 1 + CLIP) * advantage)
    entropy = -(jnp.exp(log_chances) * (log_chances - boosts)).sum(axis=0)
    errors = CRITIC_WEIGHT * optax.l2_loss(outputs.critic, targets["critic"])
    errors += VIEW_VALUE_WEIGHT * optax.l2_loss(outputs.view_value, targets["view_value"])
    return jnp.average(errors - gain - exploration * entropy, weights=targets["weight"])


def reading_loss(outputs: Outputs, targets: Params, _exploration: Any) -> Any:
    """How surprising the real cards are."""
    log_chances = jax.nn.log_softmax(outputs.scores + targets["boosts"].T, axis=0)
    return -(targets["shares"].T * log_chances).sum(axis=0).mean()


_LOSSES = {PLAYER: loss, READER: reading_loss}


@partial(jax.jit, static_argnums=4)
@partial(jax.grad, argnums=(0, 1))
def _gradients(params: Params, sums: Layers, targets: Params, exploration: Any, role: str) -> Any:
    return _LOSSES[role](forward(params, sums), targets, exploration)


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
        if f"mu/{Layers._fields[0]}" in state:
            mu, nu = (_on_cpu({n: state[f"{m}/{n}"] for n in self._params}) for m in ("mu", "nu"))
            self._adam = self._adam._replace(count=jnp.int32(1 << 20), mu=mu, nu=nu)
        self._role, self._follows = role, _follows(game, role)
        self._tables = Layers(*(_aligned(shapes(game, role)[name]) for name in Layers._fields))
        self._sums: dict[int, Layers] = {}
        self._zeros = _aligned((TRUNK,))

    def floats(self) -> Tensors:
        return {name: np.array(each) for name, each in self._params.items()}

    def state(self) -> Tensors:
        moments = {"mu": self._adam.mu, "nu": self._adam.nu}
        named = {f"{m}/{name}": each for m in moments for name, each in moments[m].items()}
        return self.floats() | {name: np.array(each) for name, each in named.items()}

    def outputs(self, samples: Rows, order: Any) -> Outputs:
        """For the samples whose numbers are in `order`."""
        return Outputs(*map(np.array, forward(self._params, self._summed(samples, order))))

    def gradients(self, samples: Rows, order: Any, exploration: float) -> Params:
        """They are good until the next call."""
        dense = {name: each for name, each in self._params.items() if name not in Layers._fields}
        targets = samples["targets"][order]
        columns = {name: np.ascontiguousarray(targets[name]) for name in targets.dtype.names}
        summed = self._summed(samples, order)
        dense, sums = _gradients(dense, summed, columns, exploration, self._role)
        for table in self._tables:
            table.fill(0)
        native(spread_gradients)(self._tables, Layers(*map(np.asarray, sums)), samples, order)
        return {**dense, **self._tables._asdict()}

    def step(self, samples: Rows, order: Any, rate: float, exploration: float) -> None:
        gradients = self.gradients(samples, order, exploration)
        updated = _update(self._params, self._adam, gradients, self._follows, rate)
        self._params, self._adam = jax.block_until_ready(updated)

    def _summed(self, samples: Rows, order: Any) -> Layers:
        tables = Layers(*(np.asarray(self._params[name]) for name in Layers._fields))
        if (size := len(order)) not in self._sums:
            compared = len(samples[0]["compared"])
            sizes = (size, TRUNK), (compared, size, HEAD), (size, HEAD)
            self._sums[size] = Layers(*map(_aligned, sizes))
        native(sum_inputs)(self._sums[size], tables, samples, order, self._zeros)
        return self._sums[size]


def _aligned(shape: tuple[int, ...]) -> Any:
    """Zeros that JAX can read where they lie."""
    return aligned_zeros(shape, np.dtype(np.float32))

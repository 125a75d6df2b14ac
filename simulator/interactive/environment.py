"""A game as a PettingZoo environment. No other file imports that library."""

import copy
import operator
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv

from simulator.authoring import Definitions
from simulator.core.contract.game import Game, find_game
from simulator.core.contract.values import Action
from simulator.core.notation.errors import InputError, match_name, quoted
from simulator.observations.observation import Observation, numbers_of
from simulator.observations.printing import some_of

DONE = "done"
_BOUND = 100.0
Encoded = dict[str, NDArray[Any]]
_RENDER_MODES = ["ansi", "human"]


class ActionBuilder:
    """Narrows the legal actions step by step. Each step that it allows leaves at least one."""

    def __init__(self, game: Game) -> None:
        encoding = self._encoding = game.facets.encoding
        self._decisions = tuple(game.decisions)
        heads = {
            (name, action): decision.spell(action)
            for name, decision in game.decisions.items()
            for action in decision.actions
        } | dict(encoding.more_heads)
        self.names = (*heads.values(), *encoding.parts, DONE)
        self._steps = {head: step for step, head in enumerate(heads)}
        self._first_part = len(heads)
        self.begin(None, ())

    def begin(self, decision: str | None, legal: Sequence[Action]) -> None:
        self.taken = np.zeros(len(self.names), np.int8)
        """How often each step has been taken for this action."""

        self._actions = numbers_of(legal)
        self._missing: NDArray[Any] | None = (
            None  # once a head is picked: the parts that each still needs
        )
        heads = self._encoding.heads_of(decision, self._actions) if decision else self._actions
        distinct, which = np.unique(heads, return_inverse=True)
        steps = [self._steps[decision or "", head] for head in distinct.tolist()]
        self._heads = np.array(steps, int)[which]
        self.mask = np.zeros(len(self.names), np.int8)
        self.mask[steps] = 1
        if len(steps) == 1 and len(legal) > 1:
            self.take(steps[0])

    def take(self, step: int) -> int | None:
        """Take a step that the mask allows. Once only one action is left, that is returned."""
        if self._missing is None:
            self._actions = self._actions[self._heads == step]
            missing = self._encoding.parts_of(self._actions)
        else:
            is_done, part = self.names[step] == DONE, step - self._first_part
            fits = ~self._missing.any(axis=1) if is_done else self._missing[:, part] > 0
            self._actions, missing = self._actions[fits], self._missing[fits]
            missing[:, part : part + 1] -= 1
        if len(self._actions) == 1:
            return int(self._actions[0])
        self.taken[step] += 1
        self._missing = missing
        self.mask = np.zeros(len(self.names), np.int8)
        self.mask[self._first_part : -1] = missing.any(axis=0)
        self.mask[-1] = not missing.any(axis=1).all()
        return None

    def encode(self, seen: Observation) -> Encoded:
        """What an agent is given. A seat that is not asked has no steps, taken or allowed."""
        is_asked = np.int8(seen.decision is not None)
        numbers = [
            *self._encoding.vector(seen),
            *(each == seen.decision for each in self._decisions),
        ]
        vector = np.concatenate([numbers, self.taken * is_asked], dtype=np.float32)
        return {"observation": vector.clip(-_BOUND, _BOUND), "action_mask": self.mask * is_asked}

    def allowed(self, action: Any) -> int:
        """A model gives an array of one for a batch of one."""
        given, allowed = np.asarray(action, object), np.flatnonzero(self.mask).tolist()
        if given.size != 1:
            raise InputError(f"an action is one number, not an array of shape {given.shape}")
        if not hasattr(number := given.item(), "__index__"):
            kind = type(number).__name__
            raise InputError(f"an action is a whole number, not the {kind} {quoted(number)}")
        if operator.index(number) not in allowed:
            names = [f"{step} ({self.names[step]})" for step in allowed]
            raise InputError(f"the mask does not allow action {number}; it allows {some_of(names)}")
        return operator.index(number)


class _Table(NamedTuple):
    """All that an agent's spaces depend on."""

    game: Game
    players: int

    def builder_for(self, seen: Observation) -> ActionBuilder:
        if not isinstance(seen, Observation) or seen._observer.game.name != self.game.name:
            raise InputError(f"this environment takes observations of {self.game.title}")
        if seen.players != self.players:
            raise InputError(
                f"this agent's environment has {self.players} players, and the table has "
                f"{seen.players}; its vectors fit only its own number"
            )
        builder = copy.copy(_blank_builder(self.game))
        builder.begin(seen.decision, seen.legal_actions)
        return builder

    def move(self, seen: Observation, choose: Callable[[Encoded], Any]) -> int:
        builder, built = self.builder_for(seen), None
        while built is None:
            built = builder.take(builder.allowed(choose(builder.encode(seen))))
        return built


@cache
def _blank_builder(game: Game) -> ActionBuilder:
    return ActionBuilder(game)


class Environment(AECEnv):  # type: ignore[misc]
    """`game` is the game in play, and `action_names` says what each action is."""

    def __init__(self, deal: Callable[..., Any], render_mode: str | None) -> None:
        """`deal(seed=, number=)` gives a new game."""
        super().__init__()
        self.game, self._deal, self._number = deal(seed=None, number=0), deal, 0
        self.render_mode = render_mode and match_name(render_mode, _RENDER_MODES, "render_mode")
        self.metadata = {
            "name": f"upcard_{self.game.name}_v0",
            "render_modes": _RENDER_MODES,
            "is_parallelizable": False,
        }
        found = find_game(self.game.name)
        self._builder, self._table = ActionBuilder(found), _Table(found, self.game.players)
        self.action_names = self._builder.names
        self.possible_agents = [f"player_{seat}" for seat in range(self.game.players)]
        self._begin()
        steps, length = len(self.action_names), len(self.observe("player_0")["observation"])
        self.action_spaces = {agent: spaces.Discrete(steps) for agent in self.agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(-_BOUND, _BOUND, (length,), np.float32),
                action_mask=spaces.Box(0, 1, (steps,), np.int8),
            )
            for agent in self.agents
        }

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def reset(self, seed: int | None = None, options: Any = None) -> None:
        """With a seed, game 0 of that seed. Without one, the next game of the last seed."""
        number = self._number + 1 if seed is None else 0
        self.game = self._deal(seed=self.game.seed if seed is None else seed, number=number)
        self._number = number
        self._begin()

    def observe(self, agent: str) -> Encoded:
        return self._builder.encode(self.game.observe(self.possible_agents.index(agent)))

    def encode(self, seen: Observation) -> Encoded:
        """The vector and the mask for any observation, before the first step of its move."""
        return self._table.builder_for(seen).encode(seen)

    def policy(self, choose: Callable[[Encoded], Any], name: str | None = None) -> str:
        """Name a strategy that plays by `choose`, which picks a step from what `observe` gives.

        It goes by the function's name, or by `name`, and so does its policy for each decision. It
        returns the name, which is a spec.
        """
        if not callable(choose):
            raise InputError("policy() takes a function of an observation, which gives an action")
        own_name = getattr(choose, "__name__", "")
        name = name or (own_name if own_name.isidentifier() else "agent")
        table, definitions = self._table, Definitions(self.game.name)

        def play(seen: Observation, _: object) -> int:
            return table.move(seen, choose)

        play.__name__ = name
        for decision in table.game.decisions:
            definitions.policy(decision, python=True)(play)
        doc = "An agent from the environment."
        return definitions.strategy(name, doc, None, **dict.fromkeys(table.game.decisions, name))

    def step(self, action: Any) -> None:
        """An action that the mask forbids is an error, and changes nothing."""
        if not self.agents:
            raise InputError("the game is over; call reset()")
        if self.game.over:
            self._was_dead_step(action)
        elif (built := self._builder.take(self._builder.allowed(action))) is not None:
            self.game.apply(built)
            self._go_on()

    def step_as(self, spec: str) -> None:
        """Have a strategy make the selected agent's whole decision."""
        self.game.step(spec)
        self._go_on()

    def render(self) -> str | None:
        if self.render_mode == "human":
            print(self.game)
            return None
        return repr(self.game)

    def close(self) -> None:
        """Nothing is held."""

    def _begin(self) -> None:
        self.agents = self.possible_agents.copy()
        self.agent_selection, self._skip_agent_selection = self.agents[0], None
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = self.rewards.copy()
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = self.terminations.copy()
        self.infos: dict[str, Any] = {agent: {} for agent in self.agents}
        self._go_on()

    def _go_on(self) -> None:
        self._builder.begin(self.game.decision, self.game.legal_actions())
        if result := self.game.result:
            places, has_winner = result["places"], any(result["wins"])
            for seat, agent in enumerate(self.agents):
                went_out = has_winner and places.count(places[seat]) == 1
                self.rewards[agent] = result["wins"][seat] - result["losses"][seat]
                self.terminations[agent] = result["finished"] or went_out
                self.truncations[agent] = not self.terminations[agent]
            self._accumulate_rewards()
        else:
            self.agent_selection = self.possible_agents[self.game.seat]
        if self.render_mode == "human":
            self.render()

"""Builds an action from the steps of a game's `Encoding`, for learning libraries."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simulator.core.contract.game import Game
from simulator.core.contract.values import Action
from simulator.core.observations.observer import numbers_of

DONE = "done"


def counts(cards: Iterable[Any], places: Mapping[Any, int]) -> list[float]:
    """How many there are of each card. None is no card."""
    found = [0.0] * len(places)
    for card in cards:
        if card is not None:
            found[places[card]] += 1
    return found


class ActionBuilder:
    """Narrows the legal actions step by step. Each step that it allows leaves at least one."""

    def __init__(self, game: Game) -> None:
        encoding = self._encoding = game.facets.encoding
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

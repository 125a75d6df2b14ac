"""A kind of question that a game asks, with all that the rest of the program knows of it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Generic, TypeVar

from simulator.core.contract.features import NO_FEATURES, RowWriter, side_by_side
from simulator.core.contract.values import Action
from simulator.core.engine.base_table import IMPOSSIBLE
from simulator.core.rules.keys import RuleSet

Seen = TypeVar("Seen")


@dataclass(frozen=True, eq=False)
class Decision(Generic[Seen]):
    name: str
    meaning: str
    """What it settles."""
    decode: Callable[[int], Action | None]
    """The action that a number stands for, legal or not."""
    actions: Iterable[int]
    """All that it can ever have, but for those that the environment builds from parts."""
    question: Callable[[Seen], str]
    """What a person is asked."""
    to_type: str
    """What a person should have typed."""
    to_return: str
    """What a policy should have returned."""
    position_features: RowWriter
    action_features: RowWriter = NO_FEATURES
    promise: str = ""
    """Where there may be too many actions to try: a feature that is high for the likelier ones."""
    default_policy: str = ""
    """If only house rules bring it: the policy of a strategy that names none."""
    forced_step: str = ""
    """What the engine does without asking, when there is no alternative."""
    is_asked: Callable[[RuleSet], object] = lambda _rules: True
    """Otherwise it is neither compiled, sampled nor tuned."""

    @property
    def features(self) -> RowWriter:
        return side_by_side(self.position_features, self.action_features)

    def action(self, number: int) -> Action:
        """The number must stand for one."""
        return _action(self, int(number))

    def spell(self, number: int) -> str:
        """As replays do, or else why it cannot be."""
        if self.decode(number) is not None:
            return self.action(number).text
        if number == IMPOSSIBLE:
            return "an impossible one"
        return f"{number}, which is not an action; {self.to_return}"


@lru_cache(1 << 15)
def _action(decision: Decision[Any], number: int) -> Action:
    return Action(number, **vars(decision.decode(number)), decision=decision.name)

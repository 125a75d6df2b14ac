"""A kind of question that a game asks, with its actions and their features."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any, Final, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from simulator.core.contract.values import Action
from simulator.core.engine.base_table import IMPOSSIBLE
from simulator.core.jit import Record, Rows, dtype_of, kernel
from simulator.core.rules.schema import RuleSet

Columns = dict[str, NDArray[Any]]
Seen = TypeVar("Seen")


@dataclass(frozen=True, eq=False)
class RowWriter:
    """Some columns of numbers, and the kernel (view, legal action, blank row) that writes them."""

    layout: type[Record]
    write: Callable[[Any, int, Any], None]
    cards: Callable[[Rows, Any, Any], Columns] = lambda *_: {}
    """Given what `written` is given, columns of cards as text. Only positions have them."""
    unrecorded: tuple[str, ...] = ()
    in_positions: tuple[str, ...] | None = None
    """The columns of numbers that positions have, if not all."""

    @property
    def names(self) -> list[str]:
        """The columns of a recording."""
        layout: type = self.layout
        return [name for name in dtype_of(layout).names or () if name not in self.unrecorded]


@kernel
def _write_nothing(view: Any, action: int, row: Any) -> None:
    pass


NO_FEATURES: Final = RowWriter(Record, _write_nothing)


@cache
def side_by_side(first: RowWriter, second: RowWriter) -> RowWriter:
    write_first, write_second = first.write, second.write

    @kernel
    def write(view: Any, action: int, row: Any) -> None:
        write_first(view, action, row)
        write_second(view, action, row)

    bases = (first.layout,) if second is NO_FEATURES else (second.layout, first.layout)
    unrecorded = first.unrecorded + second.unrecorded
    return RowWriter(type("Features", bases, {}), write, unrecorded=unrecorded)


def each_distinct(text: Callable[[int], str], numbers: NDArray[Any]) -> NDArray[Any]:
    """The text of each number, where many are alike."""
    distinct, which = np.unique(numbers, return_inverse=True)
    return np.array([text(each) for each in distinct.tolist()], object)[which]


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

"""A kind of question that a game asks, with its actions and their features."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cache, lru_cache, reduce
from typing import Any, Final, Generic, NamedTuple, TypeVar, get_type_hints

import numpy as np
from numpy.typing import NDArray

from simulator.core.contract.values import Action
from simulator.core.engine.base_table import DEFER, IMPOSSIBLE
from simulator.core.jit import Record, Rows, dtype_of, fill_record, kernel, new_rows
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
    helpers: tuple[Callable[..., Any], ...] = ()
    """The kernels that give these numbers to a policy, each as a named tuple."""

    @property
    def names(self) -> list[str]:
        """The columns of a recording."""
        layout: type = self.layout
        return [name for name in dtype_of(layout).names or () if name not in self.unrecorded]


@kernel
def _write_nothing(view: Any, action: int, row: Any) -> None:
    pass


NO_FEATURES: Final = RowWriter(Record, _write_nothing)


def features_of(*helpers: Callable[..., Any], **more: Any) -> RowWriter:
    """Each helper is a kernel (view) or (view, action) that gives a named tuple of numbers."""
    joined = reduce(side_by_side, map(_writer_of, helpers))
    return replace(joined, helpers=helpers, **more)


def takes_action(helper: Callable[..., Any]) -> bool:
    return helper.__code__.co_argcount == 2


def fields_of(helper: Callable[..., Any]) -> dict[str, Any]:
    """By name, the type of each number that it gives."""
    return get_type_hints(get_type_hints(helper)["return"], include_extras=True)


@cache
def _writer_of(helper: Callable[..., Any]) -> RowWriter:
    @kernel
    def write_position(view: Any, _action: int, row: Any) -> None:
        fill_record(row, helper(view))

    @kernel
    def write_action(view: Any, action: int, row: Any) -> None:
        fill_record(row, helper(view, action))

    layout = type("Features", (Record,), {"__annotations__": fields_of(helper)})
    return RowWriter(layout, write_action if takes_action(helper) else write_position)


class CardColumns(NamedTuple):
    """The cards that a recorded row can carry."""

    writer: RowWriter
    texts: Callable[[Rows], Columns]
    """Given the rows that it wrote, the columns as text."""

    @property
    def names(self) -> list[str]:
        return list(self.texts(new_rows(self.writer.layout, 0)))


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
        if number == DEFER:
            return "DEFER, but it replaced no policy; give its strategy a base"
        if number == IMPOSSIBLE:
            return "an impossible one"
        return f"{number}, which is not an action; {self.to_return}"


@lru_cache(1 << 15)
def _action(decision: Decision[Any], number: int) -> Action:
    return Action(number, **vars(decision.decode(number)), decision=decision.name)

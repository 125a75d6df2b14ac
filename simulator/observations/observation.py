"""What one seat knows, made from a view quickly enough for every decision of a Python policy."""

import operator
import struct
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from typing import TYPE_CHECKING, Any, ClassVar, Final, get_type_hints

import numpy as np
from numpy.typing import NDArray

from simulator.compiler.native import native
from simulator.core.contract.decision import NO_FEATURES, Columns, Decision, RowWriter
from simulator.core.contract.game import Game
from simulator.core.contract.values import Action, Frozen, plain
from simulator.core.contract.words import Line
from simulator.core.engine.base_view import own_stream
from simulator.core.jit import Record, Rows, array, dtype_of, kernel, new_rows
from simulator.core.notation.errors import suggestion
from simulator.core.rules.schema import RuleSet
from simulator.observations.printing import as_html, as_text, some_of

if TYPE_CHECKING:
    import pandas as pd

MOST_LISTED: Final = 64
_WORD = 8
_OTHER_NAMES = ("features", "decision", "legal_actions", "rules", "view", "memory", "rng")


class Prompt(Record):
    """It begins each record that `prompt_layout` makes, so Python can read it as bytes."""

    seat: int
    decision: int
    choices: int
    legal: list[int] = array(MOST_LISTED)  # unless there are more


read_prompt = struct.Struct("3q").unpack_from
"""Gives the seat, the decision and the number of choices."""

LEGAL_AT: Final = dtype_of(Prompt).fields["legal"][1]  # type: ignore[index]
VIEW_AT: Final = dtype_of(Prompt).itemsize


def prompt_layout(game: Game, **fields: type) -> Any:
    """A `Prompt`, then `seen`, which is a view, and then these fields."""
    return type("Prompt", (Prompt,), {"__annotations__": {"seen": game.view, **fields}})


@cache
def prompt_writer(game: Game) -> Callable[[Any, Any], None]:
    legal_count, list_actions = game.steps.legal_count, game.steps.list_actions

    @kernel
    def write_choices(prompt: Prompt, view: Any) -> None:
        prompt.choices = legal_count(view)
        if prompt.choices <= MOST_LISTED:
            list_actions(view, prompt.legal[: prompt.choices])

    return write_choices


@lru_cache(1 << 15)
def _actions(decision: Decision[Any], numbers: bytes) -> tuple[Action, ...]:
    return tuple(map(decision.action, memoryview(numbers).cast("q")))


class Observer:
    """All that the observations of one table share."""

    def __init__(
        self,
        game: Game,
        rules: RuleSet,
        jit: bool,
        own_columns: Callable[..., Columns] | None = None,
    ) -> None:
        """`own_columns` gives the user's features, from (decision, views, owners, actions)."""
        self.game, self.rules, self.jit, self.own_columns = game, rules, jit, own_columns
        self._observation = game.facets.observation
        self.decisions = tuple(game.decisions)
        view: type = game.view
        self._view_type = dtype_of(view)
        self._view_span = slice(VIEW_AT, VIEW_AT + self._view_type.itemsize)

    def __reduce__(self) -> tuple[Any, ...]:
        return Observer, (self.game, self.rules, self.jit, self.own_columns)

    def asked(self, prompt: bytearray) -> Any:
        """The observation of the seat that is asked, whose view must be the prompt's `seen`."""
        _, index, choices = read_prompt(prompt)
        decision, view = self.decisions[index], prompt[self._view_span]
        if choices > MOST_LISTED:
            legal: Sequence[Action] = ManyActions(
                self, self.view_in(view.copy()), decision, choices
            )
        else:
            legal = self.listed(prompt, decision, choices)
        return self._observation(self, view, decision, legal)

    def onlooker(self, prompt: bytearray) -> Any:
        return self._observation(self, prompt[self._view_span], None, ())

    def of_view(self, view: Any, decision: str) -> Any:
        """The observation of a seat that is asked, from a view that is kept somewhere."""
        data = bytearray(view.tobytes())
        choices = native(self.game.steps.legal_count, jit=self.jit)(self.view_in(data.copy()))
        legal = ManyActions(self, self.view_in(data.copy()), decision, choices)
        return self._observation(self, data, decision, legal)

    def listed(self, prompt: bytearray, decision: str, choices: int) -> tuple[Action, ...]:
        numbers = bytes(prompt[LEGAL_AT : LEGAL_AT + _WORD * choices])
        return _actions(self.game.decisions[decision], numbers)

    def view_in(self, data: bytearray) -> Any:
        return np.frombuffer(data, self._view_type)[0]


class ManyActions(Sequence[Action]):
    """Legal actions that are worked out as they are wanted, since wild cards allow millions."""

    def __init__(self, observer: Observer, view: Any, decision: str, length: int) -> None:
        self._observer, self._view, self._decision, self._length = observer, view, decision, length

    def __len__(self) -> int:
        return self._length

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return tuple(self[each] for each in range(self._length)[index])
        legal_action = native(self._observer.game.steps.legal_action, jit=self._observer.jit)
        return self._action(legal_action(self._view, range(self._length)[operator.index(index)]))

    def __iter__(self) -> Iterator[Action]:
        return map(self._action, self.numbers)

    def __contains__(self, action: object) -> bool:
        return action in self.numbers if isinstance(action, int) else super().__contains__(action)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ManyActions) and np.array_equal(self.numbers, other.numbers)

    def __repr__(self) -> str:
        return f"<{self._length:,} actions: {', '.join(map(str, self[:3]))}, …>"

    @cached_property
    def numbers(self) -> NDArray[np.int64]:
        numbers, steps = np.zeros(self._length, np.int64), self._observer.game.steps
        native(steps.list_actions, jit=self._observer.jit)(self._view, numbers)
        return numbers

    def _action(self, number: Any) -> Action:
        return self._observer.game.decisions[self._decision].action(number)


def numbers_of(actions: Sequence[Action]) -> NDArray[np.int64]:
    return actions.numbers if isinstance(actions, ManyActions) else np.array(actions, np.int64)


def written(writer: RowWriter, views: Rows, owners: Any, actions: Any, jit: bool = True) -> Rows:
    """A row for each action. `owners` says in which of the views each is legal."""
    rows = new_rows(writer.layout, len(actions))
    if writer is not NO_FEATURES:
        native(_for_each_action(writer.write), jit=jit)(views, owners, actions, rows)
    return rows


@cache
def _for_each_action(write: Callable[[Any, int, Any], None]) -> Callable[..., None]:
    @kernel
    def write_each(views: Any, owners: list[int], actions: list[int], rows: Any) -> None:
        for index in range(len(actions)):
            write(views[owners[index]], int(actions[index]), rows[index])

    return write_each


@dataclass
class SeatMemory:
    """What a seat's Python policies keep during one game."""

    game: int | None = None
    """Which of its table's games it is for, if the table plays more than one."""

    memory: dict[Any, Any] = field(default_factory=dict)
    rng: np.random.Generator | None = None


def reader(layout: type, name: str) -> Callable[[bytearray], tuple[Any, ...]]:
    """Reads a field of a record from its bytes, many times as fast as NumPy does."""
    fields: Any = dtype_of(layout).fields
    kind, offset = fields[name]
    return struct.Struct(f"{offset}x{kind.char}").unpack_from


def _view_field(layout: type, name: str, convert: Callable[[Any], Any] | None) -> property:
    read = reader(layout, name)
    if convert:
        return property(lambda seen: convert(read(seen._data)[0]))
    return property(lambda seen: read(seen._data)[0])


class Observation(Frozen):
    """A game's own has each public field of its view, and those that it adds as properties."""

    _fields: ClassVar[tuple[str, ...]]

    _observer: Observer
    _data: bytearray
    decision: str | None
    """What this seat is asked, if it is."""

    legal_actions: Sequence[Action]

    def __init_subclass__(
        cls, view: type, converters: Mapping[Any, Callable[[int], Any]], omit: Sequence[str] = ()
    ) -> None:
        """`converters` turn a field into an ordinary value, by its type."""
        hints = get_type_hints(view, include_extras=True)
        shown = [name for name in hints if name[0] != "_" and name not in omit]
        own = [name for name, each in vars(cls).items() if isinstance(each, property)]
        for name in set(shown) - set(own):
            setattr(cls, name, _view_field(view, name, converters.get(hints[name])))
        cls._fields = tuple(dict.fromkeys([*shown, *own]))

    def __init__(
        self, observer: Observer, data: bytearray, decision: str | None, legal: Sequence[Action]
    ) -> None:
        own = self.__dict__
        own["_observer"], own["_data"] = observer, data
        own["decision"], own["legal_actions"] = decision, legal

    @property
    def rules(self) -> RuleSet:
        return self._observer.rules

    @cached_property
    def view(self) -> Any:
        """For the helpers that compiled policies use."""
        return self._observer.view_in(self._data.copy())

    @cached_property
    def _view(self) -> Any:
        return self._observer.view_in(self._data)

    @cached_property
    def _memory(self) -> SeatMemory:
        return SeatMemory()

    @property
    def memory(self) -> dict[Any, Any]:
        """In a policy, it lasts for this seat and game."""
        return self._memory.memory

    @property
    def rng(self) -> np.random.Generator:
        """In a policy, it follows the run's seed, and lasts for this seat and game."""
        if self._memory.rng is None:
            self._memory.rng = np.random.default_rng(int(own_stream(self._view).position) % 2**64)
        return self._memory.rng

    def features(self) -> "pd.DataFrame":
        """A row for each legal action, with the columns that `record=` gives as `run.features`."""
        import pandas as pd

        if self.decision is None:
            return pd.DataFrame()
        features, own_columns = self._asked.features, self._observer.own_columns
        rows = self._written(features)
        own = own_columns(self.decision, *self._each_action()) if own_columns else {}
        return pd.DataFrame({name: rows[name] for name in features.names} | own, copy=False)

    def _written(self, features: RowWriter) -> Rows:
        return written(features, *self._each_action(), self._observer.jit)

    def _each_action(self) -> tuple[Rows, NDArray[np.int64], NDArray[np.int64]]:
        """The views, the owners and the actions, as `written` takes them."""
        actions = numbers_of(self.legal_actions)
        return np.frombuffer(self._data.copy(), self._view.dtype), np.zeros_like(actions), actions

    def to_dict(self) -> dict[str, Any]:
        """As data for JSON. Where the legal actions are many, it gives only their number."""
        legal = self.legal_actions
        return {
            "decision": self.decision,
            "legal_count": len(legal),
            "legal_actions": None if isinstance(legal, ManyActions) else plain(legal),
            **{name: plain(getattr(self, name)) for name in self._fields},
        }

    def lines(self) -> list[Line]:
        """What it prints: a label and a text for each line."""
        asked = [("Legal", some_of(self.legal_actions))] if self.decision else []
        return [*self._observer.game.facets.text.lines(self), *asked]

    @property
    def _asked(self) -> Decision[Any]:
        return self._observer.game.decisions[str(self.decision)]

    def _title(self) -> str:
        asked = f", at a {self.decision} decision" if self.decision else ""
        return f"{self._observer.game.title}, as seat {self.seat} sees it{asked}"

    def __repr__(self) -> str:
        return as_text(self._title(), self.lines())

    def _repr_html_(self) -> str:
        return as_html(self._title(), self.lines())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Observation) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def _key(self) -> tuple[Any, ...]:
        return self.decision, *(getattr(self, name) for name in self._fields)

    def __getattr__(self, name: str) -> Any:
        hint = suggestion(name, [*self._fields, *_OTHER_NAMES])
        raise AttributeError(f"an observation has no {name!r}; {hint}")


def seat_name(seen: Observation, seat: int) -> str:
    return "You" if seat == seen.seat else f"Seat {seat}"


def others(seen: Observation) -> list[int]:
    """The other seats, clockwise from this one."""
    return [(seen.seat + step) % seen.players for step in range(1, seen.players)]


def row_name(seen: Observation, seat: int) -> str:
    return f"Seat {seat} (you)" if seat == seen.seat else f"Seat {seat}"

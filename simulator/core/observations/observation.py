"""What one seat knows. It keeps a copy of a view, and reads each field only when it is wanted."""

import struct
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, get_type_hints

import numpy as np

from simulator.core.contract.decision import Decision
from simulator.core.contract.features import RowWriter, written
from simulator.core.contract.values import Action, Frozen, plain
from simulator.core.contract.words import Line
from simulator.core.engine.base_view import own_stream
from simulator.core.jit.records import Rows, dtype_of
from simulator.core.notation.errors import suggestion
from simulator.core.observations.observer import ManyActions, Observer, numbers_of
from simulator.core.observations.printing import as_html, as_text, some_of
from simulator.core.rules.keys import RuleSet

if TYPE_CHECKING:
    import pandas as pd

_OTHER_NAMES = ("features", "decision", "legal_actions", "rules", "view", "memory", "rng")


@dataclass
class Mind:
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
    def _mind(self) -> Mind:
        return Mind()

    @property
    def memory(self) -> dict[Any, Any]:
        """In a policy, it lasts for this seat and game."""
        return self._mind.memory

    @property
    def rng(self) -> np.random.Generator:
        """In a policy, it follows the run's seed, and lasts for this seat and game."""
        if self._mind.rng is None:
            self._mind.rng = np.random.default_rng(int(own_stream(self._view).position) % 2**64)
        return self._mind.rng

    def features(self) -> "pd.DataFrame":
        """A row for each legal action, with the columns that `record=` gives as `run.features`."""
        import pandas as pd

        if self.decision is None:
            return pd.DataFrame()
        features = self._asked.features
        rows = self._written(features)
        return pd.DataFrame({name: rows[name] for name in features.names}, copy=False)

    def _written(self, features: RowWriter) -> Rows:
        views = np.frombuffer(self._data.copy(), self._view.dtype)
        actions = numbers_of(self.legal_actions)
        return written(features, views, np.zeros_like(actions), actions, self._observer.jit)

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

"""Turns what compiled code asks into an observation and its legal actions, quickly."""

import operator
import struct
from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property, lru_cache
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from simulator.core.compiler.native import native
from simulator.core.contract.decision import Decision
from simulator.core.contract.game import Game
from simulator.core.contract.values import Action
from simulator.core.jit.kernel import kernel
from simulator.core.jit.records import Record, array, dtype_of
from simulator.core.rules.keys import RuleSet

MOST_LISTED: Final = 64
_WORD = 8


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

    def __init__(self, game: Game, rules: RuleSet, jit: bool) -> None:
        self.game, self.rules, self.jit = game, rules, jit
        self._observation = game.facets.observation
        self.decisions = tuple(game.decisions)
        view: type = game.view
        self._view_type = dtype_of(view)
        self._view_span = slice(VIEW_AT, VIEW_AT + self._view_type.itemsize)

    def __reduce__(self) -> tuple[Any, ...]:
        return Observer, (self.game, self.rules, self.jit)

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

"""A policy that stays plain Python, and the relay by which the compiled engine asks it."""

import dis
import inspect
import traceback
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import pairwise
from types import FrameType, SimpleNamespace
from typing import Any

import numpy as np

from simulator.compiler.native import bound_kernel
from simulator.compiler.snapshot.fingerprint import fingerprint, is_users
from simulator.compiler.snapshot.origins import line_of
from simulator.core.contract.game import Game
from simulator.core.contract.values import Action, Frozen
from simulator.core.engine.base_table import DEFER
from simulator.core.engine.base_view import keep_own_private
from simulator.core.engine.policy_calls import Binding, call_python
from simulator.core.jit import copy_record, dtype_of, kernel, new
from simulator.core.notation.errors import InputError
from simulator.observations.answers import action_number, refusal
from simulator.observations.observation import (
    Observation,
    Observer,
    SeatMemory,
    prompt_layout,
    prompt_writer,
    read_prompt,
    reader,
)
from simulator.policies.feature import OwnColumns, own_features
from simulator.policies.policy import Choice, Identity, Policy, Setting
from simulator.policies.user_code import defined_at, place


class BadAnswerError(Exception):
    """What a Python policy returned cannot be put to the engine."""


@cache
def _layout(game: Game) -> Any:
    return prompt_layout(game, callback=int)


@cache
def _relay(game: Game) -> Callable[[Any, Any], int]:
    write_choices = prompt_writer(game)

    @kernel
    def relay(view: Any, prompt: Any) -> int:
        copy_record(prompt.seen, view)
        keep_own_private(prompt.seen)
        prompt.seat = view.seat
        write_choices(prompt, prompt.seen)
        answer = call_python(prompt.callback)
        copy_record(view._private[view.seat], prompt.seen._private[view.seat])
        return answer

    return relay


def relay_to(
    choose: Callable[[Any, Any], Any],
    params: object,
    observer: Observer,
    decision: str,
    memories: dict[int, SeatMemory],
    before_deferring: Callable[[], object],
) -> Binding:
    """`memories`, by seat, is shared by all the Python policies of one table."""
    game, layout = observer.game, dtype_of(_layout(observer.game))
    prompt = bytearray(layout.itemsize)
    record, asked = np.frombuffer(prompt, layout)[0], observer.asked
    games_begun = reader(game.view, "_games_begun")

    def answer() -> int:
        seen, seat = asked(prompt), read_prompt(prompt)[0]
        own, (begun,) = seen.__dict__, games_begun(seen._data)
        memory = memories.get(seat)
        if memory is None or memory.game not in (begun, None):
            memory = memories[seat] = SeatMemory(begun)
        own["_memory"] = memory
        action = choose(seen, params)
        if "view" in own:  # Helpers may have drawn random numbers, or kept notes.
            record["seen"]["_private"][seat] = seen.view["_private"][seat]
        if type(action) is Action and action.decision == decision:
            return action
        number = _number(seen, action)
        if number == DEFER:
            before_deferring()
        return number

    record.decision, record.callback = observer.decisions.index(decision), id(answer)
    return bound_kernel(_relay(game), new(game.view), record, observer.jit, answer)


def _number(seen: Any, answer: object) -> int:
    try:
        if isinstance(answer, Action):
            raise refusal(seen, answer)
        return action_number(seen, answer)
    except InputError as error:
        raise BadAnswerError(error) from None


class Params(Frozen, SimpleNamespace):
    pass


def _misfed_helper(error: BaseException) -> str:
    """What to say if the user's code gave a game's helper an observation, or cards from one."""
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    for caller, called in pairwise(frames):
        name, given = called.f_code.co_name, inspect.getargvalues(called)
        is_helper = _module_of(called).startswith("simulator.") and given.args[:1] != ["self"]
        if not (is_helper and is_users(_module_of(caller))):
            continue
        for value in map(given.locals.get, given.args):
            if isinstance(value, Observation):
                return f"gave {name}() the observation; helpers take its view: seen.view"
            if isinstance(value, tuple | list | set):
                return (
                    f"gave {name}() a {type(value).__name__}; helpers take cards as one number, "
                    "such as seen.view.hand in place of seen.hand"
                )
    return ""


def _module_of(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__", ""))


@dataclass(frozen=True, eq=False)
class PythonPolicy(Policy):
    is_python = True
    features: tuple[Policy, ...] = ()
    """The user's own for its decision, which `seen.features()` gives wherever it plays."""

    @property
    def built_in(self) -> bool:
        """Even where Upcard wrapped it, as it does an agent, what decides is the user's."""
        return False

    @property
    def may_defer(self) -> bool:
        return True

    def frozen(self, game: Game) -> Policy:
        """Nothing of its own code is kept between runs, so nothing can be stale."""
        features = self.features or own_features(game, self.decision)
        return _with_features(self, features) if features != self.features else self

    def identity(self) -> Identity:
        found = fingerprint(self.function)
        digests = [found.digest, *(each.identity().digest for each in self.features)]
        return Identity.with_blind_spot("+".join(digests), found.blind_spot)

    def own_modules(self) -> frozenset[str]:
        modules = filter(is_users, fingerprint(self.function).own_modules)
        return frozenset(modules).union(*(each.own_modules() for each in self.features))

    def bind(self, choice: Choice, setting: Setting) -> Binding:
        if setting.memories is None:
            raise InputError(
                f"{self.decision} policy {self.name} is plain Python, which is too slow to play "
                "rollouts; name a compiled strategy for them"
            )
        observer = Observer(
            setting.game,
            setting.rules,
            setting.jit,
            OwnColumns(setting.game, setting.jit, self.features),
        )
        params = Params(**choice.values)
        return relay_to(
            self.function,
            params,
            observer,
            self.decision,
            setting.memories,
            setting.before_deferring,
        )

    def deed(self, error: BaseException) -> str:
        if isinstance(error, BadAnswerError):
            return f"gave a wrong answer: {error}"
        return _misfed_helper(error) or super().deed(error)

    def line_at_fault(self, error: BaseException) -> str:
        """The user's deepest line in the traceback or, for a wrong answer, the only `return`."""
        frames = list(traceback.walk_tb(error.__traceback__))
        code = self.function.__code__
        if any(frame.f_code is code for frame, _ in frames):
            own = [each for each in frames if is_users(_module_of(each[0]))]
            frame, line = (own or frames)[-1]
            return place(frame.f_code.co_filename, line)
        steps = dis.get_instructions(code)
        returns = {line_of(step) for step in steps if step.opname.startswith("RETURN")}
        return place(code.co_filename, *returns) if len(returns) == 1 else defined_at(self.function)


@lru_cache(256)
def _with_features(policy: PythonPolicy, features: tuple[Policy, ...]) -> PythonPolicy:
    """The same object each time, since a policy is equal only to itself."""
    return replace(policy, features=features)

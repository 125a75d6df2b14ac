"""A policy that stays plain Python, while the engine and the other seats stay compiled."""

import dis
import inspect
import traceback
from dataclasses import dataclass
from itertools import pairwise
from types import FrameType, SimpleNamespace

from simulator.core.contract.game import Game
from simulator.core.contract.values import Frozen
from simulator.core.engine.policy_calls import Binding
from simulator.core.notation.errors import InputError
from simulator.core.observations.observation import Observation
from simulator.core.observations.observer import Observer
from simulator.core.observations.relay import BadAnswerError, relay_to
from simulator.core.policies.policy import Choice, Identity, Policy, Setting
from simulator.core.policies.user_code import defined_at, place
from simulator.core.snapshot.bytecode import line_of
from simulator.core.snapshot.fingerprint import fingerprint, is_users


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

    def frozen(self, game: Game) -> Policy:
        """Nothing of it is kept between runs, so nothing can be stale."""
        return self

    def identity(self) -> Identity:
        found = fingerprint(self.function)
        return Identity.doubting(found.digest, found.doubt)

    def own_modules(self) -> frozenset[str]:
        return fingerprint(self.function).own_modules

    def bind(self, choice: Choice, setting: Setting) -> Binding:
        if setting.minds is None:
            raise InputError(
                f"{self.decision} policy {self.name} is plain Python, which is too slow to play "
                "rollouts; name a compiled strategy for them"
            )
        observer = Observer(setting.game, setting.rules, setting.jit)
        params = Params(**choice.values)
        return relay_to(self.function, params, observer, self.decision, setting.minds)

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

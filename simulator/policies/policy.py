"""A policy, which is one function for one decision, and a strategy, which has one for each."""

import hashlib
import inspect
import math
import os
from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary, WeakValueDictionary

import numpy as np

from simulator.compiler.snapshot.copier import Copier, Snapshot
from simulator.compiler.snapshot.origins import PACKAGE, home_of
from simulator.compiler.snapshot.read_only import NO_ASSIGNING
from simulator.core.contract.dealing import NO_EVIDENCE
from simulator.core.contract.game import Game
from simulator.core.contract.network import TOP_LEVEL
from simulator.core.engine.policy_calls import Binding
from simulator.core.jit import new
from simulator.core.notation.errors import InputError, about, quoted
from simulator.core.notation.value_types import Flag, whole_number
from simulator.core.rules.schema import RuleSet
from simulator.policies.no_jit import Interpreted
from simulator.policies.source_checks import source_fault
from simulator.policies.user_code import POLICY, compile_error, raised_at

MOST_BYTES = 1 << 26
_DIGITS_SHOWN = 12
Params = Any
"""The type of a policy's second argument, which has an attribute for each parameter."""

BUILT_INS = "upcard_strategies"
"""The package of the built-in policies."""

_latest: WeakKeyDictionary["Policy", "Policy"] = WeakKeyDictionary()
"""By policy of the catalog, its latest frozen form."""


@dataclass(frozen=True)
class NamedFile:
    digest: str
    path: str = field(compare=False)
    content: bytes = field(default=b"", compare=False, repr=False)
    """It travels with the strategy to any worker. A stored run keeps only the other two."""

    def __str__(self) -> str:
        return f"the file whose SHA-256 begins {self.digest[:_DIGITS_SHOWN]}"

    @classmethod
    def of(cls, content: bytes, path: str = "") -> "NamedFile":
        return cls(hashlib.sha256(content).hexdigest(), path, content)


_in_use: WeakValueDictionary[str, NamedFile] = WeakValueDictionary()


def read_named_file(typed: str, within: str, way_out: str) -> NamedFile:
    """`typed` is the file, or a folder that has it under the name `within`."""
    try:
        path = Path(os.path.expanduser(typed.strip('"'))).absolute()  # noqa: PTH111 (this never raises)
        path = path / within if path.is_dir() else path
        if not path.is_file():
            raise InputError(f"there is no {within} there; {way_out}")
        if path.stat().st_size > MOST_BYTES:
            raise InputError(f"the file is over {MOST_BYTES >> 20} MB; {way_out}")
        file = NamedFile.of(path.read_bytes(), str(path))
    except OSError as error:
        raise InputError(f"{error.strerror}; {way_out}") from None
    _in_use[file.digest] = file
    return file


def find_again(stored: NamedFile, elsewhere: str) -> NamedFile:
    """The file that a stored run played with: in use already, where it was, or `elsewhere`."""
    if file := _in_use.get(stored.digest):
        return file
    for place in (stored.path, elsewhere):
        try:
            file = read_named_file(place, Path(stored.path).name, "")
        except InputError:
            continue
        if file.digest == stored.digest:
            return file
    raise InputError(
        f"the run played with {stored.path}, which has changed or gone since; put it back as it was"
    )


class Identity(NamedTuple):
    digest: str
    blind_spot: str
    """Why the digest does not cover all that the policy can reach, if it does not."""

    @classmethod
    def with_blind_spot(cls, digest: str, thing: str) -> "Identity":
        return cls(digest, thing and f"it uses {thing}, in which an edit could go unnoticed")


@dataclass(frozen=True)
class Param:
    """A number that a policy reads from `params`. It is whole if its default and bounds all are."""

    default: float
    low: float
    high: float
    _: KW_ONLY
    doc: str = ""

    def __post_init__(self) -> None:
        numbers = (self.low, self.default, self.high)
        if not all(isinstance(each, int | float) and math.isfinite(each) for each in numbers):
            raise InputError("a Param's default, low and high must be finite numbers")
        if not self.low <= self.default <= self.high:
            raise InputError(f"a Param's default, {self.default}, must lie between low and high")

    @property
    def whole(self) -> bool:
        return all(isinstance(each, int) for each in (self.low, self.default, self.high))


LEVEL = "level"
LEVELS = Param(TOP_LEVEL, low=1, high=TOP_LEVEL, doc="from a beginner's play to its best")
"""A learned policy's. A spec sets it for all of them at once, and with it the recall."""


def parse_param(param: Param, name: str, value: object) -> float:
    try:
        number = whole_number(value) if param.whole else float(str(value))
        if number is None and (param.low, param.high) == (0, 1):
            number = int(Flag().parse(value))
    except ValueError:
        number = None
    if number is None or not param.low <= number <= param.high:
        kind = "a whole number" if param.whole else "a number"
        raise InputError(
            f"{name} must be {kind} from {param.low:g} to {param.high:g}, not {quoted(value)}"
        )
    return number


class Setting(NamedTuple):
    """Where a policy is about to play."""

    game: Game
    rules: RuleSet
    players: int
    jit: bool
    memories: dict[int, Any] | None = None
    """Where a table's Python policies keep their memories, by seat. Rollouts have no such place."""
    varies: bool = False
    """Whether a policy that can should vary its play where the cards no longer vary the game."""
    recall: float = 1.0
    before_deferring: Callable[[], object] = lambda: None
    """A Python policy calls it, so that the one that it replaced is compiled only if need be."""


@dataclass(frozen=True, eq=False)
class Policy:
    is_python = False
    needs_evidence = NO_EVIDENCE
    """How much it reads of what play has told of the hidden cards. A table must keep that."""
    kind = POLICY

    decision: str
    name: str
    function: Callable[..., Any]
    params: Mapping[str, Param]
    doc: str

    strategy_params: Mapping[str, str] = field(default_factory=dict)
    """Parameters that name a strategy, with their defaults. Only a searcher has any."""

    _: KW_ONLY
    file_params: Mapping[str, str] = field(default_factory=dict)
    """Parameters that name a file, with their defaults. Only a learned policy has any."""

    snapshot: Snapshot | None = None
    """In a strategy, a user's policy is frozen: it has this, and `function` is the snapshot's."""

    forced: bool = False
    """A counter that sees forced steps too."""

    fault: str = ""
    """What could be seen to be wrong when it was frozen."""

    @classmethod
    def of(cls, decision: str, function: Any, params: Mapping[str, Param]) -> "Policy":
        if not inspect.isfunction(function):
            raise InputError("a policy must be a plain function, with no other decorator")
        if function.__code__.co_argcount != 2:
            raise InputError(f"policy {function.__name__} must take two arguments: (view, params)")
        for name, param in params.items():
            if not isinstance(param, Param):
                raise InputError(f"write the parameter as {name}=Param(DEFAULT, low=…, high=…)")
        return cls(decision, function.__name__, function, params, inspect.getdoc(function) or "")

    @property
    def built_in(self) -> bool:
        return home_of(self.function).partition(".")[0] in (BUILT_INS, PACKAGE)

    def is_named_like(self, other: "Policy") -> bool:
        return (self.name, self.built_in) == (other.name, other.built_in)

    def frozen(self, game: Game) -> "Policy":
        """The policy as it stands now, which later edits to a helper or a constant do not reach."""
        if self.snapshot or self.built_in:
            return self
        copier = Copier()
        with about(f"{self.kind.noun} {self.name}"):
            snapshot = copier.snapshot(self.function)
        latest = _latest.get(self)
        if snapshot.blind_spot or not latest or latest.identity() != (snapshot.digest, ""):
            fault = source_fault(self.function, copier.originals, game.view, self.params)
            fault = fault and f"{self.kind.noun} {self.name}, {fault}"
            _latest[self] = replace(
                self, function=snapshot.function, snapshot=snapshot, fault=fault
            )
        return _latest[self]

    @property
    def may_defer(self) -> bool:
        """Once it is frozen."""
        return bool(self.snapshot and self.snapshot.defers)

    def identity(self) -> Identity:
        snapshot = self.snapshot or Copier().snapshot(self.function)
        return Identity.with_blind_spot(snapshot.digest, snapshot.blind_spot)

    def own_modules(self) -> frozenset[str]:
        """Those that a worker may lack, whose code must travel with the policy."""
        return self.snapshot.foreign_modules if self.snapshot else frozenset()

    def deed(self, error: BaseException) -> str:
        if isinstance(error, SystemExit):
            return f"tried to exit, with status {error.code or 0!r}"
        return f"raised {type(error).__name__}: {error}"

    def line_at_fault(self, error: BaseException) -> str:
        return raised_at(self.function, error)

    def check(self, game: Game) -> None:
        """Refuse what can be seen to be wrong without compiling."""
        if fault := self.frozen(game).fault:
            raise InputError(fault)

    def read_file(self, game: Game, name: str, typed: str) -> NamedFile:
        """The value of one of `file_params`, checked."""
        raise NotImplementedError

    def bind(self, choice: "Choice", setting: Setting) -> Binding:
        """Make the policy ready for one thread to call, with the values that were chosen."""
        game, record = setting.game, self._record(choice.values)
        if self.built_in and not setting.jit:
            return Binding(self.function, SimpleNamespace(**choice.values), None)
        snapshot = self.frozen(game).snapshot or _built_in_snapshot(self.function)
        if setting.jit:
            return Binding(self.function, record, _address(snapshot, game, record))
        try:
            address = _address(snapshot, game, record, quiet=True)
        except InputError as error:
            if NO_ASSIGNING in str(error):
                raise
            address = None
        title = f"{self.decision} policy {self.name}"
        return Binding(Interpreted(title, snapshot, record, address), record, None)

    def _record(self, values: Mapping[str, float]) -> Any:
        fields = [(name, int if param.whole else float) for name, param in self.params.items()]
        row = tuple(values[name] for name in self.params)
        return np.array([row or (0,)], fields or [("_none", int)])[0]


@dataclass(frozen=True)
class Choice:
    """A policy, with a value for each of its parameters."""

    policy: Policy
    values: Mapping[str, float]
    strategies: Mapping[str, "Strategy"]
    files: Mapping[str, NamedFile] = field(default_factory=dict)
    replaced: "Choice | None" = None
    """If the policy may return DEFER: the choice that then decides."""

    def chain(self) -> list["Choice"]:
        """This one, and then each that is deferred to."""
        return [self, *(self.replaced.chain() if self.replaced else ())]


@dataclass(frozen=True)
class Strategy:
    name: str
    changes: Mapping[str, str]
    """What the spec sets on top of the named strategy."""

    choices: Mapping[str, Choice]
    """By decision, in the game's order."""

    recall: float

    @property
    def label(self) -> str:
        """The spec, as `--seat` takes it."""
        changes = ",".join(f"{key}={value}" for key, value in self.changes.items())
        return f"{self.name}:{changes}" if changes else self.name

    def all_choices(self) -> list[Choice]:
        """With those that are deferred to."""
        return [each for choice in self.choices.values() for each in choice.chain()]

    def plays_like(self, other: "Strategy") -> bool:
        """Whether the two are the same in all but name."""
        return (self.choices, self.recall) == (other.choices, other.recall)


@cache
def _built_in_snapshot(function: Callable[..., Any]) -> Snapshot:
    return Copier().snapshot(function)


def _address(snapshot: Snapshot, game: Game, params: Any, *, quiet: bool = False) -> int:
    from simulator.compiler.machine_code import policy_address

    try:
        return policy_address(snapshot, new(game.view), params, quiet=quiet)
    except InputError:
        raise
    except Exception as error:  # Numba fails in many ways, not all of them its own errors.
        raise compile_error(snapshot.function, error, POLICY) from None

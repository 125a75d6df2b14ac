"""A network's inputs and weights as stored data: a safetensors file, which runs no code.

Its one entry of metadata is JSON: the format's version, the game, the name of each input, how the
weights were trained, and a checksum. The tensors are whole numbers, with `BITS` binary places.
"""

import hashlib
import json
from collections.abc import Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from typing import Any, Final

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from simulator.core.contract.game import Game
from simulator.core.contract.network import TOP_LEVEL, Inputs
from simulator.core.jit import aligned_zeros, dtype_of
from simulator.core.notation.errors import InputError, quoted
from simulator.core.notation.value_types import Flag, FlagOr, OneOf, Whole, as_text
from simulator.core.rules.schema import Key, RuleSet
from simulator.network.layers import (
    FACTOR_BITS,
    HEAD,
    MOST_INPUTS,
    SUM_BITS,
    TRUNK,
    Network,
    in_pairs,
)

OPPONENT_KINDS: Final = 8
"""The critic is told whom the learner plays, by the last of its inputs."""

ITSELF, PAST_SELF, FIRST_OPPONENT = range(3)
"""The other fixed ones follow the first."""
_FEW = 13
PLAYER, READER = "player", "reader"
"""A network's *role*: to score the actions of a decision, or the options of a hidden card."""
STYLES: Final = ("evenly", "sensible", "strong")

FORMAT = "upcard weights"
FORMAT_VERSION = 2
"""Version 1 had fewer units, and of the values only the first, as `critic_value`."""

MATRICES = ("context", "gate", "critic")
BITS = dict.fromkeys(("position", "action", "secret", "trunk_bias", "gate_bias"), SUM_BITS)
BITS |= dict.fromkeys((*MATRICES, "values"), FACTOR_BITS)

_LENGTH_BYTES = 8
_NOT_A_PLAYERS = "these are not a player's weights; give the folder that `learn` made"

Tensors = dict[str, NDArray[Any]]


@cache
def layout(game: Game, role: str = PLAYER) -> dict[str, Inputs]:
    """By the table of rows that they pick from."""
    if role == READER:
        reading = game.facets.reading
        position, action, secret = deepcopy(reading.holder_inputs), reading.option_inputs, Inputs()
        position.kinds("style", STYLES, ("in play", "in a stated position"))
        position.scale("level", range(TOP_LEVEL - 1, 0, -1))
    else:
        kit = game.facets.network
        position, action = deepcopy(kit.position_inputs), kit.action_inputs
        secret = deepcopy(kit.secret_inputs)
    for key in game.schema.keys:
        position.kinds(f"rule {key.name}", _departures(key))
    secret.kinds("opponent", range(OPPONENT_KINDS))
    tables = {"position": position, "action": action, "secret": secret}
    for inputs in tables.values():
        assert len(set(inputs.names)) == len(inputs.names) <= MOST_INPUTS
    return tables


def opponent_input(game: Game, kind: int) -> int:
    return len(layout(game)["secret"].names) - OPPONENT_KINDS + min(kind, OPPONENT_KINDS - 1)


def rule_inputs(game: Game, rules: RuleSet, role: str = PLAYER) -> list[int]:
    """Only what differs from `standard` is on, so a new key changes nothing until it is used."""
    rows = _position_rows(game, role)
    changes = rules.changes_from(standard := game.schema.preset())
    names = (
        f"rule {name}: {word}"
        for name, value in changes.items()
        for word in dict.fromkeys(["other", _comparison(value, standard[name]), as_text(value)])
    )
    return [rows[name] for name in names if name in rows]


@cache
def _position_rows(game: Game, role: str) -> dict[str, int]:
    return {name: index for index, name in enumerate(layout(game, role)["position"].names)}


def _departures(key: Key) -> list[object]:
    kind = key.kind
    if isinstance(kind, Flag):
        return [as_text(not key.standard)]
    if isinstance(kind, FlagOr):
        return [as_text(not key.standard), kind.word]
    if isinstance(kind, OneOf):
        return [word for word in kind.words if word != key.standard]
    if isinstance(kind, Whole):
        few = range(kind.low, kind.high + 1) if kind.high - kind.low < _FEW else ()
        return ["other", "less", "more", *few, *kind.words]
    return ["other", "less", "more"]


def _comparison(value: object, standard: object) -> str:
    """Of numbers, or of the lengths of lists."""
    if isinstance(value, tuple) and isinstance(standard, tuple):
        value, standard = len(value), len(standard)
    if isinstance(value, int) and isinstance(standard, int) and value != standard:
        return "more" if value > standard else "less"
    return ""


def shapes(game: Game, role: str = PLAYER) -> dict[str, tuple[int, ...]]:
    found = {name: dtype_of(Network)[name].shape for name in BITS if name not in MATRICES}
    tables = layout(game, role).items()
    found |= {name: (len(each.names), found[name][1]) for name, each in tables}
    return found | dict.fromkeys(MATRICES, (TRUNK, HEAD))


@dataclass(frozen=True, eq=False)
class Weights:
    game: Game
    tensors: Tensors
    """In the order of today's inputs."""

    provenance: Sequence[Mapping[str, Any]] = ()
    """An entry for each run of `learn` that went into them, the first one first."""
    role: str = PLAYER

    @classmethod
    def rounded(
        cls,
        game: Game,
        floats: Mapping[str, Any],
        provenance: Sequence[Mapping[str, Any]] = (),
        role: str = PLAYER,
    ) -> "Weights":
        most = np.iinfo(np.int16).max
        scaled = {name: np.rint(np.asarray(floats[name]) * 2 ** BITS[name]) for name in BITS}
        tensors = {name: each.clip(-most, most).astype(np.int16) for name, each in scaled.items()}
        return cls(game, tensors, provenance, role)

    def floats(self) -> Tensors:
        return {
            name: each.astype(np.float32) / 2 ** BITS[name] for name, each in self.tensors.items()
        }

    def network(self) -> Network:
        network: Any = aligned_zeros((1,), dtype_of(Network))[0]
        for name in self.tensors.keys() - MATRICES:
            network[name][: len(self.tensors[name])] = self.tensors[name]
        lay_out_matrices(network, self.tensors)
        found: Network = network
        return found

    def to_bytes(self) -> bytes:
        return pack(self.game, self.tensors, {"provenance": list(self.provenance)}, self.role)

    @classmethod
    def from_bytes(cls, game: Game, content: bytes, role: str = PLAYER) -> "Weights":
        tensors, about = unpack(game, content, role)
        if tensors.keys() != BITS.keys() or any(
            each.dtype != np.int16 for each in tensors.values()
        ):
            raise InputError(_NOT_A_PLAYERS)
        return cls(game, tensors, about.get("provenance", ()), role)


def lay_out_matrices(network: Any, tensors: Tensors) -> None:
    network["context_and_gate"] = in_pairs(np.hstack([tensors["context"], tensors["gate"]]))
    network["critic"] = in_pairs(tensors["critic"])


def pack(game: Game, tensors: Tensors, more: Mapping[str, Any], role: str = PLAYER) -> bytes:
    """A tensor's name is one of `BITS`, or ends with a slash and one."""
    about = {
        "format_version": FORMAT_VERSION,
        "upcard_version": version("upcard"),
        "game": game.name,
        **({} if role == PLAYER else {"role": role}),
        **more,
        "inputs": {table: inputs.names for table, inputs in layout(game, role).items()},
    }
    about["checksum"] = _checksum(tensors, about)
    return safetensors.numpy.save(tensors, {FORMAT: json.dumps(about)})


def unpack(game: Game, content: bytes, role: str = PLAYER) -> tuple[Tensors, dict[str, Any]]:
    """The tensors, with their rows in the order of today's inputs, and the metadata."""
    try:
        about = _read_about(game, content)
        tensors = safetensors.numpy.load(content)
        if about.pop("checksum") != _checksum(tensors, about):
            raise ValueError
        if about.get("role", PLAYER) != role:
            raise InputError(_NOT_A_PLAYERS)
        if about["format_version"] == 1:
            tensors = _with_values(tensors)
        return {name: _for_today(game, name, each, about) for name, each in tensors.items()}, about
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, RecursionError, safetensors.SafetensorError):
        raise InputError(
            "the file is damaged, or is not Upcard's; restore it from a copy, or run `learn` again"
        ) from None


def _read_about(game: Game, content: bytes) -> dict[str, Any]:
    """safetensors itself gives the metadata only of a file on disk."""
    length = int.from_bytes(content[:_LENGTH_BYTES], "little")
    header = json.loads(content[_LENGTH_BYTES : _LENGTH_BYTES + length])
    about: dict[str, Any] = json.loads(header["__metadata__"][FORMAT])
    if about["format_version"] > FORMAT_VERSION:
        raise InputError(
            f"they are stored in format {about['format_version']}, which is newer than Upcard "
            f"{version('upcard')} can read; upgrade Upcard"
        )
    if about["game"] != game.name:
        raise InputError(
            f"they are for {quoted(about['game'])}, not {game.name}; "
            f"train some with `upcard learn {game.name}`"
        )
    return about


def _checksum(tensors: Tensors, about: Mapping[str, Any]) -> str:
    digest = hashlib.sha256(json.dumps(about).encode())
    for name in sorted(tensors):
        digest.update(name.encode() + tensors[name].tobytes())
    return digest.hexdigest()


def _with_values(tensors: Tensors) -> Tensors:
    kept = {name: each for name, each in tensors.items() if not name.endswith("_value")}
    first = (name for name in tensors if name.endswith("critic_value"))
    return kept | {name.replace("critic_value", "values"): tensors[name][None] for name in first}


def _for_today(game: Game, name: str, tensor: NDArray[Any], about: Any) -> NDArray[Any]:
    """An input or a unit that the file lacks gets zeros. An input that Upcard lacks is left out."""
    kind, role = name.rpartition("/")[2], about.get("role", PLAYER)
    if kind in layout(game, role):
        stored = {each: row for row, each in enumerate(about["inputs"][kind])}
        rows = [stored.get(each, len(stored)) for each in layout(game, role)[kind].names]
        tensor = np.concatenate([tensor, np.zeros_like(tensor[:1])])[rows]
    sizes = zip(tensor.shape, shapes(game, role)[kind], strict=True)
    return np.pad(tensor, [(0, wanted - size) for size, wanted in sizes])

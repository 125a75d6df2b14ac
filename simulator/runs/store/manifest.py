"""The manifest: all that a stored run knows of itself, as one JSON file."""

import hashlib
import json
import platform
from importlib.metadata import version

from simulator.core.contract.game import Game
from simulator.core.jit.records import dtype_of
from simulator.core.notation.errors import InputError, suggestion
from simulator.core.policies.plugins import plugin_files
from simulator.runs.store.codec import LISTS
from simulator.runs.store.folder import MANIFEST, Folder
from simulator.runs.store.stored_descriptions import Json, describe_columns

FORMAT = "upcard run"
FORMAT_VERSION = 1
_MARK = json.dumps(FORMAT).encode()
_MARK_WITHIN = 256  # bytes from the start


def new_manifest(kind: str, game: Game, seed: int) -> Json:
    return {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "upcard_version": version("upcard"),
        "python_version": python_version(),
        "kind": kind,
        "game": game.name,
        "position_layout": position_layout(game),
        "seed": seed,
        "finished": False,
        "plugins": plugin_files(),
        "study": {},
        "columns": describe_columns(game),
        **{name: [] for name in LISTS},
        "parts": [],
        "pinned": [],
    }


def python_version() -> str:
    """Policies' hashes are of bytecode, which is the same only within such a version."""
    return ".".join(platform.python_version_tuple()[:2])


def position_layout(game: Game) -> str:
    """The same positions have the same records only while this is the same."""
    layout: type = game.facets.positions.position
    return hashlib.sha256(str(dtype_of(layout).descr).encode()).hexdigest()


def write_manifest(folder: Folder, manifest: Json, *, waits: bool = True) -> None:
    entries = {**manifest, "checksum": _checksum(manifest)}.items()
    lines = ",\n".join(f' "{key}": {_in_lines(value)}' for key, value in entries)
    folder.write(MANIFEST, f"{{\n{lines}\n}}\n".encode(), durable=True, waits=waits)


def _in_lines(value: Json) -> str:
    """A line for each entry of a long list. Indenting throughout is many times slower."""
    if value and isinstance(value, list):
        return "[\n  " + ",\n  ".join(map(json.dumps, value)) + "\n ]"
    return json.dumps(value)


def _checksum(manifest: Json) -> str:
    return hashlib.sha256(json.dumps(manifest, separators=(",", ":")).encode()).hexdigest()


def read_manifest(folder: Folder) -> Json:
    try:
        content = (folder.path / MANIFEST).read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        inside = sorted(
            f"{folder}/{path.parent.name}" for path in folder.path.glob(f"*/{MANIFEST}")
        )
        hint = suggestion("", inside) if inside else "give the folder that --out was given"
        raise InputError(f"there is no stored run in {folder}; {hint}") from None
    except OSError as error:
        raise InputError(f"cannot read the run in {folder}: {error.strerror}") from None
    try:
        manifest = json.loads(content)
    except (ValueError, RecursionError):
        manifest = None
    if not isinstance(manifest, dict) or manifest.get("format") != FORMAT:
        if manifest is None and (_MARK in content[:_MARK_WITHIN] or not content):
            raise _damaged(folder)
        raise InputError(f"{folder} is not a stored run: its {MANIFEST} is not Upcard's")
    written = manifest.get("format_version")
    if isinstance(written, int) and written > FORMAT_VERSION:
        raise newer(folder, f"is stored in format {written}")
    if manifest.pop("checksum", None) != _checksum(manifest):
        raise _damaged(folder)
    return manifest


def newer(folder: Folder, what: str) -> InputError:
    return InputError(
        f"the run in {folder} {what}, which is newer than Upcard {version('upcard')} can read; "
        "upgrade Upcard"
    )


def _damaged(folder: Folder) -> InputError:
    return InputError(
        f"the {MANIFEST} in {folder} is damaged or was edited; restore it from a copy, "
        "or start again in another folder"
    )

"""Machine code kept on disk between runs.

Numba's own cache misses edits to a callee or a constant, and has no place for a notebook cell. Here
a file's name is a hash of all that went into its code, so an entry is never stale. Whatever goes
wrong with the cache costs only a compilation.
"""

import hashlib
import os
import pickle
import sys
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
import numpy as np
from numba.core.compiler import CompileResult
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys
from numba.core.serialize import dumps

MOST_ENTRIES = 1000
_SUFFIX = ".code"
_COMPILER_SOURCES = ("compiler.py", "indexing.py", "intrinsics.py", "linking.py")
_CHECKSUM_BYTES = hashlib.sha256().digest_size


def folder() -> Path:
    if chosen := os.environ.get("UPCARD_CACHE_DIR"):
        return Path(chosen)
    base = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA")
    return (Path(base) if base else Path.home() / ".cache") / "upcard"


@cache
def _toolchain() -> str:
    """Everything but the function itself that shapes its machine code."""
    settings = sorted(item for item in os.environ.items() if item[0].startswith("NUMBA_"))
    sources = [Path(__file__).with_name(name) for name in _COMPILER_SOURCES]
    processor = cpu_target.target_context.codegen().magic_tuple()
    versions = sys.version, numba.__version__, np.__version__
    return repr((versions, processor, settings, [path.read_bytes() for path in sources]))


def _path(key: str) -> Path:
    return folder() / (hashlib.sha256((_toolchain() + key).encode()).hexdigest() + _SUFFIX)


def load(key: str) -> Any:
    """The compiled function that was saved under this key, or None."""
    try:
        path = _path(key)
        content = path.read_bytes()
    except (OSError, RuntimeError):
        return None
    checksum, payload = content[:_CHECKSUM_BYTES], content[_CHECKSUM_BYTES:]
    if hashlib.sha256(payload).digest() != checksum:
        return None
    with suppress(OSError):
        path.touch()
    rtsys.initialize(cpu_target.target_context)
    try:
        return CompileResult._rebuild(cpu_target.target_context, *pickle.loads(payload))
    except (ImportError, AttributeError):  # It names a class that this process does not have.
        return None


def save(key: str, compiled: Any) -> None:
    if compiled.library.has_dynamic_globals:  # It holds addresses of this process.
        return
    with suppress(OSError, RuntimeError, pickle.PicklingError):
        payload = dumps(compiled._reduce())
        folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=folder(), suffix=_SUFFIX, delete=False) as file:
            file.write(hashlib.sha256(payload).digest() + payload)
        Path(file.name).replace(_path(key))
        _prune()


def _prune() -> None:
    entries = sorted(folder().glob(f"*{_SUFFIX}"), key=lambda path: path.stat().st_mtime)
    for path in entries[:-MOST_ENTRIES]:
        path.unlink()

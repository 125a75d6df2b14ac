"""Machine code kept on disk between runs.

Numba's own cache misses edits to a callee or a constant, and has no place for a notebook cell. Here
a file's name is a hash of all that went into its code, so an entry is never stale. Whatever goes
wrong with the cache costs only a compilation.
"""

import hashlib
import os
import pickle
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import llvmlite
import numba
import numpy as np
from numba.core import config
from numba.core.codegen import RuntimeLinker
from numba.core.compiler import CompileResult
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys
from numba.core.serialize import dumps
from platformdirs import user_cache_dir

from simulator.core.notation.files import write_whole

MOST_ENTRIES = 1000
_MOST_SECONDS_WAITED = 120
_SUFFIX = ".code"
_IDLE_SETTINGS = ("NUMBA_NUM_THREADS", "NUMBA_DEFAULT_NUM_THREADS", "CACHE_DIR", "BOUNDSCHECK")
_CHECKSUM_BYTES = hashlib.sha256().digest_size


def folder() -> Path:
    return Path(os.environ.get("UPCARD_CACHE_DIR") or user_cache_dir("upcard", appauthor=False))


def _toolchain() -> str:
    """What shapes machine code besides the source: versions, Numba's settings and the processor."""
    config.reload_config()
    settings = [
        (name, value)
        for name, value in sorted(vars(config).items())
        if name.isupper() and name[0] != "_" and name not in _IDLE_SETTINGS
    ]
    processor = cpu_target.target_context.codegen().magic_tuple()
    versions = sys.version, numba.__version__, llvmlite.__version__, np.__version__
    return repr((versions, processor, settings))


def _path(key: str) -> Path:
    return folder() / (hashlib.sha256((_toolchain() + key).encode()).hexdigest() + _SUFFIX)


def could_gain(key: str) -> bool:
    """Whether the cache lacks an entry, and can be written."""
    try:
        folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        return not _path(key).exists() and os.access(folder(), os.W_OK)
    except (OSError, RuntimeError):
        return False


@contextmanager
def one_at_a_time(key: str) -> Iterator[None]:
    """Wait for any other process that is compiling this, so that its result can be loaded."""
    from filelock import FileLock

    with ExitStack() as stack:
        with suppress(OSError, RuntimeError):  # Then it is compiled twice, which does no harm.
            folder().mkdir(mode=0o700, parents=True, exist_ok=True)
            lock = folder() / "locks" / _path(key).name[:2]  # Keys share them, so they stay few.
            stack.enter_context(FileLock(lock, timeout=_MOST_SECONDS_WAITED))
        yield


def load(key: str) -> Any:
    """The compiled function that was saved under this key, or None."""
    try:
        if not (saved := _read(key)):
            return None
        state, bitcode, seconds = saved
        compiled = CompileResult._rebuild(cpu_target.target_context, *state)
    except (ImportError, AttributeError):  # It names a class that this process does not have.
        return None
    compiled.library.bitcode, compiled.library.seconds = bitcode, seconds
    return compiled


def save(key: str, compiled: Any) -> None:
    """Unless it holds addresses of this process: a large array's, or a mutual recursion's."""
    library = compiled.library
    names = (each.name for each in library._final_module.global_variables)
    if library.has_dynamic_globals or any(RuntimeLinker.PREFIX in each for each in names):
        library.bitcode = b""
    else:
        _write(key, (compiled._reduce(), library.bitcode, library.seconds))


def load_library(key: str) -> Any:
    if not (saved := _read(key)):
        return None
    with global_compiler_lock:
        return cpu_target.target_context.codegen().unserialize_library(saved)


def save_library(key: str, library: Any) -> None:
    _write(key, library.serialize_using_object_code())


def _read(key: str) -> Any:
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
    return pickle.loads(payload)


def _write(key: str, value: object) -> None:
    with suppress(OSError, RuntimeError, pickle.PicklingError):
        payload = dumps(value)
        folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        write_whole(_path(key), hashlib.sha256(payload).digest() + payload)
        _prune()


def _prune() -> None:
    entries = sorted(folder().glob(f"*{_SUFFIX}"), key=lambda path: path.stat().st_mtime)
    for path in entries[:-MOST_ENTRIES]:
        path.unlink()

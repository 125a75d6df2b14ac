"""Has a second process compile while this one does other work.

Numba compiles one thing at a time in a process. The result comes back through the cache on disk, so
if anything goes wrong over there, the code is compiled here as usual.
"""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress


@contextmanager
def running_aside(module: str, *arguments: str) -> Iterator["subprocess.Popen[bytes] | None"]:
    """The process is ended on the way out. All that it has finished by then is kept."""
    process, silent = None, subprocess.DEVNULL
    with suppress(OSError):
        command = [sys.executable, "-P", "-m", module, *arguments]
        process = subprocess.Popen(command, stdin=silent, stdout=silent, stderr=silent)
    try:
        yield process
    finally:
        if process:
            process.kill()
            process.wait()

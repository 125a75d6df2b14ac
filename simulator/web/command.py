"""`serve`: listens on this machine alone, and opens the app in a browser."""

import importlib.util
import os
import secrets
import socket
import threading
import webbrowser
from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path

import platformdirs

from simulator.analysis.study import whole_option
from simulator.core.notation.errors import InputError, notice
from simulator.core.notation.value_types import Whole
from simulator.policies.catalog import PathLike

HOST = "127.0.0.1"
PORTS = Whole(0, 65535)
_USUAL_PORTS = range(8500, 8520)
_SECONDS_TO_STOP = 2


def serve(*, port: int | None = None, browser: bool = True, folder: PathLike | None = None) -> None:
    """Run the app until Ctrl-C. It prints its whole address, and needs the extra `web`.

    Port 0 takes a free one. Games and rules are kept in `folder`: by default, your data folder.
    """
    if not all(map(importlib.util.find_spec, ("fastapi", "uvicorn"))):
        raise InputError("the web app needs FastAPI and Uvicorn; run: pip install 'upcard[web]'")
    import uvicorn

    from simulator.web.guard import Keys
    from simulator.web.routes import build_app
    from simulator.web.shelves import Shelves

    ports = _USUAL_PORTS if port is None else [whole_option("port", port, PORTS, 0)]
    home = (
        Path(folder).expanduser()
        if folder
        else platformdirs.user_data_path("upcard", appauthor=False)
    )
    with _listening(ports) as listener, closing(Shelves(home)) as shelves:
        keys = Keys(
            listener.getsockname()[1], secrets.token_urlsafe(24), {secrets.token_urlsafe(24)}
        )
        address = f"http://{HOST}:{keys.port}/?token="
        config = uvicorn.Config(
            build_app(shelves, keys),
            log_level="error",
            server_header=False,
            timeout_graceful_shutdown=_SECONDS_TO_STOP,
        )
        print(address + keys.token, flush=True)
        notice(f"Games are kept in {home}. Press Ctrl-C to stop.")
        if browser:  # Other users can read a command line, so it has a key that works only once.
            opening = address + next(iter(keys.once))
            threading.Thread(target=webbrowser.open, args=[opening], daemon=True).start()
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])


def _listening(ports: Sequence[int]) -> socket.socket:
    for port in ports:
        try:
            return socket.create_server((HOST, port))
        except OSError as error:
            reason = os.strerror(error.errno or 0)
    raise InputError(
        f"cannot listen on port {ports[0]}: {reason}; give another --port, or 0 for any"
    )

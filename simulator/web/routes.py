"""Puts the app together: its files, its requests, and its errors as sentences."""

import mimetypes
from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from starlette.responses import FileResponse, JSONResponse
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from simulator.core.notation.errors import RunError, UpcardError
from simulator.web import game_routes, workshop_routes
from simulator.web.game_routes import UnfinishedError
from simulator.web.guard import Guard, Keys
from simulator.web.kept_games import MissingError, StaleError
from simulator.web.lanes import TooMuchWorkError
from simulator.web.shelves import Shelves

_PACKAGE = Path(__file__).parents[1]
_STATUSES: dict[type, int] = {
    MissingError: 404,
    StaleError: 409,
    UnfinishedError: 428,
    TooMuchWorkError: 429,
    RunError: 500,
}


def build_app(shelves: Shelves, keys: Keys) -> ASGIApp:
    mimetypes.add_type("text/javascript", ".js")  # Windows may say otherwise.
    app = FastAPI(openapi_url=None)
    app.state.shelves = shelves
    for kind in (UpcardError, RequestValidationError, UnicodeError):
        app.add_exception_handler(kind, _explained)
    app.include_router(game_routes.router)
    app.include_router(workshop_routes.router)
    # The addresses mirror the folders, so that one module can import another by its path.
    for folder in ("table", "web/app"):
        app.mount(f"/{folder}", StaticFiles(directory=_PACKAGE / folder))
    app.add_route("/", lambda _: FileResponse(_PACKAGE / "web/app/index.html"))
    return Guard(app, keys)


def _explained(_: Request, error: Exception) -> JSONResponse:
    text = (
        "that is not plain text; save it as UTF-8"
        if isinstance(error, UnicodeError)
        else str(error).replace("--set ", "the rule ")
    )
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        text = f"{'.'.join(map(str, first['loc'][1:])) or 'the request'}: {first['msg']}"
    return JSONResponse(
        {"error": text.encode(errors="replace").decode()}, _STATUSES.get(type(error), 400)
    )

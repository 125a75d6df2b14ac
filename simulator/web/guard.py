"""Lets in only this user's own browser tab, and bounds what it may send.

The token comes in the address once, and then in a cookie. A page on another port could make the
browser send that cookie, so the request must also say that it comes from our own pages. The host is
checked too, or a site could point its own name at this machine.
"""

import secrets
from typing import NamedTuple

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MOST_MIB = 16
_HOSTS = ("127.0.0.1", "localhost")
_OWN_PAGES = ("same-origin", "none")
_NO_TOKEN = "Open the whole address that `upcard serve` printed, with its token."
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'; "
        "frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Keys(NamedTuple):
    port: int
    token: str
    once: set[str]
    """Each of these stands for the token one time."""

    @property
    def cookie(self) -> str:
        return f"upcard-{self.port}"

    def fits(self, given: str | None) -> bool:
        return secrets.compare_digest((given or "").encode(errors="replace"), self.token.encode())


class Guard:
    def __init__(self, app: ASGIApp, keys: Keys) -> None:
        self._app, self._keys = app, keys

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send) if scope["type"] == "lifespan" else None
        request = Request(scope)
        has_key = self._has_key(request)

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                if has_key and not refusal:
                    cookie = f"{self._keys.cookie}={self._keys.token}"
                    headers.append("Set-Cookie", f"{cookie}; Path=/; HttpOnly; SameSite=Strict")
            await send(message)

        refusal = self._refusal(request, has_key)
        return await (refusal or self._app)(scope, receive, send_guarded)

    def _has_key(self, request: Request) -> bool:
        given = (
            request.query_params.get("token")
            or request.headers.get("authorization", "").rpartition(" ")[2]
        )
        is_first_use = given in self._keys.once
        self._keys.once.discard(given)
        return is_first_use or self._keys.fits(given)

    def _refusal(self, request: Request, has_key: bool) -> Response | None:
        headers, host = request.headers, request.headers.get("host", "")
        if host not in [f"{each}:{self._keys.port}" for each in _HOSTS]:
            return _refused(request, 403, "Upcard answers only at the address that it printed.")
        is_foreign = headers.get("origin", f"http://{host}") != f"http://{host}"
        if is_foreign or not (has_key or headers.get("sec-fetch-site", "none") in _OWN_PAGES):
            return _refused(request, 403, "Only Upcard's own pages may ask for this.")
        if not (has_key or self._keys.fits(request.cookies.get(self._keys.cookie))):
            return _refused(request, 403, _NO_TOKEN)
        if "transfer-encoding" in headers:
            return _refused(request, 411, "A request must say how long it is.")
        if int(headers.get("content-length", 0)) > MOST_MIB << 20:
            return _refused(request, 413, f"That is larger than the limit of {MOST_MIB} MiB.")
        return None


def _refused(request: Request, status: int, text: str) -> Response:
    is_data = request.url.path.startswith("/api/")
    return JSONResponse({"error": text}, status) if is_data else PlainTextResponse(text, status)

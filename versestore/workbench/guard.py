"""Lets only the user's own browser in. Any web page can send requests to this computer's ports."""

import secrets

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

HOST = "127.0.0.1"
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'self'; form-action 'self'; base-uri 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    """The token comes in the address once, and from then on in a cookie."""

    def __init__(self, app: ASGIApp, token: str, port: int) -> None:
        self._app, self._token, self._cookie = app, token, f"versestore-{port}"
        self._hosts = {name if port == 80 else f"{name}:{port}" for name in (HOST, "localhost")}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        has_token = self._is_token(request.query_params.get("token"))
        refusal = self._refusal(request, has_token)

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.append(name, value)
                if has_token and not refusal:
                    headers.append("Set-Cookie", f"{self._cookie}={self._token}; Path=/; HttpOnly; SameSite=Strict")
            await send(message)

        await (PlainTextResponse(refusal, 403) if refusal else self._app)(scope, receive, with_headers)

    def _is_token(self, given: str | None) -> bool:
        return secrets.compare_digest((given or "").encode(errors="replace"), self._token.encode())

    def _refusal(self, request: Request, has_token: bool) -> str | None:
        host, origin = request.headers.get("host"), request.headers.get("origin")
        if host not in self._hosts:
            return f"The workbench answers only at {HOST}."
        if not has_token and not self._is_token(request.cookies.get(self._cookie)):
            return "Open the address that `versestore open` printed, with its token. Each start has a new one."
        # A browser sends the cookie for pages from this computer's other ports too.
        same_origin = request.headers.get("sec-fetch-site", "none") in ("none", "same-origin")
        same_origin = same_origin and (origin is not None or request.method in ("GET", "HEAD"))
        if origin not in (None, f"http://{host}") or not (has_token or same_origin):
            return "The workbench takes requests only from its own pages."
        return None

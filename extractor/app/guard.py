"""Let in only the user's own browser, at the address that was printed. Any web page can send requests to loopback."""

import secrets

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
}
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'"
)
_REFUSAL = "This is not proofsum's address. Use the one that `proofsum app` printed when it was last started."


class Guard:
    def __init__(self, inner: ASGIApp, host: str, key: str) -> None:
        self._inner, self._host, self._key = inner, host, key

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                policy = headers.get("Content-Security-Policy", _POLICY)
                headers["Content-Security-Policy"] = f"{policy}; frame-ancestors 'none'"
            await send(message)

        respond = self._inner if self._admits(scope) else PlainTextResponse(_REFUSAL, 403)
        await respond(scope, receive, send_with_headers)

    def _admits(self, scope: Scope) -> bool:
        headers, origin = Headers(scope=scope), f"http://{self._host}"
        key = scope["path"].removeprefix("/").partition("/")[0]
        has_key = secrets.compare_digest(key.encode(errors="replace"), self._key.encode())
        return has_key and headers.getlist("host") == [self._host] and headers.get("origin", origin) == origin

"""The gate in front of everything that Streamlit serves: pages, websocket, media, uploads and downloads."""

from urllib.parse import urlsplit

from starlette.concurrency import run_in_threadpool
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from core.store.keys import find_key
from dashboard.server.access import Access, share_secrets
from dashboard.server.web import message, page, set_cookie

MAX_GUEST_UPLOAD_BYTES = 2 * 1024 * 1024
POLICY_VIOLATION = 1008


class Gate:
    """Decides who may reach the dashboard. With no `access`, as in the demo, everyone is a guest."""

    def __init__(self, dashboard: ASGIApp, access: Access | None) -> None:
        self.dashboard = dashboard
        self.access = access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        visitor = HTTPConnection(scope)
        researcher = self.access is not None and self.access.is_researcher(visitor.cookies)
        shared = set() if researcher else await self._shared_studies(visitor)
        response = await self._intercept(visitor, researcher, shared)
        if response and scope["type"] == "websocket":
            await send({"type": "websocket.close", "code": POLICY_VIOLATION})
        elif response:
            await response(scope, receive, send)
        elif scope["type"] == "websocket" and self.access and not researcher:
            await self.dashboard(scope, self._until_revoked(visitor, shared, receive), send)
        else:
            await self.dashboard(scope, receive, send)

    async def _intercept(
        self, visitor: HTTPConnection, researcher: bool, shared: set[str]
    ) -> Response | None:
        """The answer to give in the dashboard's place, if any."""
        path, access = visitor.scope["path"], self.access
        if _is_foreign(visitor):
            return PlainTextResponse("Another site may not use the dashboard.", 403)
        if access and (token := visitor.query_params.get("token")) is not None:
            if not access.is_token(token.strip()):
                return page("locked", 403, title="This dashboard is private", wrong=True)
            query = visitor.url.remove_query_params("token").query
            onward = "/" + path.lstrip("/\\") + (f"?{query}" if query else "")
            return set_cookie(RedirectResponse(onward, 303), visitor, access.cookie, access.token)
        if access and path.startswith("/share/"):
            secret = path.removeprefix("/share/")
            link = await run_in_threadpool(find_key, access.store, "share", secret)
            if link and link.study:
                redirect = RedirectResponse(f"/results?study={link.study}", 303)
                return set_cookie(redirect, visitor, access.share_cookie(link.study), secret)
            return _dead_link()
        if researcher:
            return None
        if access and not shared:
            if share_secrets(visitor.cookies):
                return _dead_link()
            return page("locked", 403, title="This dashboard is private")
        asked = visitor.query_params.get("study", "")
        if access and asked not in shared and access.share_cookie(asked) in visitor.cookies:
            return _dead_link()
        length = visitor.headers.get("content-length", "0")
        if "transfer-encoding" in visitor.headers or int(length) > MAX_GUEST_UPLOAD_BYTES:
            return PlainTextResponse(f"A guest's upload is limited to {MAX_GUEST_UPLOAD_BYTES:,} bytes.", 413)
        return None

    async def _shared_studies(self, visitor: HTTPConnection) -> set[str]:
        return await run_in_threadpool(self.access.shared_studies, visitor.cookies) if self.access else set()

    def _until_revoked(self, visitor: HTTPConnection, shared: set[str], receive: Receive) -> Receive:
        """A page that is already open gets nothing more once any link that it was opened with is revoked."""

        async def checked() -> Message:
            received = await receive()
            if received["type"] == "websocket.receive" and shared != await self._shared_studies(visitor):
                return {"type": "websocket.disconnect", "code": POLICY_VIOLATION}
            return received

        return checked


def _dead_link() -> Response:
    return message(403, "This link no longer works", "Ask whoever shared it for a new one.")


def _is_foreign(visitor: HTTPConnection) -> bool:
    """Cookies also go out with requests from pages on this host's other ports."""
    origin = visitor.headers.get("origin")
    return origin is not None and urlsplit(origin).netloc != visitor.headers.get("host")

"""Passes requests on to the dashboard's own process, which starts at the first of them."""

import asyncio
import subprocess
from contextlib import suppress

import httpcore
from starlette.requests import ClientDisconnect, HTTPConnection, Request
from starlette.types import Receive, Scope, Send
from starlette.websockets import WebSocket, WebSocketDisconnect
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, WebSocketException

from core.store.database import Store
from dashboard.server.children import give_way, start_child
from dashboard.server.web import message

LOOPBACK = "127.0.0.1"
KEEP_ALIVE_S = 5  # well under the time after which the dashboard's process closes an idle connection
# These describe one connection, so each side writes its own.
OWN_HEADERS = {b"connection", b"keep-alive", b"upgrade", b"date", b"expect"}
UNREACHABLE = (OSError, httpcore.NetworkError, httpcore.ProtocolError)


class Relay:
    """It decides nothing: the gate is in the other process, which anyone on this machine can reach."""

    def __init__(self, store: Store, host: str, port: int) -> None:
        self._start = lambda: start_child("dashboard.server.pages", store, host, str(port))
        self._child: subprocess.Popen[bytes] | None = None
        self._port: asyncio.Future[bytes] | None = None  # as the child prints it
        self._pool = httpcore.AsyncConnectionPool(max_connections=None, keepalive_expiry=KEEP_ALIVE_S)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "websocket":
            await self._relay_websocket(WebSocket(scope, receive, send))
        else:
            with suppress(ClientDisconnect):
                await self._relay_request(Request(scope, receive), send)

    def give_way(self) -> None:
        """Put participants ahead of the dashboard, for as long as its process lasts."""
        if self._child:
            give_way(self._child)

    async def _childs_port(self) -> int:
        """A child that has ended, say for want of memory, is replaced."""
        if self._child is None or self._port is None or self._child.poll() is not None:
            self._child = self._start()
            assert self._child.stdout
            self._port = asyncio.ensure_future(asyncio.to_thread(self._child.stdout.readline))
        if not (printed := await asyncio.shield(self._port)):
            raise ConnectionError("The dashboard's process ended as it started.")
        return int(printed)

    async def _relay_request(self, request: Request, send: Send) -> None:
        has_body = "content-length" in request.headers or "transfer-encoding" in request.headers
        try:
            port = await self._childs_port()
            url = httpcore.URL(scheme="http", host=LOOPBACK, port=port, target=_target(request))
            headers = _passed_on(request.headers.raw)
            if "host" not in request.headers:
                headers.append((b"host", b""))
            content = request.stream() if has_body else None
            reply = await self._pool.handle_async_request(
                httpcore.Request(request.method, url, headers=headers, content=content)
            )
        except UNREACHABLE:
            failure = message(502, "The dashboard did not answer", "Load this page again in a moment.")
            await failure(request.scope, request.receive, send)
            return
        try:
            headers = [pair for pair in _passed_on(reply.headers) if pair[0].lower() != b"transfer-encoding"]
            await send({"type": "http.response.start", "status": reply.status, "headers": headers})
            async for part in reply.aiter_stream():
                await send({"type": "http.response.body", "body": part, "more_body": True})
            await send({"type": "http.response.body"})
        finally:
            await reply.aclose()

    async def _relay_websocket(self, browser: WebSocket) -> None:
        headers = [
            (name.decode("latin-1"), value.decode("latin-1"))
            for name, value in _passed_on(browser.headers.raw)
            if name != b"host" and not name.startswith(b"sec-websocket-")
        ]
        try:
            dashboard = await connect(
                f"ws://{browser.url.netloc}{_target(browser).decode('latin-1')}",  # gives the Host header
                host=LOOPBACK,
                port=await self._childs_port(),
                proxy=None,
                subprotocols=browser.scope["subprotocols"] or None,
                additional_headers=headers,
                user_agent_header=None,
                compression=None,
                max_size=None,
                open_timeout=None,
                ping_interval=None,
            )
        except (OSError, ValueError, WebSocketException):  # the gate's refusal is among these
            await browser.close()
            return
        async with dashboard:
            await browser.accept(dashboard.subprotocol)
            directions = [asyncio.create_task(copy(browser, dashboard)) for copy in (_inward, _outward)]
            _, unfinished = await asyncio.wait(directions, return_when=asyncio.FIRST_COMPLETED)
            for task in unfinished:
                task.cancel()


async def _inward(browser: WebSocket, dashboard: ClientConnection) -> None:
    with suppress(ConnectionClosed):
        while (received := await browser.receive())["type"] == "websocket.receive":
            await dashboard.send(received["text"] if received.get("bytes") is None else received["bytes"])


async def _outward(browser: WebSocket, dashboard: ClientConnection) -> None:
    with suppress(WebSocketDisconnect):
        with suppress(ConnectionClosed):
            async for sent in dashboard:
                await (browser.send_bytes(sent) if isinstance(sent, bytes) else browser.send_text(sent))
        await browser.close()


def _target(visitor: HTTPConnection) -> bytes:
    """The path and the query, exactly as they were sent."""
    query = visitor.scope["query_string"]
    return visitor.scope["raw_path"] + (b"?" + query if query else b"")


def _passed_on(headers: list[tuple[bytes, bytes]]) -> list[tuple[bytes, bytes]]:
    return [(name, value) for name, value in headers if name.lower() not in OWN_HEADERS]

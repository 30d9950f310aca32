"""One process on one port: the collector, then the public routes, then the gate to Streamlit."""

import gc
import socket
import sys
import threading
import tomllib
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import streamlit as st
import uvicorn
from starlette.types import ASGIApp, Receive, Scope, Send
from streamlit.web.bootstrap import load_config_options

from core.base.errors import HeedlabError
from core.base.paths import ROOT
from core.store.database import Store
from core.workflows.samples import add_samples
from dashboard import context
from dashboard.server import collector, routes
from dashboard.server.access import Access
from dashboard.server.gate import Gate
from dashboard.server.scorer import keep_scoring

MAX_UPLOAD_MB = 1000
MAX_OPEN_FILES = 60_000


def run(store: Store | None, host: str, port: int, open_browser: bool) -> None:
    """Serve a store or, with none, the demo, until interrupted."""
    allow_many_connections()
    listener = _listen(host, port)
    port = listener.getsockname()[1]
    access = Access(store) if store else None
    here = {"0.0.0.0": "127.0.0.1", "::": "[::1]"}.get(host, f"[{host}]" if ":" in host else host)
    link = f"http://{here}:{port}/" + (f"?token={access.token}" if access else "")
    if access:
        add_samples(access.store)
        context.serve(access)

    @asynccontextmanager
    async def lifespan(_: st.App) -> AsyncIterator[None]:
        stop = threading.Event()
        if store:
            threading.Thread(target=keep_scoring, args=(store, stop), daemon=True).start()
        print(f"Heedlab is running. Open the dashboard:\n\n    {link}\n", flush=True)
        if store:
            print(
                f"Keep that link to yourself. Data: {store.engine.url if store.database else store.folder}",
                flush=True,
            )
        if open_browser:
            threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()
        yield
        stop.set()

    _configure_streamlit(host, port, demo=store is None)
    app = _dispatch(st.App(ROOT / "dashboard" / "app.py", lifespan=lifespan), access)
    # No access log: it would hold participants' addresses and secrets.
    config = uvicorn.Config(
        app,
        access_log=False,
        log_level="warning",
        server_header=False,
        proxy_headers=False,
        timeout_keep_alive=30,
        timeout_graceful_shutdown=3,
        backlog=4096,
    )
    gc.freeze()  # the modules stay for good, so no garbage collection need walk through them
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])


def allow_many_connections() -> None:
    """Each participant holds a connection, and most systems begin by allowing a process 1,024 or fewer."""
    if sys.platform != "win32":  # which has no such limit
        import resource

        allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = MAX_OPEN_FILES if most == resource.RLIM_INFINITY else min(most, MAX_OPEN_FILES)
        with suppress(ValueError, OSError):  # macOS may have a lower limit than it reports
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(allowed, wanted), most))


def _dispatch(dashboard: ASGIApp, access: Access | None) -> ASGIApp:
    collect = collector.Collector(access.store) if access else None
    public, gate = routes.public_app(access), Gate(dashboard, access)

    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        path = scope["path"] if scope["type"] == "http" else ""
        if collect and path.startswith(collector.PREFIX):
            await collect(scope, receive, send)
        elif path.startswith(routes.PREFIXES):
            await public(scope, receive, send)
        else:
            await (dashboard if scope["type"] == "lifespan" else gate)(scope, receive, send)

    return app


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise HeedlabError(f"Cannot listen on {host} port {port}: {error.strerror}. Try --port.") from error


def _configure_streamlit(host: str, port: int, demo: bool) -> None:
    """Streamlit looks for its settings in the working folder. These hold wherever Heedlab is started."""

    def flatten(table: dict[str, object], prefix: str = "") -> dict[str, object]:
        flat: dict[str, object] = {}
        for name, value in table.items():
            flat |= flatten(value, f"{prefix}{name}.") if isinstance(value, dict) else {prefix + name: value}
        return flat

    options = flatten(tomllib.loads((ROOT / ".streamlit" / "config.toml").read_text("utf-8")))
    options |= {"server.address": host, "server.port": port}
    # A full garbage collection after each click would stall the collector, and the next click.
    real = {"server.maxUploadSize": MAX_UPLOAD_MB, "runner.postScriptGC": False}
    load_config_options(options if demo else options | real)

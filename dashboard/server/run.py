"""The server, on one port: the collector, then the public routes, then the dashboard."""

import threading
import webbrowser

from starlette.types import ASGIApp, Receive, Scope, Send

from core.store.database import Store
from core.workflows.samples import add_samples
from dashboard.server import collector, routes
from dashboard.server.access import Access
from dashboard.server.listening import listen, serve_on
from dashboard.server.relay import Relay
from dashboard.server.scorer import keep_scoring
from dashboard.server.tidying import keep_tidying


def run(store: Store | None, host: str, port: int, open_browser: bool) -> None:
    """Serve a store or, with none, the demo, until interrupted."""
    listener = listen(host, port)
    port = listener.getsockname()[1]
    here = {"0.0.0.0": "127.0.0.1", "::": "[::1]"}.get(host, f"[{host}]" if ":" in host else host)
    link = f"http://{here}:{port}/"
    if store:
        access = Access(store)
        add_samples(store)
        for job in (keep_scoring, keep_tidying):
            threading.Thread(target=job, args=(store, threading.Event()), daemon=True).start()
        app, link = _real_app(access, Relay(store, host, port)), f"{link}?token={access.token}"
    else:
        app = _demo_app(host, port)

    print(f"Heedlab is running. Open the dashboard:\n\n    {link}\n", flush=True)
    if store:
        place = store.engine.url if store.database else store.folder
        print(f"Keep that link to yourself. Data: {place}", flush=True)
    if open_browser:
        threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()
    serve_on(listener, app, has_collector=store is not None)


def _real_app(access: Access, dashboard: Relay) -> ASGIApp:
    collect = collector.Collector(access.store, on_crowd=dashboard.give_way)
    public = routes.public_app(access)

    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        path = scope["path"] if scope["type"] == "http" else ""
        if path.startswith(collector.PREFIX):
            await collect(scope, receive, send)
        elif path.startswith(routes.PREFIXES) or scope["type"] == "lifespan":
            await public(scope, receive, send)
        else:
            await dashboard(scope, receive, send)

    return app


def _demo_app(host: str, port: int) -> ASGIApp:
    """The demo collects nothing, so its pages hold nobody up, and share this process."""
    from dashboard.server.pages import pages_app  # Streamlit is slow to import

    public, dashboard = routes.public_app(None), pages_app(None, host, port)

    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        is_public = scope["type"] == "http" and scope["path"].startswith(routes.PREFIXES)
        await (public if is_public else dashboard)(scope, receive, send)

    return app

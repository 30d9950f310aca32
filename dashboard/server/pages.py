"""The dashboard's pages: Streamlit, behind the gate. On a real store they are a process of their own."""

import os
import sys
import threading
import tomllib

import streamlit as st
from starlette.types import ASGIApp, Receive, Scope, Send
from streamlit.web.bootstrap import load_config_options

from core.base.paths import ROOT
from dashboard import context
from dashboard.server.access import Access
from dashboard.server.children import join_parent
from dashboard.server.gate import Gate
from dashboard.server.listening import listen, serve_on
from dashboard.server.relay import LOOPBACK
from dashboard.server.tidying import keep_forgetting

MAX_UPLOAD_MB = 1000


def pages_app(access: Access | None, host: str, port: int) -> ASGIApp:
    """With no `access` this is the demo. `host` and `port` are those that browsers use."""
    _configure_streamlit(host, port, demo=access is None)
    dashboard = st.App(ROOT / "dashboard" / "app.py")
    gate = Gate(dashboard, access)

    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        await (dashboard if scope["type"] == "lifespan" else gate)(scope, receive, send)

    return app


def main() -> None:
    """Serve the relay on a free port of the loopback address, and print which."""
    store, (host, port) = join_parent()
    access, listener = Access(store), listen(LOOPBACK, 0)
    print(listener.getsockname()[1], flush=True)
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # nobody reads further, and a full pipe would block
    context.serve(access)
    threading.Thread(target=keep_forgetting, args=(store, threading.Event()), daemon=True).start()
    serve_on(listener, pages_app(access, host, int(port)))


def _configure_streamlit(host: str, port: int, demo: bool) -> None:
    """Streamlit looks for its settings in the working folder. These hold wherever Heedlab is started."""

    def flatten(table: dict[str, object], prefix: str = "") -> dict[str, object]:
        flat: dict[str, object] = {}
        for name, value in table.items():
            flat |= flatten(value, f"{prefix}{name}.") if isinstance(value, dict) else {prefix + name: value}
        return flat

    options = flatten(tomllib.loads((ROOT / ".streamlit" / "config.toml").read_text("utf-8")))
    options |= {"server.address": host, "server.port": port}
    # A full garbage collection after each click would hold up the next one.
    real = {"server.maxUploadSize": MAX_UPLOAD_MB, "runner.postScriptGC": False}
    load_config_options(options if demo else options | real)


if __name__ == "__main__":
    main()

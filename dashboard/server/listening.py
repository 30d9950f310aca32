"""Listening on a port, and serving an application there."""

import gc
import socket
import sys
from contextlib import suppress

import uvicorn
from starlette.types import ASGIApp

from core.base.errors import HeedlabError

MAX_OPEN_FILES = 60_000
# How many objects a process may gain before Python searches for garbage, which stops all its threads.
OBJECTS_BETWEEN_COLLECTIONS = 50_000
# A waiting batch is about twenty objects. A short queue must not start a search through a crowd's.
COLLECTOR_OBJECTS_BETWEEN_COLLECTIONS = 150_000
# After each statement, the committing thread waits this long for a busy event loop. Python's own is 5 ms.
COLLECTOR_SWITCH_INTERVAL_S = 0.001


def listen(host: str, port: int) -> socket.socket:
    """Connections wait on this socket until `serve_on` takes them."""
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise HeedlabError(f"Cannot listen on {host} port {port}: {error.strerror}. Try --port.") from error


def serve_on(listener: socket.socket, app: ASGIApp, has_collector: bool = False) -> None:
    """Serve until interrupted. `has_collector` says that participants' batches come to this process."""
    allow_many_connections()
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
    gc.set_threshold(COLLECTOR_OBJECTS_BETWEEN_COLLECTIONS if has_collector else OBJECTS_BETWEEN_COLLECTIONS)
    if has_collector:
        sys.setswitchinterval(COLLECTOR_SWITCH_INTERVAL_S)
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

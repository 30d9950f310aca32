"""Listening on a port, and serving an application there."""

import gc
import socket
import sys
from contextlib import suppress

import uvicorn
from starlette.types import ASGIApp

from core.base.errors import HeedlabError

MAX_OPEN_FILES = 60_000
# At Python's own 700, a crowd's connections are searched for garbage again and again, and all of them wait.
OBJECTS_BETWEEN_COLLECTIONS = 50_000


def listen(host: str, port: int) -> socket.socket:
    """Connections wait on this socket until `serve_on` takes them."""
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise HeedlabError(f"Cannot listen on {host} port {port}: {error.strerror}. Try --port.") from error


def serve_on(listener: socket.socket, app: ASGIApp) -> None:
    """Serve until interrupted."""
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
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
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

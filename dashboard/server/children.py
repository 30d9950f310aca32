"""Processes that work for the server, and end with it.

Python runs one thread of a process at a time. Whatever computes for long therefore gets a process of its
own, or it would keep participants waiting.
"""

import os
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

from core.base.paths import ROOT
from core.store.database import Store

NICENESS = 10  # how far below the server's priority a child goes when it gives way


def start_child(module: str, store: Store, *arguments: str) -> subprocess.Popen[bytes]:
    """Run a module, which should begin by calling `join_parent`. What it prints comes to `stdout`."""
    return subprocess.Popen(
        [sys.executable, "-m", module, str(store.folder), *arguments],
        cwd=ROOT,
        # The database's address may hold a password, so it goes on no command line.
        env=os.environ | {"HEEDLAB_DATABASE": store.database or ""},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        process_group=None if sys.platform == "win32" else 0,  # Ctrl+C is for the server
    )


def give_way(child: subprocess.Popen[bytes]) -> None:
    """From now on, let the server go first whenever it and the child both want a core."""
    if sys.platform != "win32" and child.returncode is None:
        with suppress(OSError):  # it has just ended, or someone has lowered it further
            # Linux keeps a priority for each thread. The child's process group covers them all.
            os.setpriority(os.PRIO_PGRP, child.pid, os.getpriority(os.PRIO_PROCESS, 0) + NICENESS)


def join_parent() -> tuple[Store, list[str]]:
    """In a child, give the server's store and the further arguments, and arrange to end with the server."""

    def end_with_parent() -> None:
        os.read(sys.stdin.fileno(), 1)  # returns once the pipe closes, even if the server was killed
        os._exit(0)

    threading.Thread(target=end_with_parent, daemon=True).start()
    folder, *arguments = sys.argv[1:]
    return Store(Path(folder), os.environ["HEEDLAB_DATABASE"] or None, create=False), arguments

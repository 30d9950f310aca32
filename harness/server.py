"""A real `heedlab serve` in a process of its own."""

import re
import socket
import subprocess
import sys
import tempfile
import time
from functools import cached_property
from pathlib import Path

from core.base.paths import ROOT
from core.store.database import Store


def wait_for(condition, seconds=90):
    """The condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still waiting after {seconds} s"
        time.sleep(0.05)
    return value


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


def is_listening(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


class Server:
    """Use it in a `with` block. It then has a `url`, a `token` and the `store` that it serves."""

    def __init__(
        self, data, *options, database=None, command=(sys.executable, "-m", "dashboard.cli"), **popen
    ):
        self.data, self.database, self.port = Path(data), database, 0
        self._command = command
        self._arguments = ["serve", "--no-browser", "--data", str(data), *options]
        self._arguments += ["--database", database] if database else []
        self._popen = {"cwd": ROOT} | popen

    def __enter__(self):
        self._folder = tempfile.TemporaryDirectory()
        self._log = Path(self._folder.name) / "log"
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()
        self._folder.cleanup()
        if "store" in vars(self):
            self.store.close()

    def start(self):
        """Start it, on the same port as before if it has run."""
        self._log.write_text("")
        self._launch([*self._arguments, "--port", str(self.port)])

        def printed_link():
            assert self.is_running(), self.output
            return re.search(r"(http://127\.0\.0\.1:(\d+))/(?:\?token=(\w+))?\s", self.output)

        self.url, port, self.token = wait_for(printed_link).groups()
        self.port = int(port)

    def kill(self):
        self.process.kill()
        self.process.wait()

    @property
    def output(self):
        return self._log.read_text()

    @cached_property
    def store(self):
        return Store(self.data, self.database)

    def _launch(self, arguments):
        with self._log.open("wb") as log:
            self.process = subprocess.Popen(
                [*self._command, *arguments], stdout=log, stderr=log, **self._popen
            )

    def is_running(self):
        return self.process.poll() is None

"""A server that restarts in a moment, for a test that kills it many times.

Most of a start is the import of libraries. So one process imports them once, and each server is a fork of it
that then runs the `heedlab` command from its beginning.
"""

import multiprocessing
import os
import sys

from dashboard.cli.main import main
from harness.server import Server


class ForkedServer(Server):
    def kill(self):
        self.process.kill()
        self.process.join()

    def _launch(self, arguments):
        forks = multiprocessing.get_context("forkserver")
        forks.set_forkserver_preload([__name__, "dashboard.server.run"])
        self.process = forks.Process(target=_run_command, args=(arguments, self._log))
        self.process.start()

    def is_running(self):
        return self.process.is_alive()


def _run_command(arguments, log_path):
    with log_path.open("wb") as log:
        os.dup2(log.fileno(), sys.stdout.fileno())
        os.dup2(log.fileno(), sys.stderr.fileno())
    sys.argv = ["heedlab", *arguments]
    main()

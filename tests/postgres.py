"""A real PostgreSQL server on loopback, in a temporary folder."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from harness.server import free_port, is_listening, wait_for

USER = "nobody" if hasattr(os, "geteuid") and os.geteuid() == 0 else None  # neither server runs as root


class Postgres:
    def __enter__(self):
        found = [
            *sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb")),
            *filter(None, [shutil.which("initdb")]),
        ]
        if not found:
            pytest.skip("needs PostgreSQL's initdb and pg_ctl")
        self._programs = Path(found[0]).parent
        self._folder, self._port = _folder_for(USER), free_port()
        self.url = f"postgresql://heedlab@127.0.0.1:{self._port}/postgres"
        self._run(
            "initdb", "--username=heedlab", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync"
        )
        self.start()
        return self

    def __exit__(self, *_):
        self.crash()
        shutil.rmtree(self._folder)

    def start(self):
        options = f"-h 127.0.0.1 -p {self._port} -k {self._folder}"
        self._run("pg_ctl", "start", "--wait", "--log", self._folder / "log", "-o", options)

    def crash(self):
        self._run("pg_ctl", "stop", "--wait", "--mode=immediate")

    def _run(self, program, *arguments):
        command = [self._programs / program, "-D", self._folder / "data", *arguments]
        subprocess.run(command, check=True, user=USER, cwd=self._folder, stdout=subprocess.DEVNULL)


class PgBouncer:
    """A real PgBouncer in front of a server. Its clients share two connections, a transaction at a time."""

    def __init__(self, postgres):
        self._database = urlsplit(postgres.url)

    def __enter__(self):
        program = shutil.which("pgbouncer") or shutil.which("pgbouncer", path="/usr/sbin")
        if not program:
            pytest.skip("needs pgbouncer")
        self._folder, port = _folder_for(USER), free_port()
        (self._folder / "pgbouncer.ini").write_text(
            f"[databases]\npostgres = host=127.0.0.1 port={self._database.port} user=heedlab\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
            "auth_type = any\npool_mode = transaction\ndefault_pool_size = 2\nserver_round_robin = 1\n"
        )
        self._process = subprocess.Popen([program, "--quiet", "pgbouncer.ini"], user=USER, cwd=self._folder)
        self.url = f"postgresql://heedlab@127.0.0.1:{port}/postgres"
        wait_for(lambda: is_listening(port))
        return self

    def __exit__(self, *_):
        self._process.kill()
        self._process.wait()
        shutil.rmtree(self._folder)


def _folder_for(user):
    folder = Path(tempfile.mkdtemp())
    if user:
        shutil.chown(folder, user)
    return folder

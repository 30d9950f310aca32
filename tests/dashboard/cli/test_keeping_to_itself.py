"""No command looks up a host, or writes outside the folders that it was given."""

import subprocess
import sys

from core.store.database import Store
from dashboard.cli.main import COMMANDS
from tests.core.attention.made import add_study, people
from tests.logs import write_logs
from tests.system_calls import Watch

LINES = [
    "predict logs --out slots.csv",
    "import logs --study logs",
    "export --study s --out export",
    "report --study s --out report.html",
    "train --study s --family forest --set trees=5 --name forest",
    "evaluate --study s --family zeror",
    "grid --study s --family zeror --out grid",
    "models agreement --study s",
    "study list",
    "keywords text.txt",
    "auction --bidders 2",
    "erase 001 --study logs",
    "key create billing",
    "gaze list --study s",
    "backup copy",
]
# `serve` is watched with a browser, and `move` connects to the database that it is given.
ELSEWHERE = {"serve", "move"}
RUN_EACH = """
import sys
from dashboard.cli.main import build
for line in sys.argv[1:]:
    assert not build()(line.split(), standalone_mode=False), line
"""


def test_every_command_keeps_to_itself(tmp_path):
    assert {line.split()[0] for line in LINES} | ELSEWHERE == set(COMMANDS)
    watch = Watch(tmp_path)
    write_logs(watch.own / "logs")
    (watch.own / "text.txt").write_text("Cursor movements tell where attention goes on a page.")
    store = Store(watch.own / "data")
    add_study(store, "s", people(40))
    store.close()
    subprocess.run([*watch.prefix, sys.executable, "-c", RUN_EACH, *LINES], check=True, **watch.popen)
    assert (watch.network_calls(), watch.written_outside()) == ([], [])


def test_the_watch_sees_a_connection_and_a_stray_file(tmp_path):
    watch = Watch(tmp_path)
    stray = """
import pathlib, socket
own = socket.create_server(("127.0.0.1", 0))
socket.socket().connect_ex(own.getsockname())
pathlib.Path("inside").touch()
(pathlib.Path.home() / "device-id").touch()
"""
    subprocess.run([*watch.prefix, sys.executable, "-c", stray], check=True, **watch.popen)
    assert len(watch.network_calls()) == 1 and watch.written_outside() == [watch.home / "device-id"]

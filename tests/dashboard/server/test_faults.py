import os
import socket
import subprocess
import sys

import pytest

from core.store.database import Store
from harness.participant import Participant
from harness.server import Server
from tests.forked_server import ForkedServer
from tests.load import assert_kept_once, sending, wait_for_more

KILLS = int(os.environ.get("HEEDLAB_TEST_KILLS", "4"))


def at_work(server, count):
    return [Participant(server.url, "sample-serp").consent().to_stimulus() for _ in range(count)]


def test_every_acknowledged_batch_survives_sigkill_under_load(tmp_path):
    kind = Server if sys.platform == "win32" else ForkedServer  # Windows cannot fork
    with kind(tmp_path) as server:
        keys = [person.settings["key"] for person in at_work(server, 8)]
        with sending([server.url], keys) as acknowledged:
            for _ in range(KILLS):
                wait_for_more(acknowledged)
                server.kill()
                server.start()
            wait_for_more(acknowledged)
        assert_kept_once(server.store, acknowledged)


def test_a_backup_during_a_live_study_restores(server, tmp_path):
    waiting, *busy = at_work(server, 3)
    backup = [sys.executable, "-m", "dashboard.cli", "backup", tmp_path / "copy", "--data", server.data]
    with sending([server.url], [person.settings["key"] for person in busy]) as acknowledged:
        wait_for_more(acknowledged)
        before = list(acknowledged)
        subprocess.run(backup, check=True)
    assert b"already holds a store" in subprocess.run(backup, capture_output=True).stderr
    copy = Store(tmp_path / "copy")
    assert_kept_once(copy, before)
    with copy.read() as connection:
        assert connection.exec_driver_sql("PRAGMA integrity_check").scalar() == "ok"
        assert connection.exec_driver_sql("PRAGMA foreign_key_check").all() == []
    with Server(tmp_path / "copy") as restored:
        resumed = Participant(restored.url, waiting.response.url.path.removeprefix("/s/"))
        assert resumed.settings["key"] == waiting.settings["key"] and "Thank you" in resumed.finish().text


@pytest.mark.parametrize("path", ["/s/sample-serp", "/c/some-key"])
def test_a_sender_who_leaves_in_the_middle_of_a_request_is_no_fault(server, path):
    before = server.output
    with socket.create_connection(("127.0.0.1", server.port)) as sender:
        head = (
            f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\nExpect: 100-continue\r\n\r\n"
        )
        sender.sendall(head.encode())
        assert sender.recv(100).startswith(b"HTTP/1.1 100")  # the server has begun to read
        sender.sendall(b"consent=")
    assert "Thank you" in Participant(server.url, "sample-serp").consent().finish().text
    assert server.output == before

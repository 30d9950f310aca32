"""The server looks up no host, and writes nothing outside its data folder."""

import sys

import psutil
from playwright.sync_api import expect

from core.store.tables import recordings_table
from harness.designs import open_study
from harness.participant import Participant
from harness.server import Server, wait_for
from tests.system_calls import Watch


def test_the_server_keeps_to_itself(page, tmp_path):
    watch = Watch(tmp_path)
    command = (*watch.prefix, sys.executable, "-m", "dashboard.cli")
    with Server(watch.own / "data", command=command, **watch.popen) as server:
        (heedlab,) = psutil.Process(server.process.pid).children()
        try:
            study = open_study(server.store)
            Participant(server.url, study.name).consent().finish()
            wait_for(lambda: len(recordings_table(server.store, study)))
            page.goto(f"{server.url}/?token={server.token}")
            expect(page.get_by_role("heading", level=1)).to_be_visible()
            (pages,) = heedlab.children()
            (own,) = [one.laddr for one in pages.net_connections() if one.status == psutil.CONN_LISTEN]
        finally:
            heedlab.kill()
            server.process.wait()
    assert own.ip == "127.0.0.1"
    to_its_pages = f'sin_port=htons({own.port}), sin_addr=inet_addr("127.0.0.1")'
    assert [call for call in watch.network_calls() if to_its_pages not in call] == []
    assert watch.written_outside() == []

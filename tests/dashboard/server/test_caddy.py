"""The manual's Caddyfile, in a real Caddy on loopback."""

import re
import shutil
from contextlib import contextmanager

import httpx
import pytest

from harness.caddy import RECIPE, caddy, filled_in
from harness.designs import open_study
from harness.participant import Participant
from harness.server import Server, free_port

pytestmark = pytest.mark.skipif(not shutil.which("caddy"), reason="needs caddy")


@contextmanager
def proxy(recipe, heedlab_port, folder):
    """Run a recipe over plain HTTP, and give its address."""
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    with caddy(filled_in(recipe, url, heedlab_port), port, folder):
        yield url


def test_a_study_runs_through_caddy_and_an_outage_logs_nobody(tmp_path):
    with (
        Server(tmp_path / "data") as server,
        proxy(RECIPE, server.port, tmp_path / "recipe") as url,
        proxy(RECIPE.replace("exclude http", ""), server.port, tmp_path / "plain") as plain_url,
    ):
        study = open_study(server.store)
        assert "Thank you" in Participant(url, study.name, PROLIFIC_PID="person-1").consent().finish().text
        server.kill()
        for address in (url, plain_url):
            assert httpx.get(f"{address}/s/{study.name}?PROLIFIC_PID=person-2").status_code == 502

    private = re.compile(r"person-\d|remote_ip")
    assert set(private.findall((tmp_path / "plain" / "log").read_text())) == {"person-2", "remote_ip"}
    assert private.findall((tmp_path / "recipe" / "log").read_text()) == []

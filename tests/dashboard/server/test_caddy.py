"""The manual's Caddyfile, in a real Caddy on loopback."""

import os
import re
import shutil
import subprocess
from contextlib import contextmanager

import httpx
import pytest

from core.base.paths import ROOT
from harness.designs import open_study
from harness.participant import Participant
from harness.server import Server, free_port, is_listening, wait_for

RECIPE = re.search(r"```caddyfile\n(.*?)```", (ROOT / "docs" / "deployment.md").read_text(), re.DOTALL)[1]
ON_LOOPBACK = "{\n\tadmin off\n\tauto_https off\n\tdefault_bind 127.0.0.1\n"

pytestmark = pytest.mark.skipif(not shutil.which("caddy"), reason="needs caddy")


@contextmanager
def caddy(recipe, heedlab_port, folder):
    """Run a recipe with no certificate and no admin endpoint. Yields its address; it logs to `folder`/log."""
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    local = recipe.replace("{\n", ON_LOOPBACK, 1).replace("study.example.org", url)
    folder.mkdir()
    (folder / "Caddyfile").write_text(local.replace(":8501", f":{heedlab_port}"))
    environment = {"PATH": os.environ["PATH"], "HOME": str(folder)}
    with (folder / "log").open("wb") as log:
        process = subprocess.Popen(["caddy", "run"], cwd=folder, env=environment, stdout=log, stderr=log)
    try:
        wait_for(lambda: is_listening(port))
        yield url
    finally:
        process.terminate()
        process.wait()


def test_a_study_runs_through_caddy_and_an_outage_logs_nobody(tmp_path):
    with (
        Server(tmp_path / "data") as server,
        caddy(RECIPE, server.port, tmp_path / "recipe") as url,
        caddy(RECIPE.replace("exclude http", ""), server.port, tmp_path / "plain") as plain_url,
    ):
        study = open_study(server.store)
        assert "Thank you" in Participant(url, study.name, PROLIFIC_PID="person-1").consent().finish().text
        server.kill()
        for address in (url, plain_url):
            assert httpx.get(f"{address}/s/{study.name}?PROLIFIC_PID=person-2").status_code == 502

    private = re.compile(r"person-\d|remote_ip")
    assert set(private.findall((tmp_path / "plain" / "log").read_text())) == {"person-2", "remote_ip"}
    assert private.findall((tmp_path / "recipe" / "log").read_text()) == []

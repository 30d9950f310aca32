"""A real Caddy on loopback, for the Caddyfile that the manual gives."""

import os
import re
import subprocess
from contextlib import contextmanager

from core.base.paths import ROOT
from harness.server import is_listening, wait_for

RECIPE = re.search(r"```caddyfile\n(.*?)```", (ROOT / "docs" / "deployment.md").read_text(), re.DOTALL)[1]
# Caddy listens on loopback only, signs its own certificates, and leaves this machine's trust alone.
LOCAL_OPTIONS = """{
	admin off
	default_bind 127.0.0.1
	auto_https disable_redirects
	local_certs
	skip_install_trust
"""


def filled_in(recipe, address, heedlab_port):
    """The recipe with a public address and a server's port in place of its examples."""
    return recipe.replace("study.example.org", address).replace(":8501", f":{heedlab_port}")


@contextmanager
def caddy(caddyfile, port, folder):
    """Run a Caddyfile whose sites are on `port`. Caddy keeps its files and its `log` in `folder`."""
    folder.mkdir()
    (folder / "Caddyfile").write_text(caddyfile.replace("{\n", LOCAL_OPTIONS, 1))
    environment = {"PATH": os.environ["PATH"], "HOME": str(folder)}
    with (folder / "log").open("wb") as log:
        process = subprocess.Popen(["caddy", "run"], cwd=folder, env=environment, stdout=log, stderr=log)
    try:
        wait_for(lambda: is_listening(port))
        yield
    finally:
        process.terminate()
        process.wait()

"""Heedlab and a shop at two HTTPS origins behind Caddy, set up as docs/deployment.md and docs/site.md say."""

import re
import shutil

import pytest
from playwright.sync_api import expect

from core.base.paths import ROOT
from harness.caddy import RECIPE, caddy, filled_in
from harness.designs import open_study
from harness.server import free_port, wait_for
from harness.site import page_views
from harness.tracking import (
    answer_and_finish,
    await_stimulus,
    end_task,
    start_task,
    stored_recording,
    sweep,
    swept,
)

SNIPPET = re.search(r"```html\n(.*?)\n```", (ROOT / "docs" / "site.md").read_text("utf-8"), re.DOTALL)[1]
SHOP_SITE = "{origin} {{\n\troot * {folder}\n\tfile_server\n}}\n"


@pytest.fixture
def origins(server, tmp_path):
    """Heedlab's public address, and that of a shop which serves the files in `tmp_path`.

    Browsers take every name under `localhost` for this machine, and two such names for two sites.
    """
    if not shutil.which("caddy"):
        pytest.skip("needs caddy")
    port = free_port()
    public, shop = f"https://study.localhost:{port}", f"https://shop.localhost:{port}"
    caddyfile = filled_in(RECIPE, public, server.port) + SHOP_SITE.format(origin=shop, folder=tmp_path)
    with caddy(caddyfile, port, tmp_path / "caddy"):
        wait_for(lambda: (tmp_path / "caddy" / "log").read_text().count("certificate obtained") == 2)
        yield public, shop


def test_a_site_and_a_study_record_across_two_https_origins(new_page, server, origins, tmp_path):
    public, shop = origins
    on_site, in_study = open_study(server.store, origins=(shop,)), open_study(server.store)
    snippet = SNIPPET.replace("https://your.server", public).replace("NAME", on_site.name)
    (tmp_path / "index.html").write_text(f'<!doctype html><meta charset="utf-8">{snippet}', "utf-8")

    researcher = new_page(ignore_https_errors=True)  # no browser knows Caddy's own authority
    researcher.goto(f"{public}/connect?study={on_site.name}&token={server.token}")
    expect(researcher.get_by_test_id("stCode").first).to_have_text(snippet)
    researcher.close()

    page = new_page(ignore_https_errors=True)
    page.goto(shop)
    sweep(page, 5)
    with page.expect_response("**/visits/*"):
        page.evaluate("setHeedlabConsent(true)")
    made = sweep(page, 15, row=1)
    start_task(page, f"{public}/s/{in_study.name}")
    (view,) = page_views(server, on_site, 1)
    assert swept(view) == made and view.slots.names == ("ad:0",)

    made = sweep(page, 15)
    page.reload()
    await_stimulus(page)
    made += sweep(page, 15, row=1)
    end_task(page)
    answer_and_finish(page)
    assert swept(stored_recording(server.store, in_study)) == made
    assert {(cookie["domain"], cookie["secure"]) for cookie in page.context.cookies()} == {
        ("study.localhost", True)
    }

import gzip
import re

import httpx
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from core.store.keys import create_key, find_key, revoke_key
from core.store.studies import get_study
from dashboard.server.access import Access


def socket(server, client=None, **options):
    cookies = "; ".join(f"{name}={value}" for name, value in client.cookies.items()) if client else ""
    address = f"ws://127.0.0.1:{server.port}/_stcore/stream"
    return connect(address, additional_headers={"Cookie": cookies}, proxy=None, **options)


def enter(server, path):
    client = httpx.Client(base_url=server.url, follow_redirects=True)
    return client, client.get(path)


@pytest.mark.parametrize(
    "path",
    [
        "/",
        "/results",
        "/media/a.png",
        "/_stcore/upload_file/a/b",
        "/_stcore/metrics",
        "/?token=wrong",
        "/share/no",
    ],
)
def test_the_dashboard_is_closed_without_the_token(server, path):
    for method in ("GET", "PUT"):
        assert httpx.request(method, server.url + path).status_code == 403


def test_the_link_sets_a_cookie_that_opens_the_websocket(server):
    with pytest.raises(InvalidStatus, match="403"):
        socket(server)
    client, response = enter(server, f"/study?token={server.token}&study=sample-serp")
    assert response.status_code == 200 and response.url.raw_path == b"/study?study=sample-serp"
    assert "HttpOnly" in response.history[0].headers["set-cookie"]
    with socket(server, client) as opened:
        assert opened.response.status_code == 101
    with pytest.raises(InvalidStatus, match="403"):
        socket(server, client, origin="http://127.0.0.1:1")


def test_the_link_redirects_only_within_the_server(server):
    response = httpx.get(f"{server.url}//localhost/?token={server.token}")
    assert response.headers["location"] == "/localhost/"


def test_revoking_a_share_link_cuts_off_an_open_page(server):
    secret = create_key(server.store, "share", "board", get_study(server.store, "sample-serp"))
    client, response = enter(server, f"/share/{secret}")
    assert response.status_code == 200
    with socket(server, client) as opened:
        revoke_key(server.store, find_key(server.store, "share", secret))
        opened.send(b"")
        with pytest.raises(ConnectionClosed):
            opened.recv(timeout=60)
    again = client.get("/results")
    assert again.status_code == 403 and "This link no longer works" in again.text


def test_a_browser_holds_links_to_two_studies_and_loses_only_the_one_that_is_revoked(server):
    first, second = (
        create_key(server.store, "share", "board", get_study(server.store, name))
        for name in ("sample-serp", "sample-reading")
    )
    client, _ = enter(server, f"/share/{first}")
    client.get(f"/share/{second}")
    access = Access(server.store)
    assert access.shared_studies(dict(client.cookies)) == {"sample-serp", "sample-reading"}
    with socket(server, client) as opened:
        revoke_key(server.store, find_key(server.store, "share", first))
        opened.send(b"")
        with pytest.raises(ConnectionClosed):
            opened.recv(timeout=60)
    assert access.shared_studies(dict(client.cookies)) == {"sample-reading"}
    assert "This link no longer works" in client.get("/results?study=sample-serp").text
    assert client.get("/results?study=sample-reading").status_code == 200
    assert access.shared_studies({"heedlab-share": second}) == {
        "sample-reading"
    }  # an earlier version's cookie
    assert not access.shared_studies({access.share_cookie("sample-serp"): "made-up"})


def test_an_api_key_is_no_share_link(server):
    assert enter(server, f"/share/{create_key(server.store, 'api', 'billing')}")[1].status_code == 403


def test_the_public_addresses(server):
    assert httpx.get(f"{server.url}/healthz").status_code == 200
    assert "script-src 'self'" in httpx.get(f"{server.url}/s/sample-serp").headers["content-security-policy"]
    tracker = httpx.get(f"{server.url}/tracker.js").content
    assert len(gzip.compress(tracker)) <= 8 * 1024
    # It hears that a key is pressed, and never asks which.
    assert not re.search(rb'\.(key|code|keyCode|charCode|which|value)\b|keyup|keypress|"input"', tracker)

import httpx
import pytest

from core.attention.inference.estimates import shipped_model
from core.recordings.recording import Kind
from core.store.keys import create_key, find_key, revoke_key
from harness.designs import open_study
from harness.participant import batch, visit_events
from harness.server import wait_for

SITE = "http://localhost:1"
SLOTS = {"ad:0": [180, 150, 780, 330], "ad:1": [180, 2500, 780, 2600]}
EVENTS = [[t, kind.name.lower(), x, y] for kind, t, x, y in visit_events()]
POSTED = {"id": "a", "viewport": [1366, 768], "page": [1366, 3000], "slots": SLOTS, "events": EVENTS}


@pytest.fixture(scope="module")
def api(server):
    key = create_key(server.store, "api", "tests")
    return httpx.Client(
        base_url=f"{server.url}/api/v1", headers={"Authorization": f"Bearer {key}"}, timeout=60
    )


def score(api, *recordings):
    return api.post("/score", json={"recordings": recordings})


def test_scoring_needs_a_live_key(server):
    key = create_key(server.store, "api", "old")
    revoke_key(server.store, find_key(server.store, "api", key))
    for headers in ({}, {"Authorization": f"Bearer {key}"}, {"Authorization": f"Bearer {server.token}"}):
        assert httpx.post(f"{server.url}/api/v1/score", headers=headers, json={}).status_code == 401
        assert httpx.get(f"{server.url}/api/v1/studies/a/recordings/b", headers=headers).status_code == 401


def test_each_slot_gets_an_estimate_or_a_reason(api):
    since_1970 = [[1_700_000_000_000 + t, *rest] for t, *rest in EVENTS]
    answer = score(api, POSTED, POSTED | {"events": since_1970}, POSTED | {"pointer": "touch"}).json()
    assert answer["model"] == shipped_model().version
    (hovered, unseen), shifted, (touched, _) = (recording["slots"] for recording in answer["recordings"])
    assert hovered["p_noticed"] > 0.5 and hovered["viewable"] and hovered["clicked"]
    assert unseen["p_noticed"] < 0.05 and unseen["viewable"] is False
    assert shifted[0]["p_noticed"] == pytest.approx(hovered["p_noticed"], abs=1e-5)
    assert touched["p_noticed"] is None and "touch" in touched["reason"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"viewport": [0, 0]}, "viewport"),
        ({"slots": {"ad:0": [180, 150, 100, 100]}}, "box of ad:0"),
        ({"slots": {"banner": [0, 0, 9, 9]}}, "such as ad:0"),
        ({"events": [[0, "resize", 0, 0]]}, "a width and a height"),
        ({"events": [[0, "keydown"]]}, "no event type"),
        ({"events": [[0, "move"]]}, "needs x and y"),
        ({"events": [[0, "show"], [1e12, "hide"]]}, "24 hours"),
    ],
)
def test_a_bad_recording_says_why(api, change, cause):
    reply = score(api, POSTED | change)
    assert reply.status_code == 400 and cause in reply.json()["error"]


def test_no_events_and_no_slots_are_answered(api):
    empty, slotless = score(api, POSTED | {"events": []}, POSTED | {"slots": {}}).json()["recordings"]
    assert [slot["p_noticed"] for slot in empty["slots"]] == [None, None] and slotless["slots"] == []


def test_a_listed_site_records_and_is_scored_like_a_posted_recording(server, api):
    study = open_study(server.store, origins=(SITE,))
    visits = f"{server.url}/api/v1/studies/{study.name}/visits"
    assert httpx.post(visits, json={}, headers={"Origin": "http://localhost:2"}).status_code == 403
    visit = httpx.post(visits, json={"stimulus": "/news"}, headers={"Origin": SITE}).json()
    address = f"/studies/{study.name}/recordings/{visit['recording']}"
    assert not api.get(address).json()["final"]
    assert visit_events()[-1][0] == Kind.END
    whole = batch(visit_events(), l=[[0, SLOTS]], p=POSTED["page"], z=True)
    httpx.post(f"{server.url}/c/{visit['key']}", json=whole).raise_for_status()
    wait_for(lambda: api.get(address).json()["final"])
    kept, posted = api.get(address).json(), score(api, POSTED).json()
    assert kept["model"] == posted["model"]
    assert kept["slots"] == [pytest.approx(slot) for slot in posted["recordings"][0]["slots"]]

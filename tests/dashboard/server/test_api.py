import re
import secrets
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from core.attention.inference.model import shipped_model
from core.recordings.recording import Kind
from core.store.keys import create_key, find_key, revoke_key
from core.store.recordings import load_recordings, set_decision
from core.store.studies import set_state
from core.store.tables import participants_table
from core.store.visits import Visit, start_visit
from core.studies.visitors import UNLINKED_NAME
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
    assert (hovered["basis"], touched["basis"], touched["reason"]) == ("cursor", "exposure", "")
    assert 0 < touched["p_noticed"] == touched["p_exposure"] < hovered["p_noticed"]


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


def open_visit(server, study, body, key=None, origin=SITE, **about):
    """Send a batch as the tracker does until the server knows its page view."""
    address = f"{server.url}/api/v1/studies/{study.name}/visits/{key or secrets.token_hex(16)}"
    return httpx.post(address, json={"batch": body, **about}, headers={"Origin": origin})


def final(api, study, visit):
    address = f"/studies/{study.name}/recordings/{visit['recording']}"
    wait_for(lambda: api.get(address).json()["final"])
    return api.get(address).json()


def test_a_listed_site_records_and_is_scored_like_a_posted_recording(server, api):
    study, key = open_study(server.store, origins=(SITE,)), secrets.token_hex(16)
    first = batch(visit_events()[:2], l=[[0, SLOTS]], p=POSTED["page"])
    visit = open_visit(server, study, first, key, stimulus="/news").json()
    assert not api.get(f"/studies/{study.name}/recordings/{visit['recording']}").json()["final"]
    assert visit_events()[-1][0] == Kind.END
    httpx.post(f"{server.url}/c/{key}", json=batch(visit_events()[2:], 1, z=True)).raise_for_status()
    kept, posted = final(api, study, visit), score(api, POSTED).json()
    assert kept["model"] == posted["model"]
    assert kept["slots"] == [pytest.approx(slot) for slot in posted["recordings"][0]["slots"]]


def test_a_page_view_that_is_refused_leaves_nobody_behind(server):
    study, good = open_study(server.store, origins=(SITE,)), batch(visit_events())
    refusals = [
        open_visit(server, study, good, origin="http://localhost:2"),
        open_visit(server, study, {"s": 1}),
        open_visit(server, study, good, key="guessable"),
        open_visit(server, study, good, visitor="someone@shop.example"),
        open_visit(server, study, good, stimulus="x" * 201),
    ]
    set_state(server.store, study, "paused")
    refusals.append(open_visit(server, study, good))
    assert [reply.status_code for reply in refusals] == [403, 400, 400, 400, 400, 409]
    assert all(reply.json()["refused"] for reply in refusals)
    assert participants_table(server.store, study).empty


def test_batches_in_any_order_and_sent_twice_make_one_page_view(server, api):
    study, key = open_study(server.store, origins=(SITE,)), secrets.token_hex(16)
    events = visit_events()
    bodies = [batch([event], n, z=event is events[-1]) for n, event in enumerate(events)]
    with ThreadPoolExecutor(4) as pool:
        replies = list(pool.map(lambda body: open_visit(server, study, body, key), bodies[:0:-1] * 2))
    set_state(server.store, study, "closed")  # a view that has begun may still end
    visit = open_visit(server, study, bodies[0], key).json()
    assert all(reply.json() == visit for reply in replies)
    final(api, study, visit)
    assert [len(recording.events) for recording in load_recordings(server.store, study)] == [len(events)]


def test_a_visitor_is_one_participant_whose_secret_is_not_kept(server):
    study, secret = open_study(server.store, origins=(SITE,)), secrets.token_hex(16)
    names = [
        open_visit(server, study, batch(visit_events()), visitor=visitor).json()["participant"]
        for visitor in [secret] * 5 + ["", ""]
    ]
    assert [bool(re.fullmatch(UNLINKED_NAME, name)) for name in names] == [False] * 5 + [True] * 2
    assert participants_table(server.store, study).participant.tolist() == names[-3:]
    assert not any(secret.encode() in file.read_bytes() for file in server.data.glob("heedlab.sqlite*"))


def test_a_bot_is_marked_and_has_no_estimate_to_bill_unless_the_researcher_keeps_it(server, api):
    jumps = [(Kind.MOVE, 16 * step, 200 + 1000 * (step % 2), 200) for step in range(200)]
    events = [(Kind.RESIZE, 0, 1366, 768), *jumps, (Kind.END, 3200, 0, 0)]
    teleporting = POSTED | {"events": [[t, kind.name.lower(), x, y] for kind, t, x, y in events]}
    posted = score(api, teleporting, POSTED).json()["recordings"]
    assert [recording["invalid"] for recording in posted] == ["impossible_input", None]
    assert [recording["slots"][0]["reason"] for recording in posted] == ["impossible input", ""]
    assert [recording["slots"][0]["p_noticed"] is None for recording in posted] == [True, False]

    study, whole = open_study(server.store, origins=(SITE,)), {"l": [[0, SLOTS]], "z": True}
    bodies = batch(events, **whole), batch(visit_events(), a=True, **whole), batch(visit_events(), **whole)
    visits = [open_visit(server, study, body).json() for body in bodies]
    kept = [final(api, study, visit) for visit in visits]
    assert [(one["invalid"], one["excluded"], one["slots"][0]["p_noticed"] is None) for one in kept] == [
        ("impossible_input", True, True),
        ("automated", True, True),
        (None, False, False),
    ]
    set_decision(server.store, study, [visits[1]["recording"]], "keep")
    assert final(api, study, visits[1])["slots"] == [pytest.approx(one, abs=1e-6) for one in kept[2]["slots"]]


def test_a_visitor_is_not_counted_until_an_event_of_theirs_is_stored(server):
    study = open_study(server.store, origins=(SITE,))
    visit = start_visit(server.store, study, Visit("/"))
    assert participants_table(server.store, study).empty
    httpx.post(f"{server.url}/c/{visit.key}", json=batch(visit_events())).raise_for_status()
    assert participants_table(server.store, study).participant.tolist() == [visit.participant]

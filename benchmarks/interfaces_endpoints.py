"""The HTTP endpoints' part of `benchmarks.interfaces`."""

import secrets
import time
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from statistics import median

import httpx
import msgspec

from benchmarks.interfaces_studies import Timing, cpu_seconds
from core.recordings.recording import Kind, Recording
from core.store.keys import create_key
from core.store.recordings import load_recordings
from core.store.studies import get_study
from harness.participant import DESKTOP, Participant
from harness.server import Server

CALLS = 20


def time_endpoints(data: Path) -> Iterator[Timing]:
    """Each request to a real server over loopback: the median of 20. The study has that many participants."""
    with Server(data) as server, httpx.Client(base_url=server.url, timeout=60) as http:
        http.headers["Authorization"] = f"Bearer {create_key(server.store, 'api', 'Timing')}"
        some = list(islice(load_recordings(server.store, get_study(server.store, "search")), 100))
        one, hundred = (msgspec.json.encode({"recordings": [*map(_posted, some[:n])]}) for n in (1, 100))
        stimulus = Participant(server.url, "search").consent().to_stimulus().response.url

        wording = Participant(server.url, "search").page.select_one("[name=wording]")["value"]
        agreement = DESKTOP | {"consent": "agree", "wording": wording}

        def arrive(form: dict[str, object] | None = None) -> httpx.Response:
            http.cookies.clear()
            return http.request("POST" if form else "GET", "/s/search", data=form)

        requests: dict[str, Callable[[], httpx.Response]] = {
            "`GET /healthz`": lambda: http.get("/healthz"),
            "Consent page": arrive,
            "Admission": lambda: arrive(agreement | {"token": secrets.token_urlsafe(24)}),
            "Stimulus page": lambda: http.get(stimulus),
            "`POST /api/v1/score`, 1 recording": lambda: http.post("/api/v1/score", content=one),
            "`POST /api/v1/score`, 100 recordings": lambda: http.post("/api/v1/score", content=hundred),
            "`GET` a stored recording": lambda: http.get(f"/api/v1/studies/search/recordings/{some[0].name}"),
        }
        for name, request in requests.items():
            request()
            taken, before = [], cpu_seconds(server.process.pid)
            for _ in range(CALLS):
                start = time.perf_counter()
                response = request()
                taken.append(time.perf_counter() - start)
                assert not response.is_error, response.text
            yield Timing(name, median(taken), (cpu_seconds(server.process.pid) - before) / CALLS)


def _posted(recording: Recording) -> dict[str, object]:
    events, slots = recording.events, recording.slots
    kinds = [Kind(kind).name.lower() for kind in events.kind.tolist()]
    return {
        "viewport": recording.viewport,
        "slots": dict(zip(slots.names, slots.boxes[0].tolist(), strict=True)),
        "events": list(zip(events.t.tolist(), kinds, events.x.tolist(), events.y.tolist(), strict=True)),
    }

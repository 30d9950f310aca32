"""`POST /api/v1/studies/<study>/visits/<key>`: the first batches of a page view on a researcher's own site.

The browser invents the key, and describes the page view with each batch until one is acknowledged. So a view
that begins offline, or is left at once, needs no earlier answer from the server. Later batches go to the
collector.
"""

import re
from typing import Annotated

import msgspec
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from core.recordings.batches import MAX_BATCH_BYTES, decode_batch
from core.store.batches import Arrival, Receipt, add_batches
from core.store.database import Store
from core.store.studies import current_design
from core.store.visits import Visit, has_started, start_visit
from core.studies.study import Study
from dashboard.server.collector import RECORDING_FULL
from dashboard.server.web import json_response, read_body, study_named

MAX_DESCRIPTION_BYTES = 4096
SECRET_PATTERN = r"[0-9a-f-]{16,64}"

Label = Annotated[str, msgspec.Meta(pattern=r"^[^\x00-\x1f]{0,200}\Z")]


class Opening(msgspec.Struct):
    """A batch, with the description of its page view."""

    batch: msgspec.Raw
    stimulus: Label = ""
    condition: Label = ""
    visitor: Annotated[str, msgspec.Meta(pattern=rf"^({SECRET_PATTERN})?\Z")] = ""


async def open_visit(request: Request) -> Response:
    body = await read_body(request, MAX_DESCRIPTION_BYTES + MAX_BATCH_BYTES)
    try:
        opening = msgspec.json.decode(body, type=Opening)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise HTTPException(400, f"The visit is malformed: {error}") from error
    if not re.fullmatch(SECRET_PATTERN, request.path_params["key"]):
        raise HTTPException(400, "The visit's key is malformed.")
    return await run_in_threadpool(_store_opening, request, opening)


def _store_opening(request: Request, opening: Opening) -> Response:
    store: Store = request.app.state.access.store
    study = study_named(store, request.path_params["study"])
    visit = Visit(opening.stimulus, opening.condition, opening.visitor, request.path_params["key"])
    body = bytes(opening.batch)
    batch = decode_batch(body)
    if not has_started(store, visit):
        _admit(request, store, study)
        start_visit(store, study, visit)
    arrival = Arrival(visit.key, batch.stream, batch.number, batch.ends_recording, body)
    if add_batches(store, [arrival]) == [Receipt.FULL]:
        raise HTTPException(413, RECORDING_FULL)
    stored = {"stored": True, "recording": visit.recording, "participant": visit.participant}
    return json_response(stored, headers={"Access-Control-Allow-Origin": "*"})


def _admit(request: Request, store: Store, study: Study) -> None:
    """Refuse a new page view unless the study is open to its site."""
    origin = request.headers.get("origin", "")
    design = current_design(store, study)
    if design is None or origin not in design.origins:
        raise HTTPException(403, f"The study does not list the origin '{origin}'.")
    if study.state != "open":
        raise HTTPException(409, "The study is not open.")
    request.app.state.arrivals.admit(study.id)

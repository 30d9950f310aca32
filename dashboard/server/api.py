"""The HTTP API: visits to a researcher's own site, and scoring behind an API key."""

from typing import Annotated, Any

import msgspec
import pandas as pd
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from core.attention.inference.estimates import estimate, shipped_model
from core.recordings.posted import read_posted
from core.store.database import Store
from core.store.keys import find_key
from core.store.scores import scoring_state
from core.store.studies import current_design, find_study
from core.store.tables import slots_table
from core.store.visits import Visit, start_visit
from core.studies.study import Study
from core.workflows.library import model_for
from dashboard.server.web import json_response, read_body

MAX_REQUEST_BYTES = 32 * 1024 * 1024
SLOT_FIELDS = (
    "slot",
    "p_noticed",
    "attention_s",
    "reason",
    "in_view_s",
    "viewable",
    "hover_s",
    "closest_px",
    "clicked",
)

Label = Annotated[str, msgspec.Meta(pattern=r"^[^\x00-\x1f]{0,200}\Z")]


class Opening(msgspec.Struct):
    stimulus: Label = ""
    condition: Label = ""


async def visits(request: Request) -> Response:
    try:
        visit = msgspec.json.decode(await read_body(request, 4096), type=Opening)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise HTTPException(400, f"The visit is malformed: {error}") from error
    return await run_in_threadpool(_start_visit, request, visit)


def _start_visit(request: Request, visit: Opening) -> Response:
    store, origin = _store(request), request.headers.get("origin", "")
    study = _study(store, request.path_params["study"])
    design = current_design(store, study)
    if design is None or origin not in design.origins:
        raise HTTPException(403, f"The study does not list the origin '{origin}'.")
    if study.state != "open":
        raise HTTPException(409, "The study is not open.")
    request.app.state.arrivals.admit(study.id)
    load = start_visit(store, study, Visit(visit.stimulus, visit.condition))
    return json_response(
        {"recording": load.recording, "key": load.key}, 201, {"Access-Control-Allow-Origin": origin}
    )


async def score(request: Request) -> Response:
    await run_in_threadpool(_require_key, request)
    return await run_in_threadpool(_score, request, await read_body(request, MAX_REQUEST_BYTES))


def _score(request: Request, body: bytes) -> Response:
    store, name = _store(request), request.query_params.get("study")
    model = model_for(store, _study(store, name)) if name else shipped_model()
    recordings = read_posted(body)
    slots = iter(_slots(estimate(model, recordings)))
    scored = [{"id": r.name, "slots": [next(slots) for _ in r.slots.names]} for r in recordings]
    return json_response({"model": model.version, "recordings": scored})


def stored(request: Request) -> Response:
    _require_key(request)
    store, name = _store(request), request.path_params["recording"]
    study = _study(store, request.path_params["study"])
    state = scoring_state(store, study, name)
    if state is None:
        raise HTTPException(404, f"The study has no recording called '{name}'.")
    version, final = state
    slots = _slots(slots_table(store, study, [name]))
    return json_response(
        {"id": name, "model": version, "final": final, "simulated": study.simulated, "slots": slots}
    )


def _slots(frame: pd.DataFrame) -> list[dict[str, Any]]:
    """NaN is written as null."""
    columns = {name: frame[name].tolist() for name in SLOT_FIELDS}
    for name in ("viewable", "clicked"):
        columns[name] = [None if pd.isna(value) else bool(value) for value in columns[name]]
    return [dict(zip(SLOT_FIELDS, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def _store(request: Request) -> Store:
    return request.app.state.access.store


def _study(store: Store, name: str) -> Study:
    if study := find_study(store, name):
        return study
    raise HTTPException(404, f"There is no study called '{name}'.")


def _require_key(request: Request) -> None:
    scheme, _, secret = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not find_key(_store(request), "api", secret.strip()):
        raise HTTPException(
            401, "Send an API key as `Authorization: Bearer KEY`. `heedlab key create` makes one."
        )


ROUTES = [
    Route("/api/v1/score", score, methods=["POST"]),
    Route("/api/v1/studies/{study}/visits", visits, methods=["POST"]),
    Route("/api/v1/studies/{study}/recordings/{recording}", stored),
]

"""The HTTP API: visits to a researcher's own site, and scoring behind an API key."""

from typing import Any

import pandas as pd
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from core.attention.inference.invalid import estimate_valid, withhold
from core.recordings.posted import read_posted
from core.store.database import Store
from core.store.keys import find_key
from core.store.recordings import scored_recording
from core.studies.quality import INVALID
from core.workflows.estimators import as_estimator, estimator_of
from core.workflows.library import SHIPPED_NAME, get_model, name_for
from dashboard.server.visits import open_visit
from dashboard.server.web import json_response, read_body, study_named

MAX_REQUEST_BYTES = 32 * 1024 * 1024
SLOT_FIELDS = (
    "slot",
    "p_noticed",
    "attention_s",
    "reason",
    "basis",
    "p_exposure",
    "in_view_s",
    "viewable",
    "hover_s",
    "closest_px",
    "clicked",
    "sticky",
)
NO_MODEL = {"model": None, "model_name": None, "model_simulated": None}  # until a recording is scored


async def score(request: Request) -> Response:
    await run_in_threadpool(_require_key, request)
    return await run_in_threadpool(_score, request, await read_body(request, MAX_REQUEST_BYTES))


def _score(request: Request, body: bytes) -> Response:
    store, name = _store(request), request.query_params.get("study")
    model_name = name_for(study_named(store, name)) if name else SHIPPED_NAME
    model = get_model(store, model_name)
    recordings = read_posted(body)
    frame, flags = estimate_valid(model, recordings)
    slots = iter(_slots(frame))
    scored = [
        {"id": recording.name, "invalid": flag or None, "slots": [next(slots) for _ in recording.slots.names]}
        for recording, flag in zip(recordings, flags, strict=True)
    ]
    return json_response({**as_estimator(model_name, model).columns, "recordings": scored})


def stored(request: Request) -> Response:
    _require_key(request)
    store, name = _store(request), request.path_params["recording"]
    study = study_named(store, request.path_params["study"])
    found = scored_recording(store, study, name)
    if found is None:
        raise HTTPException(404, f"The study has no recording called '{name}'.")
    slots = found.slots
    if found.excluded and found.invalid in INVALID:
        slots = withhold(slots, [found.invalid] * len(slots))
    model = estimator_of(store, study, found.version).columns if found.version else NO_MODEL
    about = {"id": name, **model, "final": found.is_final, "simulated": study.simulated}
    verdict = {"invalid": found.invalid or None, "excluded": found.excluded}
    return json_response(about | verdict | {"slots": _slots(slots)})


def _slots(frame: pd.DataFrame) -> list[dict[str, Any]]:
    """NaN is written as null."""
    columns = {name: frame[name].tolist() for name in SLOT_FIELDS}
    for name in ("viewable", "clicked", "sticky"):
        columns[name] = [None if pd.isna(value) else bool(value) for value in columns[name]]
    return [dict(zip(SLOT_FIELDS, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def _store(request: Request) -> Store:
    return request.app.state.access.store


def _require_key(request: Request) -> None:
    scheme, _, secret = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not find_key(_store(request), "api", secret.strip()):
        raise HTTPException(
            401, "Send an API key as `Authorization: Bearer KEY`. `heedlab key create` makes one."
        )


ROUTES = [
    Route("/api/v1/score", score, methods=["POST"]),
    Route("/api/v1/studies/{study}/visits/{key}", open_visit, methods=["POST"]),
    Route("/api/v1/studies/{study}/recordings/{recording}", stored),
]

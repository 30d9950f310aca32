"""The addresses that need no dashboard token: participant pages, scripts, the API and the health check."""

import logging
from collections.abc import Awaitable, Callable, Mapping

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from core.base.errors import HeedlabError
from core.store.database import DatabaseError, StoreLostError
from core.store.studies import find_study
from core.studies.scripts import study_script, tracker_script
from core.studies.study import Study
from core.studies.wording import NO_SUCH_STUDY
from core.workflows.taking_part.replies import RefusedError
from dashboard.server import api
from dashboard.server.access import Access
from dashboard.server.participant import declined, enter, take_part, withdraw
from dashboard.server.web import ArrivalLimit, json_response, message, read_form, script_endpoint

PREFIXES = ("/s/", "/api/", "/tracker.js", "/healthz")

StudyPage = Callable[[Request, Study, Mapping[str, str] | None], Response]


def public_app(access: Access | None) -> Starlette:
    routes = [Route("/healthz", _health), Route("/tracker.js", script_endpoint(tracker_script()))]
    if access:
        routes += [
            Route("/s/study.js", script_endpoint(study_script())),
            Route("/s/{study}", _study_page(enter), methods=["GET", "POST"]),
            Route("/s/{study}/declined", _study_page(declined)),
            Route("/s/{study}/{token}", _study_page(take_part), methods=["GET", "POST"]),
            Route("/s/{study}/{token}/withdraw", _study_page(withdraw), methods=["GET", "POST"]),
            *api.ROUTES,
        ]
    handled = (HTTPException, HeedlabError, DatabaseError)
    app = Starlette(routes=routes, exception_handlers=dict.fromkeys(handled, _explain))
    app.state.access = access
    app.state.arrivals = ArrivalLimit()
    return app


def _health(request: Request) -> Response:
    if access := request.app.state.access:
        access.store.check()
    return PlainTextResponse("ok")


def _study_page(handler: StudyPage) -> Callable[[Request], Awaitable[Response]]:
    def respond(request: Request, form: Mapping[str, str] | None) -> Response:
        study = find_study(request.app.state.access.store, request.path_params["study"])
        if study is None:
            raise HTTPException(404, NO_SUCH_STUDY)
        return handler(request, study, form)

    async def endpoint(request: Request) -> Response:
        form = await read_form(request) if request.method == "POST" else None
        return await run_in_threadpool(respond, request, form)

    return endpoint


def _explain(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        status, cause = error.status_code, error.detail
    elif isinstance(error, HeedlabError) and not isinstance(error, StoreLostError):
        status, cause = error.status if isinstance(error, RefusedError) else 400, str(error)
    else:
        logging.getLogger(__name__).error("The store failed: %s", error)
        status, cause = 503, "The server cannot reach its store just now. Please try again in a moment."
    if not request.url.path.startswith("/api/"):
        return message(status, "Sorry", cause)
    body = {"error": cause, "refused": status not in (429, 503)}
    return json_response(body, status, {"Access-Control-Allow-Origin": "*"})

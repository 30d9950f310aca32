"""The addresses that need no dashboard token: participant pages, scripts, the API and the health check."""

import logging
from collections.abc import Awaitable, Callable, Mapping

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from core.base.errors import HeedlabError
from core.store.database import DatabaseError, StoreLostError
from core.store.studies import current_design, find_study
from core.studies.languages import preferred_language
from core.studies.scripts import study_script, tracker_script
from core.studies.study import Study
from core.studies.wording import RefusedError, Words
from dashboard.server import api
from dashboard.server.access import Access
from dashboard.server.arrivals import ArrivalLimit
from dashboard.server.participant import declined, enter, take_part, withdraw
from dashboard.server.web import json_response, page, read_form, script_endpoint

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
    app.add_exception_handler(ClientDisconnect, _nobody_is_there)
    app.state.access = access
    app.state.arrivals = ArrivalLimit()
    app.state.words = {}  # of each study when it was last asked for, to explain a fault without the store
    return app


def _health(request: Request) -> Response:
    if access := request.app.state.access:
        access.store.check()
    return PlainTextResponse("ok")


def _study_page(handler: StudyPage) -> Callable[[Request], Awaitable[Response]]:
    def respond(request: Request, form: Mapping[str, str] | None) -> Response:
        store, name = request.app.state.access.store, request.path_params["study"]
        study = find_study(store, name)
        if study is None:
            raise RefusedError(404, "no_such_study")
        if design := current_design(store, study):
            request.app.state.words[name] = design.words
        return handler(request, study, form)

    async def endpoint(request: Request) -> Response:
        form = await read_form(request) if request.method == "POST" else None
        return await run_in_threadpool(respond, request, form)

    return endpoint


def _nobody_is_there(request: Request, error: Exception) -> Response:
    """The sender left part of the way through a request. That is no fault, and needs no line in the log."""
    return Response(status_code=400)


def _explain(request: Request, error: Exception) -> Response:
    if isinstance(error, DatabaseError | StoreLostError):
        logging.getLogger(__name__).error("The store failed: %s", error)
        error = RefusedError(503, "store_down")
    if isinstance(error, HTTPException):
        status, cause = error.status_code, error.detail
    else:
        status, cause = error.status if isinstance(error, RefusedError) else 400, str(error)
    if request.url.path.startswith("/api/"):
        body = {"error": cause, "refused": status not in (429, 503)}
        return json_response(body, status, {"Access-Control-Allow-Origin": "*"})
    words, detail = _words(request), ""
    if isinstance(error, RefusedError):
        text = error.said_in(words)
    elif isinstance(error, HTTPException):
        text = words("too_much_sent" if status == 413 else "no_such_study")
    else:
        # Only the researcher can put a fault of the study right, and its cause is in English.
        logging.getLogger(__name__).error("A participant's page failed: %s", cause)
        text = words("cannot_show")
        detail = cause if request.app.state.access.is_researcher(request.cookies) else ""
    return page("message", status, words, title=words("sorry"), text=text, cause=detail)


def _words(request: Request) -> Words:
    """The words of the study that was asked for. Where there is none, the browser's language is used."""
    known = request.app.state.words.get(request.url.path.removeprefix("/s/").partition("/")[0])
    return known or Words(preferred_language(request.headers.get("accept-language", "")))

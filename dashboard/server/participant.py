"""`/s/<study>` and the addresses under it: the replies of core.workflows.taking_part, as HTTP."""

from functools import partial

from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from core.store.studies import current_design
from core.studies.design import Design
from core.studies.study import Study
from core.studies.wording import RefusedError
from core.workflows.taking_part.entrance import WITHDRAWN, Entrance
from core.workflows.taking_part.journey import Form, Journey, address, find_journey
from core.workflows.taking_part.replies import (
    Declined,
    Enter,
    Noted,
    Reply,
    ScreenReply,
    StimulusPage,
    ending_page,
)
from dashboard.server.web import PAGE_HEADERS, page, set_cookie, templates

COOKIE = "heedlab-participant"
SEE_OTHER = 303


def enter(request: Request, study: Study, form: Form | None) -> Response:
    entrance = Entrance(
        request.app.state.access.store,
        study,
        _design(request, study),
        request.query_params,
        request.cookies.get(COOKIE, ""),
        partial(request.app.state.arrivals.admit, study.id),
    )
    if entrance.is_preview and not _is_researcher(request):
        raise RefusedError(403, "preview_only")
    return _response(request, study, entrance.respond(form))


def declined(request: Request, study: Study, form: Form | None) -> Response:
    return _response(request, study, ending_page(_design(request, study), "declined"))


def take_part(request: Request, study: Study, form: Form | None) -> Response:
    journey = _journey(request, study)
    if journey is None:
        return _gone(request, study)
    return _response(request, study, journey.respond(form, _is_researcher(request)))


def withdraw(request: Request, study: Study, form: Form | None) -> Response:
    journey = _journey(request, study)
    if journey is None:
        return _gone(request, study)
    if form is None:
        return _response(request, study, journey.ask_to_withdraw())
    response = _response(request, study, journey.withdraw())
    return response if journey.participant.preview else _remember(request, study, response, WITHDRAWN)


def _response(request: Request, study: Study, reply: Reply) -> Response:
    match reply:
        case ScreenReply():
            return page(reply.template, reply.status, reply.words, **reply.values)
        case StimulusPage():
            script = templates.get_template("script.html").render(settings=reply.settings, words=reply.words)
            return HTMLResponse(reply.html + script, headers=PAGE_HEADERS)
        case Enter(participant):
            onward = RedirectResponse(address(study, participant), SEE_OTHER)
            return onward if participant.preview else _remember(request, study, onward, participant.token)
        case Noted():
            return Response(status_code=204)
        case Declined():
            return RedirectResponse(f"/s/{study.name}/declined", SEE_OTHER)
    return RedirectResponse(request.url.replace(scheme="", netloc=""), SEE_OTHER)


def _remember(request: Request, study: Study, response: Response, value: str) -> Response:
    return set_cookie(response, request, COOKIE, value, f"/s/{study.name}")


def _design(request: Request, study: Study) -> Design:
    design = current_design(request.app.state.access.store, study)
    if design is None:
        raise RefusedError(404, "no_such_study")
    return design


def _journey(request: Request, study: Study) -> Journey | None:
    return find_journey(request.app.state.access.store, study, request.path_params["token"])


def _gone(request: Request, study: Study) -> Response:
    """An address that leads to nobody. Whoever withdrew in this browser gets their code and link again."""
    if request.cookies.get(COOKIE) != WITHDRAWN:
        raise RefusedError(404, "no_such_participant")
    return _response(request, study, ending_page(_design(request, study), "withdrawn", 404))


def _is_researcher(request: Request) -> bool:
    return request.app.state.access.is_researcher(request.cookies)

"""`/s/<study>`: consent and screening. Nothing is stored until someone agrees."""

import re
import secrets
from collections.abc import Mapping

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from core.store.participants import Participant, admit, admit_preview, find_participant, require_place
from core.store.studies import current_design
from core.studies.design import Design
from core.studies.flow import screen_out
from core.studies.study import Study
from dashboard.server.access import Access
from dashboard.server.web import ArrivalLimit, message, page, set_cookie

COOKIE = "heedlab-participant"
WITHDRAWN = "withdrawn"
MAX_PARAMETER_LENGTH = 200


def address(study: Study, participant: Participant) -> str:
    """One address shows whichever screen is next, so neither Back nor a bookmark finds an earlier one."""
    return f"/s/{study.name}/{participant.token}"


def withdrawn_page() -> Response:
    return message(200, "You have withdrawn", "Your data has been erased. You can close this page.")


def enter(request: Request, study: Study, form: Mapping[str, str] | None) -> Response:
    access: Access = request.app.state.access
    store = access.store
    design = current_design(store, study)
    if design is None:
        raise HTTPException(404, "There is no study at this address. Please check the link.")
    preview = "preview" in request.query_params
    if preview and not access.is_researcher(request.cookies):
        raise HTTPException(403, "A preview opens only in a browser that has the dashboard open.")

    external_id = _parameter(request, design.recruitment.participant) or None
    if not preview:
        if external_id:
            known = find_participant(store, study, external_id=external_id)
        elif request.cookies.get(COOKIE) == WITHDRAWN:
            return withdrawn_page()
        else:
            known = find_participant(store, study, token=request.cookies.get(COOKIE, ""))
        if known:
            return _send_on(request, study, known)
        if design.recruitment.required and not external_id:
            raise HTTPException(
                400, "This link lacks your participant ID. Please use the link you were given."
            )

    if form is None:
        if not preview:
            require_place(store, study)
        return _consent_page(design, preview)
    if form.get("consent") != "agree":
        return page(
            "ending",
            title=design.title,
            heading="Thank you all the same",
            text="Nothing has been recorded. You can close this page.",
            ending=design.declined,
            preview=preview,
        )

    # The consent page made the token, so a form that is sent twice admits one person.
    token = form.get("token", "")
    if not re.fullmatch(r"[A-Za-z0-9_-]{32}", token) or "pointer" not in form:
        raise HTTPException(400, "This study needs JavaScript. Please turn it on and open the link again.")
    if preview:
        wanted = (request.query_params.get(name, "") for name in ("condition", "stimulus"))
        return RedirectResponse(address(study, admit_preview(store, study, token, *wanted)), 303)
    arrivals: ArrivalLimit = request.app.state.arrivals
    arrivals.admit(study.id)
    others = {name: value for name in design.recruitment.others if (value := _parameter(request, name))}
    return _send_on(request, study, admit(store, study, token, external_id, others, _screen(design, form)))


def _consent_page(design: Design, preview: bool) -> Response:
    rules = design.screening
    return page(
        "consent",
        title=design.title,
        text=design.consent,
        token=secrets.token_urlsafe(24),
        settings={"screening": {name: getattr(rules, name) for name in rules.__struct_fields__}},
        preview=preview,
    )


def _screen(design: Design, form: Mapping[str, str]) -> str:
    width, height = (
        int(v) if re.fullmatch("[0-9]{1,6}", v := form.get(k, "")) else 0 for k in ("width", "height")
    )
    return screen_out(design.screening, form["pointer"], width, height, form.get("ads_hidden") == "1")


def _send_on(request: Request, study: Study, participant: Participant) -> Response:
    onward = RedirectResponse(address(study, participant), 303)
    return set_cookie(onward, request, COOKIE, participant.token, f"/s/{study.name}")


def _parameter(request: Request, name: str) -> str:
    """A placeholder that the platform did not fill in, such as {{%PROLIFIC_PID%}}, counts as absent."""
    value = request.query_params.get(name, "").strip()
    if len(value) > MAX_PARAMETER_LENGTH or not value.isprintable():
        raise HTTPException(400, f"The link's {name} is too long or holds control characters.")
    return "" if value.startswith("{{") else value

"""Arriving by a study's link: consent and screening. Nothing is stored of anyone until they agree."""

import hashlib
import re
import secrets
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import msgspec

from core.store.database import Store
from core.store.participants import Participant, admit, admit_preview, count_decline, find_participant
from core.store.places import NoPlaceError, require_place
from core.studies.design import Design
from core.studies.links import parameter
from core.studies.screening import screen_out
from core.studies.study import Study
from core.studies.wording import RefusedError
from core.workflows.taking_part.journey import Form, journey_of
from core.workflows.taking_part.replies import Declined, Enter, Reply, ScreenReply, ending_page

WITHDRAWN = "withdrawn"  # what a browser remembers in place of the token of someone who withdrew
TOKEN_BYTES = 24
TOKEN_PATTERN = r"[A-Za-z0-9_-]{32}"


@dataclass(frozen=True)
class Entrance:
    """One request to a study's link."""

    store: Store
    study: Study
    design: Design  # the study's newest
    link: Mapping[str, str]  # the parameters that the person came with
    remembered: str  # the token that their browser holds for this study, if any
    throttle: Callable[[], None]  # raises if too many are arriving at once

    @property
    def is_preview(self) -> bool:
        return "preview" in self.link

    def respond(self, form: Form | None) -> Reply:
        """Show the consent page, or take its form. Someone who has begun goes on from where they were."""
        if not self.is_preview:
            if known := self._known():
                return self._return(known, form)
            if self.remembered == WITHDRAWN and not self._external_id:
                return ending_page(self.design, "withdrawn")
            if self.design.recruitment.required and not self._external_id:
                raise RefusedError(400, "no_id")
        try:
            if form is None or "consent" not in form:
                return self._consent_page()
            return self._agree(form) if form["consent"] == "agree" else self._decline()
        except NoPlaceError as refusal:
            return ending_page(self.design, refusal.way, 409)

    @property
    def _external_id(self) -> str | None:
        return parameter(self.link, self.design.recruitment.participant) or None

    def _known(self) -> Participant | None:
        """The participant whom the link's platform ID names or, without one, whom the browser remembers."""
        if self._external_id:
            return find_participant(self.store, self.study, external_id=self._external_id)
        return find_participant(self.store, self.study, token=self.remembered)

    def _return(self, known: Participant, form: Form | None) -> Reply:
        """Let someone with a known ID go on. An ID is no secret, so it never earns the participant's token.

        In another browser, the link's other parameters must be those that the participant first came with.
        Even then the study goes on at the link itself, where nothing can be erased.
        """
        if known.token in (self.remembered, form.get("token") if form else None):
            return Enter(known)
        if any(parameter(self.link, name) != value for name, value in known.parameters.items()):
            raise RefusedError(403, "id_in_use")
        return journey_of(self.store, self.study, known, is_proven=False).respond(form)

    def _consent_page(self, warning: str = "") -> ScreenReply:
        if not self.is_preview:
            require_place(self.store, self.study, self.design, has_id=bool(self._external_id))
        values = {
            "title": self.design.title,
            "text": self.design.consent,
            "warning": warning,
            "token": secrets.token_urlsafe(TOKEN_BYTES),
            "wording": consent_digest(self.design),
            "settings": {"screening": msgspec.structs.asdict(self.design.screening)},
            "preview": self.is_preview,
        }
        return ScreenReply("consent", self.design.words, values)

    def _decline(self) -> Reply:
        if self.is_preview:
            return ending_page(self.design, "declined", preview=True)
        self.throttle()
        count_decline(self.store, self.study)
        return Declined()

    def _agree(self, form: Form) -> Reply:
        # The consent page made the token, so a form that is sent twice admits one person.
        token = form.get("token", "")
        if not re.fullmatch(TOKEN_PATTERN, token) or "pointer" not in form:
            raise RefusedError(400, "no_javascript")
        if form.get("wording") != consent_digest(self.design):
            return self._consent_page(self.design.words("consent_changed"))
        if self.is_preview:
            condition, stimulus = self.link.get("condition", ""), self.link.get("stimulus", "")
            return Enter(admit_preview(self.store, self.study, token, condition, stimulus))
        self.throttle()
        others = {name: parameter(self.link, name) for name in self.design.recruitment.others}
        given = {name: value for name, value in others.items() if value}
        admitted = admit(self.store, self.study, token, self._external_id, given, self._screen_out(form))
        return self._return(admitted, form)  # someone else may just have come with the same ID

    def _screen_out(self, form: Form) -> str:
        width, height = _pixels(form.get("width", "")), _pixels(form.get("height", ""))
        return screen_out(
            self.design.screening, form["pointer"], width, height, form.get("ads_hidden") == "1"
        )


def consent_digest(design: Design) -> str:
    """A digest of the consent page's words, so that an agreement counts only for those that were shown."""
    shown = [design.title, design.consent, design.words("agree"), design.words("decline")]
    return hashlib.sha256(msgspec.json.encode(shown)).hexdigest()


def _pixels(typed: str) -> int:
    return int(typed) if re.fullmatch("[0-9]{1,6}", typed) else 0

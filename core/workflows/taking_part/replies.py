"""What a participant's request can be answered with."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from core.base.errors import HeedlabError
from core.store.participants import Participant
from core.studies import wording
from core.studies.design import Design, Ending


@dataclass(frozen=True)
class Page:
    """A template of assets/participant, with its values."""

    template: str
    values: Mapping[str, Any]
    status: int = 200  # as in HTTP


@dataclass(frozen=True)
class StimulusPage:
    """A whole stimulus, and the settings of the script that runs the task on it."""

    html: str
    settings: Mapping[str, Any]


@dataclass(frozen=True)
class Reload:
    """Ask for the same address again, so that neither Back nor a reload sends a form a second time."""


@dataclass(frozen=True)
class Enter:
    """Go to this participant's own address, which holds their secret token."""

    participant: Participant


@dataclass(frozen=True)
class Declined:
    """Go to the ending of those who did not consent."""


@dataclass(frozen=True)
class Noted:
    """Nothing to show: the page sent a notice, and waits for no answer."""


Reply = Page | StimulusPage | Reload | Enter | Declined | Noted


class RefusedError(HeedlabError):
    """The request cannot be served. The message is for the participant."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status  # as in HTTP


def ending_page(design: Design, way: str, status: int = 200, **values: Any) -> Page:
    """The last page of those who leave in this way, which is a key of `wording.ENDINGS`."""
    heading, text = wording.ENDINGS[way]
    ending: Ending = getattr(design, way)
    says_what_to_do = way == "finished" or ending != Ending()
    usual = {"title": design.title, "heading": heading, "text": text, "ending": ending}
    return Page("ending", usual | {"note": "" if says_what_to_do else wording.GO_BACK} | values, status)

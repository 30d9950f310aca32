"""What a participant's request can be answered with."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from core.store.participants import Participant
from core.studies.design import Design, Ending
from core.studies.wording import Words


@dataclass(frozen=True)
class ScreenReply:
    """A template of assets/participant, with its values."""

    template: str
    words: Words
    values: Mapping[str, Any]
    status: int = 200  # as in HTTP


@dataclass(frozen=True)
class StimulusPage:
    """A whole stimulus, and the settings of the script that runs the task on it."""

    html: str
    words: Words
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


Reply = ScreenReply | StimulusPage | Reload | Enter | Declined | Noted


def ending_page(design: Design, way: str, status: int = 200, **values: Any) -> ScreenReply:
    """The last page of those who leave in this way, which is one of `ENDINGS`."""
    words = design.words
    ending: Ending = getattr(design, way)
    says_what_to_do = way == "finished" or ending != Ending()
    usual = {
        "title": design.title,
        "heading": words(f"{way}_heading"),
        "text": words(f"{way}_text"),
        "ending": ending,
        "note": "" if says_what_to_do else words("return_study"),
    }
    return ScreenReply("ending", words, usual | values, status)

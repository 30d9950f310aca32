"""What participants are shown: whole HTML documents that hold no script and load nothing.

A new kind of stimulus is a file here with a subclass of `Page`, and its name in `Stimulus` below. Design
files, the checks before a study opens, the participant's screens, maps and replays then all know it.
"""

from core.recordings.recording import is_ad
from core.studies.stimuli.article import ArticlePage
from core.studies.stimuli.image import ImagePage
from core.studies.stimuli.page import Page
from core.studies.stimuli.pictures import ReadFile
from core.studies.stimuli.results import ResultPage
from core.studies.stimuli.saved import SavedPage
from core.studies.stimuli.text import TextPage
from core.studies.stimuli.variant import Variant
from core.studies.wording import ENGLISH, Words

Stimulus = ResultPage | ArticlePage | SavedPage | ImagePage | TextPage


def render(page: Page, variant: Variant | None, read_file: ReadFile, words: Words = ENGLISH) -> str:
    """The page as a participant sees it. Each slot's element has the attribute `data-heed-slot`."""
    return page.html(variant or Variant(), read_file, words)


def ad_slots(page: Page, variant: Variant | None) -> list[str]:
    """The ad slots that are shown."""
    return [slot for slot in page.shown_slots(variant or Variant()) if is_ad(slot)]


def possible_ads(page: Page) -> list[str]:
    """The ad slots that a variant can show."""
    return [slot for slot in page.slot_names() if is_ad(slot)]

"""Stimuli as whole HTML documents that hold no script and load nothing."""

from collections.abc import Callable

from core.recordings.recording import is_ad
from core.studies.stimuli.results import ResultPage, result_page
from core.studies.stimuli.saved import SavedPage, saved_page
from core.studies.stimuli.text import TextPage, text_page
from core.studies.stimuli.variant import Variant

Stimulus = ResultPage | SavedPage | TextPage
ReadFile = Callable[[str], bytes | None]


def render(stimulus: Stimulus, variant: Variant | None, read_file: ReadFile) -> str:
    """The page that a participant in this condition sees. Each slot's element has `data-heed-slot`."""
    shown = tuple(ad_slots(stimulus, variant))
    if isinstance(stimulus, ResultPage):
        return result_page(stimulus, shown, read_file)
    if isinstance(stimulus, SavedPage):
        return saved_page(stimulus, shown, read_file)
    return text_page(stimulus)


def ad_slots(stimulus: Stimulus, variant: Variant | None) -> list[str]:
    """The ad slots that are shown."""
    slots = [slot for slot in possible_ads(stimulus) if not (variant and variant.removes(slot))]
    if variant and variant.show:
        return [slot for slot in slots if slot == variant.show]
    # The built-in page has one display ad, which goes on top unless a condition puts it on the right.
    return [slot for slot in slots if slot != "dd_right:0" or isinstance(stimulus, SavedPage)]


def possible_ads(stimulus: Stimulus) -> list[str]:
    """The ad slots that a condition can show."""
    if isinstance(stimulus, ResultPage):
        display = ["dd_top:0", "dd_right:0"] if stimulus.products else []
        return [f"native_ad:{index}" for index in range(len(stimulus.ads))] + display
    return [slot for slot in stimulus.slots if is_ad(slot)] if isinstance(stimulus, SavedPage) else []

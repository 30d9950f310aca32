"""Finding the page or the screenshot that a recording is drawn over."""

from functools import partial

from core.base.errors import HeedlabError
from core.results.backdrop import compressed
from core.store.database import Store
from core.store.files import read_file, screenshot_name
from core.store.studies import get_design
from core.studies.stimuli import render
from core.studies.study import Study


def stimulus_html(store: Store, study: Study, design_id: int | None, stimulus: str, condition: str) -> str:
    """The page as it was shown under that design, or "" if it is not one of the design's."""
    design = get_design(store, design_id) if design_id else None
    if design is None or all(known.name != stimulus for known in design.stimuli):
        return ""
    try:
        files = partial(read_file, store, study)
        return render(design.stimulus(stimulus), design.variant(condition), files, design.words)
    except HeedlabError:
        return ""


def screenshot(store: Store, study: Study, recording: str) -> str:
    """A data URL of the recording's screenshot, or "" if it has none that can be read."""
    body = read_file(store, study, screenshot_name(recording))
    return compressed(body) if body else ""

"""Finding the page or the screenshot that a recording is drawn over."""

import io
from functools import partial

import pandas as pd
from PIL import Image

from core.base.errors import HeedlabError
from core.recordings.recording import Recording
from core.results.backdrop import compressed
from core.results.screenshots import about_height, share_of_page
from core.store.database import Store
from core.store.files import files_of, read_file, screenshot_name
from core.store.kept import remembered_until_erased
from core.store.screenshots import Screenshot, list_screenshots
from core.store.studies import get_design
from core.studies.stimuli import render
from core.studies.study import Study
from core.workflows.screenshots import fitting_visits


def stimulus_html(store: Store, study: Study, design_id: int | None, stimulus: str, condition: str) -> str:
    """The page as it was shown under that design, or "" if it is not one of the design's."""
    design = get_design(store, design_id) if design_id else None
    if design is None or all(known.name != stimulus for known in design.stimuli):
        return ""
    try:
        files = files_of(store, study)
        return render(design.stimulus(stimulus), design.variant(condition), files, design.words)
    except HeedlabError:
        return ""


def screenshot(store: Store, study: Study, recording: str) -> str:
    """A data URL of the recording's screenshot, or "" if it has none that can be read."""
    body = read_file(store, study, screenshot_name(recording))
    return _compressed(store, study, body) if body else ""


def replay_picture(store: Store, study: Study, recording: Recording) -> str:
    """A data URL of the recording's own screenshot, or else of one of its page at its width, or else ""."""
    if own := screenshot(store, study, recording.name):
        return own
    width = recording.viewport[0]
    row = pd.DataFrame(
        {"stimulus": [recording.stimulus], "condition": recording.condition, "viewport_width": width}
    )
    fitting = [one for one in list_screenshots(store, study) if len(fitting_visits(row, one))]
    if not fitting:
        return ""
    best = min(fitting, key=lambda one: (not one.condition, abs(one.width - width)))
    return page_picture(store, study, best, recording)[0]


def page_picture(store: Store, study: Study, shown: Screenshot, recording: Recording) -> tuple[str, str]:
    """A researcher's screenshot as a data URL that spans the recording's window, or "" if it cannot be read.

    With it comes a sentence if it is not as tall as the recording's page.
    """
    body = read_file(store, study, shown.file) or b""
    # Stretching it to the window would move everything that is far down the page.
    picture = _compressed(store, study, body, recording.viewport[0] / shown.width)
    if not picture:
        return "", ""
    size = Image.open(io.BytesIO(body)).size
    return picture, about_height(share_of_page(size, shown.width, recording.page[1]))


def _compressed(store: Store, study: Study, body: bytes, widening: float = 1) -> str:
    work = partial(compressed, body, widening)
    return remembered_until_erased(store, study, compressed, (body, widening), work, most=4)

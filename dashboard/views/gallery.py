"""One recording in each form that the papers' models read. The Recording page embeds it."""

import io
import re
from collections.abc import Mapping

import numpy as np
import pandas as pd
import streamlit as st
from PIL import Image

from core.attention.models.family import Example
from core.attention.representations import features, images, series
from core.attention.representations.aggregates import AGGREGATES
from core.base.archives import zipped
from core.base.plurals import counted
from core.recordings.polling import POLL_MS, poll
from core.recordings.recording import Recording, is_ad
from core.results.words import slot_title
from dashboard import state, widgets
from dashboard.charts import look

_EXPLAINED = {
    "heatmap": "Redder where positions pile up.",
    "trajectory": "From the green cursor to the red one.",
    "coloured": "Green early, red late.",
    "thickness": "Thick early, thin late.",
    "coloured-thickness": "Both at once.",
}


def show_gallery(
    recording: Recording, simulated: bool = False, slot_names: Mapping[str, str] | None = None
) -> None:
    path = poll(recording)
    if not len(path):
        st.info("The cursor never moved in this recording, so there is no path to show a model.")
        return
    st.caption(
        f"These models do not see the page's content, only the cursor's path: here "
        f"{counted(len(path), 'position')}, at most one for every {POLL_MS} ms. "
        "Each kind reads it in one of three forms."
    )
    slot = _choose_slot(recording, slot_names)
    form, tab = state.tab(["Images", "Time series", "Features"], key="form")
    with tab:
        if form == "Images":
            _show_images(recording, slot, simulated)
        elif form == "Time series":
            _show_series(recording, min(len(path), series.LENGTH), simulated)
        else:
            _show_features(recording, slot, simulated)


def _choose_slot(recording: Recording, slot_names: Mapping[str, str] | None) -> int | None:
    names = recording.slots.names
    boxed = [names[index] for index in np.flatnonzero(recording.slots.has_box)]
    if not boxed:
        return None
    chosen = st.selectbox(
        "Slot",
        sorted(boxed, key=lambda name: not is_ad(name)),
        format_func=lambda slot: slot_title(slot, slot_names),
        key="gallery-slot",
        persist_state="session",
        width=320,
        help="A slot is a named box on the page, such as an ad. Images and features are made for each one.",
    )
    return names.index(chosen)


def download_name(recording: Recording, slot: int | None, content: str) -> str:
    """A file's name, with no ending, that says which recording and slot it is of: `p1-ad-0-images`."""
    words = [recording.name, "" if slot is None else recording.slots.names[slot], content]
    return re.sub(r"[\W_]+", "-", " ".join(words)).strip("-")


def _png(image: Image.Image) -> bytes:
    file = io.BytesIO()
    image.save(file, "PNG", compress_level=1)
    return file.getvalue()


def images_archive(recording: Recording, slot: int | None) -> bytes:
    files = {}
    for encoding in images.ENCODINGS:
        files[f"{encoding}.png"] = _png(images.draw(recording, encoding))
        if slot is not None:
            files[f"{encoding}-placeholder.png"] = _png(images.draw(recording, encoding, slot))
    return zipped(files)


def _show_images(recording: Recording, slot: int | None, simulated: bool) -> None:
    width, height = images.frame(recording)
    st.caption(
        f"For the image networks, such as ResNet-50. Each image fits {width:,.0f} × {height:,.0f} px of the "
        f"page into {images.WIDTH:,} × {images.HEIGHT}."
    )
    for encoding, title in images.ENCODINGS.items():
        st.markdown(f"**{title}.** {_EXPLAINED[encoding]}")
        drawn = images.draw_each(recording, encoding, [None] if slot is None else [None, slot])
        captions = ["Without the placeholder", "With the placeholder: the slot as a grey box"]
        for column, image, caption in zip(st.columns(2), drawn, captions, strict=False):
            column.container(border=True).image(_png(image), caption, width="stretch", output_format="PNG")
    if slot is None:
        st.caption("No slot's box was recorded, so there are no images with a placeholder.")
    st.download_button(
        "Download the images",
        lambda: images_archive(recording, slot),
        download_name(recording, slot, "images-simulated" if simulated else "images") + ".zip",
        "application/zip",
        icon=":material/download:",
        type="tertiary",
        on_click="ignore",
        key="gallery-images",
    )


def _show_series(recording: Recording, count: int, simulated: bool) -> None:
    x, y = series.series(recording)[-count:].T
    steps = pd.DataFrame({"step": np.arange(1, count + 1), "x_over_viewport_width": x, "y_px": y})
    st.caption(
        f"For the recurrent networks, such as the BLSTM: the first {series.LENGTH} positions, with "
        "repeats left out. A shorter path is padded with zeros."
    )
    titles = ["Across (share of the viewport's width)", "Down the page (px)"]
    for column, title, values in zip(st.columns(2), titles, (x, y), strict=True):
        figure = look.figure("Position (count)", title, height=300)
        figure.add_scatter(x=steps.step, y=values, mode="lines+markers", name="")
        figure.update_yaxes(autorange="reversed" if values is y else True)
        with column:
            widgets.chart(figure, key=f"gallery-{title}")
    widgets.download(steps, download_name(recording, None, "series"), simulated)


def _show_features(recording: Recording, slot: int | None, simulated: bool) -> None:
    if slot is None:
        st.info("The features are measured against a slot's box, and this recording has none.")
        return
    [values] = features.features([Example(recording, np.array([slot]))]).astype(np.float64)
    signals = features.CURSOR_SIGNALS + features.SLOT_SIGNALS
    single = len(values) - len(signals) * len(AGGREGATES)
    st.caption(
        f"For the random forest: {len(values)} numbers. These {single} are counts, times in seconds (_s) "
        f"and distances in pixels (_px). Near means within {features.NEAR_PX} px of the slot."
    )
    widgets.table(
        pd.DataFrame({"feature": features.NAMES[:single], "value": values[:single]}),
        download_name(recording, slot, "features"),
        simulated=simulated,
    )
    st.caption(
        "The rest sum up how each signal, such as the cursor's speed, ran along the path.",
        help="Signals are in pixels and seconds; normalised ones are in viewports. An entropy is higher for "
        "a less regular signal, and the number after it is how many positions it looks at together. The "
        "frequencies are the signal's strongest rhythms, in cycles a position.",
    )
    summed = pd.DataFrame(
        values[single:].reshape(len(signals), -1), pd.Index(signals, name="signal"), AGGREGATES
    )
    widgets.table(
        summed.reset_index(), download_name(recording, slot, "aggregate-features"), simulated=simulated
    )

"""The editor of a picture that is a page. Its slots are drawn by dragging."""

from pathlib import Path
from typing import Any

import streamlit as st

from core.recordings.recording import is_ad
from core.studies.stimuli.image import Box
from core.studies.stimuli.pictures import check_picture, file_of
from core.studies.stimuli.slots import free_slot
from dashboard.views.builder import preview, viewer
from dashboard.views.builder.draft import identity, redraw
from dashboard.views.builder.fields import Fields, Rows, by_slot
from dashboard.views.builder.uploads import small_copy

LARGEST_DRAWN_PX = (1600, 16_000)  # the copy that slots are drawn on is no larger
ENDS = {"button": "A Finish button", "click": "A click on the picture"}
SIDES = Box.__struct_fields__
COLUMNS = {"slot": st.column_config.TextColumn("Slot", help="A kind and a number, such as ad:0.")} | {
    side: st.column_config.TextColumn(side.capitalize(), help="In the picture's own pixels.")
    for side in SIDES
}

_HERE = Path(__file__).parent
_component = st.components.v2.component(
    "heedlab_drawing",
    html=(_HERE / "drawing.html").read_text("utf-8"),
    css=(_HERE / "viewer.css").read_text("utf-8"),
    js=(_HERE / "drawing.js").read_text("utf-8"),
)


def show(fields: Fields) -> None:
    page = fields.part
    body = file_of(page["file"], fields.draft.read_file)
    size = check_picture(page["file"], body)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        fields.whole(
            "width",
            "Width on the screen (px)",
            placeholder=str(size.css_width),
            width=200,
            help=f"The picture has {size.width:,} by {size.height:,} pixels. It shrinks to fit a window.",
        )
        fields.choice("ends", "The page ends with", ENDS, width=240)
    key = f"drawing-{identity(page)}"

    def drawn() -> None:
        if action := st.session_state[key].get("action"):
            fields.draft.change(_apply, page, action)

    data = {
        "picture": small_copy(body, LARGEST_DRAWN_PX),
        "width": size.width,
        "height": size.height,
        "shownWidth": page["width"] or size.css_width,
        "slots": page["slots"],
        "ads": [slot for slot in page["slots"] if is_ad(slot)],
        "kinds": viewer.KINDS,
    }
    _component(data=data, key=key, on_action_change=drawn)
    _table(fields)
    preview.folded(fields)


def _apply(page: dict[str, Any], action: dict[str, Any]) -> None:
    """Remove a slot, give one a new box, or add one of a kind."""
    if "remove" in action:
        page["slots"].pop(action["remove"], None)
    else:
        slot = action.get("slot") or free_slot(action["kind"], page["slots"])
        page["slots"][slot] = {side: action["box"][side] for side in SIDES}
    redraw(page)


def _table(fields: Fields) -> None:
    page = fields.part

    def keep(rows: Rows) -> None:
        page["slots"] = {slot: {side: row[side] for side in SIDES} for slot, row in by_slot(rows).items()}

    rows = [{"slot": slot} | {side: str(box[side]) for side in SIDES} for slot, box in page["slots"].items()]
    fields.table("slots", rows, COLUMNS, keep)

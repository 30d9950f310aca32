"""The study's creatives: pictures of ads that conditions put in slots, and that recognition asks about."""

from functools import partial

import streamlit as st

from core.base.errors import HeedlabError
from core.base.names import free_name
from core.studies.design_data import data_of
from core.studies.stimuli.pictures import read_picture
from core.studies.stimuli.variant import Creative
from dashboard.views.builder.draft import Data, Draft
from dashboard.views.builder.fields import Fields
from dashboard.views.builder.uploads import Pictures, picture_form, thumbnail


def show(draft: Draft) -> None:
    creatives = draft.data["creatives"]

    def add(pictures: Pictures) -> None:
        for name, file in pictures:
            if all(creative["file"] != file for creative in creatives):
                name = free_name(name, [creative["name"] for creative in creatives])
                creatives.append(data_of(Creative(name=name, file=file), defaults=True))

    st.caption(
        "A creative is a picture of an ad. Under Conditions, put it in a slot of "
        "any page. One that a participant is not shown is a foil in a recognition question."
    )
    picture_form(Fields(draft, draft.data), "creatives", "Pictures of ads", "Add the creatives", add)
    grid = st.grid(4, min_column_width=220)
    for creative in creatives:
        with grid.container(border=True):
            _creative(Fields(draft, creative))


def _creative(fields: Fields) -> None:
    creative, draft = fields.part, fields.draft
    size = read_picture(creative["file"], draft.read_file)
    with st.container(height=150, border=False, horizontal_alignment="center", vertical_alignment="center"):
        thumbnail(draft, creative["file"])
    use = "" if _levels_with(draft, creative) else " · in no condition"
    st.caption(f"{size.width} × {size.height} pixels{use}")
    fields.text("name", "Name in the data")
    fields.text("description", "Description", help="What a screen reader says in place of the picture.")
    fields.button("Remove", "delete", partial(_remove, draft, creative), type="tertiary")


def _levels_with(draft: Draft, creative: Data) -> list[str]:
    levels = (level for factor in draft.design.all_factors for level in factor.levels)
    return [level.name for level in levels if creative["name"] in level.creatives.values()]


def _remove(draft: Draft, creative: Data) -> None:
    if levels := _levels_with(draft, creative):
        raise HeedlabError(f"'{levels[0]}' shows this creative. Change that under Conditions first.")
    draft.data["creatives"].remove(creative)

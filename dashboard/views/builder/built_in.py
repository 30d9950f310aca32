"""The editors of the built-in result page and article page."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import streamlit as st

from core.base.errors import HeedlabError
from core.studies.stimuli.built_in import DRAWINGS
from core.studies.stimuli.pictures import is_picture_file
from dashboard.views.builder import preview
from dashboard.views.builder.fields import Fields
from dashboard.views.builder.uploads import Pictures, picture_form

LISTING = {
    "title": st.column_config.TextColumn("Title", width=250),
    "url": st.column_config.TextColumn("Address", width=160),
    "snippet": st.column_config.TextColumn("Description", width=240),
}
PRODUCT = {name: st.column_config.TextColumn(name.capitalize()) for name in ("title", "price", "shop")}
ADVERT = {
    "place": st.column_config.SelectboxColumn(
        "Place", options=["banner", "in_text", "sticky"], default="in_text", required=True
    ),
    "title": st.column_config.TextColumn("Title"),
    "text": st.column_config.TextColumn("Text"),
}


def result_page(fields: Fields) -> None:
    results, ads, display, answer, carousel = st.tabs(
        ["Results", "Native ads", "Display ad", "Generated answer", "Carousel"]
    )
    with results:
        st.caption("Double-click a cell to change it, or paste rows from a spreadsheet.")
        _rows(fields, "results", LISTING)
    with ads:
        st.caption("Ads that look like results, shown above them.")
        _rows(fields, "ads", LISTING)
    with display:
        st.caption("A row of five products on top, or four on the right.")
        _rows_with_pictures(fields, "products", PRODUCT)
    with answer:
        st.caption("A box above the results that shows its first lines, and the rest on Show more.")
        fields.paragraphs("answer", "The answer", placeholder="Leave this empty for a page with no such box.")
    with carousel:
        st.caption("A row of products after the first result, which scrolls sideways. It is not an ad.")
        _rows_with_pictures(fields, "carousel", PRODUCT)
    preview.show(fields)


def article(fields: Fields) -> None:
    story, ads, picture = st.tabs(["Story", "Ads", "Picture"])
    with story:
        with st.container(horizontal=True):
            fields.text("site", "The site's name", placeholder=fields.draft.design.words("news_site"))
            fields.text("byline", "Byline")
        fields.text("summary", "Summary under the title")
        fields.paragraphs("body", "Text", 220)
    with ads:
        st.caption(
            "A banner on top, any number spread through the text, and one that sticks to the foot of the "
            "window. A condition can put a creative in any of these places."
        )
        _rows_with_pictures(fields, "ads", ADVERT)
    with picture:

        def use(pictures: Pictures) -> None:
            if len(pictures) > 1:
                raise HeedlabError("An article has one picture above its text.")
            fields.part["picture"] = pictures[0][1]

        picture_form(fields, "picture", "The picture above the text", "Use the picture", use)
        if fields.part["picture"]:
            fields.button("Remove the picture", "delete", partial(fields.part.update, picture=""))
    preview.show(fields)


def _rows(fields: Fields, name: str, columns: Mapping[str, Any]) -> None:
    fields.table(name, fields.part[name], columns, partial(fields.part.__setitem__, name))


def _rows_with_pictures(fields: Fields, name: str, columns: Mapping[str, Any]) -> None:
    page = fields.part
    files = dict.fromkeys(row["picture"] for row in page[name] if is_picture_file(row["picture"]))
    choice = st.column_config.SelectboxColumn("Picture", options=[*DRAWINGS, *files])
    _rows(fields, name, {**columns, "picture": choice})

    def use(pictures: Pictures) -> None:
        if len(pictures) > len(page[name]):
            raise HeedlabError(f"There are {len(pictures)} pictures for {len(page[name])} rows.")
        for row, (_, file) in zip(page[name], pictures, strict=False):
            row["picture"] = file

    label = "Your own pictures, for the rows in the order of the files' names"
    picture_form(fields, name, label, "Use the pictures", use)

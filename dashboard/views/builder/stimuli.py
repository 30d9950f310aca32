"""The study's pages: the list, and the editor of the one that is chosen."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from core.base.errors import HeedlabError
from dashboard.views.builder import adding, built_in, image, preview, slots, text
from dashboard.views.builder.draft import Data, Draft
from dashboard.views.builder.fields import Fields, pick
from dashboard.widgets import plain

# By the page's `type`. A kind that is not here is edited in the design file, and only shown.
EDITORS: dict[str, Callable[[Fields], None]] = {
    "results": built_in.result_page,
    "article": built_in.article,
    "page": slots.show,
    "image": image.show,
    "text": text.show,
}


def show(draft: Draft) -> None:
    pages = draft.data["stimuli"]
    listing, editor = st.columns([1, 4], gap="medium")
    with listing:
        titles = [f"{number}. {page['name']}" for number, page in enumerate(pages, 1)]
        page = pick("Page", pages, titles) if pages else None
        adding.show(draft)
    with editor:
        if page is None:
            st.info("The study has no pages yet. Add one.")
            return
        fields = Fields(draft, page)
        with st.container(horizontal=True, vertical_alignment="bottom"):
            fields.text("name", "Name in the data", width=200)
            if "title" in page:
                fields.text("title", "Title")
            elif "query" in page:
                fields.text("query", "Query", help="What `{query}` stands for in the task's briefing.")
            fields.button("Remove page", "delete", partial(_remove, draft, page), type="tertiary")
        try:
            EDITORS.get(page["type"], preview.show)(fields)
        except HeedlabError as error:
            st.error(plain(str(error)))


def _remove(draft: Draft, page: Data) -> None:
    for number, step in enumerate(draft.data["steps"], 1):
        if step.get("stimuli") == [page["name"]]:
            raise HeedlabError(f"The task in step {number} draws only from this page. Give it another first.")
    draft.data["stimuli"].remove(page)
    adding.fit(draft)

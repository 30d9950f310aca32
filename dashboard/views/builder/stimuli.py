"""The study's pages: the list, and the editors of result pages and texts."""

from functools import partial
from html import escape
from typing import Any

import streamlit as st

from core.base.errors import HeedlabError
from core.keywords.languages import LANGUAGES
from core.results.words import slot_title
from core.studies.design import Condition
from core.studies.design_data import stimulus_from
from core.studies.design_file import kept_name
from core.studies.stimuli import Stimulus, possible_ads, render
from core.studies.stimuli.built_in import DRAWINGS
from core.studies.stimuli.pictures import PICTURE_TYPES, is_picture_file
from core.studies.stimuli.text import TextPage
from dashboard.views.builder import adding, slots, viewer
from dashboard.views.builder.draft import Data, Draft, identity, key_of, redraw, without_notes
from dashboard.views.builder.fields import Fields, pick
from dashboard.widgets import plain

MAX_PICTURE_MB = 2
LISTING = {
    "title": st.column_config.TextColumn("Title", width=250),
    "url": st.column_config.TextColumn("Address", width=160),
    "snippet": st.column_config.TextColumn("Description", width=240),
}


def show(draft: Draft) -> None:
    pages = draft.data["stimuli"]
    listing, editor = st.columns([1, 4], gap="medium")
    with listing:
        titles = [f"{number}. {page['name']}" for number, page in enumerate(pages, 1)]
        page = pick("Page", pages, titles, draft.data) if pages else None
        adding.show(draft)
    with editor:
        if page is None:
            st.info("The study has no pages yet. Add one.")
            return
        fields = Fields(draft, page)
        with st.container(horizontal=True, vertical_alignment="bottom"):
            fields.text("name", "Name in the data", width=200)
            if page["type"] == "text":
                fields.text("title", "Title")
            else:
                fields.text("query", "Query", help="What `{query}` stands for in the task's briefing.")
            fields.button("Remove page", "delete", partial(_remove, draft, page), type="tertiary")
        try:
            {"results": _result_page, "page": slots.show, "text": _text}[page["type"]](fields)
        except HeedlabError as error:
            st.error(plain(str(error)))


def _remove(draft: Draft, page: Data) -> None:
    for number, step in enumerate(draft.data["steps"], 1):
        if step.get("stimuli") == [page["name"]]:
            raise HeedlabError(f"The task in step {number} draws only from this page. Give it another first.")
    draft.data["stimuli"].remove(page)


def _result_page(fields: Fields) -> None:
    page = fields.part
    files = [product["picture"] for product in page["products"] if is_picture_file(product["picture"])]
    products = {
        "title": st.column_config.TextColumn("Title"),
        "price": st.column_config.TextColumn("Price"),
        "shop": st.column_config.TextColumn("Shop"),
        "picture": st.column_config.SelectboxColumn("Picture", options=[*DRAWINGS, *dict.fromkeys(files)]),
    }
    tables: dict[str, tuple[str, dict[str, Any], str]] = {
        "results": (
            "Results",
            LISTING,
            "Double-click a cell to change it, or paste rows from a spreadsheet.",
        ),
        "ads": ("Native ads", LISTING, "Ads that look like results, shown above them."),
        "products": ("Display ad", products, "A row of five products on top, or four on the right."),
    }
    tabs = st.tabs([title for title, _, _ in tables.values()])
    for tab, (name, (_, columns, note)) in zip(tabs, tables.items(), strict=True):
        with tab:
            st.caption(note)
            fields.table(name, page[name], columns, partial(page.__setitem__, name))
    with tabs[-1]:
        _pictures(fields)
    stimulus = _current(page)
    slot = None
    if ads := possible_ads(stimulus):
        slot = st.segmented_control(
            "Show the page with", ads, default=ads[0], required=True, format_func=slot_title
        )
    viewer.show(render(stimulus, Condition(name="any", show=slot), fields.draft.read_file), identity(page))


def _pictures(fields: Fields) -> None:
    page = fields.part
    key = key_of(page, "pictures")

    def use() -> None:
        uploads = sorted(st.session_state[key], key=lambda upload: upload.name)
        if len(uploads) > len(page["products"]):
            raise HeedlabError(f"There are {len(uploads)} pictures for {len(page['products'])} products.")
        for product, upload in zip(page["products"], uploads, strict=False):
            product["picture"] = kept_name(upload.name, upload.getvalue())
            fields.draft.files[product["picture"]] = upload.getvalue()
        redraw(page)

    with st.form(f"form-{key}", border=False):
        label = "Your own pictures, for the products in the order of the files' names"
        st.file_uploader(label, list(PICTURE_TYPES), True, key=key, max_upload_size=MAX_PICTURE_MB)
        st.form_submit_button("Use the pictures", on_click=fields.draft.change, args=(use,))


def _text(fields: Fields) -> None:
    page = fields.part

    def forget_part(before: bool) -> None:
        page["part"] = ""

    fields.paragraphs("body", "Text", 220)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        fields.choice("language", "Language", {name: name.capitalize() for name in LANGUAGES}, width=200)
        fields.tick("is_html", "The text is HTML", then=forget_part)
        if page["is_html"]:
            fields.text(
                "part",
                "Track only this part",
                placeholder="#abstract",
                help="A CSS selector. Readers see the whole text, and only words inside it are measured.",
            )
    stimulus = _current(page)
    assert isinstance(stimulus, TextPage)
    text = stimulus.prepared()
    if not stimulus.is_html and len(paragraphs := text.plain.split("\n\n")) > 1:
        _paragraphs(fields, paragraphs)
    shaded = "<style>[data-w]{background:#fdf0c4}</style>" if stimulus.part else ""
    st.caption(f"{len(text.words):,} words are tracked{', shaded here but not for readers' * bool(shaded)}.")
    viewer.show(render(stimulus, None, fields.draft.read_file) + shaded, identity(page), width=1000)


def _paragraphs(fields: Fields, paragraphs: list[str]) -> None:
    """Only HTML has parts, so choosing some of a plain text's paragraphs turns it into HTML."""
    page = fields.part
    key = key_of(page, "paragraphs")

    def limit() -> None:
        if chosen := st.session_state[key]:
            page["body"] = "\n\n".join(
                f'<p id="p{n}">{escape(p, False)}</p>' for n, p in enumerate(paragraphs, 1)
            )
            page.update(is_html=True, part=", ".join(f"#p{n}" for n in sorted(chosen)))
            redraw(page)

    with st.form(f"form-{key}", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        st.multiselect(
            "Track only these paragraphs",
            range(1, len(paragraphs) + 1),
            format_func=lambda n: f"{n}. {paragraphs[n - 1][:60]}",
            key=key,
            placeholder="All paragraphs",
        )
        st.form_submit_button("Limit tracking", on_click=fields.draft.change, args=(limit,))


def _current(page: Data) -> Stimulus:
    return stimulus_from(without_notes(page))

"""Adding pages to a study."""

from collections.abc import Callable, Sequence
from functools import partial

import streamlit as st
from msgspec.structs import replace
from streamlit.runtime.uploaded_file_manager import UploadedFile

from core.base.errors import HeedlabError
from core.base.names import free_name
from core.base.prose import looks_like_html
from core.studies.design_data import data_of
from core.studies.editable import fit_to_pages
from core.studies.stimuli import Stimulus
from core.studies.stimuli.image import ImagePage
from core.studies.stimuli.results import ResultPage
from core.studies.stimuli.saved import SavedPage
from core.studies.stimuli.table import read_result_pages, result_table
from core.workflows import new_pages, templates
from core.workflows.translating import page_in_language
from dashboard.state import announce
from dashboard.views.builder.draft import Draft, redraw
from dashboard.views.builder.fields import choose
from dashboard.views.builder.uploads import (
    MAX_TEXT_MB,
    page_pictures_uploader,
    saved_pages_uploader,
    texts_uploader,
)
from dashboard.widgets import download, plain

# The keys of what is typed in the dialog, which is kept if the dialog is closed.
TYPED = TITLE, BODY, QUERY = "adding-title", "adding-body", "adding-query"

Maker = Callable[[list[str]], Sequence[Stimulus]]  # given the names that are taken


def show(draft: Draft) -> None:
    if st.button("Add pages", icon=":material/add:"):
        _dialog(draft)


@st.dialog("Add pages", width="medium")
def _dialog(draft: Draft) -> None:
    ways = {
        "Saved pages": _saved,
        "Pictures": _pictures,
        "A result page": _blank,
        "A table of results": _table,
        "An article": _article,
        "Pasted text": _pasted,
        "Text files": _texts,
    }
    way = st.segmented_control("From", list(ways), default="Saved pages", required=True)
    make = ways[way](draft)
    instead = st.checkbox("Remove the pages that the study has now")
    if not st.button("Add", type="primary"):
        return
    taken = [] if instead else [page["name"] for page in draft.data["stimuli"]]
    try:
        with st.spinner("Reading…"):
            made = make(taken)
        if not made:
            raise HeedlabError("Choose a file first.")
        draft.edit(partial(_add, draft, made, instead))
    except HeedlabError as error:
        st.error(plain(str(error)))
        return
    for key in TYPED:
        st.session_state.pop(key, None)
    st.rerun()


def _add(draft: Draft, made: Sequence[Stimulus], instead: bool) -> None:
    """Add pages after the study's own, or instead of them, and show the first that is new."""
    pages = draft.data["stimuli"]
    if instead:
        pages.clear()
        for step in draft.data["steps"]:
            if step["type"] == "task":
                step["stimuli"] = []
    choose("Page", len(pages) + 1)
    pages.extend(data_of(page, defaults=True) for page in made)
    fit(draft)


def fit(draft: Draft) -> None:
    """Fit the tasks and the ending to the pages that the study has now, and say what changed."""
    for sentence in fit_to_pages(draft.data):
        announce(sentence)
        draft.shown_afresh()
        redraw(draft.data["finished"])


def _saved(draft: Draft) -> Maker:
    return _from_files(draft, saved_pages_uploader(), new_pages.saved_stimuli)


def _pictures(draft: Draft) -> Maker:
    return _from_files(draft, page_pictures_uploader(), new_pages.image_stimuli)


def _from_files(
    draft: Draft, uploads: list[UploadedFile], pages_of: Callable[..., Sequence[SavedPage | ImagePage]]
) -> Maker:
    """A page for each file, which the draft keeps."""

    def make(taken: list[str]) -> Sequence[Stimulus]:
        pages = pages_of([(upload.name, upload.getvalue()) for upload in uploads], taken)
        draft.files |= {page.file: upload.getvalue() for page, upload in zip(pages, uploads, strict=True)}
        return pages

    return make


def _title_and_body(title_label: str, body_label: str) -> tuple[str, str]:
    title = st.text_input(title_label, key=TITLE, persist_state="session")
    return title, st.text_area(body_label, height=220, key=BODY, persist_state="session")


def _article(draft: Draft) -> Maker:
    st.caption("A story on a made-up news site, with a banner, an ad in the text and a sticky ad.")
    title, body = _title_and_body("The article's title", "The article")

    def make(taken: list[str]) -> Sequence[Stimulus]:
        article = new_pages.article_stimulus(title.strip(), body, taken)
        return [page_in_language(article, draft.design.language)]

    return make


def _blank(draft: Draft) -> Maker:
    query = st.text_input(
        "What was searched for", placeholder="garden chairs", key=QUERY, persist_state="session"
    ).strip()

    def make(taken: list[str]) -> Sequence[Stimulus]:
        if not query:
            raise HeedlabError("Say what was searched for.")
        return [ResultPage(name=free_name(query, taken), query=query, results=())]

    return make


def _table(draft: Draft) -> Maker:
    st.caption(
        "A CSV file with the columns `query`, `kind` (result, ad, product, carousel or answer), `title`, "
        "`url`, `snippet`, `price`, `shop` and `picture`. Each query becomes a page. "
        "Download one to start from:"
    )
    own, sample = (
        [page for page in design.stimuli if isinstance(page, ResultPage)]
        for design in (draft.design, templates.search_template())
    )
    download(result_table(own or sample), "result-pages")
    upload = st.file_uploader("Table", (".csv", ".tsv", ".txt"), max_upload_size=MAX_TEXT_MB)

    def make(taken: list[str]) -> Sequence[Stimulus]:
        pages = []
        for page in read_result_pages(upload.getvalue(), upload.name) if upload else ():
            taken.append(free_name(page.query, taken))
            pages.append(replace(page, name=taken[-1]))
        return pages

    return make


def _pasted(draft: Draft) -> Maker:
    title, body = _title_and_body("The text's title", "The text")
    return lambda taken: [new_pages.text_stimulus(title.strip(), body, looks_like_html(body), taken)]


def _texts(draft: Draft) -> Maker:
    uploads = texts_uploader()

    def make(taken: list[str]) -> Sequence[Stimulus]:
        pages = []
        for upload in uploads:
            pages.append(new_pages.uploaded_text(upload.name, upload.getvalue(), taken))
            taken.append(pages[-1].name)
        return pages

    return make

"""Making a study."""

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from core.base.errors import HeedlabError
from core.studies.design_file import MAX_PACKAGE_BYTES, Package, unpack_package
from core.studies.languages import all_languages
from core.studies.stimuli.bundle import MAX_BYTES, PAGE_SUFFIXES
from core.workflows import building, templates
from core.workflows.translating import in_language
from dashboard import context
from dashboard.views.builder.language import title_of
from dashboard.views.builder.uploads import picture_uploader
from dashboard.widgets import plain

SEARCH, SAVED, READING, FILE = "A search task", "My own saved pages", "A reading task", "A design file"
PICTURES = "My own pictures"
STARTS = {
    SEARCH: "Built-in result pages that you fill in, with one ad in one of three places.",
    SAVED: "The same task on pages that you saved from a browser.",
    PICTURES: "People look at mock-ups, screenshots or ads, on which you draw the slots.",
    READING: "People read a text and list the words that they found important.",
    FILE: "A study that was downloaded here, or written by hand in YAML.",
}


def saved_pages_uploader() -> list[UploadedFile]:
    st.caption(
        "Save a page from your browser as one file (HTML or MHTML). "
        "If the browser also made a folder, zip the page and the folder together."
    )
    return st.file_uploader("Saved pages", PAGE_SUFFIXES, True, max_upload_size=MAX_BYTES >> 20)


def page_pictures_uploader() -> list[UploadedFile]:
    st.caption("Each picture becomes a page, such as a mock-up, a screenshot or an ad.")
    return picture_uploader("Pictures")


def design_uploader() -> list[UploadedFile]:
    st.caption("The .yaml file together with any pages and pictures that it names, or one zip of them all.")
    return st.file_uploader("Design file", None, True, max_upload_size=MAX_PACKAGE_BYTES >> 20)


def toggle(shown: bool) -> None:
    st.session_state["builder_new"] = shown


def show(can_cancel: bool) -> None:
    st.subheader("New study", anchor=False)
    start = st.radio("Start from", list(STARTS), captions=list(STARTS.values()))
    with st.form("new-study", border=False, width=640):
        name = st.text_input(
            "Name", placeholder="spring-pilot", help="It goes into the link, so participants can see it."
        )
        language = None
        if start != FILE:
            language = st.selectbox("Participants' language", all_languages(), format_func=title_of)
        uploads = []
        if start == SAVED:
            uploads = saved_pages_uploader()
        elif start == PICTURES:
            uploads = page_pictures_uploader()
        elif start == FILE:
            uploads = design_uploader()
        with st.container(horizontal=True):
            create = st.form_submit_button("Create", type="primary")
            if can_cancel:
                st.form_submit_button("Cancel", on_click=toggle, args=(False,))
    if not create:
        return
    try:
        if not name.strip():
            raise HeedlabError("Give the study a name.")
        with st.spinner("Making the study…"):
            package = _package(start, [(upload.name, upload.getvalue()) for upload in uploads])
            if language:
                package = Package(in_language(package.design, language), package.files)
            study = building.create(context.store(), name.strip(), package)
    except HeedlabError as error:
        st.error(plain(str(error)))
        return
    toggle(False)
    context.select_study(study.name)
    st.session_state["builder_section"] = "Launch" if start == FILE else "Pages"
    st.rerun()


def _package(start: str, uploads: list[tuple[str, bytes]]) -> Package:
    if start in (SEARCH, READING):
        return Package(templates.search_template() if start == SEARCH else templates.reading_template())
    if not uploads:
        raise HeedlabError("Choose a file first.")
    if start == PICTURES:
        return templates.pictures_template(uploads)
    return templates.saved_pages_template(uploads) if start == SAVED else unpack_package(dict(uploads))

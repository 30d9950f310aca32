"""Making a study, from what it is for."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from core.base.errors import HeedlabError
from core.base.names import free_name
from core.studies.design_file import Package, unpack_package
from core.studies.languages import all_languages
from core.workflows import building, templates
from core.workflows.translating import in_language
from dashboard import context, state
from dashboard.navigation import page
from dashboard.views.builder import uploads
from dashboard.views.builder.language import title_of
from dashboard.widgets import plain

Maker = Callable[[], Package]
Files = list[tuple[str, bytes]]


@dataclass(frozen=True)
class Start:
    """One way of beginning a study."""

    about: str
    ask: Callable[[], Maker]  # draws the fields for what it needs
    name: str  # of the study, unless another is typed
    first_tab: str | None = None  # for a study that needs work before it can run


def _search() -> Maker:
    return lambda: Package(templates.search_template())


def _creatives() -> Maker:
    return _from_files(
        uploads.picture_uploader("Two or more ads", is_kept=True), templates.creatives_template
    )


def _saved_pages() -> Maker:
    return _from_files(uploads.saved_pages_uploader(is_kept=True), templates.saved_pages_template)


def _pictures() -> Maker:
    return _from_files(uploads.page_pictures_uploader(is_kept=True), templates.pictures_template)


def _reading() -> Maker:
    return lambda: Package(templates.reading_template())


def _texts() -> Maker:
    pasted = st.text_area("Paste a text", key="new-text", persist_state="session", height=140)
    files = uploads.texts_uploader(is_kept=True)
    return lambda: templates.texts_template(_contents(files), pasted)


def _site() -> Maker:
    typed = st.text_input(
        "Your site's address", placeholder="https://example.org", key="new-site", persist_state="session"
    )
    if not typed.strip():
        return _refusing("Give your site's address first.")
    return lambda: Package(templates.site_template(typed))


def _design_file() -> Maker:
    return _from_files(uploads.design_uploader(is_kept=True), lambda files: unpack_package(dict(files)))


GOALS = {"ads": "Compare ads", "reading": "Study reading", "site": "Measure my site", "file": "A design file"}
STARTS = {
    "ads": {
        "A search task": Start(
            "Ready to run: sample result pages, with one ad in one of three places.", _search, "ad-formats"
        ),
        "My own ads": Start(
            "Each person sees one of your ads above the results, and later says which.", _creatives, "my-ads"
        ),
        "My own saved pages": Start(
            "The search task on pages that you saved from a browser.", _saved_pages, "my-pages", "Pages"
        ),
        "My own pictures": Start(
            "People look at mock-ups or screenshots, on which you draw the ads.",
            _pictures,
            "my-pictures",
            "Pages",
        ),
    },
    "reading": {
        "A reading task": Start(
            "Ready to run: people read two sample texts and list the important words.", _reading, "reading"
        ),
        "My own texts": Start("The same task on texts that you paste or upload.", _texts, "my-texts"),
    },
    "site": {
        "site": Start(
            "You get one script tag for your pages. It records only visitors who agree.", _site, "my-site"
        )
    },
    "file": {
        "file": Start(
            "A study that was downloaded here, or written by hand in YAML.", _design_file, "from-file"
        )
    },
}


def set_open(is_open: bool) -> None:
    """Show the form for a new study, or leave it."""
    state.put(new="1" if is_open else None, goal=None, start=None)


def show(can_cancel: bool) -> None:
    st.subheader("New study", anchor=False)
    goal = state.choice(
        st.segmented_control,
        "What for",
        GOALS,
        "goal",
        format_func=GOALS.__getitem__,
        resets=["start"],
        label_visibility="collapsed",
    )
    start = _start(STARTS[goal])
    with st.container(width=640):
        make = start.ask()
        usual_name = free_name(start.name, [study.name for study in context.studies()])
        with st.container(horizontal=True):
            name = st.text_input(
                "Name",
                placeholder=usual_name,
                help="It goes into the link, so participants can see it.",
                key="new-name",
                persist_state="session",
            )
            language = None
            if goal in ("ads", "reading"):
                language = st.selectbox(
                    "Participants' language",
                    all_languages(),
                    format_func=title_of,
                    key="new-language",
                    persist_state="session",
                )
        with st.container(horizontal=True):
            create = st.button("Create", type="primary")
            if can_cancel:
                st.button("Cancel", on_click=set_open, args=(False,))
        if create:
            _create(name.strip() or usual_name, make, language, start)


def _start(starts: dict[str, Start]) -> Start:
    if len(starts) == 1:
        (only,) = starts.values()
        st.caption(only.about)
        return only
    captions = [start.about for start in starts.values()]
    return starts[state.choice(st.radio, "Start from", starts, "start", captions=captions)]


def _create(name: str, make: Maker, language: str | None, start: Start) -> None:
    is_site = start.ask is _site
    try:
        with st.spinner("Making the study…"):
            package = make()
            if language:
                package = Package(in_language(package.design, language), package.files)
            study = building.create(context.store(), name, package)
            if is_site:  # nothing is recorded until the tag is on the site
                building.open_study(context.store(), study)
    except HeedlabError as error:
        st.error(plain(str(error)))
        return
    for key in ("new-name", "new-text", "new-site"):
        st.session_state.pop(key, None)
    uploads.forget_kept_files()
    state.announce(f"The study “{study.name}” is made.")
    set_open(False)
    if is_site:
        st.switch_page(page("connect"), query_params={"study": study.name})
    context.select_study(study.name)
    state.put(view=start.first_tab)
    st.rerun()


def _from_files(files: Sequence[UploadedFile], template: Callable[[Files], Package]) -> Maker:
    return (lambda: template(_contents(files))) if files else _refusing("Choose a file first.")


def _contents(files: Sequence[UploadedFile]) -> Files:
    return [(file.name, file.getvalue()) for file in files]


def _refusing(reason: str) -> Maker:
    def refuse() -> Package:
        raise HeedlabError(reason)

    return refuse

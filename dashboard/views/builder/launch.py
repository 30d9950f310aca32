"""Trying a study, opening and closing it, its link, and its design as a file."""

from collections.abc import Callable
from functools import partial
from urllib.parse import urlsplit

import streamlit as st

from core.base.archives import zipped
from core.base.errors import HeedlabError
from core.store.studies import copy_study, delete_study, set_state
from core.studies.design_file import file_names, format_design, package_files, unpack_package
from core.studies.layouts import advice
from core.studies.study import Study
from core.workflows import building
from dashboard import context
from dashboard.links import posted_link
from dashboard.views.builder.draft import Draft, discard
from dashboard.views.builder.new import design_uploader
from dashboard.widgets import plain

STATES = {
    "draft": (":gray-badge[Draft]", "Only you can see it."),
    "open": (":green-badge[Open]", "Anyone with the link can take part."),
    "paused": (":orange-badge[Paused]", "Nobody new can begin. Those who have begun can finish."),
    "closed": (":gray-badge[Closed]", "Newcomers are told that it is over."),
}
SIMULATED = (":orange-badge[Simulated]", "A program made its participants.")
MOST_PROBLEMS = 8


def state(draft: Draft) -> None:
    study, store = draft.study, context.store()
    badge, meaning = SIMULATED if _is_showcase(study) else STATES[study.state]
    with st.container(horizontal=True, vertical_alignment="center", border=True):
        st.markdown(f"**{plain(study.name)}** &nbsp; {badge} &nbsp; {meaning}", width="stretch")
        st.link_button("Preview", context.preview_link(study), icon=":material/visibility:")
        if study.state == "open":
            _action("Pause", "pause", partial(set_state, store, study, "paused"))
        elif not _is_showcase(study):
            opening = partial(building.open_study, store, study)
            _action("Open", "play_arrow", opening, primary=True, disabled=bool(draft.unsaved))
        if study.state in ("open", "paused"):
            _action("Close", "stop", partial(set_state, store, study, "closed"))


def show(draft: Draft) -> None:
    if showcase := _is_showcase(draft.study):
        st.info(
            "Real participants would be mixed with the simulated ones, so this study stays closed. "
            "Press **New study**, or **Copy** below to run this design with real people."
        )
    elif found := draft.problems():
        more = [f"And {len(found) - MOST_PROBLEMS} more."] if len(found) > MOST_PROBLEMS else []
        lines = "".join(f"\n- {plain(line)}" for line in found[:MOST_PROBLEMS] + more)
        st.warning(f"**Before the study can open**\n{lines}")
    elif draft.study.state != "open":
        st.success("The study can run. Try it, then press **Open**.")
    if not showcase:
        for suggestion in advice(draft.design):
            st.info(plain(suggestion), icon=":material/lightbulb:")
        _link(draft)
    _preview(draft)
    st.subheader("Keep, copy or delete", anchor=False)
    with st.container(horizontal=True):
        _design_file(draft)
        _copying(draft.study)
        deleting(draft.study)


def deleting(study: Study) -> None:
    with (
        st.popover("Delete", icon=":material/delete:", key=f"deleting-{study.id}"),
        st.form("delete", border=False),
    ):
        st.write(f"This deletes **{plain(study.name)}** with all its participants and recordings, for good.")
        typed = st.text_input("Type its name to confirm", key=f"delete-{study.id}")
        if st.form_submit_button("Delete the study", type="primary"):
            if typed.strip() == study.name:
                delete_study(context.store(), study)
                discard()
                st.query_params.pop("study", None)
                st.rerun()
            st.error("That is not the study's name, so nothing was deleted.")


def _is_showcase(study: Study) -> bool:
    return study.simulated and study.state == "closed"


def _link(draft: Draft) -> None:
    design, link = draft.design, posted_link(draft.study)
    st.subheader("The link to post", anchor=False)
    elsewhere = "put each person's ID in its place" if design.recruitment.required else "it works as it is"
    st.caption(
        f"On Prolific, paste this as the study's URL, and the braces are filled in. Elsewhere, {elsewhere}."
    )
    st.code(link, None, wrap_lines=True)
    if urlsplit(link).hostname in ("127.0.0.1", "localhost", "::1"):
        st.caption(
            ":material/info: This address works only on this computer. For other people, put a tunnel or "
            "a server's public address in place of its first part."
        )
    if not design.finished.code and not design.finished.redirect:
        st.caption(":material/info: There is no completion code yet. Set Prolific's under **Recruiting**.")


def _preview(draft: Draft) -> None:
    design = draft.design
    st.subheader("Try it", anchor=False)
    st.caption("A preview runs the whole study as a participant sees it, and never counts.")
    tasks = sorted(design.tasks, key=lambda task: task.practice)
    used = list(dict.fromkeys(name for task in tasks for name in design.pool(task)))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        condition = st.selectbox("Condition", list(filter(None, design.cells)), width=240, placeholder="None")
        stimulus = st.selectbox("Page", used, width=240, placeholder="None")
        st.link_button("Preview this", context.preview_link(draft.study, condition or "", stimulus or ""))


def _design_file(draft: Draft) -> None:
    store, study = context.store(), draft.study
    name = f"{study.name}.yaml"
    has_files = bool(file_names(draft.design))

    def contents() -> bytes:
        package = building.package_of(store, study)
        return zipped(package_files(package, name)) if has_files else format_design(package.design).encode()

    st.download_button(
        "Download the design",
        contents,
        f"{study.name}.zip" if has_files else name,
        icon=":material/download:",
        on_click="ignore",
        help="A readable file with no participants' data. `heedlab study load` reads it.",
    )
    with st.popover("Replace the design", icon=":material/upload:"), st.form("replace", True, border=False):
        uploads = design_uploader()
        if st.form_submit_button("Replace"):
            files = {upload.name: upload.getvalue() for upload in uploads}
            _attempt(lambda: building.revise(store, study, unpack_package(files)))
            st.rerun()


def _copying(study: Study) -> None:
    with (
        st.popover("Copy", icon=":material/content_copy:", key=f"copying-{study.id}"),
        st.form("copy", border=False),
    ):
        name = st.text_input("The copy's name", f"{study.name[:59]}-copy")
        st.caption("A draft with the same design and no participants.")
        if st.form_submit_button("Make the copy"):
            _attempt(lambda: context.select_study(copy_study(context.store(), study, name.strip()).name))
            st.rerun()


def _action(
    label: str, icon: str, act: Callable[[], None], primary: bool = False, disabled: bool = False
) -> None:
    st.button(
        label,
        icon=f":material/{icon}:",
        type="primary" if primary else "secondary",
        disabled=disabled,
        on_click=_attempt,
        args=(act,),
    )


def _attempt(act: Callable[[], None]) -> None:
    try:
        act()
    except HeedlabError as error:
        st.session_state["builder_error"] = str(error)

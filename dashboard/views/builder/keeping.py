"""Downloading, replacing, copying and deleting a study's design."""

from collections.abc import Sequence

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from core.base.archives import zipped
from core.base.errors import HeedlabError
from core.base.names import MAX_NAME_CHARACTERS
from core.store.studies import copy_study, get_study
from core.studies.design_file import file_names, format_design, package_files, unpack_package
from core.studies.study import Study
from core.workflows import building
from core.workflows.deleting import delete_study_and_jobs
from dashboard import context
from dashboard.state import announce
from dashboard.views.builder.draft import Draft
from dashboard.views.builder.uploads import design_uploader
from dashboard.widgets import plain

COPY_SUFFIX = "-copy"


def show(draft: Draft) -> None:
    st.subheader("Keep, copy or delete", anchor=False)
    with st.container(horizontal=True):
        _downloading(draft)
        if st.button("Replace the design", icon=":material/upload:"):
            _replacing(draft)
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
                delete_study_and_jobs(context.store(), study)
                st.rerun()
            st.error("That is not the study's name, so nothing was deleted.")


def _downloading(draft: Draft) -> None:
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


@st.dialog("Replace the design")
def _replacing(draft: Draft) -> None:
    uploads = design_uploader()
    is_agreed = True
    if get_study(context.store(), draft.study.name).state == "open":
        st.warning(
            "The study is open. Whoever begins from now on would get the new design, at the same link."
        )
        is_agreed = st.checkbox("Replace it while it is open")
    if st.button("Replace", type="primary", disabled=not (uploads and is_agreed)) and is_agreed:
        _replace(draft, uploads)


def _replace(draft: Draft, uploads: Sequence[UploadedFile]) -> None:
    try:
        draft.replace(unpack_package({upload.name: upload.getvalue() for upload in uploads}))
    except HeedlabError as error:
        st.error(plain(str(error)))
        return
    announce("The design is replaced. Undo brings back the one before.")
    st.rerun()


def _copying(study: Study) -> None:
    with (
        st.popover("Copy", icon=":material/content_copy:", key=f"copying-{study.id}"),
        st.form("copy", border=False),
    ):
        name = st.text_input(
            "The copy's name", study.name[: MAX_NAME_CHARACTERS - len(COPY_SUFFIX)] + COPY_SUFFIX
        )
        st.caption("A draft with the same design and no participants.")
        if not st.form_submit_button("Make the copy"):
            return
        try:
            copy = copy_study(context.store(), study, name.strip())
        except HeedlabError as error:
            st.error(plain(str(error)))
            return
        context.select_study(copy.name)
        announce(f"This is the copy, “{copy.name}”.")
        st.rerun()

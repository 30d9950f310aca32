"""The fields that take files, and taking the pictures that a researcher uploads into the draft."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import PurePosixPath

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from core.base.errors import HeedlabError
from core.base.prose import PROSE_SUFFIXES
from core.results.backdrop import data_url
from core.studies.design_file import MAX_PACKAGE_BYTES, kept_name
from core.studies.stimuli.bundle import MAX_BYTES, PAGE_SUFFIXES
from core.studies.stimuli.pictures import MAX_PICTURE_MB, PICTURE_TYPES, check_picture, decoded, file_of
from dashboard import state
from dashboard.views.builder.draft import Draft, key_of, redraw
from dashboard.views.builder.fields import Fields

MAX_TEXT_MB = 10
THUMBNAIL_PX = (300, 140)

Pictures = list[tuple[str, str]]  # each one's own name with no suffix, and its name in the study


def picture_uploader(label: str, key: str | None = None, is_kept: bool = False) -> list[UploadedFile]:
    return _uploader(label, list(PICTURE_TYPES), MAX_PICTURE_MB, is_kept, key)


def saved_pages_uploader(is_kept: bool = False) -> list[UploadedFile]:
    st.caption(
        "Save a page from your browser as one file (HTML or MHTML). "
        "If the browser also made a folder, zip the page and the folder together."
    )
    return _uploader("Saved pages", PAGE_SUFFIXES, MAX_BYTES >> 20, is_kept)


def page_pictures_uploader(is_kept: bool = False) -> list[UploadedFile]:
    st.caption("Each picture becomes a page, such as a mock-up, a screenshot or an ad.")
    return picture_uploader("Pictures", is_kept=is_kept)


def design_uploader(is_kept: bool = False) -> list[UploadedFile]:
    st.caption("The .yaml file together with any pages and pictures that it names, or one zip of them all.")
    return _uploader("Design file", None, MAX_PACKAGE_BYTES >> 20, is_kept)


def texts_uploader(is_kept: bool = False) -> list[UploadedFile]:
    return _uploader("PDF, DOCX, Markdown, HTML or plain text", PROSE_SUFFIXES, MAX_TEXT_MB, is_kept)


def forget_kept_files() -> None:
    state.forget(*st.session_state.pop(state.kept_key("uploaders"), ()))


def _uploader(
    label: str, suffixes: Sequence[str] | None, most_mb: int, is_kept: bool, key: str | None = None
) -> list[UploadedFile]:
    """Kept files outlast a change of page. Others go with their dialog, since closing that cancels it."""
    if not is_kept:
        return st.file_uploader(label, suffixes, True, key=key, max_upload_size=most_mb)
    key = f"new-study-{label}"
    st.session_state.setdefault(state.kept_key("uploaders"), set()).add(key)
    return state.uploads(label, key, type=suffixes, max_upload_size=most_mb)


def keep_pictures(draft: Draft, uploads: Sequence[UploadedFile]) -> Pictures:
    """Check that all are pictures, then give them to the draft, in the order of their names."""
    for upload in uploads:
        check_picture(upload.name, upload.getvalue())
    pictures = []
    for upload in sorted(uploads, key=lambda upload: upload.name):
        file = kept_name(upload.name, upload.getvalue())
        draft.files[file] = upload.getvalue()
        pictures.append((PurePosixPath(upload.name).stem, file))
    return pictures


def picture_form(fields: Fields, name: str, label: str, button: str, use: Callable[[Pictures], None]) -> None:
    """An uploader and a button that hands the pictures to `use`, as one change to the draft."""
    key = key_of(fields.part, f"upload-{name}")

    def take() -> None:
        if not st.session_state[key]:
            raise HeedlabError("Choose a picture first.")
        use(keep_pictures(fields.draft, st.session_state[key]))
        redraw(fields.part)

    with st.form(f"form-{key}", border=False):
        picture_uploader(label, key)
        st.form_submit_button(button, on_click=fields.draft.change, args=(take,))


def thumbnail(draft: Draft, file: str) -> None:
    st.image(small_copy(file_of(file, draft.read_file), THUMBNAIL_PX))


@lru_cache(maxsize=32)
def small_copy(body: bytes, largest: tuple[int, int]) -> str:
    """The picture within this width and height, as a `data:` address."""
    image = decoded(body).convert("RGBA")
    image.thumbnail(largest)
    return data_url(image, "webp", quality=85, method=0)

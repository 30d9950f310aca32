"""The editor of a text to read."""

from html import escape

import streamlit as st

from core.keywords.languages import LANGUAGES
from core.studies.stimuli.text import TextPage
from dashboard.views.builder import preview
from dashboard.views.builder.draft import key_of, redraw
from dashboard.views.builder.fields import Fields

WIDTH_PX = 1000  # of the preview's window
OPENING_CHARACTERS = 60  # by which a paragraph is listed
SHADE_WORDS = "<style>[data-w]{background:#fdf0c4}</style>"


def show(fields: Fields) -> None:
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
    stimulus = preview.current(page)
    assert isinstance(stimulus, TextPage)
    text = stimulus.prepared()
    if not stimulus.is_html and len(paragraphs := text.plain.split("\n\n")) > 1:
        _paragraphs(fields, paragraphs)
    if stimulus.part:
        st.caption(f"{len(text.words):,} words are tracked, shaded here but not for readers.")
    else:
        st.caption(f"{len(text.words):,} words are tracked.")
    preview.show(fields, WIDTH_PX, SHADE_WORDS if stimulus.part else "")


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
            format_func=lambda n: f"{n}. {paragraphs[n - 1][:OPENING_CHARACTERS]}",
            key=key,
            placeholder="All paragraphs",
        )
        st.form_submit_button("Limit tracking", on_click=fields.draft.change, args=(limit,))

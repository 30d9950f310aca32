"""The study's language, and the researcher's own wording of what Heedlab says to participants."""

from functools import partial

import streamlit as st

from core.studies.languages import SHIPPED, all_languages, is_machine_made, language_name, locale_of
from core.studies.wording import Entry
from core.workflows.translating import in_language, language_notices
from dashboard import state
from dashboard.views.builder.draft import Draft, attempt, key_of
from dashboard.views.builder.fields import Fields
from dashboard.widgets import plain

ONE_LINE_CHARACTERS = 90  # a longer message gets a field of several lines


def title_of(language: str) -> str:
    """`German (Deutsch)` for a shipped language. Any other says that its words are left to the researcher."""
    name = language_name(language)
    if language.partition("-")[0] not in SHIPPED:
        return f"{name}: in your own words"
    own_name = locale_of(language).language_name
    return name if name.startswith(str(own_name)) else f"{name} ({own_name})"


def notices(draft: Draft) -> None:
    if found := list(language_notices(draft.design)):
        lines = "".join(f"\n- {plain(line)}" for line in found)
        st.warning(f"**Participants would see two languages**\n{lines}", icon=":material/translate:")


def show(draft: Draft) -> None:
    entries = list(draft.design.words.entries())
    listing, editor = st.columns([1, 3], gap="large")
    with listing:
        _choice(draft)
        groups = list(dict.fromkeys(entry.group for entry in entries))
        group = state.choice(st.radio, "Words to change", groups, "words")
        if reworded := len(draft.data["wording"]):
            st.caption(f"Reworded: {reworded}. They stay as they are if you change the language.")
            Fields(draft, draft.data).button("Reset them", "restart_alt", lambda: _reset(draft))
    with editor:
        notices(draft)
        if is_machine_made(draft.design.language):
            st.info(
                "This translation is machine-made, and so is that of the templates' consent and questions. "
                "Have someone who speaks the language read it before you recruit."
            )
        st.caption("Type over any text. An empty field goes back to Heedlab's own. Keep what is in {braces}.")
        for entry in entries:
            if entry.group == group:
                _field(draft, entry)


def _choice(draft: Draft) -> None:
    key = key_of(draft.data, "language")

    def change() -> None:
        draft.reword(partial(in_language, language=st.session_state[key]))

    st.session_state[key] = draft.design.language
    st.selectbox(
        "Language",
        list(dict.fromkeys([*all_languages(), draft.design.language])),
        format_func=title_of,
        key=key,
        on_change=attempt,
        args=(change,),
        help="Texts from a template change with it, unless you have edited them. Your own texts never do.",
    )


def _field(draft: Draft, entry: Entry) -> None:
    wording, key = draft.data["wording"], key_of(draft.data, f"words-{entry.name}")
    # A name with a dot is one plural form. It follows the wording of the whole message, if there is one.
    message, _, plural_form = entry.name.partition(".")
    usual = wording.get(message, entry.shipped) if plural_form else entry.shipped

    def edit() -> None:
        typed = st.session_state[key].strip()
        if typed in ("", usual):
            wording.pop(entry.name, None)
        else:
            wording[entry.name] = typed

    st.session_state[key] = wording.get(entry.name, usual)
    label = plain(entry.english) + (" :blue-badge[Reworded]" if entry.name in wording else "")
    hint = f"In the design file, this is `{entry.name}` under `wording`."
    if len(entry.shipped) > ONE_LINE_CHARACTERS:
        st.text_area(label, height="content", key=key, help=hint, on_change=draft.change, args=(edit,))
    else:
        st.text_input(label, key=key, help=hint, on_change=draft.change, args=(edit,))


def _reset(draft: Draft) -> None:
    draft.data["wording"].clear()

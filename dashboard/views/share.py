"""The Share links page: make, list and revoke read-only links to one study."""

import streamlit as st

from core.results.privacy import MIN_PEOPLE
from core.store.keys import Key, list_keys, revoke_key
from core.store.snapshots import read_snapshot, start_afresh
from core.studies.origins import is_on_this_computer
from core.studies.study import Study
from core.workflows.sharing.snapshots import sharing_status
from dashboard import context, state, widgets
from dashboard.filters import Selection, unfiltered, until_changed
from dashboard.views.keys import MOST_LABEL_CHARACTERS, make_key, show_keys
from dashboard.widgets import plain

PROMISES = f"""
- **It opens** this study's Results, Keywords and Auctions pages, read-only, with no account.
  It works on a phone.
- **Its figures are yours**, for a dated snapshot of the study. Any that would tell about fewer than
  {MIN_PEOPLE} people is withheld. It never shows identifiers, free text, single recordings or other studies.
- **Anyone who has the link** can open it, until you revoke it.
  Reports and tables already downloaded stay with them.
"""


def show() -> None:
    if context.role() is not context.Role.RESEARCHER:
        st.stop()
    study = context.study()
    widgets.heading("Share links", "Let a stakeholder see one study's results, and nothing else.")
    st.markdown(PROMISES)
    _what_is_shared(study)
    with st.form("new-link", clear_on_submit=True):
        label = st.text_input("Who is it for?", placeholder="The media team", max_chars=MOST_LABEL_CHARACTERS)
        if st.form_submit_button("Make a link", type="primary", icon=":material/link:"):
            make_key("share", label.strip() or "Unnamed link", study)
            state.announce("The link is made. Copy it from the list.")

    links = _links(study)
    st.subheader(f"Links to {plain(study.name)}", anchor=False)
    if not links:
        st.info("Nobody has a link to this study. Make one above.")
    show_keys(links, _revoke, ":material/link_off:", _show_link)


def _what_is_shared(study: Study) -> None:
    with st.container(border=True):
        with st.spinner("Working out what may be shared…"):
            st.markdown(_status(unfiltered(study), read_snapshot(context.store(), study)))
        with st.container(horizontal=True):
            st.link_button(
                "See what they see", context.share_preview_link(study), icon=":material/visibility:"
            )
            if read_snapshot(context.store(), study):
                _offer_to_start_afresh(study)


@until_changed(most=1)
def _status(selection: Selection, published: bytes | None) -> str:
    """Publishing is no change to the study, so what is `published` is part of the key."""
    return sharing_status(selection.store, selection.study)


def _offer_to_start_afresh(study: Study) -> None:
    with st.popover("Start afresh", icon=":material/restart_alt:"):
        st.markdown(
            "This revokes every link to this study and forgets what has been shared, so new links and "
            "reports show the study as it is now. **Give those only to people who have not seen the earlier "
            "figures:** comparing the two could reveal one person's answers."
        )
        st.button(
            "End all links and start afresh",
            key=f"afresh-{study.id}",
            on_click=_end_all_links,
            args=(study,),
        )


def _links(study: Study) -> list[Key]:
    return [key for key in list_keys(context.store(), "share") if key.study == study.name]


def _show_link(secret: str) -> None:
    base = context.base_url()
    st.code(f"{base}/share/{secret}", language=None, wrap_lines=True)
    if is_on_this_computer(base):
        st.info(
            "This address works only on this computer. For others, put your server's or tunnel's "
            "address before /share/."
        )


def _revoke(link: Key) -> None:
    revoke_key(context.store(), link)
    state.announce("The link is revoked.")


def _end_all_links(study: Study) -> None:
    start_afresh(context.store(), study)
    state.announce(f"Every link to {study.name} is revoked. New links show the study as it is now.")

"""The Site and API page: the script tag for a researcher's own site, and API keys."""

from datetime import UTC, datetime

import streamlit as st

from core.store.keys import Key, create_key, find_key, list_keys, revoke_key
from core.store.studies import current_design, find_study
from core.store.visits import visits_so_far
from dashboard import context, state, widgets
from dashboard.navigation import page

REFRESH_S = 5
STATES = {"draft": "still a draft", "paused": "paused", "closed": "closed"}
SNIPPET = """<script src="{base}/tracker.js" data-study="{study}" async></script>
<script>
  // Call this on every page: with true once the visitor has agreed, and with false if they withdraw.
  function setHeedlabConsent(agreed) {{
    document.documentElement.setAttribute("data-heed-consent", agreed === true);
  }}
</script>
<div data-heed-slot="ad">…</div>"""
EXAMPLE = """curl {base}/api/v1/score -H "Authorization: Bearer $HEEDLAB_KEY" -d '{{"recordings": [{{
  "id": "visit-1", "viewport": [1366, 768], "slots": {{"ad:0": [180, 150, 780, 260]}},
  "events": [[0, "move", 90, 40], [400, "move", 240, 130], [800, "move", 330, 190],
             [1500, "move", 410, 205], [2600, "move", 430, 380], [3100, "click", 430, 380]]}}]}}'"""


def show() -> None:
    widgets.heading("Site and API", "Measure attention on your own site, or have your own recordings scored.")
    _site()
    _keys()


def _site() -> None:
    st.subheader("Record on your own site", anchor=False)
    study = context.chosen_study()
    design = current_design(context.store(), study) if study and not study.simulated else None
    if study is None or design is None:
        st.info("A script tag belongs to a study that you built. If you have one, choose it in the sidebar.")
        st.page_link(
            page("build"), label="Or make one for your site", query_params={"new": "1", "goal": "site"}
        )
        return
    st.write(
        "Add this to your pages, and mark each ad or other box that you want measured. It records nobody "
        "until your consent banner calls `setHeedlabConsent(true)`."
    )
    st.code(SNIPPET.format(base=context.base_url(), study=study.name), language="html")
    if design.origins:
        st.markdown("Sites that may record: " + ", ".join(map(widgets.plain, design.origins)))
    else:
        st.warning(
            "No site may record for this study yet. Add your site's address in Build, under Recruiting."
        )
        st.page_link(page("build"), label="Build")
    st.fragment(_arrivals, run_every=REFRESH_S)(study.name)


def _arrivals(name: str) -> None:
    """Whether page views can arrive, and whether they do. It follows by itself while the tag is tried."""
    study = find_study(context.store(), name)
    if study is None:
        return
    if study.state != "open":
        st.warning(f"This study is not open, so the tag records nobody. It is {STATES[study.state]}.")
        st.page_link(page("build"), label="Open it in Build")
    views, latest = visits_so_far(context.store(), study)
    if latest is None:
        st.info("No page view has arrived yet.")
    else:
        arrived = f"{datetime.fromtimestamp(latest, UTC):%d %B %Y at %H:%M:%S} UTC"
        st.success(f"The last page view arrived on {arrived}. Page views so far: {views:,}.")


def _keys() -> None:
    store = context.store()
    st.subheader("Score recordings over HTTP", anchor=False)
    st.write(
        "Send cursor events and the boxes of your ads, and get an estimate for each box. It needs a key."
    )
    st.code(EXAMPLE.format(base=context.base_url()), language="bash")
    secrets = st.session_state.setdefault("new_api_keys", {})  # by key. The store keeps only a digest
    with st.form("key", clear_on_submit=True):
        label = st.text_input("What is the key for?", placeholder="Billing service", max_chars=100)
        if st.form_submit_button("Create an API key", type="primary", icon=":material/key:"):
            secret = create_key(store, "api", label.strip() or "Unnamed")
            secrets[find_key(store, "api", secret)] = secret
            state.announce("The key is made. Copy it from the list.")
    for key in reversed(list_keys(store, "api")):
        with st.container(border=True):
            with st.container(horizontal=True, vertical_alignment="center"):
                made = datetime.fromtimestamp(key.created_at, UTC)
                st.markdown(f"**{widgets.plain(key.label)}**, made on {made:%d %B %Y}", width="stretch")
                st.button(
                    "Revoke", key=f"revoke-{key.id}", icon=":material/key_off:", on_click=_revoke, args=(key,)
                )
            if key in secrets:
                st.code(secrets[key], language=None)
                st.caption("Copy it now: it is not kept, so it is gone once you reload or close this tab.")


def _revoke(key: Key) -> None:
    revoke_key(context.store(), key)
    state.announce(f"The key “{key.label}” is revoked.")

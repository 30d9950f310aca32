"""The Site and API page: the script tag for a researcher's own site, and API keys."""

from datetime import UTC, datetime

import streamlit as st

from core.store.keys import Key, list_keys, revoke_key
from core.store.studies import current_design, find_study
from core.store.visits import visits_so_far
from dashboard import context, state, widgets
from dashboard.navigation import page
from dashboard.views.keys import MOST_LABEL_CHARACTERS, make_key, show_keys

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
    st.subheader("Score recordings over HTTP", anchor=False)
    st.write(
        "Send cursor events and the boxes of your ads, and get an estimate for each box. It needs a key."
    )
    st.code(EXAMPLE.format(base=context.base_url()), language="bash")
    with st.form("key", clear_on_submit=True):
        label = st.text_input(
            "What is the key for?", placeholder="Billing service", max_chars=MOST_LABEL_CHARACTERS
        )
        if st.form_submit_button("Create an API key", type="primary", icon=":material/key:"):
            make_key("api", label.strip() or "Unnamed")
            state.announce("The key is made. Copy it from the list.")
    show_keys(list_keys(context.store(), "api"), _revoke, ":material/key_off:", _show_key)


def _show_key(secret: str) -> None:
    st.code(secret, language=None)


def _revoke(key: Key) -> None:
    revoke_key(context.store(), key)
    state.announce(f"The key “{key.label}” is revoked.")

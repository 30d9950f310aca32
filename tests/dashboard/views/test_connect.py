import json

import pytest
from streamlit.testing.v1 import AppTest

from core.store.batches import Arrival, add_batches
from core.store.keys import find_key, list_keys
from core.store.studies import set_state
from core.store.visits import Visit, start_visit
from dashboard import context
from harness.designs import open_study
from harness.participant import batch, visit_events


@pytest.fixture
def show(store, monkeypatch):
    def page():
        from dashboard.views.connect import show

        show()

    monkeypatch.setattr(context, "store", lambda: store)
    monkeypatch.setattr(context, "base_url", lambda: "http://127.0.0.1:8000")
    monkeypatch.setattr("streamlit.page_link", lambda *_, **__: None)  # it needs the whole navigation
    return AppTest.from_function(page, default_timeout=120).run


def test_without_a_study_there_is_no_tag(show):
    assert "A script tag belongs to a study that you built" in show().info[0].value


@pytest.mark.parametrize("origins", [(), ("https://shop.example",)])
def test_the_tag_names_the_study_and_the_sites_that_may_use_it(show, store, origins):
    study = open_study(store, origins=origins)
    app = show()
    assert f'src="http://127.0.0.1:8000/tracker.js" data-study="{study.name}"' in app.code[0].value
    assert bool(app.warning) != bool(origins)
    assert any("shop" in text.value for text in app.markdown) == bool(origins)


@pytest.mark.parametrize("state", ["draft", "paused", "closed"])
def test_it_says_when_the_study_is_not_open(show, store, state):
    set_state(store, open_study(store, origins=("https://shop.example",)), state)
    (warning,) = show().warning
    assert "not open" in warning.value and state in warning.value


def test_it_says_when_the_last_page_view_arrived(show, store, monkeypatch):
    study = open_study(store)
    start_visit(store, study, Visit("/never-sent-an-event"))
    assert show().info[0].value == "No page view has arrived yet."
    for seconds in (1_800_000_000, 1_800_000_061):
        with monkeypatch.context() as clock:
            clock.setattr("time.time", lambda seconds=seconds: seconds)
            key = start_visit(store, study, Visit("/")).key
        add_batches(store, [Arrival(key, 1, 0, False, json.dumps(batch(visit_events())).encode())])
    assert show().success[0].value == (
        "The last page view arrived on 15 January 2027 at 08:01:01 UTC. Page views so far: 2."
    )


def test_a_key_is_shown_only_where_it_was_made_and_works_until_it_is_revoked(show, store):
    app = show()
    app.text_input[0].set_value("*Billing*")
    secret = app.button[0].click().run().code[-1].value
    assert find_key(store, "api", secret).label == "*Billing*"
    assert secret in [code.value for code in app.run().code]  # a stray click does not lose it
    in_another_tab = AppTest.from_string(
        "from dashboard.views.connect import show\nshow()", default_timeout=120
    )
    assert secret not in [code.value for code in in_another_tab.run().code]
    assert app.markdown[-1].value.startswith(r"**\*Billing\***")
    assert not app.button[-1].click().run().exception
    assert find_key(store, "api", secret) is None and not list_keys(store, "api")

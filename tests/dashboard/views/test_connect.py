import pytest
from streamlit.testing.v1 import AppTest

from core.store.keys import find_key, list_keys
from dashboard import context
from harness.designs import open_study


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
    assert "Choose a study that you built" in show().info[0].value


@pytest.mark.parametrize("origins", [(), ("https://shop.example",)])
def test_the_tag_names_the_study_and_the_sites_that_may_use_it(show, store, origins):
    study = open_study(store, origins=origins)
    app = show()
    assert f'src="http://127.0.0.1:8000/tracker.js" data-study="{study.name}"' in app.code[0].value
    assert bool(app.warning) != bool(origins)
    assert any("shop" in text.value for text in app.markdown) == bool(origins)


def test_a_key_is_shown_once_and_works_until_it_is_revoked(show, store):
    app = show()
    app.text_input[0].set_value("*Billing*")
    secret = app.button[0].click().run().code[-1].value
    assert find_key(store, "api", secret).label == "*Billing*"
    assert secret not in [code.value for code in app.run().code]
    assert app.markdown[-1].value.startswith(r"**\*Billing\***")
    assert not app.button[-1].click().run().exception
    assert find_key(store, "api", secret) is None and not list_keys(store, "api")

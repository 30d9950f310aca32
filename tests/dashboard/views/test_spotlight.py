from streamlit.testing.v1 import AppTest

from dashboard import context
from dashboard.context import Role
from tests.core.results.made_up import fill, two_formats
from tests.core.results.spotlit import spotlit_study


def test_auctions_are_priced_by_the_estimate_or_by_the_spotlight(store, monkeypatch):
    def page():
        from dashboard.views.auctions import show

        show()

    fill(store, two_formats(2) + spotlit_study(4))
    monkeypatch.setattr(context, "store", lambda: store)
    monkeypatch.setattr(context, "role", lambda: Role.RESEARCHER)
    app = AppTest.from_function(page, default_timeout=120)
    app.query_params.update(attention="Study: its own figures")

    def captions():
        assert not app.run().exception and not app.error
        return " ".join(caption.value for caption in app.caption)

    assert "4 estimates" in captions()
    app = AppTest.from_function(page, default_timeout=120)
    app.query_params.update(attention="Study: its own figures", priced_by="spotlight")
    assert "Attention is measured here" in (shown := captions()) and "75% of these ads" in shown

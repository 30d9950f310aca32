import pytest
from streamlit.testing.v1 import AppTest

from dashboard import context
from dashboard.navigation import VIEWS


@pytest.mark.parametrize("path", [path for path, view in VIEWS.items() if view.about_study])
def test_with_no_study_a_page_has_its_title_and_leads_on(store, monkeypatch, path):
    monkeypatch.setattr(context, "store", lambda: store)
    monkeypatch.setattr(context, "role", lambda: context.Role.RESEARCHER)
    script = f"from dashboard.navigation import VIEWS, _show\n_show(VIEWS[{path!r}])"
    page = AppTest.from_string(script, default_timeout=120).run()
    assert [title.value for title in page.title] == [VIEWS[path].title]
    assert [link.proto.label for link in page.get("page_link")] == ["Build a study", "Import recordings"]

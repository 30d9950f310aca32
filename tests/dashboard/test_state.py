"""Every input keeps its state: a choice in the address, and typed or uploaded work in the session."""

import ast
from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

import dashboard

PAGES = Path(dashboard.__file__).parent
INPUTS = {
    *("text_input", "text_area", "number_input", "slider", "select_slider", "date_input", "time_input"),
    *("selectbox", "multiselect", "radio", "segmented_control", "pills", "toggle", "checkbox"),
    *("color_picker", "file_uploader", "data_editor", "tabs", "form"),
}
# The files that may have plain inputs, and why.
EXEMPT = {
    "state/": "It is what keeps the others.",
    "context.py": "The list of studies is set from the address on every run.",
    "views/builder/": "Its fields save each change to the design. The rest are dialogs and previews.",
    "views/study/__init__.py": "The name of whom to erase is not to be left waiting.",
    "views/share.py": "Its one field names a link, and Enter sends it.",
    "views/connect.py": "Its one field names a key, and Enter sends it.",
}


def forgetful(source):
    """The lines that draw an input which Streamlit would forget, or that go round `dashboard.state`."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Call) and getattr(node.func, "attr", None) in INPUTS:
            given = [ast.unparse(keyword) for keyword in node.keywords]
            if not any(text.startswith(("persist_state='session'", "**kept(")) for text in given):
                yield node.lineno
        if isinstance(node, ast.Attribute) and node.attr in ("query_params", "toast"):
            yield node.lineno
        if isinstance(node, ast.keyword) and node.arg == "bind":
            yield node.lineno


def test_no_page_has_an_input_that_forgets():
    found = [
        f"{name}:{line}"
        for file in sorted(PAGES.rglob("*.py"))
        if not (name := file.relative_to(PAGES).as_posix()).startswith((*EXEMPT, "server/"))
        for line in forgetful(file.read_text("utf-8"))
    ]
    assert not found, "dashboard/state/__init__.py says what to use"


@pytest.mark.parametrize(
    ("line", "forgets"),
    [
        ("left.selectbox('Kind', kinds, key='kind')", True),
        ("st.file_uploader('Bids', key='bids')", True),
        ("st.query_params['view'] = 'Maps'", True),
        ("state.choice(left.selectbox, 'Kind', kinds, 'kind')", False),
        ("st.text_area('Text', key='text', persist_state='session')", False),
    ],
)
def test_the_check_knows_an_input_that_forgets(line, forgets):
    assert bool(list(forgetful(line))) == forgets


def page():
    import streamlit as st

    from dashboard import state

    st.session_state["seen"] = (
        state.choice(
            st.selectbox,
            "Rule",
            ["gsp", "vcg"],
            "rule",
            format_func=lambda rule: f"By {rule}",
            resets=["slots"],
        ),
        state.choices(st.multiselect, "Cuts", [5, 10, 20], "cuts", [10]),
        state.switch(st.toggle, "Exact", "exact", True),
        state.number(st.slider, "Share", "share", 0.5, 0.0, 1.0),
        state.number(st.number_input, "Slots", "slots", 1, 1),
    )


def opened(**address):
    app = AppTest.from_function(page, default_timeout=60)
    app.query_params.update(address)
    assert not app.run().exception
    return app


def test_the_address_that_choices_make_gives_them_back():
    app = opened()
    assert app.query_params == {}
    app.number_input(key="slots").set_value(3).run()
    app.selectbox(key="rule").set_value("vcg").run()
    app.multiselect(key="cuts").set_value([]).run()
    app.toggle(key="exact").set_value(False).run()
    app.slider(key="share").set_value(0.25).run()
    assert app.session_state["seen"] == ("vcg", [], False, 0.25, 1)
    assert opened(**app.query_params).session_state["seen"] == app.session_state["seen"]


@pytest.mark.parametrize("spelling", ["vcg", "VCG", "By vcg"])
def test_an_address_may_spell_a_choice_as_the_screen_does(spelling):
    app = opened(rule=spelling)
    assert app.selectbox(key="rule").value == "vcg" and not app.warning


@pytest.mark.parametrize(
    "address",
    [
        {"rule": "[x](http://localhost)"},
        {"cuts": ["10", "7"]},
        {"exact": "perhaps"},
        *({"share": text} for text in ("1.5", "nan", "inf", "half", "")),
        *({"slots": text} for text in ("0", "2.5", "9" * 30, "9" * 5000)),
    ],
)
def test_a_value_that_is_not_on_offer_is_named_and_not_used(address):
    app = opened(**address)
    assert app.session_state["seen"] == ("gsp", [10], True, 0.5, 1)
    (warning,) = app.warning
    assert "not available here" in warning.value and "](" not in warning.value and len(warning.value) < 300
    assert not app.button[0].click().run().warning

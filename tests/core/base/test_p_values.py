import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from core.base.p_values import p_number, p_value, with_p_as_text


def test_a_clear_p_is_never_rounded_up_to_the_threshold():
    assert [p_value(p) for p in (0.0494, 0.0498, 0.0502)] == ["p = 0.049", "p < 0.05", "p = 0.050"]


@given(st.floats(0, 1))
def test_a_p_never_shows_as_zero_and_stays_on_its_side_of_the_threshold(p):
    shown = float(p_number(p).removeprefix("< "))
    assert shown > 0
    assert (p < 0.05) == (p_number(p).startswith("<") or shown < 0.05)


def test_a_table_shows_its_p_values_as_text_and_keeps_its_other_numbers():
    table = pd.DataFrame({"p": [3e-9, None], "p (Holm)": [0.0, 0.5], "p_noticed": [3e-9, 0.5]})
    assert with_p_as_text(table).to_dict("list") == {
        "p": ["< 0.001", "–"],
        "p (Holm)": ["< 0.001", "0.50"],
        "p_noticed": [3e-9, 0.5],
    }

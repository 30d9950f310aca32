from urllib.parse import parse_qsl

import pytest

from core.studies.design import Recruitment
from core.studies.links import link_query, parameter


def read(typed):
    return parameter(dict(parse_qsl(f"pid={typed}")), "pid")


@pytest.mark.parametrize(
    "typed",
    [
        *("{{%PROLIFIC_PID%}}", "${e://Field/PID}", "%SURVEY_CODE%", "%CASE_ID%", "[PID]", "[%pid%]", "<ID>"),
        *("{participant}", "$PID", "*|UNIQID|*", "undefined", "NULL", "None", "NaN", "PID", "XXXXX", "%20"),
    ],
)
def test_an_unfilled_placeholder_is_no_id(typed):
    assert read(typed) == ""


@pytest.mark.parametrize(
    "typed",
    [
        *("5f3c9a1be4b0c2001a7d8e42", "A2XK9Q0ZP1LM7B", "R_1a2B3c", "0", "17", "nana", "ann@example.org"),
        *("auth0|55", "{3F2504E0-4F89-11D3-9A0C-0305E82C3301}", "田中"),
    ],
)
def test_a_real_id_is_kept(typed):
    assert read(typed) == typed


def test_parameters_are_paired_by_name():
    query = link_query(Recruitment(participant="worker", others=("SESSION_ID", "source")))
    assert query == "worker={{%PROLIFIC_PID%}}&SESSION_ID={{%SESSION_ID%}}"

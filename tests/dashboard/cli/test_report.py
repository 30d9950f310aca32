import base64

import pytest
from bs4 import BeautifulSoup

from core.base.errors import HeedlabError
from tests.command import run_command
from tests.core.results.made_up import fill, two_formats, visit

MARKUP = "</script><img src=x>"


@pytest.fixture
def report(store, tmp_path):
    def run(*options, out="report.html"):
        run_command("report", "--study", "made-up", "--data", store.folder, "--out", tmp_path / out, *options)
        return (tmp_path / out).read_text("utf-8")

    return run


def test_a_simulated_report_and_each_of_its_downloads_say_so(store, report):
    fill(store, two_formats(), simulated=True)
    page = BeautifulSoup(report("--noticed", "reported"), "lxml")
    assert page.h2.text == "The top display ad was noticed most: a self-reported 80% of the time."
    assert "Simulated data" in page.header.text
    assert page.text.count("The thin line under each bar is a 95% interval: ") == 1
    drawings = page.select("figcaption a")
    assert len(drawings) == len(page.select("figure.chart")) > 3
    for link in drawings:
        assert b"Simulated data" in base64.b64decode(link["href"].removeprefix("data:image/svg+xml;base64,"))
    links = [link for link in page.select("a") if link not in drawings]
    assert len(links) == len(page.select("table")) > 5
    for link in links:
        assert link["download"].endswith("-simulated.csv")
        assert b"simulated" in base64.b64decode(link["href"].removeprefix("data:text/csv;base64,"))


def test_users_text_stays_text_and_the_default_report_names_nobody(store, report):
    fill(store, [*two_formats(), visit("odd", condition=MARKUP, traits={"gender": "unusual"})])
    whole, shared = report("--full"), report()
    assert (
        "Not for sharing" in whole
        and "made for sharing" in shared
        and "made for sharing" in report("--shared")
    )
    assert "These filters cannot be shared" in report("--condition", "top")
    assert MARKUP not in whole
    assert MARKUP in BeautifulSoup(whole, "lxml").text
    assert "unusual" in whole
    assert not [word for word in ("unusual", "img src", "who-", "rec-") if word in shared]


def test_an_empty_study_gets_a_report_that_says_so(store, report):
    fill(store, [])
    assert "There are no results yet." in report("--full")
    assert "too few participants to share" in report()


@pytest.mark.parametrize(
    ("options", "out", "cause"),
    [
        (("--condition", "tpo"), "r.html", "It has: right, top"),
        (("--noticed", "eye"), "r.html", "no labels"),
        ((), "r.pdf", "must end in .html"),
    ],
)
def test_a_mistake_is_named(store, report, options, out, cause):
    fill(store, two_formats(2))
    with pytest.raises(HeedlabError, match=cause):
        report(*options, out=out)


def test_a_report_says_what_attention_costs_under_the_slots_own_names(store, report):
    fill(store, two_formats(people=6))
    run_command("study", "name-slots", "made-up", "dd_top:0=BBC masthead", "--data", store.folder)
    text = BeautifulSoup(report("--price", "4", "--price", "BBC masthead=8"), "lxml").text
    assert "At a mean of 6.00 per thousand impressions, a thousand attentive seconds cost" in text
    assert "Cost of attention by format" in text and "BBC masthead" in text

import pytest
from typer.testing import CliRunner

from core.base.errors import HeedlabError
from dashboard.cli.study import study

DESIGN = """\
title: Shop
consent: Agree?
steps:
- {type: task, text: Look}
stimuli:
- {type: page, name: shop, file: shop.html}
"""


@pytest.fixture
def run(tmp_path):
    (tmp_path / "My shop.yaml").write_text(DESIGN)
    (tmp_path / "shop.html").write_text("<script>go()</script><div id=one data-text-ad>Buy</div>")

    def invoke(*arguments, **options):
        words = [*map(str, arguments), "--data", str(tmp_path / "data")]
        return CliRunner().invoke(study, words, catch_exceptions=False, **options).output

    return invoke


def test_loading_says_what_was_removed_and_suggests_slots(run, tmp_path):
    said = run("load", tmp_path / "My shop.yaml")
    assert "scripts (1)" in said
    assert "native_ad:0: '#one'" in said


def test_a_study_goes_through_its_states(run, tmp_path):
    run("load", tmp_path / "My shop.yaml")
    assert run("list").split() == ["my-shop", "draft", "Shop"]
    for command, state in [("open", "open"), ("pause", "paused"), ("close", "closed")]:
        run(command, "my-shop")
        assert run("list").split()[1] == state
    run("copy", "my-shop", "again")
    run("delete", "my-shop", input="n\n")
    assert "my-shop" in run("list")
    run("delete", "my-shop", "--yes")
    run("open", "again")
    assert run("list").split() == ["again", "open", "Shop"]


@pytest.mark.parametrize("name", ["out/design.yaml", "design.zip"])
def test_what_is_written_loads_back_equal(run, tmp_path, name):
    run("load", tmp_path / "My shop.yaml")
    run("write", "my-shop", tmp_path / name)
    assert "has this design already" in run("load", tmp_path / name, "--study", "my-shop")


def test_a_design_is_replaced_only_when_asked(run, tmp_path):
    run("load", tmp_path / "My shop.yaml")
    (tmp_path / "My shop.yaml").write_text(DESIGN + "quota: 12\n")
    with pytest.raises(HeedlabError, match="--replace"):
        run("load", tmp_path / "My shop.yaml")
    run("load", tmp_path / "My shop.yaml", "--replace")
    assert "quota: 12" in run("write", "my-shop")


EXPERIMENT = """\
title: Lamps
consent: Agree?
quota: 4
factors:
- name: ad
  within: Yes
  levels:
  - {name: 1}
  - {name: none, remove: [ads]}
steps:
- {type: task, text: Try, practice: yes, stimuli: [c]}
- {type: task, text: Look, count: 2}
stimuli:
- &page {type: results, name: a, query: lamps, results: [{title: One}], ads: [{title: Ad}]}
- {<<: *page, name: b}
- {<<: *page, name: c}
"""


def test_an_experiment_is_planned_sized_and_paid_from_a_file(run, tmp_path):
    (tmp_path / "lamps.yaml").write_text(EXPERIMENT)
    assert "Before it can open" not in run("load", tmp_path / "lamps.yaml")
    assert run("plan", "lamps").splitlines()[:5] == [
        "Participant,Practice 1,Trial 1,Trial 2",
        "1,c: none,a: 1,b: none",
        "2,c: 1,a: none,b: 1",
        "3,c: none,b: 1,a: none",
        "4,c: 1,b: none,a: 1",
    ]
    assert "2,000 simulated studies" in run("size", "lamps", "--difference", 20)
    with pytest.raises(HeedlabError, match="It has no results yet"):
        run("size", "lamps", "--difference", 20, "--pilot", "lamps")
    assert "/s/lamps?PROLIFIC_PID={{%PROLIFIC_PID%}}&" in run("open", "lamps")
    assert run("pay", "lamps").startswith("Platform ID,Verdict,Failed checks,Flags")


@pytest.mark.parametrize(
    ("right", "wrong", "problem"),
    [
        ("count: 2", "count: 1", "must be a multiple of 2. It is 1."),
        ("remove: [ads]", "remove: [native_ad:7]", "'none' removes native_ad:7, but no page has"),
        ("{name: 1}", "{name: 1, stimuli: [a]}", "the condition '1' has too few pages (1)"),
        ("text: Look,", "text: Look, practice: yes, stimuli: [a, b],", "Every task is practice"),
    ],
)
def test_a_plan_that_cannot_be_balanced_is_told_of(run, tmp_path, right, wrong, problem):
    (tmp_path / "lamps.yaml").write_text(EXPERIMENT.replace(right, wrong))
    assert problem in run("load", tmp_path / "lamps.yaml")


def test_the_printed_words_can_be_pasted_into_a_design(run, tmp_path):
    words = CliRunner().invoke(study, ["words", "Arabic"], catch_exceptions=False).output
    assert "machine-made" in words and "minutes_allowed.two" in words
    consent = "We record the way in which you move the mouse, and that is all there is to it."
    (tmp_path / "arabic.yaml").write_text(DESIGN.replace("Agree?", consent) + words, "utf-8")
    assert "The consent seems to be in English" in run("load", tmp_path / "arabic.yaml")
    assert "language: ar" in run("write", "arabic")

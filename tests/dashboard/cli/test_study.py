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

import re

import pytest
import typer

import heedlab
from core.base.paths import ROOT
from dashboard.cli.main import build

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MANUAL = "\n".join(page.read_text("utf-8") for page in PAGES)
COMMANDS = typer.main.get_command(build()).commands


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_is_in_the_manual(name):
    assert f"heedlab {name}" in MANUAL


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_demo_pins_every_dependency():
    listed = re.search(r"dependencies = \[(.*?)\n\]", (ROOT / "pyproject.toml").read_text(), re.DOTALL)[1]
    pinned = re.findall(r"^([\w-]+)==", (ROOT / "requirements.txt").read_text(), re.MULTILINE)
    assert set(re.findall(r'^ +"([\w-]+)', listed, re.MULTILINE)) <= set(pinned)


@pytest.mark.parametrize(
    "name", [*heedlab.__all__, *(name for name in vars(heedlab.Study) if name[0] != "_")]
)
def test_the_python_api_is_in_the_manual(name):
    assert re.search(rf"[`.]{name}[`(]", (ROOT / "docs" / "python.md").read_text("utf-8"))
    assert (getattr(heedlab, name, None) or getattr(heedlab.Study, name)).__doc__

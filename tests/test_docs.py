import re

import pytest
import typer

import heedlab
from core.base.paths import ROOT
from dashboard.cli.main import build

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MANUAL = "\n".join(page.read_text("utf-8") for page in PAGES)
COMMANDS = typer.main.get_command(build()).commands


def anchors_of(page):
    """As GitHub makes them of a page's headings."""
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_is_in_the_manual(name):
    assert f"heedlab {name}" in MANUAL


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    broken = []
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", page.read_text("utf-8")):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors_of(target)):
            broken.append(link)
    assert broken == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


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

"""The studies that a store has from its first start."""

from functools import cache

from core.base.paths import ASSETS
from core.studies.design import Design
from core.studies.design_file import parse_design

SEARCH, READING = SAMPLES = ("sample-serp", "sample-reading")


@cache
def sample_design(name: str) -> Design:
    return parse_design((ASSETS / "samples" / f"{name}.yaml").read_text("utf-8"))

"""Telling a user how to add an optional part of Heedlab, in a command that works as it is typed.

The command names the Python that is running and the extra's own packages. It therefore works from any folder,
whether Heedlab came from `run.py`, a clone, a wheel or a git URL.
"""

import os
import shlex
import sys
import tomllib
from importlib import metadata
from importlib.util import find_spec

from packaging.requirements import Requirement

from core.base.paths import ROOT


def how_to_add(extra: str) -> str:
    """A sentence that gives the command which installs an extra, such as `train`."""
    return f"Add Heedlab's {extra} extra with `{install_command(*packages_of(extra))}`"


def install_command(*packages: str) -> str:
    """The command that installs these packages beside the running Heedlab."""
    python = _quoted(sys.executable)
    # An environment that uv made has no pip.
    start = f"{python} -m pip install" if find_spec("pip") else f"uv pip install --python {python}"
    return " ".join([start, *map(_quoted, packages)])


def packages_of(extra: str) -> list[str]:
    """What an extra requires: from pyproject.toml in a clone, and else from the installed package."""
    project_file = ROOT / "pyproject.toml"
    if project_file.is_file():
        return tomllib.loads(project_file.read_text("utf-8"))["project"]["optional-dependencies"][extra]
    packages = []
    for requirement in map(Requirement, metadata.requires("heedlab") or []):
        marker, requirement.marker = requirement.marker, None
        if marker and marker.evaluate({"extra": extra}) and not marker.evaluate({"extra": ""}):
            packages.append(str(requirement))
    return packages


def _quoted(word: str) -> str:
    """The word as the user's shell takes it whole. Windows' shells know only double quotes."""
    if os.name == "nt":
        return f'"{word}"' if any(character in word for character in " <>,") else word
    return shlex.quote(word)

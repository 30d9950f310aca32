"""Every package that the code imports is declared, and not merely brought along by another."""

import ast
import sys
import tomllib
from importlib.metadata import packages_distributions

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from core.base.paths import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
EXTRAS = PROJECT["optional-dependencies"]
USERS_EXTRAS = set(EXTRAS) - {"test", "benchmarks"}


def imported_by(folder):
    names = set()
    for file in (ROOT / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                names |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                names.add(node.module.partition(".")[0])
    return {name for name in names - sys.stdlib_module_names if not (ROOT / name).is_dir() and name != "run"}


@pytest.fixture(scope="module")
def providers():
    """The installed packages that provide each importable name."""
    return packages_distributions()


@pytest.mark.parametrize(
    ("folders", "extras"),
    [
        (["core", "dashboard", "heedlab"], USERS_EXTRAS),
        (["tests", "harness"], USERS_EXTRAS | {"test"}),
        (["benchmarks"], set(EXTRAS)),
    ],
)
def test_every_import_is_declared(providers, folders, extras):
    required = PROJECT["dependencies"] + [line for extra in extras for line in EXTRAS[extra]]
    declared = {canonicalize_name(Requirement(line).name) for line in required}
    imported = set().union(*map(imported_by, folders))
    undeclared = [
        name for name in imported if declared.isdisjoint(map(canonicalize_name, providers.get(name, [name])))
    ]
    assert undeclared == []

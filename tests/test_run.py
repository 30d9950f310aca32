import sys
import tomllib

import pytest

import run
from core.base.paths import ROOT


def test_its_range_of_pythons_is_the_projects():
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["requires-python"]
    assert declared == f">=3.{run.OLDEST_PYTHON[1]},<3.{run.NEWEST_PYTHON[1] + 1}"


@pytest.mark.parametrize("version", [(3, 9, 0), (3, 15, 0)])
@pytest.mark.parametrize(
    ("on_path", "advice"), [("python3.12", "Run: python3.12 run.py test"), ("", "Install 3.14 from https:")]
)
def test_another_python_is_told_what_to_do(monkeypatch, version, on_path, advice):
    with monkeypatch.context() as patch, pytest.raises(SystemExit) as stopped:
        patch.setattr(sys, "version_info", version)
        patch.setattr(sys, "argv", ["run.py", "test"])
        patch.setattr(run.shutil, "which", lambda name: name == on_path)
        run.main(["test"])
    assert f"needs Python 3.11 to 3.14, and this is 3.{version[1]}. {advice}" in str(stopped.value)

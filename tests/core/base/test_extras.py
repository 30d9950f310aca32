import re
import subprocess
import sys

import pytest

from core.base import extras


@pytest.mark.parametrize("extra", ["train", "postgres", "cluster"])
def test_the_command_works_as_typed_from_any_folder(extra, tmp_path):
    command = re.search("`(.*)`", extras.how_to_add(extra))[1]
    # The tests have every extra, so pip finds them in place without asking an index.
    done = subprocess.run(f"{command} --no-index", shell=True, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert (
        f"Requirement already satisfied: {re.match('[a-z]+', extras.packages_of(extra)[0])[0]}" in done.stdout
    )


def test_an_environment_without_pip_is_told_to_use_uv(monkeypatch):
    monkeypatch.setattr(extras, "find_spec", lambda name: None)
    monkeypatch.setattr(sys, "executable", "/my projects/bin/python")
    assert extras.install_command("a>=1") == "uv pip install --python '/my projects/bin/python' 'a>=1'"

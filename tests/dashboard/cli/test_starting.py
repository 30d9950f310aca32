"""A command loads only what it needs."""

import subprocess
import sys

from core.base.paths import ROOT
from harness.designs import open_study

LIST_AND_BACK_UP = """
import sys
from dashboard.cli.main import build
data, copy = sys.argv[1:]
for words in (["study", "list"], ["backup", copy]):
    build(words[:1])([*words, "--data", data], standalone_mode=False)
print({"numpy", "bs4", "core.studies.design", "dashboard.cli.train"} & set(sys.modules))
"""


def test_listing_and_backing_up_load_no_design_and_no_other_command(store, tmp_path):
    study = open_study(store)
    call = [sys.executable, "-c", LIST_AND_BACK_UP, store.folder, tmp_path / "copy"]
    listed, _, loaded = subprocess.check_output(call, cwd=ROOT, text=True).splitlines()
    assert listed.split()[:2] == [study.name, "open"] and loaded == "set()"

"""From a wheel, in a folder of its own: take the sample study, and see it scored in the dashboard."""

import os
import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from core.attention.inference.estimates import estimate
from core.attention.inference.model import shipped_model
from core.base.extras import packages_of
from core.base.paths import ROOT
from core.results.words import percent
from core.store.recordings import load_recordings
from core.store.studies import get_study
from core.store.tables import slots_table
from harness.dashboard import drawn
from harness.server import Server, wait_for
from harness.tracking import answer_and_finish, end_task, start_task, sweep, swept
from tests.logs import write_logs


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The `heedlab` command and how to run it: from the wheel alone, with torch made unimportable."""
    folder = tmp_path_factory.mktemp("installed")
    site, home = folder / "site", tmp_path_factory.mktemp("elsewhere")
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder], cwd=ROOT, check=True
    )
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-index", "--no-compile"]
    subprocess.run([*pip, "--target", site, *folder.glob("*.whl")], check=True)
    (site / "torch.py").write_text("raise ModuleNotFoundError(name='torch')")
    popen = {"cwd": home, "env": os.environ | {"PYTHONPATH": str(site)}}
    where = [sys.executable, "-c", "import core.base.paths as p; print(p.ROOT)"]
    assert subprocess.check_output(where, text=True, **popen).strip() == str(site.resolve())
    return [str(shutil.which("heedlab", path=site / ("Scripts" if os.name == "nt" else "bin")))], popen


@pytest.fixture(scope="module")
def server(installed, tmp_path_factory):
    command, popen = installed
    with Server(tmp_path_factory.mktemp("data"), command=command, **popen) as running:
        yield running


def test_a_search_task_is_stored_scored_and_shown(server, researcher, new_page):
    researcher.goto(f"{server.url}/study?study=sample-serp")
    finished = (
        researcher.get_by_test_id("stMetric").filter(has_text="Finished").get_by_test_id("stMetricValue")
    )
    expect(finished).to_have_text("0")
    expect(researcher.get_by_test_id("stApp")).to_have_css("color", "rgb(27, 36, 48)")  # the theme

    participant = new_page()
    start_task(participant, f"{server.url}/s/sample-serp")
    made = sweep(participant, 70)
    end_task(participant)
    answer_and_finish(participant, "Very much")
    expect(finished).to_have_text("1")

    study = get_study(server.store, "sample-serp")
    wait_for(lambda: len(slots_table(server.store, study)))
    (recording,) = load_recordings(server.store, study)
    assert swept(recording) == made
    slots = slots_table(server.store, study)
    assert slots.p_noticed.tolist() == pytest.approx(
        estimate(shipped_model(), [recording]).p_noticed.tolist()
    )

    researcher.goto(f"{server.url}/recordings?study=sample-serp")
    text = drawn(researcher)
    assert percent(slots[slots.is_ad].p_noticed.item()) in text
    assert "Very much (5 of 5)" in text and shipped_model().version in text


def test_the_real_trials_import_score_and_can_be_browsed(installed, server, researcher, shared):
    command, popen = installed
    importing = ["import", shared / "adserp", "--study", "adserp", "--data", server.data]
    subprocess.run([*command, *importing], check=True, **popen)
    slots = slots_table(server.store, get_study(server.store, "adserp"))
    assert slots.recording.nunique() == 122 and slots.p_noticed.notna().mean() > 0.99
    researcher.goto(f"{server.url}/recordings?study=adserp")
    assert "1 of 122" in drawn(researcher)
    researcher.get_by_role("button", name="Next").click()
    expect(researcher.get_by_text("2 of 122")).to_be_visible()


def test_the_python_api_and_the_advice_on_extras_work_from_the_wheel(installed, tmp_path):
    script = f"""
import heedlab
from core.base.extras import packages_of
print(heedlab.predict({str(write_logs(tmp_path))!r}).p_noticed.count(), *sorted(packages_of("train")))"""
    printed = subprocess.check_output([sys.executable, "-c", script], text=True, **installed[1])
    assert printed.split() == ["3", *sorted(packages_of("train"))]

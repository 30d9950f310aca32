"""The export for a paper: its scripts are run, and must give the figures of Results."""

import csv
import io
import os
import shutil
import subprocess
import sys
import zipfile
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

from core.base.errors import HeedlabError
from core.recordings.recording import Fixations
from core.results.summary import summarise
from core.store.recordings import set_decision
from core.store.studies import get_study
from core.studies.design import Design, Task
from core.studies.factors import Factor, Level
from core.studies.samples import SEARCH, sample_design
from core.workflows.exports import export_study
from core.workflows.paper import study_methods
from core.workflows.results import load_data
from tests.core.results.made_up import fill, two_formats, visit
from tests.core.results.spotlit import spotlit_study

ODD_NAMES = ['say "hi"); stop("x', "two\nlines, <b>&", "größer 日本語", "=1+1", "NA", "007", ""]


def odd_names(store):
    """Each person meets several conditions. One condition has a single person, and one visit is excluded."""
    random = np.random.default_rng(0)
    made = [
        visit(
            f"{person}-{number}",
            noticed=random.random() < number / 6,
            participant=f"p{person}",
            condition=name,
        )
        for number, name in enumerate(ODD_NAMES)
        for person in range(12)
        if random.random() < 0.8
    ]
    study = fill(store, [*made, visit("alone", condition="rare"), visit("out", condition="NA")]).study
    set_decision(store, study, ["rec-out"], "exclude")
    return load_data(store, get_study(store, study.name))


def partly_eye_tracked(store):
    def tracked(number, recording):
        where = np.array([recording.viewport[0] / 2]), np.array([200.0 if number % 3 else 450.0])
        fixations = Fixations(t=np.array([100]), x=where[0], y=where[1], duration=np.array([900]))
        return replace(recording, fixations=fixations) if number % 2 else recording

    return fill(store, [tracked(number, one) for number, one in enumerate(two_formats(26))])


STUDIES = {
    "estimates": (lambda store: fill(store, two_formats(8), simulated=True), "estimate"),
    "odd names": (odd_names, "reported"),
    "corrected": (partly_eye_tracked, "estimate"),
    "spotlight": (lambda store: fill(store, [*spotlit_study(6), *two_formats(4)]), "reported"),
}


def printed_tables(command, folder):
    ascii_only = os.environ | {"LC_ALL": "C"}
    ran = subprocess.run(command, cwd=folder, capture_output=True, env=ascii_only)
    assert (ran.returncode, ran.stderr.decode()) == (0, "")
    tables = [[]]
    for row in csv.reader(io.StringIO(ran.stdout.decode())):
        if row:
            tables[-1].append(row)
        else:
            tables.append([])
    return [pd.DataFrame(rows[1:], columns=rows[0]) for rows in tables if rows]


def numbers(table):
    return table.apply(pd.to_numeric).to_numpy(float)


@pytest.mark.parametrize("kind", STUDIES)
def test_both_scripts_give_the_headline_figures(store, tmp_path, kind):
    if not shutil.which("Rscript"):
        pytest.skip("R is not installed")
    make, noticed = STUDIES[kind]
    data = make(store)
    [file] = export_study(store, data.study, "paper", tmp_path / "paper.zip", noticed=noticed)
    zipfile.ZipFile(file).extractall(tmp_path / "paper")
    sections = summarise(data, noticed).sections
    bars, pairs = sections[0].charts[0].bars, sections[0].tables["Differences"]
    assert ("labelled" in bars) == (kind == "corrected")
    for command in (["Rscript", "reproduce.R"], [sys.executable, "reproduce.py"]):
        counts, rates, gaps = printed_tables(command, tmp_path / "paper")
        assert numbers(counts)[0, :2].tolist() == [data.people, len(data.recordings)]
        assert sorted(rates.group) == sorted(bars.group)
        wanted = np.hstack([100 * bars[["rate", "low", "high"]], bars[["people", "rows"]]])
        assert numbers(rates.set_index("group").loc[bars.group]) == pytest.approx(wanted, 1e-5, nan_ok=True)
        apart = pairs[pairs["Difference (points)"] > 0].set_index(["Higher", "Lower"])
        found = numbers(gaps.set_index(["higher", "lower"]).loc[apart.index])
        assert found[:, :3] == pytest.approx(numbers(apart.iloc[:, :3]), abs=0.051, nan_ok=True)
        assert found[:, 3] == pytest.approx(apart["p (Holm)"].to_numpy(), 1e-5, nan_ok=True)
        assert len(gaps) == len(pairs)

    drawn = [ElementTree.parse(path).getroot() for path in sorted((tmp_path / "paper").glob("*.svg"))]
    assert len(drawn) == sum(len(section.charts) for section in sections)
    words = " ".join(drawn[0].itertext())
    assert all(" ".join(group.split()) in words for group in bars.group)
    assert ("Simulated data" in words) == data.study.simulated
    said = {
        "estimates": ["no person took part", data.estimator.version, "the model's error", "AdSERP"],
        "odd names": ["1 was excluded: by the researcher's decision, 1.", "Heedlab did not assign them"],
        "corrected": ["eye-tracked labels", "Angelopoulos, A. N."],
        "spotlight": ["under a spotlight are left out", "rated their attention 4 or 5"],
    }
    methods = (tmp_path / "paper/methods.txt").read_text("utf-8")
    assert [phrase for phrase in said[kind] if phrase not in methods] == []
    assert ("Angelopoulos" in methods) == (kind == "corrected") and "were imported" in methods


def test_the_methods_tell_a_designed_study_from_a_site(store):
    factors = (Factor(name="size", within=True, levels=(Level(name="big"), Level(name="small"))),)
    steps = (Task(text="Look.", count=2, time_limit_s=30),)
    design = Design(
        title="t", consent="c", factors=factors, steps=steps, stimuli=sample_design(SEARCH).stimuli
    )
    ran = study_methods(store, fill(store, two_formats(3), "ran", design))
    assert "“size” had 2 levels (“big” and “small”), within participants" in ran
    assert "Williams Latin square" in ran and "2 pages, for at most 30 s each" in ran
    assert "newcomer" not in ran and "imported" not in ran

    site = Design(title="t", consent="c", origins=("https://shop.example",))
    visited = study_methods(store, fill(store, two_formats(3), "site", site))
    assert "recorded 6 visitors" in visited and "task" not in visited


def test_a_measure_that_the_study_lacks_is_refused_and_nothing_is_written(store, tmp_path):
    study = fill(store, two_formats(2)).study
    with pytest.raises(HeedlabError, match="no labels of the kind 'eye'"):
        export_study(store, study, "paper", tmp_path / "paper.zip", noticed="eye")
    assert not (tmp_path / "paper.zip").exists()

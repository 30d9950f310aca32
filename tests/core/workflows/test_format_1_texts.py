"""Texts of format 1 keep the words that their recordings refer to by number.

The study has "Node.js runs the classiﬁer, e.g. on servers." and a Japanese text of two clauses. Its one
reader stayed on words 4 and 8 of the first, and on the second clause.
"""

import gzip
from contextlib import closing

import pandas as pd
import pytest

from core.base.paths import ROOT
from core.store.database import FILE_NAME, Store
from core.store.studies import get_study
from core.workflows.exports import export_study
from core.workflows.importing import import_path
from core.workflows.scoring import score_pending
from core.workflows.study_keywords import study_keywords

FIXTURES = ROOT / "tests" / "fixtures"


@pytest.mark.parametrize("kept_as", ["store", "archive"])
def test_recordings_still_point_at_the_same_words(tmp_path, kept_as):
    if kept_as == "store":
        packed = (FIXTURES / "store-format-1-texts.sqlite.gz").read_bytes()
        (tmp_path / FILE_NAME).write_bytes(gzip.decompress(packed))
    with closing(Store(tmp_path)) as store:
        if kept_as == "archive":
            import_path(store, FIXTURES / "archive-format-1-texts.zip", "old")
        score_pending(store, get_study(store, "old"))
        export_study(store, get_study(store, "old"), "csv", tmp_path / "out")
        notes = []
        [ranking] = study_keywords(store, "old", method="paper", note=notes.append)

    read = pd.read_csv(tmp_path / "out" / "words.csv").query("dwell_s > 0")
    assert dict(zip(read.word, read.word_index, strict=True)) == {
        "classifier": 4,
        "servers": 8,
        "鼠標を使う": 1,
    }
    assert [keyword.text for keyword in ranking.keywords] == ["servers", "classifier"]
    assert "whole clauses" in notes[0]

"""A link shows a correction by labels, or what the cursor adds, only if that tells about five or more."""

from dataclasses import replace

import numpy as np
import pandas as pd

from core.recordings.recording import Fixations
from core.results.data import Filters, narrow
from core.results.prices import Prices
from core.results.seconds import attentive_seconds
from core.results.summary import summarise
from core.store.studies import get_study
from core.workflows.results import load_data
from core.workflows.sharing.snapshots import publish
from tests.core.results.made_up import fill, two_formats


def eye_tracked(recording, noticed):
    place = (recording.viewport[0] / 2, 200 if noticed else 700)
    gaze = Fixations(np.int32([500]), np.float32(place[:1]), np.float32(place[1:]), np.int32([900]))
    return replace(recording, fixations=gaze)


def both_answers(store, made):
    own = fill(store, made)
    shared = publish(store, get_study(store, "made-up")).data
    return shared, *(summarise(data, "estimate").sections[0] for data in (own, shared))


def partly_tracked(labelled):
    """Twenty people in each of two conditions, of whom so many have fixations."""
    return [eye_tracked(one, n % 3) if n % 20 < labelled else one for n, one in enumerate(two_formats())]


def test_a_link_shows_the_researchers_correction_and_parts(store):
    shared, own, link = both_answers(store, partly_tracked(12))
    assert "corrected by the eye-tracked labels of 24 participants" in " ".join(link.sentences)
    assert (link.sentences, link.notes) == (own.sentences, own.notes) and link.charts[0].parts
    pd.testing.assert_frame_equal(link.tables["By format"], own.tables["By format"])
    filtered = summarise(narrow(shared, Filters(("top",))), "estimate").sections[0]
    assert filtered.charts[0].bars.labelled.tolist() == [12]
    mine, theirs = (
        attentive_seconds(data, "estimate", Prices(6)) for data in (load_data(store, shared.study), shared)
    )
    assert (theirs.sentences, theirs.notes) == (mine.sentences, mine.notes) and "labelled" in theirs.charts[
        0
    ].bars
    pd.testing.assert_frame_equal(*(one.tables["Cost of attention by format"] for one in (mine, theirs)))


def test_a_correction_is_not_shared_if_only_a_few_lack_labels(store):
    """The estimates of all, less those of the labelled, would be those of two people."""
    shared, own, link = both_answers(store, partly_tracked(18))
    assert "labelled" in own.charts[0].bars
    assert "Unlike the researcher's own, these figures are not corrected" in " ".join(link.sentences)
    for section in summarise(shared, "estimate").sections:
        assert not any("labelled" in chart.bars for chart in section.charts)
    priced = attentive_seconds(shared, "estimate", Prices(6))
    assert priced.tables["Cost of attention by format"]["Cost per noticed ad"].isna().all()
    assert "not corrected by labels, because that could tell" in " ".join(priced.notes)


def test_what_the_cursor_adds_is_not_shared_if_only_a_few_had_one(store):
    made = [one if n % 20 < 2 else replace(one, pointer="touch") for n, one in enumerate(two_formats())]
    _, own, link = both_answers(store, made)
    assert own.charts[0].parts and "The cursor adds (points)" in own.tables["By format"]
    assert "exposure" not in link.charts[0].bars and "The cursor" not in " ".join(link.notes)
    assert link.sentences[0] == own.sentences[0]

"""An imported MoTR study, from its tables to reading times, regions and keywords. Its readers are made up."""

import inspect

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.stats.weightstats import CompareMeans, DescrStatsW

import heedlab
from core.base.errors import HeedlabError
from core.keywords.reading_ranking import rank
from core.keywords.region_comparison import compare_regions
from core.recordings.reading_times import DEFAULT_THRESHOLDS, Thresholds
from core.store.studies import get_study
from core.workflows.exports import export_study, study_table
from core.workflows.importing import import_path
from core.workflows.readings import load_texts
from core.workflows.regions import save_marks, saved_marks, study_regions
from dashboard.cli.export import export
from harness.motr import RAW_NAMES, READERS, beside_the_authors, shares_in_tolerance, trace
from tests.readers import GARDEN_PATH_MARKS, garden_path_trials, motr_study

TEXT = "The <b>cat</b> and/or dog — an extraordinarily idiosyncratic pair — sat on a mat by the old red door."


def test_the_words_table_keeps_the_loggers_numbers_and_pools_the_readers_words(store, tmp_path):
    traces = [
        trace(TEXT, [(0, 200), (2, 300), (4, 100), (1, 400)], submission_id="a"),
        trace(TEXT, [(0, 200), (3, 500), (6, 250)], submission_id="b"),
    ]
    study = motr_study(store, tmp_path, traces)
    words = study_table(store, study, "words").query("participant == 'a'")
    assert words.word.tolist() == ["The", "<b>cat</b>", "and/or", "dog", "—", "…", "extraordinarily"]
    assert words.go_past_ms.tolist() == [200, 0, 700, 0, 0, 0, 0]
    assert words.skipped.tolist() == [False, True, False, True, True, True, True]
    assert words[["left", "top", "right", "bottom"]].iloc[2].tolist() == [220, 30, 280, 50]
    assert words.left.isna().tolist()[3] and words.spotlight.all()
    assert study_table(store, study, "words", Thresholds(shortest_ms=50)).total_ms[4] == 100
    [text] = load_texts(store, study).texts
    assert "<b>" not in text.text.html and text.readings.dwell_s.shape == (2, 7)


def test_a_text_grows_with_later_readers(store, tmp_path):
    study = motr_study(store, tmp_path, [trace(TEXT, [(0, 200), (1, 200)], submission_id="a")])
    assert load_texts(store, study).texts[0].readings.dwell_s.shape == (1, 2)
    study = motr_study(store, tmp_path, [trace(TEXT, [(0, 200), (3, 200)], submission_id="b")])
    assert load_texts(store, study).texts[0].readings.dwell_s.shape == (2, 4)


def test_other_words_under_one_passage_number_are_another_text(store, tmp_path):
    stays = [(0, 200), (1, 200)]
    traces = [trace(TEXT, stays, submission_id="a"), trace("Something else", stays, submission_id="b")]
    texts = load_texts(store, motr_study(store, tmp_path, traces)).texts
    assert [text.name for text in texts] == ["passage-1", "passage-1 (wording 2)"]


def test_an_archive_brings_back_the_words_and_the_marks(store, tmp_path):
    study = motr_study(store, tmp_path, garden_path_trials(2))
    save_marks(store, study, "first: horse")
    save_marks(store, study, GARDEN_PATH_MARKS)
    [archive] = export_study(store, study, "archive", tmp_path / "study.zip")
    import_path(store, archive, "again")
    again = get_study(store, "again")
    pd.testing.assert_frame_equal(study_table(store, again, "words"), study_table(store, study, "words"))
    assert saved_marks(store, again) == GARDEN_PATH_MARKS


def test_python_imports_a_table_and_takes_thresholds_and_marks(tmp_path):
    study = heedlab.import_study(trace("One two three", [(0, 100), (1, 200), (2, 300)]), "s", data=tmp_path)
    assert study.table("words").total_ms.tolist() == [0, 200, 300]
    assert study.table("words", shortest_stay_ms=50, longest_stay_ms=250).total_ms.tolist() == [100, 200, 0]
    assert study.regions("start: one two", shortest_stay_ms=0).first_pass_ms.tolist() == [300]
    with pytest.raises(HeedlabError, match="No region is marked"):
        study.regions()


def test_the_commands_default_thresholds_are_the_usual_ones():
    given = inspect.signature(export).parameters
    defaults = (given[name].default for name in ("shortest_stay_ms", "longest_stay_ms", "opening_words"))
    assert Thresholds(*defaults) == DEFAULT_THRESHOLDS


@pytest.mark.parametrize("within", [True, False])
def test_regions_are_compared_by_a_t_test_over_participants(store, tmp_path, within):
    motr_study(store, tmp_path, garden_path_trials(12, within))
    table = study_regions(store, "motr", GARDEN_PATH_MARKS, DEFAULT_THRESHOLDS, pytest.fail)
    assert set(table.words) == {"the barn", "the gate", "fell.", "sank."}
    means, tests = compare_regions(table, "go_past_ms")
    verb = tests.set_index("region").loc["verb"]
    own = table[table.region == "verb"].groupby(["condition", "participant"]).go_past_ms.mean()
    hard, easy = own["hard"], own["easy"]
    expected = stats.ttest_rel(hard, easy) if within else stats.ttest_ind(hard, easy, equal_var=False)
    assert (verb.higher, verb.participants) == ("hard", len(hard))
    assert verb.p == pytest.approx(2 * expected.pvalue)  # there are two regions
    assert (verb.low, verb.high) == pytest.approx(expected.confidence_interval())
    assert means.set_index(["region", "condition"])["mean"]["verb", "hard"] == pytest.approx(hard.mean())


def compared(measure, **conditions):
    """The one test between two conditions, each given as every participant's value."""
    rows = [("verb", name, *row) for name, values in conditions.items() for row in values.items()]
    table = pd.DataFrame(rows, columns=["region", "condition", "participant", measure])
    return compare_regions(table, measure)[1].iloc[0]


def test_a_paired_test_takes_those_who_have_both_conditions():
    hard, easy = [520, 610, 330, 900, 700], [480, 590, 300, 810, 0]  # the last one skipped the region
    found = compared("first_pass_ms", hard=dict(enumerate(hard)), easy=dict(enumerate(easy)))
    expected = DescrStatsW(np.subtract(hard, easy)[:4])
    assert (found.test, found.participants, found.difference) == ("paired t", 4, 45)
    assert (found.low, found.high, found.p) == pytest.approx(
        (*expected.tconfint_mean(), expected.ttest_mean()[1])
    )


@pytest.mark.parametrize("other", [[800, 50], [0, 0, 0]], ids=["wide interval", "never read"])
def test_an_interval_between_groups_is_welchs_however_the_times_spread(other):
    one = [500, 900, 200]
    found = compared("total_ms", one=dict(enumerate(one)), other=dict(enumerate(other, 10)))
    expected = CompareMeans(DescrStatsW(one), DescrStatsW(other))
    assert (found.low, found.high) == pytest.approx(expected.tconfint_diff(usevar="unequal"))
    assert found.p == pytest.approx(expected.ttest_ind(usevar="unequal")[1])


def test_a_measure_that_does_not_vary_is_not_tested():
    found = compared("skipped", hard=dict.fromkeys(range(6), 0), easy=dict.fromkeys(range(6), 0))
    assert found.difference == 0 and np.isnan([found.low, found.high, found.p]).all()


def test_python_compares_regions_as_the_page_does(store, tmp_path):
    motr_study(store, tmp_path, garden_path_trials(6))
    study = heedlab.open_study("motr", data=store.folder)
    tests = study.compare_regions("go_past_ms", GARDEN_PATH_MARKS).set_index("region")
    assert (tests.higher["verb"], tests.test["verb"]) == ("hard", "paired t")


def test_marks_that_cannot_be_used_are_named(store, tmp_path):
    motr_study(store, tmp_path, garden_path_trials(2))
    notes = []
    table = study_regions(
        store, "motr", "a: past [THE]\n\nb: orse\nA: by [the]", DEFAULT_THRESHOLDS, notes.append
    )
    assert notes == ["No text has the words of line 3."] and set(table.region) == {"a"}
    for marks, cause in (("a: the", "two places"), ("horse", "not a name"), ("a: the [] barn", "no word")):
        with pytest.raises(HeedlabError, match=f"Line 1.*{cause}"):
            study_regions(store, "motr", marks, DEFAULT_THRESHOLDS, notes.append)


def test_keywords_rise_only_by_time_beyond_what_length_and_frequency_predict(store, tmp_path):
    sentence = "Tom and the dog, an extraordinarily idiosyncratic pair, sat on a mat by the old red door."
    usual_ms = [200 + 50 * (len(word) - 1) for word in sentence.split()]
    mat = sentence.split().index("mat")
    stays = [(word, 900 if word in (0, mat) else ms) for word, ms in enumerate(usual_ms)]
    assert max(usual_ms) == 900  # the long word is read for as long as the short one
    [text] = load_texts(store, motr_study(store, tmp_path, [trace(sentence, stays)])).texts
    raised = [keyword.text for keyword in rank(text.readings, top=20) if keyword.parts["dwell"] > 0]
    assert raised == ["mat"]  # and not the first word, on which readers get ready


@pytest.mark.parametrize("names", [{}, RAW_NAMES], ids=["traces", "raw"])
def test_real_readers_times_are_those_of_motrs_authors(store, tmp_path, shared, names):
    folder = shared / "motr"
    traces = [
        pd.read_csv(file, keep_default_na=False).assign(submission_id=file.stem).rename(columns=names)
        for file in (folder / "traces").glob("*.csv")
    ]
    both = beside_the_authors(study_table(store, motr_study(store, tmp_path, traces), "words"), folder)
    for readers in READERS.values():
        shares = shares_in_tolerance(both[both.participant.isin(readers)])
        assert np.min(list(shares.values())) >= 0.99

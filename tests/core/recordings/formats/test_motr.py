import re

import numpy as np
import pandas as pd
import pytest

from core.base.errors import HeedlabError
from core.recordings.packing import pack
from core.recordings.reading_times import stays_of
from core.results.backdrop import page_of
from harness.files import read_recordings
from harness.motr import RAW_NAMES, trace

TEXT = "The horse raced past the barn, fell."
STAYS = [(0, 200), (1, 300), (3, 250), (1, 400), (5, 350)]


def read(tmp_path, table, name="ann.csv", **options):
    table.to_csv(tmp_path / name, index=False, **options)
    return list(read_recordings(tmp_path / name))


def stays(recording):
    found = stays_of(recording, 7)
    return list(zip(found.word, found.ms, strict=True))


def test_each_passage_is_a_spotlight_recording_with_its_words(tmp_path):
    first, second = read(tmp_path, pd.concat([trace(TEXT, STAYS), trace("NA null", [(1, 200)], passage=2)]))
    assert (first.name, first.participant, first.stimulus) == ("ann-passage-1", "ann", "passage-1")
    assert first.passage.words == ("The", "horse", "", "past", "", "barn,")
    assert second.passage.words == ("", "null")
    assert stays(first) == STAYS
    assert (first.words[0].word.tolist(), first.words[0].boxes[1].tolist()) == (
        [0, 1, 3, 5],
        [160, 30, 220, 50],
    )
    assert (first.spotlight.width, first.spotlight.height, first.spotlight.blur) == (102, 38, 3.5)


def test_a_raw_file_holds_several_readers_and_their_answers(tmp_path):
    parts = []
    for reader, condition in ((7, 1), (8, 2)):
        samples = trace(f" {TEXT}", STAYS, submission_id=reader, Condition=condition, Experiment=1)
        answer = pd.DataFrame([{"submission_id": reader, "t": 9000, "response": "yes"}])
        parts += [samples.assign(word=" " + samples.word + " "), answer]
    found = read(tmp_path, pd.concat(parts).rename(columns=RAW_NAMES))
    assert [(one.name, one.condition) for one in found] == [("7-passage-1", "1"), ("8-passage-1", "2")]
    assert [stays(one) for one in found] == [STAYS, STAYS]
    assert found[0].passage.words[1] == "horse"


def test_other_ways_of_saving_give_the_same_recording(tmp_path):
    table = trace(TEXT, STAYS)
    from_corner = table.assign(x=table.x - table.wl.fillna(0), y=table.y - table.wt.fillna(0))
    clean = pack(read(tmp_path, table)[0])
    assert pack(read(tmp_path, table, sep=";", decimal=",")[0]) == clean
    for other in (table[::-1], table.sample(frac=1, random_state=0), from_corner):
        assert [pack(one) for one in read(tmp_path, other)] == [clean]


def test_positions_from_a_words_corner_and_boxes_on_the_wrong_line_are_put_right(tmp_path):
    rows = [
        (0, "One", 20, 10, 100, 25, 160, 50),
        (0, "One", 130, 53, 100, 25, 160, 50),  # just below the word, so from the page's corner
        (1, "two", 20, 10, 160, 25, 220, 50),
        (1, "two", 30, 10, 160, 25, 220, 50),
        (2, "three", -110, 50, 220, 25, 290, 50),  # it begins the second line
        (2, "three", 120, 93, 220, 25, 290, 50),
        (3, "four", 5, 10, 170, 65, 230, 90),
    ]
    table = pd.DataFrame(rows, columns=["word_nr", "word", "x", "y", "wl", "wt", "wr", "wb"])
    [found] = read(tmp_path, table.assign(para_nr=1, t=range(0, 350, 50)))
    assert found.events.x.tolist() == [120, 130, 180, 190, 110, 120, 175]
    assert found.events.y.tolist() == [35, 53, 35, 35, 75, 93, 75]
    assert found.words[0].boxes[1:3].tolist() == [[160, 25, 220, 50], [100, 65, 170, 90]]


def test_real_readers_pointers_are_at_the_words_that_they_were_logged_on(shared):
    for reader in ("3", "56", "60"):  # the browsers of the last two gave positions from words' corners
        gaps = []
        for one in read_recordings(shared / "motr" / "traces" / f"{reader}.csv"):
            word = one.passage.word[np.searchsorted(one.passage.t, one.events.t, side="right") - 1]
            xy = np.column_stack([one.events.x, one.events.y])[word >= 0]
            boxes = one.words[0].boxes[np.searchsorted(one.words[0].word, word[word >= 0])]
            gaps += np.abs(xy - xy.clip(boxes[:, :2], boxes[:, 2:])).max(axis=1).tolist()
        assert np.percentile(gaps, 99) <= 12


def test_a_word_is_read_from_its_html_and_drawn_as_text_in_its_box(tmp_path):
    [found] = read(tmp_path, trace("R&amp;D &lt;b&gt; x&copy", [(0, 200), (1, 200), (2, 200)]))
    assert found.passage.words == ("R&D", "<b>", "x&copy")
    drawn = re.findall(r'<text x="(\d+)"[^>]*>([^<]*)<', page_of(found, {}, "", "")["html"])
    assert drawn == [("100", "R&amp;D"), ("160", "&lt;b&gt;"), ("220", "x&amp;copy")]


def test_a_passage_that_was_read_again_is_a_second_recording(tmp_path):
    found = read(tmp_path, pd.concat([trace(TEXT, STAYS)] * 2))
    assert [(one.name, stays(one)) for one in found] == [("ann-passage-1", STAYS), ("ann-passage-1-2", STAYS)]


def test_a_table_without_boxes_still_has_its_stays(tmp_path):
    [found] = read(tmp_path, trace(TEXT, STAYS).drop(columns=["wl", "wt", "wr", "wb"]))
    assert (found.words, stays(found)) == ((), STAYS)


@pytest.mark.parametrize(
    ("column", "value", "cause"),
    [
        ("word_nr", 1e9, "over the limit"),
        ("word_nr", 1.5, "whole number"),
        ("t", None, "no time"),
        ("x", None, "no position"),
        ("para_nr", None, "no passage"),
    ],
)
def test_a_bad_row_is_named_with_its_cause(tmp_path, column, value, cause):
    table = trace(TEXT, STAYS).astype({column: float})
    table.loc[3, column] = value
    with pytest.raises(HeedlabError, match=f"ann.csv, line 5: .*{cause}"):
        read(tmp_path, table)


def test_a_raw_file_that_lacks_a_column_or_its_words_is_refused_with_the_cause(tmp_path):
    raw = trace(TEXT, STAYS).rename(columns=RAW_NAMES)
    with pytest.raises(HeedlabError, match="no column is called 'word'"):
        read(tmp_path, raw.drop(columns="Word"))
    with pytest.raises(HeedlabError, match="no row says which word"):
        read(tmp_path, raw.assign(Word=""))


def test_measures_that_were_made_from_the_samples_are_refused_as_such(tmp_path):
    measures = pd.DataFrame({"para_nr": [1], "word_nr": [0], "word": ["The"], "gaze_duration": [200]})
    with pytest.raises(HeedlabError, match=r"ann\.csv has MoTR's words.*Bring the raw results"):
        read(tmp_path, measures)

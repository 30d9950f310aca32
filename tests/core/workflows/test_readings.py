import pandas as pd
from msgspec.structs import replace
from sqlalchemy import update

from core.store.recordings import set_decision
from core.store.schema import participants
from core.store.studies import get_study, save_design
from core.workflows.exports.extract import Extract
from core.workflows.exports.tidy import TABLES, typed_parts
from core.workflows.readings import load_texts
from tests.readers import READING, reading_study


def test_each_text_has_its_readers_less_the_excluded(store):
    study = reading_study(store)
    before = load_texts(store, study).texts
    set_decision(store, study, ["r0-text-mining"], "exclude")
    texts = load_texts(store, study).texts
    assert [len(text.readings) for text in texts] == [6, 7, 0, 0]
    assert texts[0].readers.habit.tolist() == ["Usually"] * 5 + ["Never"]
    assert texts[0].readings.dwell_s.tolist() == before[0].readings.dwell_s[1:].tolist()


def test_an_edited_text_keeps_its_readers_under_the_wording_that_they_read(store):
    study = reading_study(store)
    with store.write() as connection:
        connection.execute(update(participants).values(design_id=study.design_id))
    first, second, third, _ = READING.stimuli
    edited = replace(first, body="<p id=abstract>Other words</p>"), second, replace(third, language="klingon")
    save_design(store, study, replace(READING, stimuli=edited))
    loaded = load_texts(store, get_study(store, study.name))
    readers = {text.name: len(text.readings) for text in loaded.texts}
    assert readers == {"text-mining": 0, "information-seeking": 7, "text-mining (earlier wording 1)": 7}
    assert "klingon" in loaded.problems[0]


def test_the_export_has_a_row_for_each_word_of_each_recording(store):
    study = reading_study(store, movers=1)
    table = pd.concat(typed_parts(Extract(store, study, lambda share: None), TABLES["words"]))
    text = load_texts(store, study).texts[0]
    own = table[table.recording == "r0-text-mining"]
    assert (tuple(own.word), own.word_index.tolist()) == (text.text.words, list(range(len(own))))
    assert own.dwell_s.tolist() == text.readings.dwell_s[0].tolist()
    assert (own.passes.sum(), table.recording.nunique()) == (4, 4)

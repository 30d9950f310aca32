from dataclasses import replace

import pytest
from bs4 import BeautifulSoup
from msgspec import structs
from sqlalchemy import update
from streamlit.testing.v1 import AppTest

from core.store.adding import add_recordings
from core.store.recordings import load_recordings
from core.store.revisions import touch
from core.store.schema import participants
from core.store.studies import create_study, get_study, list_studies
from core.studies.design import Task
from core.studies.stimuli.text import TextPage
from core.workflows.scoring import score_pending
from dashboard import context
from dashboard.context import Role
from dashboard.views.keywords import reading
from harness.designs import open_study
from harness.motr import trace
from tests.readers import GARDEN_PATH_MARKS, READING, garden_path_trials, motr_study, reader, reading_study


@pytest.fixture
def show(store, monkeypatch):
    def page():
        from dashboard.views.keywords import show

        show()

    def run(study, view="Texts", role=Role.RESEARCHER, **filters):
        monkeypatch.setattr(context, "store", lambda: store)
        monkeypatch.setattr(context, "role", lambda: role)
        monkeypatch.setattr(context, "chosen_study", lambda: study)
        monkeypatch.setattr(
            context, "studies", lambda: list_studies(store) if role is Role.RESEARCHER else [study]
        )
        app = AppTest.from_function(page, default_timeout=120)
        app.query_params.update(filters, view=view)
        assert not app.run().exception
        return app

    return run


def rankings(app):
    page = BeautifulSoup("".join(element.proto.body for element in app.get("html")), "lxml")
    return {
        column["data-method"]: [keyword.text for keyword in column.select("li > bdi")]
        for column in page.select("[data-method]")
    }


def folded_table(app, fold="evaluation"):
    """The last table in a fold."""
    app.session_state[f"fold-{fold}"] = True
    return app.run().expander(key=f"fold-{fold}").dataframe[-1].value


def test_a_study_with_no_texts_still_takes_a_pasted_one(show, store):
    app = show(open_study(store))
    assert "no texts" in app.info[0].value
    app.text_area[0].set_value("Solar <b>panels</b> and wind farms")
    assert rankings(app.button[0].click().run())["first"] == ["Solar", "panels", "wind", "farms"]


def test_only_what_comes_from_a_simulated_study_is_called_simulated(show, store):
    def is_marked(app):
        return any("Simulated data" in warning.value for warning in app.warning)

    assert not is_marked(show(create_study(store, "no-texts", simulated=True)))
    study = replace(reading_study(store, movers=1), simulated=True)
    assert [is_marked(show(study, view)) for view in ("Texts", "Any text")] == [True, False]


def test_pasted_html_is_scored_against_your_own_list(show, store):
    app = show(open_study(store))
    app.text_area[0].set_value('Solar panels <div class="x">and <a href="/y">wind farms</a></div>')
    app.text_area[1].set_value("solar panel; tides")
    app.button[0].click().run()
    assert rankings(app)["first"] == ["Solar", "panels", "wind", "farms"]
    row = app.dataframe[0].value.set_index("method").loc["First words"]
    assert row.tolist() == [2, 0.5, pytest.approx(2 / 3), pytest.approx(4 / 7), "Solar, panels"]


def test_an_uploaded_table_is_a_corpus_of_its_rows(show, store):
    app = show(open_study(store))
    table = "text,keywords\n" + "".join(f"Solar farm {name},{name}\n" for name in ["Alpha", "Beta"] * 6)
    app.file_uploader[0].set_value(("texts.csv", table.encode(), "text/csv"))
    app.button[0].click().run()
    assert "your corpus of 12 texts" in words(app)
    assert rankings(app)["tfidf"][0] == "Alpha" and set(app.dataframe[0].value.matched) == {"Alpha"}


def test_counting_a_parked_pointer_changes_the_shading(show, store):
    study, page = create_study(store, "parked", READING), READING.stimuli[0]
    stays = reader(len(page.prepared().words), [(3, 1), (8, 12)], stimulus=page.name)
    add_recordings(store, study, [stays])
    score_pending(store, study)

    def tip(app):
        shaded = BeautifulSoup("".join(element.proto.body for element in app.get("html")), "lxml")
        return shaded.select_one('[data-w="8"]')["title"]

    app = show(get_study(store, "parked"))
    assert tip(app).startswith("Dwell 5.00 s") and "7.0 s beyond that are left out" in words(app)
    app.toggle(key="count_parked").set_value(True).run()
    assert tip(app).startswith("Dwell 12.00 s") and "left out" not in words(app)


def test_the_page_says_how_many_unfinished_readers_are_left_out(show, store):
    study = reading_study(store)
    assert "left out for not having finished" not in words(show(study))
    with store.write() as connection:
        connection.execute(
            update(participants).where(participants.c.name == "person0").values(status="started")
        )
        touch(connection, study.id)
    assert "1 reader is left out for not having finished" in words(show(get_study(store, "reading")))


def test_the_headline_names_no_winner_that_the_test_does_not(show, store):
    app = show(reading_study(store), "Evaluation")
    means = folded_table(app).query("k == 10 and readers == 'With still readers'")
    best = means.nlargest(1, "f").method.item()
    pairs = folded_table(app, "anova")
    shown = pairs[pairs.higher == best].p_holm
    assert max(float(p) for p in shown if not p.startswith("<")) > 0.05
    assert app.header[0].value == "No method clearly matches readers’ own lists best"


def test_a_text_of_stop_words_says_why_it_has_no_keywords(show, store):
    design = structs.replace(
        READING,
        steps=(Task(text="Read"),),
        stimuli=(TextPage(name="bare", title="Bare", body="It is the 42."),),
    )
    app = show(create_study(store, "bare", design))
    assert "only stop words and numbers" in app.markdown[0].value and not app.info


def test_before_any_reader_the_text_is_ranked_alone(show, store):
    study = reading_study(store, movers=0, still=0)
    assert list(rankings(show(study))) == ["heedlab", "tfidf", "textrank", "first"]
    assert "No reader has listed" in show(study, "Evaluation").info[0].value


@pytest.mark.parametrize(("movers", "still"), [(1, 0), (0, 1)])
def test_one_reader_is_enough_to_show_scores_but_not_to_test_them(show, store, movers, still):
    study = reading_study(store, movers, still)
    assert bool(rankings(show(study))["paper"]) == bool(movers)
    app = show(study, "Evaluation")
    assert "so few readers" in app.warning[0].value
    assert "The test needs two methods" in app.info[-1].value


def test_the_evaluation_has_every_cut_with_and_without_still_readers(show, store):
    app = show(reading_study(store), "Evaluation")
    table = folded_table(app)
    assert len([button for button in app.get("download_button") if "as SVG" in button.proto.label]) == 2
    assert set(table.k) == {1, 3, 5, 10, 20}
    assert table.groupby("readers").readings.max().to_dict() == {
        "With still readers": 14,
        "Without still readers": 12,
    }
    app.query_params["view"] = "Evaluation"
    assert "The test needs two methods" in app.multiselect[-1].set_value([]).run().info[-1].value


def test_a_stakeholder_sees_nothing_of_a_few_readers(show, store):
    study = reading_study(store, movers=4, still=3)
    assert "paper" not in rankings(show(study, role=Role.STAKEHOLDER))
    evaluation = show(study, "Evaluation", Role.STAKEHOLDER)
    assert evaluation.info[-1].value.startswith("No reader in the shared results")
    assert not evaluation.header and not evaluation.expander


def words(app):
    return " ".join(element.value for element in [*app.markdown, *app.caption]).replace("\\", "")


def test_a_study_with_no_texts_gives_way_to_one_that_was_read_but_not_on_a_share_link(show, store):
    search, _ = open_study(store), reading_study(store)
    assert "this page shows the reading study **reading**" in words(show(search))
    assert "6 readers who moved" in words(show(search, by_habit="Never"))  # another study's filter
    shared = show(search, role=Role.STAKEHOLDER)
    assert "no texts" in shared.info[0].value and not rankings(shared)


def test_a_long_list_of_readers_is_drawn_only_when_it_is_opened(show, store, monkeypatch):
    study = reading_study(store)
    usual = show(study)
    reader_name = usual.selectbox(key="reader").options[1]
    monkeypatch.setattr(reading, "MANY_READERS", 3)
    app = show(study, reader=reader_name)
    assert "this reader’s pointer" in words(app) and "Reader" not in [box.label for box in app.selectbox]
    app.session_state["readers-menu"] = True
    assert app.run().selectbox(key="reader").options == usual.selectbox(key="reader").options


def test_filters_narrow_the_readers_and_the_texts(show, store):
    study = reading_study(store)
    assert "6 readers who moved" in words(show(study))
    assert "its 1 reader hardly moved" in words(show(study, by_habit="Never"))
    assert show(study, stimulus=READING.stimuli[1].name).selectbox(key="text").options == [
        READING.stimuli[1].title
    ]
    assert set(folded_table(show(study, "Evaluation", by_habit="Usually")).participants) == {6}


def test_a_stakeholder_cannot_single_out_readers_by_comparing_filters(show, store):
    """Each of two conditions has six people. In one, only two moved; in the other, only two listed words."""
    made = list(load_recordings(store, reading_study(store, movers=8, still=4)))
    study = create_study(store, "split", READING)
    for recording in made:
        person = int(recording.participant.removeprefix("person"))
        answers = {} if person in range(4) else recording.answers
        add_recordings(store, study, [replace(recording, condition="ab"[person >= 6], answers=answers)])
    score_pending(store, study)
    study = get_study(store, "split")
    assert "8 readers who moved" in words(show(study))
    for filters in ({}, {"by_habit": "Never"}):
        shared = show(study, role=Role.STAKEHOLDER, **filters)
        assert "8 readers who moved" in words(shared) and rankings(shared) == rankings(show(study))
    for condition in "ab":
        shared = show(study, role=Role.STAKEHOLDER, condition=condition)
        assert list(rankings(shared)) == ["tfidf", "textrank", "first"]
        assert "lists of important words" not in words(shared)


def test_an_imported_study_is_shaded_by_reading_times_under_the_chosen_thresholds(show, store, tmp_path):
    stays = [(0, 200), (1, 100), (2, 300), (0, 900)]
    app = show(motr_study(store, tmp_path, [trace("Solar wind farms", stays)]))

    def shading():
        return BeautifulSoup(app.get("html")[0].proto.body, "lxml")

    assert shading().small.text == "01,100 ms" and not shading().select("[data-w]")[1].get("style")
    app.selectbox(key="measure").set_value("go_past_ms")
    app.number_input(key="shortest").set_value(50).run()
    assert shading().small.text == "01,200 ms" and shading().select("[data-w]")[1].get("style")


def test_regions_are_kept_and_compared_but_no_reading_time_is_on_a_share_link(show, store, tmp_path):
    study = motr_study(store, tmp_path, garden_path_trials(12))
    app = show(study, "Regions")
    app.text_area[0].set_value(GARDEN_PATH_MARKS)
    app.button[0].click().run()
    app = show(study, "Regions")
    app.selectbox(key="measure").set_value("go_past_ms").run()
    assert "verb: “hard” is clearly above “easy”" in words(app)
    shared = show(study, "Regions", Role.STAKEHOLDER)
    assert "Regions" not in [tab.label for tab in shared.tabs] and rankings(shared)
    assert "Go-past" not in "".join(element.proto.body for element in shared.get("html"))
    assert all("Reading times" not in group.options for group in shared.get("button_group"))

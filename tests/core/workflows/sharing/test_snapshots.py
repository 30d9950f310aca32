from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest
from sqlalchemy import select

from core.auctions.bids import read_bids
from core.auctions.replay import replay
from core.auctions.scenario import Scenario
from core.base.errors import HeedlabError
from core.results.data import Filters, narrow
from core.results.privacy import Clearance
from core.results.summary import summarise
from core.store.adding import add_recordings
from core.store.copying import move_study
from core.store.database import Store
from core.store.erasure import erase_participant
from core.store.keys import create_key, list_keys
from core.store.recordings import set_decision
from core.store.schema import pseudonyms
from core.store.snapshots import pseudonyms_of, read_snapshot, replace_snapshot, start_afresh
from core.store.studies import get_study, set_state
from core.workflows.auctions import impressions
from core.workflows.maps import make_map
from core.workflows.readings import load_texts
from core.workflows.results import load_data
from core.workflows.scoring import score_pending
from core.workflows.sharing import keywords
from core.workflows.sharing.auctions import WithheldError, shown_replay
from core.workflows.sharing.audit import Audit, Pseudonyms
from core.workflows.sharing.results import ResultFigures
from core.workflows.sharing.snapshots import has_moved_on, preview, publish, sharing_status
from tests.core.results.made_up import fill, two_formats, visit
from tests.readers import reading_study


def link(store, name="made-up"):
    return publish(store, get_study(store, name))


def sections(data):
    return {section.name: section for section in summarise(data, "reported").sections}


def arrive(store, condition, people):
    study = get_study(store, "made-up")
    about = {"ad": f"dd_{condition}:0", "condition": condition}
    add_recordings(store, study, [visit(f"late-{condition}-{person}", **about) for person in people])
    score_pending(store, study)


def test_answers_on_pages_that_few_had_are_not_dropped(store):
    data = fill(store, [replace(one, stimulus=f"page-{n % 17}") for n, one in enumerate(two_formats())])
    shared = link(store).data
    assert sections(shared)["answer"].sentences == sections(data)["answer"].sentences
    assert shared.people == 40 and shared.may_filter("condition") and not shared.may_filter("page")


def test_a_tiny_condition_withholds_the_comparison_and_stays_in_the_totals(store):
    fill(store, [*two_formats(), visit("odd", condition="rare")])
    shared = link(store).data
    assert sections(shared)["conditions"].withheld
    assert sections(shared)["funnel"].sentences[0].startswith("Of 41 ads served")
    for filters in (Filters(("rare",)), Filters(("top",)), Filters(traits=(("gender", ("male",)),))):
        with pytest.raises(HeedlabError, match="cannot be filtered"):
            narrow(shared, filters)


def test_a_trait_is_withheld_if_a_group_is_tiny_or_it_nearly_repeats_another(store):
    def traits(n):
        return {"a": "xy"[n % 2], "b": "xy"[n % 2 or n == 0], "c": "xy"[n <= 20], "d": "xy"[n == 3]}

    fill(store, [replace(recording, traits=traits(n)) for n, recording in enumerate(two_formats())])
    shared = link(store).data
    assert [chart.title for chart in sections(shared)["breakdowns"].charts] == ["A", "A, in each condition"]
    assert sections(shared)["breakdowns"].sentences[-1].endswith("b, c and d.")
    # The bars of “A, in each condition” are shared, so the same bars are under a filter.
    assert [c.title for c in sections(narrow(shared, Filters(("top",))))["breakdowns"].charts] == ["A"]


def test_a_snapshot_waits_for_five_people_in_each_condition_that_has_any(store):
    fill(store, two_formats())
    assert link(store).data.people == 40
    arrive(store, "top", [0])
    assert (link(store).data.people, link(store).people_behind) == (40, 1)
    arrive(store, "right", range(5))
    assert (link(store).data.people, link(store).people_behind) == (40, 6)
    arrive(store, "top", range(1, 5))
    assert link(store).data.people == 50 and "up to date" in link(store).status


def test_a_link_that_is_watched_from_the_start_shows_the_answer_whenever_it_shows_anything(store):
    fill(store, [], state="open")
    shown = set()
    for pair in range(6):
        arrive(store, "top", [pair])
        arrive(store, "right", [pair])
        if (shared := link(store).data).people:
            shown.add(shared.people)
            assert not sections(shared)["answer"].withheld
    assert shown == {10}


def test_lesser_figures_wait_for_a_main_one_that_they_could_block(store):
    def person(n):
        return visit(n, condition="top", traits={"gender": "other" if n < 5 else "female"})

    alone = visit("alone", "dd_right:0", condition="right", traits={"gender": "female"})
    fill(store, [*map(person, range(30)), alone], state="open")
    early = sections(link(store).data)
    assert early["answer"].withheld and early["breakdowns"].withheld
    arrive(store, "right", range(9))
    arrive(store, "top", range(5))
    assert not sections(link(store).data)["answer"].withheld


def test_excluding_one_person_changes_nothing_that_is_shared(store):
    study = fill(store, two_formats()).study
    before = sections(link(store).data)
    assert not has_moved_on(store, load_data(store, study))
    set_decision(store, study, ["rec-top-0"], "exclude")
    assert has_moved_on(store, load_data(store, study))
    assert [s.sentences for s in sections(link(store).data).values()] == [
        s.sentences for s in before.values()
    ]
    assert "by 1 person added or excluded" in link(store).status
    assert "Start afresh" in link(store).status  # the study is closed, so waiting would not help


def test_erasing_someone_takes_the_figures_down_until_four_more_have_changed(store):
    study = fill(store, two_formats()).study
    link(store)
    erase_participant(store, study, "who-top-0")
    assert summarise(link(store).data).sections[0].sentences[0] == "These results are being updated."
    with store.read() as connection:
        assert len(connection.execute(select(pseudonyms)).all()) == 39
    arrive(store, "top", range(3))
    assert link(store).data.recordings.empty
    assert sharing_status(store, study) == link(store).status
    arrive(store, "top", [3])
    assert "of 43 participants" in sharing_status(store, study)
    assert link(store).data.people == 43


def test_starting_afresh_shows_the_present_and_ends_the_links_that_saw_the_past(store):
    study = fill(store, two_formats()).study
    create_key(store, "share", "board", study)
    link(store)
    erase_participant(store, study, "who-top-0")
    start_afresh(store, study)
    assert link(store).data.people == 39 and not list_keys(store, "share")


def test_a_preview_is_what_would_be_shown_and_holds_nothing_back_later(store):
    study = fill(store, two_formats()).study
    seen = preview(store, study).data.clearance
    assert "of 40 participants" in sharing_status(store, study)
    assert read_snapshot(store, study) is None
    published = link(store).data.clearance
    assert (seen.groupings, seen.sets) == (published.groupings, published.sets)


def test_of_two_snapshots_made_at_once_only_the_first_is_kept(store):
    study = fill(store, []).study
    assert [replace_snapshot(store, study, None, body, b"") for body in (b"first", b"second")] == [
        True,
        False,
    ]


def test_a_moved_study_remembers_what_was_published(store, tmp_path):
    study = fill(store, two_formats()).study
    link(store)
    arrive(store, "top", [0])
    with closing(Store(tmp_path / "other")) as other:
        move_study(store, study, other)
        assert link(other).data.people == 40


@pytest.mark.parametrize(
    ("names", "people"), [(["visitor-1"] * 5, 0), ([f"v-{n:010x}" for n in range(9)], 0), (list("abcde"), 5)]
)
def test_page_views_that_may_be_one_visitors_count_as_one_person(store, names, people):
    fill(store, [visit(n, participant=name) for n, name in enumerate(names)])
    assert link(store).data.people == people


@pytest.mark.parametrize(("saw_the_hat", "withheld"), [(20, False), (3, True)])
def test_recognition_is_shared_if_each_creative_was_shown_to_enough_people(store, saw_the_hat, withheld):
    data = fill(store, two_formats())
    people = data.recordings[["participant", "recording"]].reset_index(drop=True)
    answers = people.assign(
        creative="hat", was_shown=people.index < saw_the_hat, said_seen=people.index % 3 > 0
    )
    data, audit = replace(data, recognition=answers), Audit(None)
    figures = ResultFigures(data, Pseudonyms(pseudonyms_of(store, data.study)), audit)
    assert figures.clear_main()["recognition"] != withheld
    shared = replace(data, clearance=Clearance(0, groupings=frozenset(audit.groupings)))
    assert sections(shared)["recognition"].withheld == withheld


def test_a_map_needs_enough_people_who_are_on_it(store):
    fill(store, [visit(n, clicks=n < 4) for n in range(8)])
    shared = link(store).data
    assert make_map(store, shared, "clicks").grid is None
    assert all(make_map(store, shared, layer).grid.any() for layer in ("cursor", "gaze", "scroll"))


def test_a_replay_has_the_researchers_totals_or_none(store):
    data = fill(store, two_formats())
    shared = link(store).data

    def shown(bids, **settings):
        return shown_replay(shared, impressions(shared), bids, Scenario(**settings), 0)

    bids = read_bids(b"advertiser,bid,condition\nA,5,\nB,7,top\nC,1,", "bids.csv")
    assert shown(bids).totals.equals(replay(impressions(data), bids, Scenario()).totals)
    assert shown(bids).bills.empty
    with pytest.raises(WithheldError, match="bias"):
        shown(bids, bias=0.2)
    with pytest.raises(WithheldError, match="Equal bids"):
        shown(read_bids(b"advertiser,bid\nA,5\nB,5", "bids.csv"))


@pytest.mark.parametrize(
    ("movers", "still", "reading", "lists"),
    [(4, 6, False, [False, False]), (5, 1, True, [True, False]), (5, 5, True, [True, True])],
)
def test_a_text_is_shared_with_all_of_its_readers_or_not_at_all(store, movers, still, reading, lists):
    study = reading_study(store, movers, still)
    set_state(store, study, "closed")
    shared = link(store, study.name).data
    texts = load_texts(store, study, recordings=shared.recordings).texts
    assert len(texts[0].readers) == movers + still
    assert keywords.may_show_reading(shared, texts[0]) == reading
    assert ("heedlab" in keywords.shown_methods(shared, texts[0])) == reading
    assert [keywords.may_show_lists(shared, texts, with_still) for with_still in (True, False)] == lists


def test_a_word_is_shaded_in_steps_that_hide_one_newcomers_dwell_and_not_at_all_if_few_dwelt_on_it():
    dwell = np.array([[2, 0.5, 1, 9]] + [[2, 0.5, 1, 0]] * 3 + [[2, 0.5, 0, 0]])
    newcomers = np.array([[0, 0.73, 0, 0]] + [[0, 0, 0, 0]] * 4)
    for readers in (dwell, np.vstack([dwell, newcomers])):
        assert keywords.shared_shades(readers).tolist() == [5, 2, 0, 0]
    assert not keywords.shared_shades(newcomers).any()

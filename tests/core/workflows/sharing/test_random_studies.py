"""Random studies in which people arrive, are excluded and are erased, watched through a share link."""

import tempfile
from contextlib import closing
from functools import cache, partial
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from core.results.data import Filters, narrow
from core.results.measures import focus
from core.results.privacy import MIN_PEOPLE
from core.results.summary import summarise
from core.store.adding import add_recordings
from core.store.database import Store
from core.store.erasure import erase_participant
from core.store.recordings import set_decision
from core.store.studies import create_study, get_study
from core.workflows.maps import make_map
from core.workflows.results import load_data
from core.workflows.scoring import score_pending
from core.workflows.sharing.snapshots import publish
from tests.core.results.made_up import visit

ADS = {"top": "dd_top:0", "right": "dd_right:0"}
VIEWS = [Filters(), Filters(("top",)), Filters(pages=("shoes",)), Filters(("right",), ("hats",))]
GROUPED_BY = {"By format": "format", "By condition": "condition", "By slot": "title", "Every slot": "title"}


def arrivals(random, first, count, pages):
    for person in range(first, first + count):
        condition = str(random.choice(list(ADS)))
        traits = {"gender": str(random.choice(["female", "male", "other"], p=[0.49, 0.49, 0.02]))}
        for page in pages[: random.integers(1, len(pages) + 1)]:
            noticed = None if random.random() < 0.15 else bool(random.random() < 0.5)
            about = {"participant": f"who-{person}", "condition": condition, "traits": traits}
            clicks = random.random() < 0.6
            yield visit(f"{person}-{page}", ADS[condition], noticed, clicks=clicks, stimulus=page, **about)


def moments(store, random):
    """The researcher's data after each thing that happens."""
    study, arrived = create_study(store, "watched", state=str(random.choice(["open", "closed"]))), 0
    pages = ["shoes", "hats"][: random.integers(1, 3)]
    for step in range(7):
        event = random.choice(["one", "few", "many", "exclude", "erase"]) if 0 < step < 6 else "many"
        if event == "exclude":
            set_decision(store, study, [f"rec-{random.integers(arrived)}-shoes"], "exclude")
        elif event == "erase":
            erase_participant(store, study, f"who-{random.integers(arrived)}")
        else:
            count = {"one": 1, "few": random.integers(2, 9), "many": random.integers(12, 40)}[event]
            add_recordings(store, study, arrivals(random, arrived, count, pages))
            score_pending(store, study)
            arrived += count
        yield load_data(store, get_study(store, study.name))


def view(store, data, filters):
    """The self-reported summary and the map of clicks under these filters, and the data behind them."""
    data = narrow(data, filters)
    return summarise(data, "reported"), make_map(store, data, "clicks").grid, data


def assert_the_same(theirs, mine):
    assert all(number in mine.figures for number in theirs.figures)
    own = {section.name: section for section in mine.sections}
    for section in theirs.sections:
        if section.withheld:
            assert not section.charts and not section.tables
            continue
        sentences, charts = section.sentences, own[section.name].charts
        if section.name == "seconds" and sentences[-1].startswith("Withheld"):  # some of its breakdowns are
            *sentences, note = sentences
            charts = [chart for chart in charts if f"seconds {chart.title.lower()}" not in note]
        if section.name == "breakdowns" and sentences[-1].startswith("Withheld"):  # the adjusted gaps are
            assert list(section.tables) == ["By group"] and "clear" not in " ".join(sentences)
            charts = charts[:1]
        else:
            assert sentences == own[section.name].sentences
        for title, table in section.tables.items():
            whole = own[section.name].tables[title]
            pd.testing.assert_frame_equal(table, whole[list(table)], check_dtype=False)
        for chart, other in zip(section.charts, charts, strict=True):
            pd.testing.assert_frame_equal(chart.bars, other.bars)


def groups_behind(summary, data):
    """The answers that each self-reported figure of a summary adds up, read off its tables."""
    ads = focus(data)[0]
    found = [ads] if any("Noticed" in number.title for number in summary.figures) else []
    for section in summary.sections:
        for title in section.tables:
            rows = data.slots if title == "Every slot" else ads
            if title in ("By group", "By condition and group"):
                by = [rows.participant.astype(str).map(data.traits.gender)]
                found += [part for _, part in rows.groupby(by if title == "By group" else [*by, "condition"])]
            elif "p (pages in general)" in section.tables[title]:
                found += [part for _, part in rows.groupby(["condition", "page"])]
            elif title in (*GROUPED_BY, "Funnel", "Estimate and labels"):
                found += [part for _, part in rows.groupby(GROUPED_BY.get(title, "format"))]
    known = (rows.dropna(subset="reported") for rows in found)
    return {frozenset(zip(rows.participant, rows.recording, strict=True)) for rows in known}


def assert_no_few(groups):
    for one, other in combinations([frozenset(), *groups], 2):
        assert not 0 < len({person for person, _ in one ^ other}) < MIN_PEOPLE
    answers = sorted(frozenset().union(*groups))
    table = np.array([[answer in group for group in groups] for answer in answers], float)
    people = np.array([person for person, _ in answers])
    for person in set(people):
        assert np.linalg.matrix_rank(table[people != person]) == np.linalg.matrix_rank(table)


@settings(max_examples=3, phases=[Phase.generate])
@given(st.integers(0, 2**32))
def test_every_shared_figure_is_the_researchers_and_none_tells_about_a_few(seed):
    answers, clickers, researchers = set(), set(), {}
    with tempfile.TemporaryDirectory() as folder, closing(Store(Path(folder))) as store:
        for now in moments(store, np.random.default_rng(seed)):
            shared = publish(store, now.study).data
            if shared.clearance.taken_at is None:
                assert shared.recordings.empty and not summarise(shared).figures
                continue
            view_then = researchers.setdefault(shared.clearance.taken_at, cache(partial(view, store, now)))
            for filters in (each for each in VIEWS if shared.may_filter(*each.columns)):
                summary, grid, _ = view(store, shared, filters)
                own_summary, own_grid, mine = view_then(filters)
                if mine.slots.reported.notna().any():
                    assert_the_same(summary, own_summary)
                    answers |= groups_behind(summary, mine)
                if grid is not None:
                    assert np.array_equal(grid, own_grid)
                    clicked = mine.slots[mine.slots.clicked == 1]
                    clickers.add(frozenset(zip(clicked.participant, clicked.recording, strict=True)))
    assert answers and clickers
    assert_no_few(answers)
    assert_no_few(clickers)

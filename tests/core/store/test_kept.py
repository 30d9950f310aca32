"""What a process keeps of a study equals a fresh read, whatever has happened, and forgets the erased."""

import gc
import random
import secrets
import threading
import weakref
from contextlib import closing
from dataclasses import replace

import msgspec
import pandas as pd
import pytest
from sqlalchemy import delete, func, select

from core.recordings.eye_trackers.gaze import Fit, Gaze
from core.recordings.eye_trackers.window import Window
from core.recordings.reading import Reading
from core.recordings.recording import Kind
from core.store import kept, places, progress, schema, tables
from core.store.adding import add_recordings
from core.store.batches import Arrival, add_batches
from core.store.database import Store
from core.store.erasure import erase_participant
from core.store.gaze import set_gaze
from core.store.participants import admit, admit_preview, find_participant, put_under_design
from core.store.readings import add_readings, present_revision, stored_readings
from core.store.recordings import load_recordings, set_decision
from core.store.scores import mark_pending
from core.store.studies import (
    create_study,
    current_design,
    delete_study,
    get_study,
    save_design,
    set_rules,
    touch_lightly,
)
from core.store.visits import Visit, start_visit
from core.studies.design import Design, Task
from core.studies.quality import Rules
from core.studies.stimuli.text import TextPage
from core.workflows import library
from core.workflows.readings import load_texts
from core.workflows.scoring import score_pending
from dashboard.server import scorer
from harness.participant import batch, visit_events
from harness.server import wait_for
from tests.core.attention.made import constant_model
from tests.core.results.made_up import fill, visit
from tests.postgres import Postgres
from tests.readers import reader, reading_study

TEXT = TextPage(name="text", title="Hats", body="Felt hats keep walkers warm through winter")
DESIGN = Design(title="Hats", consent="Agree?", stimuli=(TEXT,), steps=(Task(text="Read"),))
WORD_BOXES = [number for word in range(7) for number in (word, 300 + 16 * word, 100, 16, 300)]


@pytest.fixture(scope="module")
def postgres():
    with Postgres() as server:
        yield server


class History:
    """Things that happen to a study. Each is done by this process's store or by another's, at random."""

    def __init__(self, stores, seed):
        self.random, self.stores, self.store = random.Random(seed), stores, stores[0]
        self.name = create_study(self.store, f"study-{seed}", DESIGN, state="open").name
        self.model = f"model-{seed}"
        library.add_model(self.store, self.model, constant_model())
        self.tokens, self.streams, self.imported = [], [], []
        self.erased = set()

    @property
    def study(self):
        return get_study(self.store, self.name)

    def steps(self):
        """Do everything that can happen, most of it several times, and yield the name of each step."""
        common = [self.arrive, self.take_part, self.take_part, self.send, self.score, self.visit_site]
        rare = [self.import_new, self.import_more, self.erase, self.change_model, self.change_rules]
        rare += [self.rename_page, self.attach_gaze, self.preview, self.read_texts, self.decide, self.decide]
        later = common * 4 + rare
        self.random.shuffle(later)
        for action in [self.import_new, self.arrive, self.arrive, self.score, *later]:
            self.store = self.random.choice(self.stores)
            action()
            yield action.__name__

    def some(self, column):
        with closing(Store(self.store.folder, self.store.database)) as fresh:
            names = tables.recordings_table(fresh, self.study)[column].tolist()
        return self.random.sample(names, min(len(names), 2))

    def arrive(self):
        self.tokens.append(secrets.token_hex(8))
        self.open_page(admit(self.store, self.study, self.tokens[-1], parameters={"from": "here"}))

    def preview(self):
        self.open_page(admit_preview(self.store, self.study, secrets.token_hex(8), "", ""))

    def open_page(self, person):
        self.streams.append([progress.load_page(self.store, person, 0).key, 0])
        self.send(self.streams[-1])

    def visit_site(self):
        view = start_visit(self.store, self.study, Visit("home", visitor=self.random.choice(["", "a" * 32])))
        self.streams.append([view.key, 0])

    def send(self, stream=None):
        """More events for any recording, however old, so that it will be scored again."""
        if stream := stream or self.random.choice(self.streams or [None]):
            key, number = stream
            events = [(kind, t + 5000 * number, x, y) for kind, t, x, y in visit_events(9 + number)]
            layout = {"l": [[0, {"ad:0": [200, 100, 800, 300]}]], "w": [[0, WORD_BOXES]]}
            body = msgspec.json.encode(batch([e for e in events if e[0] != Kind.END], number, **layout))
            add_batches(self.store, [Arrival(key, 1, number, False, body)])
            stream[1] += 1

    def take_part(self):
        token = self.random.choice(self.tokens or ["nobody"])
        if not (person := find_participant(self.store, self.study, token=token)):
            return
        if person.screen == 0:
            given = {0: {"keywords": "hats"}, None: {"age": "30"}}
            labels = {0: {"reported": {"ad:0": self.random.random() < 0.5}}}
            progress.answer(self.store, person, given, labels, self.random.randrange(2))
        elif self.random.random() < 0.3:
            progress.end_task(self.store, person, 0, screened_out="too small")
        else:
            progress.finish(self.store, person)

    def score(self):
        score_pending(self.store, self.study)

    def decide(self):
        set_decision(self.store, self.study, self.some("recording"), self.random.choice(["keep", "exclude"]))

    def import_new(self):
        name = secrets.token_hex(4)
        page = current_design(self.store, self.study).stimuli[0].name
        self.imported.append(visit(name, noticed=None))
        read = reader(9, [(1, 1), (8, 1)], name=f"read-{name}", participant=f"who-{name}", stimulus=page)
        add_recordings(self.store, self.study, [self.imported[-1], read])
        put_under_design(self.store, self.study)

    def import_more(self):
        """Labels and answers for a recording that the study has."""
        if known := [one for one in self.imported if one.participant not in self.erased]:
            more = {"labels": {"reported": {"dd_top:0": True}}, "answers": {"why": "bright"}}
            add_recordings(self.store, self.study, [replace(self.random.choice(known), **more)])

    def erase(self):
        for name in self.some("participant")[:1]:
            erase_participant(self.store, self.study, name)
            self.erased.add(name)

    def change_model(self):
        library.choose_model(self.store, self.study, "shipped" if self.study.model else self.model)
        mark_pending(self.store, self.study)
        self.score()

    def change_rules(self):
        set_rules(self.store, self.study, Rules(exclude=self.random.choice([(), ("unfinished",)])))

    def rename_page(self):
        page = msgspec.structs.replace(TEXT, name=f"text-{self.random.randrange(100)}")
        save_design(self.store, self.study, msgspec.structs.replace(DESIGN, stimuli=(page,)))

    def attach_gaze(self):
        gaze = Gaze("tracker", True, Fit(0, Window(0, 0, 1, 1), "given"), 1, [(100, 400, 200, 900)])
        set_gaze(self.store, self.study, dict.fromkeys(self.some("recording"), gaze))

    def read_texts(self):
        load_texts(self.store, self.study)


def readings_table(store, study):
    return stored_readings(store, study).reset_index()


def places_table(store, study):
    """The places that a newcomer would find taken. The transaction is undone, as when one is refused."""
    finishers, design = places.finishers_of(store, study), current_design(store, study)
    with store.write() as connection:
        touch_lightly(connection, study.id)
        taken = places.taken_places(connection, study, design, finishers, [], {})
        connection.rollback()
    return pd.DataFrame(sorted(map(str, [*taken.sequences.items(), *taken.pages.items()])))


TABLES = [tables.participants_table, tables.recordings_table, tables.slots_table, tables.answers_table]
TABLES += [readings_table, places_table]


@pytest.mark.parametrize(("database", "seed"), [("SQLite", 1), ("SQLite", 2), ("PostgreSQL", 3)])
def test_the_kept_tables_equal_a_fresh_read(request, tmp_path, database, seed):
    url = request.getfixturevalue("postgres").url if database == "PostgreSQL" else None
    with closing(Store(tmp_path, url)) as ours, closing(Store(tmp_path, url)) as other:
        history, done = History([ours, other], seed), []

        def check(table):
            other.kept.clear()
            fresh = table(other, history.study)
            pd.testing.assert_frame_equal(table(ours, history.study), fresh, obj=" ".join(done))

        for step in history.steps():
            done.append(step)
            for table in history.random.sample(TABLES, 2):  # so the others fall several changes behind
                check(table)
        history.score()
        for table in TABLES:
            check(table)
        assert len(tables.slots_table(ours, history.study)) and len(stored_readings(ours, history.study))
        stored = stored_readings(ours, history.study)
        for recording in load_recordings(ours, history.study, stored.index):
            assert stored[recording.name] == Reading.of(recording, stored[recording.name].count)


def test_a_finishers_place_is_counted_once_and_freed_if_they_are_a_bot_or_erased(store):
    history = History([store], seed=0)
    people = [admit(store, history.study, token) for token in "abc"]

    def holders():
        return places_table(store, history.study)[0].tolist()

    for person in people:
        history.open_page(person)
        progress.finish(store, person)
        assert holders() == ["(('', 'text'), 3)", "(('', 0), 3)"]
    body = msgspec.json.encode(batch(visit_events(), 1, a=True))
    add_batches(store, [Arrival(history.streams[0][0], 1, 1, False, body)])
    history.score()
    assert holders() == ["(('', 'text'), 2)", "(('', 0), 2)"]
    erase_participant(store, history.study, people[1].name)
    assert holders() == ["(('', 'text'), 1)", "(('', 0), 1)"]


def test_after_an_arrival_only_that_persons_rows_are_read(store, monkeypatch):
    history, read = History([store], seed=0), []
    for _ in range(4):
        history.arrive()
    history.score()
    assert len(tables.slots_table(store, history.study)) == 4
    history.arrive()
    history.score()
    read_frame = tables.read_frame
    monkeypatch.setattr(tables, "read_frame", lambda *given: read.append(read_frame(*given)) or read[-1])
    assert len(tables.slots_table(store, history.study)) == 5
    assert max(map(len, read)) == 1


def test_changing_a_table_that_was_handed_out_leaves_the_kept_one_alone(store):
    study = fill(store, [visit("a")]).study
    handed = tables.slots_table(store, study)
    handed.loc[0, ["p_noticed", "slot"]] = 7, "changed"
    again = tables.slots_table(store, study)
    assert again.p_noticed[0] < 1 and again.slot[0] == "dd_top:0"


def keep_something(store, study):
    """Weak references to a kept table and to a kept result."""
    rows = kept.remembered(store, study, "rows", (), lambda: tables.recordings_table(store, study), most=1)
    return weakref.ref(rows), weakref.ref(store.kept[study.id].tables["recordings"].rows)


def is_gone(references):
    gc.collect()
    return all(reference() is None for reference in references)


REMOVALS = [lambda store, study: erase_participant(store, study, "who-a"), delete_study]


@pytest.mark.parametrize("remove", REMOVALS)
def test_what_is_erased_leaves_memory_at_once(store, remove):
    study = fill(store, [visit("a"), visit("b")]).study
    references = keep_something(store, study)
    assert not is_gone(references)
    remove(store, study)
    assert is_gone(references)


@pytest.mark.parametrize("remove", REMOVALS)
def test_a_server_forgets_what_another_process_erased_with_no_page_drawn(store, monkeypatch, remove):
    study = fill(store, [visit("a"), visit("b")]).study
    references = keep_something(store, study)
    with closing(Store(store.folder)) as other:
        remove(other, study)
    monkeypatch.setattr(scorer, "INTERVAL_S", 0.01)
    stop = threading.Event()
    server = threading.Thread(target=scorer.keep_scoring, args=(store, stop))
    server.start()
    try:
        wait_for(lambda: not store.kept)
    finally:
        stop.set()
        server.join()
    assert is_gone(references)


def test_a_result_is_kept_for_its_revision_of_the_study(store):
    study, calls = fill(store, [visit("a")]).study, []

    def ask(study):
        return kept.remembered(store, study, "calls", (), lambda: calls.append(1) or len(calls), most=1)

    assert [ask(study), ask(study)] == [1, 1]
    set_decision(store, study, ["rec-a"], "exclude")
    newer = get_study(store, study.name)
    assert [ask(newer), ask(study), ask(newer)] == [2, 1, 2]


@pytest.fixture
def held(store, monkeypatch):
    """A study that counts as large, whose moment is being held while one more person has arrived."""
    monkeypatch.setattr(kept, "LARGE_STUDY", 2)
    monkeypatch.setattr(kept, "HELD_S", float("inf"))
    history = History([store], seed=0)
    history.import_new()
    history.score()
    before = kept.held_moment(store, history.study)
    for action in (history.arrive, history.take_part, history.score, history.visit_site):
        action()
    assert kept.held_moment(store, history.study) == before != history.study
    return history


@pytest.mark.parametrize(
    "action", ["decide", "erase", "import_new", "change_model", "change_rules", "rename_page", "attach_gaze"]
)
def test_a_large_study_holds_back_arrivals_and_nothing_else(store, held, action):
    getattr(held, action)()
    assert kept.held_moment(store, held.study) == held.study


def test_a_held_moment_ends_in_time_or_when_asked_and_a_small_study_has_none(store, held, monkeypatch):
    kept.catch_up(store, held.study)
    assert kept.held_moment(store, held.study) == held.study
    held.arrive()
    monkeypatch.setattr(kept, "LARGE_STUDY", 1000)
    with monkeypatch.context() as later:
        later.setattr(kept, "HELD_S", 0)
        assert kept.held_moment(store, held.study) == held.study
    held.arrive()
    assert kept.held_moment(store, held.study) == held.study


def stored_count(store):
    with store.read() as connection:
        return connection.scalar(select(func.count()).select_from(schema.readings))


def test_readings_that_a_store_lacks_are_measured_once_and_erased_with_their_reader(store):
    study = reading_study(store, movers=2, still=0)
    before, shares = load_texts(store, study).texts[0].readings.dwell_s, []
    with store.write() as connection:
        connection.execute(delete(schema.readings))
    store.kept.clear()
    for _ in range(2):
        assert (load_texts(store, study, shares.append).texts[0].readings.dwell_s == before).all()
    assert (shares, stored_count(store)) == ([0.5, 1], 4)
    erase_participant(store, study, "person0")
    assert stored_count(store) == 2


def test_a_reading_of_events_that_have_since_changed_is_not_kept(store):
    history = History([store], seed=0)
    history.arrive()
    history.score()
    as_of, [old] = present_revision(store, history.study), load_recordings(store, history.study)
    history.send()
    history.score()
    add_readings(store, history.study, {old.name: Reading.of(old)}, as_of)
    assert Reading.of(old) not in stored_readings(store, history.study).tolist()

"""Everything that can happen to a study, as actions that tests take in any order."""

import random
import secrets
from contextlib import closing
from dataclasses import replace

import msgspec

from core.recordings.eye_trackers.gaze import Fit, Gaze
from core.recordings.eye_trackers.window import Window
from core.recordings.recording import Kind
from core.store import progress, tables
from core.store.adding import add_recordings
from core.store.batches import Arrival, add_batches
from core.store.database import Store
from core.store.erasure import erase_participant
from core.store.gaze import set_gaze
from core.store.participants import admit, admit_preview, find_participant, put_under_design
from core.store.recordings import set_decision
from core.store.scores import mark_pending
from core.store.studies import (
    create_study,
    current_design,
    get_study,
    save_design,
    set_rules,
)
from core.store.visits import Visit, start_visit
from core.studies.design import Design, Task
from core.studies.quality import Rules
from core.studies.stimuli.text import TextPage
from core.workflows import library
from core.workflows.readings import load_texts
from core.workflows.scoring import score_pending
from harness.participant import batch, visit_events
from tests.core.attention.made import constant_model
from tests.core.results.made_up import visit
from tests.readers import reader

TEXT = TextPage(name="text", title="Hats", body="Felt hats keep walkers warm through winter")
DESIGN = Design(title="Hats", consent="Agree?", stimuli=(TEXT,), steps=(Task(text="Read"),))
WORD_BOXES = [number for word in range(7) for number in (word, 300 + 16 * word, 100, 16, 300)]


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

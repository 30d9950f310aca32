"""Two server processes on one real PostgreSQL."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import httpx
import pandas as pd
import pytest
from msgspec.structs import replace

from core.store.batches import Arrival, Receipt, add_batches
from core.store.copying import back_up
from core.store.database import Store
from core.store.files import add_file, read_file
from core.store.recordings import load_recordings
from core.store.studies import get_study, save_design
from core.store.tables import answers_table, participants_table, recordings_table, slots_table
from core.store.visits import Visit, start_visit, visits_so_far
from core.studies.design import Recruitment
from core.studies.factors import Factor
from core.workflows.scoring import score_pending
from harness.designs import SAMPLE, open_study
from harness.participant import Participant, batch, visit_events
from harness.server import Server, wait_for
from tests.load import assert_kept_once, sending, wait_for_more
from tests.postgres import PgBouncer, Postgres


@pytest.fixture(scope="module")
def postgres():
    with Postgres() as running:
        yield running


@pytest.fixture(scope="module")
def servers(postgres, tmp_path_factory):
    with (
        Server(tmp_path_factory.mktemp("one"), database=postgres.url) as one,
        Server(tmp_path_factory.mktemp("two"), database=postgres.url) as two,
    ):
        yield one, two


def test_assignment_is_balanced_and_nobody_takes_part_twice(servers):
    store = servers[0].store
    study = open_study(store, quota=12, stimuli=SAMPLE.stimuli[:2], recruitment=Recruitment(replaces=False))
    tabs = [
        Participant(server.url, study.name, PROLIFIC_PID=f"p{n}") for n in range(15) for server in servers
    ]
    with ThreadPoolExecutor(10) as pool:
        list(pool.map(lambda tab: tab.consent(), tabs))
        list(
            pool.map(lambda tab: tab.reload().finish(), [tab for tab in tabs[::2] if tab.response.is_success])
        )
    people = participants_table(store, study)
    assert people.external_id.is_unique and set(people.status) == {"finished"}
    assert people.groupby(["condition", "stimuli"]).size().tolist() == [2] * 6
    wait_for(lambda: len(recordings_table(store, study)) == 12)
    assert slots_table(store, study).query("is_ad").p_noticed.notna().sum() == 12
    assert get_study(store, study.name).state == "closed" and servers[0].token == servers[1].token


def test_latin_squares_and_a_new_name_hold_across_servers(servers):
    store = servers[0].store
    factor = Factor(name="format", within=True, levels=SAMPLE.conditions)
    within = {"conditions": (), "steps": (replace(SAMPLE.tasks[0], count=3),), "stimuli": SAMPLE.stimuli[:3]}
    study = open_study(store, factors=(factor,), **within)
    with ThreadPoolExecutor(6) as pool:
        people = list(
            pool.map(lambda one: Participant(one.url, study.name).consent().to_stimulus(), servers * 3)
        )
        renamed = replace(
            factor, name="place", levels=(replace(factor.levels[0], name="new"), *factor.levels[1:])
        )
        save_design(store, study, replace(SAMPLE, factors=(renamed,), **within))
        list(pool.map(Participant.finish, people))
    wait_for(lambda: len(recordings_table(store, study)) == 18)
    trials = recordings_table(store, study)
    assert trials.groupby(["stimulus", "factor_place"]).size().tolist() == [2] * 9
    assert "new" in set(trials.condition)


def test_killing_one_server_loses_nothing(servers):
    one, two = servers
    keys = [Participant(one.url, "sample-serp").consent().to_stimulus().settings["key"] for _ in range(6)]
    with sending([one.url, two.url], keys) as acknowledged:
        wait_for_more(acknowledged)
        two.kill()
        wait_for_more(acknowledged)
    assert_kept_once(one.store, acknowledged)


def test_behind_pgbouncer_every_batch_is_stored_at_the_first_try(postgres, tmp_path):
    """Each transaction may reach another connection, which lacks the statements prepared on the last."""
    with PgBouncer(postgres) as bouncer, closing(Store(tmp_path, bouncer.url)) as store:
        study = open_study(store)

        def send(_):
            key = start_visit(store, study, Visit("page", visitor="one visitor")).key
            bodies = [json.dumps(batch(visit_events(), number)).encode() for number in range(25)]
            return [add_batches(store, [Arrival(key, 1, n, False, body)]) for n, body in enumerate(bodies)]

        with ThreadPoolExecutor(6) as pool:
            assert list(pool.map(send, range(6))) == [[[Receipt.STORED]] * 25] * 6
        score_pending(store, study)
        assert len(recordings_table(store, study)) == visits_so_far(store, study)[0] == 6
        assert len(participants_table(store, study)) == 1


def test_a_lost_database_acknowledges_nothing_and_service_resumes(postgres, servers):
    person = Participant(servers[0].url, "sample-serp").consent().to_stimulus()
    postgres.crash()
    statuses = (
        person.send(batch(visit_events())).status_code,
        httpx.get(f"{servers[0].url}/healthz").status_code,
    )
    postgres.start()
    assert statuses == (503, 503)
    assert person.send(batch(visit_events())).status_code == 204


def test_one_command_moves_a_study_and_a_backup_brings_it_back(postgres, servers, server, tmp_path):
    study = open_study(server.store)
    add_file(server.store, study, "page.html", b"<p>saved")
    for _ in range(3):
        Participant(server.url, study.name).consent().finish(attention=4)
    under_way = Participant(server.url, study.name).consent()
    score_pending(server.store, study)
    move = [sys.executable, "-m", "dashboard.cli", "move", "--study", study.name, "--data", server.data]
    subprocess.run([*move, "--to", postgres.url], check=True)
    assert b"already has" in subprocess.run([*move, "--to", postgres.url], capture_output=True).stderr
    assert get_study(server.store, study.name).state == "closed"

    back_up(servers[0].store, tmp_path)
    for store in (servers[0].store, Store(tmp_path)):
        there = get_study(store, study.name)
        assert there.state == "open" and read_file(store, there, "page.html") == b"<p>saved"
        assert [len(recording.events) for recording in load_recordings(store, there)] == [44] * 3
        for table in (participants_table, recordings_table, slots_table, answers_table):
            frames = table(server.store, study), table(store, there)
            pd.testing.assert_frame_equal(
                *(frame.drop(columns="design_id", errors="ignore") for frame in frames)
            )
    assert "Thank you" in Participant(servers[0].url, under_way.response.url.path[3:]).finish().text

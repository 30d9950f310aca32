"""Imports that are stopped, killed or run side by side, on SQLite and on PostgreSQL."""

import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from threading import Barrier

import pytest
from sqlalchemy import delete, func, select, update

from core.base.errors import HeedlabError
from core.base.paths import ROOT
from core.store import schema, staging
from core.store.database import Store
from core.store.erasure import erase_participant
from core.store.recordings import load_recordings
from core.store.studies import busiest_study, delete_study, get_study, list_studies, recording_counts
from core.store.tables import participants_table
from core.workflows.exports import export_study
from core.workflows.importing import import_path
from tests.logs import evtrack_text, path_of, write_log, write_logs
from tests.postgres import Postgres


@pytest.fixture(scope="module")
def postgres():
    with Postgres() as server:
        yield server


@pytest.fixture(params=["sqlite", "postgresql"])
def store(request, tmp_path):
    database = request.getfixturevalue("postgres").url if request.param == "postgresql" else None
    with closing(Store(tmp_path / "data", database)) as opened:
        yield opened
        with opened.write() as connection:
            connection.execute(delete(schema.studies))


def rows_in(store, table):
    """Hidden rows too."""
    with store.read() as connection:
        return connection.scalar(select(func.count()).select_from(table))


def seen(store):
    """What a researcher can see."""
    studies = {
        study.name: sorted(one.name for one in load_recordings(store, study)) for study in list_studies(store)
    }
    assert recording_counts(store) == {name: len(names) for name, names in studies.items()}
    assert busiest_study(store) in (studies or [""])
    return studies


def just_before_the_end(action):
    """A progress function that does something once, when all is built and nothing is published yet."""
    done = []

    def progress(share, _):
        if share == 1 and not done:
            done.append(action())

    return progress


def stop():
    raise HeedlabError("stopped")


def logs_called(folder, *names, seed=0):
    for name in names:
        write_log(folder, name, evtrack_text(path_of([seed, *name.encode()])))
    return folder


def test_nothing_shows_before_the_end_and_nothing_stays_after_a_stop(store, tmp_path):
    import_path(store, logs_called(tmp_path / "first", "a"), "old")
    (archive,) = export_study(store, get_study(store, "old"), "archive", tmp_path)
    more = logs_called(tmp_path / "more", "a", "b")
    (more / "labels.csv").write_text("log,participant,noticed\na,ann,1\nb,ann,0\n")
    before = list_studies(store)

    def look_and_stop():
        assert rows_in(store, schema.slots) > 1
        assert (seen(store), list_studies(store)) == ({"old": ["a"]}, before)
        stop()

    for path, name in ((more, "old"), (more, "new"), (archive, "copy")):
        with pytest.raises(HeedlabError, match="stopped"):
            import_path(store, path, name, progress=just_before_the_end(look_and_stop))
        tables = (schema.studies, schema.participants, schema.packed, schema.labels)
        assert [rows_in(store, table) for table in tables] == [1, 1, 1, 0]


def test_a_failing_import_spares_one_that_succeeded_meanwhile(store, tmp_path):
    def other_import_then_stop():
        import_path(store, logs_called(tmp_path / "good", "a"), "s")
        stop()

    with pytest.raises(HeedlabError, match="stopped"):
        import_path(
            store,
            logs_called(tmp_path / "bad", "b"),
            "s",
            progress=just_before_the_end(other_import_then_stop),
        )
    assert seen(store) == {"s": ["a"]}


@pytest.mark.parametrize("exists", [False, True])
@pytest.mark.parametrize(("seed", "outcomes"), [(0, [1, 2]), (1, [2, "other events"])])
def test_two_imports_at_once_end_as_if_one_came_first(store, tmp_path, exists, seed, outcomes):
    if exists:
        import_path(store, logs_called(tmp_path / "first", "first"), "s")
    both_built = Barrier(2, timeout=120)

    def run(folder):
        try:
            return import_path(store, folder, "s", progress=just_before_the_end(both_built.wait)).added
        except HeedlabError as error:
            assert "'same' with other events" in str(error)
            return "other events"

    folders = [logs_called(tmp_path / "a", "a", "same"), logs_called(tmp_path / "b", "b", "same", seed=seed)]
    with ThreadPoolExecutor(2) as pool:
        assert sorted(pool.map(run, folders), key=str) == outcomes
    assert len(seen(store)["s"]) == exists + sum(added for added in outcomes if added != "other events")
    assert rows_in(store, schema.studies) == 1


def test_labels_that_arrive_meanwhile_are_not_overwritten(store, tmp_path):
    import_path(store, logs_called(tmp_path / "logs", "a"), "s")
    (tmp_path / "yes.csv").write_text("log,noticed\na,1\n")
    (tmp_path / "no.csv").write_text("log,noticed\na,0\n")
    meanwhile = just_before_the_end(lambda: import_path(store, tmp_path / "yes.csv", "s"))
    with pytest.raises(HeedlabError, match="other labels"):
        import_path(store, tmp_path / "no.csv", "s", progress=meanwhile)


def test_an_import_brings_back_nothing_that_was_deleted_meanwhile(store, tmp_path):
    import_path(store, logs_called(tmp_path / "logs", "a", "b"), "s")
    study = get_study(store, "s")
    (tmp_path / "said.csv").write_text("log,noticed\na,1\n")
    with pytest.raises(HeedlabError, match="deleted meanwhile"):
        import_path(
            store,
            tmp_path / "said.csv",
            "s",
            progress=just_before_the_end(lambda: erase_participant(store, study, "a")),
        )
    assert seen(store) == {"s": ["b"]}
    with pytest.raises(HeedlabError, match="deleted during"):
        import_path(
            store,
            logs_called(tmp_path / "more", "c"),
            "s",
            progress=just_before_the_end(lambda: delete_study(store, study)),
        )
    assert rows_in(store, schema.participants) == 0


def test_a_participant_of_two_imports_is_one_person(store, tmp_path):
    for name, row in {"a": "ann,f,,calm", "b": "ann,f,31,tense", "c": "ann,m,,"}.items():
        logs_called(tmp_path / name, name)
        (tmp_path / name / "labels.csv").write_text(f"log,participant,gender,age,mood\n{name},{row}\n")
    import_path(store, tmp_path / "a", "s")
    import_path(store, tmp_path / "b", "s")
    with pytest.raises(HeedlabError, match="'ann' has two values of 'gender'"):
        import_path(store, tmp_path / "c", "s")
    study = get_study(store, "s")
    assert participants_table(store, study).participant.tolist() == ["ann"]
    traits = {"gender": "female", "age": "31"}
    found = [(one.traits, one.answers) for one in load_recordings(store, study)]
    assert found == [(traits, {"mood": "calm"}), (traits, {"mood": "tense"})]
    assert rows_in(store, schema.answers) == 4


def age_hidden_studies(store):
    with store.write() as connection:
        hidden = update(schema.studies).where(schema.studies.c.name.startswith("."))
        connection.execute(hidden.values(created_at=time.time() - staging.ABANDONED_S - 1))


def test_an_import_that_was_given_up_publishes_nothing(store, tmp_path):
    def sleep_too_long():
        staging.discard_abandoned(store)
        assert rows_in(store, schema.recordings) == 1
        age_hidden_studies(store)
        staging.discard_abandoned(store)

    with pytest.raises(HeedlabError, match="stood still"):
        import_path(
            store, logs_called(tmp_path / "logs", "a"), "s", progress=just_before_the_end(sleep_too_long)
        )
    assert rows_in(store, schema.studies) == 0


# The real command, which sends itself the signal once its first recordings are stored and scored.
SIGNALLED = """
import os, sys
from core.workflows import importing
from dashboard.cli.main import main

score_pending, number = importing.score_pending, int(sys.argv.pop())
def score_and_signal(*arguments, **options):
    score_pending(*arguments, **options)
    os.kill(os.getpid(), number)
importing.score_pending = score_and_signal
main()
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("name", ["SIGKILL", "SIGTERM", "SIGINT"])
def test_a_signal_leaves_nothing_to_see(store, tmp_path, name):
    logs = write_logs(tmp_path / "logs", 3)
    place = ["--data", store.folder, *(["--database", store.database] if store.database else [])]
    command = [
        sys.executable,
        "-c",
        SIGNALLED,
        "import",
        logs,
        "--study",
        "s",
        *place,
        str(int(signal.Signals[name])),
    ]
    ended = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    assert ended.returncode != 0
    assert seen(store) == {}
    if name == "SIGKILL":
        assert rows_in(store, schema.recordings) == 3
        age_hidden_studies(store)
    else:
        assert "Nothing was imported" in ended.stderr
        assert rows_in(store, schema.recordings) == 0
    assert import_path(store, logs, "s").added == rows_in(store, schema.recordings) == 3

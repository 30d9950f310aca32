import zipfile
from contextlib import closing
from dataclasses import replace

import pandas as pd
import pytest
from sqlalchemy import select

from core.base.errors import HeedlabError
from core.base.paths import ROOT
from core.store import archive, schema, tables
from core.store.database import Store
from core.store.files import read_file
from core.store.recordings import load_recordings
from core.store.scores import mark_pending
from core.store.studies import create_study, current_design, get_study, list_studies
from core.workflows.exports import export_study
from core.workflows.importing import import_path
from core.workflows.scoring import score_pending
from harness.files import read_recordings
from tests.live_study import COMMENT
from tests.logs import facts, write_logs
from tests.postgres import Postgres

FORMAT_1 = ROOT / "tests" / "fixtures" / "archive-format-1.zip"


@pytest.fixture(scope="module")
def bundle(live, tmp_path_factory):
    return export_study(live[0], get_study(live[0], "live"), "archive", tmp_path_factory.mktemp("out"))[0]


def parts(path):
    with zipfile.ZipFile(path) as opened:
        return {name: opened.read(name) for name in opened.namelist()}


def test_an_archive_imports_back_equal(live, bundle, store, tmp_path):
    source, original = live[0], get_study(live[0], "live")
    report = import_path(store, bundle, "copy")
    copy = get_study(store, "copy")
    assert (report.added, copy.state) == (3, "paused")
    assert (
        replace(
            copy,
            **{
                key: getattr(original, key)
                for key in ("id", "name", "state", "revision", "edited_at", "design_id")
            },
        )
        == original
    )
    assert current_design(store, copy) == current_design(source, original)
    assert facts(load_recordings(store, copy)) == facts(load_recordings(source, original))
    for table in (
        tables.participants_table,
        tables.recordings_table,
        tables.slots_table,
        tables.answers_table,
    ):
        ours, theirs = (
            table(*side).drop(columns="design_id", errors="ignore")
            for side in ((store, copy), (source, original))
        )
        pd.testing.assert_frame_equal(ours, theirs)
    again, first = parts(export_study(store, copy, "archive", tmp_path)[0]), parts(bundle)
    assert [name for name in first if not first[name]] == ["gaze.jsonl"]  # this study had no eye tracker
    assert [name for name in first if again[name] != first[name]] == ["heedlab-study.json"]


def test_an_archive_holds_no_secret_and_no_preview(live, bundle):
    with live[0].read() as connection:
        people = connection.execute(select(*schema.participants.c["token", "name", "preview"])).all()
        secrets = [*connection.scalars(select(schema.recordings.c.key)), *(person.token for person in people)]
    previews = [person.name for person in people if person.preview]
    text = b"".join(parts(bundle).values()).decode()
    assert len(previews) == 1
    assert [word for word in [*filter(None, secrets), *previews] if word in text] == []


def test_every_table_of_a_study_is_archived():
    assert set(schema.metadata.tables) - set(archive.TABLES) == {
        "studies",
        "models",
        "keys",
        "settings",
        "snapshots",
        "pseudonyms",
        "drafts",  # changes on Build that the design has not taken, and Undo
        "readings",  # worked out again from the recordings
    }


def test_an_archive_is_read_without_a_store(live, bundle):
    assert facts(read_recordings(bundle)) == facts(load_recordings(live[0], get_study(live[0], "live")))


def test_twice_adds_nothing_and_another_study_is_left_alone(bundle, store):
    import_path(store, bundle, "copy")
    report = import_path(store, bundle, "copy")
    assert (report.added, report.already_there) == (0, 3)
    create_study(store, "other")
    with pytest.raises(HeedlabError, match="import it under a new name"):
        import_path(store, bundle, "other")


@pytest.mark.parametrize(
    ("name", "damage", "message"),
    [
        ("heedlab-study.json", lambda data: data.replace(b'"format": 3', b'"format": 4'), "newer Heedlab"),
        ("slots.jsonl", lambda data: data[:-20], r"slots.jsonl, line \d"),
        ("slots.jsonl", lambda data: data.partition(b"\n")[2], "but was written with"),
        ("labels.jsonl", lambda data: data.replace(b'ing":"', b'ing":"x'), "line 1: .* has no recording"),
        ("labels.jsonl", lambda data: data.splitlines(True)[0] * 2, "repeated or damaged"),
        ("packed.jsonl", lambda data: data.replace(b'"body":"', b'"body":"AAAA'), "events are damaged"),
        ("designs.jsonl", lambda data: data.replace(b"consent", b"other"), "designs.jsonl, line 1"),
    ],
)
def test_a_damaged_archive_leaves_no_study(bundle, store, tmp_path, name, damage, message):
    with zipfile.ZipFile(tmp_path / "bad.zip", "w") as bad:
        for part, data in parts(bundle).items():
            bad.writestr(part, damage(data) if part == name else data)
    with pytest.raises(HeedlabError, match=message):
        import_path(store, tmp_path / "bad.zip", "copy")
    assert list_studies(store) == []


def test_the_first_format_still_imports(store):
    """The fixture is an archive of `tests.live_study`. Never write it again."""
    import_path(store, FORMAT_1, "old")
    study = get_study(store, "old")
    assert (study.simulated, study.rules.min_positions, current_design(store, study).title) == (
        True,
        7,
        "Second",
    )
    assert read_file(store, study, "page.html") == b"<p>\xff</p>"
    assert tables.recordings_table(store, study).excluded.tolist() == [True, False, True]
    assert tables.slots_table(store, study).query("is_ad").p_noticed.notna().tolist() == [True, True]
    assert tables.slots_table(store, study).query("is_ad").basis.tolist() == ["cursor", "cursor"]
    packed = list(load_recordings(store, study))
    assert [len(recording.events) for recording in packed] == [44, 44, 10]
    assert (packed[0].traits, packed[0].labels.get("reported", {})) == (
        {"comment": COMMENT},
        {"native_ad:0": True},
    )
    mark_pending(store, study)  # its raw batches still give the same events
    assert score_pending(store, study) == 3
    assert [r.events.x.tolist() for r in load_recordings(store, study)] == [
        r.events.x.tolist() for r in packed
    ]


def test_postgresql_takes_and_gives_the_same(bundle, tmp_path):
    logs = write_logs(tmp_path / "logs")
    with Postgres() as postgres, closing(Store(tmp_path / "data", postgres.url)) as store:
        import_path(store, bundle, "copy")
        again = parts(export_study(store, get_study(store, "copy"), "archive", tmp_path)[0])
        assert [name for name, data in parts(bundle).items() if again[name] != data] == ["heedlab-study.json"]
        import_path(store, logs, "logs")
        (logs / "labels.csv").write_text("log,participant,noticed,age\n001,ann,1,30\n")
        import_path(store, logs, "logs")
        assert sorted(facts(load_recordings(store, get_study(store, "logs")))) == facts(read_recordings(logs))
